"""Examples of answers for the schema, by the name of their shape."""

from games.api.examples import ADA
from games.engine.deal import commitment
from games.engine.events import Json
from games.features.tournaments.rules import rules_of

_GAME = "6e1b7f30-94ac-4d52-b8e7-0a3c5d9f2146"


def examples() -> dict[str, Json]:
    standing = {"rank": 1, "player": ADA, "played": 1, "percent": 16.67, "against_par": 19}
    result = {"player": ADA, "game": _GAME, "score": 40, "matchpoints": 2, "top": 2}
    return {
        "TournamentStanding": standing,
        "Tournament": {
            "id": "b41d09c6-2e7a-4f83-95d0-7c6a1e8f3b52",
            "name": "Daily 2026-01-31",
            "club": None,
            "day": "2026-01-31",
            "preset": "standard",
            "rules": vars(rules_of("standard")),
            "boards": 6,
            "sets": 1,
            "commitments": [commitment("1")],
            "opens_at": "2026-01-31T00:00:00.000Z",
            "closes_at": "2026-02-01T00:00:00.000Z",
            "stops_at": "2026-02-01T00:10:00.000Z",
            "status": "open",
            "can_play": True,
            "entrants": 1,
            "ranked": 1,
            "you": standing,
            "your_boards": [{"board": 1, "game": _GAME, "outcome": "finished", "score": 40}],
        },
        "BoardResults": {
            "results": [result],
            "next": None,
            "set": 1,
            "commitment": commitment("1"),
            "par": 21,
            "par_game": "d82f5a17-0c39-4b6e-a7d4-3f91e6b8c025",
            "you": result,
            "scores": [{"score": 40, "count": 1}],
        },
    }
