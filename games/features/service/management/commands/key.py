"""`spades-api key add|list|revoke`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from rest_framework.exceptions import APIException

from common.admin.base import reason
from games.features.service import keys
from games.features.service.models import SCOPES, Key


class Command(BaseCommand):
    help = "Add, list or revoke the keys that open /api/v1/service/. It takes effect at once."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add one, and print it this once")
        add.add_argument("name", metavar="NAME", type=str.strip)
        words = f"read by default. Of: {', '.join(SCOPES)}"
        add.add_argument("--scopes", action="append", metavar="A,B", help=words)
        actions.add_parser("list", help="print each one's name, state, scopes and age")
        revoke = actions.add_parser("revoke", help="revoke one")
        revoke.add_argument("name", metavar="NAME", type=str.strip)

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "add":
                self._add(options["name"], options["scopes"] or ["read"])
            elif action == "list":
                self._list()
            else:
                self._revoke(options["name"])
        except APIException as refusal:
            raise CommandError(reason(refusal)) from None

    def _add(self, name: str, scopes: list[str]) -> None:
        key, secret = keys.add(name=name, scopes=" ".join(scopes).lower().replace(",", " ").split())
        self.stdout.write(secret)
        self._remark(f"Added the key {key}, for {', '.join(key.scopes)}. It is not shown again.")

    def _list(self) -> None:
        for key in Key.objects.all():
            state, scopes = "revoked" if key.revoked_at else "live", ",".join(key.scopes)
            self.stdout.write(f"{key}  {state}  {scopes}  {key.created_at:%Y-%m-%d}")
        if not Key.objects.exists():
            self._remark("There are no keys.")

    def _revoke(self, name: str) -> None:
        key = keys.live().filter(name=name).first() if name.isprintable() else None
        if key is None:
            raise CommandError("No live key has that name. See `spades-api key list`.")
        keys.revoke(key)
        self._remark(f"Revoked the key {key}.")

    def _remark(self, words: str) -> None:
        """Standard output is for scripts."""
        self.stderr.write(words, style_func=str)
