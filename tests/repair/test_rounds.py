"""Each game is audited by itself once it is over."""

from types import SimpleNamespace

from games import metrics
from games.models import Game
from games.repair import rounds
from games.repair.rebuild import rebuild_game
from tests.admin.tables import finished, tamper
from tests.support.logs import stored
from tests.support.play import game_id


def left(player):
    game = player.solo()
    player.post(f"{game}/leave")
    return game


def audited():
    return set(Game.objects.exclude(audited_at=None).values_list("pk", flat=True))


def gauges():
    return [metrics.READINGS[each]() for each in (metrics.FAILED_AUDITS, metrics.UNAUDITED_GAMES)]


def test_the_newest_goes_first_each_goes_once_and_none_while_play_is_behind(ada):
    older, newer, _ = left(ada), left(ada), ada.solo()

    assert (rounds.audit_next(behind=lambda: True), gauges()) == (None, [0, 2])
    assert rounds.audit_next()
    assert audited() == {game_id(newer)}
    assert rounds.audit_next()

    assert (rounds.audit_next(), audited()) == (None, {game_id(older), game_id(newer)})
    assert (rounds.checked(), gauges()) == (2, [0, 0])


def test_a_failure_shows_until_the_game_is_mended(ada, clock, caplog):
    by_log, by_row = left(ada), left(ada)
    seq, right = 2, stored(by_log).get(seq=2).hash
    tamper(by_log, seq, hash="0" * 64)
    Game.objects.filter(pk=game_id(by_row)).update(north_south_score=7)

    while rounds.audit_next():
        pass
    assert (gauges(), caplog.text.count("A game failed its audit")) == ([2, 0], 2)

    rebuild_game(game_id(by_row))
    tamper(by_log, seq, hash=right)
    rounds.audit_next()
    assert gauges() == [1, 0]
    clock.advance(minutes=11)
    rounds.audit_next()
    assert (gauges(), rounds.checked()) == ([0, 0], 2)


def test_a_game_that_breaks_the_audit_holds_up_no_other(ada, monkeypatch):
    left(ada), left(ada)
    monkeypatch.setattr(rounds, "audit_game", lambda *game, **more: 1 / 0)

    assert [rounds.audit_next() for _ in range(3)] == [0.1, 0.1, None]
    assert gauges() == [2, 0]


def test_it_rests_nine_times_as_long_as_it_works(ada, monkeypatch):
    finished(ada)
    rests, ticks = [], iter(range(10**6))
    fake = SimpleNamespace(sleep=rests.append, thread_time=lambda: next(ticks) / 1000)
    monkeypatch.setattr(rounds, "time", fake)

    rounds.audit_next()

    assert len(rests) >= Game.objects.get().version // 3
    assert 0.018 <= min(rests) <= max(rests) < 0.028
