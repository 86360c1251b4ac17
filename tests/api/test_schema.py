"""The OpenAPI schema itself. Real answers are held to it in every other test: see conftest."""

import json

import httpx
import pytest
from django.core.management import call_command
from jsonschema_rs import ValidationError, is_valid

from common.problems import CODES
from games.api.streams import EVENT_STREAM
from games.engine.events import PUBLIC_FIELDS
from spades_api.openapi.published import PublishedGenerator
from tests.api.contract import check_answer, check_value, operations, schema, shape
from tests.api.routes import ROUTES
from tests.api.world import to_bid
from tests.support.operator import with_key
from tests.support.play import play_until
from tests.support.sse import parse


def contents(operation):
    parts = [operation.get("requestBody", {}), *operation["responses"].values()]
    bodies = [each for part in parts for each in part.get("content", {}).items()]
    return [content for kind, content in bodies if kind != EVENT_STREAM]


def test_the_schema_is_valid_has_no_warnings_and_is_what_is_served(nobody, tmp_path):
    file = tmp_path / "schema.json"
    options = {"validate": True, "fail_on_warn": True, "format": "openapi-json"}

    call_command("spectacular", file=str(file), **options)

    assert nobody.get("http://testserver/api/schema") == json.loads(file.read_text())


@pytest.mark.once
def test_the_published_schema_takes_new_words_in_answers_but_not_in_requests():
    published = PublishedGenerator().get_schema(public=True)["components"]
    view, page = (published["schemas"][name]["examples"][0] for name in ("GameView", "EventPage"))

    def fits(name, value):
        return is_valid({"$ref": f"#/components/schemas/{name}", "components": published}, value)

    assert fits("GameView", view | {"mode": "new", "phase": "new", "trumps": ["new"]})
    assert fits("EventPage", page)
    assert fits("Event", page["results"][0] | {"type": "new", "data": {}})
    assert not fits("Event", page["results"][0] | {"data": {}})
    assert not fits("GameView", view | {"mode": None})
    assert not fits("NewGame", {"mode": "new"})


def test_every_operation_is_named_tagged_and_described():
    every = operations().values()

    assert len({operation["operationId"] for operation in every}) == len(every)
    described = {tag["name"] for tag in schema()["tags"]}
    assert {tag for operation in every for tag in operation["tags"]} == described
    for operation in every:
        assert operation["description"]
        assert all(answer["description"] for answer in operation["responses"].values())


def test_the_schema_asks_for_a_token_where_the_route_does():
    for row in ROUTES:
        assert ({} not in operations()[row.key].get("security", [{}])) == (row.nobody == 401), row


def test_every_body_has_an_example_that_fits_it():
    for operation in operations().values():
        for content in (each for each in contents(operation) if "$ref" in each["schema"]):
            examples = [each["value"] for each in content.get("examples", {}).values()]
            examples += shape(content["schema"]).get("examples", [])
            assert examples, operation["operationId"]
            for example in examples:
                check_value(example, content["schema"])


def test_every_field_of_an_answer_is_required_and_every_request_is_closed():
    shapes = schema()["components"]["schemas"]
    bodies = [
        each["requestBody"]["content"] for each in operations().values() if "requestBody" in each
    ]

    assert all(
        shape(b["application/json"]["schema"])["additionalProperties"] is False for b in bodies
    )
    optional = {
        (name, field)
        for name, node in shapes.items()
        for field in node.get("properties", ())
        if "additionalProperties" not in node and field not in node.get("required", ())
    }
    # A stored event never gains the fields that came after it.
    as_stored = ("StoredRules", "GameCreatedData", "GameCreatedStoredEventData", "ChosenDeal")
    assert {each for each in optional if each[0] not in as_stored} == {
        ("Problem", "errors"),
        ("Result", "events"),
        ("HandDealtData", "chosen"),
        ("HandDealtStoredEventData", "chosen"),
    }
    assert shapes["RoleChange"]["required"] == ["role"]


@pytest.mark.parametrize("union", ["Event", "StoredEvent"])
def test_events_are_a_union_told_apart_by_type(union):
    node = schema()["components"]["schemas"][union]
    members = node["discriminator"]["mapping"]

    assert node["discriminator"]["propertyName"] == "type"
    assert members.keys() == PUBLIC_FIELDS.keys()
    assert node["oneOf"] == [{"$ref": ref} for ref in members.values()]
    for kind, ref in members.items():
        assert shape({"$ref": ref})["properties"]["type"]["const"] == kind


def test_each_kind_of_stream_message_is_sent_as_the_schema_has_it(ada, bo, club):
    """`check_answer` holds each message to its type."""
    for game in (ada.duo(club), ada.table(club=club["id"])[0]):
        ada.post(f"{game}/invites", player=bo.id)
    ada.post("/queue")
    bo.put(f"/me/friends/{ada.id}")
    with_key(ada, "games").post("/service/games", seats={"south": ada.id}, ready_seconds=60)
    play_until(ada.solo(), [ada], to_bid)
    ada.post(f"{(over := ada.solo())}/leave")

    for union, path in (("Game", f"{over}/stream?after=9999"), ("Player", "/me/stream")):
        sent = {each.name or "message" for each in parse(ada.send("GET", path).iter_lines())}
        node = schema()["components"]["schemas"][f"{union}StreamMessage"]
        # Only a stream that stays open sends these two, and other tests check them.
        assert (
            sent | {"reset" if union == "Player" else "changes"}
            == node["discriminator"]["mapping"].keys()
        )


BEFORE_ROUTING = {"method_not_allowed", "headers_too_large"}


def test_every_error_code_is_on_some_operation():
    assert schema()["components"]["schemas"]["ErrorCode"]["enum"] == list(CODES)
    text = json.dumps(schema()["paths"])
    assert {code for code in CODES if f"`{code}`" not in text} == BEFORE_ROUTING


@pytest.mark.parametrize(
    "spoil",
    [
        lambda view: view.pop("winner"),
        lambda view: view.update(seed="0"),
        lambda view: view.update(dealer="South"),
        lambda view: view["turn"].update(deadline="2026-01-31T19:04:05Z"),
    ],
)
def test_the_check_of_answers_notices_a_spoilt_one(ada, spoil):
    answer = ada.send("GET", ada.solo())
    view = answer.json()

    spoil(view)

    with pytest.raises(ValidationError):
        check_answer(httpx.Response(200, json=view, request=answer.request))
