"""How a rule option is declared. Its check, stored form, schema and control follow from this."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Meta

Subject = Literal["deck", "bidding", "play", "scoring", "ending"]


class Option(NamedTuple):
    since: int  # the `rules_version` that brought it. A released version never changes
    subject: Subject
    label: str
    description: str
    #: Its clause in a table's sentence, by its value as JSON or else "*". `{name}` is an option's.
    says: Mapping[str, str]
    #: What other options must be while this one is off its default.
    needs: Mapping[str, Any]
    default: Any = None


def option(
    since: int,
    subject: Subject,
    label: str,
    description: str,
    *,
    says: str | Mapping[str, str],
    needs: Mapping[str, Any] | None = None,
    least: int | None = None,
    most: int | None = None,
) -> Meta:
    """An annotation for a field of `Rules`. A plain `says` is for a switch that is on."""
    clauses = {"true": says} if isinstance(says, str) else says
    declared = Option(since, subject, label, description, clauses, needs or {})
    return Meta(description=description, ge=least, le=most, extra={"option": declared})


def declared_in(rules: type) -> dict[str, Option]:
    found = {}
    for field in fields(rules):
        # One that may be none is a union, whose first member is annotated.
        form = field.type if hasattr(field.type, "__metadata__") else get_args(field.type)[0]
        found[field.name] = get_args(form)[1].extra["option"]._replace(default=field.default)
    return found
