from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.utils.html import format_html

from clubs.admin.fields import NameField
from games.admin.permissions import in_words


class NewPlayerForm(forms.ModelForm):  # type: ignore[type-arg]
    display_name = NameField(required=False, help_text="The username, if left empty.")


class PlayerForm(forms.ModelForm):  # type: ignore[type-arg]
    display_name = NameField(show_hidden_initial=True)


class GroupsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Group) -> str:
        return format_html('{} <span class="quiet">{}</span>', obj, in_words(obj.permissions.all()))


class AccessForm(PlayerForm):
    is_staff = forms.BooleanField(
        required=False, label="Staff", help_text="May sign in to this site."
    )
    is_superuser = forms.BooleanField(
        required=False, label="Superuser", help_text="May do everything here, and appoints staff."
    )
    groups = GroupsField(
        Group.objects.order_by("name").prefetch_related("permissions"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # So that a rename on a page left open does not hand back access that was taken away.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> dict[str, Any] | None:
        asked = self.cleaned_data
        if (asked.get("is_superuser") or asked.get("groups")) and not asked.get("is_staff"):
            self.add_error("is_staff", "A superuser or a group's member has to be staff too.")
        return super().clean()
