"""Examples of answers for the schema, by the name of their shape."""

from games.api.examples import ADA, BO
from games.engine.events import Json
from games.engine.presets import PRESETS
from games.features.leagues.inputs import USUAL

CLUB = "e5207b9a-41cd-4e38-a6f1-93d80c2b7a64"
PAIR: Json = {
    "id": "3c9e7d52-18ab-4f06-b4d3-6a20f5e1c897",
    "name": "Nil Desperandum",
    "players": [ADA, BO],
    "status": "entered",
}


def examples() -> dict[str, Json]:
    figures = {"wins": 2, "losses": 0, "opponents_wins": 1, "point_difference": 187}
    return {
        "Pair": PAIR,
        "LeagueStanding": {"rank": 1, "pair": PAIR, **figures},
        "League": {
            "id": "91f4b6e0-5d27-4c8a-a3b9-0e7c2d6f4158",
            "club": CLUB,
            "name": "Winter Knockout",
            "format": "knockout",
            "rounds": None,
            **USUAL,
            "rules": vars(PRESETS["standard"].rules),
            "status": "entering",
            "created_at": "2026-01-31T19:00:00.000Z",
            "pairs": [PAIR],
            "schedule": [],
        },
    }
