"""Nothing that a key can fetch or provoke depends on a hidden card."""

import re
from random import Random
from unittest.mock import patch

import pytest
from django.urls import get_resolver, resolve

from games.engine.deal import RandomChance
from games.engine.events import PUBLIC_FIELDS
from tests.features.service.routes import SERVICE_ROUTES
from tests.promises.test_no_leak import all_routes, routes_of, scene_of, telltales, undone
from tests.support.client import API
from tests.support.operator import SCOPES, with_key

__all__ = ["scene_of"]

pytestmark = pytest.mark.once


def probes(game, state, club_id, viewer_id):
    seated = next(iter(state.present.values())).player
    scene = dict.fromkeys(("playing", "over"), game[-36:]) | {"report": club_id}
    asked = [row.request(scene | {"player": seated, "suspended": seated}) for row in SERVICE_ROUTES]
    more = ("?sort=rank", "/events?limit=3&after=4", "/stream?after=0", "/stream?after=9999")
    paths = [f"/service{game}{each}" for each in more]
    paths += ["/service/results?events=true", f"/service/games?player={seated}"]
    return asked + [("GET", path, None) for path in paths]


def observe(scene, method, path, body):
    """With the same luck each time, so that new ids, tokens and deals agree."""
    luck = Random(1)
    with (
        undone(),
        patch("os.urandom", luck.randbytes),
        patch("random._urandom", luck.randbytes),
        patch("secrets.randbelow", luck.randrange),
        patch("games.store.table._CHANCE", RandomChance(luck)),
        patch("games.play.tables.secrets", luck),
    ):
        answer = scene.viewer.send(method, path, body)
    assert answer.status_code < 500, answer.text
    text = re.sub(r'"created_at":"[^"]+"', "", answer.text)
    return answer.status_code, {**answer.headers, "x-request-id": None}, text


@pytest.fixture
def caught(scene_of, club, nobody):
    def caught(name, *scopes):
        scene = scene_of(name)._replace(viewer=with_key(nobody, *scopes), known_seat=None)
        return telltales(scene, club, probes, observe)[0]

    return caught


@pytest.mark.parametrize(
    ("name", "scopes"),
    [
        *(("partner, to play", (scope,)) for scope in SCOPES),
        *((name, SCOPES) for name in ("solo, face down", "to pass", "table, dropped in")),
        ("rated, after the partner's forfeit", SCOPES),
    ],
    ids=str,
)
def test_a_key_cannot_tell_the_twins_apart(caught, name, scopes):
    assert caught(name, *scopes) == []


def test_a_field_wrongly_made_public_is_caught(caught, nobody, monkeypatch):
    nobody.http.event_hooks["response"].clear()  # or the schema would catch it first
    monkeypatch.setitem(PUBLIC_FIELDS, "hand_dealt", (*PUBLIC_FIELDS["hand_dealt"], "hands"))

    assert routes_of(caught("partner, to play", "read")) == {"events", "stream"}


def test_every_route_of_the_service_is_probed(scene_of, club):
    asked = probes(f"/games/{club['id']}", scene_of("spectator").script.state, club["id"], None)

    probed = {resolve(API + path.partition("?")[0]).route for _, path, _ in asked}

    assert probed == {
        each for each in all_routes(get_resolver().url_patterns) if "v1/service/" in each
    }
