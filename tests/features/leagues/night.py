"""A league in a test, driven through the API."""

from dataclasses import replace
from random import Random

from clubs.accounts import accounts
from clubs.models import Membership
from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.engine.commands import Ready
from games.engine.seats import SEATS
from games.play.changes import locked
from tests.support.play import game_id


def members(nobody, club, count):
    """Made directly, since there may be hundreds."""
    made = [accounts.create_guest() for _ in range(count)]
    Membership.objects.bulk_create(Membership(club_id=club["id"], player=each) for each, _ in made)
    return [nobody.signed_in({"token": t, "player": {"id": str(each.pk)}}) for each, t in made]


class Night:
    """`pairs` are ids in the order of entry, and `players` each pair's two callers."""

    def __init__(self, organiser, club, count, format="knockout", **options):
        self.organiser, self.club = organiser, club
        options = {"name": "Cup", "format": format, "rules": {"max_hands": 1}, **options}
        self.id = organiser.post("/leagues", club=club["id"], **options)["id"]
        self.path, self.players = f"/leagues/{self.id}", {}
        people = members(organiser, club, 2 * count)
        for two in zip(people[::2], people[1::2], strict=True):
            pair = organiser.post(f"{self.path}/pairs", players=[each.id for each in two])
            self.players[pair["id"]] = two
        self.pairs = list(self.players)

    @property
    def league(self):
        return self.organiser.get(self.path)

    @property
    def matches(self):
        """Those of the latest round."""
        return self.league["schedule"][-1]["matches"]

    def open(self, number):
        return self.organiser.post(f"{self.path}/rounds", number=number)["schedule"][-1]["matches"]

    def now(self, match):
        every = (each for round in self.league["schedule"] for each in round["matches"])
        return next(each for each in every if each["id"] == match["id"])

    def result(self, match):
        match = self.now(match)
        return match["decided_by"], match["winner"]

    def ruling(self, match):
        return f"{self.path}/matches/{match['id']}/ruling"

    def rule(self, match, side=0, reason="Agreed"):
        return self.organiser.post(self.ruling(match), winner=match["pairs"][side], reason=reason)

    def withdraw(self, pair):
        self.organiser.delete(f"{self.path}/pairs/{pair}")

    def ready(self, match, *sides):
        for side in sides or (0, 1):
            for player in self.players[match["pairs"][side]]:
                player.post(f"{game_of(match)}/ready")

    def standings(self, *columns):
        rows = self.organiser.all_of(f"{self.path}/standings")
        return [(self.pairs.index(row["pair"]["id"]), *map(row.get, columns)) for row in rows]


def game_of(match):
    return f"/games/{match['game']}"


def play_out(match):
    """In one commit. Gives the final state."""
    rng = Random(0)
    with locked(game_id(game_of(match))) as table:
        for seat in SEATS:
            table.perform(Ready(seat))
        while not table.state.over:
            table.perform(replace(take_turn(bot_for("casual"), table.state, rng), by="player"))
    return table.state
