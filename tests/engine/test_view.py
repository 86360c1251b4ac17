from games.engine.commands import Abandon, Leave, Look
from games.engine.events import redact
from tests.engine.table import NIL, PLAYER_IDS, PLAYERS, Table, hand


def test_the_view_of_a_hand_in_play():
    table = Table(turn_seconds=30).stack(
        south="4C 9H AS KH", west="3H 5C 6C 7C", north="4H 8C 9C TC", east="AH 5H JC QC"
    )
    table.bid(2, 1, NIL, 3)
    table.play("9H 3H 4H AH 5H")
    view = table.view()
    assert view["turn"] == {"number": 10, "seat": "south", "deadline": "2026-01-31T19:04:36.123Z"}
    assert view["trick"] == [{"seat": "east", "card": "5H"}]
    assert view["last_trick"]["winner"] == "east"
    assert view["teams"]["east_west"] == {
        "score": 0,
        "bags": 0,
        "contract": 4,
        "contract_tricks": 1,
    }
    assert view["seats"]["east"] == {
        "conceding": False,
        "reserved_for": None,
        "player": None,
        "ready": None,
        "bot": True,
        "away": False,
        "left": False,
        "card_count": 2,
        "bid": {"tricks": 3, "blind": False},
        "tricks_won": 1,
    }
    assert view["you"] == {
        "legal_bids": [],
        "pass_count": 0,
        "seat": "south",
        "cards": hand("AS KH 4C"),
        "legal_cards": ["KH"],
        "can_bid_blind": False,
        "can_cut": True,
        "can_claim": False,
        "can_concede": True,
        "sure_tricks": None,
        "moves_to_forfeit": None,
    }


def test_cards_and_sure_tricks_show_after_a_look():
    table = Table().stack(south="3S AH 4H", west="3H 5C 6C", north="8C 9C TC", east="5H JC QC")
    you = table.view()["you"]
    assert (you["cards"], you["sure_tricks"], you["can_bid_blind"]) == (None, None, True)
    table.do(Look("south"))
    you = table.view(order="rank")["you"]
    assert (you["cards"], you["sure_tricks"], you["can_bid_blind"]) == (hand("AH 4H 3S"), 1, False)
    assert you["legal_cards"] == []


def test_the_view_while_waiting():
    view = Table(mode="duo", seated=["south"]).view()
    assert (view["status"], view["hand_number"]) == ("waiting", 0)
    assert view["phase"] is view["turn"] is view["dealer"] is None
    assert (view["seats"]["north"]["player"], view["seats"]["north"]["bot"]) == (None, False)


def test_the_last_trick_outlasts_the_deal():
    view = Table().until(lambda state: state.hand_number == 2).view()
    assert (view["last_trick"]["hand_number"], len(view["last_trick"]["cards"])) == (1, 4)
    assert list(view["scoresheet"][0]) == [
        "hand_number",
        "dealt_seq",
        "bids",
        "tricks_won",
        "teams",
    ]


def test_a_seat_that_was_left_keeps_its_player():
    table = Table(mode="duo")
    table.do(Leave("north"))
    north = table.view()["seats"]["north"]
    assert (north["player"], north["left"], north["bot"]) == (
        PLAYERS[PLAYER_IDS["north"]],
        True,
        True,
    )


def test_a_game_that_is_over_offers_nothing():
    table = Table()
    table.do(Abandon("ended_by_admin"))
    view = table.view()
    assert view["phase"] is view["turn"] is view["winner"] is None
    assert not view["you"]["can_bid_blind"]
    assert not view["you"]["can_cut"]


def test_a_spectator_has_no_hand():
    assert Table(blind_nil=False).view(None)["you"] is None


def test_a_hand_seen_shows_its_cards_to_that_seat_alone():
    [seen] = Table(mode="duo").do(Look("south"))
    assert redact(seen, "south")["data"] == {"seat": "south", "cards": list(seen.data.cards)}
    for other in ("north", None):
        assert redact(seen, other)["data"] == {"seat": "south", "cards": None}


def test_exactly_the_events_with_hidden_fields_are_salted_and_no_salt_repeats():
    events = Table(target_score=100).finish().events
    hiding = [
        event for event in events if event.type in ("game_created", "hand_dealt", "hand_seen")
    ]
    assert [event for event in events if hasattr(event.data, "salt")] == hiding
    assert len({event.data.salt for event in hiding}) == len(hiding)
