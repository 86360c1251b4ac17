"""Making and revoking keys, by command and in the admin."""

import re

import pytest
from django.core.management import CommandError, call_command

from games.features.service.models import Key
from tests.admin.desk import Desk, page, text
from tests.api.world import everything_stored
from tests.support.client import Caller

KEYS = "/admin/service/key/"
pytestmark = pytest.mark.once


@pytest.fixture
def key(nobody, capsys):
    def run(*arguments):
        call_command("key", *arguments)
        return capsys.readouterr().out

    return run


def test_a_new_key_reads_and_only_its_hash_is_kept(nobody, key):
    printed = key("add", "warehouse")

    assert re.fullmatch(r"spk_[\w-]{43}\n", printed)
    reader = Caller(nobody.http, printed.strip())
    assert reader.get("/service/results")["results"] == []
    assert reader.reason("POST", "/service/players", {"external_id": "a"}) == (403, "needs_scope")
    assert reader.token[4:] not in str(everything_stored()) + key("list")


def test_a_name_is_free_again_once_its_key_is_revoked(key):
    key("add", "app", "--scopes", "Tokens, read,")
    assert Key.objects.get().scopes == ["read", "tokens"]
    with pytest.raises(CommandError, match="already"):
        key("add", "app")

    key("revoke", "app")
    key("add", "app")

    assert len(re.findall(r"^app\b", key("list"), re.M)) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "app", "--scopes", "write"), "read, players, tokens, games, moderate"),
        (("add", "app", "--scopes", ""), "one or more"),
        (("add", "x" * 99), "at most"),
        (("add", " "), "name"),
        (("revoke", "app"), "No live key"),
    ],
)
def test_a_mistake_is_named(key, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        key(*arguments)
    assert not Key.objects.exists()


def test_a_superuser_sees_a_key_once_and_revokes_it(nobody):
    root = Desk("root", superuser=True)

    shown = root.client.post(f"{KEYS}add/", {"name": "app", "scopes": ["read", "games"]})

    [secret] = set(re.findall(r"spk_[\w-]{43}", shown.text))
    assert "no-store" in shown["Cache-Control"]
    made, app = Key.objects.get(), Caller(nobody.http, secret)
    assert app.get("/service/games")["results"] == []
    assert [each for each in root.crawl().values() if secret in each or made.digest in each] == []
    assert "already" in text(
        root.client.post(f"{KEYS}add/", {"name": "app", "scopes": "read"}).text
    )

    assert root.act(KEYS, "revoke", made.pk) == "Revoked: 1 key."
    assert app.reason("GET", "/service/games") == (401, "bad_token")
    assert root.history(KEYS, made.pk) == ["root Added, for read, games.", "root Revoked."]


def test_other_staff_have_no_such_page(operator):
    manager = Desk("manager", group="Club managers")

    for address in (KEYS, f"{KEYS}add/", page(KEYS, operator), page(KEYS, operator, "history")):
        assert manager.get(address).status_code == 403
