"""Not even a superuser reads what an unfinished game hides, or changes its log."""

import re

import pytest
from django.contrib import admin
from django.contrib.contenttypes.models import ContentType

from clubs.models import Player, Token
from games.engine.seats import SEATS
from games.lobby.models import Invite
from games.models import Event, Game
from games.store import log
from tests.admin.desk import CLUBS, GAMES, INVITES, PLAYERS, cards_in, id_of, page
from tests.admin.tables import play_on, tamper
from tests.support.play import game_id
from tests.support.queries import recorded_queries

LISTS = {
    model: f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
    for model in admin.site._registry
}
SECRET_COLUMNS = {"snapshot", "plan", "data", "password", "digest", "secret", "url"}


@pytest.fixture
def live(club, ada, bo):
    """A Duo game with five cards played."""
    game = ada.duo(club, bo)
    play_on(game, lambda state: state.turn_number == 10)
    return game


def paths_to_secrets(model, depth=4):
    """Every lookup that leads from `model` to a secret column, through any relations."""
    for field in model._meta.get_fields():
        if field.name in SECRET_COLUMNS:
            yield field.name
        elif field.is_relation and depth > 1:
            onward = paths_to_secrets(field.related_model, depth - 1)
            yield from (f"{field.name}__{rest}" for rest in onward)


def test_no_page_shows_an_unplayed_card_a_seed_or_a_salt(root, live, ada):
    # The hardest case: the superuser has a seat at the table.
    Player.objects.filter(pk=ada.id).update(username="ada", is_staff=True, is_superuser=True)
    root.client.force_login(Player.objects.get(pk=ada.id))
    events = log.events(game_id(live))
    played = {event.data.card for event in events if event.type == "card_played"}
    hidden = [
        getattr(event.data, name)
        for event in events
        for name in ("seed", "next_seed", "salt")
        if hasattr(event.data, name)
    ]

    pages = root.crawl()
    for version in range(1, len(events) + 1):
        pages[version] = root.html(page(GAMES, live, "position"), version=version)
        for seat in SEATS:
            refused = root.get(page(GAMES, live, "position"), version=version, seat=seat)
            assert refused.status_code == 409
            pages[version, seat] = refused.content.decode()
    for seat in SEATS:
        assert root.get(page(GAMES, live, "review"), seat=seat, hand=1).status_code == 409
    for action in ("audit", "download", "end"):
        pages[action] = root.choose(GAMES, action, live).content.decode()

    assert {page(GAMES, live, what) for what in ("replay", "events", "history")} <= pages.keys()
    assert cards_in(pages[page(GAMES, live)]) == played
    assert cards_in(pages[page(GAMES, live, "events")]) == played
    assert "waits for the end" in pages["download"]
    for address, content in pages.items():
        assert cards_in(content) <= played, address
        assert not [secret for secret in hidden if secret in content], address


def test_a_forged_ending_turns_no_card_up(root, live):
    last = Game.objects.get().version
    tamper(live, last, type="game_abandoned", data={"winner": None, "reason": "idle"})
    Game.objects.update(snapshot="")

    for seat in ("", *SEATS):
        assert root.get(page(GAMES, live, "position"), version=4, seat=seat).status_code == 503


@pytest.mark.parametrize("model", LISTS, ids=lambda model: model.__name__)
def test_no_url_lookup_reaches_a_secret(root, rf, model):
    paths = list(paths_to_secrets(model))
    model_admin = admin.site.get_model_admin(model)
    assert paths or not any(field.is_relation for field in model._meta.get_fields())

    for path in paths:
        for ending in ("", "__contains", "__gt", "__regex", "__hands__west__icontains"):
            assert not model_admin.lookup_allowed(path + ending, "AS", rf.get("/"))
    for path in sorted(paths, key=len)[:6]:
        assert root.get(LISTS[model], **{f"{path}__contains": "AS"}).status_code == 400
        assert root.get(LISTS[model], _to_field=path).status_code == 400


def test_no_search_order_filter_or_picker_even_queries_a_secret(root, live):
    with recorded_queries() as run:
        for path in (GAMES, INVITES, CLUBS, PLAYERS):
            root.html(path, q="AS 0123abcd", _facets=1)
            root.html(path, o="snapshot.-data")
            for column in range(11):
                root.html(path, o=column)
        for model, field in [("invite", "game"), ("event", "game"), ("game", "creator")]:
            source = {"app_label": "games", "model_name": model, "field_name": field}
            root.html("/admin/autocomplete/", term="AS", **source)

    assert run
    assert not [each for each in run if re.search("snapshot|games_event", each)]


def test_events_and_tokens_have_no_pages_and_games_no_edits(root, live):
    before = list(Event.objects.values()), list(Game.objects.values())
    invite = Invite.objects.get()

    for address in ("/admin/games/event/", "/admin/clubs/token/", "/admin/games/standing/"):
        assert root.get(address).status_code == 404
    for model in (Event, Game, Token):
        shortcut = f"/admin/r/{ContentType.objects.get_for_model(model).pk}/{id_of(live)}/"
        assert root.get(shortcut).status_code == 404
    for path, thing in [
        (GAMES, live),
        (INVITES, invite),
        (CLUBS, invite.club),
        (PLAYERS, invite.host),
    ]:
        assert root.get(page(path, thing, "delete")).status_code == 403
        assert root.client.post(page(path, thing, "delete"), {"post": "yes"}).status_code == 403
        root.choose(path, "delete_selected", thing, post="yes")
    for address in (page(GAMES, live), f"{GAMES}add/", page(INVITES, invite)):
        assert root.client.post(address, {"status": "finished"}).status_code == 403

    assert (list(Event.objects.values()), list(Game.objects.values())) == before
