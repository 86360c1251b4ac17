"""Who pays for giving up a rated game."""

import pytest

from games.engine.seats import SEATS
from games.ratings import recount
from games.ratings.ledger import skill_of
from games.services.tables import end_game
from tests.ratings.rated import by_seat, by_the_library, play, rating_of, under_way
from tests.support.play import game_id, work
from tests.support.queueing import rated_game
from tests.support.quick import state_of

NEW = dict.fromkeys(SEATS)
WON = by_the_library(NEW, "north_south")["south"]
LOST = by_the_library(NEW, "north_south")["west"]


def outcomes(game, seated):
    """By seat, whether a new player was rated as having won, as having lost, or not at all."""
    assert list(recount.faults()) == []
    words = {WON: "won", LOST: "lost", None: None}
    return [words[rating_of(seated[seat])] for seat in ("south", "north", "west", "east")]


@pytest.fixture
def won_by(monkeypatch):
    """Ends the game after its first hand, with the winner that the test wants."""

    def choose(team):
        def ending(*arguments):
            return team, "max_hands"

        monkeypatch.setattr("games.engine.draft.ending", ending)

    return choose


def start(four, pairs=0):
    game = rated_game(four, pairs=pairs)
    seated = by_seat(game, four)
    play(game, under_way)
    return game, seated


@pytest.mark.parametrize(
    ("pairs", "leavers", "winner", "rated_as"),
    [
        (0, ["south"], "north_south", ["lost", "won", "lost", "lost"]),
        (0, ["south"], "east_west", ["lost", "lost", "won", "won"]),
        (1, ["south"], "north_south", ["lost", "lost", "lost", "lost"]),
        (1, ["west"], "east_west", ["lost", "lost", "lost", "won"]),
        (0, ["south", "north"], "north_south", ["lost", "lost", "lost", "lost"]),
        (0, ["south", "west"], "east_west", ["lost", "lost", "won", "won"]),
        (0, ["south", "west", "north"], "north_south", ["lost", "lost", "lost", "lost"]),
    ],
)
def test_leaving_a_game_that_is_then_finished(four, won_by, pairs, leavers, winner, rated_as):
    game, seated = start(four, pairs)
    for seat in leavers:
        seated[seat].post(f"{game}/leave")
    won_by(winner)

    play(game)

    assert outcomes(game, seated) == rated_as


def test_when_everyone_leaves_the_first_to_go_has_lost(four):
    game, seated = start(four)
    for seat in ("west", "south", "north", "east"):
        view = seated[seat].post(f"{game}/leave")

    assert view["end_reason"] == "everyone_left"
    assert outcomes(game, seated) == ["won", "won", "lost", "lost"]


@pytest.mark.parametrize(("missed", "rated_as"), [(13, "won"), (14, "lost")])
def test_more_than_13_moves_made_for_a_player(four, won_by, missed, rated_as):
    game, seated = start(four)
    play(game, lambda state: state.present["south"].moves_missed == missed, absent=["south"])
    seated["south"].post(f"{game}/resume")
    won_by("north_south")

    play(game)

    assert outcomes(game, seated)[:2] == [rated_as, "won"]


def test_the_first_to_go_away_from_a_game_that_ends_as_idle(four, clock):
    game, seated = start(four)
    play(game, lambda state: state.present["east"].away, absent=["east"])
    while not state_of(game).over:
        clock.advance(minutes=6)
        work(game)

    assert state_of(game).end_reason == "idle"
    assert outcomes(game, seated) == ["won", "won", "lost", "lost"]


@pytest.mark.parametrize("how", ["leaving", "a timeout"])
def test_a_no_show_rates_only_the_one_who_forfeited(four, clock, how):
    game = rated_game(four, pairs=2)
    seated = by_seat(game, four)
    play(game, lambda state: state.to_move == "north")
    if how == "leaving":
        seated["north"].post(f"{game}/leave")
    else:
        clock.advance(seconds=21)
        work(game)

    view = seated["south"].get(game)
    assert view["end_reason"] == "no_show"
    assert view["rating_changes"] == dict.fromkeys(SEATS, 0) | {"north": round(40 * (LOST[0] - 25))}
    assert outcomes(game, seated) == [None, "lost", None, None]


def test_a_game_that_staff_end_with_no_forfeit_rates_nobody(four):
    game, seated = start(four)

    end_game(game_id=game_id(game))

    assert outcomes(game, seated) == [None] * 4
    assert four[0].get(game)["rating_changes"] is None


def test_deleting_an_account_is_a_forfeit_too(four, won_by):
    game, seated = start(four)
    seated["south"].delete("/me")
    won_by("north_south")

    play(game)

    assert skill_of(seated["south"].id)[:2] == LOST


def test_after_two_forfeits_in_a_day_the_queue_is_closed_for_ten_minutes(four, clock):
    quitter = four[0]

    def forfeit():
        game, _ = start(four)
        quitter.post(f"{game}/leave")
        return game

    for _ in range(2):
        clock.advance(hours=25)
        end_game(game_id=game_id(forfeit()))
    clock.advance(hours=23)
    game = forfeit()  # which counts at once, though the others play on

    refused = quitter.send("POST", "/queue", {})
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert 600 <= int(refused.headers["Retry-After"]) <= 601
    clock.advance(minutes=9)
    end_game(game_id=game_id(game))
    assert quitter.refusal("POST", "/queue", {}) == (429, "rate_limited")
    assert four[1].post("/queue")["status"] == "waiting"
    clock.advance(seconds=61)
    assert quitter.post("/queue")["status"] == "waiting"
