"""Matchpoints and ranks, from worked examples and against the rules written out in fractions."""

from fractions import Fraction
from math import floor
from random import Random

import pytest

from games.features.tournaments.matchpoints import Field, Played, Ranking

pytestmark = pytest.mark.once
LEFT = "left"


def ranking_of(cards, pars, guests=(), sets=None):
    """`cards` has each entrant's scores, and `sets` their deals. None is a board not played."""
    news = [
        Played(
            *(entrant, entrant not in guests, board + 1, sets[entrant][board] if sets else 1),
            *(pars[board], None if got == LEFT else got, got == LEFT),
        )
        for entrant, card in enumerate(cards)
        for board, got in enumerate(card)
    ]
    field = Field(len(pars))
    for start in range(0, len(news), 25):
        field = field.after(news[start : start + 25])
    return Ranking(field)


def standings(ranking, numbers):
    return [ranking.standing(each) for each in numbers]


def test_a_worked_example_with_ties_a_guest_and_unplayed_boards():
    cards = [(50, 10), (50, LEFT), (-20, 10), (70, 0), (30, None)]
    ranking = ranking_of(cards, [30, 40], guests={3})

    # Board 1 has 50, 50, 30, par's 30 and -20. Board 2 has par's 40, 10 and 10.
    first, second = (ranking.field.scores_on(board, 1) for board in (1, 2))
    assert [first.matchpoints(each, ranked=True) for each in (50, 30, -20)] == [7, 3, 0]
    assert (second.matchpoints(10, ranked=True), second.top(ranked=True)) == (1, 4)
    assert (first.matchpoints(70, ranked=False), first.top(ranked=False)) == (10, 10)
    assert standings(ranking, range(5)) == [
        (0, 1, 2, 56.25, -10),  # 7/8 and 1/4
        (1, 2, 1, 43.75, None),  # 7/8, and a board left
        (3, 4, 2, 12.5, -80),  # 0 and 1/4
        (None, None, 2, 50.0, 0),  # 10/10 and 0/6
        (2, 3, 1, 18.75, 0),  # 3/8
    ]
    assert ranking.best(1, 2) == [1, 4]
    assert first.spread() == {-20: 1, 30: 1, 50: 2}


@pytest.mark.parametrize(
    ("score", "par", "percent", "against_par"),
    [(10, 9, 100, 1), (10, 10, 50, 0), (10, 11, 0, -1), (0, 0, 50, 0), (10, None, 0, None)],
)
def test_a_lone_entrant_plays_against_par(score, par, percent, against_par):
    assert ranking_of([[score]], [par]).standing(0) == (0, 1, 1, percent, against_par)


def test_equal_percents_share_a_rank_and_the_next_is_skipped():
    ranking = ranking_of([(0, 0), (9, 1), (1, 9), (-5, -5)], [-9, -9])

    assert [each.rank for each in standings(ranking, ranking.best(0, 9))] == [1, 1, 3, 4]


def percent_by_the_rules(entrant, cards, pars, guests, sets):
    total = Fraction()
    for board, par in enumerate(pars):
        met = {n for n, each in enumerate(sets) if each[board] == sets[entrant][board]}
        others = [cards[n][board] for n in met - guests - {entrant}]
        others = [each for each in (*others, par) if isinstance(each, int)]
        if isinstance(own := cards[entrant][board], int) and others:
            won = sum(2 * (each < own) + (each == own) for each in others)
            total += Fraction(won, 2 * len(others))
    return floor(total / len(pars) * 10_000 + Fraction(1, 2)) / 100


def test_random_fields_are_ranked_as_the_rules_say():
    for seed in range(60):
        rng = Random(seed)
        choices = [None, LEFT, -2400, 2400, *range(-2, 3)]
        pars = rng.choices([None, -1, 0, 1], k=rng.randint(1, 24))
        cards = [rng.choices(choices, k=len(pars)) for _ in range(rng.randint(1, 17))]
        everyone = range(len(cards))
        guests = {each for each in everyone if rng.random() < 0.2}
        sets = [rng.choices(range(1 + seed % 3), k=len(pars)) for _ in cards]
        due = [percent_by_the_rules(each, cards, pars, guests, sets) for each in everyone]
        ranked = sorted(set(everyone) - guests, key=lambda each: (-due[each], each))

        ranking = ranking_of(cards, pars, guests, sets)

        assert [each.percent for each in standings(ranking, everyone)] == due, seed
        assert ranking.best(0, 99) == ranked, seed
        ranks = [1 + sum(due[other] > due[each] for other in ranked) for each in ranked]
        assert [ranking.standing(each).rank for each in ranked] == ranks, seed
