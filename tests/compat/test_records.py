"""A record that somebody saved from a release verifies for ever."""

import json

import pytest
from django.core.management import CommandError, call_command

from tests.compat.release import FOLDER, read_json, unpack

RECORDS = sorted(FOLDER.glob("*/*/records/*.json.gz"))


@pytest.mark.parametrize("record", RECORDS, ids=lambda file: str(file.relative_to(FOLDER)))
def test_a_frozen_record_verifies_with_the_hash_that_its_players_saw(record, tmp_path, capsys):
    games = read_json(record.parents[1] / "contents.json")["games"]
    file = tmp_path / "record.json"
    file.write_bytes(unpack(record))

    call_command("verify", str(file))

    assert capsys.readouterr().out.strip() == games[record.name.split(".")[0]]["log_hash"]


def test_a_record_with_one_bid_changed_does_not(tmp_path):
    record = read_json(FOLDER / "f38f838/sqlite/records/duo_finished.json.gz")
    bid = next(e for e in record["events"] if e["type"] == "bid_made" and e["data"]["tricks"])
    bid["data"]["tricks"] += 1
    file = tmp_path / "record.json"
    file.write_text(json.dumps(record))

    with pytest.raises(CommandError, match=rf"\b{bid['seq']}\b"):
        call_command("verify", str(file))
