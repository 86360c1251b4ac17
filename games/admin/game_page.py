"""What a game's page shows. It is read from the log, and hides every hand that is in play."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator

from clubs.admin.marks import marked
from clubs.models import Player
from common.admin.charts import Chart, Point
from common.admin.links import address_of
from games.admin.seats import seat_rows
from games.admin.timeline import TEAM_NAMES, bid_in_words, ending, for_staff, timeline
from games.engine.events import Json
from games.engine.evolve import replay
from games.engine.facts import SeatReserved, SeatTaken
from games.engine.rules import Rules
from games.engine.seats import TEAMS
from games.engine.view import table_view
from games.models import Game
from games.store import log

HANDS_A_PAGE = 25


def game_page(game: Game, page: str | None) -> dict[str, Any]:
    events = log.events(game.pk, upto=game.version)
    # From the log, as one who gave up a seat before the deal, or a reservation, is no sitter.
    ids = {each.data.player for each in events if isinstance(each.data, SeatTaken | SeatReserved)}
    people = {str(each.pk): each for each in Player.objects.filter(pk__in=ids)}
    state = replay(events)
    view: Json = {**table_view(state, None, {pk: {"id": pk} for pk in people})}
    public = [for_staff(event, over=state.over) for event in events]
    names = {pk: str(each) for pk, each in people.items()}
    return {
        "table": view,
        "outcome": _outcome(view, public[-1]),
        "seats": seat_rows(state, view, public, people),
        "host": marked(people[state.host]) if state.host else None,
        "queued": state.settings.queued,
        "house_rules": _house_rules(view["rules"]),
        "team_names": TEAM_NAMES.values(),
        "score_rows": [_score_row(row) for row in view["scoresheet"]],
        "chart": score_chart(game, view["scoresheet"]),
        "hands": Paginator(timeline(public, names), HANDS_A_PAGE).get_page(page),
    }


def score_chart(game: Game, scoresheet: Sequence[Json]) -> Chart | None:
    """Each hand links to its deal in the replay."""
    points = [Point("Start", (0, 0))]
    for row in scoresheet:
        scores = [row["teams"][team]["score"] for team in TEAMS]
        address = address_of(Game, "replay", game.pk, version=row["dealt_seq"])
        points.append(Point(f"Hand {row['hand_number']}", scores, address))
    names = [TEAM_NAMES[team] for team in TEAMS]
    return Chart("Scores through the game", points, names, lines=True) if scoresheet else None


def _house_rules(rules: Json) -> list[str]:
    """Each option that is not standard, and that the page does not already give in words."""
    standard, worded = vars(Rules()), ("deuces", "jokers", "blind_nil", "target_score")
    return [
        name.replace("_", " ") + ("" if value is True else f" {value}")
        for name, value in rules.items()
        if name not in worded and value != standard[name]
    ]


def _outcome(view: Json, last: Json) -> str:
    if view["winner"]:
        return f"{TEAM_NAMES[view['winner']]} won"
    if view["status"] == "finished":
        return "Tied"
    if view["status"] == "abandoned":
        return ending(last["data"]["reason"])
    if view["paused"]:
        return f"Paused at hand {view['hand_number']}, as everybody is away"
    if view["turn"]:
        verb = {"bidding": "bid", "passing": "pass"}.get(view["phase"], "play")
        return f"Hand {view['hand_number']}, {view['turn']['seat'].title()} to {verb}"
    return "Waiting for players" if view["mode"] == "table" else "Waiting for a partner"


def _score_row(row: Json) -> Json:
    teams = [
        row["teams"][team]
        | {
            "bids": " + ".join(bid_in_words(row["bids"][seat]) for seat in seats),
            "tricks": " + ".join(str(row["tricks_won"][seat]) for seat in seats),
        }
        for team, seats in TEAMS.items()
    ]
    return {"number": row["hand_number"], "dealt_seq": row["dealt_seq"], "teams": teams}
