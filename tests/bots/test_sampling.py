"""The guessed deals, drawn by the kernel's source as plain Python."""

from statistics import mean

import numpy as np

from games.bots.encoding import Position
from games.bots.kernel.bits import TRUMPS, count
from games.bots.kernel.sampling import deal_unseen, gather, swap_cards
from games.engine.seats import SEATS
from games.engine.view import seat_view
from tests.bots.positions import shown_voids, states, written


def guesses(position, number, swaps=10):
    rng = np.random.default_rng(0)
    evidence = gather(position.opening, position.history, position.hand)
    # Python's own integers, which unlike numpy's know their bit length.
    evidence = evidence._replace(allowed=evidence.allowed.tolist())
    hands, fits = [0] * 4, [0.0] * 4
    deal_unseen(evidence, hands, rng)
    for _ in range(number):
        swap_cards(evidence, hands, fits, swaps, rng)
        yield dict(zip(SEATS, hands, strict=True))


def test_every_guess_deals_the_right_cards_in_the_right_numbers_and_respects_voids():
    for state in states()[:400]:
        view, deck = seat_view(state, state.to_move), state.rules.deck
        position, truth = Position(view), state.hand.cards
        for guess in guesses(position, 2, swaps=4):
            assert sum(guess.values()) == position.encode(sum(truth.values(), ()))
            assert all(count(guess[seat]) == len(truth[seat]) for seat in SEATS)
            assert view.cards is None or guess[view.seat] == position.hand
            for seat, suit in shown_voids(view):
                assert not guess[seat] & position.encode(deck.of_suit(deck.cards, suit))


def test_a_high_bidder_is_dealt_the_trumps_and_a_nil_bidder_is_not():
    position = Position(written("9S 5S 2S KH 7H 2H QC 9C 5C 3C JD 8D 6D", bids="7 0 2"))
    deals = list(guesses(position, 300))
    west, north = (mean(count(deal[seat] & TRUMPS) for deal in deals) for seat in SEATS[1:3])
    assert west > north + 2
    assert mean(bool(deal["north"] & position.encode(["AS"])) for deal in deals) < 0.05


def test_a_seat_that_let_a_king_pass_is_seldom_dealt_the_ace():
    cards = "9S 5S 2S 8H 7H 2H QC 9C 5C 3C JD 8D 6D"
    position = Position(written(cards, bids="3 3 1 3", trick="KH 3H"))
    deals, ace = list(guesses(position, 600)), position.encode(["AH"])
    let_it_pass, yet_to_play = (
        sum(bool(deal[s] & ace) for deal in deals) for s in ("east", "west")
    )
    assert let_it_pass < 0.6 * yet_to_play
