"""Players and clubs as the API shows them: each shape for the schema, and its function."""

from typing import Any
from uuid import UUID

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


class Me(Player):
    username = serializers.CharField(allow_null=True)
    guest = serializers.BooleanField(help_text="Whether this token is the only way in.")
    email = serializers.CharField(allow_null=True, help_text="Null until one is confirmed.")


def show_me(player: models.Player) -> dict[str, Any]:
    own = {"username": player.username, "guest": player.guest, "email": player.email}
    return show_player(player) | own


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
    current = serializers.BooleanField(help_text="Whether it is the one that is asking.")


def show_device(token: models.Token, *, current: models.Token) -> dict[str, Any]:
    signed_in = show_time(token.created_at)
    return {"id": str(token.public_id), "created_at": signed_in, "current": token == current}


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
