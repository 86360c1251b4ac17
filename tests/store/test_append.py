"""One append writes many games, and each ending leaves a result."""

from io import StringIO

from django.core.management import call_command

from games.engine.commands import Abandon, Cut, Look
from games.play import changes, tables
from games.repair.audit import audit_game
from games.store import results
from games.store.loading import load
from tests.admin.tables import finished
from tests.support.play import game_id


def test_a_batch_writes_every_game_but_those_overtaken(ada):
    games = [game_id(ada.solo()) for _ in range(4)]
    looked, ended, overtaken, overtaken_ending = batch = [load(game) for game in games]
    for table in (looked, overtaken):
        table.perform(Look("south"))
    for table in (ended, overtaken_ending):
        table.perform(Abandon("ended_by_admin"))
    for game in games[2:]:
        with changes.locked(game) as table:
            table.perform(Cut("south", "a"))

    assert changes.save(batch) == [looked, ended]

    assert [load(game).state for game in games[:2]] == [looked.state, ended.state]
    assert [load(game).state.hand.seen for game in games[2:]] == [(), ()]
    assert [result.game_id for result in results.after()] == [games[1]]
    assert all(audit_game(game).ok for game in games)


def test_results_are_in_the_order_of_the_endings_and_a_rebuild_keeps_it(ada):
    opened_first = ada.solo()
    won = finished(ada)
    tables.end_game(game_id=game_id(opened_first))

    first, second = results.after()

    assert (first.game_id, first.status, first.reason) == (
        game_id(won),
        "finished",
        "target_reached",
    )
    assert (second.game_id, second.winner, second.reason) == (
        game_id(opened_first),
        "",
        "ended_by_admin",
    )
    assert list(results.after(first.pk)) == [second]
    results.after().update(reason="idle")
    call_command("rebuild", stdout=StringIO())
    assert [(each.pk, each.reason) for each in results.after()] == [
        (first.pk, first.reason),
        (second.pk, second.reason),
    ]
