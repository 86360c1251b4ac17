"""The two permission groups that every `migrate` leaves in place."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connections
from django.db.models.signals import post_migrate
from django.dispatch import receiver

_APPS = ("clubs", "games")
_LOOKING = ("view_club", "view_player", "view_game", "view_invite")
GROUPS = {
    "Auditors": _LOOKING,
    "Club managers": (
        *_LOOKING,
        "add_club",
        "change_club",
        "change_player",
        "delete_player",  # erase
        "change_game",  # end a table
        "change_invite",  # cancel
    ),
}


@receiver(post_migrate, sender=apps.get_app_config("games"))
def install_groups(using: str, **signal: Any) -> None:
    tables = connections[using].introspection.table_names()
    if not {Group._meta.db_table, "games_game"} <= set(tables):
        return  # only some of the apps were migrated
    # Django makes an app's permissions when its own turn comes, which may be after this.
    for label in _APPS:
        create_permissions(apps.get_app_config(label), verbosity=0, using=using)
    ours = Permission.objects.using(using).filter(content_type__app_label__in=_APPS)
    for name, codenames in GROUPS.items():
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*ours.filter(codename__in=codenames))
