"""Events, replays and records."""

import json
from hashlib import sha256

import pytest

from games.engine.facts import FACTS
from tests.api.world import SHORT
from tests.golden.test_golden import LATER_EVENTS
from tests.support.play import is_over, my_turn, plain_move, play_until, work

RECORD_ONLY = {
    "game_created": {"seed", "salt"},
    "hand_dealt": {"hands", "next_seed", "salt"},
    "hand_seen": {"salt"},
}


class Diary:
    """The view that each viewer had after every command of one game."""

    def __init__(self, game, viewers, clock):
        self.game, self.viewers, self.clock = game, viewers, clock
        self.views = {viewer: {} for viewer in viewers}
        self.note()

    def note(self):
        for viewer in self.viewers:
            view = viewer.get(self.game)
            self.views[viewer][view["version"]] = view

    def act(self, player, route, **body):
        player.post(f"{self.game}/{route}", **body)
        self.note()

    def let_the_server_move(self, seconds=2):
        self.clock.advance(seconds=seconds)
        work(self.game)
        self.note()

    def latest(self, viewer):
        return self.views[viewer][max(self.views[viewer])]

    def play(self, done, idle=None):
        while not done(self.latest(self.viewers[0])):
            mover = next((each for each in self.viewers if my_turn(self.latest(each))), None)
            if mover in (None, idle):
                self.let_the_server_move(31 if mover else 2)
            else:
                route, body = plain_move(self.latest(mover))
                self.act(mover, route, **body)

    def replays(self):
        """Each viewer's replay of every version, beside the first view that had reached it."""
        for viewer, views in self.views.items():
            for version in range(1, max(views) + 1):
                had = views[min(each for each in views if each >= version)]
                yield viewer.get(f"{self.game}/replay", version=version), had


def test_a_replay_is_the_view_that_the_caller_had_at_every_version(ada, bo, cy, club, clock):
    diary = Diary(ada.duo(club, pace="fast", rules={"jokers": True}), [ada, bo, cy], clock)
    clock.advance(seconds=1)
    invite = ada.post(f"{diary.game}/invites", player=bo.id)
    clock.advance(seconds=1)
    diary.act(ada, "cut", text="abc")
    clock.advance(seconds=1)
    bo.post(f"/invites/{invite['id']}/accept")
    diary.note()
    diary.act(ada, "look")
    diary.play(lambda view: view["seats"]["north"]["away"], idle=bo)
    diary.act(bo, "resume")
    diary.play(lambda view: view["hand_number"] == 2)
    ada.patch(diary.game, pace="normal")
    diary.note()
    diary.act(bo, "leave")
    diary.play(lambda view: view["last_trick"]["hand_number"] == 2)

    for replay, had in diary.replays():
        assert replay == had | {"hands": None}

    diary.act(ada, "leave")
    diary.views = {ada: diary.views[ada]}
    for replay, had in diary.replays():
        hands = replay.pop("hands")
        assert replay == had
        assert all(len(hands[seat]) == had["seats"][seat]["card_count"] for seat in hands)
        assert (had["you"] or {}).get("cards") in (None, hands["south"])
    # The schema's check of each answer has now met every type of event but these.
    met = {event["type"] for event in ada.get(f"{diary.game}/record")["events"]}
    assert met == {event["type"] for event in cy.all_of(f"{diary.game}/events")}
    assert FACTS.keys() - met == {"game_finished", *LATER_EVENTS}


def test_a_replay_is_of_now_unless_it_names_a_version_that_exists(ada):
    game = ada.solo()
    view = ada.send("POST", f"{game}/look?sort=rank").json()

    assert ada.get(f"{game}/replay", sort="rank") == view | {"hands": None}
    assert ada.get(f"{game}/replay", version=1)["you"]["cards"] is None
    for version in (0, view["version"] + 1):
        assert ada.refusal("GET", f"{game}/replay?version={version}") == (400, "invalid")


def test_events_come_in_pages_oldest_first(ada):
    game = ada.solo(rules={"blind_nil": False})
    events = ada.all_of(f"{game}/events", limit=2)

    kinds = ["game_created", "seat_taken", "hand_dealt", *["hand_seen"] * 4]
    assert [(event["seq"], event["type"]) for event in events] == list(enumerate(kinds, 1))
    assert ada.get(f"{game}/events", after=2, limit=3)["results"] == events[2:5]
    assert ada.get(f"{game}/events", after=4, limit=3)["next"] is None
    for after in (7, 10**30):
        assert ada.get(f"{game}/events", after=after) == {"results": [], "next": None}


def test_a_page_of_events_has_a_largest_size(ada, monkeypatch):
    monkeypatch.setattr("games.api.inputs.MAX_EVENTS", 2)

    assert len(ada.get(f"{ada.solo()}/events", limit=3)["results"]) == 2


def test_the_record_waits_for_the_end(ada, club):
    for game in (ada.solo(), ada.duo(club)):
        assert ada.refusal("GET", f"{game}/record") == (409, "game_not_over")


@pytest.mark.parametrize("variant", [{}, {"deuces": True, "jokers": True, "blind_nil": False}])
def test_the_record_is_the_events_with_nothing_hidden_and_their_hashes(ada, cy, club, variant):
    game = ada.solo(club=club["id"], rules=SHORT | variant)
    view = play_until(game, [ada], is_over)

    record = cy.get(f"{game}/record")

    events = record.pop("events")
    names = {"south": "Ada", "west": None, "north": None, "east": None}
    assert record == {"format_version": 1, "game": view["id"], "players": names}
    chain = view["id"]
    for stored, shown in zip(events, ada.all_of(f"{game}/events"), strict=True):
        claimed = stored.pop("hash")
        canonical = json.dumps(stored, sort_keys=True, separators=(",", ":"))
        chain = sha256((chain + canonical).encode()).hexdigest()
        assert claimed == chain
        for name in RECORD_ONLY.get(stored["type"], ()):
            assert stored["data"].pop(name)
        if stored["type"] == "hand_seen" and stored["data"]["seat"] != "south":
            stored["data"]["cards"] = None
        assert shown == stored
    assert (len(events), chain) == (view["version"], view["log_hash"])
    assert events[-1]["data"] == {"winner": view["winner"], "reason": "target_reached"}
