"""The log is the truth: snapshots, rows and standings can all be lost and made again."""

import json

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.engine.evolve import replay
from games.models import Game, GameFigures, Sitter, Standing
from games.store.log import events
from tests.support.logs import row_of
from tests.support.play import game_id
from tests.support.queries import recorded_queries
from tests.support.quick import play_on, state_of, to_play

LONG = {"target_score": 10_000}


def caches_of(game):
    return row_of(game).values("snapshot", "scoresheet", "checksum").get()


def with_another_card(now, held):
    swapped = now["snapshot"].replace(held, "2C" if held != "2C" else "3C")
    assert swapped != now["snapshot"]
    return swapped


def test_a_lost_stale_or_damaged_snapshot_changes_no_answer(ada):
    game, other = ada.solo(rules=LONG), ada.solo(rules=LONG)
    early = caches_of(game)
    play_on(game, lambda state: state.hand_number == 2 and to_play("south")(state))
    now, view = caches_of(game), ada.get(game)
    answers = view, ada.all_of("/games"), ada.get(f"{game}/events")
    damages = {
        "dropped": {"snapshot": "", "scoresheet": ""},
        "snapshot dropped": {"snapshot": ""},
        "scoresheet dropped": {"scoresheet": ""},
        "stale": early,
        "snapshot stale": {"snapshot": early["snapshot"]},
        "scoresheet stale": {"scoresheet": early["scoresheet"]},
        "cut short": {"snapshot": now["snapshot"][:200]},
        "not an object": {"snapshot": "[]"},
        "of another format": {"snapshot": json.dumps({"format": 0})},
        "one card changed": {"snapshot": with_another_card(now, view["you"]["cards"][0])},
        "one score changed": {"scoresheet": now["scoresheet"].replace('"bags":', '"bags":1')},
        "of another game": caches_of(other),
    }

    def believed(damage):
        row_of(game).update(**now | damage)
        return (ada.get(game), ada.all_of("/games"), ada.get(f"{game}/events")) != answers

    assert [name for name, damage in damages.items() if believed(damage)] == []


@pytest.mark.parametrize("column", ["snapshot", "scoresheet"])
def test_a_game_plays_on_from_a_stale_cache_and_replaces_it(ada, column):
    game = ada.solo(rules=LONG)
    early = caches_of(game)
    play_on(game, lambda state: state.hand_number == 2)
    row_of(game).update(**{column: early[column]})

    first, second = play_on(game, lambda state: state.hand_number == 3).scoresheet

    for team, row in second["teams"].items():
        assert row["score"] == first["teams"][team]["score"] + row["points"]
    with recorded_queries() as queries:
        loaded = state_of(game)
    assert len(queries) == 1
    assert loaded == replay(events(game_id(game)))


def projections():
    games = list(Game.objects.order_by("pk").values())
    standings = Standing.objects.filter(games__gt=0).order_by("player", "club").values()
    return games, [row | {"id": None} for row in standings]


def test_rebuild_restores_every_projection(ada, bo, cy, outsider, club, capsys):
    short = {"target_score": 100}
    play_on(ada.solo(rules=short | {"jokers": True}))
    play_on(ada.duo(club, bo, rules=short | {"deuces": True}))
    left = ada.duo(club, cy, rules=short)
    cy.post(f"{left}/leave")
    play_on(left)
    play_on(bo.solo(turn_seconds=60), to_play("south"))
    cy.post(f"{cy.solo()}/leave")
    ada.duo(club)

    def answers():
        paths = ("/games", "/me/stats", f"/clubs/{club['id']}/leaderboard")
        return [player.get(path) for player in (ada, bo, cy) for path in paths]

    before = projections(), answers()
    assert [player.get("/me/stats")["games"] for player in (ada, bo, cy)] == [3, 1, 0]

    Game.objects.update(
        **dict.fromkeys(["mode", "status", "winner", "log_hash", "snapshot", "scoresheet"], ""),
        **dict.fromkeys(["north_south_score", "east_west_score", "hand_number", "checksum"], 7),
        **dict.fromkeys(["turn_number", "version"], 0),
        **dict.fromkeys(["turn_player", "due_at", "sweep_at"]),
        **dict.fromkeys(["created_at", "ended_at"], timezone.now()),
        rules={},
        summary={},
        deuces=True,
        jokers=True,
    )
    Sitter.objects.filter(player=ada.id).update(player=outsider.id)
    GameFigures.objects.filter(player=ada.id).delete()
    Standing.objects.filter(player=bo.id).delete()
    Standing.objects.update(wins=99, bags=99)
    Standing.objects.create(player_id=outsider.id, games=5)
    Standing.objects.get_or_create(player_id=cy.id, club_id=club["id"], defaults={"games": 5})
    call_command("rebuild")

    assert (projections(), answers()) == before
    assert "6 games" in capsys.readouterr().out
