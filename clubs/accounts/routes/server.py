"""What this server offers, for a client to ask before it draws its sign-in page."""

from django.conf import settings
from rest_framework.serializers import BooleanField, CharField, ListField

from clubs.accounts import id_tokens
from clubs.api.base import OpenRoute
from common import roll_call
from common.api.fields import Shape
from common.api.openapi import Json, operation


class Server(Shape):
    version = CharField()
    sign_in = ListField(child=CharField(), help_text="Those open of `guest`, `password`, `oidc`.")
    email = BooleanField(help_text="Whether it sends mail, and so can reset a password.")
    oidc_issuers = ListField(child=CharField(), help_text="Those whose identity tokens it takes.")


class ServerRoute(OpenRoute):
    tag = "players"

    @operation("get_server", answer=Server)
    def get(self) -> Json:
        """This server's version, and the ways of signing in that its operator has set up."""
        offers = {"email": settings.MAIL_IS_ON, "oidc_issuers": id_tokens.issuers()}
        return {"version": roll_call.version(), "sign_in": settings.SIGN_IN, **offers}
