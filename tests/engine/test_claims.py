"""Claiming the rest, against a search of every lie of the cards and every way to play them."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from random import Random

import pytest

from games.audit.checker import audit_log
from games.engine.commands import Claim
from games.engine.rules import Rules
from games.engine.seats import SEATS, TEAMS
from games.engine.shortcuts import can_claim, takes_the_rest
from games.engine.staging import Opening
from games.engine.tricks import legal_cards, winning_card
from tests.engine.forger import assert_caught, first
from tests.engine.table import GAME_ID, VARIANTS, Table, hand, refused, types

DECKS = {**VARIANTS, "jjdd": {"jjdd": True, "deuces": True, "jokers": True}}
DECKS["must trump"] = {"must_trump": True}


def lies(cards, size):
    """Every way to give them to three seats."""
    for west in combinations(cards, size):
        rest = [card for card in cards if card not in west]
        for north in combinations(rest, size):
            yield west, north, tuple(card for card in rest if card not in north)


def by_search(rules, own, unseen):
    """With under 13 cards left, spades are broken."""

    @cache
    def takes_all(hands, trick=()):
        if len(trick) == len(SEATS):
            won = winning_card(rules.deck, trick) == trick[0]
            return won and (not hands[0] or takes_all(hands))
        seat = len(trick)

        def after(card):
            left = tuple(each for each in hands[seat] if each != card)
            return takes_all((*hands[:seat], left, *hands[seat + 1 :]), (*trick, card))

        return (all if trick else any)(map(after, legal_cards(rules, hands[seat], trick, True)))

    return all(takes_all((tuple(own), *others)) for others in lies(unseen, len(own)))


def an_ending(rng, deck, size):
    """From few suits, with the claimer high in them, since at random nearly every claim fails."""
    suits = rng.sample("SSHCD", rng.randint(2, 4))
    pool = [card for card in deck.cards if deck.suit[card] in suits]
    cards = rng.sample(pool, 4 * size)
    cards.sort(key=lambda card: deck.rank[card] + rng.gauss(0, 2), reverse=True)
    return cards[:size], cards[size:]


@pytest.mark.parametrize("name", DECKS)
@pytest.mark.parametrize(
    ("size", "endings"), [(2, 150), pytest.param(3, 12, marks=pytest.mark.slow)]
)
def test_a_claim_is_allowed_just_when_a_search_finds_it_certain(name, size, endings):
    rng, rules, verdicts = Random(name), Rules(**DECKS[name]), set()

    for _ in range(endings):
        own, unseen = an_ending(rng, rules.deck, size)
        verdicts.add(certain := by_search(rules, own, unseen))
        assert takes_the_rest(rules, own, unseen, True) == certain, (own, unseen)

    assert verdicts == {True, False}


def test_whether_a_seat_can_claim_never_depends_on_the_hidden_cards():
    verdicts = set()
    for seed in range(12):
        table = Table(seed, mode="table", **DECKS[[*DECKS][seed % len(DECKS)]])
        while table.state.hand_number < 3:
            table.move()
            state, dealt = table.state, table.state.hand
            seat, others = dealt.to_move, [each for each in SEATS if each != dealt.to_move]
            hidden = [card for each in others for card in dealt.cards[each]]
            table.rng.shuffle(hidden)
            moved = {each: tuple(hidden.pop() for _ in dealt.cards[each]) for each in others}
            twin = replace(state, hand=replace(dealt, cards={**dealt.cards, **moved}))
            verdicts.add(can_claim(state, seat))
            assert can_claim(twin, seat) == can_claim(state, seat)
            assert not any(can_claim(state, each) for each in others)
    assert verdicts == {True, False}


def holding(cards, **rules):
    level = dict.fromkeys(TEAMS, 0)
    staging = {
        "opening": Opening("south", None, level, level),
        "deals": ({"south": tuple(hand(cards))},),
    }
    table = Table(mode="practice", max_hands=1, **staging, **rules)
    table.bid(9, 1, 1, 1)
    return table


LONG = "AS KS QS JS TS 9S 8S AH KH QH AC KC AD"


@pytest.mark.parametrize(
    ("cards", "rules", "certain"),
    [
        (LONG, {"spades_any_time": True}, True),
        (LONG, {}, False),  # it may not draw their trumps
        (LONG, {"spades_any_time": True, "deuces": True}, False),
        (LONG.replace("8S", "JH"), {"spades_any_time": True}, False),  # one seat may hold seven
        (LONG.replace("QH", "JH"), {"spades_any_time": True}, False),
        ("AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S", {}, True),
    ],
)
def test_a_whole_hand_can_be_claimed_only_if_it_is_certain(cards, rules, certain):
    table = holding(cards, **rules)

    assert table.view()["you"]["can_claim"] == certain
    if not certain:
        with refused("claim_not_certain"):
            table.do(Claim("south"))
        return
    events = table.do(Claim("south", table.state.turn_number))
    assert types(events) == [
        "claimed",
        *(["card_played"] * 4 + ["trick_won"]) * 13,
        "hand_scored",
        "game_finished",
    ]
    assert {each.data.by for each in events if each.type == "card_played"} == {"claim"}
    assert table.state.scoresheet[0]["tricks_won"]["south"] == 13
    assert audit_log(GAME_ID, table.record()["events"], must_be_over=True).state == table.state


def test_a_claim_is_for_the_seat_on_lead_at_the_turn_it_saw():
    table = holding(LONG, spades_any_time=True)
    with refused("stale_turn"):
        table.do(Claim("south", 1))
    table.play("AS")
    with refused("not_your_turn"):
        table.do(Claim("south"))
    table.until(lambda state: len(state.hand.played) == 48)
    assert not table.view()["you"]["can_claim"]


def test_a_forged_claim_fails_the_audit(monkeypatch):
    honest = holding(LONG, spades_any_time=True)
    honest.do(Claim("south"))
    log = honest.record()["events"]
    claimed = first(log, "claimed")
    assert_caught([each for each in log if each is not claimed], claimed["seq"], "moved by 'claim'")
    first(log, "card_played", seat="west")["data"]["by"] = "bot"
    assert_caught(log, claimed["seq"] + 2, 'by is "bot", not "claim"')

    hopeful = holding(LONG.replace("QH", "JH"), spades_any_time=True)
    with monkeypatch.context() as forging:
        forging.setattr("games.engine.moves.can_claim", lambda state, seat: True)
        hopeful.do(Claim("south"))
    assert_caught(hopeful.record()["events"], claimed["seq"], "not sure of every trick")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"mode": "solo"}, "Only a practice game chooses"),
        ({"deals": [{"south": ["AS"], "west": ["AS"]}]}, "cannot be dealt"),
        ({"deals": [{"south": ["BJ"]}]}, "cannot be dealt"),
        ({"opening": None}, "has an opening"),
    ],
)
def test_chosen_cards_pass_the_audit_only_in_practice_and_only_as_a_real_deal(changes, words):
    log = holding(LONG).record()["events"]
    log[0]["data"] |= changes
    assert_caught(log, 1, words)
