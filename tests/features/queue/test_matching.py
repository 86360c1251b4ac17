"""Who is matched with whom: the pure matcher, and the rated queue around it."""

from itertools import combinations, count
from random import Random
from uuid import uuid4

import pytest

from games.features.queue import matching
from games.features.queue.matcher import run_pass
from games.features.queue.matching import Candidate, Party
from games.features.ratings.models import Rating
from games.play.tables import end_game
from tests.features.ratings.rated import play, under_way
from tests.support.play import game_id
from tests.support.queueing import game_of, rated_game, registered, seat_of

_tickets = count(1)


def party(*ratings, waited=0):
    return Party(tuple(Candidate(next(_tickets), uuid4(), each) for each in ratings), waited)


def groups(parties, apart=None, *, rated=False):
    return list(matching.groups(parties, apart or {}, rated=rated, patience=15))


def test_three_single_players_and_a_pair_make_a_table_at_once():
    first, second, third, pair = party(0), party(0), party(0), party(0, 0)

    assert groups([first, second, third, pair]) == [[first, second, pair]]


@pytest.mark.parametrize(
    ("gap", "waited", "matched"),
    [(200, 0, True), (201, 0, False), (500, 30, True), (501, 30, False), (9000, 60, True)],
)
def test_the_gap_widens_with_the_wait(gap, waited, matched):
    parties = [party(1500, waited=waited), party(1500), party(1500), party(1500 + gap)]

    assert bool(groups(parties, rated=True)) == matched


def test_a_rated_table_is_of_the_nearest_and_never_has_bots():
    oldest, far, *near = party(1500, waited=99), party(1900), party(1490), party(1400, 1620)

    assert groups([oldest, far, *near], rated=True) == [[oldest, *near]]
    assert groups([oldest, *near[1:]], rated=True) == []


@pytest.mark.parametrize("seed", range(30))
def test_any_queue_gives_sound_tables(seed):
    rng, rated = Random(seed), seed % 2
    waits = sorted((rng.uniform(0, 70) for _ in range(rng.randint(1, 40))), reverse=True)
    parties = [
        party(*rng.sample(range(1000, 2000), rng.choice((1, 1, 2))), waited=w) for w in waits
    ]
    apart = {each.player: set() for one in parties for each in one.candidates}
    for one, other in (two for two in combinations(apart, 2) if rng.random() < 0.1):
        apart[one].add(other)
        apart[other].add(one)

    tables = groups(parties, apart, rated=rated)

    placed = [each for group in tables for each in group]
    assert len(placed) == len(set(placed))
    for group in tables:
        seats = matching.seating(group)
        assert set(seats.values()) == {each for one in group for each in one.candidates}
        assert len(seats) == 4 or (not rated and group[0].waited >= 15)
        assert not any(a.player in apart[b.player] for a, b in combinations(seats.values(), 2))
        teams = [{seats.get("south"), seats.get("north")}, {seats.get("west"), seats.get("east")}]
        assert all(set(one.candidates) in teams for one in group if len(one.candidates) == 2)
    for left in set(parties) - set(placed):
        first, last = left.candidates[0].player, left.candidates[-1].player
        assert rated or left.waited < 15 or first in apart[last]


def test_rated_players_wait_for_their_like_and_make_even_teams(nobody, clock):
    four = registered(nobody, 4)
    for player, mu in zip(four, (35, 31, 22, 20), strict=True):  # 600 points apart
        Rating.objects.create(player_id=player.id, mu=mu, sigma=3, games=9, rated_at=clock.moment)
        player.post("/queue", rated=True)

    clock.advance(seconds=39)
    assert run_pass() == 0
    clock.advance(seconds=1)
    assert run_pass() == 1

    game = game_of(four[0])
    assert four[0].get(game)["rated"]
    assert {seat_of(four[0], game), seat_of(four[3], game)} == {"south", "north"}


def test_a_fourth_meeting_in_a_day_is_unrated(nobody, clock):
    four, others = registered(nobody, 4), registered(nobody, 2)

    def is_rated(players):
        game = rated_game(players, pairs=2)
        play(game, under_way)
        end_game(game_id=game_id(game))
        clock.advance(hours=1)
        return players[0].get(game)["rated"]

    assert [is_rated(four) for _ in range(3)] == [True] * 3
    assert not is_rated([four[0], others[0], four[2], others[1]])
    assert is_rated(four[:2] + others)
    clock.advance(hours=19)
    assert is_rated(four)
