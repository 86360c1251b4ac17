"""Whoever can read Redis learns ids and times, and nothing of a game."""

import json
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest
import redis

from games.notify import CHANNEL_PREFIX
from tests.support import sse
from tests.support.play import play_until, wait_for_bots
from tests.support.server import RedisServer, Server

LAST_WORD = "that is all"


def everything_sent(link):
    """Each command that Redis gets, as text, up to the test's last word."""
    commands = []
    while LAST_WORD not in (line := link.read_response()):
        quoted = re.findall(r'"((?:[^"\\]|\\.)*)"', line)
        commands.append([word.encode().decode("unicode_escape") for word in quoted])
    return commands


def play_a_hand(server):
    ada, bo = server.nobody.guest("Adelheid"), server.nobody.guest("Boniface")
    club = ada.found_club(bo)
    game = ada.duo(club, bo, rules={"target_score": 10_000})
    with sse.stream(bo, f"{game}/stream"):
        play_until(game, [ada, bo], lambda view: view["scoresheet"], bots=wait_for_bots)
    ada.post(f"{game}/leave")
    bo.post(f"{game}/leave")
    return ada.get(f"{game}/record"), [ada.token, bo.token, club["join_code"]]


@pytest.mark.slow
def test_messages_and_tasks_hold_ids_alone(tmp_path):
    (tmp_path / "own").mkdir()
    with (
        RedisServer(tmp_path / "own") as own,
        Server(tmp_path, REDIS_URL=own.url, SPADES_RATE_LIMITS="on") as server,
        redis.Redis.from_url(server.env["REDIS_URL"], decode_responses=True) as client,
        client.monitor() as monitor,
        ThreadPoolExecutor(1) as pool,
    ):
        listening = pool.submit(everything_sent, monitor.connection)
        try:
            record, secrets = play_a_hand(server)
        finally:
            client.echo(LAST_WORD)
        commands = listening.result()

    messages = [words[1:] for words in commands if words[0] == "PUBLISH"]
    assert record["game"] in {
        str(UUID(word.removeprefix(CHANNEL_PREFIX))) for message in messages for word in message
    }

    tasks = [json.loads(words[2]) for words in commands if words[0] == "LPUSH"]
    assert tasks
    for task in tasks:
        (games, asked_at), keywords, options = json.loads(b64decode(task["body"]))
        assert (games, type(asked_at), keywords) == ([record["game"]], int, {})
        assert not any(options.values())

    secrets += ["Adelheid", "Boniface", *re.findall(r"\b[0-9a-f]{32,64}\b", json.dumps(record))]
    # The bodies were read above, and their base64 could spell a card by chance.
    text = re.sub(r'"body": ?"[^"]*"', "", " ".join(word for words in commands for word in words))
    assert [secret for secret in secrets if secret in text] == []
    assert re.findall(r"""["' ]([2-9TJQKA][CDHS])["' ]""", text) == []
