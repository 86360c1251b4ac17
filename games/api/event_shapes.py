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


def _union(name: str, data: dict[str, type[Shape]], **more: Any) -> Any:
    members: Any = {kind: _event(name, kind, shape, more) for kind, shape in data.items()}
    return PolymorphicProxySerializer(name, members, resource_type_field_name="type", many=True)


def _event(union: str, kind: str, data: type[Shape], more: dict[str, Any]) -> type[Shape]:
    tag: Any = extend_schema_field({"type": "string", "const": kind})(type("Tag", (CharField,), {}))
    fields = {
        "seq": IntegerField(),
        "type": tag(),
        "at": DateTimeField(),
        "data": data() if data().fields else _Empty(),
    }
    return type(FACTS[kind].__name__ + union, (Shape,), fields | more)


def stored_events() -> Any:
    """A list of events as a record holds them."""
    return _union("StoredEvent", {kind: _whole(kind) for kind in FACTS}, hash=CharField())


class EventPage(Shape):
    results = _union("Event", _REDACTED)
    next = URLField(allow_null=True)
