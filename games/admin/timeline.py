"""A game's public events in words: a line for the bidding, for each trick and for all else."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.utils.text import get_text_list

from games.engine.events import Event, Json, redact
from games.engine.facts import CardsPassed
from games.engine.seats import SEATS

TEAM_NAMES = {"north_south": "North-South", "east_west": "East-West"}
_ENDINGS = {
    "target_reached": "The target score was reached",
    "losing_score": "A team fell to the losing score",
    "max_hands": "The last hand was played",
    "forfeit": "Both players of one team gave the game up",
    "conceded": "The other team conceded",
    "replaced": "Its player took a move back, in a new game",
    "everyone_left": "Everybody left",
    "no_partner": "No partner came",
    "no_show": "A player was not ready, left or timed out before the first card",
    "idle": "Nobody moved for too long",
    "hand_limit": "The limit on hands was reached",
    "ended_by_admin": "Ended by staff",
    "tournament_closed": "The tournament closed",
    "tournament_cancelled": "The tournament was cancelled",
    "removed_from_club": "The player is no longer in the tournament's club",
}
_FORFEITS = {
    "left": "by leaving",
    "missed_moves": "by missing too many moves",
    "idle": "as the first to go away",
    "timed_out": "by timing out before the first card",
    "never_came": "without having come, which costs no rating",
}
_SUITS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
_JOKERS = {"BJ": "Big joker", "LJ": "Little joker"}
_OF_A_SEAT = {
    "seat_away": "{who} is marked away, and a bot stands in",
    "seat_ready": "{who} is ready",
    "seat_back": "{who} is back",
    "seat_left": "{who} leaves the game",
    "claimed": "{who} claims the rest, and the hand is played out",
    "concession_offered": "{who} offers to concede",
    "said": "{who} says “{phrase}”",
    "deck_cut": "{who} cuts the next deal with {text}",
    "clock_restarted": "The server could not take moves, so the clock starts afresh for {who}",
}


@dataclass
class MoveLine:
    seq: int
    at: datetime
    seat: str
    words: str
    by: str  # empty for a look, which is no move
    red: bool = False


@dataclass
class Line:
    seq: int
    at: datetime
    words: str
    #: A commitment or a revealed seed, by name.
    proofs: dict[str, str] = field(default_factory=dict)
    moves: list[MoveLine] = field(default_factory=list)
    winner: str = ""


@dataclass
class Chapter:
    """A hand, or as number 0 what came before the first deal."""

    number: int
    lines: list[Line] = field(default_factory=list)
    tricks: int = 0
    #: Who went away or left, to be seen while the hand is folded.
    notices: list[str] = field(default_factory=list)

    @property
    def timeouts(self) -> int:
        return sum(move.by == "timeout" for line in self.lines for move in line.moves)


@dataclass
class Seating:
    """Who is where as the timeline goes on. Players are kept by id, as two may share a name."""

    names: Mapping[str, str]
    seated: dict[str, str] = field(default_factory=dict)
    reserved: dict[str, str] = field(default_factory=dict)

    def who(self, seat: str) -> str:
        return f"{self._name(self.seated[seat]) if seat in self.seated else 'Bot'} ({seat.title()})"

    def change(self, kind: str, data: Json) -> str:
        """Follow a `seat_taken`, `seat_reserved` or `seat_freed`, and put it in words."""
        seat, player = data["seat"], data.get("player", "")
        place, reserver = seat.title(), self.reserved.pop(seat, None)
        if kind == "seat_reserved":
            self.reserved[seat] = player
            return f"{self._name(player)} reserves {place} for the next deal"
        if kind == "seat_freed":
            if reserver:
                return f"{self._name(reserver)} no longer has {place} reserved"
            who, gone = self.who(seat), self.seated.pop(seat, None)
            if gone in self.seated.values():
                return f"{place} is free again"
            return f"{who} leaves the table, or is sent away by the host"
        moves = player in self.seated.values()
        self.seated[seat] = player
        if reserver:
            return f"{self.who(seat)} takes over from the bot"
        return f"{self._name(player)} moves to {place}" if moves else f"{self.who(seat)} sits down"

    def _name(self, player: str) -> str:
        return self.names.get(player, "Unknown player")


def for_staff(event: Event, *, over: bool) -> Json:
    """As a spectator sees it, but with the cards of a pass once the game is `over`."""
    fact = event.data
    return redact(event, fact.seat if over and isinstance(fact, CardsPassed) else None)


def timeline(events: Iterable[Json], names: Mapping[str, str]) -> list[Chapter]:
    """`events` are redacted, and `names` are the players' by id."""
    chapters, commitment, seating = [Chapter(0)], "", Seating(names)
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "hand_dealt":
            chapters.append(Chapter(data["hand_number"]))
        chapter = chapters[-1]
        if kind in ("hand_seen", "bid_made", "cards_passed", "card_played"):
            _add_move(chapter, event)
        elif kind == "trick_won":
            chapter.lines[-1].winner = data["seat"].title()
            chapter.tricks += 1
        else:
            line = Line(event["seq"], _time(event), _in_words(kind, data, seating))
            line.proofs = _proofs(kind, data, commitment)
            chapter.lines.append(line)
        if kind in ("seat_away", "seat_left", "seat_forfeited"):
            chapter.notices.append(f"{data['seat'].title()} {kind.removeprefix('seat_')}")
        commitment = data.get("commitment") or data.get("next_commitment") or commitment
    return chapters


def ending(reason: str) -> str:
    return _ENDINGS.get(reason, f"The reason given is {reason}")


def bid_in_words(bid: Json) -> str:
    return "Blind Nil" if bid["blind"] else str(bid["tricks"] or "Nil")


def _add_move(chapter: Chapter, event: Json) -> None:
    data, card = event["data"], event["data"].get("card")
    heading = f"Trick {chapter.tricks + 1}" if card else "Bids"
    if event["type"] == "cards_passed":
        heading = "Passes"
    if chapter.lines[-1].words != heading:
        chapter.lines.append(Line(event["seq"], _time(event), heading))
    if event["type"] == "hand_seen":
        words = "looks"
    elif event["type"] == "cards_passed":
        words = " ".join([*map(_card_in_words, data["cards"] or ()), "to", data["to"].title()])
    else:
        words = _card_in_words(card) if card else bid_in_words(data)
    red = bool(card) and card[1] in "HD"
    move = MoveLine(
        event["seq"], _time(event), data["seat"].title(), words, data.get("by", ""), red
    )
    chapter.lines[-1].moves.append(move)


def _card_in_words(card: str) -> str:
    return _JOKERS.get(card) or card[0].replace("T", "10") + _SUITS[card[1]]


def _in_words(kind: str, data: Json, seating: Seating) -> str:
    if kind in _OF_A_SEAT:
        who, phrase = seating.who(data["seat"]), data.get("phrase", "").replace("_", " ")
        return _OF_A_SEAT[kind].format(who=who, text=data.get("text"), phrase=phrase.capitalize())
    match kind:
        case "seat_taken" | "seat_reserved" | "seat_freed":
            return seating.change(kind, data)
        case "seat_forfeited":
            return f"{seating.who(data['seat'])} forfeits {_FORFEITS[data['reason']]}"
        case "lock_changed":
            return f"The host {'locks' if data['locked'] else 'unlocks'} the table"
        case "game_created":
            return "The table opens"
        case "game_started":
            bots = [seat.title() for seat in SEATS if seat not in seating.seated]
            return "The game starts" + (
                f", with a bot at {get_text_list(bots, 'and')}" if bots else ""
            )
        case "hand_dealt":
            cut = f"cut with {data['cut']}" if data["cut"] else "uncut"
            return f"{data['dealer'].title()} deals, {cut}" + ", as chosen" * ("chosen" in data)
        case "hand_scored":
            teams = [(name, data["teams"][team]) for team, name in TEAM_NAMES.items()]
            return "; ".join(f"{name} {got['points']:+}, to {got['score']}" for name, got in teams)
        case "pace_changed":
            return f"The pace changes to {data['pace']}"
        case "game_finished" if data["winner"] is None:
            return f"The game is tied. {ending(data['reason'])}"
        case "game_finished":
            return f"{TEAM_NAMES[data['winner']]} win the game. {ending(data['reason'])}"
        case "game_abandoned":
            return f"The game is abandoned. {ending(data['reason'])}"
    fields = ", ".join(f"{name} {value}" for name, value in data.items() if value is not None)
    return kind.replace("_", " ").capitalize() + (f": {fields}" if fields else "")


def _proofs(kind: str, data: Json, commitment: str) -> dict[str, str]:
    if kind == "hand_dealt":
        return {"Commitment": commitment}
    return {"Seed": data["seed"]} if kind == "hand_scored" else {}


def _time(event: Json) -> datetime:
    return datetime.fromisoformat(event["at"])
