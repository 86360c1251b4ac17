"""Games that are played over days."""

from datetime import datetime, timedelta
from uuid import UUID

import pytest

from games.features.webhooks.turns import Lookout
from games.live import presence
from games.live.hub import Hub
from games.repair.audit import audit_game
from tests.features.webhooks.test_messages import waiting_turn
from tests.support.play import game_id, run_bots, work

DAY = 86_400


@pytest.mark.parametrize(("seconds", "reminders"), [(3599, 0), (3600, 1), (7 * DAY, 1), (None, 0)])
def test_a_slow_turn_is_told_of_again_when_a_fifth_is_left(
    clock, listen, deliver, ada, seconds, reminders
):
    receiver, lookout, hub = listen("turn.waiting"), Lookout(), Hub()
    waiting_turn(ada, clock, turn_seconds=seconds)
    began = clock.moment

    def told_after(wait):
        clock.moment = began + timedelta(seconds=wait)
        presence.Reporter(hub).report()
        for each in (lookout, Lookout()):
            each.store_reminders()
        deliver()
        return [(each["reminder"], each["connected"]) for each in receiver.accepted("turn.waiting")]

    hub.count(UUID(ada.id), +1)
    assert told_after(11) == [(False, True)]
    due = (seconds or DAY) * 0.8
    assert len(told_after(due - 2)) == 1
    assert (
        told_after(due + 2) == told_after(due + 20) == [(False, True), *[(True, False)] * reminders]
    )


def test_webhooks_hear_of_a_seat_that_goes_away(clock, listen, deliver, ada):
    receiver = listen("seat.away")
    game = waiting_turn(ada, clock, turn_seconds=7 * DAY)

    for _ in range(4):
        clock.advance(days=7, seconds=1)
        run_bots(game)
        deliver()

    assert receiver.accepted("seat.away") == [
        {"game": game[-36:], "seat": "south", "player": ada.id}
    ]
    assert audit_game(game_id(game)).ok


def test_a_table_waits_as_long_as_its_invites_last(clock, ada, bo, cy, club):
    game, _ = ada.table(invite_seconds=7 * DAY, turn_seconds=None)
    closes = clock.moment + timedelta(days=8)
    first = ada.post(f"{game}/invites", player=bo.id)
    assert datetime.fromisoformat(first["expires_at"]) == clock.moment + timedelta(days=7)

    clock.advance(days=6)
    assert not work(game)
    assert bo.post(f"/invites/{first['id']}/accept")["invite_seconds"] == 7 * DAY
    assert datetime.fromisoformat(ada.post(f"{game}/invites", player=cy.id)["expires_at"]) == closes
    clock.advance(days=2)

    assert work(game)
    assert (ada.get(game)["end_reason"], audit_game(game_id(game)).fault) == ("no_partner", "")
    for name in ("turn_seconds", "invite_seconds"):
        assert ada.refusal("POST", "/games", {name: 7 * DAY + 1}) == (400, "invalid")
