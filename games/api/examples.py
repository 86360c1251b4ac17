"""Examples of answers for the schema. The game in them is really played, from a fixed seed."""

from dataclasses import replace
from random import Random
from uuid import UUID

from clubs.api.shapes import show_named
from clubs.models import Player
from games.api.rules import show_options, show_preset
from games.audit.record import build_record
from games.bots.advice.explaining import NO_PARAMS, show_move
from games.bots.advice.ideas import Idea
from games.bots.advice.wording import sentence
from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.engine.commands import Command, CreateGame, TakeSeat
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.events import Event, Json, chained, format_time
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.engine.state import State
from games.models import Game, Sitter, Standing
from games.play.figures import show_figures
from games.play.rendering import show_event, show_summary, show_view
from games.store.projection import fixed_columns, moving_columns
from games.store.table import Table

START = 1_769_886_245_123
_GAME = UUID("0b8f6c52-3d1e-4a79-b5c4-81f2e7a90d36")
ADA = show_named("c3a94e10-6f2b-4d85-9a07-2be41d7c58f9", "Ada")
BO = show_named("7d1c5a3e-92b4-4f60-8c17-5e0b6a9d4f22", "Bo")
_ISSUER = "https://accounts.google.com"
_CLUB = {"id": "e5207b9a-41cd-4e38-a6f1-93d80c2b7a64", "name": "Tuesday Spades"}


def examples() -> dict[str, Json]:
    """By the name of their shape. A page's example is made from its row's."""
    table, log = _game_in_play()
    ada = UUID(ADA["id"])
    view = show_view(table, ada)
    events = [show_event(event, table.state, ada) for event in log]
    sitter = Sitter(seat="south", player=Player(pk=ada, display_name="Ada"), from_seq=2)
    return {
        "GameView": view,
        "Replay": view | {"hands": None},
        "GameSummary": show_summary(table.game, [sitter], ada),
        "EventPage": {"results": events[:8], "next": None},
        "GameRecord": build_record(str(_GAME), {"south": "Ada"}, chained(str(_GAME), log[:3])),
        "RuleOption": show_options()[2],
        "ListedLevel": {"id": "expert", "built_in": True},
        "Preset": show_preset("whiz"),
        **_advice(),
        **_people(vars(table.state.rules)),
    }


def _game_in_play() -> tuple[Table, list[Event]]:
    """A solo game in its second hand, with South to follow to a trick."""
    rng, state = Random(1), State()
    log: list[Event] = []

    def after(command: Command) -> State:
        at = START + 1000 * len(log)
        events, later = decide(state, command, at=at, chance=RandomChance(rng))
        log.extend(events)
        return later

    state = after(CreateGame(Settings(), first_dealer="east"))
    state = after(TakeSeat("south", ADA["id"]))
    while not (state.scoresheet and state.to_move == "south" and state.hand and state.hand.trick):
        move = take_turn(Casual(), state, rng)
        if move.seat == "south":
            move = replace(move, by="player")
        state = after(move)
    *_, last = chained(str(_GAME), log)
    game = Game(id=_GAME, log_hash=last["hash"], **fixed_columns(state), **moving_columns(state))
    return Table(game, state, {ADA["id"]: "Ada"}), log


def _advice() -> dict[str, Json]:
    best, made = show_move("QH"), show_move("4H")
    params: Json = {
        "tactic": "win",
        "other": made,
        "value": 0.84,
        "other_value": 0.71,
        "gain": 14.5,
    }
    params["idea"] = Idea("we_need", number=2)._asdict()
    reason = {
        "reason": sentence(best, "contract", params),
        "reason_code": "contract",
        "reason_params": NO_PARAMS | params,
    }
    alike = {"nil_chances": dict.fromkeys(SEATS), "set_chance": 0.12, "expected_opponent_bags": 1.1}
    names = ("expected_points", "contract_chance", "win_chance", "expected_bags")
    options = [
        move | alike | dict(zip(names, figures, strict=True))
        for move, figures in ((best, (9.2, 0.84, 0.53, 0.9)), (made, (-5.3, 0.71, 0.49, 0.6)))
    ]
    advice = {"turn": 8, **reason, "options": options}
    move = {"seq": 15, **made, "expert": best, "points_lost": 14.5, "comparison": reason}
    return {"Hint": best | advice, "Review": {"hand_number": 1, "moves": [move | advice]}}


def _people(rules: Json) -> dict[str, Json]:
    me = ADA | {"username": None, "guest": True, "email": None}
    me |= {"metadata": {}, "name_locked": False}
    figures = show_figures(
        Standing(
            games=4, wins=3, hands=40, contracts=40, contracts_made=35, nils=4, nils_made=3, bags=44
        )
    )
    return {
        "Me": me,
        "SignIn": {"token": "an-opaque-secret", "player": me},
        "SignInAfterReset": {"token": "an-opaque-secret", "player": me, "unlinked": []},
        "Ticket": {"ticket": "an-opaque-ticket", "expires_at": format_time(START)},
        "Server": {
            "version": "1.2.0",
            "sign_in": ["guest", "password", "oidc"],
            "email": True,
            "oidc_issuers": [_ISSUER],
        },
        "Identity": {
            "id": "6b1e9c47-0d52-4a8f-b3e6-7f24c8a15d90",
            "issuer": _ISSUER,
            "subject": "110248495921238986420",
            "created_at": format_time(START),
        },
        "Device": {
            "id": "a47d3f08-52c9-4e1b-86d0-3c9b5e72f1a4",
            "created_at": format_time(START),
            "expires_at": None,
            "current": True,
        },
        "Club": _CLUB | {"role": "owner", "join_code": "7KQ4M9XW2H"},
        "Member": {"player": BO, "role": "member"},
        "Ban": {"player": BO},
        "Block": {"player": BO},
        "Report": {"id": "5f0c8d21-7a46-4be3-9d58-c16e2a7b40f3"},
        "Stats": figures,
        "Standing": {"player": ADA, **figures},
        "Profile": ADA | {"metadata": {"avatar": "🦊"}, "stats": figures},
        "TableByCode": {
            "game": str(_GAME),
            "status": "waiting",
            "host": ADA,
            "rules": rules,
            "turn_seconds": 30,
            "locked": False,
            "seats": {"south": ADA, "west": None, "north": BO, "east": None},
        },
        "Invite": {
            "id": "94d6e0f7-5b28-4c13-8e9a-f07a3c61b2d5",
            "game": str(_GAME),
            "club": _CLUB,
            "host": ADA,
            "player": BO,
            "seat": "north",
            "rules": rules,
            "turn_seconds": 30,
            "status": "pending",
            "expires_at": format_time(START),
        },
    }
