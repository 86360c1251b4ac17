"""Anyone's bot: a package's, through its entry point, and a program's, in the arena."""

import json
import os
import re
import shutil
import sys
import tomllib
from random import Random

import psutil
import pytest

from games.bots import levels
from games.bots.arena.sides import parse_side
from games.bots.outside import bot as outside
from games.bots.outside.answers import read_move
from games.bots.outside.bot import Outside
from games.bots.turn import BotFailed
from games.engine.rules import Bid
from tests.bots.positions import to_pass, written
from tests.bots.test_arena import arena
from tests.browser.tab import advance
from tests.support.play import eventually, is_over
from tests.support.server import ROOT, Server

EXAMPLE = ROOT / "examples" / "bot"
TOKEN = "0f8c2d7e91b64a35c7d2"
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
    """Put a package where this process and its children find it, and give its list of files."""
    (tmp_path / "theirs.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def install(**entries):
        about = tmp_path / "theirs-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text("Name: theirs\nVersion: 1\n")
        lines = [f"[{levels.ENTRY_POINTS}]", *(f"{name} = {at}" for name, at in entries.items())]
        (about / "entry_points.txt").write_text("\n".join(lines))
        return about

    return install


def test_a_package_cannot_take_a_built_in_name_or_one_that_cannot_be_stored(install, caplog):
    names = dict.fromkeys(["expert", "Loud", "x" * 33, "bold"], "theirs:Bold")
    install(**names)
    assert list(levels.installed_levels()) == ["bold"]
    assert caplog.text.count("is left out") == 3


def once_it_has_started(player, level):
    """A game at South's first card, in which the package's bot made both opponents' bids."""

    def new_game():
        game = player.solo(bot_level=level, partner_level="casual", rules={"max_hands": 1})
        seats = advance(game, [player], lambda view: view["phase"] == "playing")["seats"]
        assert seats["north"]["bid"]["tricks"] != 13
        if seats["west"]["bid"]["tricks"] == seats["east"]["bid"]["tricks"] == 13:
            return game
        player.post(f"{game}/leave")
        return None

    return eventually(new_game, 90)


def fallbacks(server, cause):
    metrics = server.nobody.http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    return float(re.search(rf'fallbacks_total{{cause="{cause}"}} (.*)', metrics)[1])


@pytest.mark.slow
@pytest.mark.once
def test_casual_moves_for_a_packages_bot_that_fails_or_is_uninstalled(install, tmp_path):
    causes = {"raising": "error", "cheating": "illegal", "hanging": "timeout", "dying": "error"}
    package = install(**{name: f"theirs:{name.title()}" for name in (*causes, "bold")})
    with Server(tmp_path, SPADES_METRICS_TOKEN=TOKEN) as server:
        ada = server.nobody.guest("Ada")
        assert {"id": "bold", "built_in": False} in ada.all_of("/bot-levels")
        for level, cause in causes.items():
            counted = fallbacks(server, cause)
            advance(once_it_has_started(ada, level), [ada], is_over)
            assert fallbacks(server, cause) > counted, level
        game = once_it_has_started(ada, "bold")

        server.stop()
        shutil.rmtree(package)
        server.start()

        view = advance(game, [ada], is_over)
        assert (view["status"], view["bot_level"]) == ("finished", "bold")
        assert ada.get("/me/stats")["games"] >= 5
        assert ada.refusal("POST", "/games", {"bot_level": "bold"}) == (400, "invalid")
        assert server.run("audit").returncode == 0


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
