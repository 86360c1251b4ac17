"""Read settings from the environment. A bad one stops start-up with a message that names it."""

import os
import re
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def bad(name: str, why: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} {why}")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def require(*names: str) -> None:
    if missing := [name for name in names if not text(name)]:
        raise bad(", ".join(missing), "must be set when SPADES_ENV is production.")


def secret(name: str, *, length: int) -> str:
    """Empty, or too long to guess. No message quotes it."""
    value = text(name)
    weak = len(value) < length or len(set(value)) < 5 or value.startswith("django-insecure-")
    if value and (weak or not value.isprintable()):
        raise bad(name, f"must be {length} or more random characters: `openssl rand -hex 32`.")
    return value


def words(name: str) -> list[str]:
    return [word.strip() for word in text(name).split(",") if word.strip()]


def choice(name: str, *options: str) -> str:
    """One of `options`; the first is the default."""
    value = text(name, options[0]).lower()
    if value not in options:
        raise bad(name, f"must be {' or '.join(dict.fromkeys(options))}, not {value!r}.")
    return value


def number(name: str, default: int, *, least: int, most: int) -> int:
    value = text(name, str(default))
    if not (
        value.isascii() and value.isdigit() and len(value) < 20 and least <= int(value) <= most
    ):
        raise bad(name, f"must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def hosts(name: str) -> list[str]:
    found = [host.lower() for host in words(name)]
    if text(name) and not found:
        raise bad(name, "must list host names such as spades.example.com.")
    for host in found:
        if not re.fullmatch(r"\*|[a-z0-9.-]+|\[[a-f0-9:.]+\]", host):
            raise bad(name, f"must list host names with no scheme, port or path, not {host!r}.")
    return found


def origins(name: str) -> list[str]:
    found = [origin.rstrip("/") for origin in words(name)]
    for origin in found:
        scheme, _, host = origin.partition("://")
        if origin != "*" and not (scheme and host and "/" not in host):
            raise bad(name, f"must list origins such as https://example.com, not {origin!r}.")
    return found


def limits(name: str) -> dict[str, dict[str, int]]:
    """`hints=30, new players=500/600` as the fields to change in each of `common.limits`."""
    found = {}
    for word in words(name):
        given = re.fullmatch(r"([a-z_ -]+?) *= *([1-9][0-9]{0,8})(?:/([1-9][0-9]{0,6}))?", word)
        if not given:
            raise bad(name, f"must list WHAT=MOST or WHAT=MOST/SECONDS, from 1 up, not {word!r}.")
        seconds = {"seconds": int(given[3])} if given[3] else {}
        found[given[1].replace("_", " ")] = {"most": int(given[2]), **seconds}
    return found


def drop_celery_variables() -> None:
    """Celery puts them before its settings, and they can only be another project's."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]


def is_production() -> bool:
    return choice("SPADES_ENV", "development", "production") == "production"


def data_dir() -> Path:
    """The folder for the SQLite file and the secret key."""
    folder = Path(text("SPADES_DATA_DIR") or user_data_path("spades-api", appauthor=False))
    return folder.expanduser().resolve()


def make_data_dir() -> None:
    """Private to its user, if it is new."""
    try:
        data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise bad("SPADES_DATA_DIR", f"({data_dir()}) cannot be used: {error.strerror}.") from None


def kept_secret_key() -> str:
    make_data_dir()
    path = data_dir() / "secret_key"
    try:
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(64))
        key = path.read_text().strip()
    except OSError as error:
        raise bad("SPADES_DATA_DIR", f"cannot keep {path}: {error.strerror}.") from None
    if not key:
        raise bad("SPADES_DATA_DIR", f"holds an empty {path.name}. Delete it for a new one.")
    return key


def _write_once(path: Path, content: str) -> None:
    """Whole or not at all, and if two processes start together the first one's stays."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
