"""On PostgreSQL, what every move reads is found through an index, even in a small database."""

from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from clubs.accounts import accounts
from clubs.models import Player, Token
from common.db import sql
from games.models import Game
from games.scheduling import sweeper
from games.store.loading import game_rows
from tests.support.play import game_id

pytestmark = pytest.mark.django_db
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="PostgreSQL's planner")
TABLES = ["games_game", "clubs_player", "clubs_token"]


@pytest.fixture
def game(ada):
    """Ada's, among a few hundred games, players and tokens that the planner has been told of."""
    own = game_id(ada.solo())
    players = Player.objects.bulk_create(Player(display_name="Bo") for _ in range(600))
    Token.objects.bulk_create(Token(digest=uuid4().hex * 2, player=each) for each in players)
    columns = Game.objects.values().get(pk=own) | {"sweep_at": timezone.now()}
    Game.objects.bulk_create(Game(**columns | {"id": uuid4()}) for _ in range(200))
    sql.write(f"ANALYZE {', '.join(TABLES)}", [])
    return own


def full_scans():
    found = "SELECT relname, seq_scan FROM pg_stat_xact_user_tables WHERE relname = ANY(%s)"
    return dict(sql.read(found, [TABLES]))


@on_postgresql
def test_no_table_is_read_in_full_for_a_token_or_a_game(ada, game):
    digest, before = accounts.digest_of(ada.token), full_scans()

    token, [row] = accounts.good_tokens([digest])[digest], game_rows([game])

    assert row.names == {str(token.player_id): "Ada"}
    assert accounts.signed_in([digest, "revoked"]) == {digest}
    assert sorted(before) == sorted(TABLES)
    assert full_scans() == before


@on_postgresql
def test_the_sweeper_walks_its_index_however_many_games_are_due(game):
    plan = str(sql.read(f"EXPLAIN {sweeper._DUE}", [timezone.now()] * 2))

    assert "Index Scan using games_to_sweep" in plan


def test_a_game_asked_for_twice_is_read_once(ada):
    game = game_id(ada.solo())

    assert [row.game.pk for row in game_rows([game, uuid4(), game])] == [game]
