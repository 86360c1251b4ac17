"""A few players who do anything at all, in a seeded order, through the API."""

from random import Random

from games.features.queue.matcher import run_pass
from games.lobby.models import Invite, TableCode
from games.models import Game
from games.play.tables import end_game
from tests.features.ratings.rated import play
from tests.support.play import game_id, work
from tests.support.queueing import registered


class Crowd:
    """Most deeds are refused most of the time. That is fine, as long as no answer is a 5xx."""

    def __init__(self, seed, nobody, clock):
        self.rng, self.nobody, self.clock = Random(seed), nobody, clock
        self.owner, *self.players = registered(nobody, 6)
        self.club = self.owner.found_club(*self.players[:4])
        self.member = f"/clubs/{self.club['id']}/members"
        #: Each `(player, game)` that was given up on purpose.
        self.given_up = set()
        self.done = []

    def step(self):
        deeds = {
            self.open_a_table: 3, self.join: 8, self.invite: 6, self.accept: 3, self.start: 2,
            self.leave: 3, self.remove: 1, self.lock: 1, self.block: 2, self.unblock: 3,
            self.ban: 2, self.rejoin: 3, self.queue: 5, self.all_queue_rated: 1, self.sign_out: 1,
            self.rematch: 4, self.delete_account: 1, self.let_time_pass: 4, self.play_a_hand: 2,
            self.end_a_game: 2, self.look: 2,
        }  # fmt: skip
        [deed] = self.rng.choices([*deeds], [*deeds.values()])
        self.clock.advance(seconds=1)  # so that games and invites have an order
        self.me, self.other = self.rng.sample(self.players, 2)
        if deed():
            self.done.append(deed.__name__)

    def send(self, player, method, path, body=None):
        answer = player.send(method, path, body)
        assert answer.status_code < 500, (method, path, answer.text)
        return answer.is_success

    def some_game(self, **filters):
        games = Game.objects.filter(**filters).order_by("created_at", "pk")
        latest = [*games.values_list("pk", flat=True)][-4:]
        return f"/games/{self.rng.choice(latest)}" if latest else None

    def at_my_table(self, method, route="", body=None):
        mine = {"sitters__player": self.me.id, "sitters__until_seq": None}
        game = self.some_game(ended_at=None, **mine)
        return game and self.send(self.me, method, game + route, body) and game

    def open_a_table(self):
        mode, club = self.rng.choice([("table", None), *[(m, self.club["id"]) for m in MODES]])
        asked = {"mode": mode, "club": club, "bot_level": "casual", "pace": "instant"}
        return self.send(self.me, "POST", "/games", asked)

    def join(self):
        codes = [*TableCode.objects.order_by("game__created_at").values_list("code", flat=True)]
        return codes and self.send(self.me, "POST", f"/tables/{self.rng.choice(codes[-3:])}/join")

    def invite(self):
        game = self.some_game(status="waiting")
        for host in self.players if game else ():
            if self.send(host, "POST", f"{game}/invites", {"player": self.other.id}):
                return True
        return False

    def accept(self):
        invite = Invite.objects.with_status("pending").order_by("created_at", "seat").last()
        return invite and self.send(self.by_id(invite.player_id), "POST", accepting(invite))

    def start(self):
        return self.at_my_table("POST", "/start")

    def look(self):
        return self.at_my_table("POST", "/look")

    def leave(self):
        if game := self.at_my_table("POST", "/leave"):
            self.given_up.add((self.me.id, game))
        return game

    def remove(self):
        return self.at_my_table("DELETE", f"/players/{self.other.id}")

    def lock(self):
        return self.at_my_table("PATCH", body={"locked": self.rng.random() < 0.7})

    def block(self):
        return self.send(self.me, "PUT", f"/me/blocks/{self.other.id}")

    def unblock(self):
        for row in self.me.all_of("/me/blocks"):
            self.me.delete(f"/me/blocks/{row['player']['id']}")

    def ban(self):
        by, query = self.rng.choice([(self.me, ""), (self.owner, ""), (self.owner, "?ban=true")])
        return self.send(by, "DELETE", f"{self.member}/{self.me.id}{query}")

    def rejoin(self):
        self.send(self.owner, "DELETE", f"/clubs/{self.club['id']}/bans/{self.me.id}")
        return self.send(self.me, "POST", "/clubs/join", {"code": self.club["join_code"]})

    def queue(self):
        partner = self.other.id if self.rng.random() < 0.3 else None
        return self.send(self.me, "POST", "/queue", {"preset": "quick", "with": partner})

    def all_queue_rated(self):
        for player in self.players:
            self.send(player, "POST", "/queue", {"preset": "quick", "rated": True})
        return run_pass()

    def sign_out(self):
        self.me.post("/auth/logout")
        secrets = {"username": self.me.player["username"], "password": "queen of trumps"}
        self.me.token = self.nobody.post("/auth/login", **secrets)["token"]
        return True

    def rematch(self):
        game = self.some_game(ended_at__isnull=False, sitters__player=self.me.id, hand_number__gt=0)
        return game and self.send(self.me, "POST", f"{game}/rematch")

    def delete_account(self):
        self.me.delete("/me")
        self.players[self.players.index(self.me)] = registered(self.nobody, 1)[0]
        return True

    def let_time_pass(self):
        self.clock.advance(seconds=21)
        if game := self.some_game(status="active"):
            work(game)
        return run_pass()

    def play_a_hand(self):
        if game := self.some_game(status="active"):
            hand = Game.objects.get(pk=game_id(game)).hand_number
            play(game, lambda state: state.over or state.hand_number > hand)
        return game

    def end_a_game(self):
        if game := self.some_game(status="active"):
            end_game(game_id=game_id(game))
        return game

    def by_id(self, player_id):
        return next(player for player in self.players if player.id == str(player_id))


MODES = ("table", "table", "duo")


def accepting(invite):
    return f"/invites/{invite.pk}/accept"
