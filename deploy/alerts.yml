# Prometheus rules for a service that is scraped every 15 seconds as the job "spades".
# docs/operations.md has the scrape's settings. Check a change with:
#
#   promtool test rules deploy/alerts.test.yml
#
# "page" means that players are being held up now. "ticket" can wait for the morning.
groups:
  - name: spades
    rules:
      - alert: SpadesNoWeb
        expr: absent(spades_ready{part="web"})
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No web process answers, so nobody can move. Nobody is being timed out.
          action: Start one. If it exits, the last line of its log names the cause.

      - alert: SpadesNoWorker
        expr: absent(spades_ready{part="worker"})
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No worker answers, so bots and timeouts wait.
          action: Start one, with --port so that it is scraped. Each overdue turn is then played once.

      - alert: SpadesNoSweeper
        expr: absent(spades_ready{part="sweeper"})
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No sweeper answers, so bots, timeouts, the queue, mail and webhooks wait.
          action: Start one, with --port so that it is scraped. Run a second as a spare.

      - alert: SpadesProcessDown
        expr: up{job="spades"} == 0
        for: 30s
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          action: >-
            Start it, or take it out of the targets. If it is running, check the network and
            SPADES_METRICS_TOKEN.

      - alert: SpadesProcessKeepsRestarting
        expr: changes(process_start_time_seconds{job="spades"}[15m]) > 3
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has restarted more than three times in 15 minutes."
          action: Read the CRITICAL lines of its log. If there are none, look for the kernel's out-of-memory killer.

      - alert: SpadesDatabaseAway
        # Only NaN differs from itself.
        expr: count(spades_oldest_overdue_turn_seconds != spades_oldest_overdue_turn_seconds)
        for: 15s
        labels: {severity: page}
        annotations:
          summary: Some processes cannot read PostgreSQL, and answer 503.
          action: >-
            Check PostgreSQL, and any pooler or proxy before it. The service reconnects by itself,
            so do not restart it.

      - alert: SpadesNotReady
        expr: count by (part) (spades_ready == 0)
        for: 30s
        labels: {severity: page}
        annotations:
          summary: "A {{ $labels.part }} process is running, but cannot do its work."
          action: >-
            Its /readyz and its log name the cause. Look for a full disk, a read-only database, a
            lost synchronous standby, or for a worker a lost broker.

      - alert: SpadesRedisAway
        expr: count by (use) (spades_redis_up == 0)
        for: 30s
        labels: {severity: ticket}
        annotations:
          summary: "The Redis for {{ $labels.use }} does not answer. Games go on, more slowly."
          action: Start it again, empty if need be. Nothing in it has to be kept.

      - alert: SpadesTurnsAreLate
        expr: max(spades_oldest_overdue_turn_seconds) > 5
        for: 30s
        labels: {severity: page}
        annotations:
          summary: A bot's move or a timeout is more than five seconds late.
          action: >-
            If spades_queued_tasks is growing, add workers. If not, one game is locked or keeps
            failing, and a worker's log names it.

      - alert: SpadesRequestsFail
        expr: >-
          sum(rate(spades_request_seconds_count{route=~"/api/.*", status=~"5.."}[2m]))
          / sum(rate(spades_request_seconds_count{route=~"/api/.*"}[2m])) > 0.02
        for: 30s
        labels: {severity: page}
        annotations:
          summary: More than one request in fifty fails.
          action: >-
            For 500s, read the ERROR lines of the log. For 503s with no other alert, the service is
            refusing new games because it is full, so add web processes and workers.

      - alert: SpadesMovesAreSlow
        expr: >-
          histogram_quantile(0.99, sum by (le)
          (rate(spades_request_seconds_bucket{route=~".*/(bids|plays)"}[5m]))) > 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: One move in a hundred takes more than a second.
          action: Add a web process if one is using a whole core. Otherwise look at PostgreSQL's disk and locks.

      - alert: SpadesClockIsWrong
        expr: abs(spades_clock_skew_seconds) > 2
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "The clock of {{ $labels.instance }} differs from the database's. Games are not affected."
          action: Check NTP on that host. If every host is named, check the database's.

      - alert: SpadesGameFailsItsAudit
        expr: max(spades_failed_audits) > 0
        labels: {severity: ticket}
        annotations:
          summary: A stored game does not match its own log.
          action: Run `spades-api audit`, and follow "A game that fails its audit" in docs/admin.md.

      - alert: SpadesBotsFail
        expr: sum by (cause) (rate(spades_bot_fallbacks_total{cause!="compiling"}[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "A lesser level is moving for a bot: {{ $labels.cause }}."
          action: If the cause is `late`, add workers. For any other, a worker's log names the level and the game.

      - alert: SpadesWebhooksFail
        expr: >-
          sum(rate(spades_webhook_attempts_total{outcome="failed"}[15m]))
          / sum(rate(spades_webhook_attempts_total[15m])) > 0.8
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Most attempts to deliver a webhook's message fail.
          action: Run `spades-api webhook list`, and mend or remove the receiver. Its messages are retried.

      - alert: SpadesMailFails
        expr: >-
          sum(rate(spades_mails_total{outcome="failed"}[15m]))
          / sum(rate(spades_mails_total[15m])) > 0.8
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Most mail is not accepted, so players cannot reset their passwords.
          action: The sweeper's log has the mail server's answer. Check SPADES_EMAIL_URL.
