"""Put what is stored in today's terms: visits, identities and addresses."""

from typing import Any

import idna
from django.db import migrations
from django.db.models import Q
from django.utils import timezone

GOOGLE, BARE_GOOGLE = "https://accounts.google.com", "accounts.google.com"
INTERNATIONAL = Q(email__regex=r"[^ -~]") | Q(email__contains="xn--")


def note_visits(apps: Any, schema_editor: Any) -> None:
    """No visit has been noted so far, so any guest may have come today."""
    guests = apps.get_model("clubs", "Player").objects
    guests.filter(username=None, from_identity=False, erased_at=None).update(seen_at=timezone.now())


def mark_links(apps: Any, schema_editor: Any) -> None:
    """An identity has so far either made its account, or been linked with the password."""
    linked = apps.get_model("clubs", "Identity").objects.filter(player__from_identity=False)
    linked.update(by_password=True)


def unite_google(apps: Any, schema_editor: Any) -> None:
    """Where one person has two accounts, the row that keeps the bare name waits behind the other.

    An account with no password goes in front, since it has no other way in, and else the older.
    """
    identities = apps.get_model("clubs", "Identity").objects
    full = identities.filter(issuer=GOOGLE)
    bare = identities.filter(issuer=BARE_GOOGLE)
    bare.exclude(subject__in=full.values("subject")).update(issuer=GOOGLE)
    for subject in list(bare.values_list("subject", flat=True)):
        front, behind = sorted(
            identities.filter(issuer__in=(GOOGLE, BARE_GOOGLE), subject=subject),
            key=lambda each: (each.player.username is not None, each.created_at),
        )
        identities.filter(pk=behind.pk).delete()
        identities.filter(pk=front.pk).update(issuer=GOOGLE)
        if behind.player_id != front.player_id:
            behind.issuer = BARE_GOOGLE
            behind.save(force_insert=True)


def as_mailed(address: str) -> str:
    """The mailbox that really got the mail, which went by IDNA 2003, and so the one confirmed."""
    name, at, domain = address.rpartition("@")
    try:
        domain = domain.encode("idna").decode()
        domain = idna.decode(domain)
    except UnicodeError:
        pass  # it stays in the last form that worked
    return name + at + domain


def normalise_addresses(apps: Any, schema_editor: Any) -> None:
    """Of two accounts that prove to share a mailbox, one keeps it: an address has one player."""
    players = apps.get_model("clubs", "Player").objects
    for pk, stored in list(
        players.filter(INTERNATIONAL).order_by("created_at").values_list("pk", "email")
    ):
        email = as_mailed(stored)
        taken = players.filter(email=email).exclude(pk=pk).exists()
        players.filter(pk=pk).update(email=None if taken else email)
    codes = apps.get_model("clubs", "MailCode").objects
    for pk, stored in list(codes.filter(INTERNATIONAL).values_list("pk", "email")):
        codes.filter(pk=pk).update(email=as_mailed(stored))


class Migration(migrations.Migration):
    dependencies = [("clubs", "0007_visits_and_seen_tokens")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (note_visits, mark_links, unite_google, normalise_addresses)
    ]
