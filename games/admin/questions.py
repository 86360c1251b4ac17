"""What a confirmation asks before it acts."""

from datetime import datetime, timedelta

from django import forms
from django.utils import timezone

from clubs.models import NOTE_LENGTH

_SPANS = {"1": "A day", "3": "Three days", "7": "A week", "30": "30 days", "": "Until it is lifted"}


class Why(forms.Form):
    reason = forms.CharField(max_length=NOTE_LENGTH, help_text="It goes in the history.")


class PerhapsWhy(forms.Form):
    reason = forms.CharField(
        max_length=NOTE_LENGTH, required=False, help_text="Optional. It goes in the history."
    )


class Suspending(forms.Form):
    until = forms.ChoiceField(label="For", choices=_SPANS, required=False, initial="7")
    reason = forms.CharField(
        max_length=NOTE_LENGTH, help_text="The player can read it in their export."
    )

    def clean_until(self) -> datetime | None:
        days = self.cleaned_data["until"]
        return timezone.now() + timedelta(days=int(days)) if days else None
