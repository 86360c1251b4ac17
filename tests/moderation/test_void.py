"""A void game keeps its log, and counts for nothing."""

from random import Random

import pytest
from django.core.management import call_command

from games.features.ratings.models import Rating
from tests.admin.desk import GAMES, REPORTS, Desk
from tests.features.ratings.rated import play, under_way
from tests.features.webhooks.conftest import deliver, listen, outbox, receiver
from tests.support.operator import SEATS, arrange, follow, user
from tests.support.quick import play_on

__all__ = ["deliver", "listen", "outbox", "receiver"]


def void(operator, game):
    return operator.post(f"/service{game}/void", reason="Two accounts of one person")


def values(operator):
    accounts = operator.all_of("/service/players")
    return {each["id"]: each["rating"]["value"] for each in accounts if each["rating"]}


def given_up(operator, players, rng):
    """A rated game that ends soon, as one team leaves it."""
    game = arrange(operator, *players, rated=True, preset="quick")
    play(game, under_way)
    for leaver in players[rng.randrange(2) :: 2]:
        leaver.post(f"{game}/leave")
    return game


def test_it_leaves_all_statistics_and_keeps_its_record(operator, ada, bo, club, receiver, deliver):
    def figures():
        paths = (
            "/me/stats",
            "/me/stats?days=7",
            f"/players/{bo.id}",
            f"/clubs/{club['id']}/leaderboard",
        )
        return [ada.get(path) for path in paths]

    play_on(ada.duo(club, bo, rules={"max_hands": 1}))
    before = figures()
    game = ada.duo(club, bo, rules={"max_hands": 1})
    assert operator.refusal("POST", f"/service{game}/void", {"reason": "x"})[1] == "game_not_over"
    bo.post(f"{game}/leave")
    play_on(game)
    record, stale = ada.get(f"{game}/record"), ada.send("GET", game).headers["ETag"]
    assert figures() != before

    assert void(operator, game)["void"]

    assert (figures(), ada.get(f"{game}/record")) == (before, record)
    assert ada.send("GET", game, headers={"If-None-Match": stale}).json()["void"]
    assert [each["void"] for each in ada.all_of("/games")] == [True, False]
    deliver()
    assert receiver.accepted("game.voided") == follow(operator)[0][-1:]
    call_command("rebuild")
    call_command("audit")
    assert (figures(), ada.get(game)["void"]) == (before, True)


@pytest.mark.parametrize("seed", range(2))
def test_each_player_gets_back_exactly_what_it_moved_and_rebuild_agrees(operator, seed):
    rng = Random(seed)
    people = [user(operator, f"Player{number}") for number in range(6)]
    standing = []
    for step in range(9):
        if step < 3 or rng.random() < 0.5 or not standing:
            players = rng.sample(people, 4)
            standing.append((given_up(operator, players, rng), players))
            continue
        game, players = standing.pop(rng.randrange(len(standing)))
        moved, expected = players[0].get(game)["rating_changes"], values(operator)
        for seat, player in zip(SEATS, players, strict=True):
            if moved[seat]:
                expected[player.id] -= moved[seat]
        void(operator, game)
        now = values(operator)
        assert any(moved.values())
        assert now == {player: expected[player] for player in now}

    stored = list(Rating.objects.order_by("pk").values())
    call_command("audit")
    Rating.objects.update(mu=1)
    call_command("rebuild")
    assert list(Rating.objects.order_by("pk").values()) == stored


def test_staff_void_a_game_from_its_page_or_a_report(operator, users):
    manager = Desk("manager", group="Club managers")
    games = [given_up(operator, users, Random(1)) for _ in range(2)]
    filed = users[0].post("/reports", player=users[1].id, reason="quitting", game=games[1][-36:])
    users[2].delete("/me")

    assert manager.act(GAMES, "make_void", games[0], reason="Thrown") == "Made void: 1 game."
    assert "already so" in manager.act(GAMES, "make_void", games[0], reason="Thrown")
    manager.act(REPORTS, "make_void", filed, reason="Thrown too")

    assert [users[0].get(game)["void"] for game in games] == [True, True]
    assert users[0].get("/me/stats")["games"] == 0
    call_command("audit")
