"""Forgeries with every hash recomputed: the audit names the event and says what is wrong."""

import pytest

from games.audit.checker import audit_log
from games.engine.commands import Abandon, MakeBid, PlayCard, RestartClock
from games.engine.deal import commitment
from games.engine.events import Event
from games.engine.evolve import replay
from games.engine.view import seat_view
from tests.engine.forger import assert_caught, failure_of, first, log_of, resealed
from tests.engine.table import GAME_ID, NIL, Table

SEED = "f" * 64
DAY = 86_400_000


def test_resealing_alone_is_no_forgery():
    assert audit_log(GAME_ID, resealed(log_of("both")), must_be_over=True).state.over


@pytest.mark.parametrize(
    ("type", "changes", "words"),
    [
        ("game_created", {"seed": SEED}, "seed does not match its commitment"),
        ("game_created", {"rules_version": 99}, "rules_version is unknown"),
        ("game_created", {"rules_version": True}, "rules_version must be a whole number"),
        ("game_created", {"turn_seconds": None}, "has a turn clock"),
        ("game_created", {"turn_seconds": 0}, "from 1 to 604800"),
        (
            "game_created",
            {"mode": "trio"},
            "mode must be one of duo, duplicate, practice, solo, table",
        ),
        ("game_created", {"bot_level": "An oracle"}, "bot_level must be a bot level"),
        ("seat_taken", {"seat": "west"}, "seats south then north"),
        ("seat_taken", {"player": "Ada"}, "must be a UUID"),
        ("deck_cut", {"seat": "north"}, "No person sits North"),
        ("hand_dealt", {"next_seed": SEED}, "next seed does not match its commitment"),
        ("hand_dealt", {"cut": ""}, "cut is not the one"),
        ("hand_dealt", {"dealer": "west"}, 'dealer is "west", not "east"'),
        ("hand_dealt", {"salt": ""}, "salt must be 32"),
        ("hand_seen", {"cards": []}, "not the cards dealt"),
        ("bid_made", {"seat": "north"}, "It is South's turn"),
        ("bid_made", {"by": "bot"}, "cannot be moved by 'bot'"),
        ("bid_made", {"tricks": 14}, "from 0 to 13"),
        ("bid_made", {"turn": True}, "turn must be a whole number"),
        ("bid_made", {"turn": 1.0}, "turn must be a whole number"),
        ("bid_made", {"turn": 2}, "turn is 2, not 1"),
        ("bid_made", {"blind": 1}, "must be true or false"),
        ("bid_made", {"note": "hello"}, "extra field, note"),
        ("card_played", {"card": "BJ"}, "does not hold"),
        ("card_played", {"card": "LJ"}, "before spades are broken"),
        ("trick_won", {"seat": "south"}, "trick has the wrong winner"),
        ("hand_scored", {"seed": SEED}, "does not match the hand's commitment"),
        ("game_finished", {"winner": "north_south"}, "game has the wrong winner"),
    ],
)
def test_a_changed_field(type, changes, words):
    log = log_of("jokers")
    event = first(log, type)
    event["data"] |= changes
    assert_caught(log, event["seq"], words)


@pytest.mark.parametrize("changes", [{"target_score": 99}, {"deuces": 0}, {"wild": True}])
def test_rules_that_no_table_has(changes):
    log = log_of("standard")
    log[0]["data"]["rules"] |= changes
    assert_caught(log, 1, "rules must be")


def test_a_changed_bid_shows_when_the_hand_is_scored():
    log = log_of("jokers")
    first(log, "bid_made", seat="north")["data"]["tricks"] = 5
    assert_caught(log, 81, "hand_scored.bids.north.tricks is 3, not 5")


def test_a_changed_score():
    log = log_of("jokers")
    first(log, "hand_scored")["data"]["teams"]["east_west"]["score"] = 150
    assert_caught(log, 81, "The score is wrong: hand_scored.teams.east_west.score is 150, not 50.")


def test_a_failure_to_follow_suit():
    log = log_of("jokers")
    state = replay(map(Event.from_json, log[:16]))
    west = seat_view(state, "west")
    log[16]["data"]["card"] = next(card for card in west.cards if card not in west.legal_cards)
    assert_caught(log, 17, "does not follow suit")


def test_blind_nil_claimed_after_a_look():
    log = log_of("standard")
    bid = first(log, "bid_made", seat="south")
    bid["data"] |= {"tricks": 0, "blind": True}
    assert_caught(log, bid["seq"], "Blind Nil is not open")


def test_a_stacked_deal():
    log = log_of("standard")
    hands = log[2]["data"]["hands"]
    hands["south"], hands["west"] = hands["west"], hands["south"]
    assert_caught(log, 3, "deal does not follow")


def test_a_seed_changed_with_its_commitment():
    log = log_of("standard")
    log[0]["data"] |= {"seed": SEED, "commitment": commitment(SEED)}
    assert_caught(log, 3, "deal does not follow")


@pytest.mark.parametrize(
    ("type", "words"),
    [
        ("game_created", "starts with game_created"),
        ("seat_taken", "host must take a seat"),
        ("hand_dealt", "hand_dealt is missing"),
        ("card_played", "It is South's turn"),
        ("trick_won", "trick_won is missing"),
        ("hand_scored", "call for hand_scored here"),
        ("game_finished", "game_finished is missing"),
    ],
)
def test_a_dropped_event(type, words):
    log = log_of("jokers")
    dropped = first(log, type)
    log.remove(dropped)
    assert_caught(log, dropped["seq"], words)


def test_a_record_cut_short_anywhere():
    log = log_of("both")
    for length in range(len(log)):
        assert_caught(log[:length], length + 1, "")
    assert_caught(log[:4], 5, "stops before the game is over")


def test_a_live_game_passes_only_when_it_may_be_live():
    table = Table(mode="duo").until(lambda state: state.turn_number > 70, Table.meddle)
    log = table.record()["events"]
    assert audit_log(GAME_ID, log, must_be_over=False).state == table.state
    assert_caught(log, len(log) + 1, "stops before")


def test_an_event_after_the_end():
    log = log_of("abandoned")
    assert_caught(
        [*log, log[-1] | {"at": "2027-01-01T00:00:00.000Z"}], 20, "after the game is over"
    )


def test_a_win_that_is_not_due():
    log = log_of("standard")
    assert_caught([*log[:3], log[-1]], 4, "No game_finished is due")


def test_an_event_that_changes_nothing():
    log = log_of("standard")
    changed = first(log, "pace_changed")
    changed["data"]["pace"] = "normal"
    assert_caught(log, changed["seq"], "changes nothing")


def test_commands_must_have_their_own_later_times():
    log = log_of("standard")
    log[4]["at"] = log[3]["at"]
    assert_caught(log, 5, "at the same time")
    log[4]["at"] = log[0]["at"]
    assert_caught(log, 5, "not later")


@pytest.mark.parametrize("reason", ["no_partner", "everyone_left", "hand_limit"])
def test_an_abandonment_without_its_cause(reason):
    table = Table()
    table.do(Abandon(reason), after=99 * DAY)
    assert_caught(table.record()["events"], 4, f"No such ending ({reason}) is due")


def test_an_admin_may_end_a_game_at_any_time():
    table = Table()
    table.do(Abandon("ended_by_admin"))
    assert audit_log(GAME_ID, table.record()["events"], must_be_over=True).state.over


@pytest.mark.parametrize(
    ("settings", "command", "wait"),
    [
        ({}, Abandon("idle"), 30 * DAY),
        ({"mode": "duo", "seated": ["south"]}, Abandon("no_partner"), DAY - 100),
        ({"turn_seconds": 30}, MakeBid("south", NIL, by="timeout"), 30_000),
    ],
)
def test_the_server_may_act_when_it_is_due_and_not_a_millisecond_before(settings, command, wait):
    punctual, early = Table(**settings), Table(**settings)
    punctual.do(command, after=wait)
    early.do(command, after=wait - 1)
    audited = audit_log(GAME_ID, punctual.record()["events"], must_be_over=False)
    assert audited.state == punctual.state
    assert_caught(early.record()["events"], early.state.version, "1 ms before it is due")


def test_a_timeout_comes_a_whole_clock_after_a_restart():
    table = Table(turn_seconds=30)
    table.do(RestartClock(), after=40_000)
    table.do(MakeBid("south", NIL, by="timeout"), after=29_999)
    assert_caught(table.record()["events"], table.state.version, "1 ms before it is due")


def test_a_restart_of_a_clock_that_is_not_running():
    timed = Table(turn_seconds=30)
    timed.do(RestartClock())
    log = timed.record()["events"]
    log[0]["data"]["turn_seconds"] = None
    assert_caught(log, 4, "No clock is running")


def test_a_timeout_at_a_table_without_a_clock():
    table = Table()
    table.bid(3, 3, 3, 3)
    table.do(PlayCard("south", table.view()["you"]["legal_cards"][0], by="timeout"), after=DAY)
    assert_caught(table.record()["events"], table.state.version, "No such timeout is due")


def test_an_endless_run_of_events_at_one_time_is_not_read_to_its_end():
    log = log_of("jokers")
    trick = first(log, "trick_won")
    events = iter(resealed(log[: trick["seq"]] + [trick] * 3000))

    assert failure_of(events).seq == trick["seq"] + 1
    assert len(list(events)) > 1500
