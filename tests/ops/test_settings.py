"""A missing or bad setting stops start-up with one line that names it."""

import os
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.cluster import manage, production_environment
from tests.support.server import ROOT, clean_environment

pytestmark = pytest.mark.once

REQUIRED = ("SPADES_SECRET_KEY", "SPADES_ALLOWED_HOSTS", "DATABASE_URL", "REDIS_URL")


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
        ("REDIS_URL", "redis://:hunter2@redis:port/0"),
        ("REDIS_URL", "redis://:hunter2@redis/first"),
        ("SPADES_CORS_ORIGINS", "example.com"),
        ("SPADES_HSTS_SECONDS", "0"),
        ("SPADES_INVITE_SECONDS", "5m"),
        pytest.param("SPADES_INVITE_SECONDS", "9" * 5000, id="huge"),
        ("SPADES_PROXY_COUNT", "-1"),
        ("SPADES_RATE_LIMITS", "no\nthanks"),
        ("SPADES_METRICS_TOKEN", "hunter2"),
        ("SPADES_LOG_FORMAT", "xml"),
        ("SPADES_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_quoted(load, name, value):
    with pytest.raises(ImproperlyConfigured) as refusal:
        load(production(**{name: value}))

    (line,) = str(refusal.value).splitlines()
    assert line.startswith(name)
    assert "hunter2" not in line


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
