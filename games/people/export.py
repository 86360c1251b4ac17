"""Everything that is held about one player, for them to download."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import orjson
from django.db.models import Max, QuerySet
from django.utils import timezone

from clubs.api import shapes
from clubs.models import ClubChange, IdempotencyKey, Player, Purpose, Token
from common.api.json import show_time
from games.engine.events import Json, redact
from games.hooks import PersonalData
from games.models import FIGURES, Game, Sitter
from games.play.access import games_of
from games.play.figures import stats_of
from games.play.history import with_sitters
from games.play.rendering import rating_changes, show_summary
from games.store import log
from games.store.table import DamagedGame


def export_of(token: Token) -> Json:
    player = Player.objects.get(pk=token.player_id)
    keys = IdempotencyKey.objects.filter(player=player).order_by("pk")
    held = {
        "exported_at": show_time(timezone.now()),
        **_account(player, token),
        **_company(player),
        "stats": stats_of(player),
        "game_figures": rows_of(player.game_figures.order_by("pk"), "game", "counted_at", *FIGURES),
        "games": list(_games(player)),
        "idempotency_keys": rows_of(keys, "key", "made", "expires_at"),
    }
    for hook in PersonalData.all():
        held |= hook.export(player)
    return held


def rows_of(rows: QuerySet[Any], *columns: str) -> list[Json]:
    """These columns of each row, with times as the API writes them."""
    return [
        {
            name: show_time(cell) if isinstance(cell, datetime) else cell
            for name, cell in row.items()
        }
        for row in rows.values(*columns)
    ]


def _account(player: Player, token: Token) -> Json:
    codes = player.mail_codes.filter(purpose=Purpose.CONFIRM).values("email").order_by("email")
    to_confirm = codes.annotate(until=Max("expires_at")).values_list("email", "until")
    about = {
        "created_at": show_time(player.created_at),
        "last_visit": player.seen_at and show_time(player.seen_at),
        "signed_out_everywhere_at": player.signed_out_at and show_time(player.signed_out_at),
        "external_id": player.external_id,
        "suspension": shapes.show_suspension(player),
        "staff": player.is_staff,
        "last_admin_login": player.last_login and show_time(player.last_login),
    }
    return {
        "player": shapes.show_me(player) | about,
        "unconfirmed_emails": [
            {"email": email, "expires_at": show_time(until)} for email, until in to_confirm
        ],
        "identities": [*map(shapes.show_identity, player.identities.order_by("created_at"))],
        "devices": [
            shapes.show_device(each, current=token) for each in player.tokens.order_by("created_at")
        ],
    }


def _company(player: Player) -> Json:
    """Blocks and reports are the player's own. What came of a report is the other player's."""
    places = player.memberships.order_by("pk").select_related("club")
    reports = player.reports_made.order_by("created_at")
    return {
        "clubs": [
            {"id": each.club_id, "name": each.club.name, "role": each.role}
            | {"joined_at": show_time(each.joined_at)}
            for each in places
        ],
        "club_changes": rows_of(
            ClubChange.objects.filter(by=player).order_by("pk"), "club", "at", "words"
        ),
        "bans": rows_of(player.bans.order_by("pk"), "club", "created_at"),
        "blocks": rows_of(player.blocks.order_by("pk"), "blocked", "created_at"),
        "reports": rows_of(reports, "id", "player", "reason", "game_id", "note", "created_at"),
    }


def _games(player: Player) -> Iterator[orjson.Fragment]:
    """Each is encoded at once, since a long history would take ten times the memory as objects."""
    changes = rating_changes(player.pk, games_of(player).values("pk"))
    for game in with_sitters(games_of(player)).order_by("created_at").iterator(100):
        sitters = list(game.sitters.all())
        spells = [each for each in sitters if each.player_id == player.pk and not each.reserved]
        own = {
            "seats": [
                {"seat": each.seat, "from_seq": each.from_seq, "until_seq": each.until_seq}
                for each in spells
            ],
            "events": _own_events(game, spells) if game.ended_at else None,
        }
        summary = show_summary(game, sitters, player.pk, changes.get(game.pk))
        yield orjson.Fragment(orjson.dumps(summary | own))


def _own_events(game: Game, spells: list[Sitter]) -> list[Json] | None:
    """What the player's seat did while they held it. None if the log is damaged."""
    with suppress(DamagedGame):
        return [
            redact(event, seat)
            for spell in spells
            for event in log.events(
                game.pk, after=spell.from_seq - 1, upto=spell.until_seq or game.version
            )
            if (seat := getattr(event.data, "seat", None)) == spell.seat
        ]
    return None
