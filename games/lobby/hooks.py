"""Where the lobby takes part in a game's life."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from rest_framework.serializers import CharField, ChoiceField, UUIDField

from clubs.models import Player
from common.jobs.runner import JOBS, Job
from games import hooks
from games.engine.events import Json, to_datetime
from games.lobby import invites, partings, shapes, tables
from games.lobby.holds import close_all
from games.lobby.models import Invite, InviteStatus, Rematch, Removal, TableCode
from games.lobby.shapes import show_invite
from games.store.table import Table

hooks.PUBLISHED.extend(["game.opened", "invite.created"])
JOBS.append(Job(invites.expire_lapsed))


@hooks.register
class Lobby(hooks.InGame, hooks.InView, hooks.Partings, hooks.PersonalData, hooks.Notifier):
    def view_schema(self) -> dict[str, Any]:
        return {
            "invite": shapes.Invite(allow_null=True, help_text="Duo's open invite, while waiting."),
            "invites": shapes.Invite(many=True, help_text="The open ones."),
            "code": CharField(allow_null=True, help_text="A `table`'s, for those with a seat."),
            "rematch": UUIDField(allow_null=True, help_text="The game that plays this one again."),
            "unrated_reason": ChoiceField(
                ("met_too_often", "rematch"),
                allow_null=True,
                help_text="Why the game is unrated, if its players might expect a rated one.",
            ),
        }

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        state = table.state
        if state.status == "waiting":
            sent = _sent(table)
            held = [each for each in sent if each.status_now == InviteStatus.PENDING]
            return _while_waiting(table, viewer, sent, held)
        fields = _fields(table, viewer, [], table.game.labels.get("invite_changes", 0))
        ended_with_others = state.over and len(state.terms.seats) > 1
        if ended_with_others and (opened := Rematch.objects.filter(of=table.game.pk).first()):
            fields["rematch"] = str(opened.game_id)
            fields["revision"] += opened.number
        return fields

    def replay_fields(self, then: Table, viewer: UUID) -> Json:
        if then.state.status != "waiting":
            return self.view_fields(then, viewer)
        moment = to_datetime(then.state.at)
        sent = [each for each in _sent(then) if each.created_at <= moment]
        held = [
            each
            for each in sent
            if min(each.expires_at, each.closed_at or each.expires_at) > moment
        ]
        return _while_waiting(then, viewer, sent, held)

    def at_milestone(self, table: Table) -> None:
        game, state = table.game, table.state
        by_code = state.settings.mode == "table" and state.settings.hosted
        if by_code and not game.status:
            tables.give_code(game)
        if by_code and state.over:
            TableCode.objects.filter(game=game.pk).delete()
        if game.status == "waiting" and state.status != "waiting":
            sent = Invite.objects.filter(game=game.pk)
            close_all(sent, InviteStatus.CANCELLED)
            # None can change again. Kept in the game's row, so that no move has to count them.
            if count := sent.count():
                game.labels = game.labels | {"invite_changes": 2 * count}
                game.save(update_fields=["labels"])

    def games_awaiting(self, player: Player) -> Iterable[UUID]:
        theirs = invites.invites_of(player).filter(status=InviteStatus.PENDING)
        return theirs.values_list("game", flat=True)

    def withdraw(self, player: Player) -> None:
        close_all(Invite.objects.filter(player=player), InviteStatus.DECLINED)
        close_all(Invite.objects.filter(host=player), InviteStatus.CANCELLED)

    def leave_club(self, player: Player, club_id: UUID) -> None:
        partings.leave_club(player, club_id)

    def keep_apart(self, player_id: UUID, blocked_id: UUID) -> None:
        partings.keep_apart(player_id, blocked_id)

    def export(self, player: Player) -> dict[str, Any]:
        theirs = invites.invites_of(player).order_by("created_at")
        removals = Removal.objects.filter(player=player).order_by("pk")
        return {
            "invites": [show_invite(each) for each in theirs],
            "removed_from": [*removals.values_list("game", flat=True)],
        }

    def notice_schema(self) -> dict[str, Any]:
        return {"invite": shapes.Invite()}

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[hooks.Notice]:
        theirs = Invite.objects.filter(Q(host__in=player_ids) | Q(player__in=player_ids))
        recent = theirs.filter(Q(closed_at=None) | Q(closed_at__gte=since))
        for invite in recent.shown().order_by("created_at"):
            shown = show_invite(invite)
            lapsed_at = None if shown["status"] == InviteStatus.PENDING else invite.expires_at
            closed_at = invite.closed_at or lapsed_at
            for player_id in (invite.host_id, invite.player_id):
                yield hooks.Notice(player_id, "invite", shown["id"], shown, closed_at)


def _sent(table: Table) -> list[Invite]:
    return list(Invite.objects.filter(game=table.game.pk).shown().order_by("created_at", "seat"))


def _while_waiting(table: Table, viewer: UUID, sent: list[Invite], held: list[Invite]) -> Json:
    """An invite changes twice: it is sent, and it closes, which may be by time alone."""
    invited = [show_invite(invite) | {"status": "pending"} for invite in held]
    return _fields(table, viewer, invited, changes=2 * len(sent) - len(held))


def _fields(table: Table, viewer: UUID, invited: list[Json], changes: int) -> Json:
    state = table.state
    seated = state.seat_of(str(viewer)) and not state.over
    return {
        "invite": invited[0] if invited and state.settings.mode == "duo" else None,
        "invites": invited,
        "code": table.game.labels.get("code") if seated else None,
        "rematch": None,
        "unrated_reason": table.game.labels.get("unrated_reason"),
        "revision": changes,
    }
