"""Permission groups, for superusers alone: whoever edits a group can grant themselves anything."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from clubs.admin.history import NamedHistory
from common.admin.base import superusers
from games.admin.permissions import allowed, app_labels, in_words

admin.site.unregister(Group)


class PermissionsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Permission) -> str:
        return f"{allowed().get(obj.codename, 'Allows nothing here')} | {obj.name}"


class GroupForm(forms.ModelForm):  # type: ignore[type-arg]
    permissions = PermissionsField(
        Permission.objects.none(),
        required=False,
        widget=FilteredSelectMultiple("permissions", is_stacked=True),
        help_text="Whoever may change a thing may also see it. Only a superuser changes staff.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        useful = Q(content_type__app_label__in=app_labels(), codename__in=allowed())
        held = Q(pk__in=[each.pk for each in self.initial.get("permissions", ())])
        field: Any = self.fields["permissions"]
        field.queryset = Permission.objects.filter(useful | held)


@admin.register(Group)
class GroupAdmin(NamedHistory, auth_admin.GroupAdmin):
    form = GroupForm
    list_display = ("name", "allows")
    has_view_permission = has_add_permission = superusers
    has_change_permission = has_delete_permission = superusers

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        groups: QuerySet[Group] = super().get_queryset(request)
        return groups.prefetch_related("permissions")

    def allows(self, group: Group) -> str:
        return in_words(group.permissions.all())

    def construct_change_message(self, request: HttpRequest, form: Any, *more: Any) -> Any:
        before = set(form.initial.get("permissions", ()))
        after = set(form.cleaned_data["permissions"])
        changes = {"Granted": after - before, "Withdrew": before - after}
        said = [f"{verb}: {in_words(these)}" for verb, these in changes.items() if these]
        if "name" in form.changed_data:
            said.insert(0, f"Named “{form.cleaned_data['name']}”.")
        return " ".join(said)
