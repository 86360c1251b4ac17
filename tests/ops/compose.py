"""docker-compose.yml, read and run without Docker: each container becomes a process on loopback."""

import re
import subprocess
from urllib.parse import urlsplit

import yaml

from tests.ops.manual import with_programs
from tests.support.cluster import Part
from tests.support.server import ROOT, clean_environment

FILE = ROOT / "docker-compose.yml"
_INNERMOST = re.compile(r"\$\{(\w+):([-?])([^${}]*)\}")


def services(**variables):
    """The file's services, with `${NAME:-default}` and `${NAME:?required}` filled in."""

    def value(found):
        name, how, default = found.groups()
        return variables[name] if how == "?" else variables.get(name) or default

    def filled(node):
        if isinstance(node, dict):
            return {key: filled(inner) for key, inner in node.items()}
        if isinstance(node, list):
            return [filled(inner) for inner in node]
        while isinstance(node, str) and _INNERMOST.search(node):
            node = _INNERMOST.sub(value, node)
        return node

    return filled(yaml.safe_load(FILE.read_text())["services"])


def environment(service, **ports):
    """The service's settings, with the hosts named in `ports` moved to loopback."""
    settings = dict(service["environment"])
    for name in ("DATABASE_URL", "REDIS_URL"):
        url = urlsplit(settings[name])
        here = f"127.0.0.1:{ports[url.hostname]}"
        settings[name] = settings[name].replace(f"{url.hostname}:{url.port}", here)
    return with_programs(clean_environment(**settings))


def on_loopback(words, port):
    def moved(word):
        return re.sub(r"\b(8000|5432|6379)\b", str(port), word).replace("0.0.0.0", "127.0.0.1")

    return [moved(word) for word in words]


def healthy(service, port, env):
    how, *command = service["healthcheck"]["test"]
    assert how == "CMD"
    return subprocess.run(on_loopback(command, port), env=env, capture_output=True).returncode == 0


class Container(Part):
    def __init__(self, service, folder, env):
        super().__init__(service["command"][1], folder, env)
        self.service = service
        self.command = on_loopback(service["command"], self.port)

    def healthy(self):
        return healthy(self.service, self.port, self.env)
