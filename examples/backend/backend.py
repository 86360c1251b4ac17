"""A studio's backend in small: `SPADES_KEY=... python backend.py SERVER USER`.

It gives a user a game to win, copies every result into `spades.duckdb`, and prints two reports.
It can be stopped at any moment and run again. The key needs every scope but `moderate`.
"""

import json
import os
import sys
from typing import TypeVar

import duckdb
import httpx
from spades_api_client import AuthenticatedClient
from spades_api_client.api.service import arrange_game, create_account, issue_token, list_results
from spades_api_client.models import NewArrangedGame, NewPlayer, NewToken, Problem, Results

Answer = TypeVar("Answer")

TABLES = """
    CREATE TABLE IF NOT EXISTS feed AS SELECT '0' AS cursor;
    CREATE TABLE IF NOT EXISTS games (game UUID PRIMARY KEY, void BOOLEAN, result JSON);
    CREATE TABLE IF NOT EXISTS events (game UUID, seq INTEGER, type TEXT, data JSON);
"""
ADD_EVENTS = """
    INSERT INTO events SELECT $game, event ->> 'seq', event ->> 'type', event -> 'data'
    FROM (SELECT unnest(CAST(CAST($events AS JSON) AS JSON[])) AS event)
"""
REWARDS = """
    SELECT sitter ->> 'external_id', result ->> '$.metadata.reward'
    FROM games, unnest(CAST(result -> 'sitters' AS JSON[])) AS sitters (sitter)
    WHERE NOT void AND (result ->> '$.metadata.reward') IS NOT NULL
        AND contains(result ->> 'winner', sitter ->> 'seat') AND (sitter ->> 'left') = 'false'
    ORDER BY result ->> 'ended_at'
"""
NIL_RATES = """
    SELECT number % 4 + 1 AS place, count(*), avg(CAST((data ->> 'tricks') = '0' AS INTEGER))
    FROM (
        SELECT data, row_number() OVER (PARTITION BY game ORDER BY seq) - 1 AS number
        FROM events JOIN games USING (game) WHERE type = 'bid_made' AND NOT void
    )
    GROUP BY place ORDER BY place
"""


def checked(answer: Answer | Problem | None) -> Answer:
    if answer is None or isinstance(answer, Problem):
        sys.exit(
            answer.detail if answer else "The server gave an answer that it does not document."
        )
    return answer


def offer_a_game(client: AuthenticatedClient, server: str, user: str) -> None:
    player = checked(create_account.sync(client=client, body=NewPlayer(external_id=user)))
    issued = checked(issue_token.sync(player.id, client=client, body=NewToken(seconds=3600)))
    wanted = {
        "seats": {"south": str(player.id)},
        "rules": {"max_hands": 1},
        "bot_level": "casual",
        "ready_seconds": 3600,
        "metadata": {"reward": "100 coins"},
    }
    # The key is the user's own, so a second run gets the same game and not another.
    body, once = NewArrangedGame.from_dict(wanted), f"first-win-{player.id}"
    game = checked(arrange_game.sync(client=client, body=body, idempotency_key=once))
    print(f"{user} can play at {server}/#/enter?token={issued.token}&game={game.id}")


def store(db: duckdb.DuckDBPyConnection, page: Results) -> None:
    """The results and their cursor are one transaction, so a crash loses and repeats nothing."""
    db.begin()
    for result in page.results:
        if result.void:
            db.execute("UPDATE games SET void = true WHERE game = ?", [result.game])
            continue
        fields = result.to_dict()
        db.execute(ADD_EVENTS, {"game": result.game, "events": json.dumps(fields.pop("events"))})
        db.execute("INSERT INTO games VALUES (?, false, ?)", [result.game, json.dumps(fields)])
    db.execute("UPDATE feed SET cursor = ?", [page.cursor])
    db.commit()


def catch_up(client: AuthenticatedClient, db: duckdb.DuckDBPyConnection) -> None:
    while True:
        [(cursor,)] = db.execute("SELECT cursor FROM feed").fetchall()
        page = checked(list_results.sync(client=client, after=cursor, limit=20, events=True))
        store(db, page)
        print(f"Stored {len(page.results)} results")
        if page.next_ is None:
            return


def main(server: str, user: str) -> None:
    client = AuthenticatedClient(server, token=os.environ["SPADES_KEY"], timeout=httpx.Timeout(30))
    with client, duckdb.connect("spades.duckdb") as db:
        db.execute(TABLES)
        offer_a_game(client, server, user)
        catch_up(client, db)
        for winner, reward in db.execute(REWARDS).fetchall():
            print(f"{winner} earned {reward}")
        for place, bids, rate in db.execute(NIL_RATES).fetchall():
            print(f"Bidder {place} of 4: {rate:.1%} nil in {bids} bids")


if __name__ == "__main__":
    main(*sys.argv[1:])
