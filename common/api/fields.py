"""Strict input. DRF's own fields take `true` for 1 and "3" for 3, and drop unknown fields."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import orjson
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from common.api.paths import IdConverter
from common.problems import invalid
from common.reasons import because

NAME_LENGTH = 64

# These reverse the text that follows them, and so could disguise the rest of a page.
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Unicode counts these as letters or symbols, but they draw nothing.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")


class Shape(serializers.Serializer[Any]):
    """A JSON object, as the OpenAPI schema describes it."""


class Body(Shape):
    """A request's body. An unknown field is an error, so a misspelt option never goes unseen."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise invalid("non_field_errors", "Must be a JSON object.", "not_an_object")
        if unknown := [name for name in data if name not in self.fields]:
            known = ", ".join(self.fields) or "none"
            reason = because("unknown_field", code="unknown", fields=list(self.fields))
            detail = ErrorDetail(f"Unknown field. The fields here are: {known}.", reason)
            raise ValidationError({_printable(name): [detail] for name in unknown[:20]})
        return super().to_internal_value(data)


class Integer(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise ValidationError("Must be a whole number.")
        return data


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise ValidationError("Must be true or false.")
        return data


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise ValidationError("Must be a string.", because("not_a_string"))
        return super().to_internal_value(data)


class Name(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=NAME_LENGTH, validators=[validate_name], **options)


class JsonObject(serializers.DictField):
    """Any JSON object up to a size. It is given as compact text, which is how it is stored."""

    def __init__(self, most_bytes: int, **options: Any) -> None:
        super().__init__(**options)
        self.most_bytes = most_bytes

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValidationError("Must be a JSON object.", because("not_an_object"))
        text = b"null"
        with suppress(orjson.JSONEncodeError):
            text = orjson.dumps(data)
        if orjson.loads(text) != data:
            detail = "It holds half a surrogate pair, or a number beyond 64 bits."
            raise ValidationError(detail, because("bad_value"))
        if len(text) > self.most_bytes:
            detail = f"May be {self.most_bytes} bytes at most, as compact JSON."
            raise ValidationError(detail, because("too_many_bytes", max=self.most_bytes))
        return text.decode()


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data not in self.choices:
            reason = because("not_a_choice", code="invalid_choice", choices=list(self.choices))
            raise ValidationError(f"Must be one of: {', '.join(self.choices)}.", reason)
        return data


class Id(serializers.UUIDField):
    def to_internal_value(self, data: Any) -> Any:
        # Python's own parser also takes braces, underscores and other scripts' digits.
        if not (isinstance(data, str) and re.fullmatch(IdConverter.regex, data)):
            self.fail("invalid")
        return super().to_internal_value(data)


class Time(serializers.DateTimeField):
    """To the millisecond, as answers show it. With no offset it is UTC."""

    default_error_messages = {"invalid": "Must be a time such as 2026-01-31T19:00:00Z."}

    def to_internal_value(self, value: Any) -> datetime:
        if not (isinstance(value, str) and value.isprintable()):
            self.fail("invalid")
        moment = super().to_internal_value(value.strip().upper())
        return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


class TimeOrDay(Time):
    """For a query string. A day stands for its start in UTC, or with `day_ends` for its end."""

    def __init__(self, *, day_ends: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.day_ends = day_ends

    def to_internal_value(self, value: Any) -> datetime:
        # The + of an offset that was not escaped arrives as a space.
        text = re.sub(r"(:[\d.]+) (\d\d(:?\d\d)?)$", r"\1+\2", value.strip())
        moment = super().to_internal_value(text)
        if self.day_ends and re.fullmatch(r"\d{4}-\d\d-\d\d", text) and moment.date() < date.max:
            return moment + timedelta(days=1)
        return moment


def validate_name(name: str) -> None:
    kinds = {unicodedata.category(letter) for letter in set(name) - _BLANKS}
    if kinds & {"Cc", "Zl", "Zp"} or _DIRECTION_OVERRIDES.intersection(name):
        raise ValidationError(
            "A name cannot hold line breaks or control characters.", because("bad_character")
        )
    if kinds <= {"Cf", "Zs", "Mn"}:
        raise ValidationError(
            "A name needs at least one visible character.", because("invisible_name")
        )


def _printable(name: str) -> str:
    return name[:64] if name.isprintable() else ascii(name[:64])[1:-1]
