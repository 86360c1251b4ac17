import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from games.bots.arena.match import Match, PlayedGame
from games.bots.arena.report import as_text, summarise, wilson_interval
from games.bots.arena.sides import parse_side
from games.engine.rules import Rules

CASUAL, EXPERT = parse_side("casual"), parse_side("expert")
SHORT = Rules(target_score=100)


def arena(*arguments):
    """The command as it is installed, with Django unconfigured."""
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    program = [sys.executable, "-c", "from spades_api.cli import main; main()", "arena"]
    return subprocess.run([*program, *arguments], capture_output=True, text=True, env=env)


def results(match, workers=1):
    return [replace(game, seconds=None) for game in match.play(workers)]


def test_each_seed_is_played_from_both_sides_with_the_same_deals():
    first, second, third = results(Match((EXPERT, CASUAL), games=3, seed=5, rules=SHORT))
    assert first.teams == third.teams == second.teams[::-1]
    first, second, third, _ = results(Match((CASUAL, CASUAL), games=4, seed=5, rules=SHORT))
    assert first.scoresheet == second.scoresheet != third.scoresheet


def test_a_seed_reproduces_a_match():
    match = Match((parse_side("expert+casual"), CASUAL), games=2, seed=1, rules=SHORT)
    assert results(match) == results(match) != results(replace(match, seed=2))


def test_the_number_of_workers_changes_no_result():
    match = Match((CASUAL, CASUAL), games=4, seed=0, rules=SHORT)
    assert results(match, workers=2) == results(match, workers=1)


@pytest.mark.slow
def test_the_expert_outscores_casual():
    match = Match((EXPERT, CASUAL), games=6, seed=0, rules=Rules(deuces=True, jokers=True))
    expert, casual = summarise(match, list(match.play(1)))["sides"]
    assert expert["points_per_hand"] > casual["points_per_hand"] + 10
    assert expert["wins"] > casual["wins"]


def test_the_figures_are_those_of_the_scoresheet():
    row = {
        "bids": {
            "south": {"tricks": 0, "blind": False},
            "north": {"tricks": 4, "blind": False},
            "west": {"tricks": 0, "blind": True},
            "east": {"tricks": 7, "blind": False},
        },
        "tricks_won": {"south": 0, "north": 6, "west": 1, "east": 6},
        "teams": {
            "north_south": {"contract_points": 40, "bag_points": 2, "points": 142},
            "east_west": {"contract_points": -70, "bag_points": 1, "points": -269},
        },
    }
    game = PlayedGame(
        ("east_west", "north_south"),
        "north_south",
        (row,),
        ([0.001, 0.002, 0.009], [0.004]),
        ([], []),
    )
    summary = summarise(Match((EXPERT, CASUAL), games=1, seed=0, rules=SHORT), [game])
    assert summary["win_rate"] == 0
    assert summary["sides"][0] == {
        "name": "expert",
        "wins": 0,
        "points_per_hand": -269,
        "set_rate": 1,
        "bags_per_hand": 1,
        "nils_tried": 1,
        "nils_made": 0,
        "nil_rate": 0,
        "blind_nils_tried": 1,
        "blind_nils_made": 0,
        "mean_ms": 4.0,
        "median_ms": 2,
        "p99_ms": 9,
        "failures": 0,
        "first_failure": None,
    }
    assert "1/1 (100.0%)" in as_text(summary)


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (10, 10, (0.7225, 1)), (0, 10, (0, 0.2775))],
)
def test_the_interval_is_wilsons(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)


def test_json_is_one_object_and_nothing_else():
    done = arena("casual", "casual", "--games", "2", "--deuces", "--jokers", "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert (summary["games"], summary["win_rate"]) == (2, 0.5)
    assert summary["ci95"][0] < 0.5 < summary["ci95"][1]
    assert summary["rules"]["deuces"] is summary["rules"]["jokers"] is True


def test_rules_and_flags_go_on_top_of_the_preset():
    rules = ["--preset", "quick", "--rules", '{"nil_pass": 2, "max_hands": 1}', "--jokers"]
    summary = json.loads(arena("casual", "casual", "--games", "1", "--json", *rules).stdout)
    assert summary["hands"] == 1
    assert summary["rules"].items() >= {"bag_limit": 5, "nil_pass": 2, "jokers": True}.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("wizard casual", "'wizard' is not a side"),
        ("casual expert+casual+casual", "is not a side"),
        ("exec: casual", "is not a side"),
        ("exec:./no-such-program casual", "did not start: [Errno 2] No such file"),
        ("exec:true casual", "exec:true did not start"),
        ("casual casual --games 0", "1 or more"),
        ("casual casual --seed x", "--seed"),
        ("casual", "required: B"),
        ("casual casual --preset bridge", "invalid choice: 'bridge'"),
        ("casual casual --rules {", "not a JSON object"),
        ('casual casual --rules {"nil_pass":5}', "<= 4 - at `$.nil_pass`"),
        ('casual casual --rules {"nilpass":2}', "'nilpass' is not an option"),
        ('casual casual --rules {"jokers":false} --jokers', "--jokers contradicts"),
        ('casual casual --rules {"blind_nil":true} --preset whiz', "cannot go with “Blind Nil”"),
    ],
)
@pytest.mark.slow
def test_a_bad_argument_gets_one_line(arguments, cause):
    done = arena(*arguments.split())
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in line
