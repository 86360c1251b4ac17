"""The devices that are signed in to an account: one for each token."""

from functools import partial
from uuid import UUID

from clubs.accounts import accounts
from clubs.api import shapes
from clubs.api.base import Route
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of


class DevicesRoute(Route):
    tag = "account"

    @operation("list_devices", answer=page_of(shapes.Device), parameters=[PageQuery])
    def get(self) -> Json:
        """The caller's tokens, newest first."""
        show = partial(shapes.show_device, current=self.token)
        return self.page(self.player.tokens.unexpired(), show, order=("-created_at", "-public_id"))


class DeviceRoute(Route):
    tag = "account"

    @operation("sign_out_device", errors=["not_found"])
    def delete(self, device_id: UUID) -> None:
        """Revoke one token. Its streams close."""
        accounts.log_out_device(player=self.player, device_id=device_id)
