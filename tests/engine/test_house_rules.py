"""Worked examples of each house rule, and whole games under any mix of them."""

from random import Random

import pytest

from games.audit.checker import audit_log
from games.engine.bidding import allowed_bids
from games.engine.commands import Look, MakeBid, PassCards, PlayCard
from games.engine.events import redact
from games.engine.passing import passes_due
from games.engine.presets import PRESETS, choose_rules, preset_of
from games.engine.rules import Bid, Rules
from games.engine.scoring import ending, score_team
from games.engine.seats import SEATS
from games.engine.tricks import winning_card
from tests.engine.forger import assert_caught, first
from tests.engine.strategies import seeded_rules
from tests.engine.table import BLIND_NIL, GAME_ID, NIL, Table, hand, refused, types

HELP, TEN = {"nil_tricks_help": True}, {"ten_for_200": True}
FIVE_BAGS = {"bag_limit": 5, "bag_penalty": 50}


def bids_of(bids):
    return [bid if isinstance(bid, Bid) else Bid(bid) for bid in bids]


@pytest.mark.parametrize(
    ("options", "bids", "tricks", "bags_before", "points", "bags_after"),
    [
        ({"nil_points": 50}, (NIL, 4), (0, 5), 0, 91, 1),
        ({"nil_points": 50}, (BLIND_NIL, 4), (1, 4), 0, -59, 1),
        (HELP, (NIL, 4), (2, 3), 0, -59, 1),
        (HELP, (NIL, 5), (1, 3), 4, -150, 4),
        (HELP, (NIL, NIL), (0, 3), 0, 3, 3),
        (FIVE_BAGS, (3, 2), (4, 4), 3, 3, 1),
        (FIVE_BAGS, (1, 1), (5, 4), 4, -73, 1),
        ({"bag_penalty": 0}, (3, 2), (4, 4), 8, 53, 1),
        ({"bag_limit": 1, "bag_penalty": 10}, (3, 2), (4, 3), 0, 32, 0),
        (TEN, (6, 4), (5, 5), 0, 200, 0),
        (TEN, (6, 5), (6, 6), 0, 201, 1),
        (TEN, (6, 4), (5, 4), 0, -100, 0),
        (TEN, (5, 4), (5, 5), 0, 91, 1),
        (TEN, (NIL, 10), (0, 10), 0, 300, 0),
    ],
)
def test_scoring(options, bids, tricks, bags_before, points, bags_after):
    scored = score_team(Rules(**options), bids_of(bids), tricks, score=0, bags=bags_before)
    assert (scored.points, scored.bags) == (points, bags_after)


THREE_SPADES = "AS 9S 4S KH 7H 2H QD 8D 3D JC TC 6C 5C"


@pytest.mark.parametrize(
    ("options", "cards", "partner", "legal"),
    [
        ({"bidding": "whiz"}, THREE_SPADES, None, [0, 3]),
        ({"bidding": "whiz"}, "AH KH 7H 3H QD 8D 4D 3D JC TC 6C 5C 4C", NIL, [0]),
        ({"bidding": "whiz", "deuces": True}, THREE_SPADES, Bid(2), [0, 4]),
        ({"bidding": "mirror"}, THREE_SPADES, None, [3]),
        ({"bidding": "mirror", "jjdd": True}, "BJ 2D 9S KH 7H 3H QD 8D 3D JC TC 6C 5C", None, [3]),
        ({"bidding": "suicide"}, THREE_SPADES, None, [0, *range(4, 14)]),
        ({"bidding": "suicide"}, THREE_SPADES, NIL, range(4, 14)),
        ({"bidding": "suicide"}, THREE_SPADES, Bid(5), [0]),
        ({"min_contract": 4}, THREE_SPADES, None, range(14)),
        ({"min_contract": 4}, THREE_SPADES, Bid(1), range(3, 14)),
        ({"min_contract": 4}, THREE_SPADES, NIL, range(4, 14)),
        ({"min_contract": 4}, THREE_SPADES, Bid(4), range(14)),
    ],
)
def test_the_bids_allowed(options, cards, partner, legal):
    assert allowed_bids(choose_rules(options), hand(cards), partner) == tuple(legal)


@pytest.mark.parametrize(
    ("trick", "winner"), [("2S AS 2D KS", "2D"), ("AD 2D KD 3D", "2D"), ("2D LJ 2S 3S", "LJ")]
)
def test_a_trick_of_joker_joker_deuce_deuce(trick, winner):
    deck = PRESETS["jjdd"].rules.deck
    assert winning_card(deck, hand(trick)) == winner
    assert (deck.trumps[:5], len(deck.trumps)) == (("BJ", "LJ", "2D", "2S", "AS"), 16)
    assert (len(deck.cards), {"2C", "2H"} & set(deck.cards)) == (52, set())


@pytest.mark.parametrize(
    ("options", "bids", "due"),
    [
        (
            {"nil_pass": 1, "blind_nil_pass": 2},
            {"west": Bid(4), "north": BLIND_NIL, "east": NIL, "south": Bid(5)},
            [("north", 2), ("south", 2), ("east", 1), ("west", 1)],
        ),
        ({"nil_pass": 2}, {"south": NIL, "west": Bid(6), "north": NIL, "east": Bid(5)}, []),
        (
            {"blind_nil_pass": 2},
            {"south": NIL, "west": Bid(3), "north": Bid(4), "east": Bid(3)},
            [],
        ),
    ],
)
def test_who_passes(options, bids, due):
    assert list(passes_due(Rules(**options), bids)) == due


@pytest.mark.parametrize(
    ("options", "scores", "hands", "outcome"),
    [
        ({"losing_score": -200}, (-200, 40), 3, ("east_west", "losing_score")),
        ({"losing_score": -200}, (-199, 40), 3, None),
        ({"losing_score": -200}, (-210, -260), 4, ("north_south", "losing_score")),
        ({"losing_score": -200, "max_hands": 5}, (510, -230), 5, ("north_south", "target_reached")),
        ({"max_hands": 4}, (120, 121), 4, ("east_west", "max_hands")),
        ({"max_hands": 4}, (120, 120), 4, None),
        ({"max_hands": 4}, (180, 170), 5, ("north_south", "max_hands")),
    ],
)
def test_the_end(options, scores, hands, outcome):
    by_team = dict(zip(("north_south", "east_west"), scores, strict=True))
    assert ending(Rules(**options), by_team, hands) == outcome


def test_a_bid_that_the_rules_rule_out():
    table = Table(mode="duo", min_contract=4)
    table.bid(1, 3)
    assert not table.view("north")["you"]["can_bid_blind"]
    assert table.view("north")["you"]["legal_bids"] == list(range(3, 14))
    assert table.view("south")["you"]["legal_bids"] == []
    with refused("blind_nil_unavailable"):
        table.bid(BLIND_NIL)
    with refused("bid_not_allowed") as refusal:
        table.bid(2)
    assert refusal.value.detail.endswith("only 3 to 13.")


def test_only_a_team_that_trails_by_enough_is_dealt_face_down():
    table = Table(blind_nil_behind=100, target_score=10_000)
    assert len(table.state.hand.seen) == 4
    with refused("blind_nil_unavailable"):
        table.bid(BLIND_NIL)

    table.bid(13, 1, 13, 1)
    table.until(lambda state: state.hand_number == 2)

    assert set(table.state.hand.seen) == {"west", "east"}
    assert table.view()["you"]["can_bid_blind"]


@pytest.mark.parametrize("any_time", [True, False])
def test_leading_a_spade(any_time):
    table = Table(spades_any_time=any_time).stack(
        south="AS 2H", west="3H 4H", north="5H 6H", east="7H 8H"
    )
    table.bid(1, 1, 1, 1)
    assert ("AS" in table.view()["you"]["legal_cards"]) == any_time


@pytest.mark.parametrize(("helps", "counted"), [(True, 1), (False, 0)])
def test_the_view_counts_the_tricks_toward_the_contract(helps, counted):
    table = Table(nil_tricks_help=helps).stack(
        south="AH 2H", west="3H 4H", north="5H 6H", east="7H 8H"
    )
    table.bid(NIL, 1, 1, 1)
    table.play("AH 3H 5H 7H")
    assert table.view()["teams"]["north_south"]["contract_tricks"] == counted


@pytest.fixture
def passing():
    """South has bid Nil, and is to pass two cards."""
    table = Table(mode="duo", nil_pass=2)
    table.bid(NIL, 3, 4, 3)
    return table


def test_an_exchange(passing):
    given = tuple(passing.view()["you"]["cards"][:2])
    assert (passing.view()["phase"], passing.view()["you"]["pass_count"]) == ("passing", 2)
    assert passing.view("north")["you"]["pass_count"] == 0

    (passed,) = passing.do(PassCards("south", given[::-1]))

    assert [passing.view()["seats"][seat]["card_count"] for seat in SEATS] == [11, 13, 15, 13]
    seen = {seat: redact(passed, seat)["data"]["cards"] for seat in (*SEATS, None)}
    assert seen == dict.fromkeys(seen) | {"south": list(given), "north": list(given)}
    passing.do(PassCards("north", given))  # the very same may come back
    view = passing.view()
    assert (view["phase"], view["turn"]["seat"], view["turn"]["number"]) == ("playing", "south", 7)


def test_a_pass_is_refused(passing):
    held, others = passing.view()["you"]["cards"], passing.view("north")["you"]["cards"]
    for code, command in [
        ("wrong_pass_count", PassCards("south", (others[0],))),
        ("wrong_pass_count", PassCards("south", (held[0], held[0]))),
        ("wrong_pass_count", PassCards("south", (held[0], held[1], held[0]))),
        ("card_not_held", PassCards("south", (held[0], others[0]))),
        ("not_your_turn", PassCards("north", tuple(others[:2]))),
        ("wrong_phase", PlayCard("south", held[0])),
        ("wrong_phase", MakeBid("south", NIL)),
    ]:
        with refused(code):
            passing.do(command)
    assert passing.do(Look("south")) == []


def test_a_pass_has_a_clock_and_counts_toward_being_away(passing):
    assert passing.wait()[0].data.by == "timeout"
    passing.move()
    assert types(passing.wait()) == ["card_played", "seat_away"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"to": "west"}, "go to the wrong seat"),
        ({"cards": ["BJ", "LJ"]}, "does not hold"),
        ({"cards": []}, "wrong number of cards"),
    ],
)
def test_a_forged_pass(passing, changes, words):
    log = passing.finish().record()["events"]
    first(log, "cards_passed")["data"] |= changes
    assert_caught(log, first(log, "cards_passed")["seq"], words)


def test_forged_rules():
    log = Table(**vars(PRESETS["whiz"].rules)).finish().record()["events"]
    bid = next(each for each in log if each["type"] == "bid_made")
    bid["data"]["tricks"] = 13
    assert_caught(log, bid["seq"], "do not allow that bid")
    log[0]["data"]["rules"]["blind_nil"] = True
    assert_caught(log, 1, "rules must be")


def test_a_game_without_house_rules_is_stored_as_the_first_release_stored_it():
    plain, quick = (Table(**vars(PRESETS[key].rules)) for key in ("standard", "quick"))
    assert [len(each.events[0].data.rules) for each in (plain, quick)] == [4, 18]
    assert [each.events[0].data.rules_version for each in (plain, quick)] == [1, 2]
    assert plain.view()["rules"].keys() == quick.view()["rules"].keys()


def test_each_preset_is_sound_and_known_by_its_rules():
    assert [preset_of(preset.rules) for preset in PRESETS.values()] == list(PRESETS)
    assert not any(preset.rules.contradiction for preset in PRESETS.values())
    assert preset_of(Rules(nil_pass=1)) == ""


@pytest.mark.parametrize("seed", range(40))
def test_a_game_under_any_rules_ends_and_audits(seed):
    rules = seeded_rules(Random(seed))
    short = {"max_hands": min(rules.max_hands or 3, 3)}
    table = Table(seed, mode="duo", **vars(rules) | short).finish(Table.meddle)

    assert table.state.status == "finished"
    assert audit_log(GAME_ID, table.record()["events"], must_be_over=True).state == table.state
