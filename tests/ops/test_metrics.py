"""`/metrics`. Streams, and what workers count, are in test_serve and test_stack."""

import pytest

from games.bots import levels
from tests.ops.scraping import TOKEN, scrape
from tests.support.play import run_bots
from tests.support.quick import play_on, to_bid


@pytest.fixture
def opened(settings):
    settings.METRICS_TOKEN = TOKEN


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ", f"Bearer {TOKEN}"])
def test_it_is_closed_by_default(nobody, header):
    assert nobody.http.get("/metrics", headers={"Authorization": header}).status_code == 404


def test_only_its_own_token_opens_it(ada, opened):
    wrong = [b"", TOKEN.encode(), f"Bearer {TOKEN}x".encode(), f"Bearer {ada.token}".encode()]

    for header in [*wrong, "Bearer é".encode()]:
        assert ada.http.get("/metrics", headers={"Authorization": header}).status_code == 401
    assert scrape(ada.http)("spades_open_streams") == 0


def test_latency_is_by_route_and_a_caller_cannot_make_up_labels(ada, opened):
    game, other = ada.solo(), ada.solo()
    viewed = {"method": "GET", "route": "/api/v1/games/{game_id}", "status": "200"}
    made_up = {"method": "other", "route": "other"}
    before = scrape(ada.http)

    ada.get(game)
    ada.get(f"{other}/")
    ada.send("SHUFFLE", "/made-up")

    after = scrape(ada.http)
    name = "spades_request_seconds_count"
    assert after(name, **viewed) - before(name, **viewed) == 2
    assert after(name, **made_up) - before(name, **made_up) == 1


def test_committed_moves_and_fallbacks_are_counted(ada, transactional_db, opened, monkeypatch):
    casual = levels.bot_for("casual")
    monkeypatch.setattr(levels, "bot_for", lambda level: {"casual": casual}[level])
    before = scrape(ada.http)
    game = ada.solo(bot_level="expert")

    turn = play_on(game, to_bid("south")).turn_number
    for _ in range(2):
        ada.post(f"{game}/bids", tricks=3, turn=turn)
    run_bots(game)

    after, bots = scrape(ada.http), ada.get(game)["turn"]["number"] - 2
    for name, labels, added in [
        ("spades_moves_total", {"by": "player"}, 1),
        ("spades_moves_total", {"by": "bot"}, bots),
        ("spades_bot_fallbacks_total", {"cause": "error"}, bots),
    ]:
        assert after(name, **labels) - before(name, **labels) == added


def test_the_oldest_overdue_turn_ages_until_it_is_played(ada, clock, opened):
    def age():
        return scrape(ada.http)("spades_oldest_overdue_turn_seconds")

    game = ada.solo(turn_seconds=30)
    run_bots(game)
    clock.advance(seconds=29)
    assert age() == 0

    clock.advance(seconds=8)
    assert age() == pytest.approx(7, abs=0.1)

    run_bots(game)
    assert age() == 0


def test_games_new_players_and_the_queue_are_counted(
    nobody, ada, club, clock, opened, django_capture_on_commit_callbacks
):
    before = scrape(ada.http)
    with django_capture_on_commit_callbacks(execute=True):
        nobody.guest("Di").post("/auth/register", username="di", password="correct horse")
        nobody.post("/auth/register", username="eve", password="correct horse")
    ada.duo(club)
    ada.post(f"{ada.solo()}/leave")
    run_bots(ada.solo())
    run_bots(ada.solo(turn_seconds=5))
    clock.advance(seconds=6)

    after = scrape(ada.http)

    assert [after("spades_games", status=each) for each in ("waiting", "active")] == [1, 2]
    assert after("spades_queue_depth") == 1
    for kind in ("guest", "registered"):
        name = "spades_new_players_total"
        assert after(name, kind=kind) - before(name, kind=kind) == 1


def test_waiting_tickets_are_counted(ada, bo, cy, clock, opened):
    ada.post("/queue")
    clock.advance(seconds=60)
    bo.post("/queue")
    cy.post("/queue")
    cy.delete("/queue")

    assert scrape(ada.http)("spades_waiting_tickets") == 1
