"""`spades-api webhook add|list|rotate|remove`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from common.problems import Problem
from games.features.webhooks import operating
from games.features.webhooks.models import Webhook
from games.hooks import PUBLISHED

#: As much of an id as the admin and the logs show.
SHORT_ID = 8


class Command(BaseCommand):
    help = "Add, list or remove webhooks, or rotate a secret. Running processes need no restart."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add one, and print its secret")
        add.add_argument("url", metavar="URL")
        add.add_argument(
            "--events",
            action="append",
            metavar="A,B",
            help=f"all by default. Of: {', '.join(PUBLISHED)}",
        )
        actions.add_parser("list", help="print each one's id, state, types and URL")
        rotate = actions.add_parser("rotate", help="give one a new secret, and print it")
        rotate.add_argument("which", metavar="ID_OR_URL")
        remove = actions.add_parser("remove", help="remove one, with its messages")
        remove.add_argument("which", metavar="ID_OR_URL")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "add":
                self._add(options["url"], options["events"])
            elif action == "list":
                self._list()
            elif action == "rotate":
                self._rotate(_find(options["which"].strip()))
            else:
                operating.remove(webhook := _find(options["which"].strip()))
                self._remark(f"Removed webhook {webhook.pk}.")
        except Problem as refusal:
            raise CommandError(refusal.detail) from None

    def _add(self, url: str, events: list[str] | None) -> None:
        types = " ".join(events or ()).lower().replace(",", " ").split()
        if events and not types:
            raise CommandError("--events names no type. Leave it out to get them all.")
        webhook = operating.add(url=url, types=types)
        self.stdout.write(webhook.secret)
        self._remark(f"Added webhook {webhook.pk}.")

    def _rotate(self, webhook: Webhook) -> None:
        self.stdout.write(operating.rotate(webhook))
        self._remark(
            f"Webhook {webhook.pk} has a new secret. Give it to the receiver within "
            f"{operating.OVERLAP_HOURS} hours, when the old one stops signing."
        )

    def _list(self) -> None:
        webhooks = Webhook.objects.all()
        for each in webhooks:
            state, types = "on" if each.on_since else "off", ",".join(each.types) or "all"
            self.stdout.write(f"{each.pk}  {state:3}  {types}  {each.shown_url}")
        if not webhooks:
            self._remark("There are no webhooks.")

    def _remark(self, words: str) -> None:
        """Standard output is for scripts."""
        self.stderr.write(words, style_func=str)


def _find(which: str) -> Webhook:
    def is_meant(webhook: Webhook) -> bool:
        by_id = len(which) >= SHORT_ID and str(webhook.pk).startswith(which.lower())
        return by_id or which in (webhook.url, webhook.shown_url)

    found = list(filter(is_meant, Webhook.objects.all()))
    if not found:
        raise CommandError("No webhook has that id or URL. See `spades-api webhook list`.")
    if len(found) > 1:
        ids = ", ".join(str(each.pk) for each in found)
        raise CommandError(f"Several webhooks match. Name one by its id: {ids}.")
    return found[0]
