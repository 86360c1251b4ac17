"""`spades-api advise`, and the positions that it reads."""

import json
import subprocess
import sys
from dataclasses import replace
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.bots.advice.positions.form import BadPosition, read_position
from games.bots.advice.positions.replay import view_of
from games.bots.advice.positions.writing import write_position
from games.engine.scoring import ending
from games.engine.view import seat_view
from games.management.commands import advise
from games.management.commands.advise import LONGEST_LINE, answer
from tests.bots.positions import HANDS, face_up, one_hand
from tests.support.server import clean_environment

pytestmark = pytest.mark.once

HAND = "AS KS 3S 7H 4H 2H 8C 5C 3C 9D 6D 4D 2D"


def position(cards=HAND, bids="", played="", passes=None, dealer="east", **more):
    """South's turn unless `seat` says otherwise. `bids` start with South's; B is Blind Nil."""
    made = [{"tricks": 0, "blind": True} if b == "B" else {"tricks": int(b)} for b in bids.split()]
    return {
        "dealer": dealer,
        "seat": "south",
        "cards": cards and cards.split(),
        "bids": dict(zip(("south", "west", "north", "east"), made, strict=False)),
        "played": played.split(),
        "passes": {seat: passed.split() for seat, passed in (passes or {}).items()},
    } | more


def without(*cards, plus=""):
    return " ".join([card for card in HAND.split() if card not in cards] + plus.split())


def write(view):
    return json.loads(write_position(view))


def as_written(view):
    """A position has only a part of each scoresheet row."""
    rows = [{part: row[part] for part in ("bids", "tricks_won")} for row in view.scoresheet]
    return replace(view, scoresheet=tuple(rows))


def read(written):
    return view_of(read_position(json.dumps(written)))


@pytest.fixture(scope="module")
def real_views():
    """Every turn of some hands under random house rules, face up and as dealt."""
    states = [state for seed in range(HANDS, HANDS + 40) for state in one_hand(seed)[0]]
    states = [state for state in states if not ending(state.rules, state.scores, 0)]
    dealt = [seat_view(state, state.to_move) for state in states]
    return [face_up(state) for state in states] + [view for view in dealt if view.cards is None]


def test_a_real_position_gives_the_view_that_the_table_gave(real_views):
    for view in real_views:
        assert read(write(view)) == as_written(view)
    assert {view.rules.bidding for view in real_views} == {"free", "whiz", "mirror", "suicide"}
    assert any(view.cards is None for view in real_views)
    assert {len(view.passes) for view in real_views if view.phase == "passing"} == {0, 1}


def second_hands(count):
    dealt = (one_hand(seed)[1] for seed in range(HANDS, HANDS + count))
    return [face_up(state) for state in dealt if not state.over]


def test_the_last_hand_is_read_as_the_table_gave_it():
    views = second_hands(30)
    assert [read(write(view)) for view in views] == list(map(as_written, views))
    assert all(len(view.last_hand.cards.split()) == 52 for view in views)


def test_a_last_hand_that_is_short_or_has_a_revoke_is_refused():
    written = write(second_hands(5)[0])
    last = written["last_hand"]
    with pytest.raises(BadPosition, match=r"`last_hand`: it needs .* all 52 cards"):
        read(written | {"last_hand": last | {"played": last["played"][1:]}})
    with pytest.raises(BadPosition, match=r"`last_hand`: .* but later played"):
        read(written | {"last_hand": last | {"played": last["played"][::-1]}})


def test_a_scoresheet_row_that_does_not_add_up_is_refused():
    written = write(second_hands(1)[0])
    written["scoresheet"][0]["tricks_won"]["west"] += 1
    with pytest.raises(BadPosition, match="add up to 13"):
        read(written)


def test_a_position_is_read_as_people_type_it():
    typed = {
        "Dealer": " East",
        "seat": "SOUTH",
        "cards": ["a♠", "♠K", " 3s ", *HAND.lower().split()[3:]],
        "bids": {"West ": None},
        "rules": None,
        "scores": {"north_south": "-40", "east_west": 71.0},
    }
    assert read(typed) == read(position(scores={"north_south": -40, "east_west": 71}))


PASS_2 = {"rules": {"nil_pass": 2}}
SWAPPED = {"south": "AS KS", "north": "3D 5D"}
AFTER_SWAP = without("AS", "KS", plus="3D 5D")
IMPOSSIBLE = [
    ("{", "not one JSON object"),
    ("[" * 100_000, "nested too deeply"),
    ("[]", "Expected `object`, got `array`"),
    ('{"seat": "south", "Seat": "west"}', "'seat' twice"),
    ({"seat": "south", "dealer": "east"}, "missing required field `cards`"),
    (position(score={}), "unknown field `score`"),
    (position(seat="middle"), "`seat`: 'middle' is not one of south,"),
    (position(scores={"us": 1}), "`scores`: 'us' is not one of north_south,"),
    (position(scores={"east_west": -(10**30)}), "$.scores"),
    (position(preset="bridge"), "`preset`: 'bridge'"),
    (position(rules={"joker": True}), "'joker' is not an option"),
    (position(rules={"nil_pass": 5}), "<= 4 - at `$.nil_pass`"),
    (position(preset="whiz", rules={"blind_nil": True}), "“Whiz” cannot go with “Blind Nil”"),
    (position(without("AS", plus="1S")), "'1S' is not a card"),
    (position(without("AS", plus="BJ")), "BJ is not in the deck"),
    (position(rules={"jokers": True}), "2D is not in the deck"),
    (position(without("AS", plus="ks")), "KS appears twice"),
    (position(without("AS")), "should hold 13 here, but `cards` has 12"),
    (position(bags={"east_west": 10}), "fewer than 10"),
    (position(scores={"east_west": 500}), "the game is over"),
    (position(preset="quick", hand_number=6, scores={"east_west": 5}), "over: east_west won (max_"),
    (position(bids="14"), "<= 13"),
    (position(bids="3", dealer="south"), "West's is missing"),
    (position(bids="3"), "West's turn to bid, not South's"),
    (position(bids="3 3", played="2C"), "North's bid is missing"),
    (position() | {"bids": {"south": {"tricks": 2, "blind": True}}}, "only Nil can be blind"),
    (position(bids="3 B 3 3", rules={"blind_nil": False}), "without Blind Nil"),
    (position(bids="3 B 3 3", rules={"blind_nil_behind": 100}), "100 or more behind"),
    (
        position(bids="1 3 2 3", rules={"min_contract": 4}),
        "North bid 2, but these rules allow only 3",
    ),
    (position(bids="4 0 4 4", preset="suicide"), "North bid 4, but these rules allow only Nil"),
    (position(bids="4 3 3 3", preset="whiz"), "it was dealt 3"),
    (position(bids="3 3 3 3", preset="mirror"), "no deal of the 13 spades"),
    (position(bids="3 6 0 5", preset="whiz"), "no deal of the 13 spades"),
    (position(None, bids="3 3 3 3"), "face up"),
    (position(None, preset="whiz"), "face up"),
    (position(bids="3 3 3 3", played="7H 3H 5H 6H"), "7H is both in `cards` and in `played`"),
    (position(without("7H"), "3 3 3 3", "7H AH 5H 6H"), "West's turn to play"),
    (position(without("AS"), "3 3 3 3", "AS 2S 4S 5S"), "AS in trick 1 with spades not broken"),
    (
        position(without("AS"), "3 3 3 3", "AH KH QH AS", dealer="south"),
        "hearts in trick 1, but holds",
    ),
    (
        position(without("7H", "4H", "2H", plus="AH"), "3 3 3 3", "KH 2C 3H 5H QH 9H 6H 8H"),
        "West did not follow suit to hearts in trick 1, but later played 9H",
    ),
    (position(without("7H"), "3 3 3 3", "7H 2C 4C 6C"), "North has no hearts; East has no hearts"),
    (position(bids="4 3 0 3", **PASS_2), "North's turn to pass"),
    (position(without("7H"), "0 3 4 3", "7H 3H 5H 6H", **PASS_2), "South's pass of 2 is missing"),
    (position(bids="0 3 4 3", passes={"north": "3D 5D"}, **PASS_2), "South's pass of 2 is missing"),
    (position(bids="4 3 0 3", passes={"north": "QS"}, **PASS_2), "North passes 2, not 1"),
    (position(bids="4 3 3 3", passes={"north": "QS JS"}, **PASS_2), "North has no pass"),
    (position(bids="4 0 3 3", passes={"west": "QS JS"}, **PASS_2), "West is an opponent"),
    (position(bids="4 3 0 3", passes={"north": "QS JS"}, **PASS_2), "should hold 15"),
    (position(bids="0 3 4 3", passes=SWAPPED, **PASS_2), "was passed 3D, which is not in `cards`"),
    (
        position(without("AS", "2D", plus="3D 5D"), "0 3 4 3", passes=SWAPPED, **PASS_2),
        "passed KS, but still had it",
    ),
    (
        position(AFTER_SWAP, "0 3 4 3", "AH KH AS", SWAPPED, dealer="south", **PASS_2),
        "East played AS, which was passed to North",
    ),
    (
        position(
            without("7H", "4H", plus="3D 5D"),
            "0 3 4 3",
            "AH 2C 3H",
            SWAPPED | {"south": "7H 4H"},
            dealer="south",
            **PASS_2,
        ),
        "North did not follow suit to hearts in trick 1, but holds 7H",
    ),
]


@pytest.mark.parametrize(("written", "cause"), IMPOSSIBLE, ids=[cause for _, cause in IMPOSSIBLE])
def test_an_impossible_position_is_answered_with_its_cause(written, cause):
    line = written if isinstance(written, str) else json.dumps(written)
    [(key, text)] = answer(line, "casual", 0).items()
    assert key == "error"
    assert cause in text


def test_a_finished_hand_has_no_move(real_views):
    last = next(view for view in real_views if len(view.played + view.trick) == 51)
    written = write(last)
    with pytest.raises(BadPosition, match="The hand is over"):
        read(written | {"cards": [], "played": written["played"] + written["cards"]})


@pytest.mark.slow
def test_the_expert_can_answer_any_altered_position_that_is_accepted(real_views):
    rng, refused = Random(0), 0
    for view in rng.sample([view for view in real_views if view.played], 200):
        written = write(view)
        if rng.random() < 0.3:
            rng.choice(list(written["bids"].values()))["tricks"] = rng.randrange(6)
        else:
            cards = written[rng.choice(["cards", "played"])]
            free = [
                c for c in view.rules.deck.cards if c not in written["cards"] + written["played"]
            ]
            cards[rng.randrange(len(cards))] = rng.choice(free or cards)
        found = answer(json.dumps(written), "expert", 0)
        if "error" in found:
            refused += 1
        else:
            assert found["card"] in read(written).legal_cards
    assert 25 < refused < 175


@pytest.mark.parametrize("level", ["beginner", "casual", "expert"])
def test_each_kind_of_move_is_answered(level):
    def move(written):
        found = answer(json.dumps(written), level, 0)
        assert found["reason"]
        return found["bid"], found["card"], found["cards"]

    assert move(position(preset="mirror")) == ({"tricks": 3, "blind": False}, None, None)
    assert move(position(bids="0 3 4 3", **PASS_2)) == (None, None, ["AS", "KS"])
    covers = position(without("7H", plus="KH"), "3 3 0 3", "3H 9H 5H", dealer="south")
    assert move(covers) == (None, "KH", None)
    assert move(position(None)) == (None, None, None)
    all_but_lost = position(
        None, "3 2 7 2", dealer="south", scores={"north_south": 290, "east_west": 480}
    )
    del all_but_lost["bids"]["south"]
    gamble = None if level == "beginner" else {"tricks": 0, "blind": True}
    assert move(all_but_lost) == (gamble, None, None)


def test_the_command_answers_each_line_at_once_and_leaves_nothing_behind(tmp_path):
    good = json.dumps(position()).encode()
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            "from spades_api.cli import main; main()",
            "advise",
            "--level=casual",
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        env=clean_environment(SPADES_DATA_DIR=tmp_path / "data", DATABASE_URL="nonsense"),
    ) as program:

        def ask(line):
            program.stdin.write(line)
            program.stdin.flush()
            return json.loads(program.stdout.readline())

        first = ask(b"\xef\xbb\xbf" + good + b"\r\n")
        assert "UTF-8" in ask(b"\xff\xfe\x00\n")["error"]
        assert ask(b" \n" + good + b"\n") == first == answer(good.decode(), "casual", 0)
        assert ask(good.ljust(LONGEST_LINE) + b"\r\n") == first
        # The refusal does not wait for the end of the line.
        assert "over 65,536 characters" in ask(b"[" * (LONGEST_LINE + 1))["error"]
        assert ask(b"[" * 3 * LONGEST_LINE + good + b"\n" + good + b"\n") == first
        assert "nested too deeply" in ask(b"[" * LONGEST_LINE + b"\n")["error"]
        assert program.communicate(timeout=60) == (b"", b"")
    assert (program.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_line_with_no_end_gets_one_error_and_ends_the_command(monkeypatch):
    monkeypatch.setattr(advise, "ENDLESS", 2**20)
    monkeypatch.setattr(advise.signal, "signal", lambda number, handler: None)
    endless, answers = [sys.executable, "-c", "while True: print(end='x' * 9999)"], StringIO()

    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as writer:
        monkeypatch.setattr(sys, "stdin", writer.stdout)
        with pytest.raises(CommandError, match="no end"):
            call_command(advise.Command(), stdout=answers)

    assert "over 65,536 characters" in json.loads(answers.getvalue())["error"]
