"""The URLs of the database and of Redis. Any may hold a password, so no message quotes it."""

from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import environ
from redis.connection import SSLConnection, parse_url

from common.environment import bad, choice, data_dir, number, text

# A server that vanishes without closing its sockets is given up in seconds, not in hours.
_POSTGRESQL_OPTIONS: dict[str, Any] = {
    "connect_timeout": 2,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5000,
}
_REDIS_ADDRESS = ("host", "port", "db", "username", "password", "connection_class")
_REDIS_TLS = [name for name in signature(SSLConnection).parameters if name.startswith("ssl_")]
_REDIS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")


class Broker(NamedTuple):
    """REDIS_URL as Celery needs it: Celery reads a URL's options differently from redis-py."""

    url: str
    tls: dict[str, Any] | None = None


def database(*, production: bool) -> dict[str, Any]:
    prepared = choice("SPADES_PREPARED_STATEMENTS", "auto", "on", "off")
    wait_seconds = number("SPADES_DATABASE_WAIT_SECONDS", 5, least=1, most=3600)
    url = text("DATABASE_URL")
    if not url:
        return _sqlite(data_dir() / "spades.sqlite3")
    wrong = bad("DATABASE_URL", "must look like postgres://USER:PASSWORD@HOST:PORT/NAME.")
    schemes = ("postgres", "postgresql") if production else ("postgres", "postgresql", "sqlite")
    if url.partition("://")[0] not in schemes:
        raise wrong
    try:
        urlsplit(url)  # django-environ lets a broken address through
        config: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise wrong from None
    if not config.get("NAME"):
        raise wrong
    if url.startswith("sqlite"):
        return _sqlite(config["NAME"])
    from psycopg import ProgrammingError, conninfo  # slow to import, and SQLite does without

    options = _POSTGRESQL_OPTIONS | config.get("OPTIONS", {})
    try:
        conninfo.make_conninfo(**options)
    except ProgrammingError:
        raise bad("DATABASE_URL", "has an option after `?` that libpq does not know.") from None
    # Only the statements of `common.db.sql` are ever prepared.
    options["prepare_threshold"] = None if prepared == "off" else 5
    options["server_side_binding"] = True  # see `common.db.postgresql.binding`
    return config | {
        "ENGINE": "common.db.postgresql",
        "OPTIONS": options,
        "CONN_MAX_AGE": None,
        "WAIT_SECONDS": wait_seconds,
        "POOLER_PREPARES": prepared == "on",
        # They outlive a transaction, which a pooler in transaction mode cannot follow.
        "DISABLE_SERVER_SIDE_CURSORS": True,
    }


def is_sqlite(config: dict[str, Any]) -> bool:
    return bool(config["ENGINE"].endswith("sqlite3"))


def redis_url(name: str) -> str:
    """Empty if it is unset."""
    if url := text(name):
        _redis_options(name, url)
        if not text("REDIS_URL"):
            raise bad(name, "needs REDIS_URL beside it, for the broker.")
    return url


def broker() -> Broker:
    url = text("REDIS_URL")
    if not url:
        return Broker("memory://localhost/")
    found, tls = _redis_options("REDIS_URL", url)
    user, password = (quote(found.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    parts = urlsplit(url)
    address = parts.netloc.rpartition("@")[2]
    secure = parts.scheme == "rediss"
    return Broker(
        f"{parts.scheme}://{login}{address}/{found.get('db', 0)}", tls if secure else None
    )


def _redis_options(name: str, url: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """All of them, and those for TLS."""
    wrong = bad(name, "must look like redis://HOST:PORT/0.")
    try:
        parts = urlsplit(url)
        found: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        raise wrong from None
    has_address = url.startswith(("redis:", "rediss:")) and parts.hostname and parts.port != 0
    if not (has_address and (parts.path.strip("/") or "0").isdigit()):
        raise wrong
    tls = {option: value for option, value in found.items() if option not in _REDIS_ADDRESS}
    if tls.keys() - set(_REDIS_TLS if parts.scheme == "rediss" else ()):
        why = "takes no option after `?` but `db`, and with rediss:// redis-py's `ssl_` options."
        raise bad(name, why)
    # Celery would otherwise trust any certificate.
    if tls.setdefault("ssl_cert_reqs", "required") not in ("required", "optional", "none"):
        raise bad(name, "must give ssl_cert_reqs as required, optional or none.")
    for option in _REDIS_FILES:
        if option in tls and not Path(tls[option]).exists():
            raise bad(name, f"gives as {option} a file that does not exist.")
    return found, tls


def _sqlite(path: Path | str) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 10,
            # An acknowledged move has to outlive a power cut. On macOS that takes `fullfsync`.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        },
    }
