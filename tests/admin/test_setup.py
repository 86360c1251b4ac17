"""`createsuperuser` and `demo`."""

import subprocess
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from clubs.models import Club, Player, Token
from games.features.ratings.models import Flag, Sign
from games.features.tournaments.models import Tournament
from games.models import Event, Game
from games.people import days
from tests.admin.desk import PASSWORD
from tests.support.server import MANAGE, clean_environment


@pytest.mark.slow
def test_createsuperuser_is_the_only_set_up(tmp_path):
    env = clean_environment(SPADES_DATA_DIR=tmp_path / "new", DJANGO_SUPERUSER_PASSWORD=PASSWORD)

    def create(username):
        command = [*MANAGE, "createsuperuser", "--noinput", "--username", username]
        return subprocess.run(command, env=env, capture_output=True, text=True)

    assert create("Root").stdout == "Superuser created successfully.\n"
    again = create("rOOt")
    assert again.returncode == 1
    assert again.stderr == "CommandError: Error: That username is already taken.\n"


@pytest.mark.slow
def test_the_demo_plays_a_range_of_games_that_audit_clean(root):
    said = StringIO()
    call_command("demo", stdout=said)
    call_command("audit", stdout=said)

    assert Club.objects.get().join_code in said.getvalue()
    assert said.getvalue().endswith(f"Audited {Game.objects.count()} games: none failed.\n")
    games = Game.objects.all()
    assert {game.mode for game in games} == {"solo", "duo", "table", "duplicate"}
    held = Tournament.objects.get()
    assert (held.status, held.entered, held.ranked) == ("closed", 6, 5)
    assert sorted(held.entrants.values_list("played", flat=True)) == [1, 3, 3, 3, 3, 3]
    assert {game.status for game in games} == {"waiting", "active", "finished", "abandoned"}
    assert len({(game.deuces, game.jokers) for game in games}) == 4
    assert Event.objects.filter(data__by="timeout").exists()
    assert Event.objects.filter(type="seat_left", game__status="finished").exists()
    assert not Event.objects.filter(at__gt=timezone.now() + timedelta(seconds=1)).exists()
    assert not any(each.has_usable_password() for each in Player.objects.exclude(pk=root.id))
    assert not Token.objects.exists()
    assert {each.sign for each in Flag.objects.all()} == set(Sign.values)
    assert sum(bool(each.games) for each in days.recent()) >= days.SHOWN - 1


def test_the_demo_refuses_a_database_in_use(ada):
    with pytest.raises(CommandError, match="needs an empty database"):
        call_command("demo")

    assert Player.objects.count() == 1
