"""Players, their tokens and their suspensions."""

from typing import Any
from uuid import UUID

import orjson
from drf_spectacular.utils import OpenApiResponse
from rest_framework.fields import empty
from rest_framework.response import Response
from rest_framework.serializers import BooleanField, CharField, DateTimeField

from clubs import models
from clubs.api import shapes
from clubs.models import CLAIM_LENGTH, METADATA_BYTES, NOTE_LENGTH
from common.api.base import PageQuery
from common.api.fields import Body, Boolean, Integer, JsonObject, Name, Shape, Text, Time
from common.api.json import show_time
from common.api.openapi import Json, page_of
from common.problems import invalid, not_found
from games.features.service import players
from games.features.service.routes.base import ServiceRoute, reading, writing
from games.hooks import InProfile
from games.people import staff

_DAY = 86_400


class OutsideId(Text):
    """An id from another system."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=CLAIM_LENGTH, **options)

    def get_value(self, dictionary: Any) -> Any:
        """DRF would take an empty `?external_id=` for none, and so list every player."""
        return dictionary.get(self.field_name, empty)


def _metadata() -> JsonObject:
    words = f"Up to {METADATA_BYTES} bytes, which everyone sees. It replaces what was there."
    return JsonObject(METADATA_BYTES, required=False, help_text=words)


class NewPlayer(Body):
    external_id = OutsideId(help_text="Your own id for the player.")
    display_name = Name(required=False, allow_null=True)
    metadata = _metadata()


class PlayerChange(Body):
    display_name = Name(required=False)
    name_locked = Boolean(required=False)
    metadata = _metadata()
    external_id = OutsideId(
        required=False, allow_null=True, help_text="A new one takes the scope `tokens` too."
    )


class PlayersQuery(PageQuery):
    external_id = OutsideId(required=False)
    username = OutsideId(required=False)
    issuer = OutsideId(required=False, help_text="With `subject`.")
    subject = OutsideId(required=False, help_text="With `issuer`.")

    def validate(self, attrs: Json) -> Json:
        for lacking, given in (("issuer", "subject"), ("subject", "issuer")):
            if given in attrs and lacking not in attrs:
                raise invalid(lacking, f"This is required with `{given}`.", "required")
        return attrs


class NewToken(Body):
    seconds = Integer(min_value=1, max_value=3650 * _DAY, default=30 * _DAY)


class NewSuspension(Body):
    reason = Text(max_length=NOTE_LENGTH, help_text="The player can read it in their export.")
    until = Time(default=None, allow_null=True, help_text="With none, it lasts until it is lifted.")


class IssuedToken(Shape):
    token = CharField(help_text="For the player's app. Shown once.")
    expires_at = DateTimeField()


class Account(shapes.SeatedPlayer):
    """A player as the operator sees them."""

    external_id = CharField(allow_null=True)
    username = CharField(allow_null=True)
    guest = BooleanField()
    identities = shapes.Identity(many=True)
    name_locked = BooleanField()
    suspension = shapes.Suspension(allow_null=True)
    created_at = DateTimeField()

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for hook in InProfile.all():
            fields |= hook.profile_schema()
        return fields


def show_account(player: models.Player) -> Json:
    identities = sorted(player.identities.all(), key=lambda each: each.created_at)
    shown = shapes.show_player(player) | {
        "external_id": player.external_id,
        "username": player.username,
        "guest": player.guest,
        "identities": [*map(shapes.show_identity, identities)],
        "metadata": orjson.loads(player.metadata),
        "name_locked": player.name_locked,
        "suspension": shapes.show_suspension(player),
        "created_at": show_time(player.created_at),
    }
    for hook in InProfile.all():
        shown |= hook.profile_fields(player)
    return shown


def _as_it_is(route: ServiceRoute, made: UUID | None = None) -> Json:
    return show_account(route.named_player(made))


def _made_or_found(route: ServiceRoute, made: UUID | None) -> Json | Response:
    if made:
        return _as_it_is(route, made)
    found = players.matching(external_id=route.body(NewPlayer)["external_id"]).first()
    if found is None:
        raise not_found("player")
    return Response(show_account(found))


class PlayersRoute(ServiceRoute):
    writes = "players"

    @reading("find_accounts", answer=page_of(Account), parameters=[PlayersQuery])
    def get(self) -> Json:
        """The players who match every filter that is given, oldest first."""
        query = self.query(PlayersQuery)
        filters = {name: query[name] for name in query.keys() - {"limit", "cursor"}}
        found = players.matching(**filters).prefetch_related("identities")
        return self.page(found, show_account, order=("created_at", "id"))

    @writing(
        "create_account",
        body=NewPlayer,
        answer=Account,
        status=201,
        also={200: OpenApiResponse(Account, "The player who has that id already, unchanged.")},
        again=_made_or_found,
        example={"external_id": "user-17", "display_name": "Ada", "metadata": {"avatar": "🦊"}},
    )
    def post(self, body: Json) -> Json | Response:
        """Make a registered player with your own id, or get the one who has it."""
        player, change = players.find_or_make(**body)
        self.note(player, change)
        return show_account(player) if change else Response(show_account(player))


class PlayerRoute(ServiceRoute):
    writes = "players"

    @reading("get_account", answer=Account, errors=["not_found"])
    def get(self, player_id: UUID) -> Json:
        """One player."""
        return _as_it_is(self)

    @writing(
        "change_account",
        body=PlayerChange,
        answer=Account,
        again=_as_it_is,
        errors=["external_id_taken"],
        example={"metadata": {"avatar": "🦉"}},
    )
    def patch(self, player_id: UUID, body: Json) -> Json:
        """Change what is given. A lock on the name does not stop you."""
        player = self.named_player()
        if body.get("external_id") not in (None, player.external_id):
            self.require("tokens")  # since any key with that scope could then act as them
        self.note(player, players.change(player=player, by=self.program, asked=body))
        return _as_it_is(self)

    @writing("delete_account", again=lambda route, made: None)
    def delete(self, player_id: UUID) -> None:
        """Erase the account, as its owner could. A suspension or a ban outlives it."""
        player = self.named_player()
        self.note(player, staff.erase(player=player, by=self.program))


class TokensRoute(ServiceRoute):
    writes = "tokens"

    @writing(
        "issue_token",
        body=NewToken,
        answer=IssuedToken,
        status=201,
        again=None,
        example={"seconds": 3600},
    )
    def post(self, player_id: UUID, body: Json) -> Json:
        """Sign in a player who has an `external_id`. The token does all that they can."""
        player = self.named_player()
        token, expires_at, change = players.issue_token(player=player, by=self.program, **body)
        self.note(player, change)
        return {"token": token, "expires_at": show_time(expires_at)}


class SuspensionRoute(ServiceRoute):
    writes = "moderate"

    @writing(
        "suspend_player",
        body=NewSuspension,
        answer=Account,
        again=_as_it_is,
        example={"reason": "Threw three games."},
    )
    def put(self, player_id: UUID, body: Json) -> Json:
        """Take the player from their tables and the queue, and shut them out."""
        player = self.named_player()
        self.note(player, staff.suspend(player=player, by=self.program, **body))
        return _as_it_is(self)

    @writing("lift_suspension", answer=Account, again=_as_it_is)
    def delete(self, player_id: UUID) -> Json:
        """Lift the suspension, if there is one."""
        player = self.named_player()
        self.note(player, staff.lift_suspension(player=player, by=self.program))
        return _as_it_is(self)
