import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.tab import LIMIT_MS, Tab
from tests.support.browser import chromium

expect.set_options(timeout=LIMIT_MS)

# Shortens the page's own pauses, for tests that are not about them. Its timeouts are longer.
HURRY = """
const wait = setTimeout;
window.setTimeout = (action, ms, ...rest) => wait(action, ms < 1500 ? ms / 8 : ms, ...rest);
const repeat = setInterval;
window.setInterval = (action, ms) => repeat(action, Math.min(ms, 500));
"""
SIGN_IN = """
if (location.host) localStorage["spades.session"] ??= JSON.stringify(%s);
"""
WATCH_POLICY = """
addEventListener("securitypolicyviolation", (e) => console.error(`CSP ${e.violatedDirective}`));
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Opens the page in a new browser context, signed in as `player` if there is one.

    Every test that uses it also fails on a script error, a CSP violation or an outside request.
    """
    contexts, faults = [], []

    def open_tab(player=None, route="", *, on=server, hurried=True, script="", **options):
        if player:
            script += SIGN_IN % json.dumps({"token": player.token, "player": player.player})
        options = {"reduced_motion": "reduce", **options}  # cheaper to draw without a GPU
        context = browser.new_context(base_url=on.url, **options)
        contexts.append(context)
        context.set_default_timeout(LIMIT_MS)
        context.add_init_script(WATCH_POLICY + (HURRY if hurried else "") + script)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: is_fault(line) and faults.append(line.text))
        context.on("request", lambda r: r.url.startswith(f"{on.url}/") or faults.append(r.url))
        return Tab(context.new_page(), on).open(route)

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(line):
    # Chromium logs every refused or dropped request, and some tests cause those on purpose.
    return line.type == "error" and not line.text.startswith("Failed to load resource")


@pytest.fixture
def ada(server):
    return server.nobody.guest("Ada")


@pytest.fixture
def bo(server):
    return server.nobody.guest("Bo")


@pytest.fixture
def username():
    return f"user{uuid.uuid4().hex[:8]}"
