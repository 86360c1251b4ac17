"""Ratings from real games, with their profiles, leaderboard, audit and rebuild."""

from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from games.features.ratings import recount
from games.features.ratings.models import Rating, RatingChange
from games.models import Game, Result
from tests.features.ratings.rated import by_seat, by_the_library, play, rating_of
from tests.support.play import game_id
from tests.support.queries import recorded_queries
from tests.support.queueing import rated_game, registered


def stored():
    changes = RatingChange.objects.order_by("game", "seat")
    columns = ("game", "seat", "player", "mu", "sigma", "games", "change", "rated_at")
    return list(Rating.objects.order_by("pk").values()), list(changes.values_list(*columns))


def run(command, *arguments):
    call_command(command, *arguments, stdout=StringIO())


@pytest.fixture
def season(four, nobody, clock):
    """Four games among five players, in an order that matters."""
    five, games = four + registered(nobody, 1), []
    for resting in range(4):
        games.append(rated_game(five[:resting] + five[resting + 1 :], pairs=2))
        play(games[-1])
        clock.advance(days=1)
    return games


def test_an_export_has_the_rating_and_what_each_game_did_to_it(four):
    game, player = rated_game(four, pairs=2), four[0]
    play(game)

    held, view = player.get("/me/export"), player.get(game)

    [change] = held["rating_changes"]
    assert held["rating"] == player.get(f"/players/{player.id}")["rating"]
    assert change["game"] == view["id"]
    assert change["change"] == view["rating_changes"][view["you"]["seat"]]


def test_ratings_are_the_librarys_own(four, nobody):
    five = four + registered(nobody, 1)
    assert rating_of(five[0]) is None
    for resting in range(3):
        playing = five[:resting] + five[resting + 1 :]
        game = rated_game(playing, pairs=2)
        seated = by_seat(game, playing)
        before = {seat: rating_of(player) for seat, player in seated.items()}
        assert playing[0].get(game)["rating_changes"] is None

        due = by_the_library(before, play(game).winner)

        for seat, player in seated.items():
            assert rating_of(player) == pytest.approx(due[seat], rel=1e-12)
        was = {seat: round(1500 + 40 * ((each or [25])[0] - 25)) for seat, each in before.items()}
        now = {seat: round(1500 + 40 * (mu - 25)) for seat, (mu, _) in due.items()}
        assert playing[0].get(game)["rating_changes"] == {s: now[s] - was[s] for s in seated}

    shown = four[0].get(f"/players/{five[4].id}")
    seat = next(seat for seat, player in seated.items() if player is five[4])
    assert shown["rating"] == shown["rating"] | {
        "value": now[seat],
        "games": 3,
        "provisional": True,
    }
    assert shown["stats"] == five[4].get("/me/stats")
    assert playing[0].get(f"{game}/replay", version=9)["rating_changes"] is None


def test_a_view_of_a_rated_game_in_play_costs_no_more_than_another(four):
    def queries(game):
        with recorded_queries() as statements:
            four[0].get(game)
        return len(statements)

    assert queries(rated_game(four)) == queries(four[0].solo())


def test_a_rematch_of_a_rated_game_is_not_rated(four):
    game = rated_game(four, pairs=2)
    play(game)
    before = stored()

    *_, view = (player.post(f"{game}/rematch") for player in four)
    play(f"/games/{view['id']}")

    assert (view["rated"], view["host"]["id"]) == (False, four[0].id)
    assert four[0].get(f"/games/{view['id']}")["rating_changes"] is None
    assert stored() == before
    run("audit")


def test_audit_finds_each_kind_of_damage_and_rebuild_repeats_the_ratings(season, four, ada):
    right, unrated = stored(), game_id(ada.solo())
    four[0].delete("/me")
    first = RatingChange.objects.filter(game=game_id(season[0]))
    made_up = {
        "mu": 40,
        "sigma": 1,
        "games": 20,
        "rated_at": first[0].rated_at,
        "player_id": ada.id,
    }
    run("audit")

    for damage in [
        lambda: Rating.objects.filter(pk=four[1].id).update(mu=F("mu") + 0.001),
        lambda: Rating.objects.filter(pk=four[0].id).delete(),
        lambda: Rating.objects.create(**made_up),
        lambda: first.update(change=0),
        lambda: RatingChange.objects.create(game_id=unrated, seat="south", change=9, **made_up),
    ]:
        damage()
        with pytest.raises(CommandError, match="in other projections"):
            run("audit", season[-1][-36:])
        run("rebuild", season[-1][-36:])
        assert stored() == right


def test_a_rebuild_raises_the_revision_of_the_views_that_it_changes(season, four):
    RatingChange.objects.filter(game=game_id(season[0])).update(change=0)
    before = [four[3].get(game)["revision"] for game in season[:2]]

    run("rebuild")

    assert [four[3].get(game)["revision"] for game in season[:2]] == [before[0] + 1, before[1]]


def test_ratings_come_back_from_the_logs_alone(season):
    right = stored()
    for model in (Rating, RatingChange, Result):
        model.objects.all().delete()
    Game.objects.update(snapshot="")

    run("rebuild")

    assert stored() == right
    run("audit")


def test_a_game_that_cannot_be_read_shifts_no_later_rating(season):
    right = stored()
    Game.objects.filter(pk=game_id(season[1])).update(snapshot="", log_hash="rewritten")
    Rating.objects.all().delete()

    with pytest.raises(CommandError, match="Left 1"):
        run("rebuild")

    assert stored() == right


def test_a_game_that_ends_during_a_rebuild_is_counted(four, monkeypatch):
    play(rated_game(four))
    game, rewrite, right = rated_game(four), recount._rewrite_changes, []

    def then_end_a_game(counting):
        rewrite(counting)
        if not right:
            play(game)
            right.append(stored())

    monkeypatch.setattr(recount, "_rewrite_changes", then_end_a_game)
    run("rebuild")

    assert [stored()] == right


def test_the_leaderboard_is_best_first_without_the_new_the_lapsed_and_the_erased(nobody, clock):
    def rated(mu, games=10, days_ago=89):
        player, at = nobody.guest(), clock.moment - timedelta(days=days_ago)
        counts = {"games": games, "leaderboard_games": games}
        Rating.objects.create(player_id=player.id, mu=mu, sigma=3, rated_at=at, **counts)
        return player

    best, level, also_level, last = rated(31.1), rated(100 / 3.7), rated(100 / 3.7), rated(9)
    new, _, erased = rated(40, games=9), rated(40, days_ago=90), rated(40)
    erased.delete("/me")

    rows = new.all_of("/leaderboard", limit=2)

    in_order = [best.id, *sorted([level.id, also_level.id], reverse=True), last.id]
    assert [row["player"]["id"] for row in rows] == in_order
    shown = {"value": 1744, "mu": 31.1, "sigma": 3, "games": 10, "provisional": False}
    assert rows[0]["rating"] == shown | {"leaderboard_games": 10}
    assert Rating.objects.filter(pk=erased.id).exists()
    for hidden in (erased.id, uuid4()):
        assert new.refusal("GET", f"/players/{hidden}") == (404, "not_found")
