"""An open tournament that loses a result which every web process has shown."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from benchmarks.chaos.queueing import ask
from benchmarks.chaos.stage import Stage
from tests.support.boards import hold, start_board
from tests.support.client import Caller
from tests.support.play import eventually, is_over, my_turn, plain_move
from tests.support.queueing import registered

#: The first board waits for the workers to load the expert.
BOARD_SECONDS = 180


class Field:
    """Three entrants on one board. One has finished, and two have a card left to play."""

    def __init__(self, stage: Stage, nobody: Caller) -> None:
        self._webs = stage.cluster.webs
        self.early, self.unlucky, self.late = entrants = registered(nobody, 3)
        self._event = hold(self.early, self.early.found_club(*entrants[1:]), boards=1)
        self._games = {entrant: start_board(entrant, self._event) for entrant in entrants}
        with ThreadPoolExecutor() as pool:
            list(pool.map(self.play, entrants, (0, 1, 1)))
        eventually(lambda: self._par() is not None, BOARD_SECONDS)

    def play(self, entrant: Caller, cards_left: int = 0) -> None:
        game, give_up = self._games[entrant], time.time() + BOARD_SECONDS
        while not is_over(view := ask(entrant, "GET", game)):
            assert time.time() < give_up, "A tournament's board stood still."
            if not my_turn(view):
                time.sleep(0.1)
            elif view["phase"] == "playing" and len(view["you"]["cards"]) == cards_left:
                return
            else:
                route, body = plain_move(view)
                ask(entrant, "POST", f"{game}/{route}", body)

    def finish_and_check(self, entrant: Caller) -> list[str]:
        """The scores come from the games themselves, which no process keeps."""
        self.play(entrant)
        scores = {each.id: _score(ask(each, "GET", game)) for each, game in self._games.items()}
        wrong = []
        for web in self._webs:
            reader = Caller(web.nobody.http, self.early.token)
            shown = ask(reader, "GET", f"{self._event}/standings")
            found = standings_are_true(shown.get("results", []), scores, self._par())
            wrong += [f"{web.log.stem} {sentence}" for sentence in found]
        return wrong

    def _par(self) -> int | None:
        return ask(self.early, "GET", f"{self._event}/boards/1").get("par")


@contextmanager
def tournament_open(stage: Stage) -> Iterator[None]:
    nobody, broken = Caller.over_http(stage.cluster.webs[0].url), stage.outage.broken
    nobody.http.headers["X-Forwarded-For"] = "192.0.2.251"
    with nobody.http:
        field = Field(stage, nobody)
        stage.doomed.append(lambda: broken.extend(field.finish_and_check(field.unlucky)))
        yield
        # Another result takes the lost one's place, so that counting them would not show the loss.
        broken.extend(field.finish_and_check(field.late))
        broken.extend(field.finish_and_check(field.unlucky))


def standings_are_true(
    rows: list[dict[str, Any]], scores: Mapping[str, int | None], par: int | None
) -> Iterator[str]:
    field = [score for score in [*scores.values(), par] if score is not None]

    def standing(score: int | None) -> tuple[int, float]:
        if score is None:
            return 0, 0
        points = sum(2 * (other < score) + (other == score) for other in field) - 1
        return 1, round(100 * points / (2 * max(1, len(field) - 1)), 2)

    shown = {row["player"]["id"]: (row["played"], row["percent"]) for row in rows}
    right = {player: standing(score) for player, score in scores.items()}
    if shown != right:
        found, wanted = [shown.get(player) for player in right], list(right.values())
        yield f"gave the standings, as (played, percent), as {found} and not {wanted}"


def _score(view: dict[str, Any]) -> int | None:
    ours, theirs = (view["teams"][team]["score"] for team in ("north_south", "east_west"))
    return ours - theirs if is_over(view) else None
