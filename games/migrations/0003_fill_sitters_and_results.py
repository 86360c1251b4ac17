"""Fill the new rows and columns from the logs of the first release.

It reads the events itself, since the engine will change and a migration must not.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import orjson
from django.db import migrations, models
from django.db.models.functions import Cast

SEATS = ("south", "west", "north", "east")
TEAMS = {"north_south": ("south", "north"), "east_west": ("west", "east")}
DEFAULT_RULES = {"deuces": False, "jokers": False, "blind_nil": True, "target_score": 500}
BATCH = 100
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Reading:
    """What the new rows need to know of a log."""

    rules: dict[str, Any] = field(default_factory=dict)
    turn_seconds: int | None = None
    spans: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    away: set[str] = field(default_factory=set)
    paused: bool = False
    to_move: str = "south"
    turn_started_at: datetime | None = None
    bids: dict[str, int] = field(default_factory=dict)
    tricks: Counter[str] = field(default_factory=Counter)
    scoresheet: list[dict[str, Any]] = field(default_factory=list)
    reason: str = ""

    @property
    def present(self) -> set[str]:
        return {seat for seat, span in self.spans.items() if "until_seq" not in span}

    def read(self, seq: int, kind: str, at: datetime, data: dict[str, Any]) -> None:
        seat = data.get("seat", "")
        if kind == "game_created":
            self.rules, self.turn_seconds = dict(data["rules"]), data["turn_seconds"]
        elif kind == "seat_taken":
            self.spans[seat]["from_seq"] = seq
        elif kind == "seat_left":
            self.spans[seat]["until_seq"] = seq
        elif kind == "seat_away":
            self.away.add(seat)
        elif kind == "seat_back":
            self.away.discard(seat)
            if self.paused or self.to_move == seat:
                self.turn_started_at = at
            self.paused = False
        elif kind == "hand_dealt":
            self.bids, self.to_move, self.turn_started_at = {}, left_of(data["dealer"]), at
            self.tricks = Counter()
            self.paused = self.present <= self.away
        elif kind in ("bid_made", "card_played"):
            self.to_move, self.turn_started_at = left_of(seat), at
            if kind == "bid_made":
                self.bids[seat] = int(data["tricks"])
        elif kind == "trick_won":
            self.to_move = seat
            self.tricks[seat] += 1
        elif kind == "hand_scored":
            self.scoresheet.append(data)
            self.tricks = Counter({each: int(data["tricks_won"][each]) for each in SEATS})
        elif kind in ("game_finished", "game_abandoned"):
            self.reason = str(data["reason"])[:32]


def left_of(seat: str) -> str:
    return SEATS[(SEATS.index(seat) + 1) % len(SEATS)]


def summary(game: Any, log: Reading) -> dict[str, Any]:
    turn = None
    if game.status == "active":
        turn = {"number": game.turn_number, "seat": log.to_move, "deadline": None}
        with suppress(*DAMAGE):
            if log.turn_seconds and log.turn_started_at and log.to_move in log.present - log.away:
                deadline = log.turn_started_at + timedelta(seconds=log.turn_seconds)
                turn["deadline"] = deadline.isoformat("T", "milliseconds").replace("+00:00", "Z")
    teams = {}
    for team, seats in TEAMS.items():
        contract = sum(log.bids.get(seat, 0) for seat in seats)
        teams[team] = {"score": getattr(game, f"{team}_score"), "bags": 0, "contract": contract}
        teams[team]["contract_tricks"] = sum(log.tricks[s] for s in seats if log.bids.get(s))
        with suppress(*DAMAGE):
            teams[team]["bags"] = log.scoresheet[-1]["teams"][team]["bags"]
    return {"turn": turn, "teams": teams}


def figures(game: Any, log: Reading, seat: str) -> Counter[str]:
    team = next(team for team, seats in TEAMS.items() if seat in seats)
    counts = Counter(games=1, wins=int(game.winner == team), hands=len(log.scoresheet))
    for row in log.scoresheet:
        with suppress(*DAMAGE):
            score, nil = row["teams"][team], row["bids"][seat]["tricks"] == 0
            counts["contracts"] += score["contract_points"] != 0
            counts["contracts_made"] += score["contract_points"] > 0
            counts["nils"] += nil
            counts["nils_made"] += nil and row["tricks_won"][seat] == 0
            counts["bags"] += score["bag_points"]
    return counts


def read_logs(Event: Any, games: list[Any]) -> dict[UUID, Reading]:
    """A damaged event is passed over: the audit reports it, and the upgrade must not stop."""
    cut_short = [game.pk for game in games if game.status != "finished"]
    wanted = ~models.Q(type__in=("card_played", "trick_won", "hand_seen"))
    events = Event.objects.filter(wanted | models.Q(game__in=cut_short), game__in=games)
    rows = events.order_by("game_id", "seq").values_list(
        "game", "seq", "type", "at", Cast("data", models.TextField())
    )
    logs: dict[UUID, Reading] = defaultdict(Reading)
    for game_id, seq, kind, at, data in rows:
        with suppress(*DAMAGE):
            logs[game_id].read(seq, kind, at, orjson.loads(data))
    return logs


def fill(apps: Any, schema_editor: Any) -> None:
    Game, Event, Sitter, Result, GameFigures = (
        apps.get_model("games", name)
        for name in ("Game", "Event", "Sitter", "Result", "GameFigures")
    )
    ids = list(Game.objects.order_by("ended_at", "pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = Game.objects.filter(pk__in=ids[start : start + BATCH]).order_by("ended_at", "pk")
        games = list(batch.defer("snapshot", "scoresheet"))
        logs, sitters, results, earned = read_logs(Event, games), [], [], []
        for game in games:
            log = logs[game.pk]
            game.rules = log.rules or DEFAULT_RULES | {"deuces": game.deuces, "jokers": game.jokers}
            game.summary = summary(game, log)
            people = {"south": game.creator_id, "north": game.partner_id}
            for place, (seat, player_id) in enumerate(people.items()):
                if player_id is None:
                    continue
                whose = {"game": game, "player_id": player_id}
                span = {"from_seq": place} | log.spans[seat]
                listed = {"opened_at": game.created_at, "unfinished": game.ended_at is None}
                sitters.append(Sitter(**whose, **span, **listed, seat=seat, latest=True))
                if game.status == "finished" and seat in log.present:
                    counts = figures(game, log, seat)
                    earned.append(GameFigures(**whose, club_id=game.club_id, **counts))
            if game.ended_at:
                ending = {"status": game.status, "winner": game.winner, "ended_at": game.ended_at}
                results.append(Result(game=game, reason=log.reason, **ending))
        Game.objects.bulk_update(games, ["rules", "summary"])
        Sitter.objects.bulk_create(sitters)
        Result.objects.bulk_create(results)
        GameFigures.objects.bulk_create(earned)


class Migration(migrations.Migration):
    dependencies = [("games", "0002_sitters_and_results")]

    operations = [migrations.RunPython(fill)]
