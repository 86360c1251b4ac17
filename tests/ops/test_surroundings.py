"""One `serve` in awkward surroundings: stray files and variables, few sockets, nginx in front."""

import re
import shutil
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from common.open_files import RESERVE
from tests.ops.certificates import self_signed
from tests.ops.manual import PAGE
from tests.support import sse
from tests.support.client import Caller
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.ports import spare_port
from tests.support.server import MANAGE, Process, Server

pytestmark = [pytest.mark.slow, pytest.mark.once]

FILES = 200
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
STRAY_MODULES = ("uvicorn", "a2wsgi", "uvloop", "numba", "celeryconfig", "httptools")


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    folder = tmp_path_factory.mktemp("surroundings")
    for name in STRAY_MODULES:
        (folder / f"{name}.py").write_text("open(__file__ + '.ran', 'w')")
    elsewhere = ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND")
    with Server(
        folder,
        ["sh", "-c", f'ulimit -Sn 64; ulimit -Hn {FILES}; exec "$@"', "sh", *MANAGE],
        SPADES_PROXY_COUNT=1,
        SPADES_RATE_LIMITS="on",
        SPADES_LIMITS="logins=2/900, open streams for one player=1000",
        CELERY_LOADER="another.project:Loader",
        CELERY_CONFIG_MODULE="celeryconfig",
        **{f"CELERY_{name}": f"another-{name.lower()}://".replace("_", "") for name in elsewhere},
    ) as server:
        yield server


def test_the_first_requests_for_the_schema_may_come_together(serve):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(serve.nobody.http.get, ["/api/schema"] * 4))

    assert [answer.status_code for answer in answers] == [200] * 4


def test_the_working_folder_and_another_projects_celery_change_nothing(serve):
    ada = serve.nobody.guest()
    game = ada.solo(bot_level="expert")

    play_until(game, [ada], lambda view: view["turn"]["number"] > 8, bots=wait_for_bots)

    assert list(serve.folder.glob("*.ran")) == []


def test_a_client_cannot_pick_its_address_and_the_operators_limit_holds(serve):
    def log_in(n):
        headers = {"X-Forwarded-For": "192.0.2.1", "X_Forwarded_For": f"198.51.100.{n}"}
        body = {"username": "nobody", "password": "wrong"}
        return serve.nobody.send("POST", "/auth/login", body, headers=headers)

    answers = [log_in(n) for n in range(3)]

    assert [answer.status_code for answer in answers] == [401, 401, 429]
    assert "2 logins in 900 seconds" in answers[2].json()["detail"]


def test_near_its_limit_on_files_it_refuses_streams_and_serves_the_rest(serve):
    token = serve.nobody.guest().token
    request = f"GET /api/v1/me/stream HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}"
    assert psutil.Process(serve.child.pid).rlimit(psutil.RLIMIT_NOFILE) == (FILES, FILES)

    with ExitStack() as sockets:

        def open_stream():
            link = sockets.enter_context(socket.create_connection(("127.0.0.1", serve.port), 30))
            link.sendall(f"{request}\r\n\r\n".encode())
            return link.recv(4096).decode()

        answers = [open_stream() for _ in range(FILES + 20)]

        # Not always the last ones, since any file that the server closes makes room for another.
        refused = [answer for answer in answers if answer.split()[1] != "200"]
        assert FILES // 2 <= len(answers) - len(refused) <= FILES * (1 - RESERVE)
        assert {(each.split()[1], "retry-after: 5" in each) for each in refused} == {("503", True)}
        assert "A stream was refused" in serve.output()
        assert Caller.over_http(serve.url).guest().solo()
    eventually(lambda: psutil.Process(serve.child.pid).num_fds() < FILES // 2)


def test_out_of_files_it_says_so_and_is_not_ready(serve):
    assert serve.nobody.http.get("/readyz").status_code == 200  # this connection stays open

    with ExitStack() as sockets:

        def connect():
            sockets.enter_context(socket.create_connection(("127.0.0.1", serve.port), 30))

        def has_run_out():
            connect()  # in place of any file that the server has closed since
            said = "reached its limit on open files" in serve.output()
            return said and serve.nobody.http.get("/readyz").status_code == 503

        for _ in range(FILES):
            connect()
        eventually(has_run_out)
    eventually(serve.ready)


class Nginx(Process):
    """The manual's example, with its ports and files moved."""

    def __init__(self, folder, upstream):
        self.port = spare_port()
        certificate, key = self_signed(folder)
        example = re.search(r"```nginx\n(.*?)```", PAGE, re.DOTALL)[1]
        for written, here in {
            "127.0.0.1:8000": f"127.0.0.1:{upstream}",
            "listen 80": f"listen 127.0.0.1:{spare_port()}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl/spades.crt": certificate,
            "/etc/ssl/private/spades.key": key,
            "/var/log/nginx": folder,
        }.items():
            assert written in example
            example = example.replace(written, str(here))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        config = folder / "nginx.conf"
        config.write_text(
            f"daemon off; master_process off; pid {folder}/pid; error_log stderr;"
            f"events {{}} http {{ {scratch} {example} }}"
        )
        super().__init__([NGINX, "-e", "stderr", "-c", config], folder / "nginx.log")
        self.url = f"https://127.0.0.1:{self.port}"
        trust = ssl.create_default_context(cafile=certificate)
        self.http = httpx.Client(base_url=self.url, verify=trust, trust_env=False, timeout=30)

    def ready(self):
        with suppress(httpx.TransportError):
            return self.http.get("/healthz")


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_the_manuals_nginx_serves_the_admin_and_streams_on_any_port(serve, tmp_path):
    making = ["createsuperuser", "--noinput", "--username", "root"]
    assert serve.run(*making, DJANGO_SUPERUSER_PASSWORD="queen of trumps").returncode == 0

    with Nginx(tmp_path, serve.port) as nginx:
        token = nginx.http.get("/admin/login/").cookies["csrftoken"]
        form = {"csrfmiddlewaretoken": token, "username": "root", "password": "queen of trumps"}
        signed_in = nginx.http.post("/admin/login/", data=form, headers={"Origin": nginx.url})
        assert signed_in.status_code == 302

        ada = Caller(nginx.http).guest()
        ada.solo(), ada.solo()
        assert ada.get("/games", limit=1)["next"].startswith(f"{nginx.url}/")
        with sse.stream(ada, "/me/stream") as messages:
            assert next(messages).name == "heartbeat"


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_the_manuals_nginx_logs_no_ticket_when_the_service_is_down(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        with Nginx(tmp_path, closed.getsockname()[1]) as nginx:
            for path in ("/api/v1/me/stream", "/api/v1/games/1/stream/"):
                assert nginx.http.get(path, params={"ticket": "hunter2"}).status_code == 502
            eventually(lambda: "/stream/ 502" in (tmp_path / "spades.log").read_text())

    assert "hunter2" not in nginx.output() + (tmp_path / "spades.log").read_text()
