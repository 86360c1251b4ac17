"""`spades-api prune`."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubs.accounts import accounts
from clubs.models import MailCode, Player
from common.problems import Problem
from games.features.queue.models import Ticket
from games.people import pruning
from tests.api.world import PASSWORD, everything_stored


def prune(*flags):
    """The counts that are not zero."""
    printed = StringIO()
    call_command("prune", *flags, stdout=printed)
    counts = dict(line.strip().split(": ") for line in printed.getvalue().splitlines()[1:])
    return {kind: int(count) for kind, count in counts.items() if count != "0"}


def test_only_old_guests_with_nothing_to_keep_are_removed(
    nobody, eve, provider, clock, monkeypatch
):
    monkeypatch.setattr(pruning, "GUESTS_AT_ONCE", 3)
    guest = nobody.guest
    idle, blocker, blocked, once_queued = (guest() for _ in range(4))
    blocker.put(f"/me/blocks/{eve.id}")
    eve.put(f"/me/blocks/{blocked.id}")
    once_queued.post("/queue")
    once_queued.delete("/queue")
    player, member, reported, got_up, queueing, erased = (guest() for _ in range(6))
    player.post(f"{player.solo()}/leave")
    member.found_club()
    eve.post("/reports", player=reported.id, reason="name")
    table, code = eve.table()
    got_up.post(f"/tables/{code}/join")
    got_up.post(f"{table}/leave")
    erased.delete("/me")
    nobody.post("/auth/oidc", id_token=provider.token())
    young = guest()
    clock.advance(days=31)
    Player.objects.filter(pk=young.id).update(created_at=clock.moment)
    clock.advance(days=30)
    queueing.post("/queue")
    before, players = everything_stored(), set(Player.objects.values_list("pk", flat=True))

    foreseen = prune("--dry-run")
    assert everything_stored() == before
    assert prune() == foreseen == {"guests": 4, "tickets": 1}

    after = everything_stored()
    gone = {str(pk) for pk in players.difference(Player.objects.values_list("pk", flat=True))}
    assert gone == {idle.id, blocker.id, blocked.id, once_queued.id}
    assert after["games_event"] == before["games_event"]
    assert idle.refusal("GET", "/me") == (401, "not_authenticated")
    assert eve.all_of("/me/blocks") == []
    assert prune() == {}
    call_command("audit", stdout=StringIO())


def test_a_guests_age_counts_from_their_last_visit(ada, bo, clock):
    clock.advance(days=31)
    ada.get("/me")

    assert prune() == {"guests": 1}
    clock.advance(days=30)
    assert prune() == {}
    clock.advance(seconds=1)
    assert prune() == {"guests": 1}


def test_a_visit_costs_one_write_an_hour(ada, eve, clock):
    def writes(caller, method="GET", path="/me"):
        with CaptureQueriesContext(connection) as queries:
            assert caller.send(method, path).is_success
        return sum(query["sql"].startswith('UPDATE "clubs_player"') for query in queries)

    game = ada.solo()
    clock.advance(hours=2)

    assert writes(ada, "POST", f"{game}/look") == 1
    assert [writes(ada), writes(eve), writes(eve)] == [0, 1, 0]


def test_a_guest_who_joins_a_club_during_the_run_stays(ada, bo, clock, monkeypatch):
    clock.advance(days=31)
    monkeypatch.setattr(pruning, "_named_in_logs", lambda: [ada.found_club()["id"]])

    assert prune() == {"guests": 1}
    assert str(Player.objects.get().pk) == ada.id


def test_a_request_that_outlives_its_guest_is_a_401(ada, clock):
    player = Player.objects.get()
    clock.advance(days=31)
    prune()

    with pytest.raises(Problem, match="closed"):
        accounts.register(username="ada", password=PASSWORD, guest=player)


def test_codes_go_once_they_are_spent(eve, mailbox, clock):
    for email in ("old@example.com", "new@example.com"):
        eve.post("/me/email", email=email, password=PASSWORD)
        clock.advance(minutes=30)

    assert prune() == {"codes": 1}
    assert MailCode.objects.get().email == "new@example.com"


def test_a_ticket_stays_for_a_week_and_while_its_game_lasts(ada, bo, clock):
    game = bo.solo()
    for each in (ada, bo):
        each.post("/queue")
        each.delete("/queue")
    Ticket.objects.filter(player=bo.id).update(status="matched", game=bo.get(game)["id"])

    clock.advance(days=7)
    assert prune() == {}
    clock.advance(seconds=1)
    assert prune() == {"tickets": 1}
    bo.post(f"{game}/leave")
    assert prune() == {"tickets": 1}
