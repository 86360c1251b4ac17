"""Hold real answers to the OpenAPI schema."""

import re
from contextlib import suppress
from functools import cache

import jsonschema_rs
from django.urls import Resolver404, resolve

from common.reasons import REASONS
from common.refusals import REFUSALS
from games.api.streams import EVENT_STREAM
from spades_api.openapi.schema import Generator
from tests.api.routes import route_key
from tests.support.sse import parse

TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")


@cache
def schema():
    return Generator().get_schema(public=True)


@cache
def operations():
    paths = schema()["paths"]
    return {
        route_key(method, path): paths[path][method] for path in paths for method in paths[path]
    }


def key_of(method, path):
    """The key of the route that a real request goes to, whatever its ids look like."""
    path = path.removesuffix("/")
    with suppress(Resolver404):
        path = f"/{resolve(path).route}"
    return route_key(method, path)


def shape(node):
    """The schema that `node` is, or refers to."""
    node = node.get("allOf", [node])[0]
    return schema()["components"]["schemas"][_name(node)] if "$ref" in node else node


def check_value(value, node):
    _validator(_name(node)).validate(value)


def check_answer(answer):
    """Its status, content type, error code and body are all as its operation documents them."""
    key = key_of(answer.request.method, answer.request.url.path)
    operation = operations().get(key)
    if operation is None:
        return
    answer.read()
    documented = operation["responses"].get(str(answer.status_code))
    assert documented, f"{key} is not said to answer {answer.status_code}."
    if "content" not in documented:
        assert answer.content == b""
        return
    body = documented["content"][answer.headers["content-type"]]["schema"]
    if answer.headers["content-type"] == EVENT_STREAM:
        for message in parse(answer.iter_lines()):
            check_message(message, body)
    elif "$ref" in body:
        check_value(answer.json(), body)
    if answer.is_error:
        assert f"`{answer.json()['code']}`" in documented["description"]
        check_reason(answer.json())
        for error in answer.json().get("errors", ()):
            assert tuple(error["reason_params"]) == REASONS[error["reason_code"]][1:], error


def check_reason(problem):
    """It is documented, with exactly its parameters, and a code with many causes names one."""
    reason, params = problem["reason_code"], set(problem["reason_params"])
    assert reason not in ("forbidden", "not_authenticated", "invalid_credentials"), problem
    assert params == set((REASONS | REFUSALS | {problem["code"]: ()})[reason][1:]), problem


def check_message(message, union):
    fields = {"event": message.name or "message", "data": message.data}
    check_value(fields | ({"id": str(message.id)} if message.id is not None else {}), union)


def _name(node):
    return node["$ref"].rpartition("/")[2]


@cache
def _validator(name):
    """Stricter than the published schema: no field may be undocumented, and times are exact."""
    shapes = {
        each: node | {"additionalProperties": False} if "properties" in node else node
        for each, node in schema()["components"]["schemas"].items()
    }
    root = {"$ref": f"#/components/schemas/{name}", "components": {"schemas": shapes}}
    formats = {"date-time": lambda text: bool(TIME.fullmatch(text))}
    return jsonschema_rs.Draft202012Validator(root, validate_formats=True, formats=formats)
