"""Bids and plays: what is refused and in which order, and why a retry is safe."""

import pytest

from tests.api.world import ENDLESS, everything_stored, to_bid, to_play
from tests.support.play import play_until, run_bots

STALE = (409, "stale_turn")


def refused(caller, path, **body):
    before = everything_stored()
    refusal = caller.refusal("POST", path, body)
    assert everything_stored() == before
    return refusal


@pytest.fixture
def game(ada):
    game = ada.solo(rules=ENDLESS)
    run_bots(game)
    return game


@pytest.mark.parametrize(("tricks", "blind"), [(0, False), (0, True), (1, False), (13, False)])
def test_any_bid_turns_the_cards_up(ada, game, tricks, blind):
    view = ada.post(f"{game}/bids", tricks=tricks, blind=blind)

    assert view["seats"]["south"]["bid"] == {"tricks": tricks, "blind": blind}
    assert len(view["you"]["cards"]) == 13
    assert view == ada.get(game)


@pytest.mark.parametrize("bid", [{"tricks": -1}, {"tricks": 14}, {"tricks": 1, "blind": True}])
def test_what_is_no_bid(ada, game, bid):
    assert refused(ada, f"{game}/bids", **bid) == (400, "invalid")


def test_blind_nil_needs_the_option_and_unseen_cards(ada, game):
    ada.post(f"{game}/look")
    face_up = ada.solo(rules={"blind_nil": False})
    run_bots(face_up)

    for table in (game, face_up):
        assert not ada.get(table)["you"]["can_bid_blind"]
        assert refused(ada, f"{table}/bids", tricks=0, blind=True) == (422, "blind_nil_unavailable")


def test_cards_are_read_as_people_type_them(ada, game):
    symbols = dict(zip("SHDC", "♠♥♦♣", strict=True))
    spellings = [
        lambda card: card.lower(),
        lambda card: f" {card.replace('T', '10').lower()} ",
        lambda card: card[0] + symbols[card[1]],
        lambda card: symbols[card[1]] + card[0],
    ]
    for spell in spellings:
        view = play_until(game, [ada], to_play)
        card = view["you"]["legal_cards"][0]

        ada.post(f"{game}/plays", card=spell(card))

        assert (
            ada.get(f"{game}/events", after=view["version"])["results"][0]["data"]["card"] == card
        )


def test_a_card_must_be_a_card_and_be_held(ada, game):
    play_until(game, [ada], to_play)

    assert refused(ada, f"{game}/plays", card="1S") == (400, "invalid")
    assert refused(ada, f"{game}/plays", card="bj") == (422, "card_not_held")


@pytest.mark.parametrize(("leading", "code"), [(0, "must_follow_suit"), (1, "spades_not_broken")])
def test_a_held_card_must_be_legal(ada, game, leading, code):
    def barred(view):
        return set(view["you"]["cards"]) - set(view["you"]["legal_cards"])

    view = play_until(
        game, [ada], lambda v: to_play(v) and barred(v) and leading != bool(v["trick"])
    )

    assert refused(ada, f"{game}/plays", card=barred(view).pop()) == (422, code)


def test_the_order_of_checks(ada, bo, club):
    """Each request is wrong in every way that is checked later, too."""
    game = ada.duo(club, bo)
    view = play_until(game, [ada, bo], to_play)
    mover, other = (ada, bo) if view["you"]["seat"] == "south" else (bo, ada)
    turn, blind = view["turn"]["number"], {"tricks": 0, "blind": True}

    assert refused(mover, f"{game}/plays", card="BJ", turn=turn) == (422, "card_not_held")
    assert refused(other, f"{game}/plays", card="BJ", turn=turn) == (409, "not_your_turn")
    assert refused(other, f"{game}/bids", **blind, turn=turn) == (409, "wrong_phase")
    assert refused(other, f"{game}/bids", **blind, turn=turn + 1) == STALE
    for player in (ada, bo):
        player.post(f"{game}/leave")
    assert refused(other, f"{game}/bids", **blind, turn=turn + 1) == (409, "game_over")


def test_no_card_is_played_before_the_bids_or_the_deal(ada, club, game):
    waiting = ada.duo(club)

    for table in (game, waiting):
        assert refused(ada, f"{table}/plays", card="AS") == (409, "wrong_phase")
    assert refused(ada, f"{waiting}/bids", tricks=3) == (409, "wrong_phase")


def test_a_repeated_move_gets_the_current_view_even_after_the_end(ada, game):
    bid = {"tricks": 3, "turn": ada.get(game)["turn"]["number"]}
    ada.post(f"{game}/bids", **bid)
    view = play_until(game, [ada], to_play)
    card, turn = view["you"]["legal_cards"][0], view["turn"]["number"]
    ada.post(f"{game}/plays", card=card, turn=turn)

    for carry_on in (lambda: None, lambda: run_bots(game), lambda: ada.post(f"{game}/leave")):
        carry_on()
        now, before = ada.get(game), everything_stored()

        assert ada.post(f"{game}/bids", **bid) == now
        assert ada.post(f"{game}/plays", card=card.lower(), turn=turn) == now
        assert everything_stored() == before


def test_any_other_move_or_number_is_stale(ada, game):
    turn = ada.get(game)["turn"]["number"]
    ada.post(f"{game}/bids", tricks=0, turn=turn)

    assert refused(ada, f"{game}/bids", tricks=1, turn=turn) == STALE
    assert refused(ada, f"{game}/bids", tricks=0, blind=True, turn=turn) == STALE
    assert refused(ada, f"{game}/plays", card="AS", turn=turn) == STALE
    for number in (-(10**30), 0, turn - 1, turn + 2, 10**30):
        assert refused(ada, f"{game}/bids", tricks=0, turn=number) == STALE


def test_somebody_elses_move_is_no_retry(ada, bo, cy, outsider, club):
    game = ada.duo(club, bo)
    view = play_until(game, [ada, bo], lambda view: to_bid(view) and view["you"]["seat"] == "south")
    bid = {"tricks": 3, "turn": view["turn"]["number"]}
    ada.post(f"{game}/bids", **bid)

    assert refused(bo, f"{game}/bids", **bid) == STALE
    assert refused(cy, f"{game}/bids", **bid) == (403, "forbidden")
    assert refused(outsider, f"{game}/bids", **bid) == (404, "not_found")


def test_the_move_that_a_timeout_made_is_stale(ada, clock):
    game = ada.solo(turn_seconds=30)
    turn = play_until(game, [ada], to_bid)["turn"]["number"]
    clock.advance(seconds=31)
    run_bots(game)

    made = ada.get(game)["seats"]["south"]["bid"]

    assert refused(ada, f"{game}/bids", **made, turn=turn) == STALE
