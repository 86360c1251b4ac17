"""Players and clubs as the API shows them: each shape for the schema, and its function."""

from typing import Any
from uuid import UUID

import orjson
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from clubs import models
from common.api.fields import Shape
from common.api.json import show_time


class Player(Shape):
    id = serializers.UUIDField()
    display_name = serializers.CharField(allow_null=True, help_text="Null once erased.")
    tag = serializers.CharField(help_text="Four characters that tell two of one name apart.")


def show_named(player_id: UUID | str, name: str | None) -> dict[str, Any]:
    shown_id = str(player_id)
    return {"id": shown_id, "display_name": name or None, "tag": models.tag_of(shown_id)}


def show_player(player: models.Player) -> dict[str, Any]:
    return show_named(player.pk, player.display_name)


def metadata_field() -> serializers.DictField:
    return serializers.DictField(help_text="What the operator has attached, such as an `avatar`.")


class SeatedPlayer(Player):
    metadata = metadata_field()


class Suspension(Shape):
    reason = serializers.CharField()
    since = serializers.DateTimeField()
    until = serializers.DateTimeField(allow_null=True, help_text="Null if it has no end.")


def show_suspension(player: models.Player) -> dict[str, Any] | None:
    if not (player.suspended and player.suspended_at):
        return None
    until = player.suspended_until and show_time(player.suspended_until)
    since = show_time(player.suspended_at)
    return {"reason": player.suspension_reason, "since": since, "until": until}


class Me(Player):
    metadata = metadata_field()
    name_locked = serializers.BooleanField(help_text="Whether staff have locked the name.")
    username = serializers.CharField(allow_null=True)
    guest = serializers.BooleanField(help_text="Whether this token is the only way in.")
    email = serializers.CharField(allow_null=True, help_text="Null until one is confirmed.")


def show_me(player: models.Player) -> dict[str, Any]:
    own = {"username": player.username, "guest": player.guest, "email": player.email}
    set_for_them = {"metadata": orjson.loads(player.metadata), "name_locked": player.name_locked}
    return show_player(player) | own | set_for_them


class Identity(Shape):
    id = serializers.UUIDField()
    issuer = serializers.CharField()
    subject = serializers.CharField(help_text="The player's id at the issuer.")
    created_at = serializers.DateTimeField()


def show_identity(identity: models.Identity) -> dict[str, Any]:
    return {
        "id": str(identity.pk),
        "issuer": identity.issuer,
        "subject": identity.subject,
        "created_at": show_time(identity.created_at),
    }


class SignIn(Shape):
    token = serializers.CharField(help_text="Shown once. It lasts until it is revoked.")
    player = Me()


class SignInAfterReset(SignIn):
    unlinked = Identity(many=True, help_text="The identities that the reset removed.")


def show_sign_in(player: models.Player, token: str) -> dict[str, Any]:
    return {"token": token, "player": show_me(player)}


class Device(Shape):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField(help_text="When it signed in.")
    expires_at = serializers.DateTimeField(allow_null=True, help_text="Null if it never does.")
    current = serializers.BooleanField(help_text="Whether it is the one that is asking.")


def show_device(token: models.Token, *, current: models.Token) -> dict[str, Any]:
    return {
        "id": str(token.public_id),
        "created_at": show_time(token.created_at),
        "expires_at": token.expires_at and show_time(token.expires_at),
        "current": token == current,
    }


@extend_schema_serializer(component_name="Ticket")
class StreamTicket(Shape):
    ticket = serializers.CharField()
    expires_at = serializers.DateTimeField()


class ClubName(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()


class Club(ClubName):
    role = serializers.ChoiceField(models.Role.values, help_text="The caller's.")
    join_code = serializers.CharField(allow_null=True, help_text="Null for a plain member.")


def show_club(membership: models.Membership) -> dict[str, Any]:
    club = membership.club
    return {
        "id": str(club.pk),
        "name": club.name,
        "role": str(membership.role),
        "join_code": club.join_code if membership.at_least(models.Role.ADMIN) else None,
    }


class Member(Shape):
    player = Player()
    role = serializers.ChoiceField(models.Role.values)


def show_member(membership: models.Membership) -> dict[str, Any]:
    return {"player": show_player(membership.player), "role": str(membership.role)}


class Ban(Shape):
    player = Player()


def show_ban(ban: models.Ban) -> dict[str, Any]:
    return {"player": show_player(ban.player)}


class Block(Shape):
    player = Player()


def show_block(block: models.Block) -> dict[str, Any]:
    return {"player": show_player(block.blocked)}
