"""Who held each seat of a game, spell by spell."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from clubs.admin.marks import marked
from clubs.models import Player, tag_of
from games.admin.timeline import TEAM_NAMES
from games.engine.events import Json
from games.engine.seats import SEATS, Seat, team_of
from games.engine.state import Sitter, State
from games.models import Game
from games.store import log

_MOVERS = ("player", "timeout", "away", "bot")


def seat_rows(
    state: State, view: Json, events: list[Json], people: Mapping[str, Player]
) -> list[dict[str, Any]]:
    """A row for each person's spell, and for a bot that had the seat before anyone did.

    A row's moves run up to the seat's next row, so they include the bot's for one who left.
    """
    deals = [event["seq"] for event in events if event["type"] == "hand_dealt"]
    rows = []
    for seat in SEATS:
        spells, shown = _spells(state, seat, deals), view["seats"][seat]
        moves = [event for event in events if event["data"].get("seat") == seat]
        starts = [sitter.from_seq if sitter else 0 for sitter in spells]
        for sitter, start, end in zip(spells, starts, [*starts[1:], len(events) + 1], strict=True):
            by = Counter(move["data"].get("by") for move in moves if start <= move["seq"] < end)
            row = {"seat": seat, "team": TEAM_NAMES[team_of(seat)], "bot": shown["bot"]}
            by["player" if sitter else "bot"] += by["claim"]
            row["moves"] = [by[mover] for mover in _MOVERS]
            if sitter:
                row |= {"player": marked(people[sitter.player]), "away": sitter.away}
                row["left"] = sitter.until_seq is not None
                row["hands_before"] = sum(deal < sitter.from_seq for deal in deals)
            elif deals:
                row["bot"] = True
            rows.append(row)
        if shown["reserved_for"]:
            rows[-1]["reserved_for"] = marked(people[state.reserved[seat].player])
    return rows


def holders_in_words(game: Game) -> dict[Seat, str]:
    """From the rows alone, so that it serves for a damaged game too."""
    deals = (seq for seq, kind in log.types(game.pk).items() if kind == "hand_dealt")
    first_deal, words = next(deals, None), {}
    for seat in SEATS:
        held = [each for each in game.sitters.all() if each.seat == seat and not each.reserved]
        names = [f"{each.player} #{tag_of(each.player_id)}" for each in held]
        if first_deal and (not held or held[0].from_seq > first_deal):
            names.insert(0, "bot")
        words[seat] = ", then ".join(names) or "empty"
    return words


def _spells(state: State, seat: Seat, deals: list[int]) -> list[Sitter | None]:
    held = [sitter for sitter in state.sitters if sitter.seat == seat]
    from_the_start = held and not (deals and held[0].from_seq > deals[0])
    return [*held] if from_the_start else [None, *held]
