"""Who gave a game up. It matters only to ratings."""

from games.engine.state import Sitter, State

#: One move more, by timeout or while away, is a forfeit.
MOST_MOVES_MISSED = 13


def forfeiters(state: State) -> list[Sitter]:
    """Those who have forfeited, in the order that they did."""
    when = {sitter: sitter.forfeit_seq for sitter in state.sitters if sitter.forfeit_seq}
    present = state.present.values()
    if state.end_reason == "no_show":
        when |= {sitter: state.version for sitter in present if sitter.moves_missed}
    elif state.end_reason == "idle" and (away := [each for each in present if each.away]):
        first = min(away, key=lambda sitter: sitter.away_seq)
        when[first] = min(first.away_seq, first.forfeit_seq or first.away_seq)
    return sorted(when, key=when.__getitem__)
