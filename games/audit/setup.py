"""Check that a game was set up as a server would set one up."""

from games.audit.form import AuditFailure
from games.engine import facts
from games.engine.events import Event
from games.engine.seats import TEAMS, team_of
from games.engine.settings import MODES
from games.engine.staging import MOST_DEALS, fault_in
from games.engine.state import State


def check_setup(state: State, cause: Event) -> None:
    """The engine takes any settings and seating; a server offers only those of its modes."""
    if not state.version:
        _check_creation(cause)
    elif isinstance(cause.data, facts.SeatTaken):
        terms, mode = state.terms, state.settings.mode
        in_order = (*state.people, cause.data.seat) == terms.seats[: len(state.people) + 1]
        if not (terms.open_seating or in_order):
            seating = " then ".join(terms.seats)
            raise AuditFailure(cause.seq, f"A {mode} game seats {seating}, and nobody else.")
    elif not state.people and not state.terms.bots_alone:
        raise AuditFailure(cause.seq, "The host must take a seat before anything else happens.")


def _check_creation(first: Event) -> None:
    if not isinstance(first.data, facts.GameCreated):
        raise AuditFailure(1, "A log starts with game_created.")
    mode, queued, arranged = first.data.mode, first.data.queued, first.data.arranged
    terms = MODES[mode]
    if terms.shared_deal:
        if first.data.turn_seconds or first.data.hints or first.data.rules.get("max_hands") != 1:
            raise AuditFailure(1, f"A {mode} game is one hand, with no clock and no hints.")
    elif (terms.needs_clock or queued or first.data.rated) and first.data.turn_seconds is None:
        raise AuditFailure(1, "A game of Duo, a rated one or one from the queue has a turn clock.")
    if queued + arranged > terms.open_seating or (first.data.rated and not (queued or arranged)):
        raise AuditFailure(1, "Only a table is matched or arranged, and only such a one is rated.")
    if first.data.ready_seconds and not arranged:
        raise AuditFailure(1, "Only an arranged table waits for its people to be ready.")
    _check_staging(first.data)
    if first.data.fixed_pairs and (first.data.rated or not first.data.ready_seconds):
        raise AuditFailure(1, "Only an unrated table that waits for its people has fixed pairs.")
    if first.data.pairs and not first.data.rated:
        raise AuditFailure(1, "Only a rated game names the teams that queued together.")
    if first.data.forfeit_after < 0 or (first.data.forfeit_after and not first.data.rated):
        raise AuditFailure(1, "Only a rated game is forfeited, and after one missed move or more.")
    paired = any(team_of(seat) in first.data.pairs for seat in first.data.covered)
    if first.data.covered and (paired or not first.data.forfeit_after):
        raise AuditFailure(1, "Only a stranger's partner in a rated game is covered.")


def _check_staging(created: facts.GameCreated) -> None:
    opening, rules = created.opening, created.settings.rules
    if not MODES[created.mode].staged:
        if opening or created.deals or created.dice:
            raise AuditFailure(1, "Only a practice game chooses its cards or its start.")
        return
    if opening is None or not opening.scores.keys() == opening.bags.keys() == TEAMS.keys():
        raise AuditFailure(1, "A practice game has an opening, with both teams' scores and bags.")
    if not all(0 <= bags < rules.bag_limit for bags in opening.bags.values()):
        raise AuditFailure(1, "A team opens with fewer bags than bring a penalty.")
    if opening.dealer not in (None, created.first_dealer):
        raise AuditFailure(1, "The first dealer is not the one that was chosen.")
    if len(created.deals) > MOST_DEALS or any(fault_in(rules.deck, each) for each in created.deals):
        raise AuditFailure(1, "The chosen cards cannot be dealt.")
