"""No secret reaches the log of a real PostgreSQL, whichever statement fails."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from django.db import connection

from clubs.models import Player
from games.engine.cards import ALL_CARDS
from tests.api.world import PASSWORD, register, to_play
from tests.support.boards import hold
from tests.support.mailbox import Mailbox
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.postgres import PostgresServer
from tests.support.provider import Provider
from tests.support.server import MANAGE, WebProcess, clean_environment

SECRETS = [
    "SELECT password FROM clubs_player",
    "SELECT digest FROM clubs_token",
    "SELECT email FROM clubs_player WHERE email IS NOT NULL",
    "SELECT subject FROM clubs_identity",
    "SELECT join_code FROM clubs_club",
    "SELECT code FROM lobby_tablecode",
    "SELECT data->>'seed' FROM games_event WHERE data ? 'seed'",
    "SELECT seed FROM tournaments_board",
    "SELECT secret FROM webhooks_webhook",
]


class Site:
    """A server, and a connection of the test's own to its database."""

    def __init__(self, server, postgres, mailbox, provider):
        self.nobody, self.mailbox, self.provider = server.nobody, mailbox, provider
        self.server, self.postgres = server, postgres

    def connect(self, **options):
        return psycopg.connect(self.postgres.url, **options)

    def ask(self, statement):
        with self.connect() as link:
            return [value for (value,) in link.execute(statement)]

    def until_waiting(self, count):
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        return eventually(lambda: (pids := self.ask(waiting))[count - 1 :] and pids)

    def race(self, table, *requests):
        """The statuses of requests that have all got as far as they can without writing `table`."""
        with ThreadPoolExecutor(len(requests)) as threads:
            with self.connect() as holder:
                holder.execute(f"LOCK {table} IN SHARE MODE")
                sent = [threads.submit(who.send, "POST", *what) for who, *what in requests]
                self.until_waiting(len(requests))
            return sorted(each.result().status_code for each in sent)

    def code_for(self, caller, email):
        caller.post("/me/email", email=email, password=PASSWORD)
        return self.mailbox.code(email)

    def leaks(self):
        log = self.postgres.output()
        secrets = [value for statement in SECRETS for value in self.ask(statement)]
        cards = set(re.findall(r'"(\w\w)\\?"', log)) & set(ALL_CARDS)
        hashes = re.findall(r"pbkdf2\S+|\b[0-9a-f]{64}\b|\S+@example\.com", log)
        return [each for each in secrets if each in log] + [*cards, *hashes]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postgres-log")
    with (
        PostgresServer(folder, fsync="off") as postgres,
        Mailbox() as mailbox,
        Provider() as provider,
    ):
        settings = mailbox.environment | {
            "DATABASE_URL": postgres.url,
            "SPADES_DATA_DIR": folder / "data",
            "SPADES_RATE_LIMITS": "off",
            "SPADES_DATABASE_WAIT_SECONDS": "60",
            "SPADES_OIDC_PROVIDERS": json.dumps([provider.entry]),
        }
        with WebProcess("serve", folder, clean_environment(**settings)) as server:
            yield Site(server, postgres, mailbox, provider)


@pytest.mark.slow
def test_what_is_taken_or_raced_for_is_refused_without_an_error(site):
    nobody = site.nobody
    ada, bo = register(nobody, "ada"), register(nobody, "bo")
    taken = {"username": "ADA", "password": PASSWORD}
    assert nobody.refusal("POST", "/auth/register", taken) == (409, "username_taken")
    codes = [(each, site.code_for(each, "shared@example.com")) for each in (ada, bo)]
    link = {"id_token": site.provider.token("linked-subject"), "password": PASSWORD}

    confirming = [(each, "/auth/email/confirm", {"code": code}) for each, code in codes]
    assert site.race("clubs_player", *confirming) == [204, 401]
    linking = [(each, "/me/identities", link) for each in (ada, bo)]
    assert site.race("clubs_identity", *linking) == [201, 409]
    entering = (nobody, "/auth/oidc", {"id_token": site.provider.token("new-subject")})
    assert site.race("clubs_identity", entering, entering) == [200, 200]

    assert site.leaks() == []
    assert "duplicate key" not in site.postgres.output()


@pytest.mark.slow
def test_a_deadlock_and_a_cancelled_statement_are_logged_without_their_values(site):
    cy = register(site.nobody, "cy")
    change = {"old_password": PASSWORD, "new_password": PASSWORD}
    with ThreadPoolExecutor(1) as thread, site.connect() as rival:
        rival.execute("LOCK clubs_player IN SHARE MODE")
        sent = thread.submit(cy.send, "POST", "/auth/password", change)
        site.until_waiting(1)
        with suppress(psycopg.errors.DeadlockDetected):  # either may be the one to give way
            rival.execute("SELECT 1 FROM clubs_player FOR UPDATE")
        rival.rollback()
        sent.result()

        rival.execute("LOCK clubs_token IN SHARE MODE")
        sent = thread.submit(site.nobody.send, "POST", "/auth/guest", {})
        [pid] = site.until_waiting(1)
        rival.execute("SELECT pg_cancel_backend(%s)", [pid])
        assert sent.result().status_code == 503

    for words in ("deadlock detected", 'UPDATE "clubs_player"', 'INSERT INTO "clubs_token"'):
        assert words in site.postgres.output()
    assert site.leaks() == []


@pytest.mark.slow
def test_no_statement_holds_a_secret_in_its_text(site):
    """Any of them may time out. Each is logged here as it would be then, without its values."""
    with site.connect(autocommit=True) as link:
        link.execute("ALTER SYSTEM SET log_statement = 'all'")
        link.execute("ALTER SYSTEM SET log_parameter_max_length = 0")
        link.execute("SELECT pg_reload_conf()")
    eventually(lambda: site.ask("SHOW log_statement") == ["all"])
    added = subprocess.run(
        [*MANAGE, "webhook", "add", site.provider.issuer], env=site.server.env, capture_output=True
    )
    assert added.returncode == 0, added.stderr

    dee = register(site.nobody, "dee")
    dee.post("/auth/email/confirm", code=site.code_for(dee, "dee@example.com"))
    site.nobody.post("/auth/reset", email="dee@example.com")
    code = site.mailbox.code("dee@example.com")
    dee = dee.signed_in(site.nobody.post("/auth/reset/confirm", code=code, new_password=PASSWORD))
    hold(dee, dee.found_club(site.nobody.guest()))
    site.nobody.guest().post(f"/tables/{dee.table()[1]}/join")
    play_until(dee.solo(), [dee], to_play, bots=wait_for_bots)
    dee.get("/me/export")

    for table in ("games_event", '"tournaments_board"', '"webhooks_webhook"', '"clubs_mailcode"'):
        assert f"INSERT INTO {table}" in site.postgres.output()
    assert site.leaks() == []


def test_more_values_than_a_statement_can_carry_are_still_found(db):
    player = Player.objects.create(display_name="Ada")
    many = 70_000 if connection.vendor == "postgresql" else 100

    assert Player.objects.get(display_name__in=["Ada", *map(str, range(many))]) == player
