"""A stored tournament's deals become its first set, and whoever has entered stays on them."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    for tournament in apps.get_model("tournaments", "Tournament").objects.all():
        tournament.board_count = len(tournament.commitments)
        # A board that has already come too late must not count after all.
        too_late = tournament.attempts.filter(game__ended_at__gte=tournament.closes_at)
        if tournament.closed_at or too_late.exists():
            tournament.stops_at, tournament.renewals_left = tournament.closes_at, 0
        else:
            calendar_left = datetime.max.replace(tzinfo=UTC) - tournament.closes_at
            tournament.stops_at = tournament.closes_at + min(timedelta(minutes=10), calendar_left)
        tournament.save()

        for board in list(tournament.boards.all()):
            attempts = tournament.attempts.filter(board=board.number)
            attempts.update(deal=board, marks=secrets.token_hex(8))
            if tournament.entered or board.par_game_id:
                board.par_asked_at = tournament.opens_at
                board.par_begun_at = board.par_game.created_at if board.par_game_id else None
                board.save()
            if not tournament.closed_at:
                seed = secrets.token_hex(32)
                tournament.boards.create(set_number=0, number=board.number, seed=seed)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_add_sets_and_grace")]

    operations = [migrations.RunPython(fill)]
