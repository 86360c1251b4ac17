"""Nothing gives away a board that the caller has not played, or another's game before the close."""

import re
from random import Random

import pytest
from django.db import transaction
from django.urls import get_resolver, resolve

from clubs.models import Player
from games.engine.deal import RandomChance, commitment
from games.features.tournaments import boards, standings
from games.features.tournaments.models import Attempt, Board, Tournament
from games.features.webhooks.models import Message
from games.models import Game
from tests.admin.desk import GAMES, PLAYERS, Desk, cards_in, page
from tests.features.tournaments.playing import close, finish
from tests.features.webhooks.conftest import listen, receiver
from tests.promises.test_no_leak import all_routes
from tests.support.boards import hold, settle, start_board
from tests.support.client import API
from tests.support.operator import with_key
from tests.support.play import game_id, run_bots

__all__ = ["listen", "receiver"]

READINGS = ("", "/events", "/stream?after=0", "/replay", "/replay?version=9", "/record")
#: Made anew for each request, or a hash of a seed or of a game's id.
NOISE = re.compile(r"\b[0-9a-f]{64}\b|csrfmiddlewaretoken\" value=\"\w+|cursor=[^\"&]+")


def fetch_everything(viewer, staff, key, event, club):
    games = [f"/games/{pk}" for pk in Game.objects.order_by("pk").values_list("pk", flat=True)]
    paths = [
        *(game + reading for game in games for reading in READINGS),
        *(event + path for path in ("", "/standings", "/boards/1", "/boards/2", "/boards/3")),
        *(f"{event}/boards/{number}?set={each}" for number in (1, 2) for each in (0, 1)),
        *("/tournaments", "/tournaments/daily", "/games", f"/games?club={club['id']}"),
        *(
            "/me/stream",
            "/me/export",
            "/me/stats",
            "/leaderboard",
            f"/clubs/{club['id']}/leaderboard",
        ),
        *(f"/players/{pk}" for pk in Player.objects.values_list("pk", flat=True)),
    ]
    answers = {path: viewer.send("GET", path).text for path in paths}
    of_a_key = [f"/service{game}{reading}" for game in games for reading in READINGS]
    of_a_key += ["/service/games", "/service/players", "/service/results?events=true"]
    answers |= {path: key.send("GET", path).text for path in of_a_key}
    for path in (f"/service{game}/{verb}" for game in games for verb in ("end", "void")):
        answers[path] = key.send("POST", path, {"reason": "To see"}).text
    answers["webhook"] = sorted(Message.objects.values_list("body", flat=True))
    for game in games:
        answers[page(GAMES, game, "position")] = staff.get(page(GAMES, game, "position")).content
    pages = (GAMES, *(page(GAMES, game, what) for game in games for what in ("change", "events")))
    pages += (
        "/admin/",
        *(page(PLAYERS, str(pk)) for pk in Player.objects.values_list("pk", flat=True)),
    )
    for address in (*pages, *_tournament_pages(event)):
        answers[address] = staff.get(address).content.decode()
    return answers


def _tournament_pages(event):
    yield page("/admin/tournaments/tournament/", event)
    yield "/admin/tournaments/entrant/"
    for entrant in Tournament.objects.get(pk=game_id(event)).entrants.all():
        yield page("/admin/tournaments/entrant/", str(entrant.pk))


@pytest.fixture
def twins(ada, bo, cy, club, clock, receiver, monkeypatch):
    """What Ada, who has finished board 1, staff, a key and a webhook get, under two later deals.

    Cy has played every board, and Bo is in the middle of the second. Cy is a guest, since ranks
    are shown, and a ranked entrant's follows from their later boards. The guests' deals differ too.
    """
    event, staff = hold(ada, club, boards=3), Desk("root", superuser=True)
    Tournament.objects.filter(pk=game_id(event)).update(secret="fixed")
    Board.objects.update(seed=commitment("first"))
    ada.get("/tournaments/daily")
    key = with_key(ada)
    first = [finish(player, event) for player in (ada, bo, cy)]

    def world(name):
        with transaction.atomic(), monkeypatch.context() as patch:
            patch.setattr("os.urandom", Random(1).randbytes)  # so that ids are the same
            patch.setattr("games.store.table._CHANCE", RandomChance(Random(2)))
            seeds = [commitment(f"{name} {number}") for number in (2, 3)]
            tournament = Tournament.objects.get(pk=game_id(event))
            for number, seed in enumerate(seeds, 2):
                tournament.boards.filter(number=number).update(seed=seed)
            later = [finish(cy, event) for _ in seeds]
            run_bots(start_board(bo, event))
            settle()
            scores = [Attempt.objects.get(pk=game_id(game)).score for game in later]
            patch.undo()
            answers = fetch_everything(ada, staff, key, event, club)
            transaction.set_rollback(True)
        standings.scoreboard.cache_clear()
        boards.bot_secret.cache_clear()
        return scores, {path: NOISE.sub("", str(text)) for path, text in answers.items()}

    def telltales():
        (scores, one), (other_scores, other) = world("one"), world("other")
        assert scores != other_scores
        assert one.keys() == other.keys()
        assert '"hands":{"south"' in one[f"{first[0]}/replay"]
        return [path for path in one if one[path] != other[path]], one

    return telltales


@pytest.mark.once
@pytest.mark.slow
def test_later_boards_seeds_change_nothing_that_can_be_fetched(twins):
    differing, asked = twins()

    assert differing == []
    assert asked["webhook"].count("game.ended") == 5  # the people's boards, and no par
    probed = {
        resolve(API + path.partition("?")[0]).route
        for path in asked
        if path.startswith("/tournaments")
    }
    routes = {each for each in all_routes(get_resolver().url_patterns) if "v1/tourn" in each}
    assert {each.rpartition("/")[2] for each in routes - probed} == {"play"}


@pytest.mark.once
@pytest.mark.slow
def test_a_board_that_is_wrongly_shown_is_caught(twins, monkeypatch):
    monkeypatch.setattr("games.features.tournaments.secrecy._sees_results", lambda *who: True)
    monkeypatch.setattr("games.features.tournaments.secrecy.is_open", lambda game: False)

    differing, _ = twins()

    assert {"2", "3", "record", "game", "change", "position"} <= {
        path.strip("/").rpartition("/")[2] for path in differing
    }


def test_who_may_read_a_boards_games_before_and_after_the_close(
    ada, bo, cy, outsider, event, clock
):
    hers, his = finish(ada, event), finish(bo, event)
    cy.post(f"{start_board(cy, event)}/leave")
    settle()
    ranked_deals = Board.objects.filter(set_number=1).order_by("number")
    par, next_par = (f"/games/{each.par_game_id}" for each in ranked_deals)

    def readable_by(viewer):
        paths = (hers, his, par, next_par, f"{event}/boards/1", f"{event}/boards/2")
        return [viewer.send("GET", path).status_code for path in paths]

    assert readable_by(ada) == [200, 404, 200, 404, 200, 403]
    assert readable_by(cy) == [404, 404, 404, 404, 403, 403]
    close(clock)
    assert readable_by(ada) == readable_by(cy) == [200] * 6
    assert readable_by(outsider) == [404] * 6
    assert all(cy.send("GET", his + reading).is_success for reading in READINGS)


def test_staff_see_no_card_until_the_close(ada, event, clock):
    game, staff = finish(ada, event), Desk("root", superuser=True)
    settle()
    hidden = [*Board.objects.values_list("seed", flat=True), Tournament.objects.get().secret]

    assert "sealed" in staff.act(GAMES, "download", game)
    for what in ("events", "position"):
        assert staff.get(page(GAMES, game, what)).status_code == 403
    for text in (staff.html(each) for each in (page(GAMES, game), *_tournament_pages(event))):
        assert (cards_in(text), [each for each in hidden if each in text]) == (set(), [])
    close(clock)
    assert len(cards_in(staff.html(page(GAMES, game)))) == 52
