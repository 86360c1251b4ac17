"""A knockout of seven pairs, with its first round played and its second under way."""

from collections.abc import Sequence
from dataclasses import replace
from random import SystemRandom

from clubs.membership import clubs
from clubs.models import Club, Player
from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.demo.crowd import new_player
from games.engine.commands import Ready
from games.engine.seats import SEATS, Seat
from games.features.leagues import entries, organising, rounds
from games.features.leagues.inputs import USUAL
from games.features.leagues.models import Match
from games.play.changes import locked

_JOINERS = ("Abeni", "Bram", "Cleo", "Dmitri", "Esme", "Felix", "Greta", "Hugo")
_NAMES = ("Nil Desperandum", "", "The Sandbaggers", "", "", "Set and Match", "")
_RANDOM = SystemRandom()


def play_half(club: Club, members: Sequence[Player]) -> None:
    owner, players = members[0], [*members]
    for name in _JOINERS:
        players.append(new_player(name, owner.created_at))
        clubs.add_member(club_id=club.pk, player=players[-1])
    # With no clock and a fortnight to get ready, so that it stays as it is.
    terms = USUAL | {
        "turn_seconds": None,
        "ready_seconds": 14 * 86_400,
        "options": {"max_hands": 2},
    }
    league = organising.create(
        by=owner, club_id=club.pk, name="Winter Knockout", format="knockout", **terms
    )
    for first, second, name in zip(players[::2], players[1::2], _NAMES, strict=True):
        entries.enter(by=owner, league_id=league.pk, players=[first.pk, second.pk], name=name)

    rounds.open_round(by=owner, league_id=league.pk, number=1)
    *played, ruled = league.matches.exclude(game=None)
    for match in played:
        _play(match)
    why = "Their opponents were called away."
    organising.rule(
        by=owner, league_id=league.pk, match_id=ruled.pk, winner=ruled.pair_ids[1], reason=why
    )
    rounds.open_round(by=owner, league_id=league.pk, number=2)
    in_play, waiting = league.matches.filter(round=2)
    _play(in_play, moves=70)
    _play(waiting, ready=SEATS[:3])


def _play(match: Match, *, ready: Sequence[Seat] = SEATS, moves: int = 10_000) -> None:
    assert match.game_id
    with locked(match.game_id) as table:
        for seat in ready:
            table.perform(Ready(seat))
        while table.state.to_move and table.state.turn_number <= moves:
            table.perform(replace(take_turn(bot_for("casual"), table.state, _RANDOM), by="player"))
