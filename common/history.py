"""The staff history. A service says what it changed, and whoever called it records that."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, QuerySet

from common.models import HistoryEntry


@dataclass(frozen=True)
class Program:
    """Acts as staff do, under the name of its key."""

    name: str
    is_superuser = False


class Change(NamedTuple):
    """What was done. A service gives None instead if it was so already."""

    words: str
    #: From what, to what and why.
    details: str = ""


def together(changes: Iterable[Change | str | None]) -> Change | None:
    made = [Change(each) if isinstance(each, str) else each for each in changes if each]
    words, details = (" ".join(filter(None, part)) for part in zip(*made, ("", ""), strict=True))
    return Change(words, details) if made else None


def because(reason: str) -> str:
    return f"Reason: {reason}" if reason else ""


def record(by: Any, obj: Model, change: Change | None) -> None:
    """`by` is a member of staff or a Program."""
    if change is None:
        return
    is_player = isinstance(obj, get_user_model())
    HistoryEntry.objects.create(
        **{"key_name": by.name} if isinstance(by, Program) else {"user_id": by.pk},
        content_type=ContentType.objects.get_for_model(obj),
        object_id=str(obj.pk),
        object_repr=f"Player {str(obj.pk)[:8]}" if is_player else str(obj)[:200],
        change_message=change.words,
        details=change.details,
    )


def of(model: type[Model], ids: Iterable[object]) -> QuerySet[HistoryEntry]:
    kind = ContentType.objects.get_for_model(model)
    return HistoryEntry.objects.filter(content_type=kind, object_id__in=[*map(str, ids)])
