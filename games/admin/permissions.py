"""What each permission allows here, and the two groups that a new site starts with."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connections, transaction
from django.db.models.signals import post_migrate
from django.dispatch import receiver

APPS = ("clubs", "games", "lobby", "ratings", "tournaments")
#: Django makes other permissions too, which allow nothing here.
ALLOWS = {
    "view_club": "See clubs and their members",
    "add_club": "Found clubs",
    "change_club": "Edit, archive and reopen clubs, with their members, bans and join codes",
    "view_player": "See players",
    "add_player": "Add players",
    "change_player": "Rename, deactivate and sign out players, and issue reset links",
    "delete_player": "Erase players",
    "view_game": "See, replay, audit and download games",
    "change_game": "End games, set damaged ones aside and bring them back",
    "view_invite": "See invites",
    "change_invite": "Cancel invites",
    "view_report": "See reports",
    "change_report": "Dismiss reports, and act on them if allowed to change players",
    "view_ticket": "See the queue",
    "view_rating": "See ratings",
    "view_tournament": "See tournaments",
    "view_entrant": "See the entrants of tournaments",
    "change_entrant": "Strike entrants from the standings",
}
_LOOKING = (
    *("view_club", "view_player", "view_game", "view_invite"),
    *("view_report", "view_ticket", "view_rating", "view_tournament", "view_entrant"),
)
GROUPS = {
    "Auditors": _LOOKING,
    "Club managers": (
        *_LOOKING,
        *("add_club", "change_club", "change_player", "delete_player"),
        *("change_game", "change_invite", "change_report", "change_entrant"),
    ),
}


def in_words(permissions: Iterable[Permission]) -> str:
    held = {permission.codename for permission in permissions}
    return " ".join(f"{words}." for name, words in ALLOWS.items() if name in held) or "Nothing."


@receiver(post_migrate, sender=apps.get_app_config("games"))
def install_groups(using: str, **signal: Any) -> None:
    """Grant each permission once, as it is made, so that an operator's later choice stays."""
    tables = connections[using].introspection.table_names()
    if not {Group._meta.db_table, "games_game"} <= set(tables):
        return  # only some of the apps were migrated
    ours = Permission.objects.using(using).filter(content_type__app_label__in=APPS)
    groups = Group.objects.using(using)
    with transaction.atomic(using):
        known = set(ours.values_list("codename", flat=True))
        # Django would make them only after this, as the admin is installed before `auth`.
        for label in APPS:
            create_permissions(apps.get_app_config(label), verbosity=0, using=using)
        if "view_game" not in known:  # a new site
            known.clear()
            for name in GROUPS:
                groups.get_or_create(name=name)
        for group in groups.filter(name__in=GROUPS):
            group.permissions.add(*ours.filter(codename__in={*GROUPS[group.name]} - known))
