"""Reporting a player, which the features hear of."""

from uuid import UUID

from clubs.models import Player, Report
from clubs.moderation.reports import file_report
from common.db import write_transaction
from games.hooks import tell


def report_player(
    *, by: Player, player_id: UUID, reason: str, game_id: UUID | None, note: str
) -> Report:
    with write_transaction():
        report, new = file_report(
            by=by, player_id=player_id, reason=reason, game_id=game_id, note=note
        )
        if new:
            tell("report.created", {"report": str(report.pk)})
    return report
