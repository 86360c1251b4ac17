"""A missing or bad setting stops start-up with one line that names it."""

import json
import os
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.cluster import manage, production_environment
from tests.support.server import ROOT, clean_environment

pytestmark = pytest.mark.once

REQUIRED = (
    "SPADES_SECRET_KEY",
    "SPADES_ALLOWED_HOSTS",
    "SPADES_PROXY_COUNT",
    "DATABASE_URL",
    "REDIS_URL",
)
MAIL = {"SPADES_EMAIL_URL": "smtp://127.0.0.1:1", "SPADES_EMAIL_FROM": "spades@example.com"}
PROVIDER = {"issuer": "studio", "audience": "spades", "jwks_url": "http://127.0.0.1:1/keys"}


def production(**changes):
    """Nothing here connects, so the stores need not exist."""
    return production_environment("postgres://u@127.0.0.1:1/d", "redis://127.0.0.1:1/0") | changes


@pytest.fixture
def load(monkeypatch):
    def load(env):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", env)
            return runpy.run_path(str(ROOT / "spades_api" / "settings.py"))

    return load


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, " ") for name in REQUIRED),
        ("SPADES_ENV", "prod"),
        ("SPADES_SECRET_KEY", "hunter2"),
        ("SPADES_SECRET_KEY", "ab" * 40),
        ("SPADES_SECRET_KEY", "django-insecure-" + "hunter2" * 9),
        ("SPADES_ALLOWED_HOSTS", "https://spades.example.com"),
        ("SPADES_ALLOWED_HOSTS", "spades.example.com:443"),
        ("SPADES_ALLOWED_HOSTS", "*.example.com"),
        ("SPADES_ALLOWED_HOSTS", ","),
        ("DATABASE_URL", "sqlite:///spades.sqlite3"),
        ("DATABASE_URL", "mysql://u:hunter2@db/spades"),
        ("DATABASE_URL", "postgres://u:hunter2@db"),
        ("DATABASE_URL", "postgres://u:hunter2@db:port/spades"),
        ("DATABASE_URL", "postgres://u:hunter2@[db/spades"),
        ("DATABASE_URL", "postgres://u:hunter2@db/spades?sslmod=require"),
        ("REDIS_URL", "redis:6379"),
        ("SPADES_LIMITS_REDIS_URL", "redis://:hunter2@redis:port/0"),
        ("SPADES_LIVE_REDIS_URL", "redis://:hunter2@redis/0?timeout=1"),
        ("SENTRY_DSN", "hunter2"),
        ("SENTRY_DSN", "https://hunter2@127.0.0.1:port/1"),
        ("SENTRY_DSN", "https://hunter2@127.0.0.1/"),
        ("REDIS_URL", "redis://:hunter2@redis:port/0"),
        ("REDIS_URL", "redis://:hunter2@redis/first"),
        ("REDIS_URL", "redis://:hunter2@redis/0?socket_timeout=2"),
        ("REDIS_URL", "redis://:hunter2@redis?db=first"),
        ("REDIS_URL", "redis://:hunter2@redis/0?ssl_cert_reqs=required"),
        ("REDIS_URL", "rediss://:hunter2@redis/0?ssl_cert_reqs=maybe"),
        ("REDIS_URL", "rediss://:hunter2@redis/0?ssl_ca_certs=/no/such/file"),
        ("REDIS_URL", "rediss://:hunter2@redis/0?ssl_hunter2=1"),
        ("SPADES_DATABASE_WAIT_SECONDS", "0"),
        ("SPADES_PREPARED_STATEMENTS", "no"),
        ("SPADES_LIMITS", "hints"),
        ("SPADES_LIMITS", "hints=0"),
        ("SPADES_LIMITS", "hints=5/1m"),
        ("SPADES_HSTS_SCOPE", "preload"),
        ("SPADES_CORS_ORIGINS", "example.com"),
        ("SPADES_HSTS_SECONDS", "0"),
        ("SPADES_INVITE_SECONDS", "5m"),
        pytest.param("SPADES_INVITE_SECONDS", "9" * 5000, id="huge"),
        ("SPADES_PROXY_COUNT", "-1"),
        ("SPADES_RATE_LIMITS", "no\nthanks"),
        ("SPADES_METRICS_TOKEN", "hunter2"),
        ("SPADES_ADMIN", "no"),
        ("SPADES_EMAIL_URL", "mail.example.com:25"),
        ("SPADES_EMAIL_URL", "consolemail://"),
        ("SPADES_EMAIL_URL", "smtp://u:hunter2@"),
        ("SPADES_EMAIL_URL", "smtp://u:hunter2@mail:port"),
        ("SPADES_EMAIL_URL", "smtp://u:hunter2@[mail"),
        ("SPADES_EMAIL_URL", "smtp://u:hunter2@mail?tls=1"),
        ("SPADES_EMAIL_URL", "smtp+tls://u:hunter2@mail?EMAIL_USE_SSL=1"),
        *(
            ("SPADES_EMAIL_FROM", each)
            for each in ("", "Spades", "a@b.example\nBcc: c", "a@b, c@d")
        ),
        ("SPADES_PUBLIC_URL", "spades.example.com"),
        ("SPADES_PUBLIC_URL", "https://u:hunter2@spades.example.com"),
        ("SPADES_PUBLIC_URL", "https://spades.example.com/#/"),
        *(("SPADES_SIGN_IN", each) for each in ("email", "none,guest", ",")),
        *(("SPADES_OIDC_PROVIDERS", each) for each in ("[", "{}", "[1]", '[{"issuer": "a"}]')),
        *(
            ("SPADES_OIDC_PROVIDERS", json.dumps([PROVIDER | change]))
            for change in (
                *({"issuer": ""}, {"audience": []}, {"audience": [1]}, {"secret": "hunter2"}),
                *({"jwks_url": "file:///keys"}, {"jwks_url": None}),
            )
        ),
        ("SPADES_LOG_FORMAT", "xml"),
        ("SPADES_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_quoted(load, name, value):
    with pytest.raises(ImproperlyConfigured) as refusal:
        load(production(**MAIL | {name: value}))

    (line,) = str(refusal.value).splitlines()
    assert line.startswith(name)
    assert "hunter2" not in line


@pytest.mark.parametrize("name", ["SPADES_QUEUE_SECONDS", "SPADES_NUDGE_SECONDS"])
def test_a_bad_setting_of_a_feature_stops_a_command_with_one_line(name):
    refused = manage("check", env=production(**{name: "soon"}))

    assert refused.returncode == 1
    (line,) = refused.stderr.splitlines()
    assert name in line


@pytest.mark.parametrize(
    ("scope", "flags"),
    [("", [False, False]), ("subdomains", [True, False]), ("preload", [True] * 2)],
)
def test_hsts_reaches_past_the_host_only_when_asked(load, scope, flags):
    found = load(production(SPADES_HSTS_SCOPE=scope, SPADES_HSTS_SECONDS="31536000"))

    assert [found["SECURE_HSTS_INCLUDE_SUBDOMAINS"], found["SECURE_HSTS_PRELOAD"]] == flags


@pytest.mark.parametrize("limits", ["hnts=5", "clubs for one player=5/60"])
def test_a_limit_that_does_not_exist_stops_start_up(limits):
    stopped = manage("worker", env=production(SPADES_LIMITS=limits))

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "SPADES_LIMITS" in line) == (1, True)


def test_the_settings_of_accounts_are_read(load):
    given = {
        "SPADES_EMAIL_URL": "smtp://a%40b:p%2F1@mail:587?EMAIL_USE_TLS=True&EMAIL_USE_SSL=false",
        "SPADES_PUBLIC_URL": "https://spades.example/play/",
        "SPADES_OIDC_PROVIDERS": json.dumps([PROVIDER]),
    }
    found = load(production(**MAIL | given))

    names = ("HOST_USER", "HOST_PASSWORD", "HOST", "PORT", "USE_TLS", "USE_SSL")
    assert [found[f"EMAIL_{name}"] for name in names] == ["a@b", "p/1", "mail", 587, True, False]
    assert found["PUBLIC_URL"] == "https://spades.example/play"
    assert found["OIDC_PROVIDERS"] == [PROVIDER | {"audience": ["spades"]}]


def test_mail_needs_a_public_url_outside_serve():
    stopped = manage("worker", env=production(**MAIL))

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "SPADES_PUBLIC_URL" in line) == (1, True)


def test_production_keeps_nothing_on_disk(load, tmp_path):
    assert load(production(SPADES_DATA_DIR=str(tmp_path / "data")))["DEBUG"] is False
    assert not (tmp_path / "data").exists()


def test_the_command_says_everything_that_is_missing_in_one_line():
    stopped = manage("web", env=clean_environment(SPADES_ENV="production"))

    (line,) = stopped.stderr.splitlines()
    assert stopped.returncode == 1
    assert all(name in line for name in REQUIRED)


def test_a_data_folder_that_cannot_be_made_is_named(load, tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(ImproperlyConfigured, match=r"^SPADES_DATA_DIR"):
        load(clean_environment(SPADES_DATA_DIR=tmp_path / "file" / "data"))


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "spades.sqlite3").write_text("Dear diary. " * 100)

    stopped = manage("serve", "--port", 0, env=clean_environment(SPADES_DATA_DIR=tmp_path))

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "SPADES_DATA_DIR" in line) == (1, True)


@pytest.mark.slow
def test_a_part_cannot_run_apart_without_redis(tmp_path):
    stopped = manage("worker", env=clean_environment(SPADES_DATA_DIR=tmp_path))

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "REDIS_URL" in line) == (1, True)
