"""Who pays for giving up a rated game."""

import pytest

from games.engine.seats import SEATS, partner_of
from games.features.ratings import recount
from games.features.ratings.ledger import skill_of
from games.models import Game
from games.play.tables import end_game
from games.repair.audit import audit_game
from tests.features.ratings.rated import (
    as_equals,
    by_seat,
    by_the_library,
    play,
    rating_of,
    under_way,
)
from tests.support.play import game_id, work
from tests.support.queueing import rated_game, registered, seat_of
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
        (0, ["south"], "east_west", ["lost", None, "won", "won"]),
        (1, ["south"], "north_south", ["lost", "lost", "lost", "lost"]),
        (1, ["west"], "east_west", ["lost", "lost", "lost", "won"]),
        (0, ["south", "west"], "east_west", ["lost", None, "lost", "won"]),
    ],
)
def test_leaving_a_game_that_is_then_finished(four, won_by, pairs, leavers, winner, rated_as):
    game, seated = start(four, pairs)
    for seat in leavers:
        seated[seat].post(f"{game}/leave")
    won_by(winner)

    play(game)

    assert outcomes(game, seated) == rated_as


@pytest.mark.parametrize(
    ("pairs", "leavers", "rated_as"),
    [
        (2, ["west", "east"], ["won", "won", "lost", "lost"]),
        (0, ["west", "east"], ["won", "won", "lost", None]),
        (0, ["west", "south", "east"], ["lost", "won", "lost", None]),
        (2, ["south", "west", "east"], ["lost", "won", "lost", "lost"]),
    ],
)
def test_the_game_ends_once_both_of_a_team_have_gone(four, pairs, leavers, rated_as):
    game, seated = start(four, pairs)
    for seat in leavers:
        view = seated[seat].post(f"{game}/leave")

    assert (view["status"], view["end_reason"]) == ("finished", "forfeit")
    assert view["winner"] == "north_south"
    assert outcomes(game, seated) == rated_as
    assert audit_game(game_id(game)).ok


def test_a_forfeit_is_an_event_and_its_player_is_told_at_once(four):
    game, seated = start(four)

    view = seated["west"].post(f"{game}/leave")

    last = seated["south"].get(f"{game}/events", after=view["version"] - 1)["results"][0]
    forfeit = {"seat": "west", "reason": "left"}
    assert (last["type"], last["data"], view["forfeits"]) == ("seat_forfeited", forfeit, [forfeit])
    bases = {"south": "result", "west": "forfeit", "north": "result", "east": "covered"}
    assert (view["rating_basis"], view["rating_changes"]) == (bases, None)


def test_a_forfeiter_s_partner_is_covered_once_with_each_partner(nobody, four, clock):
    def follow_out(players):
        clock.advance(hours=25)
        game, seated = start(players)
        seats = {player.id: seat for seat, player in seated.items()}
        assert partner_of(seats[quitter.id]) == seats[follower.id]
        quitter.post(f"{game}/leave")
        return follower.post(f"{game}/leave")["rating_basis"][seats[follower.id]]

    # Equal ratings seat the first two in the queue together.
    quitter, follower = four[:2]
    assert follow_out(four) == "covered"
    stats = follower.get("/me/stats")
    assert (rating_of(follower), stats["left"], stats["games"]) == (None, 0, 1)
    assert follower.get("/me/export")["tickets"][0]["forfeited_at"] is None

    with as_equals():
        assert follow_out(four) == "forfeit"
        [quitter] = registered(nobody, 1)
        assert follow_out([quitter, *four[1:]]) == "covered"
    assert follower.get(f"/players/{follower.id}")["rating"]["games"] == 1
    assert list(recount.faults()) == []


def test_a_player_who_is_away_is_warned_and_then_told_why(four, won_by):
    game, seated = start(four)
    play(game, lambda state: state.present["south"].moves_missed == 5, absent=["south"])
    assert seated["south"].get(game)["you"]["moves_to_forfeit"] == 9

    play(game, lambda state: state.present["south"].moves_missed == 14, absent=["south"])
    assert seated["south"].post(f"{game}/resume")["you"]["moves_to_forfeit"] is None
    won_by("north_south")
    play(game)

    view = seated["south"].get(game)
    assert (view["winner"], view["rating_basis"]["south"]) == ("north_south", "forfeit")
    assert view["forfeits"] == [{"seat": "south", "reason": "missed_moves"}]


def test_a_new_limit_on_missed_moves_changes_no_stored_rating(four, won_by, monkeypatch):
    game, seated = start(four)
    play(game, lambda state: state.present["south"].moves_missed == 5, absent=["south"])
    seated["south"].post(f"{game}/resume")
    won_by("north_south")
    play(game)

    monkeypatch.setattr("games.lobby.arranging.FORFEIT_AFTER", 3)
    Game.objects.update(snapshot="")

    assert outcomes(game, seated) == ["won", "won", "lost", "lost"]


@pytest.mark.parametrize(("missed", "rated_as"), [(13, "won"), (14, "lost")])
def test_more_than_13_moves_made_for_a_player(four, won_by, missed, rated_as):
    game, seated = start(four)
    play(game, lambda state: state.present["south"].moves_missed == missed, absent=["south"])
    seated["south"].post(f"{game}/resume")
    won_by("north_south")

    play(game)

    assert outcomes(game, seated)[:2] == [rated_as, "won"]


def test_the_first_to_go_away_from_a_game_that_ends_as_idle(four, clock, monkeypatch):
    monkeypatch.setattr("games.engine.draft.ending", lambda *arguments: None)  # whatever the score
    game, seated = start(four)
    play(game, lambda state: len(state.hand.played) >= 20)
    play(game, lambda state: state.present["east"].away, absent=["east"])
    while not state_of(game).over:
        clock.advance(minutes=6)
        work(game)

    assert state_of(game).end_reason == "idle"
    assert outcomes(game, seated) == ["won", "won", None, "lost"]


@pytest.mark.parametrize("how", ["leaving", "a timeout"])
def test_a_no_show_rates_only_the_one_who_forfeited(four, clock, how):
    game = rated_game(four, pairs=2)
    seated = by_seat(game, four)
    play(game, lambda state: state.to_move == "north")
    if how == "leaving":
        seated["north"].post(f"{game}/leave")
    else:
        seated["north"].post(f"{game}/look")
        clock.advance(seconds=21)
        work(game)

    view = seated["south"].get(game)
    assert view["end_reason"] == "no_show"
    assert view["rating_changes"] == dict.fromkeys(SEATS, 0) | {"north": round(40 * (LOST[0] - 25))}
    assert outcomes(game, seated) == [None, "lost", None, None]


def test_one_who_never_came_loses_no_rating_but_still_waits(four, clock):
    absentee = four[0]
    for _ in range(2):
        game = rated_game(four)
        seat = seat_of(absentee, game)
        play(game, lambda state, seat=seat: state.to_move == seat)
        clock.advance(seconds=21)
        work(game)

        view = absentee.get(game)
        assert (view["end_reason"], view["rating_changes"]) == ("no_show", None)
        assert (view["rating_basis"][seat], rating_of(absentee)) == ("never_came", None)
        assert audit_game(game_id(game)).ok

    assert absentee.refusal("POST", "/queue", {}) == (429, "rate_limited")


@pytest.mark.parametrize("pairs", [0, 2])
def test_a_game_that_staff_end_rates_nobody_but_a_forfeiter(four, pairs):
    game, seated = start(four, pairs)
    seated["west"].post(f"{game}/leave")

    end_game(game_id=game_id(game))

    assert outcomes(game, seated) == [None, None, "lost", None]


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
