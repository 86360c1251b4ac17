from typing import Any

from django.core.management import BaseCommand, CommandError

from common.problems import Problem
from games.demo.club import fill
from games.models import Game


class Command(BaseCommand):
    help = "Fill an empty database with a club and a month of games, to look at in /admin/."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            club = fill()
        except Problem as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(
            f"Made the club {club}, with {club.memberships.count()} members and "
            f"{club.games.count()} games. Its join code is {club.join_code}.\n"
            f"Other players have {Game.objects.filter(club=None).count()} games over a month.\n"
            "To look around: `spades-api createsuperuser`, `spades-api serve`, and open /admin/."
        )
