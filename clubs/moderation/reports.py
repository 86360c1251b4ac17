"""Reports of one player by another, which wait for staff."""

from uuid import UUID

from django.utils import timezone

from clubs.accounts.accounts import lock_player
from clubs.models import Outcome, Player, Report
from common import history
from common.db import write_transaction
from common.history import Change
from common.problems import invalid, not_found


def file_report(
    *, by: Player, player_id: UUID, reason: str, game_id: UUID | None, note: str
) -> tuple[Report, bool]:
    """The report, and whether it is new. The same again, while it is open, gives the first."""
    if player_id == by.pk:
        raise invalid("player", "You cannot report yourself.", "yourself")
    with write_transaction():
        # Both are held, so that no name or note is stored after its account was erased.
        both = Player.objects.filter(pk__in=[by.pk, player_id], erased_at=None).order_by("pk")
        found = {each.pk: each for each in both.select_for_update(no_key=True)}
        lock_player(by)
        if player_id not in found:
            raise not_found("player")
        player = found[player_id]
        return Report.objects.get_or_create(
            reporter=by,
            player=player,
            name=player.display_name,
            reason=reason,
            game_id=game_id,
            note=note,
            outcome=Outcome.OPEN,
        )


def close(*, report: Report, outcome: Outcome, note: str = "") -> Change | None:
    with write_transaction():
        still_open = Report.objects.filter(pk=report.pk, outcome=Outcome.OPEN)
        if not still_open.update(outcome=outcome, closed_at=timezone.now(), closing_note=note):
            return None
    return Change(f"{outcome.label}.", note and f"Note: {note}")


def forget(*, player: Player) -> None:
    """For an account that is being deleted. Reports by it and of it wait, without their words."""
    player.reports_made.update(note="")
    player.reports.update(note="", name="", closing_note="")
    history.of(Report, player.reports.values_list("pk", flat=True)).update(details="")
