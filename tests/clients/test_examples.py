"""The clients in examples/: generated, type-checked, and run over a bad network and a restore."""

import json
import os
import re
import shutil
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import pytest

from tests.live.unreliable import unreliable
from tests.support.client import Caller
from tests.support.operator import arrange, follow, key_of, user
from tests.support.play import play_until, wait_for_bots
from tests.support.restoring import plays_through_a_restore
from tests.support.server import ROOT, Server, clean_environment

HERE = Path(__file__).parent
TOOLS = Path(sys.prefix) / "generators"
BACKEND = ROOT / "examples/backend/backend.py"
NODE_MODULES, PYTHON = TOOLS / "node_modules", TOOLS / "bin" / "python"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.once,
    pytest.mark.skipif(not (TOOLS / "installed").exists(), reason="Needs `make generators`."),
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    program = [sys.executable, HERE / "quick_queue.py"]
    with Server(tmp_path_factory.mktemp("service"), program, SPADES_QUEUE_SECONDS=1) as running:
        yield running


def environment(folder):
    return clean_environment(
        PATH=os.pathsep.join(map(str, (NODE_MODULES / ".bin", PYTHON.parent, os.environ["PATH"]))),
        PYTHONPATH=folder / "spades-api-client",
        PYTHONUNBUFFERED=1,
        NO_PROXY="127.0.0.1",
        NO_COLOR=1,
        REDOCLY_TELEMETRY="off",
        REDOCLY_SUPPRESS_UPDATE_NOTICE="true",
    )


def run(folder, *command):
    env = environment(folder)
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def plays_a_whole_game(service, folder, *command):
    with unreliable(service.port, lose_every=5, cut_after=50_000) as (url, faults):
        output = plays_through_a_restore(
            service, [*command, url], cwd=folder, env=environment(folder)
        )

    assert re.search(r"^\d+ card_played south \w\w$", output, re.M)
    assert re.search(r"finished - winner: (north_south|east_west)\n$", output)
    assert re.search(r"^Reconnecting after event [1-9]", output, re.M)
    assert "cut" in faults


def test_typescript(service, tmp_path):
    for file in ("package.json", "tsconfig.json", "play.ts"):
        shutil.copy(ROOT / "examples/typescript" / file, tmp_path)
    shutil.copy(HERE / "promised.ts", tmp_path)
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)

    run(tmp_path, "openapi-typescript", f"{service.url}/api/schema", "-o", "schema.ts")
    run(tmp_path, "tsc")

    plays_a_whole_game(service, tmp_path, "node", "dist/play.js")


@pytest.fixture(scope="module")
def generated(service, tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("python"), ["--url", f"{service.url}/api/schema"]
    run(folder, "openapi-python-client", "generate", *source, "--fail-on-warning")
    return folder


def test_python(service, generated):
    programs = [ROOT / "examples/python/play.py", HERE / "promised.py", BACKEND]

    run(
        generated,
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        PYTHON,
        *programs,
    )

    run(generated, PYTHON, programs[1], service.url)
    plays_a_whole_game(service, generated, PYTHON, programs[0])


def test_the_backend_has_each_game_once_though_it_is_killed(service, generated):
    operator, command = key_of(service), [PYTHON, BACKEND, service.url, "user-7"]
    env, other = environment(generated) | {"SPADES_KEY": operator.token}, user(operator, "Other")
    games = [arrange(operator, other, ready_seconds=600) for _ in range(60)]
    for game in games:
        operator.post(f"/service{game}/end", reason="A test")

    with subprocess.Popen(
        command, cwd=generated, env=env, stdout=subprocess.PIPE, text=True
    ) as cut:
        offer, stored = cut.stdout.readline(), cut.stdout.readline()
        cut.kill()
    assert stored == "Stored 20 results\n"

    token, game = re.search(r"token=(.+)&game=(.+)", offer).groups()
    player, game = Caller(operator.http, token), f"/games/{game}"
    player.post(f"{game}/ready")
    player.patch(game, pace="instant")
    play_until(game, [player], bots=wait_for_bots)
    operator.post(f"/service{games[0]}/void", reason="A test")
    # Luck decides the user's own game, so two more are won by the other side's leaving.
    winners = [user(operator, name) for name in ("Ann", "Ben", "Cat", "Dev")]
    for reward in ("a hat", "a void hat"):
        won = arrange(operator, *winners, rated=True, metadata={"reward": reward})
        play_until(won, winners, lambda view: len(view["trick"]) == 2, bots=wait_for_bots)
        for loser in winners[1::2]:
            loser.post(f"{won}/leave")
    operator.post(f"/service{won}/void", reason="A test")
    printed = subprocess.check_output(command, cwd=generated, env=env, text=True)

    results = follow(operator, limit=200, events="true")[0]
    firsts = {each["game"]: each for each in results if not each["void"]}
    void = {each["game"] for each in results if each["void"]}
    query = "SELECT game::TEXT, void, count(*) FROM games JOIN events USING (game) GROUP BY ALL"
    reading = f"import duckdb; print(duckdb.connect('spades.duckdb').sql({query!r}).fetchall())"
    rows = literal_eval(run(generated, PYTHON, "-c", reading))
    assert sorted(rows) == sorted((pk, pk in void, len(firsts[pk]["events"])) for pk in firsts)
    own = ["user-7 earned 100 coins"] * (firsts[game[-36:]]["winner"] == "north_south")
    assert re.findall(r".* earned .*", printed)[: len(own)] == own
    assert sorted(re.findall(r".* earned .*", printed)[len(own) :]) == [
        "user-ann earned a hat",
        "user-cat earned a hat",
    ]
    bids = [
        [event["data"]["tricks"] for event in result["events"] if event["type"] == "bid_made"]
        for pk, result in firsts.items()
        if pk not in void
    ]
    for place in range(4):
        made = [bid for each in bids for bid in each[place::4]]
        assert (
            f"Bidder {place + 1} of 4: {made.count(0) / len(made):.1%} nil in {len(made)}"
            in printed
        )
    assert game[-36:] in printed


def test_redoclys_recommended_rules_find_no_error(service, tmp_path):
    report = run(tmp_path, "redocly", "lint", f"{service.url}/api/schema", "--format=json")

    assert json.loads(report)["totals"]["errors"] == 0
