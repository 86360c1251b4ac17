"""Nothing that a viewer can fetch or provoke depends on a card or a seed that they may not know."""

from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch
from uuid import UUID

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from clubs.api.base import Route
from games.engine.commands import Leave, Look, ReserveSeat
from games.engine.events import PUBLIC_FIELDS
from games.engine.rules import Rules
from games.engine.state import State
from games.lobby.models import TableCode
from games.models import Game
from games.store.loading import load
from tests.live.listening import events_in
from tests.promises.twins import Script, twin_of
from tests.support import sse
from tests.support.client import API, Caller
from tests.support.logs import store, stored
from tests.support.quick import play_on

CARDS = sorted({*Rules().deck.cards, "BJ", "LJ"})
CODE = "7KQ4M9"
RATED = {"queued": True, "rated": True, "forfeit_after": 14}


class Scene(NamedTuple):
    script: Script
    viewer: Caller
    known_seat: str | None  # whose cards the viewer has seen in this hand


@pytest.fixture
def scene_of(ada, bo, cy, outsider, club, clock):
    def solo(**rules):
        return Script({"south": ada}, **rules)

    def duo(**rules):
        return Script({"south": ada, "north": bo}, **rules)

    def passing(hand_number, seat):
        return duo(nil_pass=2).bid(4, 3, 0, 3).until(hand_number, "passing", seat)

    def others_exchanged():
        return duo(nil_pass=2).bid(4, 0, 3, 5).until(1, "playing", "south")

    def four(**rules):
        return Script({"south": ada, "west": cy, "north": bo, "east": outsider}, "table", **rules)

    def reserved():
        table = Script({"south": ada, "north": bo}, "table").until(1, "playing", tricks=2)
        return table.do(ReserveSeat("west", outsider.id))

    def coming_back():
        return four().do(Leave("east")).until(1, "playing").do(ReserveSeat("east", outsider.id))

    scenes = {
        "solo, face down": lambda: (solo().until(1, "bidding", "south"), ada, None),
        "solo, after a look": lambda: (
            solo(jokers=True).until(1, "bidding", "south").do(Look("south")),
            ada,
            "south",
        ),
        "solo, to play": lambda: (solo(deuces=True).until(2, "playing", "south", 3), ada, "south"),
        "partner, face down": lambda: (duo().until(2, "bidding").do(Look("south")), bo, None),
        "partner, dealt face up": lambda: (duo(blind_nil=False), bo, "north"),
        "partner, to play": lambda: (
            duo(deuces=True, jokers=True).until(1, "playing", "north", 2),
            bo,
            "north",
        ),
        "partner, waiting": lambda: (duo().until(1, "playing", "south", 1), bo, "north"),
        "spectator": lambda: (duo().until(2, "playing", "south", 1), cy, None),
        "leaver who never looked": lambda: (duo().do(Leave("north")).until(1, "playing"), bo, None),
        "leaver, a hand later": lambda: (
            duo().until(1, "playing", tricks=2).do(Leave("north")).until(2, "playing"),
            bo,
            None,
        ),
        "to pass": lambda: (passing(1, "south"), ada, "south"),
        "after the others' exchange": lambda: (others_exchanged(), ada, "south"),
        "spectator of a pass": lambda: (passing(1, "north"), cy, None),
        "outsider": lambda: (duo().until(1, "playing", "south"), outsider, None),
        "table, South to pass": lambda: (
            four(nil_pass=2).bid(4, 3, 0, 3).until(1, "passing", "south"),
            ada,
            "south",
        ),
        "table, West to play": lambda: (four().until(1, "playing", "west", 1), cy, "west"),
        "table, North face down": lambda: (four().do(Look("south")).do(Look("east")), bo, None),
        "table, East waiting": lambda: (four().until(1, "playing", "west", 2), outsider, "east"),
        "table, leaver who looked": lambda: (
            four().until(1, "playing", tricks=1).do(Leave("east")).until(1, "playing", tricks=3),
            outsider,
            "east",
        ),
        "table, leaver whose seat is another's": lambda: (
            Script({"south": ada, "west": cy}, "table")
            .do(Leave("west"))
            .do(ReserveSeat("west", bo.id))
            .until(2, "playing"),
            cy,
            None,
        ),
        "table, reserved": lambda: (reserved().until(1, "playing", "west", 3), outsider, None),
        "table, dropped in": lambda: (reserved().until(2, "playing", "west"), outsider, "west"),
        "table, about to come back": lambda: (coming_back(), outsider, None),
        "table, came back": lambda: (coming_back().until(2, "playing", "east"), outsider, "east"),
        "rated, after the partner's forfeit": lambda: (
            four(match=RATED).until(1, "playing", tricks=1).do(Leave("north")),
            ada,
            "south",
        ),
        "table, spectator": lambda: (reserved(), cy, None),
    }
    assert list(scenes) == SCENES
    return lambda name: Scene(*scenes[name]())


SCENES = [
    "solo, face down",
    "solo, after a look",
    "solo, to play",
    "partner, face down",
    "partner, dealt face up",
    "partner, to play",
    "partner, waiting",
    "spectator",
    "leaver who never looked",
    "leaver, a hand later",
    "to pass",
    "after the others' exchange",
    "spectator of a pass",
    "outsider",
    "table, South to pass",
    "table, West to play",
    "table, North face down",
    "table, East waiting",
    "table, leaver who looked",
    "table, leaver whose seat is another's",
    "table, reserved",
    "table, dropped in",
    "table, about to come back",
    "table, came back",
    "rated, after the partner's forfeit",
    "table, spectator",
]


def probes(game, state, club_id, viewer_id):
    """Every request worth making, as (method, path, body)."""
    turn, dealt = state.turn_number, state.hand.dealt_seq
    versions = {1, dealt - 1, dealt, dealt + 1, (dealt + state.version) // 2, state.version + 1}
    of_the_game = [
        *("", "?sort=rank", "/events", f"/events?after={dealt - 1}&limit=3", "/record", "/hint"),
        *("/stream", "/stream?after=0", "/stream?after=0&views=changes", "/replay"),
        *(f"/stream?after={state.version + 1}", f"/stream?after=1&log_hash={'0' * 64}"),  # resets
        *(f"/replay?version={version}" for version in sorted(versions)),
        *(f"/hands/{number}/review" for number in (1, 2, 3)),
    ]
    elsewhere = ["/games", f"/games?club={club_id}", "/me/stream", "/me/stats", "/invites"]
    elsewhere += ["/me/stats?days=1", f"/tables/{CODE}", "/me/export"]
    posts = [
        *(("plays", {"card": card}) for card in CARDS),
        *(("plays", {"card": "AS", "turn": number}) for number in (1, turn - 1, turn + 1)),
        *(("bids", {"tricks": tricks}) for tricks in (0, 3, 13, 14)),
        ("bids", {"tricks": 0, "blind": True}),
        ("bids", {"tricks": 3, "turn": turn + 1}),
        *(("passes", {"cards": CARDS[start : start + 2]}) for start in range(0, 52, 2)),
        ("look", {"hand_number": 9}),
        ("cut", {"text": "c0ffee"}),
        ("invites", {"player": viewer_id}),
        *((route, None) for route in ("look", "resume", "leave", "rematch", "start", "ready")),
        *((route, None) for route in ("claim", "concede")),
        *(("retry", {"turn": number}) for number in (turn - 1, turn)),
        ("say", {"phrase": "hello"}),
        ("sit", {"seat": "west"}),
    ]
    return [
        *(("GET", game + path, None) for path in of_the_game),
        *(("GET", path, None) for path in [*elsewhere, f"/clubs/{club_id}/leaderboard"]),
        *(("POST", f"{game}/{route}", body) for route, body in posts),
        *(("POST", f"/tables/{CODE}/join", {"seat": seat}) for seat in ("west", "east")),
        ("PATCH", game, {"pace": "fast"}),
        ("PATCH", game, {"locked": True}),
        ("DELETE", f"{game}/players/{viewer_id}", None),
        ("HEAD", game, None),
    ]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def observe(scene, method, path, body):
    with undone():
        answer = scene.viewer.send(method, path, body)
    assert answer.status_code < 500, answer.text
    headers = {name: value for name, value in answer.headers.items() if name != "x-request-id"}
    if answer.is_success and not scene.known_seat and path.endswith(("/look", "/bids")):
        # These two turn the viewer's cards up. All else in their answer must still agree.
        view = answer.json()
        view["you"] |= dict.fromkeys(["cards", "legal_cards", "sure_tricks"])
        return answer.status_code, headers | {"content-length": None}, view | {"log_hash": None}
    if answer.is_success and path.endswith("/retry"):  # a new game, with its own id and salts
        return answer.status_code, headers, answer.json() | {"id": None, "log_hash": None}
    if answer.is_success and path.endswith("/passes"):  # its event has a new salt
        return answer.status_code, headers, answer.json() | {"log_hash": None}
    return answer.status_code, headers, answer.text


def telltales(scene, club, probes=probes, observe=observe):
    """The probes that tell the twins apart, and all that were made."""
    record, state = scene.script.record(), scene.script.state
    asked = probes(f"/games/{record['game']}", state, club["id"], scene.viewer.id)
    worlds = []
    for each in (record, twin_of(record, scene.known_seat)):
        with undone():
            with patch("games.audit.form._check_hash", lambda seq, event, before: event["hash"]):
                store(each, None if state.settings.mode == "solo" else club["id"])
            if state.settings.mode == "table":
                TableCode.objects.create(code=CODE, game_id=each["game"])
            worlds.append([observe(scene, *probe) for probe in asked])
    differing = [probe for probe, one, other in zip(asked, *worlds, strict=True) if one != other]
    return differing, asked


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.slow
def test_a_viewer_cannot_tell_the_twins_apart(scene_of, club, name):
    assert telltales(scene_of(name), club)[0] == []


@pytest.mark.parametrize("name", ["table, dropped in", "table, came back"])
def test_a_seat_shows_nothing_of_a_hand_that_its_bot_played(scene_of, club, name):
    """Twins cannot differ in a hand that is played out, so this looks for its cards directly."""
    script, viewer, seat = scene_of(name)
    game, dealt = store(script.record(), club["id"]), script.state.hand.dealt_seq
    heard = sse.parse(viewer.send("GET", f"{game}/stream?after=0").text.splitlines())
    looks = [each.seq for each in script.events if each.type == "hand_seen"]
    [_, own] = [seq for seq in looks if script.events[seq - 1].data.seat == seat]

    for events in (viewer.all_of(f"{game}/events"), events_in(heard)):
        assert [each["seq"] for each in events if each["data"].get("cards")] == [own]
    for version in looks:
        then = viewer.get(f"{game}/replay", version=version)
        assert (bool(then["you"]), then["hands"]) == (version > dealt, None)
    assert viewer.get(f"{game}/hands/1/review")["moves"] == []


def routes_of(probes):
    return {path.partition("?")[0].rpartition("/")[2] for _, path, _ in probes}


def plant(monkeypatch, leak):
    """Let `leak` change every response, knowing the hand in play."""
    dispatch = Route.dispatch

    def leaky(route, request, *args, **kwargs):
        response = dispatch(route, request, *args, **kwargs)
        game = Game.objects.get()
        leak(request, response, load(game.pk).state.hand)
        return response

    monkeypatch.setattr(Route, "dispatch", leaky)


def test_one_bit_in_a_header_is_caught_on_every_route(scene_of, club, monkeypatch):
    scene = scene_of("solo, face down")
    card = scene.script.state.hand.cards["south"][0]

    def leak(request, response, hand):
        response["X-Lucky"] = card in hand.cards["south"]

    plant(monkeypatch, leak)
    caught, asked = telltales(scene, club)

    assert caught == asked


def test_an_error_that_knows_too_much_is_caught(scene_of, club, monkeypatch):
    def leak(request, response, hand):
        for card in hand.cards["south"] if response.status_code == 422 else ():
            held = f"hold {card}".encode()
            response.content = response.content.replace(held, held + b", but your partner does")

    plant(monkeypatch, leak)

    assert routes_of(telltales(scene_of("partner, to play"), club)[0]) == {"plays"}


@pytest.mark.parametrize(
    ("kind", "field"),
    [("hand_dealt", "hands"), ("hand_dealt", "next_seed"), ("game_created", "seed")],
)
@pytest.mark.slow
def test_a_field_wrongly_made_public_is_caught(scene_of, club, monkeypatch, kind, field):
    monkeypatch.setitem(PUBLIC_FIELDS, kind, (*PUBLIC_FIELDS[kind], field))

    caught, _ = telltales(scene_of("leaver who never looked"), club)

    assert routes_of(caught) == {"events", "stream"}


def test_a_viewers_own_cards_do_show(scene_of, club):
    caught, _ = telltales(scene_of("solo, to play")._replace(known_seat="north"), club)

    assert routes_of(caught) >= {"events", "stream", "replay", "hint", "plays"}


def test_showing_a_reserved_seats_cards_is_caught(scene_of, club, monkeypatch):
    seat_of = State.seat_of

    def too_soon(state, player, seq=None):
        return seat_of(state, player, seq) or state.reservation_of(player)

    scene = scene_of("table, reserved")
    monkeypatch.setattr(State, "seat_of", too_soon)

    assert routes_of(telltales(scene, club)[0]) >= {"events", "stream", "replay", "join"}


def all_routes(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from all_routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def test_every_route_of_a_game_is_probed(scene_of, club):
    scene = scene_of("spectator")
    asked = probes(f"/games/{UUID(int=0)}", scene.script.state, club["id"], scene.viewer.id)

    probed = {resolve(API + path.partition("?")[0]).route for _, path, _ in asked}

    routes = all_routes(get_resolver().url_patterns)
    of_a_game = {route for route in routes if route.startswith(("api/v1/games", "api/v1/tables"))}
    assert of_a_game
    assert of_a_game <= probed


def test_no_hash_can_be_used_to_guess_what_it_hides(ada):
    game = ada.solo(rules={"target_score": 10_000})
    play_on(game, lambda state: state.hand_number == 2)

    shown = ada.all_of(f"{game}/events")

    hiding = [
        event.data
        for event, public in zip(stored(game), shown, strict=True)
        if event.data != public["data"]
    ]
    assert len({data["salt"] for data in hiding}) == len(hiding) >= 7
    assert {len(bytes.fromhex(data["salt"])) for data in hiding} == {16}
