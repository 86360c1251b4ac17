"""docs/api.md says what the code does."""

import json
import re

import pytest

from common.problems import CODES
from docs.api_tables import PAGE, regenerated

TEXT = PAGE.read_text(encoding="utf-8")


def test_the_generated_tables_are_current():
    assert regenerated(TEXT) == TEXT, "Run `make docs`."


def test_a_table_follows_the_code_and_keeps_its_notes(monkeypatch):
    page = re.sub(r"(`malformed` \| 400 \|).*", r"\1 A note. |", TEXT)
    codes = CODES | {"malformed": (418, "A title"), "misdeal": (409, "A card is missing")}
    del codes["too_large"]
    monkeypatch.setattr("docs.api_tables.CODES", codes)

    page = regenerated(page)

    assert "| `malformed` | 418 | A note. |\n" in page
    assert "| `misdeal` | 409 | A card is missing. |\n" in page
    assert "| `too_large` |" not in page


def test_a_route_that_no_table_takes_is_named():
    with pytest.raises(ValueError, match="No table lists /auth/"):
        regenerated(TEXT.replace("routes /auth ", "routes "))


def test_the_example_of_an_error(ada):
    example = json.loads(re.search("```json(.+?)```", TEXT, re.DOTALL)[1])

    assert ada.send("POST", "/games", {"rules": {"jokers": 1}}).json() == example
