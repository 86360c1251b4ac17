"""Streams that send only a view's changes, and answers that leave the view out."""

from dataclasses import replace
from random import Random

import orjson
import pytest

from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.live.changes import FieldLost, changes
from games.live.game_feed import GameFeed, fill_game_feeds
from games.play.changes import locked
from games.play.rendering import show_view
from games.store.loading import load
from tests.api.conftest import nobody, world
from tests.api.contract import operations
from tests.api.routes import ROUTES
from tests.live.listening import reader_of
from tests.promises.test_no_leak import undone
from tests.support.operator import user, with_key
from tests.support.play import game_id
from tests.support.sse import parse

__all__ = ["nobody", "world"]
MINIMAL = {"Prefer": "return=minimal"}


def applied(old, change):
    """As the docs tell a client to."""
    if isinstance(old, dict) and isinstance(change, dict):
        return old | {name: applied(old.get(name), new) for name, new in change.items()}
    return change


class Follower:
    def __init__(self, player, game):
        self.reader, self.game, self.seqs, self.names = reader_of(player), game, [], []
        self.connect()

    def connect(self):
        table, after = load(self.game), len(self.seqs)
        self.feed = GameFeed.opened(self.reader, table, order="suit", views="changes", after=after)
        self.view = None

    def hear(self):
        for message in parse(self.feed.take().decode().splitlines()):
            self.names.append(message.name)
            if message.name is None:
                self.seqs.append(message.id)
            elif message.name in ("view", "changes"):
                assert self.view or message.name == "view"
                self.view = applied(self.view if message.name == "changes" else None, message.data)


@pytest.mark.once
@pytest.mark.parametrize("seed", range(2))
def test_applying_the_changes_always_gives_the_view(nobody, ada, bo, cy, club, seed):
    rng, operator = Random(seed), with_key(nobody)
    ann = user(operator, "Ann")
    ann.post("/clubs/join", code=club["join_code"])
    rules = {"max_hands": 2, "nil_pass": 2, "jokers": bool(seed)}
    path, code = ada.table(club=club["id"], rules=rules)
    game = game_id(path)
    followers = [Follower(each, game) for each in (ada, bo, cy, ann)]
    attached = [{"a": 1}, {"a": True, "b": {"c": None}}, {"a": True, "b": {"c": [0]}}, {"b": {}}]
    story = {
        0: lambda: ada.post(f"{path}/invites", player=bo.id),
        1: lambda: ann.post(f"/tables/{code}/join"),
        2: lambda: bo.post(f"/tables/{code}/join"),
        3: lambda: ada.post(f"{path}/start"),
        20: lambda: bo.post(f"{path}/leave"),
        30: lambda: cy.post(f"/tables/{code}/join"),
        40: lambda: ada.post(f"{path}/say", phrase="oops"),
    }

    for step in range(999):
        if step % 9 == 5:
            operator.patch(f"/service/players/{ann.id}", metadata=attached[step // 9 % 4])
        if step in story:
            story[step]()
        else:
            with locked(game) as table:
                for _ in range(rng.choice((1, 1, 3))):
                    if not table.state.over:
                        move = take_turn(Casual(), table.state, rng)
                        table.perform(
                            replace(move, by="player") if move.seat in table.state.present else move
                        )
        if rng.random() < 0.1:
            rng.choice(followers).connect()
        fill_game_feeds([each.feed for each in followers if not each.feed.closed])
        table = load(game)
        for each in followers:
            each.hear()
            assert _exactly(each.view) == _exactly(show_view(table, each.reader.id)), step
        if table.state.over:
            break

    for each in followers:
        assert each.seqs == list(range(1, table.state.version + 1))
        assert each.names.count("changes") > 3 * each.names.count("view") > 3


def _exactly(view):
    return orjson.dumps(orjson.loads(orjson.dumps(view)), option=orjson.OPT_SORT_KEYS)


def test_only_what_differs_is_in_the_changes():
    old = {"same": [1], "list": [1, 2], "seat": {"bid": None, "count": 13}, "turn": {"number": 1}}
    new = {"same": [1], "list": [1, 3], "seat": {"count": 13, "bid": {"tricks": 3}}, "turn": None}

    assert changes(old, new) == {"list": [1, 3], "seat": {"bid": {"tricks": 3}}, "turn": None}
    with pytest.raises(FieldLost):
        changes(old, old | {"seat": {"count": 13}})


def test_a_stream_with_no_views_has_the_events_alone(ada):
    game = ada.solo()
    ada.post(f"{game}/leave")

    heard = list(parse(ada.send("GET", f"{game}/stream?after=0&views=none").iter_lines()))

    assert {each.name for each in heard} == {"heartbeat", None, "end"}
    assert [each.data for each in heard if each.name is None] == ada.all_of(f"{game}/events")
    assert ada.reason("GET", f"{game}/stream?views=some") == (400, "not_a_choice")


@pytest.mark.once
def test_every_route_that_gives_a_view_can_leave_it_out(world):
    def gives_a_view(row):
        answer = operations()[row.key]["responses"].get(str(row.owner), {})
        return any(f"schemas/{name}'" in str(answer) for name in ("GameView", "Replay"))

    requests = [row.request(world) for row in ROUTES if gives_a_view(row)]
    assert len(requests) >= 18

    for method, path, body in requests:
        with undone():
            answer = world.owner.send(method, path, body, headers=MINIMAL)
            assert (answer.status_code, answer.content) == (204, b""), path
            assert answer.headers["Preference-Applied"] == "return=minimal"
            game = answer.headers.get("Location", path).removeprefix("/api/v1")[:43]
            assert int(answer.headers["X-Revision"]) == world.owner.get(game)["revision"], path


def test_prefer_is_read_as_people_write_it_and_changes_no_refusal(ada):
    game = ada.solo()

    def status(prefer, path=game):
        return ada.send("GET", path, headers={"Prefer": prefer}).status_code

    assert {*map(status, ('Return = "minimal"', "wait=5, return=minimal; x"))} == {204}
    assert {*map(status, ("return=representation", "no-return=minimal", "", b"\xe9"))} == {200}
    assert status("return=minimal", "/me") == 200
    assert ada.refusal("POST", f"{game}/plays", {"card": "AS"}, headers=MINIMAL)[0] == 409
