# Each case asks twice: while the alert must still be silent, and once it must fire.
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - name: the last web stops
    interval: 15s
    input_series:
      - series: 'spades_ready{part="web"}'
        values: 1x8 stale
    promql_expr_test:
      - expr: &NoWeb group(ALERTS{alertname="SpadesNoWeb", alertstate="firing"})
        eval_time: 2m15s
      - {expr: *NoWeb, eval_time: 2m30s, exp_samples: &firing [{labels: '{}', value: 1}]}

  - name: the last worker stops
    interval: 15s
    input_series:
      - series: 'spades_ready{part="worker"}'
        values: 1x8 stale
    promql_expr_test:
      - expr: &NoWorker group(ALERTS{alertname="SpadesNoWorker", alertstate="firing"})
        eval_time: 2m15s
      - {expr: *NoWorker, eval_time: 2m30s, exp_samples: *firing}

  - name: the last sweeper stops
    interval: 15s
    input_series:
      - series: 'spades_ready{part="sweeper"}'
        values: 1x8 stale
    promql_expr_test:
      - expr: &NoSweeper group(ALERTS{alertname="SpadesNoSweeper", alertstate="firing"})
        eval_time: 2m15s
      - {expr: *NoSweeper, eval_time: 2m30s, exp_samples: *firing}

  - name: a process misses one scrape, and later stays down
    interval: 15s
    input_series:
      - series: 'up{job="spades"}'
        values: 1 0 1 1 0x8
    promql_expr_test:
      - expr: &ProcessDown group(ALERTS{alertname="SpadesProcessDown", alertstate="firing"})
        eval_time: 30s
      - {expr: *ProcessDown, eval_time: 2m, exp_samples: *firing}

  - name: a process restarts once, and later again and again
    interval: 15s
    input_series:
      - series: 'process_start_time_seconds{job="spades"}'
        values: 1x4 2x8 3+1x8
    promql_expr_test:
      - expr: &ProcessKeepsRestarting group(ALERTS{alertname="SpadesProcessKeepsRestarting", alertstate="firing"})
        eval_time: 3m
      - {expr: *ProcessKeepsRestarting, eval_time: 5m, exp_samples: *firing}

  - name: the database stops answering
    interval: 15s
    input_series:
      - series: 'spades_oldest_overdue_turn_seconds'
        values: 0x4 NaN NaN NaN
    promql_expr_test:
      - expr: &DatabaseAway group(ALERTS{alertname="SpadesDatabaseAway", alertstate="firing"})
        eval_time: 1m
      - {expr: *DatabaseAway, eval_time: 1m30s, exp_samples: *firing}

  - name: a worker is running but not ready
    interval: 15s
    input_series:
      - series: 'spades_ready{part="worker"}'
        values: 1 0 1 1 0x8
    promql_expr_test:
      - expr: &NotReady group(ALERTS{alertname="SpadesNotReady", alertstate="firing"})
        eval_time: 30s
      - {expr: *NotReady, eval_time: 2m, exp_samples: *firing}

  - name: a Redis stops answering
    interval: 15s
    input_series:
      - series: 'spades_redis_up{use="live"}'
        values: 1 0 1 1 0x8
    promql_expr_test:
      - expr: &RedisAway group(ALERTS{alertname="SpadesRedisAway", alertstate="firing"})
        eval_time: 30s
      - {expr: *RedisAway, eval_time: 2m, exp_samples: *firing}

  - name: turns fall behind
    interval: 15s
    input_series:
      - series: 'spades_oldest_overdue_turn_seconds'
        values: 2x8 6+15x8
    promql_expr_test:
      - expr: &TurnsAreLate group(ALERTS{alertname="SpadesTurnsAreLate", alertstate="firing"})
        eval_time: 2m
      - {expr: *TurnsAreLate, eval_time: 3m, exp_samples: *firing}

  - name: one request in a hundred fails, and later one in ten
    interval: 15s
    input_series:
      - series: 'spades_request_seconds_count{route="/api/v1/games/{game_id}/plays", status="200"}'
        values: 0+100x40
      - series: 'spades_request_seconds_count{route="/api/v1/games/{game_id}/plays", status="503"}'
        values: 0+1x20 30+10x19
    promql_expr_test:
      - expr: &RequestsFail group(ALERTS{alertname="SpadesRequestsFail", alertstate="firing"})
        eval_time: 5m
      - {expr: *RequestsFail, eval_time: 8m, exp_samples: *firing}

  - name: a tenth of the moves become slow
    interval: 15s
    input_series:
      - series: 'spades_request_seconds_bucket{route="/api/v1/games/{game_id}/plays", le="1.0"}'
        values: 0+100x40 4090+90x59
      - series: 'spades_request_seconds_bucket{route="/api/v1/games/{game_id}/plays", le="2.5"}'
        values: 0+100x100
      - series: 'spades_request_seconds_bucket{route="/api/v1/games/{game_id}/plays", le="+Inf"}'
        values: 0+100x100
    promql_expr_test:
      - expr: &MovesAreSlow group(ALERTS{alertname="SpadesMovesAreSlow", alertstate="firing"})
        eval_time: 10m
      - {expr: *MovesAreSlow, eval_time: 20m, exp_samples: *firing}

  - name: a host's clock falls behind
    interval: 15s
    input_series:
      - series: 'spades_clock_skew_seconds'
        values: 1.2x8 -4x8
    promql_expr_test:
      - expr: &ClockIsWrong group(ALERTS{alertname="SpadesClockIsWrong", alertstate="firing"})
        eval_time: 2m
      - {expr: *ClockIsWrong, eval_time: 4m, exp_samples: *firing}

  - name: a game fails its audit
    interval: 15s
    input_series:
      - series: 'spades_failed_audits'
        values: 0x4 1x4
    promql_expr_test:
      - expr: &GameFailsItsAudit group(ALERTS{alertname="SpadesGameFailsItsAudit", alertstate="firing"})
        eval_time: 1m
      - {expr: *GameFailsItsAudit, eval_time: 2m, exp_samples: *firing}

  - name: the expert compiles, and later masters are late
    interval: 15s
    input_series:
      - series: 'spades_bot_fallbacks_total{cause="compiling"}'
        values: 0+50x160
      - series: 'spades_bot_fallbacks_total{cause="late"}'
        values: 0x80 0+50x80
    promql_expr_test:
      - expr: &BotsFail group(ALERTS{alertname="SpadesBotsFail", alertstate="firing"})
        eval_time: 20m
      - {expr: *BotsFail, eval_time: 35m, exp_samples: *firing}

  - name: half of the deliveries fail, and later all
    interval: 15s
    input_series:
      - series: 'spades_webhook_attempts_total{outcome="failed"}'
        values: 0+1x240
      - series: 'spades_webhook_attempts_total{outcome="delivered"}'
        values: 0+1x80 80x159
    promql_expr_test:
      - expr: &WebhooksFail group(ALERTS{alertname="SpadesWebhooksFail", alertstate="firing"})
        eval_time: 20m
      - {expr: *WebhooksFail, eval_time: 55m, exp_samples: *firing}

  - name: half of the mails fail, and later all
    interval: 15s
    input_series:
      - series: 'spades_mails_total{outcome="failed"}'
        values: 0+1x240
      - series: 'spades_mails_total{outcome="sent"}'
        values: 0+1x80 80x159
    promql_expr_test:
      - expr: &MailFails group(ALERTS{alertname="SpadesMailFails", alertstate="firing"})
        eval_time: 20m
      - {expr: *MailFails, eval_time: 55m, exp_samples: *firing}
