"""Bad input that only a real server can be sent."""

import pytest

from tests.api.contract import check_answer


@pytest.fixture(scope="module")
def ada(server):
    return server.nobody.guest("Ada")


def chunks(body):
    yield from (body[start : start + 1000] for start in range(0, len(body), 1000))


@pytest.mark.parametrize("framed", [bytes, chunks])
@pytest.mark.parametrize(("size", "status"), [(65_536, 201), (65_537, 413), (300_000, 413)])
def test_a_body_is_read_up_to_64_kib_however_it_is_framed(ada, framed, size, status):
    before = len(ada.all_of("/clubs"))

    answer = ada.send("POST", "/clubs", content=framed(b'{"name": "Friday"}'.rjust(size)))

    check_answer(answer)
    assert answer.status_code == status
    assert len(ada.all_of("/clubs")) == before + (status == 201)


def test_a_chunked_body_is_not_taken_for_an_empty_one(ada):
    assert ada.refusal("POST", "/games", content=chunks(b'{"joker": true}')) == (400, "invalid")
    assert ada.refusal("POST", "/games", content=chunks(b'{"pace": ')) == (400, "malformed")


@pytest.mark.parametrize(
    "kind",
    [
        "application/x-www-form-urlencoded",
        "multipart/form-data",
        "application/json; charset=utf-8",
        "text/plain; charset=utf-16",
        "application/json; charset=hex",
        "a/b; name*=nonsense''%41",
        ";;=",
    ],
)
def test_a_body_is_json_whatever_the_headers_say(ada, kind):
    sent = {"content": b'{"name": "A"}', "headers": {"Content-Type": kind, "Accept": "a/b;q=x"}}

    assert ada.send("POST", "/clubs?a=%41", **sent).status_code == 201
    assert ada.refusal("GET", "/clubs?limit=0", **sent) == (400, "invalid")
    assert ada.refusal("GET", f"/clubs?{'a&' * 1001}", **sent) == (400, "malformed")


@pytest.mark.parametrize(
    "path", ["/%00", "/%FF", "/%ED%A0%80", "/games/%2e%2e/me", "/me%0A", "//me"]
)
def test_an_odd_path_is_not_found(ada, path):
    assert ada.refusal("GET", path) == (404, "not_found")


def test_an_unknown_host_name_is_refused(ada):
    assert ada.refusal("GET", "/me", headers={"Host": "elsewhere.example"}) == (400, "malformed")


def test_a_next_link_leads_to_this_server_whatever_else_the_query_holds(ada, server):
    for _ in range(2):
        ada.found_club()

    link = ada.send("GET", "/clubs/?limit=1&odd=%FF%00é").json()["next"]

    assert link.startswith(f"{server.url}/api/v1/clubs")
    assert ada.get(link)["results"] == ada.all_of("/clubs")[1:2]


def test_head_gives_the_headers_alone(ada):
    game = ada.duo(ada.found_club())

    head, get = (ada.send(method, game) for method in ("HEAD", "GET"))

    assert (head.status_code, head.content, head.headers["ETag"]) == (200, b"", get.headers["ETag"])
