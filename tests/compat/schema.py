"""What a client of an old OpenAPI schema would lose under a new one.

Only what travels counts: references are followed, so a component may be renamed or split.
"""

#: Limits on an input, and which of two values is the stricter.
_LIMITS = {
    **dict.fromkeys(("minimum", "minLength", "minItems"), max),
    **dict.fromkeys(("maximum", "maxLength", "maxItems"), min),
}


def breaks(old, new):
    """A line for each break. One in a shared component is given once, where it is first met."""
    return list(_Comparison(old, new).routes())


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self.compared = set()

    def routes(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                where = f"{method.upper()} {path}"
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self.operation(old, new, where)
                else:
                    yield f"{where} is gone"

    def operation(self, old, new, where):
        if old["operationId"] != new.get("operationId"):
            yield f"{where}: operation id {old['operationId']} is now {new.get('operationId')}"
        for way in _ways_in(old):
            if way not in _ways_in(new) and {} not in _ways_in(new):
                yield f"{where} no longer lets in {' and '.join(way) or 'everyone'}"
        yield from self.fields(_parameters(old), _parameters(new), f"{where} ", is_input=True)

        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield f"{where} body is now required"
        yield from self.content(old_body, new_body, f"{where} body", is_input=True)

        for status, answer in old["responses"].items():
            if now := new["responses"].get(status):
                at = f"{where} {status}"
                yield from self.content(answer, now, at, is_input=False)
                yield from self.fields(_headers(answer), _headers(now), f"{at} ", is_input=False)
            elif status < "400":  # a refusal that can no longer happen harms nobody
                yield f"{where} {status} is gone"

    def content(self, old, new, where, *, is_input):
        for kind, media in old.get("content", {}).items():
            if now := new.get("content", {}).get(kind):
                was, now = media["schema"], now["schema"]
                if kind == "text/event-stream" and was in now.get("anyOf", ()):
                    continue  # still text, whose messages have gained types
                yield from self.value(was, now, where, is_input=is_input)
            else:
                yield f"{where} as {kind} is gone"

    def fields(self, old, new, prefix, *, is_input):
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        kept = new.get("properties", {})
        for name, field in old.get("properties", {}).items():
            if name not in kept:
                yield f"{prefix}{name} is gone"
                continue
            if not is_input and name in was - now:
                yield f"{prefix}{name} may now be absent"
            yield from self.value(field, kept[name], prefix + name, is_input=is_input)
        if is_input:
            yield from (f"{prefix}{name} is now required" for name in sorted(now - was))

    def value(self, old, new, where, *, is_input):
        if "$ref" in old and "$ref" in new:
            pair = (repr(old), repr(new), is_input)
            if pair in self.compared:
                return
            self.compared.add(pair)
        old, new = _resolve(old, self.old), _resolve(new, self.new)

        # The server may take more types than it did, and give fewer.
        was, now = _types(old), _types(new)
        if not (was <= now if is_input else now and now <= was) and was != now:
            yield f"{where} was {_either(was)}, and is {_either(now)}"
            return
        if "format" in old and old["format"] != new.get("format"):
            yield f"{where} had the format {old['format']}, and has {new.get('format')}"
        for word in _words(old):
            if word not in _words(new):
                yield f"{where} has lost the value {word}"
        if is_input:
            yield from _stricter_input(old, new, where)

        yield from self.fields(old, new, f"{where}.", is_input=is_input)
        if "items" in old:
            yield from self.value(
                old["items"], new.get("items", {}), f"{where}[]", is_input=is_input
            )
        variants = _variants(new, self.new)
        for tag, variant in _variants(old, self.old).items():
            if tag in variants:
                yield from self.value(variant, variants[tag], f"{where}<{tag}>", is_input=is_input)
            else:
                yield f"{where}<{tag}> is gone"


def _stricter_input(old, new, where):
    for limit, stricter in _LIMITS.items():
        if limit in new and (limit not in old or stricter(old[limit], new[limit]) != old[limit]):
            yield f"{where} has a stricter {limit}, {new[limit]}"
    if "pattern" in new and new["pattern"] != old.get("pattern"):
        yield f"{where} must now match {new['pattern']}"
    if _words(new) and not _words(old):
        yield f"{where} now takes only listed values"
    if "default" in old and "default" in new and old["default"] != new["default"]:
        yield f"{where} had the default {old['default']}, and has {new['default']}"


def _resolve(node, document):
    """One flat schema, whether it was a reference, an `allOf`, or a choice of a type or null."""
    node = dict(node)
    parts = node.pop("allOf", [])
    if reference := node.pop("$ref", None):
        parts = [*parts, document["components"]["schemas"][reference.rsplit("/", 1)[1]]]
    for part in (_resolve(part, document) for part in parts):
        properties = part.get("properties", {}) | node.get("properties", {})
        required = [*part.get("required", ()), *node.get("required", ())]
        node = part | node | {"properties": properties, "required": required}

    choices = [*node.pop("oneOf", ()), *node.pop("anyOf", ())]
    if not choices:
        return node
    types = {name for choice in choices for name in _types(_resolve(choice, document))}
    choices = [choice for choice in choices if choice.get("type") != "null"]
    if len(choices) == 2 and _words(_resolve(choices[0], document)):
        choices.pop()  # an enum, and any other word: it was always an open set
    if len(choices) == 1 and "discriminator" not in node:
        return _resolve(choices[0], document) | node | {"type": sorted(types)}
    return node | {"oneOf": choices, "type": sorted(types)}


def _variants(node, document):
    """A union's members: by their tag, such as an event's `type`, or else by their JSON type."""
    field = node.get("discriminator", {}).get("propertyName")
    variants = {}
    for choice in node.get("oneOf", ()):
        flat = _resolve(choice, document)
        tags = _words(_resolve(flat["properties"][field], document)) if field else _types(flat)
        variants |= dict.fromkeys(tags, choice)
    return variants


def _types(node):
    named = node.get("type", [])
    return {named} if isinstance(named, str) else set(named)


def _either(types):
    return " or ".join(sorted(types)) or "untyped"


def _words(node):
    return [node["const"]] if "const" in node else node.get("enum", [])


def _ways_in(operation):
    """The credentials that it accepts. `{}` stands for none."""
    return operation.get("security") or [{}]


def _parameters(operation):
    return _as_object({f"{p['in']} {p['name']}": p for p in operation.get("parameters", ())})


def _headers(answer):
    return _as_object({f"header {name}": h for name, h in answer.get("headers", {}).items()})


def _as_object(named):
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }
