"""Serializer fields made from the engine's typed definitions, for the schema."""

from collections.abc import Container
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct, structs
from rest_framework import serializers

from common.api.fields import Shape
from games.bots.levels import LEVELS
from games.engine import rules
from games.engine.cards import ALL_CARDS
from games.engine.codec import options_of

_PLAIN = {bool: serializers.BooleanField, int: serializers.IntegerField, str: serializers.CharField}
_shapes: dict[str, type[Shape]] = {}


def fields_of(definition: type[Struct], nullable: Container[str] = ()) -> dict[str, Any]:
    required = [field.name for field in structs.fields(definition) if field.required]
    omits = definition.__struct_config__.omit_defaults
    return _fields(definition, required if omits else definition.__struct_fields__, nullable)


def shape_of(definition: type[Struct]) -> type[Shape]:
    return _named(definition.__name__, fields_of(definition))


def rules_shape() -> type[Shape]:
    return _named("Rules", _fields(rules.Rules, options_of(rules.RULES_VERSION)))


def _fields(
    definition: type, required: Container[str], nullable: Container[str] = ()
) -> dict[str, Any]:
    forms = get_type_hints(definition, include_extras=True)
    names = definition.__match_args__  # type: ignore[attr-defined]
    return {
        name: _field(forms[name], required=name in required, allow_null=name in nullable)
        for name in names
    }


def _named(name: str, fields: dict[str, Any]) -> type[Shape]:
    """The schema wants one class for each name."""
    if name not in _shapes:
        _shapes[name] = type(name, (Shape,), fields)
    return _shapes[name]


def _field(form: Any, *, kind: str = "", name: str = "", **options: Any) -> Any:
    origin, parts = get_origin(form), get_args(form)
    if origin is Annotated:
        for meta in (part for part in parts if isinstance(part, Meta)):
            options |= {key: value for key, value in (meta.extra or {}).items() if key != "option"}
            if meta.description:
                options["help_text"] = meta.description
        return _field(parts[0], **options)
    if kind:
        return _of_kind(kind, parts, options)
    if origin in (Union, UnionType):
        [value] = [part for part in parts if part is not NoneType]
        options["allow_null"] = True
        return _field(value, **options)
    if origin is Literal:
        return serializers.ChoiceField(parts, **options)
    if origin is tuple:
        return serializers.ListField(child=_field(parts[0]), **options)
    if origin is dict:
        return _named(name, {key: _field(parts[1]) for key in get_args(parts[0])})(**options)
    return shape_of(form)(**options) if issubclass(form, Struct) else _PLAIN[form](**options)


def _of_kind(kind: str, words: tuple[str, ...], options: dict[str, Any]) -> Any:
    match kind:
        case "card":
            return serializers.ChoiceField(ALL_CARDS, **options)
        case "level":
            return serializers.ChoiceField(list(LEVELS), **options)
        case "uuid":
            return serializers.UUIDField(**options)
        case "rules":
            # A game's first event holds only the options of its `rules_version`.
            return _named("StoredRules", _fields(rules.Rules, options_of(1)))(**options)
    listed = ", ".join(f"`{word}`" for word in words)
    return serializers.CharField(help_text=f"One of {listed}. More may be added.", **options)
