"""Reasons for the errors that DRF's own fields raise."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail

from common.reasons import Reason, because

#: What a field's `invalid` means. A subclass comes before its base.
_UNREADABLE = (
    (serializers.IntegerField, "not_an_integer"),
    (serializers.BooleanField, "not_a_boolean"),
    (serializers.UUIDField, "not_an_id"),
    (serializers.DateTimeField, "not_a_time"),
)


def with_reasons(detail: Any, field: Any) -> Any:
    """A ValidationError's `detail`, with a Reason for each code. `field` is what raised it."""
    if isinstance(detail, dict):
        return {name: with_reasons(inner, _part(field, name)) for name, inner in detail.items()}
    if isinstance(detail, list):
        return [with_reasons(inner, field) for inner in detail]
    if isinstance(detail.code, Reason):
        return detail
    return ErrorDetail(detail, _reason(detail.code, field))


def _part(field: Any, name: str | int) -> Any:
    if isinstance(field, serializers.Serializer):
        return field.fields.get(str(name))
    return getattr(field, "child", None)


def _reason(code: str, field: Any) -> Reason:
    match code:
        case "required" | "null" | "blank" | "not_a_list":
            return because(code, code=code)
        case "min_value":
            return because("too_low", code=code, min=field.min_value)
        case "max_value":
            return because("too_high", code=code, max=field.max_value)
        case "max_length":
            many = isinstance(field, serializers.ListField)
            return because("too_many" if many else "too_long", code=code, max=field.max_length)
        case "max_string_length":
            return because("too_long", code=code, max=field.MAX_STRING_LENGTH)
        case "null_characters_not_allowed" | "surrogate_characters_not_allowed":
            return because("bad_character", code=code)
    fitting = (reason for kind, reason in _UNREADABLE if isinstance(field, kind))
    return because(next(fitting, "invalid"), code=code)
