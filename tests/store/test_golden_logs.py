"""Logs as they were first released still open through the service."""

import pytest
from django.core.management import call_command

from clubs.accounts.accounts import issue_token
from clubs.models import Player
from tests.golden import records
from tests.support.logs import store


def host_of(record, nobody):
    player = Player.objects.get(pk=record["events"][1]["data"]["player"])
    return nobody.signed_in({"token": issue_token(player), "player": {"id": str(player.pk)}})


@pytest.mark.parametrize("name", records.NAMES)
def test_a_golden_log_opens(nobody, name):
    record = records.load(name)
    game, last = store(record), record["events"][-1]
    host = host_of(record, nobody)
    scored = [each["data"] for each in record["events"] if each["type"] == "hand_scored"]

    view = host.get(game)

    assert view["status"] == last["type"].removeprefix("game_")
    assert (view["version"], view["log_hash"]) == (last["seq"], last["hash"])
    assert view["winner"] == last["data"]["winner"]
    assert [row["teams"] for row in view["scoresheet"]] == [row["teams"] for row in scored]
    assert host.get(f"{game}/record") == record
    assert [(each["seq"], each["type"], each["at"]) for each in host.all_of(f"{game}/events")] == [
        (each["seq"], each["type"], each["at"]) for each in record["events"]
    ]
    assert [row["id"] for row in host.all_of("/games")] == [record["game"]]

    dealt = next(each for each in record["events"] if each["type"] == "hand_dealt")
    hands = host.get(f"{game}/replay", version=dealt["seq"])["hands"]
    for seat, cards in dealt["data"]["hands"].items():
        assert sorted(hands[seat]) == sorted(cards)


@pytest.mark.django_db
def test_the_golden_logs_pass_the_audit_of_stored_games():
    for name in records.NAMES:
        store(records.load(name))
    call_command("rebuild")

    call_command("audit")  # raises if any game fails
