"""A match's figures, as data and as a table."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from math import ceil, sqrt

from games.bots.arena.match import Match, PlayedGame
from games.engine.events import Json
from games.engine.seats import TEAMS

Z_95 = 1.959964


def summarise(match: Match, played: Sequence[PlayedGame]) -> Json:
    """`win_rate` and `ci95` are the first side's."""
    sides = [_side(match, played, side) for side in range(2)]
    games, wins = len(played), sides[0]["wins"]
    return {
        "games": games,
        "win_rate": _rate(wins, games),
        "ci95": [round(bound, 4) for bound in wilson_interval(wins, games)],
        "hands": sum(len(game.scoresheet) for game in played),
        "seed": match.seed,
        "rules": asdict(match.rules),
        "sides": sides,
    }


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Unlike the normal approximation, it stays accurate when one side wins nearly every game."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    scale = games + Z_95**2
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def _side(match: Match, played: Sequence[PlayedGame], side: int) -> Json:
    hands = [(row, game.teams[side]) for game in played for row in game.scoresheet]
    scored = [row["teams"][team] for row, team in hands]
    nils = [
        (row["bids"][seat]["blind"], row["tricks_won"][seat] == 0)
        for row, team in hands
        for seat in TEAMS[team]
        if row["bids"][seat]["tricks"] == 0
    ]
    made = sum(made for _, made in nils)
    seconds = sorted(each for game in played for each in game.seconds[side])
    failures = [each for game in played for each in game.failures[side]]
    return {
        "name": "+".join(dict.fromkeys(match.sides[side])),
        "wins": sum(game.winner == game.teams[side] for game in played),
        "points_per_hand": _rate(sum(hand["points"] for hand in scored), len(hands)),
        "set_rate": _rate(sum(hand["contract_points"] < 0 for hand in scored), len(hands)),
        "bags_per_hand": _rate(sum(hand["bag_points"] for hand in scored), len(hands)),
        "nils_tried": len(nils),
        "nils_made": made,
        "nil_rate": _rate(made, len(nils)),
        "blind_nils_tried": sum(blind for blind, _ in nils),
        "blind_nils_made": sum(blind and made for blind, made in nils),
        "mean_ms": round(1000 * sum(seconds) / len(seconds), 3),
        "median_ms": _milliseconds(seconds, 0.5),
        "p99_ms": _milliseconds(seconds, 0.99),
        "failures": len(failures),
        "first_failure": failures[0] if failures else None,
    }


def _rate(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _milliseconds(seconds: Sequence[float], quantile: float) -> float:
    return round(1000 * seconds[ceil(quantile * len(seconds)) - 1], 3)


def _nils(side: Json) -> str:
    share = "" if side["nil_rate"] is None else f" ({side['nil_rate']:.1%})"
    return f"{side['nils_made']}/{side['nils_tried']}{share}"


_ROWS: dict[str, Callable[[Json], str]] = {
    "": "{name}".format_map,
    "games won": "{wins}".format_map,
    "points per hand": "{points_per_hand:.1f}".format_map,
    "hands set": "{set_rate:.1%}".format_map,
    "bags per hand": "{bags_per_hand:.2f}".format_map,
    "nils made": _nils,
    "  of which blind": "{blind_nils_made}/{blind_nils_tried}".format_map,
    "CPU per choice, mean": "{mean_ms:.2f} ms".format_map,
    "CPU per choice, median": "{median_ms:.2f} ms".format_map,
    "CPU per choice, p99": "{p99_ms:.2f} ms".format_map,
}


def as_text(summary: Json) -> str:
    first, second = summary["sides"]
    low, high = summary["ci95"]
    headline = (
        f"{first['name']} won {summary['win_rate']:.1%} of {summary['games']} games"
        f" against {second['name']} (95% interval {low:.1%} to {high:.1%})."
    )
    width = max(20, *(len(side["name"]) + 2 for side in (first, second)))
    rows = [
        f"{label:<24}{show(first):>{width}}{show(second):>{width}}" for label, show in _ROWS.items()
    ]
    failures = [
        "\nCasual made {failures} of {name}'s moves. The first time, {first_failure}.".format_map(
            side
        )
        for side in (first, second)
        if side["failures"]
    ]
    return "\n".join([headline, "", *rows, *failures])
