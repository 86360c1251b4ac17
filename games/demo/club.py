"""A club with a fortnight of games to look at, each really played under the rules."""

import secrets
from dataclasses import replace
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from clubs.membership import clubs
from clubs.models import Club, Membership, Player, Role
from common.db import write_transaction
from common.problems import Problem
from games.demo import crowd
from games.demo.scripted import ScriptedGame
from games.engine import commands
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.engine.state import State
from games.hooks import InDemo
from games.lobby import invites
from games.models import UNAUDITED, Game
from games.people import days
from games.play import tables
from games.repair import rounds
from games.store.table import Table

_NAMES = ("Marguerite", "Idris", "Noor", "Tobias", "Yuki", "Caleb", "Rex")
_SOLO = Settings(bot_level="casual")
_DUO = replace(_SOLO, mode="duo", turn_seconds=30)


def fill() -> Club:
    """Staff may exist already, since making a superuser is likely the first thing done."""
    with write_transaction():
        has_players = Player.objects.filter(is_staff=False).exists()
        if Club.objects.exists() or Game.objects.exists() or has_players:
            raise Problem(
                "forbidden",
                "The demo needs an empty database, and this one is in use.",
            )
        players = [_player(name) for name in _NAMES]
        club = _club(players)
        _play_games(club, *players[:6])
        crowd.arrive()
        for hook in InDemo.all():
            hook.fill(club, players[:6])
        _do_the_chores()
    return club


def _do_the_chores() -> None:
    """What a running server would have done meanwhile."""
    for game_id in Game.objects.filter(UNAUDITED).order_by("ended_at").values_list("pk", flat=True):
        rounds.check(game_id)
    for each in days.recent():
        days.count(each.day)


def _player(name: str) -> Player:
    """With no usable password and no token: nobody can sign in until staff reset it."""
    username = name.lower()
    guest = name in _NAMES[-2:] or Player.objects.filter(username__iexact=username).exists()
    return Player.objects.create(
        username=None if guest else username,
        display_name=name,
        password=make_password(None),
        created_at=timezone.now() - timedelta(days=15),
    )


def _club(players: list[Player]) -> Club:
    owner, admin, *_, banned = players
    club = clubs.found_club(founder=owner, name="Thursday Night Spades").club
    for player in players[1:]:
        clubs.add_member(club_id=club.pk, player=player)
    clubs.change_role(club_id=club.pk, player_id=admin.pk, role=Role.ADMIN, by=owner)
    clubs.remove_member(club_id=club.pk, player_id=banned.pk, by=owner, ban=True)
    Club.objects.update(created_at=owner.created_at)
    Membership.objects.update(joined_at=owner.created_at)
    return club


def _play_games(club: Club, *players: Player) -> None:
    marguerite, idris, noor, tobias, yuki, caleb = players

    def sit(days_ago: float, settings: Settings, rules: Rules, *people: Player) -> ScriptedGame:
        start = timezone.now() - timedelta(days=days_ago)
        Player.objects.filter(pk__in=[each.pk for each in people]).update(seen_at=start)
        table = Table(Game(club=club, creator=people[0]), State(), {})
        creation = commands.CreateGame(replace(settings, rules=rules), secrets.choice(SEATS))
        return ScriptedGame(table, creation, people, start)

    sit(14, _DUO, Rules(), marguerite, idris).finish()
    sit(12.2, _SOLO, Rules(deuces=True, target_score=300), yuki).finish()
    sit(9.1, _SOLO, Rules(blind_nil=False, target_score=200), caleb).finish()
    _with_cuts(sit(7, _DUO, Rules(jokers=True, target_score=300), noor, tobias))
    _with_timeouts(sit(5.1, _DUO, Rules(target_score=300), idris, yuki))
    _with_a_leaver(sit(3, _DUO, Rules(True, True, target_score=300), marguerite, caleb))
    _given_up(sit(1.2, _SOLO, Rules(jokers=True), tobias))
    _still_in_play(sit(0.05, _SOLO, Rules(), noor))

    waiting = tables.create_game(host=marguerite, settings=_DUO, club_id=club.pk)
    invites.invite(game_id=waiting.game.pk, host=marguerite, player_id=tobias.pk)


def _with_cuts(game: ScriptedGame) -> None:
    game.perform(commands.Cut("south", secrets.token_hex(4)))
    game.perform(commands.Cut("north", secrets.token_hex(4)))
    game.finish()


def _with_timeouts(game: ScriptedGame) -> None:
    game.play(moves=20)
    game.play(moves=16, absent="north")
    game.perform(commands.Resume("north"))
    game.finish()


def _with_a_leaver(game: ScriptedGame) -> None:
    game.play(moves=40)
    game.perform(commands.Leave("north"))
    game.finish()


def _given_up(game: ScriptedGame) -> None:
    game.play(moves=70)
    game.perform(commands.Leave("south"))
    game.save()


def _still_in_play(game: ScriptedGame) -> None:
    """It waits for a person who has no clock, so it stays as it is."""
    game.play(moves=74)
    while game.state.to_move != "south":
        game.play(moves=1)
    game.save()
