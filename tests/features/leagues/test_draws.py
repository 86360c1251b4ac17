"""Draws and standings by themselves, for every size of league."""

from collections import Counter
from itertools import combinations
from random import Random
from types import SimpleNamespace

import pytest

from games.features.leagues import draws
from games.features.leagues.standings import standings

pytestmark = pytest.mark.once


def match(round, pairs, winner=None, by="play", margin=0):
    by, winner = ("bye", pairs[0]) if len(pairs) == 1 else (by, winner)
    columns = {"round": round, "winner_id": winner, "decided_by": by, "margin": margin}
    return SimpleNamespace(pair_ids=tuple(pairs), north_south_id=pairs[0], **columns)


def run(format, size, rounds=None, *, withdrawing=0.03, favourites_win=False):
    """A whole league of pairs 1 to `size`, with no-shows, rulings and withdrawals by chance."""
    rng, seeded = Random(f"{format} {size}"), [*range(1, size + 1)]
    matches, gone = [], set()
    for number in range(1, (rounds or draws.usual_rounds(format, size)) + 1):
        meetings = draws.draw(format, seeded, gone, matches)
        if not meetings:
            break
        drawn = [pair for meeting in meetings for pair in meeting]
        assert len(drawn) == len(set(drawn))
        if format != "knockout":
            assert set(drawn) == set(seeded) - (gone if format == "swiss" else set())
        for pairs in meetings:
            here = [pair for pair in pairs if pair not in gone]
            by = rng.choice(["play"] * 4 + ["no_show", "ruling"]) if len(here) == 2 else "no_show"
            both_may_lose = by == "no_show" and format != "knockout"
            winner = rng.choice([*(here or pairs), *[None] * both_may_lose])
            margin = rng.randint(1, 200) * (by == "play") * (1 if winner == pairs[0] else -1)
            matches.append(
                match(number, pairs, min(pairs) if favourites_win else winner, by, margin)
            )
        gone |= {pair for pair in seeded if rng.random() < withdrawing}
    return matches, standings(format, seeded, matches), gone


def times_met(matches):
    return Counter(frozenset(each.pair_ids) for each in matches)


def test_a_knockout_of_any_size_has_one_winner():
    for size in range(2, 129):
        matches, lines, _ = run("knockout", size)

        assert [line.pair for line in lines if line.rank == 1] == [matches[-1].winner_id]
        assert sorted(line.losses for line in lines) == [0] + [1] * (size - 1)
        assert [line.rank for line in lines][:4] == [1, 2, 3, 3][:size]


def test_a_knockout_keeps_its_seeds_apart_and_gives_the_top_ones_its_byes():
    for size in range(2, 129):
        matches, _, _ = run("knockout", size, favourites_win=True)

        byes = [each for each in matches if each.decided_by == "bye"]
        assert {each.round for each in byes} <= {1}
        assert sorted(each.winner_id for each in byes) == [*range(1, len(byes) + 1)]
        assert len(byes) == 2 ** matches[-1].round - size
        assert matches[-1].pair_ids == (1, 2)


def test_a_round_robin_has_each_meeting_once():
    for size in range(2, 33):
        matches, _, _ = run("round_robin", size)

        everyone = range(1, size + 1)
        due = [*combinations(everyone, 2), *combinations(everyone, 1)] if size % 2 else None
        assert times_met(matches) == Counter(map(frozenset, due or combinations(everyone, 2)))


@pytest.mark.parametrize(
    "sizes", [range(2, 41), pytest.param(range(41, 129), marks=pytest.mark.slow)], ids=str
)
def test_swiss_repeats_no_meeting_or_bye(sizes):
    for size in sizes:
        matches, lines, gone = run("swiss", size)

        assert max(times_met(matches).values()) == 1
        assert gone or matches[-1].round == draws.usual_rounds("swiss", size)
        assert sum(line.wins for line in lines) == sum(bool(each.winner_id) for each in matches)


def test_swiss_always_has_a_draw_for_the_most_rounds_allowed():
    for size in range(2, 25):
        most = draws.most_swiss_rounds(size)
        matches, _, _ = run("swiss", size, most, withdrawing=0)

        assert (matches[-1].round, max(times_met(matches).values())) == (most, 1)


def test_in_swiss_like_records_meet_and_the_last_has_the_bye():
    matches, lines, _ = run("swiss", 16, withdrawing=0, favourites_win=True)

    assert [each.pair_ids for each in matches[:2]] == [(1, 9), (2, 10)]
    assert [line.wins for line in lines] == [4, *[3] * 4, *[2] * 6, *[1] * 4, 0]
    assert draws.draw("swiss", [1, 2, 3, 4, 5], (), [])[-1] == (5,)


def figures(format, size, matches):
    return [
        (line.rank, line.pair, line.wins, line.losses, line.opponents_wins, line.point_difference)
        for line in standings(format, range(1, size + 1), matches)
    ]


def test_a_worked_round_robin_goes_by_wins_and_then_points():
    matches = [
        *(match(1, (2, 3), 2, margin=40), match(1, (1,))),
        *(match(2, (3, 1), 3, margin=100), match(2, (2,))),
        *(match(3, (1, 2), 1, "ruling"), match(3, (3,))),
    ]

    assert figures("round_robin", 3, matches) == [
        (1, 3, 1, 1, 2, 60),
        (2, 2, 1, 1, 2, 40),
        (3, 1, 1, 1, 2, -100),
    ]


def test_a_worked_swiss_goes_by_opponents_wins_before_points():
    matches = [
        *(match(1, (1, 3), 1, margin=10), match(1, (2, 4), 2, margin=300), match(1, (5,))),
        *(match(2, (1, 5), 5, margin=-10), match(2, (2, 3), None, "no_show"), match(2, (4,))),
    ]

    assert figures("swiss", 5, matches) == [
        (1, 5, 2, 0, 1, 10),
        (2, 1, 1, 1, 2, 0),
        (3, 2, 1, 1, 1, 300),
        (4, 4, 1, 1, 1, -300),
        (5, 3, 0, 2, 2, -10),
    ]


def test_a_worked_knockout_goes_by_the_round_reached_alone():
    matches = [
        *(match(1, (1,)), match(1, (4, 5), 5, margin=-500), match(1, (2,)), match(1, (3,))),
        *(match(2, (1, 5), 1, margin=1), match(2, (2, 3), 3, margin=-90)),
        match(3, (1, 3), 3, margin=-5),
    ]

    ranks = [(rank, pair, wins) for rank, pair, wins, *_ in figures("knockout", 5, matches)]
    assert ranks == [(1, 3, 2), (2, 1, 1), (3, 2, 0), (3, 5, 1), (5, 4, 0)]
