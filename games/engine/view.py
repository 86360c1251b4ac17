"""What may be shown of a state. Both views are allow-lists, and nothing else shows one."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import cast

from msgspec.structs import asdict

from games.engine import shown
from games.engine.bidding import legal_bids, why_no_blind_nil
from games.engine.cards import Card, Order
from games.engine.clock import turn_deadline, wait_for_people
from games.engine.events import Json, format_time
from games.engine.forfeits import moves_to_forfeit
from games.engine.passing import Pass
from games.engine.rules import Bid, Play, Rules
from games.engine.scoring import contract_tricks
from games.engine.seats import SEATS, TEAMS, Seat, Team, partner_of
from games.engine.shortcuts import can_claim, why_no_concession
from games.engine.state import Phase, PlayedHand, State
from games.engine.tricks import legal_cards, sure_tricks


@dataclass(frozen=True)
class SeatView:
    """All that one seat knows of the game and its last two hands. It is all that a bot gets."""

    seat: Seat
    rules: Rules
    phase: Phase
    dealer: Seat
    cards: tuple[Card, ...] | None  # sorted; None while face down
    legal_bids: tuple[int, ...]  # empty unless it is this seat's turn to bid
    legal_cards: tuple[Card, ...]  # empty unless it is this seat's turn to play
    pass_count: int  # 0 unless it is this seat's turn to pass
    bids: Mapping[Seat, Bid]
    passes: tuple[Pass, ...]  # those between this seat and its partner
    played: tuple[Play, ...]  # to the tricks that are complete, four by four
    trick: tuple[Play, ...]
    tricks_won: Mapping[Seat, int]
    spades_broken: bool
    scores: Mapping[Team, int]
    bags: Mapping[Team, int]
    hand_number: int
    last_hand: PlayedHand | None = None
    scoresheet: tuple[Json, ...] = ()


def seat_view(state: State, seat: Seat, order: Order = "suit") -> SeatView:
    hand, cards = state.dealt, _cards_seen(state, seat, order)
    return SeatView(
        seat=seat,
        rules=state.rules,
        phase=hand.phase,
        dealer=hand.dealer,
        cards=cards,
        legal_bids=legal_bids(state, seat),
        legal_cards=tuple(_legal_cards(state, seat, cards)),
        pass_count=_pass_count(state, seat),
        bids=hand.bids,
        passes=tuple(each for each in hand.passes if each.seat in (seat, partner_of(seat))),
        played=hand.played,
        trick=hand.trick,
        tricks_won=hand.tricks_won,
        spades_broken=hand.spades_broken,
        scores=state.scores,
        bags=state.bags,
        hand_number=state.hands_dealt,
        last_hand=state.last_hand,
        scoresheet=state.scoresheet,
    )


def _cards_seen(state: State, seat: Seat, order: Order) -> tuple[Card, ...] | None:
    if state.hand is None or seat not in state.hand.seen:
        return None
    return tuple(state.rules.deck.sorted(state.hand.cards[seat], order))


def _legal_cards(state: State, seat: Seat, cards: tuple[Card, ...] | None) -> list[Card]:
    if not (cards and state.to_move == seat and (hand := state.dealt).phase == "playing"):
        return []
    return legal_cards(state.rules, cards, [play.card for play in hand.trick], hand.spades_broken)


def _pass_count(state: State, seat: Seat) -> int:
    due = state.dealt.passes_due if state.to_move == seat else ()
    return due[0].size if due else 0


def table_view(
    state: State, seat: Seat | None, players: Mapping[str, Json], order: Order = "suit"
) -> shown.TableView:
    """The table as JSON for `seat`, or for a spectator. `players` says how to show each id."""
    hand, settings = state.hand, state.settings
    gathering = settings.ready_seconds and state.status == "waiting"
    return {
        "mode": settings.mode,
        "bot_level": settings.bot_level,
        "partner_level": settings.partner_level or settings.bot_level,
        "pace": settings.pace,
        "turn_seconds": settings.turn_seconds,
        "invite_seconds": settings.invite_seconds,
        "hints": settings.hints,
        "rated": settings.rated,
        "rules": dict(vars(state.rules)),
        "trumps": list(state.rules.deck.trumps),
        "status": state.status,
        "phase": state.phase,
        "paused": state.paused,
        "version": state.version,
        "hand_number": state.hand_number,
        "dealer": hand.dealer if hand else None,
        "spades_broken": hand.spades_broken if hand else False,
        "turn": show_turn(state),
        "seats": {each: _seat(state, each, players) for each in SEATS},
        "sitters": [
            show_sitter(each.seat, players[each.player], each.from_seq, each.until_seq)
            for each in sorted(state.sitters, key=attrgetter("from_seq"))
        ],
        "locked": state.locked,
        "forfeits": [{"seat": each, "reason": why} for each, why in state.forfeits.items()],
        "trick": [{"seat": by, "card": card} for by, card in hand.trick] if hand else [],
        "last_trick": cast("shown.LastTrick | None", state.last_trick),
        "teams": show_teams(state),
        "scoresheet": list(state.scoresheet),
        "host": players[host] if (host := state.host) else None,
        "arranged": settings.arranged,
        "ready_by": format_time(wait_for_people(state).due.at) if gathering else None,
        "winner": state.winner,
        "ended_at": format_time(state.at) if state.over else None,
        "end_reason": state.end_reason,
        "you": show_you(state, seat, order),
    }


def show_turn(state: State) -> shown.Turn | None:
    if state.to_move is None:
        return None
    deadline = turn_deadline(state)
    return {
        "number": state.turn_number,
        "seat": state.to_move,
        "deadline": None if deadline is None else format_time(deadline),
    }


def show_sitter(seat: Seat, player: Json, from_seq: int, until_seq: int | None) -> shown.Sitter:
    left = until_seq is not None
    return shown.Sitter(seat=seat, player=player, left=left, from_seq=from_seq, until_seq=until_seq)


def _seat(state: State, seat: Seat, players: Mapping[str, Json]) -> shown.SeatState:
    hand, person = state.hand, state.people.get(seat)
    left = person is not None and person.until_seq is not None
    reservation = None if state.over else state.reserved.get(seat)
    bid = hand.bids.get(seat) if hand else None
    awaited = seat in state.terms.seats and not state.settings.arranged
    return {
        "player": players[person.player] if person else None,
        "ready": (person is None or person.ready) if state.settings.ready_seconds else None,
        "bot": left if person else bool(hand) or not awaited,
        "reserved_for": players[reservation.player] if reservation else None,
        "away": person.away if person else False,
        "left": left,
        "conceding": seat in state.conceding and not left,
        "card_count": len(hand.cards[seat]) if hand else 0,
        "bid": asdict(bid) if bid else None,
        "tricks_won": hand.tricks_won[seat] if hand else 0,
    }


def show_teams(state: State) -> dict[Team, shown.TeamState]:
    bids = state.hand.bids if state.hand else {}
    scores, bags = state.scores, state.bags
    return {
        team: {
            "score": scores[team],
            "bags": bags[team],
            "contract": sum(bids[seat].tricks for seat in seats if seat in bids),
            "contract_tricks": _contract_tricks(state, team),
        }
        for team, seats in TEAMS.items()
    }


def _contract_tricks(state: State, team: Team) -> int:
    if state.hand is None or state.hand.phase != "playing":
        return 0
    bids, won, seats = state.hand.bids, state.hand.tricks_won, TEAMS[team]
    return contract_tricks(state.rules, [bids[s] for s in seats], [won[s] for s in seats])


def show_you(state: State, seat: Seat | None, order: Order) -> shown.You | None:
    """The only part of the view that differs between viewers."""
    if seat is None:
        return None
    cards, bidding = _cards_seen(state, seat, order), state.phase == "bidding"
    return {
        "seat": seat,
        "cards": None if cards is None else list(cards),
        "legal_bids": list(legal_bids(state, seat)),
        "pass_count": _pass_count(state, seat),
        "legal_cards": _legal_cards(state, seat, cards),
        "can_bid_blind": bidding and not why_no_blind_nil(state, seat),
        "can_cut": state.terms.may_cut and not (state.over or seat in state.cuts),
        "can_claim": can_claim(state, seat),
        "can_concede": not (state.over or seat in state.conceding or why_no_concession(state)),
        "sure_tricks": sure_tricks(state.rules.deck, cards) if bidding and cards else None,
        "moves_to_forfeit": moves_to_forfeit(state, seat),
    }
