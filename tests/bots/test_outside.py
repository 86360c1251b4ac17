"""Anyone's bot: a package's, through its entry point, and a program's, in the arena."""

import json
import os
import shutil
import sys
import tomllib
from random import Random

import psutil
import pytest
from prometheus_client import REGISTRY

from games.bots import levels
from games.bots.arena.sides import parse_side
from games.bots.outside import bot as outside
from games.bots.outside.answers import read_move
from games.bots.outside.bot import Outside
from games.bots.turn import BotFailed
from games.engine.rules import Bid
from games.repair.audit import audit_game
from tests.bots.positions import to_pass, written
from tests.bots.test_arena import arena
from tests.support.quick import play_on, to_play
from tests.support.server import ROOT

EXAMPLE = ROOT / "examples" / "bot"
CARDS = "AS 9S 4S KH 8H 3H QC 7C 2C JD 9D 6D 5D"
#: Casual never bids 13 on an ordinary hand, so the bid shows who moved.
PACKAGE = """
import os, time
from games.bots.players.casual import Casual

class Bold(Casual):
    def bid(self, view, rng):
        print("Thinking aloud.")
        return 13

class Raising(Bold):
    def play(self, view, rng):
        raise RuntimeError("No idea.")

class Cheating(Bold):
    def play(self, view, rng):
        return "BJ"

class Hanging(Bold):
    def play(self, view, rng):
        time.sleep(600)

class Dying(Bold):
    def play(self, view, rng):
        os._exit(1)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package where this process and its children find it, and give its levels."""
    (tmp_path / "theirs.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(outside, "START_GRACE", 60)  # the machine may be busy
    added = {}

    def install(move_seconds=30, **entries):
        about = tmp_path / "theirs-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text("Name: theirs\nVersion: 1\n")
        lines = [f"[{levels.ENTRY_POINTS}]", *(f"{name} = {at}" for name, at in entries.items())]
        (about / "entry_points.txt").write_text("\n".join(lines))
        monkeypatch.setattr(levels, "MOVE_SECONDS", move_seconds)
        added.update(levels.installed_levels())
        for name, level in added.items():
            monkeypatch.setitem(levels.LEVELS, name, level)
        return added

    yield install
    for level in added.values():
        level.load().close()


def fallbacks(cause):
    return REGISTRY.get_sample_value("spades_bot_fallbacks_total", {"cause": cause})


def test_a_package_cannot_take_a_built_in_name_or_one_that_cannot_be_stored(install, caplog):
    names = dict.fromkeys(["expert", "Loud", "x" * 33, "bold"], "theirs:Bold")
    assert list(install(**names)) == ["bold"]
    assert caplog.text.count("is left out") == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "cause"),
    [("Raising", "error"), ("Cheating", "illegal"), ("Hanging", "timeout"), ("Dying", "error")],
)
def test_casual_makes_each_move_that_a_packages_bot_fails(ada, install, kind, cause):
    install(move_seconds=2 if kind == "Hanging" else 30, theirs=f"theirs:{kind}")
    counted = fallbacks(cause)
    game = ada.solo(mode="practice", dealer="east", bot_level="theirs", partner_level="casual")

    state = play_on(game, lambda state: state.hand.played)

    assert [state.hand.bids[seat] for seat in ("west", "east")] == [Bid(13)] * 2
    assert state.hand.bids["north"] != Bid(13)
    assert fallbacks(cause) - counted >= 2


@pytest.mark.slow
def test_a_game_plays_on_and_audits_once_its_bot_is_uninstalled(ada, install):
    install(theirs="theirs:Bold")
    assert ada.all_of("/bot-levels")[-1] == {"id": "theirs", "built_in": False}
    game = ada.solo(bot_level="theirs", rules={"max_hands": 1})
    assert play_on(game, to_play("south")).hand.bids["west"] == Bid(13)

    with pytest.MonkeyPatch.context() as uninstalled:
        uninstalled.delitem(levels.LEVELS, "theirs")
        state = play_on(game)

        assert (state.status, ada.get(game)["bot_level"]) == ("finished", "theirs")
        assert audit_game(ada.get(game)["id"]).ok
        assert ada.get("/me/stats")["games"] == 1
        assert ada.refusal("POST", "/games", {"bot_level": "theirs"}) == (400, "invalid")


@pytest.mark.slow
def test_a_bot_that_keeps_hanging_is_killed_and_then_not_waited_for():
    greets_then_hangs = "read line; echo hello; sleep 600"
    bot, view = Outside(["sh", "-c", greets_then_hangs], 0.05), written(CARDS)
    before, causes = set(psutil.Process().children(recursive=True)), []
    for _ in range(outside.STRIKES + 2):
        with pytest.raises(BotFailed) as failure:
            bot.bid(view, Random(0))
        causes.append(failure.value.cause)

    assert causes == ["timeout"] * outside.STRIKES + ["unavailable"] * 2
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_table_does_not_wait_for_a_bot_that_is_slow_to_start(monkeypatch, tmp_path):
    monkeypatch.setattr(outside, "START_GRACE", 0)
    script = f"""until [ -e {tmp_path}/go ]; do sleep 0.02; done
        while read line; do echo '{{"bid": {{"tricks": 7}}}}'; done"""
    bot, view = Outside(["sh", "-c", script], 30), written(CARDS)
    with pytest.raises(BotFailed, match="still starting"):
        bot.bid(view, Random(0))

    (tmp_path / "go").touch()
    bot.wait_until_ready()

    assert bot.bid(view, Random(0)) == 7
    bot.close()


LEADING = written(CARDS, bids="3 3 3 3")
PASSING = to_pass(CARDS, bids="0 3 4 3", nil_pass=2)


@pytest.mark.parametrize(
    ("view", "answer", "move"),
    [
        (LEADING, '{"card": "kh", "reason": "why not"}\r', "KH"),
        (PASSING, '{"cards": ["AS", "K♥"]}', ("AS", "KH")),
        (written(CARDS), '{"bid": {"tricks": "3"}, "card": null}', Bid(3)),
        (written(None), '{"bid": null}', None),
        (written(None), '{"bid": {"tricks": 0, "blind": true}}', Bid(0, blind=True)),
    ],
)
def test_an_answer_is_read_as_people_write_it(view, answer, move):
    assert read_move(answer.encode(), view) == move


@pytest.mark.parametrize(
    ("view", "answer", "cause"),
    [
        (LEADING, b'{"card": "AS"}', "illegal"),
        (LEADING, b"{}", "illegal"),
        (PASSING, b'{"cards": ["AS", "AS"]}', "illegal"),
        (written(CARDS), b'{"bid": {"tricks": 14}}', "illegal"),
        (written(CARDS), b'{"bid": {"tricks": 0, "blind": true}}', "illegal"),
        (written(None), b'{"bid": {"tricks": 3}}', "illegal"),
        (LEADING, b'{"card": "ZZ"}', "error"),
        (LEADING, b'{"error": "lost"}', "error"),
        (LEADING, b"\xff KH", "error"),
    ],
)
def test_a_bad_answer_is_a_failure_with_its_cause(view, answer, cause):
    with pytest.raises(BotFailed) as failure:
        read_move(answer, view)
    assert failure.value.cause == cause


def test_a_command_keeps_its_case_and_its_plus_signs():
    assert parse_side("exec:./A+B") == ("exec:./A+B",) * 2
    assert parse_side("Casual+exec:./A+B") == ("casual", "exec:./A+B")
    assert parse_side("exec:./A+B+casual") == ("exec:./A+B", "casual")


def sides_of(*arguments):
    done = arena(*arguments, "--games=2", "--workers=1", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["sides"]


@pytest.mark.slow
@pytest.mark.once
def test_advise_in_the_arena_plays_just_as_its_level_does():
    rules = '--rules={"max_hands": 3, "nil_pass": 2}'
    program = f"exec:{sys.executable} {ROOT}/manage.py advise --level casual"
    by_program, by_level = sides_of(program, "casual", rules)
    assert by_program["failures"] == 0
    assert by_program["points_per_hand"] == by_level["points_per_hand"]


@pytest.mark.slow
@pytest.mark.once
def test_both_examples_play_whole_games_with_no_failure(install, tmp_path):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    shutil.copy(EXAMPLE / "counter_bot.py", tmp_path)
    install(**project["entry-points"][levels.ENTRY_POINTS])

    counter, lowest = sides_of("counter", f"exec:{sys.executable} {EXAMPLE}/lowest.py")

    assert (counter["wins"], counter["failures"], lowest["failures"]) == (2, 0, 0)


@pytest.mark.slow
@pytest.mark.once
def test_the_arena_says_how_often_a_program_failed_and_why():
    done = arena("exec:cat", "casual", "--games=1", '--rules={"max_hands": 1}')
    assert "of exec:cat's moves. The first time, its answer" in done.stdout
