"""Today's OpenAPI schema keeps everything in each release's, and the check can tell."""

import json
import re
from functools import reduce

import pytest

from tests.compat.release import FOLDER, RELEASES, read_json
from tests.compat.schema import breaks

GONE = object()
GAMES, BIDS = ("paths", "/api/v1/games"), ("paths", "/api/v1/games/{game_id}/bids")
LISTING = (*GAMES, "get", "parameters")  # club, cursor, limit, mode, status
SCHEMAS = ("components", "schemas")


def field(component, name):
    return (*SCHEMAS, component, "properties", name)


def frozen():
    return read_json(FOLDER / "f38f838" / "schema.json.gz")


def planted(keys, value):
    """The first release's schema with one part removed, replaced, or changed by a function."""
    schema = frozen()
    parent = reduce(lambda node, key: node[key], keys[:-1], schema)
    if value is GONE:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value(parent[keys[-1]]) if callable(value) else value
    return schema


def plus(item):
    return lambda items: [*items, item]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_todays_schema_keeps_all_that_the_release_had(nobody, release):
    today = nobody.get("http://testserver/api/schema")

    found = breaks(read_json(release / "schema.json.gz"), today)

    # Only an invite to a `table` has no club.
    no_club = r".*invite.*\.club was object, and is null or object"
    # Only a tournament's board can be tied, and a client has one only by asking for it.
    tied = r".*<game_finished>\.data\.winner was string, and is null or string"
    # Only a `table` can have no clock, when its host asks for none.
    no_clock = r".*(invite|/tables/).*\.turn_seconds was integer, and is integer or null"
    # Every invite is now listed, and is sent as `invite`.
    one_kind = r"GET /api/v1/invites query all is gone|.*<table_invite> is gone"
    # A package can add a level, and its games outlast it, so in an answer the level is any name.
    any_level = r".* 20\d.*\.bot_level has lost the value (casual|expert)"
    intended = f"{no_club}|{tied}|{no_clock}|{one_kind}|{any_level}"
    assert [each for each in found if not re.fullmatch(intended, each)] == []


NEEDED = {"in": "query", "name": "season", "required": True, "schema": {"type": "string"}}
BREAKS = [
    (BIDS, GONE, "POST /api/v1/games/{game_id}/bids is gone"),
    ((*GAMES, "get"), GONE, "GET /api/v1/games is gone"),
    ((*GAMES, "get", "operationId"), "games_list", "operation id list_games is now games_list"),
    ((*GAMES, "get", "security"), [{"ticket": []}], "no longer lets in token"),
    ((*LISTING, 0), GONE, "query club is gone"),
    ((*LISTING, 0, "in"), "header", "query club is gone"),
    ((*LISTING, 0, "required"), True, "query club is now required"),
    ((*LISTING, 2, "schema", "type"), "string", "query limit was integer, and is string"),
    (LISTING, plus(NEEDED), "query season is now required"),
    ((*GAMES, "post", "requestBody"), GONE, "body as application/json is gone"),
    ((*GAMES, "post", "requestBody", "required"), True, "body is now required"),
    ((*GAMES, "post", "responses", "201"), GONE, "POST /api/v1/games 201 is gone"),
    ((*GAMES, "get", "responses", "429", "headers"), GONE, "header Retry-After is gone"),
    (field("GameView", "winner"), GONE, ".winner is gone"),
    (field("Turn", "deadline"), GONE, ".turn.deadline is gone"),
    (field("Bid", "blind"), GONE, ".blind is gone"),
    (field("Problem", "code"), GONE, ".code is gone"),
    (field("TrickWonData", "seat"), GONE, "<trick_won>.data.seat is gone"),
    (field("RuleOptions", "jokers"), GONE, "body.rules.jokers is gone"),
    (field("Stats", "wins"), {"type": "number"}, ".wins was integer, and is number"),
    (field("Stats", "wins"), {}, ".wins was integer, and is untyped"),
    (field("Stats", "wins"), {"type": ["integer", "null"]}, "and is integer or null"),
    ((*field("Club", "id"), "format"), GONE, ".id had the format uuid"),
    ((*field("You", "legal_cards"), "items"), {"type": "integer"}, "legal_cards[] was string"),
    ((*field("NewBid", "turn"), "type"), "integer", "turn was integer or null, and is integer"),
    ((*field("NewBid", "tricks"), "minimum"), 1, "tricks has a stricter minimum"),
    ((*field("NewBid", "turn"), "maximum"), 99, "turn has a stricter maximum"),
    ((*field("NewPlay", "card"), "pattern"), "^..$", "card must now match"),
    ((*field("NewPlay", "card"), "enum"), ["AS"], "card now takes only listed values"),
    ((*field("NewGame", "pace"), "default"), "fast", "pace had the default normal"),
    ((*SCHEMAS, "NewBid", "required"), plus("turn"), "body.turn is now required"),
    ((*SCHEMAS, "Me", "required"), [], "may now be absent"),
    ((*SCHEMAS, "Pace", "enum"), ["normal", "fast"], "has lost the value instant"),
    ((*SCHEMAS, "ErrorCode", "enum", 0), GONE, ".code has lost the value"),
    ((*SCHEMAS, "Event", "oneOf", 0), GONE, "<game_created> is gone"),
]


@pytest.mark.parametrize(("keys", "value", "said"), BREAKS, ids=[case[2] for case in BREAKS])
def test_a_planted_break_is_named(keys, value, said):
    found = breaks(frozen(), planted(keys, value))

    assert found
    assert [line for line in found if said not in line] == []


NEW_EVENT = {"type": "object", "properties": {"type": {"const": "chat_sent"}}}
ADDITIONS = {
    "route": (("paths", "/api/v1/ratings"), {"get": {"operationId": "list_ratings"}}),
    "method": ((*GAMES, "delete"), {"operationId": "delete_games"}),
    "parameter": (LISTING, plus(NEEDED | {"required": False})),
    "input": (field("RuleOptions", "nil_value"), {"type": "integer"}),
    "output": (field("GameView", "rated"), {"type": "boolean"}),
    "enum value": ((*SCHEMAS, "Mode", "enum"), plus("table")),
    "event": ((*SCHEMAS, "Event", "oneOf"), plus(NEW_EVENT)),
    "wider range": ((*field("RuleOptions", "target_score"), "minimum"), 50),
    "wider input": ((*field("NewBid", "tricks"), "type"), ["integer", "null"]),
    "optional input": ((*SCHEMAS, "NewBid", "required"), []),
}


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_addition_is_no_break(addition):
    assert breaks(frozen(), planted(*ADDITIONS[addition])) == []


def test_the_same_shapes_written_another_way_are_no_break():
    text = json.dumps(frozen()).replace('"oneOf"', '"anyOf"')
    text = text.replace('"Turn"', '"CurrentTurn"').replace('/Turn"', '/CurrentTurn"')

    assert breaks(frozen(), json.loads(text)) == []
