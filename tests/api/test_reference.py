"""docs/api.md says what the code does."""

import json
import re

from django.conf import settings

from clubs.api.players import PASSWORD_LENGTH
from clubs.services.accounts import TICKET_LIFE
from common import limits
from common.api.base import MAX_PAGE_SIZE, PageQuery
from common.api.fields import NAME_LENGTH
from common.api.json import MAX_DEPTH
from common.problems import CODES
from games.api.inputs import KEY_LENGTH, MAX_EVENTS, EventsQuery
from spades_api.middleware import MAX_BODY_BYTES
from tests.api.contract import operations, schema, shape
from tests.api.routes import route_key
from tests.support.server import ROOT

PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def rows(*heading):
    """The cells of every table whose heading starts with these cells."""
    start = re.escape("| " + " | ".join(heading) + " |")
    tables = re.findall(rf"^{start}.*\n\|-.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def words(cell):
    return re.findall("`(.+?)`", cell)


def every(kind):
    return [each for each in vars(limits).values() if isinstance(each, kind)]


def test_the_error_codes():
    listed = {words(code)[0]: int(status) for code, status, _ in rows("code")}

    assert listed == {code: status for code, (status, _) in CODES.items()}


def test_the_example_of_an_error(ada):
    example = json.loads(re.search("```json(.+?)```", PAGE, re.DOTALL)[1])

    assert ada.send("POST", "/games", {"rules": {"jokers": 1}}).json() == example


def test_the_routes():
    listed = [route_key(*words(row[0])[0].split()) for row in rows("route")]

    assert sorted(listed) == sorted(operations())


def test_the_fields_of_the_view_and_of_the_figures():
    shapes = schema()["components"]["schemas"]

    def listed(heading):
        return {name for row in rows(heading) for name in words(row[0])}

    assert listed("field") == {*shapes["GameView"]["properties"], *shapes["Stats"]["properties"]}
    assert listed("field of `you`") == shapes["You"]["properties"].keys()


def test_the_events():
    members = schema()["components"]["schemas"]["Event"]["discriminator"]["mapping"]

    assert {words(kind)[0]: set(words(data)) for kind, data, _ in rows("type")} == {
        kind: set(shape(shape({"$ref": ref})["properties"]["data"])["properties"])
        for kind, ref in members.items()
    }


def test_the_rates():
    listed = {row[0]: row[1:] for row in rows("what", "most", "in seconds")}

    assert {what: cells[:2] for what, cells in listed.items()} == {
        rate.what: [f"{rate.most:,}", f"{rate.seconds:,}"] for rate in every(limits.Rate)
    }
    assert f"first {limits.REQUESTS.unshared} " in listed["requests"][2]


def test_the_caps():
    assert {row[0]: row[1:3] for row in rows("what", "most", "one more gets")} == {
        cap.what: [f"{cap.most:,}", "`rate_limited`" if cap.retry_after else "`limit_reached`"]
        for cap in every(limits.Cap)
    }


def test_the_sizes():
    listed = rows("what", "most", "notes")

    assert {what: int(most.replace(",", "")) for what, most, _ in listed} == {
        "bytes in a body": MAX_BODY_BYTES,
        "levels of nesting in a body": MAX_DEPTH,
        "parameters in a query string": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        "rows in a page": MAX_PAGE_SIZE,
        "events in a page": MAX_EVENTS,
        "characters in a name or username": NAME_LENGTH,
        "characters in a password": PASSWORD_LENGTH,
        "characters in an `Idempotency-Key`": KEY_LENGTH,
        "seconds that a stream ticket lasts": TICKET_LIFE.total_seconds(),
    }
    defaults = [int(notes.split()[0]) for _, _, notes in listed if "by default" in notes]
    assert defaults == [query().fields["limit"].default for query in (PageQuery, EventsQuery)]
