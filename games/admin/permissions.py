"""What each permission allows here, and the two groups that a new site starts with."""

from collections.abc import Callable, Iterable
from typing import Any

from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connections, transaction
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from common.admin.links import all_pages

#: Whether each group starts with a permission.
GROUPS: dict[str, Callable[[str], bool]] = {
    "Auditors": lambda codename: codename.startswith("view_"),
    "Club managers": lambda codename: codename != "add_player",
}


def allowed() -> dict[str, str]:
    """By codename, from each page's `grants`. Django's other permissions allow nothing here."""
    return {
        get_permission_codename(action, pages.opts): words
        for pages in all_pages()
        for action, words in getattr(pages, "grants", {}).items()
    }


def app_labels() -> set[str]:
    return {pages.opts.app_label for pages in all_pages() if hasattr(pages, "grants")}


def in_words(permissions: Iterable[Permission]) -> str:
    held = {permission.codename for permission in permissions}
    return " ".join(f"{words}." for name, words in allowed().items() if name in held) or "Nothing."


@receiver(post_migrate, sender=apps.get_app_config("games"))
def install_groups(using: str, **signal: Any) -> None:
    """Grant each permission once, as it is made, so that an operator's later choice stays."""
    tables = connections[using].introspection.table_names()
    if not {Group._meta.db_table, "games_game"} <= set(tables):
        return  # only some of the apps were migrated
    ours = Permission.objects.using(using).filter(content_type__app_label__in=app_labels())
    groups = Group.objects.using(using)
    with transaction.atomic(using):
        known = set(ours.values_list("codename", flat=True))
        # Django would make them only after this, as the admin is installed before `auth`.
        for label in sorted(app_labels()):
            create_permissions(apps.get_app_config(label), verbosity=0, using=using)
        if "view_game" not in known:  # a new site
            known.clear()
            for name in GROUPS:
                groups.get_or_create(name=name)
        for group in groups.filter(name__in=GROUPS):
            theirs = filter(GROUPS[group.name], allowed().keys() - known)
            group.permissions.add(*ours.filter(codename__in=list(theirs)))
