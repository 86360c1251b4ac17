"""The audit checks a league against its games, and staff can read it."""

from io import StringIO

import pytest
from django.core.management import call_command

from clubs.models import Player
from games.features.leagues.models import League, Match
from games.repair.audit import audit_features
from tests.features.leagues.night import Night, play_out


@pytest.fixture
def admin_client(client, db):
    client.force_login(Player.objects.create_superuser("root", "queen of trumps"))
    return client


@pytest.fixture
def cup(ada, club):
    cup = Night(ada, club, 4)
    played, ruled = cup.open(1)
    play_out(played)
    cup.rule(ruled, reason="<i>Agreed</i>")
    cup.open(2)
    return cup


def test_a_forged_league_is_found_and_a_forged_result_is_put_right(cup):
    played, ruled, final = Match.objects.all()
    loser = next(each for each in played.pair_ids if each != played.winner_id)
    forgeries = [
        (played, {"margin": played.margin + 1}, "stored result differs", True),
        (played, {"winner_id": loser}, "stored result differs", True),
        (ruled, {"decided_by": "play"}, "stored result differs", True),
        (final, {"decided_by": "no_show", "winner_id": final.east_west_id}, "result differs", True),
        (final, {"north_south_id": loser}, "Round 2 is not drawn", False),
        (played, {"seats": ruled.seats}, "seated other players", False),
        (final, {"game_id": None}, "has no game", False),
        (League.objects.get(), {"turn_seconds": 5}, "league's rules", False),
        (League.objects.get(), {"round": 3}, "those of 3 rounds", False),
    ]
    for row, changes, words, mendable in forgeries:
        rows = type(row).objects.filter(pk=row.pk)
        rows.update(**changes)
        assert words in " ".join(audit_features([played.game_id])), changes
        if mendable:
            call_command("rebuild", str(played.game_id), stdout=StringIO())
        else:
            rows.update(**{name: getattr(row, name) for name in changes})
        assert audit_features([]) == []


def test_staff_see_its_rounds_rulings_and_games_and_can_cancel_it(cup, admin_client, ada):
    pages = "/admin/leagues/league/"
    first = cup.league["schedule"][0]["matches"][0]

    page = admin_client.get(f"{pages}{cup.id}/change/").text

    for words in ("Round 2", "&lt;i&gt;Agreed", f"/admin/games/game/{first['game']}/change/"):
        assert words in page
    player = cup.players[cup.pairs[0]][0]
    for other in (
        f"games/game/{first['game']}",
        f"clubs/club/{cup.club['id']}",
        f"clubs/player/{player.id}",
    ):
        assert f"{pages}{cup.id}/change/" in admin_client.get(f"/admin/{other}/change/").text
    asked = {"action": "cancel", "_selected_action": cup.id, "confirmed": 1, "reason": "Its name"}
    admin_client.post(pages, asked)
    assert cup.league["status"] == "cancelled"
