"""Rated games that are worth a look are flagged, and honest ones are not."""

from random import Random
from types import SimpleNamespace

import pytest

from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.engine.commands import CreateGame, MakeBid, Start
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.facts import BidMade
from games.engine.rules import Bid
from games.engine.settings import Settings
from games.engine.state import State
from games.features.ratings import signs
from games.features.ratings.models import Flag
from games.play.changes import locked
from games.repair import rounds
from tests.admin.desk import GAMES, PLAYERS, Desk, page, panel
from tests.features.ratings.rated import play, under_way
from tests.features.service.conftest import operator, users
from tests.support.operator import arrange, user
from tests.support.play import game_id

__all__ = ["operator", "users"]
FLAGS = "/admin/ratings/flag/"


def flags():
    while rounds.audit_next():
        pass
    return sorted((each.sign, str(each.player)) for each in Flag.objects.all())


def given_away(operator, players, before=lambda game: None, **options):
    """West and East leave, so South and North win."""
    game = arrange(operator, *players, **{"rated": True, "preset": "quick"} | options)
    before(game)
    play(game, under_way)
    for loser in players[1::2]:
        loser.post(f"{game}/leave")
    return game


def north_bids_13(game):
    play(game, lambda state: state.to_move == "north")
    with locked(game_id(game)) as table:
        table.perform(MakeBid("north", Bid(13)))


def test_an_absurd_bid_is_flagged_in_a_rated_game_alone(operator, users):
    given_away(operator, users, north_bids_13, rated=False)
    given_away(operator, users)
    assert flags() == []

    game = given_away(operator, users, north_bids_13)

    assert flags() == [("thrown_hand", "Cat")]
    signs.examine(game_id(game))
    assert Flag.objects.get().reason.startswith("In hand 1, North bid 13 on a hand worth about")


def test_what_is_absurd_and_that_no_bid_of_an_honest_bot_is():
    rng, bids, flagged = Random(3), 0, []
    for _ in range(150):
        state = State()
        for command in (CreateGame(Settings("table"), "east"), Start()):
            state = decide(state, command, at=state.at + 1, chance=RandomChance(rng))[1]
        dealt = state
        while state.hand.phase == "bidding":
            events, after = decide(
                state, take_turn(Casual(), state, rng), at=state.at + 1, chance=RandomChance(rng)
            )
            made = [each.data for each in events if isinstance(each.data, BidMade)]
            bids, flagged = (
                bids + len(made),
                flagged + [signs.absurdity(state, each) for each in made],
            )
            state = after
    assert (bids, set(flagged)) == (600, {None})

    seat = next(seat for seat, cards in dealt.hand.cards.items() if "AS" in cards)
    assert "highest trump" in signs.absurdity(dealt, BidMade(1, seat, 0, False, "player"))
    assert signs.absurdity(dealt, BidMade(1, seat, 0, True, "player")) is None
    last_chance = SimpleNamespace(
        hand=dealt.hand, rules=dealt.rules, scores={"north_south": 100, "east_west": 450}
    )
    assert [
        bool(signs.absurdity(last_chance, BidMade(1, each, 13, False, "player")))
        for each in ("south", "west")
    ] == [False, True]


def test_a_run_of_wins_over_new_accounts_is_flagged_once(operator, users):
    def beat_newcomers(numbers):
        for number in numbers:
            new = [user(operator, f"New{number}{each}") for each in "abc"]
            given_away(operator, [users[0], *new])

    beat_newcomers(range(4))
    assert flags() == []
    beat_newcomers(range(4, 6))

    assert flags() == [("new_accounts", "Ann")]


def test_the_same_opponents_again_and_again_are_flagged_once(operator, users, clock):
    def meet(times):
        for _ in range(times):
            given_away(operator, users)
            clock.advance(hours=1)

    meet(1)
    clock.advance(days=8)
    meet(5)
    assert flags() == []
    meet(2)

    assert [sign for sign, _ in flags()] == ["same_people"]


@pytest.mark.parametrize("action", ["dismiss", "make_void"])
def test_staff_decide_and_never_about_themselves(operator, users, action):
    game, manager = (
        given_away(operator, users, north_bids_13),
        Desk("manager", group="Club managers"),
    )
    flags()
    flag, rating = Flag.objects.get(), users[2].get(f"/players/{users[2].id}")["rating"]
    for path in (page(GAMES, game), page(PLAYERS, users[2])):
        assert "North bid 13" in panel(manager.html(path), "Fair play")
    Flag.objects.update(opponent=manager.player)
    assert manager.listed(FLAGS) == set()
    Flag.objects.update(opponent=None)

    manager.act(FLAGS, action, flag.pk, reason="Looked")

    assert manager.listed(FLAGS, state="open") == set()
    kept = users[2].get(f"/players/{users[2].id}")["rating"] == rating
    assert (kept, users[2].get(game)["void"]) == (action == "dismiss", action == "make_void")
