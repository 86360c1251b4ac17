"""Whether a tournament slows down as entrants are added: two dailies, one ten times the other.

Each has as many sets of deals as it would after a day of the same size.
"""

from contextlib import closing
from functools import partial
from random import Random
from uuid import uuid4

from django.db import connection

from benchmarks.speed import seeding
from benchmarks.speed.long_history import compare
from benchmarks.speed.meter import Cost, Requests, figure
from benchmarks.speed.options import Options
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire
from clubs.models import Player
from games.engine.commands import TakeSeat
from games.engine.deal import commitment
from games.engine.state import State
from games.features.tournaments import boards, schedule
from games.features.tournaments.models import Board, Entrant, Tournament
from games.models import Game
from games.play.changes import locked
from games.store.table import Table

FINISH, PAGE = "finishing a board", "a page of the standings just after a finish"
REQUESTS_A_ROUND = 4

# Every entrant has finished every board. Standings read no events, so these games have none.
_ADD_RESULTS = """WITH
    played AS MATERIALIZED (SELECT gen_random_uuid() AS game, id AS entrant, tournament_id, board,
            1 + floor(random() * %(sets)s)::int AS drawn
        FROM tournaments_entrant, generate_series(1, %(boards)s) AS board),
    games AS (INSERT INTO games_game (id, {columns})
        SELECT game, {columns} FROM played, games_game WHERE id = %(copied)s)
    INSERT INTO tournaments_attempt (game_id, entrant_id, tournament_id, board, outcome, score,
        deal_id, revision, marks)
    SELECT game, entrant, played.tournament_id, board, 'finished', (random() * 300)::int - 150,
        deal.id, row_number() OVER (), md5(game::text)
    FROM played JOIN tournaments_board AS deal ON (deal.number, deal.set_number) = (board, drawn)"""


class Daily:
    """A database whose daily has `count` ranked entrants."""

    def __init__(self, service: Service, count: int) -> None:
        self.service = service
        self.wire = Wire(service.port)
        with seeding.using(service):
            daily = schedule.daily()
            self.id = daily.pk
            daily.sets = count // schedule.ENTRANTS_A_SET
            daily.save()
            daily.boards.all().delete()
            schedule.deal_boards(daily)
            daily.boards.update(par=0)
            daily.boards.filter(number=1).update(
                seed=_where_south_plays_last(daily.boards.earliest("number"))
            )
            _add_entrants(daily, count)
            self.wire.token = seeding.guest().token
            connection.cursor().execute("VACUUM ANALYZE")

    async def read(self) -> None:
        await self.wire.call("GET", f"/tournaments/{self.id}/standings")

    async def cost(self, kind: str) -> Cost:
        cost = Cost(self.service)
        with seeding.using(self.service):
            finishes: Requests = [self._last_card() for _ in range(REQUESTS_A_ROUND)]
        if kind == FINISH:
            await cost.one_by_one(finishes)
        for finish in finishes if kind == PAGE else ():
            await finish()
            await cost.one_by_one([self.read])
        return cost

    def _last_card(self) -> partial:
        """The request with which a new ranked entrant ends the first board."""
        player, token = seeding.guest()
        Player.objects.filter(pk=player.pk).update(username=player.pk.hex)
        with locked(boards.play(tournament_id=self.id, player=player).game.pk) as table:
            [card] = _play_to_the_last_card(table).dealt.cards["south"]

        async def send(game: Game) -> None:
            self.wire.token = token
            view = await self.wire.post(f"/games/{game.pk}/plays", card=card)
            assert view["status"] == "finished"

        return partial(send, table.game)


async def as_entrants_grow(options: Options) -> None:
    count, rounds = options.size((1_000, 11), quick=(100, 1))
    async with (
        Service(options.folder, "web alone") as first,
        Service(options.folder, "web alone") as second,
    ):
        small, large = Daily(first, count), Daily(second, 10 * count)
        await second.settle()
        with closing(small.wire), closing(large.wire):
            for each, entrants in ((small, count), (large, 10 * count)):
                cold = Cost(each.service)
                await cold.one_by_one([each.read])
                figure(f"a process's first page of {entrants:,}", f"{cold.wait_ms:.0f} ms")
            for kind in (FINISH, PAGE):
                await compare(kind, small, large, rounds)


def _play_to_the_last_card(table: Table) -> State:
    while sum(map(len, table.state.dealt.cards.values())) > 1:
        table.perform(seeding.casual_move(table.state))
    return table.state


def _where_south_plays_last(board: Board) -> str:
    """Choose a deal that a request ends, since no worker runs. Casual always plays it alike."""
    rng = Random(1)
    while True:
        board.seed, table = commitment(str(rng.random())), boards.new_game(board)
        table.perform(boards.creation(board, "instant"))
        table.perform(TakeSeat("south", str(uuid4())))
        if _play_to_the_last_card(table).to_move == "south":
            return board.seed


def _add_entrants(daily: Tournament, count: int) -> None:
    players = Player.objects.bulk_create(Player(display_name=f"Player {n}") for n in range(count))
    Entrant.objects.bulk_create(
        Entrant(tournament=daily, player=player, number=number, ranked=True)
        for number, player in enumerate(players)
    )
    copied = Game.objects.create(mode="duplicate", status="finished")
    columns = ", ".join(field.column for field in Game._meta.fields if not field.primary_key)
    values = {"boards": daily.board_count, "sets": daily.sets, "copied": copied.pk}
    connection.cursor().execute(_ADD_RESULTS.format(columns=columns), values)
    Tournament.objects.update(entered=count, ranked=count, revision=count * daily.board_count)
