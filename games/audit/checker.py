"""Check a log by playing it again: infer each command, decide it afresh, and compare."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from games.audit.form import AuditFailure, Link, read_chain
from games.audit.match import check_match
from games.audit.setup import check_setup
from games.engine import commands, facts
from games.engine.clock import next_due, wait_for_people
from games.engine.commands import Command, Refusal
from games.engine.decide import decide
from games.engine.events import Event
from games.engine.state import State

__all__ = ["AuditFailure", "Audited", "audit_log"]

#: Commands by themselves, but also what a move writes first when its seat is away or face down.
_PRELUDES = ("seat_back", "hand_seen")
#: Far more events than any command writes. A forged run is cut off here, and not held whole.
_LONGEST_RUN = 1000
#: These refusals speak to the player and may name a card, so the audit has its own words.
_BREACHES = {
    "card_not_held": "The seat does not hold a card that it plays or passes.",
    "bid_not_allowed": "The table's rules do not allow that bid.",
    "wrong_pass_count": "The seat passes the wrong number of cards.",
    "must_follow_suit": "The seat does not follow suit, though it can.",
    "spades_not_broken": "The seat leads a spade before spades are broken.",
    "card_not_allowed": "The table's rules do not allow that card.",
    "blind_nil_unavailable": "Blind Nil is not open to the seat.",
    "claim_not_certain": "The seat is not sure of every trick that is left.",
    "already_cut": "The seat has already cut this deal.",
}


@dataclass(frozen=True)
class Audited:
    state: State
    last_hash: str


def audit_log(game_id: str, events: Iterable[Mapping[str, Any]], *, must_be_over: bool) -> Audited:
    """Check `events`, in the record's form, or raise AuditFailure for the first that is bad.

    It reads them once and keeps only those of one command.
    """
    state, last_hash = State(), game_id
    for links, broken in _by_command(read_chain(game_id, events)):
        try:
            state, last_hash = _play_again(state, links), links[-1].hash
        except AuditFailure as failure:
            # Where the chain breaks, the command is bound to look cut short: blame the break.
            raise (broken if broken and broken.seq <= failure.seq else failure) from None
    if not state.version:
        raise AuditFailure(1, "The log is empty.")
    if must_be_over and not state.over:
        raise AuditFailure(state.version + 1, "The log stops before the game is over.")
    return Audited(state, last_hash)


def _by_command(chain: Iterable[Link]) -> Iterator[tuple[list[Link], AuditFailure | None]]:
    """Each run of events that share a time, and the break in the chain if one ends it."""
    links: list[Link] = []
    try:
        for link in chain:
            if links and (link.event.at != links[0].event.at or len(links) == _LONGEST_RUN):
                yield links, None
                links = []
            links.append(link)
    except AuditFailure as broken:
        if links:
            yield links, broken
        raise
    if links:
        yield links, None


class _RecordedChance:
    """Gives back the seeds and salts that one command drew. One that is missing cannot match."""

    def __init__(self, written: Sequence[Event]) -> None:
        self._written = written
        self._salts = (event.data.salt for event in written if hasattr(event.data, "salt"))

    def seed(self) -> str:
        for event in self._written:
            match event.data:
                case facts.GameCreated(seed=seed) | facts.HandDealt(next_seed=seed):
                    return seed
        return ""

    def salt(self) -> str:
        return next(self._salts, "")


def _play_again(state: State, links: Sequence[Link]) -> State:
    """The state after one command, if `links` is exactly what that command writes."""
    written = [link.event for link in links]
    if state.over:
        raise AuditFailure(written[0].seq, "The log goes on after the game is over.")
    if written[0].at <= state.at:
        raise AuditFailure(written[0].seq, "Its time is not later than that of the event before.")
    cause = _cause(written)
    check_setup(state, cause)
    if _lacks_its_bid(state, written):
        raise _missing(written[-1].seq + 1, "bid_made")
    _check_server_step(state, cause)
    try:
        expected, after = decide(
            state, _command(cause), at=cause.at, chance=_RecordedChance(written)
        )
    except Refusal as refusal:
        breach = _BREACHES.get(refusal.code, refusal.detail)
        raise AuditFailure(cause.seq, f"The rules refuse this {cause.type}. {breach}") from None
    _check_written(links, expected)
    return after


def _cause(written: Sequence[Event]) -> Event:
    """The event that says which command it was."""
    for event in written:
        if event.type not in _PRELUDES:
            return event if isinstance(event.data, facts.MoveMade | facts.Claimed) else written[0]
    return written[0]


def _lacks_its_bid(state: State, written: Sequence[Event]) -> bool:
    """Whether `written` can only be the start of a bid: a bot's look, or a return and a look."""
    last, seat = written[-1].data, state.to_move
    if not isinstance(last, facts.HandSeen) or last.seat != seat:
        return False
    face_down = state.hand is not None and seat not in state.hand.seen
    start = _PRELUDES if seat in state.present else ("hand_seen",)
    return face_down and tuple(event.type for event in written) == start


def _command(cause: Event) -> Command:
    match fact := cause.data:
        case facts.CardPlayed():
            return commands.PlayCard(fact.seat, fact.card, by=fact.by)
        case facts.BidMade():
            return commands.MakeBid(fact.seat, fact.bid, by=fact.by)
        case facts.CardsPassed():
            return commands.PassCards(fact.seat, fact.cards, by=fact.by)
        case facts.Claimed():
            return commands.Claim(fact.seat)
        case facts.ConcessionOffered():
            return commands.Concede(fact.seat)
        case facts.HandSeen():
            return commands.Look(fact.seat)
        case facts.GameCreated():
            return commands.CreateGame(fact.settings, fact.first_dealer)
        case facts.SeatTaken():
            return commands.TakeSeat(fact.seat, fact.player)
        case facts.SeatReserved():
            return commands.ReserveSeat(fact.seat, fact.player)
        case facts.SeatFreed():
            return commands.FreeSeat(fact.seat)
        case facts.SeatReady():
            return commands.Ready(fact.seat)
        case facts.GameStarted():
            return commands.Start()
        case facts.Said():
            return commands.Say(fact.seat, fact.phrase)
        case facts.DeckCut():
            return commands.Cut(fact.seat, fact.text)
        case facts.PaceChanged():
            return commands.ChangePace(fact.pace)
        case facts.SeatBack():
            return commands.Resume(fact.seat)
        case facts.SeatLeft():
            return commands.Leave(fact.seat)
        case facts.SeatForfeited(reason="idle"):
            return commands.Abandon("idle")
        case facts.LockChanged():
            return commands.ChangeLock(fact.locked)
        case facts.ClockRestarted():
            return commands.RestartClock()
        case facts.GameAbandoned():
            return commands.Abandon(fact.reason)
    raise AuditFailure(cause.seq, f"No {cause.type} is due here.")


def _check_server_step(state: State, cause: Event) -> None:
    """The engine leaves it to the server to say when time is up."""
    fact = cause.data
    if isinstance(fact, facts.MoveMade) and fact.by == "timeout":
        _check_due(state, cause, "timeout")
    elif isinstance(fact, facts.SeatForfeited) and fact.reason == "idle":
        _check_due(state, cause, "idle")
    elif isinstance(fact, facts.GameAbandoned):
        by_its_dealer = state.terms.shared_deal and fact.reason in get_args(facts.BoardStopped)
        by_its_player = state.terms.staged and fact.reason == "replaced"
        if fact.reason != "ended_by_admin" and not (by_its_dealer or by_its_player):
            _check_due(state, cause, fact.reason)


def _check_due(state: State, cause: Event, what: str) -> None:
    name = "timeout" if what == "timeout" else f"ending ({what})"
    due = next_due(state) if what == "timeout" else wait_for_people(state).due
    if due is None or due.what != what:
        raise AuditFailure(cause.seq, f"No such {name} is due here.")
    if cause.at < due.at:
        raise AuditFailure(cause.seq, f"The {name} comes {due.at - cause.at} ms before it is due.")


def _check_written(written: Sequence[Link], expected: Sequence[Event]) -> None:
    for recorded, wanted in zip(written, expected, strict=False):
        check_match(recorded, wanted)
    if len(written) < len(expected):
        raise _missing(written[-1].event.seq + 1, expected[len(written)].type)
    if len(written) > len(expected):
        extra = written[len(expected)].event
        how = "at the same time as the event before" if expected else "as it changes nothing"
        raise AuditFailure(extra.seq, f"No {extra.type} is due here, {how}.")


def _missing(seq: int, type: str) -> AuditFailure:
    return AuditFailure(seq, f"A {type} is missing here, at the same time as the event before.")
