"""Which level moves for a seat: its partner's, a quicker one when late, or the table's own."""

import pytest

from games.bots import levels
from games.bots.players.casual import Casual
from games.scheduling import schedule
from tests.support.play import work
from tests.support.quick import play_on, state_of, to_play


@pytest.fixture
def moved_by(monkeypatch):
    """Each seat's levels so far."""
    seen = {}

    def bot_for(level):
        class Noting(Casual):
            def bid(self, view, rng):
                seen.setdefault(view.seat, []).append(level)
                return super().bid(view, rng)

        return Noting()

    monkeypatch.setattr(levels, "bot_for", bot_for)
    return seen


def test_a_persons_partner_has_its_own_level(ada, moved_by):
    game = ada.solo(bot_level="beginner", partner_level="casual", rules={"max_hands": 1})
    play_on(game, to_play("south"))
    assert moved_by == {"west": ["beginner"], "north": ["casual"], "east": ["beginner"]}

    play_on(game)
    again = ada.post(f"{game}/rematch")
    events = ada.get(f"{game}/record")["events"]
    own = next(e for e in events if e["type"] == "bid_made" and e["data"]["seat"] == "south")
    retry = ada.post(f"{game}/retry", turn=own["data"]["turn"])
    for view in (ada.get(game), again, retry):
        assert (view["bot_level"], view["partner_level"]) == ("beginner", "casual")
    assert events[0]["data"]["partner_level"] == "casual"


def test_left_out_it_is_the_tables_level_and_is_not_stored(ada):
    for asked in ({}, {"partner_level": None}, {"partner_level": "casual"}):
        game = ada.solo(**asked)
        assert ada.get(game)["partner_level"] == "casual"
        assert state_of(game).settings.partner_level is None
    assert ada.refusal("POST", "/games", {"partner_level": "wizard"}) == (400, "invalid")


def test_the_levels_are_listed_from_the_weakest(ada):
    names = [level["id"] for level in ada.all_of("/bot-levels")]
    assert names == ["beginner", "casual", "expert", "master"]


@pytest.mark.parametrize(("behind", "level"), [(0, "master"), (2 * schedule.LATE_MILLIS, "expert")])
def test_a_master_thinks_less_when_the_workers_are_behind(ada, clock, moved_by, behind, level):
    game = ada.solo(mode="practice", dealer="south", bot_level="master")
    clock.advance(milliseconds=behind)
    work(game)
    assert moved_by["west"] == [level]


def test_a_seeded_game_thinks_as_hard_however_late_it_is(ada, clock, moved_by):
    game = ada.solo(mode="practice", dealer="south", bot_level="master", seed="same")
    clock.advance(seconds=5)
    work(game)
    assert moved_by["west"] == ["master"]
