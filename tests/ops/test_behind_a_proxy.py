"""A production web process as a proxy and a supervisor meet it, with both its stores away."""

import math
import re
import socket

import pytest

from tests.ops.scraping import TOKEN, scrape
from tests.support.cluster import Part, production_environment

pytestmark = pytest.mark.once

HOST = {"Host": "spades.example.com"}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
        env = production_environment(
            f"postgres://spades:hunter2@{nowhere}/spades",
            f"redis://:hunter2@{nowhere}/0",
            SPADES_ALLOWED_HOSTS=HOST["Host"],
            SPADES_METRICS_TOKEN=TOKEN,
        )
        with Part("web", tmp_path_factory.mktemp("web"), env) as running:
            yield running


def test_probes_answer_by_address_over_plain_http(web):
    assert (web.probe("/healthz"), web.probe("/readyz")) == (200, 503)
    assert math.isnan(scrape(web.nobody.http)("spades_oldest_overdue_turn_seconds"))
    assert web.probe("/api/docs") == 400


@pytest.mark.parametrize("scheme", [None, "http", "https", "https, http", "on"])
def test_nothing_that_a_proxy_says_causes_a_redirect(web, scheme):
    headers = HOST | ({"X-Forwarded-Proto": scheme} if scheme else {})

    answers = [
        web.nobody.http.get(path, headers=headers) for path in ("/api/docs", "/admin/login/")
    ]

    assert [answer.status_code for answer in answers] == [200, 200]
    secure = bool(scheme) and scheme.startswith("https")
    assert ("Strict-Transport-Security" in answers[0].headers) == secure
    assert "Secure" in answers[1].headers["Set-Cookie"]


@pytest.mark.parametrize(("origin", "status"), [(HOST["Host"], 503), ("other.example.com", 403)])
def test_an_admin_form_gets_as_far_as_the_database_with_no_word_of_the_scheme(web, origin, status):
    cookie = web.nobody.http.get("/admin/login/", headers=HOST).headers["Set-Cookie"]
    token = re.search(r"csrftoken=(\w+)", cookie)[1]
    headers = HOST | {"Origin": f"https://{origin}", "Cookie": f"csrftoken={token}"}
    form = {"csrfmiddlewaretoken": token, "username": "ada", "password": "hunter2"}

    assert web.nobody.http.post("/admin/login/", headers=headers, data=form).status_code == status


def test_the_api_says_when_to_try_again_and_the_log_names_the_settings(web):
    answer = web.nobody.send("POST", "/auth/guest", headers=HOST)

    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
    assert "DATABASE_URL" in web.output()
    assert "REDIS_URL" in web.output()
    assert "hunter2" not in web.output()
