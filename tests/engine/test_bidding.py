import pytest

from games.engine.commands import Look, MakeBid, PlayCard
from games.engine.facts import BidMade
from games.engine.rules import Bid
from tests.engine.table import BLIND_NIL, NIL, Table, refused, types


def test_bidding_goes_once_round_from_the_dealers_left_who_then_leads():
    table = Table(dealer="south")
    table.bid(3, 4, NIL, 13)
    made = [(e.data.turn, e.data.seat) for e in table.events if e.type == "bid_made"]
    assert made == [(1, "west"), (2, "north"), (3, "east"), (4, "south")]
    assert (table.state.hand.phase, table.state.to_move) == ("playing", "west")


def test_an_ordinary_bid_turns_the_cards_up_first():
    table = Table()
    seen, bid = table.do(MakeBid("south", Bid(3), turn=1))
    assert (seen.type, seen.data.cards) == ("hand_seen", table.state.hand.cards["south"])
    assert bid.data == BidMade(turn=1, seat="south", tricks=3, blind=False, by="player")


def test_blind_nil_turns_the_cards_up_afterwards_for_bots_too():
    table = Table()
    assert types(table.bid(BLIND_NIL)) == ["bid_made", "hand_seen"]
    assert types(table.bid(BLIND_NIL)) == ["bid_made", "hand_seen"]


def test_a_look_may_come_out_of_turn_and_ends_the_chance_of_blind_nil():
    table = Table(dealer="north")
    assert types(table.do(Look("south", hand_number=1))) == ["hand_seen"]
    table.bid(3)
    with refused("blind_nil_unavailable"):
        table.bid(BLIND_NIL)
    assert types(table.bid(NIL)) == ["bid_made"]


def test_the_next_hand_is_face_down_again():
    table = Table().until(lambda state: state.hand_number == 2)
    with refused("stale_turn"):
        table.do(Look("south", hand_number=1))
    assert table.view()["you"]["can_bid_blind"]


def test_without_blind_nil_hands_are_dealt_face_up():
    table = Table(blind_nil=False)
    assert types(table.events[-5:]) == ["hand_dealt", *["hand_seen"] * 4]
    with refused("blind_nil_unavailable"):
        table.bid(BLIND_NIL)


def test_the_server_never_bids_blind_nil_for_a_person():
    with refused("blind_nil_unavailable"):
        Table(turn_seconds=30).do(MakeBid("south", BLIND_NIL, by="timeout"))


@pytest.mark.parametrize("bid", [Bid(-1), Bid(14), Bid(1, blind=True)])
def test_what_is_no_bid(bid):
    with refused("invalid"):
        Table().bid(bid)


def test_a_bid_is_checked_for_turn_number_then_phase_then_seat_then_itself():
    bidding, playing = Table(), Table()
    playing.bid(3, 3, 3, 3)
    with refused("stale_turn"):
        playing.do(MakeBid("west", Bid(14), turn=4))
    with refused("wrong_phase"):
        playing.do(MakeBid("west", Bid(14), turn=5))
    with refused("not_your_turn"):
        bidding.do(MakeBid("west", Bid(14), turn=1))


def test_a_card_cannot_probe_a_face_down_hand():
    table = Table()
    for seat in ("south", "west"):
        with refused("wrong_phase"):
            table.do(PlayCard("south", table.state.hand.cards[seat][0]))


@pytest.mark.parametrize("by", ["bot", "away"])
def test_a_person_at_the_table_is_not_played_as_absent(by):
    with refused("not_your_turn"):
        Table().do(MakeBid("south", Bid(3), by=by))
