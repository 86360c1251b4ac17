"""What a state implies for the rows beside the log."""

from collections import Counter
from datetime import datetime
from typing import Any
from uuid import UUID
from zlib import crc32

from games.engine.clock import next_due, turn_deadline
from games.engine.codec import encode_rules
from games.engine.events import to_datetime
from games.engine.forfeits import forfeiters, is_covered
from games.engine.presets import preset_of
from games.engine.seating import came
from games.engine.seats import SEATS, team_of
from games.engine.snapshot import from_snapshot, scoresheet_text, to_snapshot
from games.engine.state import Sitter, State
from games.engine.view import show_teams, show_turn
from games.models import FIGURES, Game

#: Some columns of a row, by name.
Columns = dict[str, Any]


def fixed_columns(state: State) -> Columns:
    """The columns of a game's row that its first event settles."""
    return {
        "mode": state.settings.mode,
        "rules": encode_rules(state.rules)[1],
        "preset": preset_of(state.rules),
        "deuces": state.rules.deuces,
        "jokers": state.rules.jokers,
        "rated": state.settings.rated,
        "created_at": to_datetime(state.created_at),
    }


def moving_columns(state: State) -> Columns:
    """The columns that follow the play."""
    due, deadline, scores = next_due(state), turn_deadline(state), state.scores
    on_turn = state.present.get(state.to_move) if state.to_move else None
    return {
        "status": state.status,
        "winner": state.winner or "",
        "north_south_score": scores["north_south"],
        "east_west_score": scores["east_west"],
        "hand_number": state.hand_number,
        "turn_number": state.turn_number,
        "turn_player": UUID(on_turn.player) if on_turn else None,
        "summary": {"turn": show_turn(state), "teams": show_teams(state)},
        "version": state.version,
        "ended_at": to_datetime(state.at) if state.over else None,
        "due_at": to_datetime(due.at) if due else None,
        "deadline": to_datetime(deadline) if deadline else None,
    }


def waiting_since(state: State) -> datetime | None:
    """When the turn began, if it waits for a person.

    It is not audited, since a game that has not moved since an older version does not have it.
    """
    waits = state.to_move and state.stand_in(state.to_move) == "timeout"
    return to_datetime(state.turn_started_at) if waits else None


def cache_columns(game_id: UUID, state: State, scoresheet: str = "") -> Columns:
    """Pass the stored `scoresheet` if it has not changed."""
    snapshot, scoresheet = to_snapshot(state), scoresheet or scoresheet_text(state)
    checksum = _checksum(game_id, snapshot, scoresheet)
    return {"snapshot": snapshot, "scoresheet": scoresheet, "checksum": checksum}


def cached_state(game: Game) -> State | None:
    """The state in the game's row, unless it is dropped, damaged, stale or in an old format."""
    if game.checksum != _checksum(game.pk, game.snapshot, game.scoresheet):
        return None
    state = from_snapshot(game.snapshot, game.scoresheet)
    return state if state and state.version == game.version else None


def sitters(state: State) -> list[Columns]:
    """One whose reservation lapsed may still read the game, but it is not in their history."""
    reserving = [Sitter(seat, player, seq) for seat, (player, seq) in state.reserved.items()]
    listed = state.sitters if state.over else (*state.sitters, *reserving)
    latest = {sitter.player: sitter for sitter in listed}
    forfeits = forfeiters(state) if state.settings.rated and state.over else ()
    return [
        {
            "seat": sitter.seat,
            "player_id": UUID(sitter.player),
            "from_seq": sitter.from_seq,
            "until_seq": sitter.until_seq,
            "reserved": sitter in reserving,
            "latest": latest.get(sitter.player) is sitter,
            "came": not state.over or came(state, sitter),
            "forfeited": sitter.seat in forfeits,
            "opened_at": to_datetime(state.created_at),
            "unfinished": not state.over,
        }
        for sitter in sorted((*state.sitters, *reserving), key=lambda sitter: sitter.from_seq)
    ]


def result(state: State) -> Columns:
    """For a game that is over."""
    return {
        "status": state.status,
        "winner": state.winner or "",
        "reason": state.end_reason,
        "ended_at": to_datetime(state.at),
    }


def figures(state: State) -> dict[UUID, Columns]:
    """What a game adds to each player's figures.

    It counts for those who are in it when it finishes, and as left for those who have gone.
    One who ends it by following a partner who forfeited has only lost it.
    A tournament's board counts for nobody, and nor does practice.
    """
    if state.terms.shared_deal or state.terms.staged:
        return {}
    found: dict[UUID, Columns] = {}
    latest = {each.player: each for each in sorted(state.sitters, key=lambda each: each.from_seq)}
    for player, sitter in latest.items():
        if sitter.left_at is not None and state.hand and not is_covered(state, sitter.seat):
            counts, at = Counter(left=1), sitter.left_at
        elif state.status == "finished":
            counts, at = _figures(state, sitter), state.at
        else:
            continue
        found[UUID(player)] = {name: counts[name] for name in FIGURES} | {
            "mode": state.settings.mode,
            "bot_level": state.settings.bot_level,
            "counted_at": to_datetime(at),
            "people_only": _among_people(state, sitter),
        }
    return found


def _among_people(state: State, sitter: Sitter) -> bool:
    """Whether the same four people sat from the first deal to the end, or until this one left."""
    dealt = state.scoresheet[0]["dealt_seq"] if state.scoresheet else state.dealt.dealt_seq
    last = (sitter.until_seq or state.version + 1) - 1
    return sum(each.sat_at(dealt) and each.sat_at(last) for each in state.sitters) == len(SEATS)


def _figures(state: State, sitter: Sitter) -> Counter[str]:
    """Over the hands that were dealt to the player, in any of their spells."""
    seat, team = sitter.seat, team_of(sitter.seat)
    rows = [row for row in state.scoresheet if state.seat_of(sitter.player, row["dealt_seq"])]
    counts = Counter(games=1, wins=int(state.winner == team), hands=len(rows))
    for row in rows:
        score, nil = row["teams"][team], row["bids"][seat]["tricks"] == 0
        counts["contracts"] += score["contract_points"] != 0
        counts["contracts_made"] += score["contract_points"] > 0
        counts["nils"] += nil
        counts["nils_made"] += nil and row["tricks_won"][seat] == 0
        counts["bags"] += score["bag_points"]
    return counts


def _checksum(game_id: UUID, snapshot: str, scoresheet: str) -> int:
    return crc32(scoresheet.encode(), crc32(snapshot.encode(), crc32(game_id.bytes)))
