"""The guessed deals, drawn by the kernel's source as plain Python."""

from collections import Counter
from statistics import mean

import numpy as np
import pytest

from games.bots.encoding import Position
from games.bots.kernel import guessing
from games.bots.kernel.bidding import count_tricks, nil_margin
from games.bots.kernel.bits import TRUMPS, count
from games.bots.kernel.evidence import gather
from games.bots.kernel.guessing import guess_deal, new_dealer
from games.bots.kernel.habits import STYLE_SHARES
from games.bots.kernel.learned import BY_RULE
from games.bots.kernel.network import GUESSING_FILE, load_weights
from games.bots.kernel.sampling import new_sieve, next_deal
from games.bots.kernel.scene import after_move, tally
from games.bots.selfplay import play_game
from games.engine.rules import Rules
from games.engine.seats import SEATS, partner_of
from games.engine.view import seat_view
from tests.bots.positions import (
    Erratic,
    plain_policy,
    shown_voids,
    states,
    trumps,
    varied_states,
    views,
    written,
)

pytestmark = pytest.mark.once


def sampled(position, number, guesses):
    rng, policy = np.random.default_rng(0), plain_policy()
    styles = np.array([STYLE_SHARES] * 4)
    evidence = gather(position.opening, position.history, position.hand, styles)
    dealer = new_dealer(load_weights(GUESSING_FILE), evidence, policy.leanings)
    hands, sieve = [0] * 4, new_sieve(guesses)
    for _ in range(number):
        yield hands, next_deal(dealer, sieve, evidence, policy, hands, rng)


def guesses(position, number, each=1):
    for hands, _ in sampled(position, number, each):
        yield dict(zip(SEATS, hands, strict=True))


@pytest.mark.slow
def test_every_guess_deals_the_right_cards_in_the_right_numbers_and_respects_voids():
    for state in states()[:400] + varied_states(240):
        view, deck = seat_view(state, state.to_move), state.rules.deck
        position, truth = Position(view), state.hand.cards
        for guess in guesses(position, 2):
            assert sum(guess.values()) == position.encode(sum(truth.values(), ()))
            assert all(count(guess[seat]) == len(truth[seat]) for seat in SEATS)
            assert view.cards is None or guess[view.seat] == position.hand
            for seat, suit in shown_voids(view):
                assert not guess[seat] & position.encode(deck.of_suit(deck.cards, suit))


def test_the_cards_that_it_passed_are_dealt_to_its_partner_until_they_are_played():
    def passed(view):
        gone = {play.card for play in view.played + view.trick} | set(view.cards)
        return {card for each in view.passes for card in each.cards} - gone

    for view in views("playing", passed, count=60, house=True):
        position = Position(view)
        for guess in guesses(position, 2):
            assert passed(view) <= set(position.names(guess[partner_of(view.seat)]))


@pytest.mark.slow
@pytest.mark.parametrize("trained", [True, False])
def test_a_whiz_or_mirror_bid_is_read_as_the_exact_count_of_trumps(trained, monkeypatch):
    if not trained:  # it then nearly always miscounts, and has to be put right
        monkeypatch.setattr(guessing, "output", lambda hidden, head: 0.0)
    exact = after_a_pass = 0
    for state in [s for s in states(house=True) if s.rules.bidding in ("whiz", "mirror")][:250]:
        view = seat_view(state, state.to_move)
        position, in_secret = Position(view), set(state.hand.passes) - set(view.passes)
        for guess in guesses(position, 2):
            for seat, bid in view.bids.items():
                if bid.nil and view.rules.bidding == "whiz":
                    continue
                error = abs(count(guess[seat] & TRUMPS) - len(trumps(view, state.hand.cards[seat])))
                if seat in {each.seat for each in in_secret}:
                    assert error <= 2 * view.rules.nil_pass
                else:
                    assert error == 0
                    exact += 1
                    after_a_pass += seat in {each.seat for each in view.passes}
    assert exact > 1000
    assert after_a_pass > 10


def test_a_high_bidder_is_dealt_the_trumps_and_a_nil_bidder_is_not():
    position = Position(written("9S 5S 2S KH 7H 2H QC 9C 5C 3C JD 8D 6D", bids="7 0 2"))
    deals = list(guesses(position, 60))
    west, north = (mean(count(deal[seat] & TRUMPS) for deal in deals) for seat in SEATS[1:3])
    assert west > north + 2
    assert mean(bool(deal["north"] & position.encode(["AS"])) for deal in deals) < 0.05


def test_a_seat_that_let_a_king_pass_is_seldom_dealt_the_ace():
    cards = "9S 5S 2S 8H 7H 2H QC 9C 5C 3C JD 8D 6D"
    position = Position(written(cards, bids="3 3 1 3", trick="KH 3H"))
    deals, ace = list(guesses(position, 150, each=3)), position.encode(["AH"])
    let_it_pass, yet_to_play = (
        sum(bool(deal[s] & ace) for deal in deals) for s in ("east", "west")
    )
    assert let_it_pass < 0.6 * yet_to_play


def test_a_seat_is_imagined_to_keep_to_the_rules_of_thumb_only_if_it_has_so_far():
    def share_taken_for_casual(whim):
        game = play_game(dict.fromkeys(SEATS, Erratic(whim)), Rules(), seed=0)
        late = next(state for state in game if len(state.hand.played) == 40)
        position = Position(seat_view(late, late.to_move))
        drawn = [styles for _, styles in sampled(position, 15, guesses=3)]
        return mean(sum(tally(each, seat) == BY_RULE for seat in range(4)) / 3 for each in drawn)

    assert share_taken_for_casual(whim=0) > 0.5
    assert share_taken_for_casual(whim=1) < 0.1


def test_under_must_trump_a_seat_that_discarded_is_dealt_no_spade():
    rules, tried = Rules(must_trump=True, max_hands=1), 0
    for seed in range(12):
        for state in play_game(dict.fromkeys(SEATS, Erratic(whim=1)), rules, seed):
            if not state.to_move or state.hand.phase != "playing":
                continue
            view = seat_view(state, state.to_move)
            plays = view.played + view.trick
            leads = (plays[nth - nth % 4].card[1] for nth in range(len(plays)))
            discarded = {
                play.seat
                for play, led in zip(plays, leads, strict=True)
                if play.card[1] not in (led, "S")
            }
            for guess in guesses(Position(view), 1) if discarded else ():
                tried += 1
                assert not any(guess[seat] & TRUMPS for seat in discarded)
    assert tried > 20


def test_a_free_nil_is_read_as_a_hand_that_is_clearly_fit_for_one():
    """In self-play, fewer than one Nil in five is bid with a margin under 0."""
    cards = "9S 5S 2S KH 7H 2H QC 9C 5C 3C JD 8D 6D"
    position = Position(written(cards, bids="3 0 4"))
    before_its_bid = after_move(position.opening, 3)

    margins = [
        nil_margin(before_its_bid, deal["north"], 0) for deal in guesses(position, 150, each=5)
    ]

    assert mean(margin < 0 for margin in margins) < 0.25


def test_whoever_won_with_the_king_is_seldom_dealt_the_queen():
    position = Position(
        written("9S 5S 2S 8H 7H 2H QC 9C 5C 3C JD 8D 6D", bids="3 3 3 3", trick="4H KH")
    )
    holders = Counter(
        seat
        for deal in guesses(position, 150)
        for seat in SEATS
        if deal[seat] & position.encode(["QH"])
    )
    assert holders["east"] < 0.5 * holders["west"]


def late_positions():
    """With the true deal. Each hidden seat has two cards, so there are at most 90 deals."""
    for seed in range(12):
        game = play_game(dict.fromkeys(SEATS, Erratic(whim=0)), Rules(), seed)
        state = next(state for state in game if len(state.hand.played) == 44)
        position = Position(seat_view(state, state.to_move))
        yield position, [position.encode(state.hand.cards[seat]) for seat in SEATS]


def test_a_guess_comes_as_often_as_its_chance_says():
    position, _ = next(late_positions())
    evidence = gather(
        position.opening, position.history, position.hand, np.array([STYLE_SHARES] * 4)
    )
    dealer = new_dealer(load_weights(GUESSING_FILE), evidence, np.zeros(4))
    hands, rng, drawn = [0] * 4, np.random.default_rng(0), Counter()
    for _ in range(800):
        chance = guess_deal(dealer, evidence, hands, rng)
        drawn[*hands, chance] += 1

    assert len(drawn) > 3
    assert 0.95 < sum(chance for *_, chance in drawn) < 1.0001
    assert all(abs(times / 800 - chance) < 0.05 for (*_, chance), times in drawn.items())


def test_the_network_finds_the_true_deal_more_often_than_luck_and_sifting_more_often_still(
    monkeypatch,
):
    def hits(guesses):
        return sum(
            hands == truth
            for position, truth in late_positions()
            for hands, _ in sampled(position, 60, guesses)
        )

    guessed, sifted = hits(1), hits(4)
    monkeypatch.setattr(guessing, "output", lambda hidden, head: 0.0)

    assert 1.5 * hits(1) < guessed < 0.9 * sifted


def test_the_network_reads_the_bids_while_its_own_cards_are_face_down():
    position = Position(written(None, bids="1 6 2"))
    deals = list(guesses(position, 60))
    west, north = (
        mean(count_tricks(position.scene, deal[seat]) for deal in deals) for seat in SEATS[1:3]
    )
    assert west < 2 < 4.5 < north
