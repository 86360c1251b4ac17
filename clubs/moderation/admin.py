"""The words that no new name may have."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from clubs.admin.fields import NameField
from clubs.admin.history import NamedHistory
from clubs.models import BarredWord
from clubs.moderation.reading import spelling


class WordForm(forms.ModelForm):  # type: ignore[type-arg]
    word = NameField(
        help_text="A word or a phrase. Case, accents and look-alike letters make no difference. A "
        "longer word that holds it is allowed, so add a plural by itself. Existing names stay."
    )

    def clean_word(self) -> str:
        word: str = self.cleaned_data["word"]
        if not any(map(str.isalpha, word)):
            raise forms.ValidationError("A word needs a letter.")
        for other in BarredWord.objects.exclude(pk=self.instance.pk):
            if spelling(other.word) == spelling(word):
                raise forms.ValidationError(f"The list has that already, as “{other}”.")
        return word


@admin.register(BarredWord)
class BarredWordAdmin(NamedHistory):
    grants = {
        "view": "See the words that names may not have",
        "add": "Bar a word from names",
        "delete": "Allow a barred word again",
    }
    form = WordForm
    search_fields = ("word",)
    ordering = ("word",)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def construct_change_message(self, request: HttpRequest, form: Any, *more: Any) -> Any:
        return "Barred from names."
