"""Every route of the service with each kind of caller, with bad input, and sent twice."""

from uuid import uuid4

import pytest

from clubs.models import Player
from common.models import HistoryEntry
from games.features.service import keys
from games.features.service.models import Key
from tests.admin.desk import ACTIONS, Desk, text
from tests.api.contract import operations
from tests.api.routes import ROUTES
from tests.api.world import everything_stored
from tests.features.service.routes import SERVICE_ROUTES, WHY, WRITES
from tests.support.operator import SCOPES, arrange, suspend, user, with_key

pytestmark = pytest.mark.once


@pytest.fixture
def ann(operator):
    return user(operator, "Ann")


@pytest.fixture
def scene(operator, ann, bo):
    playing, over = arrange(operator, ann), arrange(operator, ann)
    ann.post(f"{over}/leave")
    report = ann.post("/reports", player=bo.id, reason="abuse")
    suspend(operator, bo)
    games = {"playing": playing[-36:], "over": over[-36:]}
    return games | {"player": ann.id, "suspended": bo.id, "report": report["id"]}


def test_only_a_live_key_with_the_scope_may_call(nobody, ann, scene):
    revoked = with_key(nobody)
    keys.revoke(Key.objects.get(pk=revoked.id))
    lacking = {scope: with_key(nobody, *{*SCOPES} - {scope}) for scope in SCOPES}
    before = everything_stored()

    for row in SERVICE_ROUTES:
        callers = (nobody, revoked, lacking[row.scope], ann)
        assert [each.reason(*row.request(scene)) for each in callers] == [
            (401, "no_token"),
            (401, "bad_token"),
            (403, "needs_scope"),
            (403, "needs_key"),
        ], row
        assert operations()[row.key]["security"] == [{"key": [row.scope]}]
    assert everything_stored() == before


def test_a_key_opens_nothing_else(operator, scene):
    for row in (row for row in ROUTES if row.nobody == 401):
        path = row.path.format_map(_AnyId())
        assert operator.reason(row.method, path) == (401, "bad_token"), row


class _AnyId(dict):
    def __missing__(self, name):
        return "7KQ4M9" if "code" in name else "1" if name == "board" else str(uuid4())


def test_reading_takes_its_scope_alone_and_changes_nothing(nobody, scene):
    readers = {scope: with_key(nobody, scope) for scope in SCOPES}
    before = everything_stored()

    for row in (row for row in SERVICE_ROUTES if row not in WRITES):
        assert readers[row.scope].send(*row.request(scene)).status_code == 200, row
    assert everything_stored() == before


@pytest.mark.parametrize("row", WRITES, ids=str)
def test_a_write_is_in_the_history_once_however_often_it_is_sent(nobody, scene, row):
    key, once = with_key(nobody, row.scope, name="studio"), {"Idempotency-Key": "k1"}

    first = key.send(*row.request(scene), headers=once)
    between = everything_stored()
    again = key.send(*row.request(scene), headers=once)

    assert (first.status_code, again.status_code) == (row.status, row.status), first.text
    entries = HistoryEntry.objects.filter(key_name="studio", user=None).count()
    if row.scope == "tokens":
        assert (first.json()["token"] != again.json()["token"], entries) == (True, 2)
    else:
        assert (again.content, everything_stored(), entries) == (first.content, between, 1)


def test_an_idempotency_key_serves_one_request(operator, scene):
    path, once = f"/service/players/{scene['player']}", {"Idempotency-Key": "k1"}
    operator.send("PATCH", path, {"display_name": "Annie"}, headers=once)

    for request in (("PATCH", path, {"display_name": "Nan"}), ("DELETE", path)):
        assert operator.refusal(*request, headers=once)[1] == "idempotency_key_reused"
    assert operator.get(path)["display_name"] == "Annie"


def test_staff_read_what_a_key_did_and_why(operator, scene):
    operator.post(f"/service/games/{scene['over']}/void", reason="Two <b>accounts</b>")

    shown = text(Desk("root", superuser=True).html(ACTIONS, key_name="backend"))

    assert "backend (key)" in shown
    assert "Made void. Reason: Two <b>accounts</b>" in shown


def test_no_key_acts_on_staff(operator, ann, bo, scene):
    bo_path = f"/service/players/{bo.id}"
    operator.delete(f"{bo_path}/suspension")
    operator.patch(bo_path, external_id="bo")
    Player.objects.filter(pk=bo.id).update(is_staff=True)
    before, aimed = everything_stored(), scene | {"player": bo.id}

    for row in WRITES:
        if "/players/" in row.path or row.path == "/service/games":
            assert operator.reason(*row.request(aimed)) == (403, "staff_account"), row
    assert operator.all_of("/service/reports") == []
    assert operator.refusal("POST", f"/service/reports/{scene['report']}/close")[0] == 404
    assert everything_stored() == before


def test_a_missing_thing_is_a_404(operator, scene):
    missing = dict.fromkeys(scene, uuid4())

    for row in (row for row in SERVICE_ROUTES if "{" in row.path):
        assert operator.refusal(*row.request(missing)) == (404, "not_found"), row


def test_bad_input_names_its_field_and_changes_nothing(operator, ann, cy, scene):
    players, games, own = "/service/players", "/service/games", f"/service/players/{ann.id}"
    four = [user(operator, name).id for name in ("Cat", "Dev", "Eve")]
    one = {"seats": {"south": ann.id}}
    rated = {"seats": dict(zip(("west", "north", "east"), four, strict=True)) | one["seats"]}
    rated["rated"] = True
    deep = {}
    for _ in range(40):
        deep = {"a": deep}
    cases = [
        *(
            ("POST", players, {"external_id": bad}, "external_id")
            for bad in ("", 7, "x" * 256, "a\0")
        ),
        ("POST", players, {}, "external_id"),
        ("POST", players, {"external_id": "x", "display_name": "Admin"}, "display_name"),
        ("POST", players, {"external_id": "x", "email": "a@example.com"}, "email"),
        *(("PATCH", own, {"metadata": bad}, "metadata") for bad in ([], "{}", {"a": "é" * 520})),
        ("PATCH", own, {"display_name": "Nan", "name_locked": "yes"}, "name_locked"),
        *(("POST", f"{own}/tokens", {"seconds": bad}, "seconds") for bad in (0, "9", 10**12)),
        ("PUT", f"{own}/suspension", {"reason": " "}, "reason"),
        *(
            ("PUT", f"{own}/suspension", WHY | {"until": bad}, "until")
            for bad in ("soon", "2001-01-01T00:00:00Z", 5)
        ),
        *(("POST", games, bad, "seats") for bad in ({}, {"seats": {}}, one | {"rated": True})),
        ("POST", games, {"seats": {"up": ann.id}}, "seats.up"),
        *(
            ("POST", games, {"seats": {"south": ann.id, "east": bad}}, "seats.east")
            for bad in ("ann", str(uuid4()), ann.id, scene["suspended"])
        ),
        *(("POST", games, one | {"ready_seconds": bad}, "ready_seconds") for bad in (9, 1_209_601)),
        ("POST", games, one | {"metadata": {"a": "x" * 4096}}, "metadata"),
        ("POST", games, one | {"club": str(uuid4())}, "club"),
        ("POST", games, one | {"mode": "solo"}, "mode"),
        ("POST", games, rated | {"preset": "whiz"}, "preset"),
        ("POST", games, rated | {"rules": {"target_score": 100}}, "rules"),
        ("POST", games, rated | {"hints": True}, "hints"),
        ("POST", games, rated | {"seats": rated["seats"] | {"east": cy.id}}, "seats.east"),
        *(("POST", f"{games}/{scene['over']}/{verb}", {}, "reason") for verb in ("end", "void")),
        ("POST", f"/service/reports/{scene['report']}/close", {"note": "x" * 9999}, "note"),
        ("GET", f"{players}?external_id=", None, "external_id"),
        ("GET", f"{players}?issuer=x", None, "subject"),
        ("GET", f"{games}?status=won", None, "status"),
        ("GET", f"{games}?player=ann", None, "player"),
        ("GET", "/service/reports?status=new", None, "status"),
        *(("GET", f"/service/results?after={bad}", None, "after") for bad in ("1", "-1", "%00")),
        ("GET", "/service/results?limit=0", None, "limit"),
        ("GET", "/service/results?events=maybe", None, "events"),
    ]
    before = everything_stored()

    for *request, field in cases:
        answer = operator.send(*request)
        assert answer.status_code == 400, (request, answer.text)
        assert [each["field"] for each in answer.json()["errors"]] == [field], request
    assert operator.send("PATCH", own, {"metadata": deep}).status_code == 400
    assert everything_stored() == before
