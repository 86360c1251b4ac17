"""Requests generated from the schema, against the real server."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from copy import deepcopy
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from tests.api.contract import key_of, operations, schema
from tests.api.routes import ROUTES, route_key
from tests.api.world import World
from tests.features.service.routes import SERVICE_ROUTES
from tests.support.operator import arrange, user
from tests.support.operator import key_of as key_of_server
from tests.support.play import eventually, wait_for_bots
from tests.support.server import clean_environment

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
ENDLESS = {"stream_game", "stream_me", "watch_stream"}
#: Each of these gets a guest of its own, so that none revokes the token that the others use.
AS_A_GUEST = {"register", "log_out", "delete_me"}
#: Each of these gets a part of the world of its own, or it would end what the others use.
ENDING = {
    "leave_game": "bidding",
    "decline_invite": "received",
    "cancel_invite": "sent",
    "start_game": "shared",
    "remove_player": "shared",
}
#: Each of these gets a world of its own, since another operation changes the owner's password.
WITH_THE_PASSWORD = {"set_email", "confirm_email", "link_identity", "sign_out_device"}
#: Another operation may replace the password or the join code before these get their turn.
NEEDING_A_SECRET = {"log_in", "join_club"}
TURNED_AWAY = {400, 401, 403, 404}


def service_settings(server, world):
    """Each of the service's operations gets the key, and things of its own to change."""
    operator = key_of_server(server)
    for row in SERVICE_ROUTES:
        player = user(operator, uuid4().hex[:8])
        over, playing = (arrange(operator, player, ready_seconds=600) for _ in range(2))
        player.post(f"{over}/leave")
        scene = {
            "player": player.id,
            "suspended": player.id,
            "over": over[-36:],
            "playing": playing[-36:],
        }
        scene["report"] = player.post("/reports", player=world["mate"], reason="name")["id"]
        yield from section(row, operator, row.path.format_map(scene), {})


def settings_for(row, world):
    """An operation's section of schemathesis.toml: who calls it, and with which real ids."""
    name = operations()[row.key]["operationId"]
    if name in WITH_THE_PASSWORD:
        world = World(world.nobody, bots=wait_for_bots, username=uuid4().hex)
    caller = world.nobody.guest() if name in AS_A_GUEST else world.owner
    path = row.path.format_map(world.without(ENDING[name]) if name in ENDING else world)
    if name == "remove_member":
        path = path.replace(world["partner"], world["mate"])
    if name == "add_friend":  # another operation blocks the partner
        path = path.replace(world["partner"], world.nobody.guest().id)
    return section(row, caller, path, row.request(world)[2] if callable(row.body) else {})


def section(row, caller, path, known):
    """`known` values cannot be guessed, as a card that is held, and are mixed into the bodies."""
    name = operations()[row.key]["operationId"]
    [template] = [each for each in schema()["paths"] if route_key(row.method, each) == row.key]
    ids = re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", template), f"/api/v1{path}").groupdict()
    return [
        "[[operations]]",
        f'include-operation-id = "{name}"',
        f"enabled = {json.dumps(name not in ENDLESS)}",
        f'headers.Authorization = "Bearer {caller.token}"',
        *(f'parameters."path.{each}" = "{value}"' for each, value in ids.items()),
        *(
            f'parameters."body.{each}" = {{dictionary = "{name}_{each}", probability = 0.9}}'
            for each in known
        ),
        *(f'[dictionaries.{name}_{each}]\nvalues = ["{value}"]' for each, value in known.items()),
    ]


@pytest.mark.slow
def test_no_request_gets_a_500_or_an_answer_outside_the_schema(server, tmp_path):
    world = World(server.nobody, bots=wait_for_bots, username=uuid4().hex)
    # Hints get a 503 until the expert has compiled.
    eventually(lambda: world.owner.send("GET", f"/games/{world['playing']}/hint").is_success, 300)
    lines = [line for row in ROUTES for line in settings_for(row, world)]
    lines += service_settings(server, world)
    (tmp_path / "schemathesis.toml").write_text("\n".join(lines))
    # Not the published schema, which would take any word for an enum.
    exact = deepcopy(schema())
    arranging = exact["paths"]["/api/v1/service/games"]["post"]["requestBody"]["content"]
    for example in arranging["application/json"]["examples"].values():
        example["value"]["seats"]["south"] = server.nobody.guest().id
    (tmp_path / "schema.json").write_text(json.dumps(exact))
    options = {
        "url": server.url,
        "checks": ",".join(CHECKS),
        "phases": "examples,fuzzing",
        "seed": 7,
        "max-examples": 5,
        "generation-database": "none",
        "generation-with-security-parameters": "false",
        "suppress-health-check": "all",
        "request-timeout": 60,
        "report-har-path": "sent.har",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", "schema.json"]
    command += [f"--{name}={value}" for name, value in options.items()]

    run = subprocess.run(
        command,
        cwd=tmp_path,
        env=clean_environment(NO_PROXY="127.0.0.1"),
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    statuses = defaultdict(set)
    for entry in json.loads((tmp_path / "sent.har").read_text())["log"]["entries"]:
        key = key_of(entry["request"]["method"], urlsplit(entry["request"]["url"]).path)
        statuses[key].add(entry["response"]["status"])
    never_reached = {
        operation["operationId"]
        for key, operation in operations().items()
        if statuses[key] <= TURNED_AWAY
    }
    assert never_reached <= ENDLESS | NEEDING_A_SECRET
    assert world.owner.get("/me")["id"] == world["owner"]
