"""A club with something of every kind in it, and the means to see that nothing changed."""

from copy import copy
from functools import cache, cached_property
from uuid import uuid4

from django.apps import apps
from django.db.models import Q

from common.db import sql
from games import features
from tests.support.boards import hold, play_board
from tests.support.mailbox import shared_mailbox
from tests.support.outbox import send_due
from tests.support.play import my_turn, play_until, run_bots
from tests.support.provider import shared_provider

PASSWORD = "queen of trumps"
SHORT = {"target_score": 100}
ENDLESS = {"target_score": 10_000}


def to_bid(view):
    return my_turn(view) and view["phase"] == "bidding"


def to_play(view):
    return my_turn(view) and view["phase"] == "playing"


def register(caller, username):
    return caller.signed_in(caller.post("/auth/register", username=username, password=PASSWORD))


def everything_stored():
    return {name: sql.read(*statement) for name, statement in _every_table().items()}


@cache
def _every_table():
    """As SQL, since the ORM would take longer to build these than most tests take."""
    models = [
        model
        for app in (*map(apps.get_app_config, ("clubs", "games", "lobby")), *features.installed())
        for model in app.get_models()
    ]
    # The daily is made by whichever request first asks for it, a GET too.
    dailies = {"Tournament": Q(day__isnull=False), "Board": Q(tournament__day__isnull=False)}
    return {
        model._meta.db_table: model.objects.exclude(dailies.get(model.__name__, Q()))
        .order_by("pk")
        .defer(*["seen_at"] * (model.__name__ == "Player"))  # any request may note a visit
        .query.sql_with_params()
        for model in models
    }


class World:
    """The owner's club and games. Each part is made when it is first asked for.

    `world["name"]` is a part's id, so that `"/games/{bidding}".format_map(world)` is a path.
    """

    def __init__(self, nobody, *, bots=run_bots, username="ada"):
        self.nobody, self.bots = nobody, bots
        self.owner = register(nobody, username)
        self.mate, self.partner, self.outsider = map(nobody.guest, ("Cy", "Bo", "Oz"))
        self.club = self.owner.found_club(self.mate, self.partner)

    def __getitem__(self, name):
        part = getattr(self, name)
        if isinstance(part, str):
            return part
        return part["id"] if isinstance(part, dict) else part.id

    def without(self, name):
        """The same world, but for one part that will be made anew."""
        other = copy(self)
        vars(other).pop(name, None)
        return other

    @cached_property
    def banned(self):
        player = self.nobody.guest("Di")
        player.post("/clubs/join", code=self.club["join_code"])
        self.owner.delete(f"/clubs/{self['club']}/members/{player.id}?ban=true")
        return player

    @cached_property
    def waiting(self):
        return self.owner.get(self.owner.duo(self.club))

    @cached_property
    def shared(self):
        """A `table` of the club that is waiting, with the owner and the partner at it."""
        _, code = self.owner.table(club=self["club"])
        return self.partner.post(f"/tables/{code}/join")

    @cached_property
    def code(self):
        return self.owner.table()[1]

    @cached_property
    def sent(self):
        return self.owner.post(f"{self.owner.duo(self.club)}/invites", player=self.partner.id)

    @cached_property
    def received(self):
        return self.partner.post(f"{self.partner.duo(self.club)}/invites", player=self.owner.id)

    @cached_property
    def bidding(self):
        return self._solo(to_bid)

    @cached_property
    def playing(self):
        return self._solo(to_play)

    @cached_property
    def scored(self):
        return self._solo(lambda view: view["scoresheet"])

    @cached_property
    def practised(self):
        """The owner has made its first move."""
        return self.owner.post(f"{self.owner.solo(mode='practice', dealer='east')}/bids", tricks=3)

    @cached_property
    def over(self):
        return self.owner.post(f"{self.owner.solo(club=self['club'])}/leave")

    @cached_property
    def tournament(self):
        return self.owner.get(hold(self.owner, self.club))

    @cached_property
    def begun(self):
        """A tournament of which the owner has finished the first `board`."""
        event = hold(self.owner, self.club)
        play_board(self.owner, event, bots=self.bots)
        return self.owner.get(event)

    board = "1"

    @cached_property
    def league(self):
        """It is taking entries, and has two pairs."""
        return self._league()

    @cached_property
    def pair(self):
        return self.league["pairs"][0]

    @cached_property
    def drawn(self):
        """A league with one `match` open."""
        return self.owner.post(f"/leagues/{self._league()['id']}/rounds", number=1)

    @cached_property
    def match(self):
        return self.drawn["schedule"][0]["matches"][0]

    @cached_property
    def device(self):
        name = self.owner.player["username"]
        other = self.nobody.post("/auth/login", username=name, password=PASSWORD)
        return self.nobody.signed_in(other).get("/me/devices")["results"][0]

    @cached_property
    def identity(self):
        return self.owner.post("/me/identities", id_token=self.id_token(), password=PASSWORD)

    @cached_property
    def email_code(self):
        return self._ask_for_code(self.owner)[1]

    @cached_property
    def reset_code(self):
        """Another player's, since using it signs them out."""
        player = register(self.nobody, uuid4().hex)
        email, code = self._ask_for_code(player)
        player.post("/auth/email/confirm", code=code)
        self.nobody.post("/auth/reset", email=email)
        return self._mailed_code(email)

    def id_token(self):
        return shared_provider().token(uuid4().hex)

    def _ask_for_code(self, player):
        email = f"{uuid4().hex}@example.com"
        player.post("/me/email", email=email, password=PASSWORD)
        return email, self._mailed_code(email)

    def _mailed_code(self, email):
        if self.bots is run_bots:  # in process, where there is no worker
            send_due()
        return shared_mailbox().code(email)

    def _league(self):
        made = self.owner.post("/leagues", club=self["club"], name="Cup", format="knockout")
        path = f"/leagues/{made['id']}"
        for _ in range(2):
            two = [self.nobody.guest("Di") for _ in range(2)]
            for player in two:
                player.post("/clubs/join", code=self.club["join_code"])
            self.owner.post(f"{path}/pairs", players=[each.id for each in two])
        return self.owner.get(path)

    def _solo(self, done):
        game = self.owner.solo(club=self["club"])
        return play_until(game, [self.owner], done, bots=self.bots)
