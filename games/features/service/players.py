"""Players by the operator's own ids."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from clubs.accounts import accounts, claims
from clubs.accounts.id_tokens import spellings_of
from clubs.models import Player
from clubs.moderation import sanctions
from common.api.json import show_time
from common.db import write_transaction
from common.history import Change, Program, together
from common.problems import Problem
from games.people import staff


def known() -> QuerySet[Player]:
    return Player.objects.filter(erased_at=None)


def matching(
    *, external_id: str = "", username: str = "", issuer: str = "", subject: str = ""
) -> QuerySet[Player]:
    found = known().filter(external_id=external_id) if external_id else known()
    if username:
        found = found.alias(folded=Lower("username")).filter(folded=username.lower())
    if issuer:
        found = found.filter(
            identities__issuer__in=spellings_of(issuer), identities__subject=subject
        )
    return found


def find_or_make(
    *, external_id: str, display_name: str | None = None, metadata: str = "{}"
) -> tuple[Player, Change | None]:
    if found := _holders(external_id).first():
        return found, None
    with write_transaction():
        if not _is_free(external_id):
            return _holders(external_id).get(), None
        player = accounts.new_player("registered")
        accounts.choose_name(player, display_name)
        player.external_id, player.metadata, player.from_identity = external_id, metadata, True
        player.save()
        sanctions.inherit(player)
    return player, Change("Added.")


def change(*, player: Player, by: Program, asked: dict[str, Any]) -> Change | None:
    with staff.managing(player, by) as player:
        made = []
        if "display_name" in asked:
            made.append(staff.rename(player=player, display_name=asked["display_name"], by=by))
        if "name_locked" in asked:
            made.append(staff.lock_name(player=player, locked=asked["name_locked"], by=by))
        if asked.get("metadata", player.metadata) != player.metadata:
            Player.objects.filter(pk=player.pk).update(metadata=asked["metadata"])
            made.append(Change("Metadata changed."))
        if asked.get("external_id", player.external_id) != player.external_id:
            made.append(_set_external_id(player, asked["external_id"]))
        return together(made)


def issue_token(*, player: Player, seconds: int, by: Program) -> tuple[str, datetime, Change]:
    with staff.managing(player, by) as player:
        if player.external_id is None:
            detail = "Only a player who has an `external_id` is given tokens."
            raise Problem("forbidden", detail, "no_external_id")
        if not player.is_active:
            raise Problem("forbidden", "Staff have deactivated this account.", "account_closed")
        now = timezone.now()
        player.tokens.filter(expires_at__lte=now).delete()
        expires_at = now + timedelta(seconds=seconds)
        given = Change(f"Given a token until {show_time(expires_at)}.")
        return accounts.issue_token(player, expires_at), expires_at, given


def _set_external_id(player: Player, external_id: str | None) -> Change:
    if external_id and not _is_free(external_id):
        raise Problem("external_id_taken", "Another player has that `external_id`.")
    sanctions.leave_traces(player)
    details = f"From “{player.external_id or ''}” to “{external_id or ''}”."
    player.external_id, player.from_identity = external_id, True
    player.save(update_fields=["external_id", "from_identity"])
    sanctions.inherit(player)
    return Change("External id changed.", details)


def _holders(external_id: str) -> QuerySet[Player]:
    return Player.objects.filter(external_id=external_id)


def _is_free(external_id: str) -> bool:
    return claims.is_free(f"external id {external_id}", _holders(external_id))
