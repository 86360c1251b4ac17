"""What happens on a release's server before it is frozen, by its API, admin and commands alone.

Solo, Duo, clubs and staff are here. Each later feature has a chapter, with people of its own.
"""

from secrets import token_urlsafe

from tests.compat.chapters import accounts, ratings, tables, tournaments, webhooks
from tests.compat.playing import DAY, finish, mid_trick, play_to
from tests.compat.staff import CLUBS, GAMES, GROUPS, PLAYERS, Staff
from tests.support.client import Caller
from tests.support.play import eventually, game_id, my_turn

QUICK = {"bot_level": "casual", "pace": "instant"}
SHORT = {"target_score": 100}
TWO_HANDS = {"target_score": 210}  # enough to outlast the first hand
CHAPTERS = (tables, ratings, tournaments, accounts)


class Story:
    def __init__(self, service, outside, root_password):
        self.service, self.outside, self.now = service, outside, service.now
        self.people, self.passwords, self.games, self.keys = {}, {}, {}, []
        self.passwords["root"] = root_password
        #: `kept` goes into contents.json as it is.
        self.tournaments, self.kept = {}, {}

    def days_before(self, server):
        """The club and its past. The table that is left waiting here is given up later."""
        self.nobody, self.url = server.nobody, server.url
        webhooks.add(self)
        ada = self.register("ada", display_name="Ada")
        bo = self.register("bo", self.nobody.guest("Bø <b>♠"))
        names = ("cy", "dee", "eve", "gil", "ike", "oz", "watcher")
        cy, dee, eve, gil, ike, oz, watcher = self.guests(*names)
        self.club = ada.found_club(bo, cy, dee, eve, gil, ike, watcher)
        self.other_club = oz.found_club(name="Élan & Co")
        members = f"/clubs/{self.club['id']}/members"
        ada.patch(f"{members}/{bo.id}", role="admin")
        ada.delete(f"{members}/{gil.id}?ban=true")
        self._finished_games(ada, bo, cy, dee, eve)
        eve.delete("/me")

        game = self.games["no_partner"] = self._duo(cy)
        dee.post(f"/invites/{cy.post(f'{game}/invites', player=dee.id)['id']}/decline")
        cy.post(f"/invites/{cy.post(f'{game}/invites', player=bo.id)['id']}/cancel")
        self.lapsing = cy.post(f"{game}/invites", player=ada.id)["id"]

        # Boards and games from the queue need the expert, which may still be compiling.
        review = f"{self.games['solo_finished']}/hands/1/review"
        eventually(lambda: ada.send("GET", review).is_success, 600)
        for chapter in CHAPTERS:
            chapter.days_before(self)

    def on_the_day(self, server):
        """Everything that is still going on at the freeze."""
        self.nobody, self.url = server.nobody, server.url
        self.people = {
            name: Caller(self.nobody.http, caller.token, caller.player)
            for name, caller in self.people.items()
        }
        ada, bo, cy, dee = (self.people[name] for name in ("ada", "bo", "cy", "dee"))
        eventually(lambda: cy.get(self.games["no_partner"])["status"] == "abandoned")
        self._timeouts(dee, cy)
        self._half_played_games(ada, bo, cy, dee)
        self._keyed_games(ada, bo, cy)
        self._staff()
        self.people["ada_signed_out"] = self.nobody.signed_in(
            self.nobody.post("/auth/login", username="ada", password=self.passwords["ada"])
        )
        self.people["ada_signed_out"].post("/auth/logout")
        webhooks.break_receivers(self)
        for chapter in CHAPTERS:
            chapter.on_the_day(self)

    def as_the_server_stops(self):
        """Whatever goes on unasked or soon runs out, so that no answer is kept of it."""
        self.kept["mailed_codes"] = accounts.as_the_server_stops(self)
        self.kept["queue"] = ratings.as_the_server_stops(self)
        self.kept["moves_owed"] = self._moves_owed()

    def guests(self, *names):
        self.people |= {name: self.nobody.guest(name.title()) for name in names}
        return [self.people[name] for name in names]

    def register(self, username, guest=None, **named):
        password = self.passwords[username] = f"test-only-{token_urlsafe(9)}"
        caller = guest or self.nobody
        answer = caller.post("/auth/register", username=username, password=password, **named)
        self.people[username] = caller.signed_in(answer)
        return self.people[username]

    def staff_member(self, name):
        return Staff(self.url, name, self.passwords[name])

    def _moves_owed(self):
        zed = self.people["zed"] = self.nobody.guest("Zed")
        bot, timeout = zed.solo(rules=SHORT), zed.solo(rules=SHORT, turn_seconds=2)
        play_to(timeout, [zed], my_turn)
        play_to(bot, [zed], lambda view: my_turn(view) and view["phase"] == "playing")
        zed.patch(bot, pace="normal")
        play_to(bot, [zed], lambda view: not my_turn(view))
        return {"who": "zed", "games": {"bot": bot, "timeout": timeout}}

    def _finished_games(self, ada, bo, cy, dee, eve):
        game = self.games["solo_finished"] = ada.solo(rules=SHORT, pace="fast")
        ada.patch(game, pace="instant")
        ada.post(f"{game}/cut", text="c0ffee")
        play_to(game, [ada], my_turn)
        ada.post(f"{game}/look")
        ada.post(f"{game}/bids", tricks=0)
        finish(game, [ada])

        game = self.games["duo_finished"] = self._duo(ada, bo, deuces=True, jokers=True)
        ada.post(f"{game}/cut", text="1")
        bo.post(f"{game}/cut", text="abc123")
        play_to(game, [ada, bo], lambda view: view["turn"]["seat"] == "north")
        bo.post(f"{game}/bids", tricks=0, blind=True)
        finish(game, [ada, bo])

        game = self.games["duo_finished_with_leaver"] = self._duo(cy, dee, jokers=True)
        play_to(game, [cy, dee], mid_trick)
        cy.post(f"{game}/leave")
        finish(game, [dee])

        game = self.games["duo_finished_with_erased"] = self._duo(bo, eve, deuces=True)
        finish(game, [bo, eve])

    def _timeouts(self, dee, cy):
        paused = self.games["solo_paused"] = dee.solo(rules=TWO_HANDS, turn_seconds=1)
        left = self.games["solo_left"] = cy.solo(turn_seconds=1)
        eventually(lambda: dee.get(paused)["paused"] and cy.get(left)["paused"])
        cy.post(f"{left}/resume")
        cy.post(f"{left}/leave")

    def _half_played_games(self, ada, bo, cy, dee):
        game = self.games["solo_face_down"] = cy.solo(rules=SHORT, bot_level="expert")
        assert play_to(game, [cy], my_turn)["you"]["cards"] is None

        game = ada.solo(rules=TWO_HANDS | {"jokers": True}, club=self.club["id"])
        self.games["solo_mid_trick"] = game
        play_to(game, [ada], lambda view: view["hand_number"] == 2 and mid_trick(view))
        ada.post(f"{game}/cut", text="5eed")

        game = self.games["duo_face_down"] = self._duo(bo, cy)
        play_to(game, [bo, cy], my_turn)

        game = self.games["duo_mid_trick"] = self._duo(dee, ada, deuces=True)
        play_to(game, [dee, ada], mid_trick)

        game = self.games["duo_with_leaver"] = self._duo(bo, dee)
        play_to(game, [bo, dee], mid_trick)
        dee.post(f"{game}/leave")
        play_to(game, [bo], my_turn)

    def _keyed_games(self, ada, bo, cy):
        rules = SHORT | {"deuces": True, "blind_nil": False}
        settings = QUICK | {"mode": "duo", "club": self.club["id"], "turn_seconds": DAY}
        others = [settings | {"rules": rules | {"jokers": True}}, settings]
        reuses = [{"path": "/games", "body": body} for body in others]
        self._keyed("duo_waiting", "cy", "/games", settings | {"rules": rules}, reuses)

        game = self._keyed("solo_defaults", "bo", "/games", {}, [{"path": "/games", "body": QUICK}])
        bo.post(f"{game}/leave")

        reuses = [
            {"path": f"{self.games['solo_finished']}/rematch", "body": {}},
            {"path": "/games", "body": {}},
        ]
        game = self._keyed("rematch", "ada", f"{self.games['duo_finished']}/rematch", {}, reuses)
        self.open_invite = {"id": ada.get(game)["invite"]["id"], "host": "ada", "player": "bo"}

    def _staff(self):
        self.people["root"] = self.nobody.signed_in(
            self.nobody.post("/auth/login", username="root", password=self.passwords["root"])
        )
        root = self.staff_member("root")
        offered = root.permissions(f"{GROUPS}add/", chosen=False)
        permissions = [offered["Can view game"], offered["Can change game"]]
        root.save(f"{GROUPS}add/", name="Referees", permissions=permissions)
        groups = root.groups()
        roles = {"manager": "Club managers", "auditor": "Auditors", "referee": "Referees"}
        for name, group in roles.items():
            page = f"{PLAYERS}{self.register(name).id}/change/"
            root.save(page, display_name=name.title(), is_staff="on", groups=groups[group])
        self.staff = ["root", *roles]

        manager = self.staff_member("manager")
        manager.save(f"{PLAYERS}{self.people['dee'].id}/change/", display_name="Dee Dee")
        manager.act(PLAYERS, "deactivate", self.people["ike"].id)
        manager.act(CLUBS, "renew_join_code", self.club["id"])
        oz = self.people["oz"]
        game = self.games["solo_ended"] = oz.solo(club=self.other_club["id"])
        play_to(game, [oz], mid_trick)
        self.staff_member("referee").act(GAMES, "end", str(game_id(game)))

        self.changed_in_admin = [
            *(f"{PLAYERS}{self.people[name].id}/" for name in ("dee", "ike", *roles)),
            f"{CLUBS}{self.club['id']}/",
            f"{GAMES}{game_id(game)}/",
            f"{GROUPS}{groups['Referees']}/",
        ]

    def _duo(self, host, partner=None, **rules):
        return host.duo(self.club, partner, rules=SHORT | rules, turn_seconds=DAY)

    def _keyed(self, name, who, path, body, reuses):
        """Make a game with an Idempotency-Key. `reuses` are requests that the key does not fit."""
        answer = self.people[who].send("POST", path, body, headers={"Idempotency-Key": name})
        made = answer.raise_for_status().json()["id"]
        self.keys.append(
            {"key": name, "who": who, "path": path, "body": body, "game": made, "reuses": reuses}
        )
        self.games[name] = f"/games/{made}"
        return self.games[name]
