"""However two requests interleave, the result is that of one coming wholly before the other."""

import json
from functools import partial
from uuid import uuid4

import pytest
from django.conf import settings

from clubs.models import Membership, Player, Role
from clubs.services import accounts, clubs
from games import log
from games.engine.commands import PlayCard
from games.engine.evolve import replay
from games.engine.state import Settings
from games.models import Game, Invite, Standing
from games.services import invites, schedule, sweeper, tables
from games.services.rebuild import rebuild_game, rebuild_standings
from games.services.writing import locked
from tests.golden import records
from tests.promises.racing import Lane, outcomes
from tests.support.logs import moves_of, row_of, store, stored
from tests.support.play import game_id
from tests.support.quick import move_for_person, play_on, state_of, to_bid

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def race():
    lanes = Lane(), Lane()
    yield partial(outcomes, lanes)
    for lane in lanes:
        lane.close()


class Person:
    """A new player, who is set up through the services and races through the API."""

    def __init__(self, nobody):
        self.player, token = accounts.create_guest()
        self.id = str(self.player.pk)
        self.caller = nobody.signed_in({"token": token, "player": {"id": self.id}})

    def will(self, method, path, body=None, **options):
        return partial(self.caller.send, method, path, body, **options)

    def open_table(self, club_id=None, **options):
        chosen = Settings(bot_level="casual", pace="instant", turn_seconds=30, **options)
        table = tables.create_game(host=self.player, settings=chosen, club_id=club_id)
        return f"/games/{table.game.pk}"


class Pair:
    """A host and a guest in one club, and the host's waiting table."""

    def __init__(self, nobody):
        self.host, self.guest = Person(nobody), Person(nobody)
        self.club_id = clubs.found_club(founder=self.host.player, name="Pair").club_id
        clubs.add_member(club_id=self.club_id, player=self.guest.player)
        self.game = self.host.open_table(self.club_id, mode="duo")

    def member(self, person):
        return f"/clubs/{self.club_id}/members/{person.id}"

    def make_guest_an_owner(self):
        Membership.objects.filter(player=self.guest.player).update(role=Role.OWNER)

    def aftermath(self):
        """The statuses of the invites and the game, and what became of North."""
        state = state_of(self.game)
        north = state.people.get("north")
        statuses = Invite.objects.filter(game=game_id(self.game)).values_list("status", flat=True)
        seat = "empty" if north is None else "left" if north.left_seq else "seated"
        return " ".join([*statuses, state.status, seat])


class Offer(Pair):
    """The host has invited the guest."""

    def __init__(self, nobody):
        super().__init__(nobody)
        made = invites.invite(
            game_id=game_id(self.game), host=self.host.player, player_id=self.guest.player.pk
        )
        self.invite = f"/invites/{made.pk}"
        self.accept = self.guest.will("POST", f"{self.invite}/accept")


@pytest.fixture
def accept_against(race, nobody):
    def run(rival, **options):
        def prepare():
            offer = Offer(nobody)
            return offer.accept, rival(offer), offer.aftermath

        return race(prepare, **options)

    return run


SEATED = "accepted active seated"


def test_accept_against_accept(accept_against):
    assert accept_against(lambda offer: offer.accept, alike=True) == {(200, 200, SEATED)}


def test_accept_against_cancel(accept_against):
    assert accept_against(lambda offer: offer.host.will("POST", f"{offer.invite}/cancel")) == {
        (200, "invite_closed", SEATED),
        ("invite_closed", 200, "cancelled waiting empty"),
    }


def test_accept_against_expiry(accept_against, clock):
    def expire():
        clock.advance(seconds=settings.INVITE_SECONDS)
        sweeper.sweep_invites()

    assert accept_against(lambda offer: expire) == {
        (200, None, SEATED),
        ("invite_expired", None, "expired waiting empty"),
    }


def test_accept_against_the_host_leaving(accept_against):
    assert accept_against(lambda offer: offer.host.will("POST", f"{offer.game}/leave")) == {
        (200, 200, SEATED),
        ("invite_closed", 200, "cancelled abandoned empty"),
    }


def test_accept_against_removal_from_the_club(accept_against):
    assert accept_against(lambda offer: offer.host.will("DELETE", offer.member(offer.guest))) == {
        (200, 204, SEATED),
        ("not_a_member", 204, "pending waiting empty"),
    }


def test_accept_against_the_host_deleting_their_account(accept_against):
    assert accept_against(lambda offer: offer.host.will("DELETE", "/me")) == {
        (200, 204, SEATED),
        ("invite_closed", 204, "cancelled abandoned empty"),
    }


def test_accept_against_the_guest_deleting_their_account(accept_against):
    assert accept_against(lambda offer: offer.guest.will("DELETE", "/me")) == {
        (200, 204, "accepted active left"),
        ("not_authenticated", 204, "declined waiting empty"),
    }


def test_an_invite_against_its_guest_the_only_owner_deleting_their_account(race, nobody):
    def prepare():
        pair = Pair(nobody)
        pair.make_guest_an_owner()
        Membership.objects.filter(player=pair.host.player).update(role=Role.MEMBER)
        invite = pair.host.will("POST", f"{pair.game}/invites", {"player": pair.guest.id})
        return invite, pair.guest.will("DELETE", "/me"), pair.aftermath

    assert race(prepare) == {
        (201, 204, "declined waiting empty"),
        ("not_a_member", 204, "waiting empty"),
    }


def test_two_invites_for_one_seat(race, nobody):
    def prepare():
        pair = Pair(nobody)
        invite = pair.host.will("POST", f"{pair.game}/invites", {"player": pair.guest.id})
        return invite, invite, pair.aftermath

    assert race(prepare, alike=True) == {
        (201, "seat_held", "pending waiting empty"),
        ("seat_held", 201, "pending waiting empty"),
    }


def test_two_owners_demoting_each_other(race, nobody):
    def prepare():
        pair = Pair(nobody)
        pair.make_guest_an_owner()
        roles = Membership.objects.filter(club=pair.club_id).order_by("pk")
        return (
            pair.host.will("PATCH", pair.member(pair.guest), {"role": "member"}),
            pair.guest.will("PATCH", pair.member(pair.host), {"role": "member"}),
            lambda: tuple(roles.values_list("role", flat=True)),
        )

    assert race(prepare) == {
        (200, "forbidden", ("owner", "member")),
        ("forbidden", 200, ("member", "owner")),
    }


def test_two_creates_with_one_key(race, nobody):
    def prepare():
        ada, ids = Person(nobody), set()

        def create():
            answer = ada.caller.send("POST", "/games", headers={"Idempotency-Key": "once"})
            ids.add(answer.json().get("id"))
            return answer

        return create, create, lambda: (len(ids), Game.objects.filter(host=ada.player).count())

    assert race(prepare, alike=True) == {(201, 201, (1, 1))}


def test_a_create_against_deleting_the_account(race, nobody):
    def prepare():
        ada = Person(nobody)
        statuses = Game.objects.filter(host=ada.player).values_list("status", flat=True)
        return ada.will("POST", "/games"), ada.will("DELETE", "/me"), lambda: tuple(statuses)

    assert race(prepare) == {(201, 204, ("abandoned",)), ("not_authenticated", 204, ())}


class SouthToBid:
    def __init__(self, nobody):
        self.person = Person(nobody)
        self.game = self.person.open_table()
        self.turn = play_on(self.game, to_bid("south")).turn_number

    def bid(self, tricks):
        return self.person.will("POST", f"{self.game}/bids", {"tricks": tricks, "turn": self.turn})

    def made(self, field):
        return lambda: tuple(move[field] for move in moves_of(self.game, seat="south"))


def test_a_double_tap(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        return table.bid(3), table.bid(3), table.made("tricks")

    assert race(prepare, alike=True) == {(200, 200, (3,))}


def test_two_devices_with_different_moves(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        return table.bid(3), table.bid(4), table.made("tricks")

    assert race(prepare) == {(200, "stale_turn", (3,)), ("stale_turn", 200, (4,))}


def test_a_look_against_a_blind_nil(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        mine = stored(table.game).filter(data__seat="south").exclude(type="seat_taken")
        return (
            table.person.will("POST", f"{table.game}/look"),
            table.person.will("POST", f"{table.game}/bids", {"tricks": 0, "blind": True}),
            lambda: tuple(mine.values_list("type", flat=True)),
        )

    assert race(prepare) == {
        (200, "blind_nil_unavailable", ("hand_seen",)),
        (200, 200, ("bid_made", "hand_seen")),
    }


def test_a_player_against_their_own_timeout(race, nobody, clock):
    def prepare():
        table = SouthToBid(nobody)
        clock.advance(seconds=31)
        timeout = partial(schedule.step, game_id(table.game), table.turn)
        return table.bid(3), timeout, table.made("by")

    assert race(prepare) == {(200, None, ("player",)), ("stale_turn", None, ("timeout",))}


def test_a_task_run_twice_at_once(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        move_for_person(table.game)
        task = partial(schedule.step, game_id(table.game), table.turn + 1)
        return task, task, lambda: tuple(m["seat"] for m in moves_of(table.game)[table.turn :])

    assert race(prepare, alike=True) == {(None, None, ("west", "north", "east"))}


def end_by_staff(game):
    tables.end_game(game_id=game_id(game))
    return 200


BID = "hand_seen bid_made"
LEFT = "seat_left game_abandoned"
#: Each rival, then the bid's answer and the log if the rival comes first, and the log if second.
RIVALS = {
    "look": (("POST", "/look", None), 200, BID, BID),
    "cut": (("POST", "/cut", {"text": "00"}), 200, f"deck_cut {BID}", f"{BID} deck_cut"),
    "pace": (("PATCH", "", {"pace": "fast"}), 200, f"pace_changed {BID}", f"{BID} pace_changed"),
    "leave": (("POST", "/leave", None), "game_over", LEFT, f"{BID} {LEFT}"),
    "staff": (None, "game_over", "game_abandoned", f"{BID} game_abandoned"),
}


@pytest.mark.parametrize("name", RIVALS)
def test_a_move_that_is_overtaken_between_its_read_and_its_write(race, nobody, name):
    request, answer, rival_first, rival_second = RIVALS[name]

    def prepare():
        table = SouthToBid(nobody)
        before, rival = state_of(table.game).version, partial(end_by_staff, table.game)
        if request:
            method, route, body = request
            rival = table.person.will(method, table.game + route, body)

        def written():
            events = log.events(game_id(table.game))
            assert state_of(table.game) == replay(events)
            return " ".join(event.type for event in events[before:])

        return table.bid(3), rival, written

    assert race(prepare) == {(answer, 200, rival_first), (200, 200, rival_second)}


def test_a_move_against_a_rebuild(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        return (
            table.bid(3),
            partial(rebuild_game, game_id(table.game)),
            lambda: row_of(table.game).get().version - stored(table.game).count(),
        )

    assert race(prepare) == {(200, None, 0)}


def one_card_from_the_end(player_id):
    """A copy of a golden game with this host, and a function that plays its last card."""
    record = records.load("standard")
    host = record["events"][1]["data"]["player"]
    events = json.loads(json.dumps(record["events"]).replace(host, str(player_id)))
    last = [event for event in events if event["type"] == "card_played"][-1]
    game = store(record | {"game": str(uuid4()), "events": events[: last["seq"] - 1]})

    def finish():
        with locked(game_id(game)) as table:
            table.perform(PlayCard(**last["data"]))

    return finish


@pytest.mark.parametrize("earlier", [0, 1], ids=["a first game", "a second game"])
def test_the_end_of_a_game_against_a_rebuild_of_standings(race, earlier):
    def prepare():
        player_id = uuid4()
        for _ in range(earlier):
            one_card_from_the_end(player_id)()
        counts = Standing.objects.filter(player=player_id).values_list("games", flat=True)
        rebuild = partial(rebuild_standings, Player(pk=player_id))
        return one_card_from_the_end(player_id), rebuild, lambda: sum(counts)

    assert race(prepare) == {(None, None, earlier + 1)}
