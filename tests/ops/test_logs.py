"""Logs carry ids, and never a token, a ticket, a seed or a hidden card."""

import asyncio
import io
import json
import logging
import re
import subprocess
import sys

import pytest
from django.db import connection

from common.db import after_commit, write_transaction
from games.play import moves
from games.scheduling import schedule, tasks
from spades_api.configuration import logs
from tests.support import sse
from tests.support.logs import stored
from tests.support.play import game_id, run_bots
from tests.support.quick import state_of
from tests.support.server import ROOT

CARD = re.compile(r"\b(?:(?:[2-9TJQKA]|10)[SHDC]|BJ|LJ)\b")


class Log:
    """Everything that is logged, in both formats."""

    def __init__(self):
        self.json, self.text = io.StringIO(), io.StringIO()

    def entries(self, **wanted):
        entries = map(json.loads, self.json.getvalue().splitlines())
        return [entry for entry in entries if wanted.items() <= entry.items()]

    def holds(self, *secrets):
        everything = self.json.getvalue() + self.text.getvalue()
        return [secret for secret in secrets if secret in everything] + CARD.findall(everything)


@pytest.fixture
def log(caplog):
    log = Log()
    handlers = log.handlers = [logging.StreamHandler(log.json), logging.StreamHandler(log.text)]
    handlers[0].setFormatter(logs.json_formatter())
    handlers[1].setFormatter(logs.text_formatter())
    caplog.set_level(logging.INFO, "spades_api")
    for handler in handlers:
        logging.root.addHandler(handler)
    yield log
    for handler in handlers:
        logging.root.removeHandler(handler)


def seeds_of(game):
    state = state_of(game)
    return state.hand.seed, state.next_seed


def spill(game):
    """Fail with a message and a cause that quote every secret of the game."""
    hand = state_of(game).hand
    raise ValueError(f"cannot go on with {hand.cards} {seeds_of(game)}") from KeyError(hand.seed)


def test_a_request_is_logged_with_its_id_its_game_and_its_route(ada, log):
    game = ada.solo()

    answer = ada.send("GET", game)

    (entry,) = log.entries(request=answer.headers["X-Request-ID"])
    assert entry["game"] == str(game_id(game))
    assert (entry["method"], entry["status"]) == ("GET", 200)
    assert entry["route"] == "/api/v1/games/{game_id}"
    assert len({entry["request"] for entry in log.entries()}) == len(log.entries()) > 1


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("0af7651916cd43dd8448eb211c80319c", True),
        ("0af76519-16cd-43dd-8448-eb211c80319c", True),
        ("0af7651916cd43dd8448eb211c80319c" * 2, False),
        ("x status=200", False),
    ],
)
def test_a_proxys_request_id_is_kept_if_it_is_a_uuid(nobody, sent, kept):
    answer = nobody.send("GET", "/nowhere", headers={"X-Request-ID": sent})

    assert (answer.headers["X-Request-ID"] == sent) == kept


def test_a_token_or_ticket_is_not_logged_wherever_it_is_put(ada, nobody, log):
    ticket = ada.post("/auth/stream-ticket")["ticket"]

    with sse.stream(nobody, "/me/stream", ticket=ticket):
        pass
    ada.send("GET", f"/games/{ada.token}", headers={"X-Request-ID": ada.token})
    ada.send("GET", "/me", headers={"Host": ada.token})
    ada.send("POST", f"http://testserver/admin/{ada.token}/?ticket={ticket}")
    ada.send(ada.token, "/me")

    assert len(log.entries(message="request")) >= 6
    assert log.holds(ada.token, ada.token.upper(), ticket) == []


def test_a_crash_is_logged_with_its_cause_and_its_stack(ada, log, monkeypatch):
    game = ada.solo()
    monkeypatch.setattr(moves, "look", lambda **_: spill(game))

    answer = ada.send("POST", f"{game}/look", {})

    (entry,) = log.entries(level="ERROR")
    assert (answer.status_code, entry["request"]) == (500, answer.headers["X-Request-ID"])
    assert (entry["game"], entry["error"]) == (str(game_id(game)), "ValueError")
    assert entry["stack"][-2].endswith(" in spill")
    assert entry["stack"][-1] == "caused by KeyError: '***'"
    assert entry["detail"].startswith("cannot go on with {")
    assert entry["message"] == f"Internal Server Error: /api/v1{game}/look"
    assert "cannot go on with {" in log.text.getvalue()
    assert log.holds(ada.token, *seeds_of(game)) == []


def test_a_state_that_an_error_quotes_shows_no_secret(ada):
    game = ada.solo()

    shown = repr(state_of(game))

    assert [seed for seed in seeds_of(game) if seed in shown] + CARD.findall(shown) == []


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        ("no route to redis://ada:hunter2@cache:6379/0", "no route to redis://***@cache:6379/0"),
        ("null in column\nDETAIL:  Failing row contains (Ada,\nhunter2)", "null in column"),
        ("cannot use whsec_9yZ7+84gjS/nwo7= here", "cannot use *** here"),
        ("salt c6ab42656ad893a824bb38d76311dee4", "salt ***"),
        ("'TS' is not in list", "'***' is not in list"),
        ("refused\n\tIs the server running?", "refused Is the server running?"),
        *(
            (kept, kept)
            for kept in (
                'violates "games_event_game_id_seq_3c6e0b8a_unique_in_its_game"',
                "game 0af76519-16cd-43dd-8448-eb211c80319c",
            )
        ),
    ],
)
def test_a_message_is_kept_but_for_its_secrets(log, said, logged):
    logging.getLogger("library").error("%s", ValueError(said))

    assert [entry["message"] for entry in log.entries()] == [logged]


def test_a_database_error_does_not_quote_a_game(ada, log, monkeypatch):
    game = ada.solo()
    said = []

    def misread_the_snapshot(**_):
        # Each database quotes the value that it cannot read.
        statement = {
            "postgresql": "SELECT CAST(snapshot AS integer) FROM games_game",
            "sqlite": "SELECT json_extract('{}', snapshot) FROM games_game",
        }[connection.vendor]
        try:
            with write_transaction(), connection.cursor() as cursor:
                cursor.execute(statement)
                cursor.fetchall()
        except Exception as error:
            said.append(str(error))
            raise

    monkeypatch.setattr(moves, "look", misread_the_snapshot)

    assert ada.send("POST", f"{game}/look", {}).status_code >= 500

    assert seeds_of(game)[0] in said[0]
    assert [entry for entry in log.entries() if entry["level"] != "INFO"]
    assert log.holds(*seeds_of(game)) == []


def test_a_failing_task_names_its_game_and_nothing_in_it(ada, log, monkeypatch):
    game = ada.solo()
    monkeypatch.setattr(schedule, "_advance", lambda *_: spill(game))

    tasks.play_due([str(game_id(game))])

    (entry,) = log.entries(level="ERROR")
    assert entry["game"] == str(game_id(game))
    assert log.holds(*seeds_of(game)) == []


def test_libraries_that_quote_an_error_give_no_secret_away(ada, transactional_db, log):
    game = ada.solo()
    state = stored(game).get(type="hand_dealt").data

    def fail():
        raise ValueError(state)

    async def in_a_callback():
        asyncio.get_running_loop().call_soon(fail)
        await asyncio.sleep(0)

    after_commit(fail)
    asyncio.run(in_a_callback())
    logging.getLogger("library").error(ValueError(state))
    logging.getLogger("library").error("%(what)s failed", {"what": repr(state)})

    assert len(log.entries(level="ERROR")) == 4
    assert log.holds(*seeds_of(game)) == []


def test_the_search_would_find_a_leak(ada, log):
    game = ada.solo()
    run_bots(game)

    log.text.write(str(stored(game).get(type="hand_dealt").data))

    assert len(set(log.holds(seeds_of(game)[1]))) > 40


@pytest.mark.parametrize("text", ["\n", "\r\n", "\u2028", "\x85", "\x1b[2K", '"}\n{"', "\ud800"])
def test_text_cannot_pass_for_a_line_of_its_own(log, text):
    forged = f"x{text}2026-01-31T19:04:05.123Z ERROR forged"

    with pytest.MonkeyPatch.context() as patch:
        # Only ours: xdist cannot pass on a lone surrogate that pytest's own handlers have captured.
        patch.setattr(logging.root, "handlers", log.handlers)
        logging.getLogger("clubs.names").warning("Named %s", forged, extra={"game": forged})
        logging.getLogger("library").warning(forged)

    assert len(log.entries()) == 2
    lines = log.text.getvalue().splitlines()
    assert len(lines) == 2
    assert all(line.isprintable() for line in lines)


def test_a_part_that_crashes_stops_the_process_and_says_why():
    script = """if True:
        import django, threading, time
        django.setup()
        from spades_api.configuration import logs
        from spades_api.processes import running
        logs.catch_everything()
        stray = threading.Thread(target=int, args=["one"])
        stray.start()
        stray.join()
        running.in_background(lambda: float("two"))
        time.sleep(60)
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 1
    assert done.stderr.count("error=ValueError") == 2
    assert "could not convert string to float: 'two'" in done.stderr
