"""Form fields that keep to the API's rules."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.exceptions import APIException

from clubs.models import Membership, Player
from common.admin.base import as_id, reason, short_id
from common.api.fields import NAME_LENGTH, validate_name


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput(attrs={"class": "vTextField"})
        super().__init__(max_length=NAME_LENGTH, widget=widget, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if value:
                validate_name(value)
        except APIException as refusal:
            raise forms.ValidationError(reason(refusal)) from None


class PlayerField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """An active player, picked by typing a name or an id."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            Player.objects.filter(is_active=True),
            widget=_PlayerSelect(Membership._meta.get_field("player"), admin.site),
            error_messages={"invalid_choice": "There is no such active player."},
            **options,
        )

    def label_from_instance(self, obj: Player) -> str:
        return _told_apart(obj)


class _PlayerSelect(AutocompleteSelect):
    url_name = "%s:clubs_club_players"

    def optgroups(self, name: str, value: Any, attr: Any = None) -> Any:
        # Django looks up what was sent in order to show it again, and fails on a malformed id.
        return super().optgroups(name, [each for each in value if as_id(each)], attr)


class PlayerChoices(AutocompleteJsonView):
    def process_request(self, request: HttpRequest) -> Any:
        """Only ever players, whichever field the request names."""
        players = admin.site.get_model_admin(Player)
        return request.GET.get("term", ""), players, Membership._meta.get_field("player"), "id"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(is_active=True)

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        return {"id": str(obj.pk), "text": _told_apart(obj)}


def _told_apart(player: Player) -> str:
    """Display names are not unique."""
    unnamed = f"{'guest' if player.guest else 'player'} {short_id(player)}"
    return f"{player} ({player.username or unnamed})"


def staff_member(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player)
    return request.user
