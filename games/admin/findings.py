"""A failed audit for somebody who is no programmer: what is wrong, where, and what to do."""

import re
from typing import NamedTuple

from games.models import Game
from games.store import log

_RESTORE = (
    "Do not trust the game from there on. Tell whoever runs the server, who can restore its log "
    "from a backup. Meanwhile, set it aside from its page."
)
_REBUILD = "The moves are safe. Ask whoever runs the server to run “spades-api rebuild {game}”."
_THINGS = {
    "game_created": "the table's opening",
    "hand_dealt": "the deal",
    "hand_seen": "a look at the cards",
    "bid_made": "a bid",
    "cards_passed": "a pass of cards",
    "card_played": "a card played",
    "trick_won": "a trick's winner",
    "hand_scored": "the hand's score",
}


class Finding(NamedTuple):
    what: str
    advice: str
    where: str = ""
    #: The event at fault, if one is.
    seq: int | None = None


def explain(game: Game, fault: str) -> Finding:
    """Like the audit's own `fault`, this quotes no card: it reads only the events' types."""
    if located := re.match(r"seq (\d+): (.*)", fault):
        return _in_the_log(game, int(located[1]), located[2])
    if "log_hash" in fault:
        return Finding("The log is not the one that the server last wrote.", _RESTORE)
    if game.set_aside:
        return Finding(
            "The game is set aside, but its log is sound.", "Bring it back from its page."
        )
    what = "The log is sound, but a score, list or statistic made from it is wrong."
    return Finding(what, _REBUILD.format(game=game.pk))


def _in_the_log(game: Game, seq: int, reason: str) -> Finding:
    types = log.types(game.pk, upto=seq)
    kind = types.get(seq)
    thing = _THINGS.get(kind or "", "an event")
    if "pack" in reason:
        what = "The log was packed, and the pack has been damaged since."
    elif kind is None:
        what = "A part of the log is missing."
    elif reason.startswith("The hash"):
        what = f"The entry for {thing} was changed after it was written."
    else:
        what = f"The entry for {thing} is not one that the server could have written."
    return Finding(what, _RESTORE, _place(list(types.values()), kind), seq)


def _place(types: list[str], kind: str | None) -> str:
    """Where the game stood after events of these types. `kind` is that of the one at fault."""
    hand = types.count("hand_dealt")
    if not hand:
        return "Before the first deal"
    since = types[len(types) - types[::-1].index("hand_dealt") :]
    if kind == "cards_passed":
        return f"Hand {hand}, passing"
    if "card_played" not in since and (kind or since.count("bid_made") < 4):
        return f"Hand {hand}, bidding"
    trick = since.count("trick_won") + (kind != "trick_won")
    return f"Hand {hand}, trick {trick}" if trick <= 13 else f"Hand {hand}, scoring"
