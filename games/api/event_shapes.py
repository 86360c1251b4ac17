"""Events, as the OpenAPI schema describes them: a union told apart by `type`."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework.serializers import CharField, DateTimeField, DictField, IntegerField, URLField

from common.api.fields import Shape
from games.api.derived import fields_of
from games.engine.events import PRIVATE_FIELDS, PUBLIC_FIELDS
from games.engine.facts import FACTS


@extend_schema_field({"type": "object", "properties": {}})
class _Empty(DictField):
    """The schema would leave out a serializer that has no fields."""


def _redacted(kind: str) -> type[Shape]:
    fields = fields_of(FACTS[kind], nullable=PRIVATE_FIELDS[kind])
    shown = {name: fields[name] for name in PUBLIC_FIELDS[kind] + PRIVATE_FIELDS[kind]}
    return type(f"{FACTS[kind].__name__}Data", (Shape,), shown)


_REDACTED = {kind: _redacted(kind) for kind in FACTS}


def _whole(kind: str) -> type[Shape]:
    fact = FACTS[kind]
    if fact.__struct_fields__ == PUBLIC_FIELDS[kind]:
        return _REDACTED[kind]
    return type(f"{fact.__name__}StoredEventData", (Shape,), fields_of(fact))


def constant(word: str) -> Any:
    """The field that tells a union's members apart."""
    kind: Any = type("Tag", (CharField,), {})
    return extend_schema_field({"type": "string", "const": word})(kind)()


def _members(union: str, data: dict[str, type[Shape]], **more: Any) -> Any:
    return {kind: _event(union, kind, shape, more) for kind, shape in data.items()}


def _event(union: str, kind: str, data: type[Shape], more: dict[str, Any]) -> type[Shape]:
    fields = {
        "seq": IntegerField(),
        "type": constant(kind),
        "at": DateTimeField(),
        "data": data() if data().fields else _Empty(),
    }
    return type(FACTS[kind].__name__ + union, (Shape,), fields | more)


_STORED_EVENTS = _members("StoredEvent", {kind: _whole(kind) for kind in FACTS}, hash=CharField())


def stored_events(**options: Any) -> Any:
    """A list of events as a record holds them."""
    return PolymorphicProxySerializer(
        "StoredEvent", _STORED_EVENTS, resource_type_field_name="type", many=True, **options
    )


_EVENTS = _members("Event", _REDACTED)


def event(*, many: bool = False) -> Any:
    """As the caller may see it."""
    return PolymorphicProxySerializer(
        "Event", _EVENTS, resource_type_field_name="type", many=many or None
    )


class EventPage(Shape):
    results = event(many=True)
    next = URLField(allow_null=True)
