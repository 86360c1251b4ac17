"""A reason names a real difference between the options, and is never at odds with its move."""

import re
from dataclasses import replace
from random import Random
from typing import get_args

import pytest

from games.bots.advice import explaining, wording
from games.bots.advice.differences import Cause, Code, Risk, best_first
from games.bots.advice.hints import hint, review_move, show_hint, show_review
from games.bots.advice.ideas import IdeaCode
from games.bots.advice.reasons import spoken
from games.bots.advice.tactics import Tactic, tactic_of
from games.bots.encoding import Position
from games.bots.players.expert import Expert, Option
from games.engine.rules import Bid
from games.engine.seats import SEATS, partner_of
from tests.bots.positions import (
    face_up,
    holder,
    is_last,
    on_nil,
    partner_holds,
    rivals,
    shown_voids,
    to_pass,
    trumps,
    unseen_above,
    varied_states,
    views,
    winners,
    written,
)
from tests.support.server import ROOT

pytestmark = pytest.mark.once

#: For each code, the figure of an option that it cites, and whether more of it is better.
FIGURES = {
    "own_nil": ("nil", True),
    "partner_nil": ("nil", True),
    "break_nil": ("nil", False),
    "contract": ("contract_chance", True),
    "clinch": ("contract_chance", True),
    "set_opponents": ("set_chance", True),
    "bags": ("expected_bags", False),
    "opponent_bags": ("expected_opponent_bags", True),
    "win_chance": ("win_chance", True),
    "points": ("expected_points", True),
}


def move_of(shown):
    return {kind: shown[kind] for kind in ("bid", "card", "cards")}


def any_move(view, rng):
    if view.phase == "passing":
        return tuple(rng.sample(view.cards, view.pass_count))
    return rng.choice(view.legal_cards or [Bid(tricks) for tricks in view.legal_bids])


def check(view, options, why):
    """Hold a reason against the options that are shown beside it."""
    best, code, params, text = options[0], why["reason_code"], why["reason_params"], why["reason"]
    if code == "rule_of_thumb":
        assert params["tactic"]
        return
    assert text == wording.sentence(move_of(best), code, params)
    if best["card"]:
        assert spoken(best["card"]) in text.partition(":")[0]
    if code == "only_move":
        assert len(view.legal_cards or view.legal_bids) == 1
    if params["gain"] is None:
        return
    [other] = [option for option in options[1:] if move_of(option) == params["other"]]
    assert params["gain"] == round(best["expected_points"] - other["expected_points"], 1)
    if code == "low_lead":
        assert not view.trick
        assert on_nil(view, partner_of(view.seat))
        return
    assert params["gain"] >= 1 or code in ("win_chance", "clinch")
    seat, partner = params["seat"], partner_of(view.seat)
    whose = {"own_nil": [view.seat], "partner_nil": [partner], "break_nil": rivals(view)}
    assert seat in whose.get(code, [seat])
    if code in FIGURES:
        name, more = FIGURES[code]
        value, others = (
            o["nil_chances"][seat] if name == "nil" else o[name] for o in (best, other)
        )
        assert (params["value"], params["other_value"]) == (value, others)
        assert value > others if more else value < others
        if code != "points":
            said = re.search(r" ([\d.]+)(%?) (?:of the time|bags), against ([\d.]+)", text)
            scale, error = (100, 0.51) if said[2] else (1, 0.051)
            cited = [float(said[1]), float(said[3])]
            assert cited == pytest.approx([scale * value, scale * others], abs=error)
            assert cited[0] != cited[1]
    elif code == "higher_bid":
        assert best["bid"]["tricks"] > other["bid"]["tricks"]
        assert params["value"] == best["contract_chance"]
    else:
        nil, figure = (best, "value") if code == "nil_pays" else (other, "other_value")
        assert (nil["bid"]["tricks"], nil["nil_chances"][view.seat]) == (0, params[figure])
    if risk := params["risk"]:
        ours, theirs = (
            o["nil_chances"][whose[risk][0]] if risk in whose else o["contract_chance"]
            for o in (best, other)
        )
        assert ours < theirs


def test_no_reason_is_at_odds_with_its_move():
    rng, codes = Random(0), set()
    house = [face_up(state) for state in varied_states(60)]
    for seed, view in enumerate(house + views("playing", lambda v: v.legal_cards[1:], count=60)):
        move = any_move(view, rng)
        shown = show_review(move, review_move(view, move, Random(seed)))
        best, *others = options = shown["options"]
        assert move_of(best) == shown["expert"]
        made = move_of(shown) | {"cards": shown["cards"] and view.rules.deck.sorted(move)}
        [mine] = [option for option in options if move_of(option) == made]
        gap = best["expected_points"] - mine["expected_points"]
        assert shown["points_lost"] == max(0, round(gap, 1))
        for other in others:
            more_points = other["expected_points"] - best["expected_points"] > 1
            if more_points and other["win_chance"] > best["win_chance"]:
                why = shown["comparison"] if other is mine else shown
                # The player's own move may be ahead by no more than luck.
                by_luck = other is mine and why["reason_code"] == "close_call"
                assert by_luck or why["reason_code"] in ("outdone", "low_lead")
        assert (shown["comparison"] is None) == (mine is best)
        for why in filter(None, [shown, shown["comparison"]]):
            check(view, options, why)
            codes.add(why["reason_code"])
    assert codes >= {"own_nil", "partner_nil", "contract", "set_opponents", "win_chance"}


def follows(view, card):
    return view.rules.deck.suit[card] == view.rules.deck.suit[view.trick[0].card]


#: What must be so for a card to be called by each name.
TACTICS = {
    "lead": lambda v, card: not v.trick,
    "lead_top": lambda v, card: not v.trick and not unseen_above(v, card),
    "lead_to_void": lambda v, card: (
        not v.trick and (partner_of(v.seat), v.rules.deck.suit[card]) in shown_voids(v)
    ),
    "cover": lambda v, card: card in winners(v) and on_nil(v, partner_of(v.seat)),
    "overtake": lambda v, card: card in winners(v) and partner_holds(v),
    "trump": lambda v, card: card in winners(v) and not follows(v, card),
    "undertrump": lambda v, card: (
        len(trumps(v, [card, holder(v).card])) == 2 and card not in winners(v)
    ),
    "win": lambda v, card: card in winners(v) and is_last(v),
    "rise": lambda v, card: card in winners(v) and follows(v, card),
    "duck": lambda v, card: winners(v) and card not in winners(v),
    "discard": lambda v, card: not follows(v, card) and not trumps(v, [card]),
    "follow": follows,
}


def test_each_card_is_called_what_it_is():
    met = set()
    for view in views("playing", count=1000):
        position = Position(view)
        for card in view.legal_cards:
            tactic = tactic_of(position, card)
            assert TACTICS[tactic](view, card), (tactic, card, view)
            met.add(tactic)
    assert met == set(TACTICS)


CARDS = "KS 9S 5S AH 7H 2H AC 9C 5C 3C KD 8D 4D"


def option(move, points, win=0.5, contract=0.8, set_them=0.1, bags=1, their_bags=1, **nils):
    figures = {"contract": contract, "set_them": set_them, "bags": bags, "their_bags": their_bags}
    nils = dict.fromkeys(SEATS) | nils
    return Option(move=move, points=points, win=win, nils=nils, worth=0, **figures)


def reason(view, *options):
    ranked = [replace(each, worth=-10 * place) for place, each in enumerate(options)]
    position = Position(view)
    return (explaining.decisive(position, ranked) or explaining.undecided(position, ranked)).text


def test_the_largest_difference_is_named_and_a_near_tie_is_passed_over():
    view = written(CARDS, bids="4 3 0 3")
    ace, tie = option("AH", 40, north=0.81), option("AC", 39.5, north=0.8)
    assert reason(view, ace, tie, option("2H", 8, contract=0.78, north=0.64)) == (
        "Lead the ace of hearts, the highest left: North has yet to play, and your partner's nil"
        " survives 81% of the time, against 64% after the 2."
    )
    assert reason(view, ace, tie).endswith(
        ": it is close, and the ace of clubs does about as well."
    )


def test_a_gap_that_may_be_luck_is_called_close():
    def said(*gaps):
        runs = [option("AH", 10 + gap, contract=0.8 + gap / 100) for gap in gaps]
        ace = replace(option("AH", 15, contract=0.85), runs=tuple(runs))
        other = replace(option("AC", 10), runs=(option("AC", 10),) * len(gaps))
        return reason(written(CARDS, bids="3 3 3 3"), ace, other)

    assert "makes its bid 85% of the time, against 80%" in said(4, 6, 5, 5)
    assert "it is close" in said(-5, 15, 12, -2)


def test_chances_that_differ_by_a_point_or_two_are_not_quoted():
    options = option("AH", 14, set_them=0.44), option("AC", 10, set_them=0.42)
    assert "%" not in reason(written(CARDS, bids="3 3 3 3"), *options)


def test_a_move_is_not_praised_for_what_its_nearest_rival_does_better():
    options = option("AH", 10, contract=0.9), option("AC", 10, contract=0.99), option("2H", 2)
    assert ": it is close" in reason(written(CARDS, bids="3 3 3 3"), *options)


def test_a_low_lead_says_what_it_means_for_the_partners_nil():
    view = written(CARDS, bids="4 3 0 3")
    low, other = option("2H", 40, contract=0.9, north=0.75), option("3C", 30, north=0.75)
    assert reason(view, low, other).endswith("3 of clubs. Your partner's nil survives 75%.")
    assert reason(view, low, other, option("AH", 28, contract=0.6, north=0.8)) == (
        "Lead the 2 of hearts: you need 4 more tricks, and your team makes its bid 90% of the time,"
        " against 60% after the ace, at some risk to your partner's nil."
    )


def test_the_quick_choice_stands_unless_another_is_clearly_better():
    def first(view, *options):
        ranked = [replace(each, worth=each.points) for each in options]
        return best_first(Position(view), ranked)[0].move

    view = written(CARDS, bids="4 3 3 0")
    assert first(view, option("AH", 10), option("AC", 10.5)) == "AH"
    assert first(view, option("AH", 10), option("AC", 14), option("2H", 18)) == "2H"

    covering = written(CARDS, bids="4 3 0 3")
    ace, low = option("AH", 10, north=0.8), option("2H", 13, north=0.8)
    assert first(covering, ace, low) == first(covering, low, ace) == "AH"
    assert first(covering, ace, replace(low, points=21)) == "2H"
    ranked = [replace(each, worth=each.points) for each in (ace, low)]
    assert "the 2 gains too little" in explaining.decisive(Position(covering), ranked).text

    nearly_won = replace(view, scores={"north_south": 470, "east_west": 0})
    safe, greedy = option("AH", 10, win=1, contract=0.95), option("2H", 60, win=1, contract=0.8)
    assert first(nearly_won, safe, greedy) == first(nearly_won, greedy, safe) == "AH"
    assert "your bid can win the game, and you make it 95%" in reason(nearly_won, safe, greedy)


def test_a_review_by_points_gives_none_up_to_clinch_the_game(monkeypatch):
    view = replace(written(CARDS, bids="4 3 3 0"), scores={"north_south": 470, "east_west": 0})
    weighed = [option("2H", 60, win=1, contract=0.8), option("AH", 10, win=1, contract=0.95)]
    monkeypatch.setattr(Expert, "weigh", lambda *_: [replace(o, worth=o.points) for o in weighed])

    assert review_move(view, "AH", Random(0)).best == "AH"
    assert review_move(view, "AH", Random(0), for_points=True).best == "2H"


def test_fewer_bags_are_no_reason_where_bags_cost_nothing():
    options = option("2H", 9, bags=1), option("AH", 4, bags=1.55)
    assert "averages 1.0 bags, against 1.6" in reason(written(CARDS, bids="3 3 3 3"), *options)
    assert "bags" not in reason(written(CARDS, bids="3 3 3 3", bag_penalty=0), *options)


def test_bids_are_explained_by_the_hand_and_by_the_score():
    view = written(CARDS, bids="3 3 3")
    assert reason(view, option(Bid(4), 12), option(Bid(3), 5.5, contract=0.9)) == (
        "Bid 4 with 3 trumps to the king, 2 side aces and 1 side king: your team still makes it"
        " 80% of the time, and gains 7 points over a bid of 3."
    )
    assert reason(view, option(Bid(0), -60, win=0.2, south=0.3), option(Bid(3), 5, 0.04)).endswith(
        "you win the game 20% of the time, against 4% after a bid of 3, by taking the gamble."
    )


def test_a_pass_is_set_against_the_card_that_would_be_kept():
    view = to_pass(CARDS, bids="0 3 4 3", nil_pass=3)
    best, other = ("KS", "9S", "AH"), ("KS", "AH", "AC")
    assert reason(view, option(best, 50, south=0.7), option(other, 10, south=0.5)) == (
        "Pass the king and 9 of spades and the ace of hearts: you keep no spade above the 5,"
        " and your nil survives 70% of the time, against 50% if you keep the 9 of spades."
    )


def test_a_level_that_weighs_nothing_has_no_options():
    shown = show_hint(hint(written(CARDS, bids="3 3 3 3"), Random(0), "casual"))
    assert (shown["options"], shown["reason_code"]) == ([], "rule_of_thumb")


def test_every_code_has_words_and_is_documented():
    page = (ROOT / "docs" / "advice.md").read_text()
    worded = {*wording.DIFFERENCES, "rule_of_thumb"}, wording.TACTICS, wording.CAUSES, wording.RISKS
    kinds = Code, Tactic, Cause, Risk, IdeaCode
    for codes, words in zip(kinds, (*worded, wording.IDEAS), strict=True):
        assert set(get_args(codes)) == set(words)
        assert [code for code in words if f"`{code}`" not in page] == []
