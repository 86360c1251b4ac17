"""Bad input on every route: a 4xx that names the cause, and nothing stored.

The fields and parameters come from the schema, so a new one is tried without a new test.
"""

import json
from urllib.parse import quote

import pytest

from tests.api.contract import operations, shape
from tests.api.routes import ROUTES
from tests.api.world import everything_stored

UNREADABLE = [
    (b'{"a": ', "not valid JSON"),
    (b"a=1&b=2", "not valid JSON"),
    (b'{"a": "\x00"}', "not valid JSON"),
    (b'{"a": "\xff"}', "utf-8"),
    (b'{"a": NaN}', "NaN"),
    (b'{"\\ud800": 1, "\\ud800": 2}', "twice"),
    (b'{"a": %s}' % (b"9" * 5000), "digits"),
    (b"[]", "JSON object"),
    (b"null", "JSON object"),
    (b"[" * 60_000, "nested"),
    (b'{"a":' * 17 + b"1" + b"}" * 17, "nested"),
]
WRONG = {
    "string": [True, 3, ["a"], {}, "a\x00", "a\ud800", "x" * 1000],
    "integer": [True, "3", 1.5, [3], {}, "\ud800"],
    "boolean": [1, "true", [], {}],
    "array": [True, "AS", {}],
    "object": [True, "rules", []],
}
NOT_IN_A_QUERY = ["%00", "%ED%A0%80", "%FF", "nonsense", "-1", "1.5", "x" * 5000]


def wrong_bodies(good, node, prefix=""):
    """Each body that is `good` but for one field, with that field's name."""
    yield good | {"joker": True}, f"{prefix}joker"
    yield good | {"\ud800\x00": 1}, prefix + r"\ud800\x00"
    for name in node.get("required", []):
        yield {each: good[each] for each in good if each != name}, prefix + name
    for name, field in node.get("properties", {}).items():
        if "oneOf" in field:  # a named enum, or null
            field = {"type": ["string", "null"]}
        field = shape(field)
        nullable = isinstance(field["type"], list)
        values = WRONG[field["type"][0] if nullable else field["type"]] + [None] * (not nullable)
        if field.get("maxLength", 0) >= 1000:
            values = [each * 20 if each == "x" * 1000 else each for each in values]
        values += [10**30, -(10**30)] if "maximum" in field else []
        yield from ((good | {name: value}, prefix + name) for value in values)
        if field["type"] == "object":
            for inner, path in wrong_bodies({}, field, f"{name}."):
                yield good | {name: inner}, path


def named_fields(answer):
    problem = answer.json()
    assert (answer.status_code, problem.get("code")) == (400, "invalid"), answer.request.content
    assert all(
        f"{each['field']}: {each['detail']}" in problem["detail"] for each in problem["errors"]
    )
    assert "invalid" not in [each["reason_code"] for each in problem["errors"]], problem
    return {each["field"] for each in problem["errors"]}


@pytest.mark.parametrize("row", [row for row in ROUTES if row.method != "GET"], ids=str)
def test_a_bad_body(world, row):
    method, path, good = row.request(world)
    content = operations()[row.key].get("requestBody", {}).get("content")
    node = shape(content["application/json"]["schema"]) if content else {}
    before = everything_stored()

    for body, cause in UNREADABLE:
        problem = world.owner.send(method, path, content=body).json()
        assert (problem["status"], problem["code"]) == (400, "malformed"), body[:40]
        assert cause in problem["detail"]
    for body, field in wrong_bodies(good or {}, node):
        assert named_fields(world.owner.send(method, path, content=json.dumps(body))) == {field}
    assert world.owner.refusal(method, path, content=b" " * 65_537) == (413, "too_large")

    assert everything_stored() == before


def parameters(row, place):
    every = operations()[row.key].get("parameters", [])
    return [each["name"] for each in every if each["in"] == place]


@pytest.fixture
def requests(world):
    """A good request to each route. None of them may have changed anything by the test's end."""
    good = [(row, *row.request(world)) for row in ROUTES]
    before = everything_stored()
    yield good
    assert everything_stored() == before


def test_a_bad_query_string(world, requests):
    for row, method, path, body in requests:
        for name in parameters(row, "query"):
            for text in NOT_IN_A_QUERY:
                answer = world.owner.send(method, f"{path}?{name}={text}", body)
                assert named_fields(answer) == {name}, (row, text)


def test_an_odd_query_string_breaks_no_reading_route(world, requests):
    for row, method, path, _ in requests:
        if method == "GET" and parameters(row, "query"):
            odd = "&".join(f"{name}[0]a=1" for name in parameters(row, "query"))
            answer = world.owner.send(method, f"{path}?{odd}&%00=%FF&format=xml&&=")
            assert answer.status_code == 200, row
            assert world.owner.refusal(method, f"{path}?{'a&' * 1001}") == (400, "malformed")


def test_a_bad_id_in_a_path(world, requests):
    for row, method, _, body in requests:
        for text in ["nonsense", "\x00", "é", "0" * 36, "9" * 5000] if "{" in row.path else []:
            path = row.path[: row.path.rindex("{")] + quote(text) + row.path.rpartition("}")[2]
            assert world.owner.refusal(method, path.format_map(world), body) == (404, "not_found")


@pytest.mark.parametrize("header", ["Bearer", "Bearer x", "Basic YTpi", "Bearer \xff", "x" * 9000])
def test_a_bad_authorization_header(nobody, header):
    answer = nobody.send("GET", "/me", headers={"Authorization": header.encode("latin-1")})

    assert (answer.status_code, answer.json()["code"]) == (401, "not_authenticated")
    assert answer.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("ticket", ["", "x", "a:b:c", "%00:%FF:%ED%A0%80"])
def test_a_bad_ticket(nobody, ticket):
    assert nobody.refusal("GET", f"/me/stream?ticket={ticket}") == (401, "not_authenticated")


def test_a_bad_header_of_a_routes_own(world, requests):
    for row, method, path, body in requests:
        for name in parameters(row, "header"):
            if name == "Prefer":
                continue  # RFC 7240 has a server ignore a preference that it does not know.
            for text in (b"\xe9", b"a\x00", b"9" * 5000):
                answer = world.owner.send(method, path, body, headers={name: text})
                if name == "If-None-Match":
                    assert answer.status_code == 200
                else:
                    assert named_fields(answer) == {name}


def test_a_body_may_be_64_kib_and_start_with_a_byte_order_mark(ada):
    body = '\ufeff{"name": "Friday"}'.encode().ljust(65_536)

    assert ada.send("POST", "/clubs", content=body).status_code == 201
