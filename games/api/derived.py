"""Serializer fields made from the engine's typed definitions, for the schema."""

from collections.abc import Container
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from msgspec import Meta, Struct, structs
from rest_framework import serializers

from clubs.api.shapes import Player, SeatedPlayer
from common.api.fields import Shape
from games.engine import rules
from games.engine.cards import ALL_CARDS
from games.engine.codec import options_of
from games.engine.facts import HandScored

_PLAIN = {bool: serializers.BooleanField, int: serializers.IntegerField, str: serializers.CharField}
_shapes: dict[str, type[Shape]] = {}


def shape_of(definition: type) -> type[Shape]:
    about = definition.__doc__ if is_typeddict(definition) else None
    return _named(definition.__name__, fields_of(definition) | {"__doc__": about})


def rules_shape() -> type[Shape]:
    return _named("Rules", fields_of(rules.Rules))


def fields_of(
    definition: type, optional: Container[str] = (), nullable: Container[str] = ()
) -> dict[str, Any]:
    """Of a Struct, a TypedDict or a dataclass."""
    if issubclass(definition, Struct) and definition.__struct_config__.omit_defaults:
        optional = [field.name for field in structs.fields(definition) if not field.required]
    return {
        name: _field(form, required=name not in optional, allow_null=name in nullable)
        for name, form in get_type_hints(definition, include_extras=True).items()
        if get_origin(form) is not ClassVar and not name.startswith("_")
    }


def _named(name: str, fields: dict[str, Any]) -> type[Shape]:
    """The schema wants one class for each name."""
    if name not in _shapes:
        _shapes[name] = type(name, (Shape,), fields)
    return _shapes[name]


def _field(
    form: Any, *, kind: str = "", name: str = "", partial: bool = False, **options: Any
) -> Any:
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
    if origin in (tuple, list):
        item = _field(parts[0])
        if isinstance(item, Shape):
            return type(item)(many=True, **options)
        return serializers.ListField(child=item, **options)
    if origin is dict:
        fields = {key: _field(parts[1], required=not partial) for key in get_args(parts[0])}
        return _named(name, fields)(**options)
    return (_PLAIN.get(form) or shape_of(form))(**options)


def _of_kind(kind: str, words: tuple[str, ...], options: dict[str, Any]) -> Any:
    match kind:
        case "card":
            return serializers.ChoiceField(ALL_CARDS, **options)
        case "level":
            options = {"help_text": "A bot level, as in `GET /bot-levels`."} | options
            return serializers.CharField(**options)
        case "uuid":
            return serializers.UUIDField(**options)
        case "time":
            return serializers.DateTimeField(**options)
        case "player":
            return Player(**options)
        case "seated player":
            return SeatedPlayer(**options)
        case "bid":
            return shape_of(rules.Bid)(**options)
        case "scoresheet row":
            public = {name: each for name, each in fields_of(HandScored).items() if name != "seed"}
            return _named("ScoresheetRow", public)(**options)
        case "every rule":
            return rules_shape()(**options)
        case "rules":
            # A game's first event holds only the options of its `rules_version`.
            later = rules.OPTIONS.keys() - set(options_of(1))
            return _named("StoredRules", fields_of(rules.Rules, later))(**options)
    listed = ", ".join(f"`{word}`" for word in words)
    return serializers.CharField(help_text=f"One of {listed}. More may be added.", **options)
