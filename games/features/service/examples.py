"""Examples of answers for the schema, by the name of their shape."""

from games.api.examples import ADA, BO, START
from games.api.examples import examples as of_the_core
from games.engine.deal import commitment
from games.engine.events import Json, format_time
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.hooks import InProfile

_GAME = "0b8f6c52-3d1e-4a79-b5c4-81f2e7a90d36"


def examples() -> dict[str, Json]:
    then = format_time(START)
    sitter = {"seat": "south", "player": ADA["id"], "external_id": "user-17", "came": True}
    result = {
        "game": _GAME,
        "mode": "table",
        "club": None,
        "players": dict.fromkeys(SEATS) | {"south": ADA["id"]},
        "status": "finished",
        "winner": "north_south",
        "reason": "target_reached",
        "scores": {"north_south": 512, "east_west": 341},
        "log_hash": commitment("1"),
        "rules": vars(Rules()),
        "rated": False,
        "void": False,
        "ended_at": then,
        "metadata": {"quest": "first-win"},
        "sitters": [sitter | {"left": False, "forfeited": False, "rating_change": None}],
    }
    account: Json = {
        **{"external_id": "user-17", "username": None, "guest": False, "identities": []},
        **{"metadata": {"avatar": "🦊"}, "name_locked": False, "suspension": None},
        **{name: None for hook in InProfile.all() for name in hook.profile_schema()},
    }
    core, attached = of_the_core(), {"metadata": result["metadata"]}
    return {
        "Account": ADA | account | {"created_at": then},
        "WatchedGame": core["GameView"] | attached | {"you": None},
        "WatchedSummary": core["GameSummary"] | attached | {"your_seat": None},
        "Results": {"results": [result], "cursor": "1-6b86b273ff34fce1", "next": None},
        "IssuedToken": {"token": "an-opaque-secret", "expires_at": then},
        "FiledReport": {
            "id": "5f0c8d21-7a46-4be3-9d58-c16e2a7b40f3",
            "player": BO,
            "name": "Bo",
            "reporter": ADA,
            "reason": "quitting",
            "game": _GAME,
            "note": None,
            "created_at": then,
            "status": "open",
            **dict.fromkeys(("outcome", "closed_at", "closing_note")),
        },
    }
