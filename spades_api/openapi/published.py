"""The schema as it is served: what generated clients need in order to outlive this version.

`schema.py` says exactly what the server does today, and the tests hold answers to that.
"""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from games.api.streams import EVENT_STREAM
from games.engine.cards import STANDARD
from spades_api.openapi.schema import COMPONENTS, Generator

Node = dict[str, Any]

#: These name the fields of `seats` and `teams`, so they cannot grow.
_FIXED = [{"$ref": COMPONENTS + name} for name in ("Seat", "Team")]
_RANKS = {
    **{"2": "TWO", "3": "THREE", "4": "FOUR", "5": "FIVE", "6": "SIX", "7": "SEVEN", "8": "EIGHT"},
    **{"9": "NINE", "T": "TEN", "J": "JACK", "Q": "QUEEN", "K": "KING", "A": "ACE"},
}
_SUITS = {"C": "CLUBS", "D": "DIAMONDS", "H": "HEARTS", "S": "SPADES"}
_CARD_NAMES = {card: f"{_RANKS[card[0]]}_OF_{_SUITS[card[1]]}" for card in STANDARD}
_CARD_NAMES |= {"BJ": "BIG_JOKER", "LJ": "LITTLE_JOKER"}


class PublishedGenerator(Generator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        schema = deepcopy(super().get_schema(request, public))
        shapes = schema["components"]["schemas"]
        operations = [each for path in schema["paths"].values() for each in path.values()]
        for name in sorted(_reached([each["responses"] for each in operations], shapes)):
            if "discriminator" in shapes[name]:
                _open_union(name, shapes)
            elif "enum" not in shapes[name]:
                shapes[name] = _with_open_enums(shapes[name], shapes)
        for shape in shapes.values():
            _describe_defaults(shape)
        shapes["Card"]["x-enum-varnames"] = [_CARD_NAMES[card] for card in shapes["Card"]["enum"]]
        for operation in operations:
            operation.setdefault("security", [])
            _allow_whole_stream(operation)
        return schema | {"servers": [{"url": "/"}]}


def _name(reference: Node) -> str:
    return str(reference["$ref"].removeprefix(COMPONENTS))


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, dict) and "$ref" in node:
        yield _name(node)
    elif isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _references(inner)


def _reached(node: Any, shapes: Node) -> set[str]:
    """The names of the shapes that `node` refers to, however indirectly."""
    found: set[str] = set()
    while new := set(_references(node)) - found:
        found |= new
        node = [shapes[name] for name in new]
    return found


def _with_open_enums(node: Node, shapes: Node) -> Node:
    """Where it has an enum, any other value of that type will do."""
    words = {key: node[key] for key in ("description",) if key in node}
    choices = node.get("oneOf") or node.get("allOf") or [node]
    first = {key: value for key, value in choices[0].items() if key not in words}
    if values := (shapes[_name(first)] if "$ref" in first else first).get("enum"):
        other: Node = {"type": "integer" if isinstance(values[0], int) else "string"}
        if first in _FIXED:
            # TypeScript keeps the few names, and so can index by them. Python still takes any.
            other["allOf"] = [first, dict(other)]
        return {"anyOf": [first, other, *choices[1:]], **words}
    opened = dict(node)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            opened[key] = _with_open_enums(node[key], shapes)
    if fields := node.get("properties"):
        opened["properties"] = {name: _with_open_enums(fields[name], shapes) for name in fields}
    return opened


def _open_union(name: str, shapes: Node) -> None:
    """Add a last member, for any tag that the others lack, with the fields that they all have."""
    union = shapes[name]
    tag, known = union["discriminator"]["propertyName"], list(union["discriminator"]["mapping"])
    first, *others = (shapes[_name(member)]["properties"] for member in union["oneOf"])
    shared: Node = {
        field: node if all(each[field] == node for each in others) else {}
        for field, node in first.items()
        if all(field in each for each in others)
    }
    shapes[f"Unknown{name}"] = {
        "type": "object",
        "description": f"Any `{tag}` that was added after this schema. Skip it.",
        "properties": shared | {tag: {"type": "string", "not": {"enum": known}}},
        "required": sorted(shared),
    }
    union["oneOf"].append({"$ref": f"{COMPONENTS}Unknown{name}"})


def _allow_whole_stream(operation: Node) -> None:
    """A client that reads a stream to its end gets text, which it must not parse as a message."""
    content = operation["responses"].get("200", {}).get("content", {})
    if stream := content.get(EVENT_STREAM):
        stream["schema"] = {"anyOf": [stream["schema"], {"type": "string"}]}


def _describe_defaults(shape: Node) -> None:
    """In words, since openapi-typescript makes a field that has a `default` required."""
    for field in shape.get("properties", {}).values():
        if "default" in field:
            sentence = f"If left out, `{json.dumps(field.pop('default'))}`."
            field["description"] = f"{field.get('description', '')} {sentence}".strip()
