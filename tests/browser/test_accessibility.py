"""axe-core finds nothing on any screen."""

import sys
from functools import partial
from pathlib import Path

import pytest

from tests.browser.tour import tour

AXE = Path(sys.prefix) / "axe/node_modules/axe-core/axe.min.js"
FIND = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
SCREENS = """async () => Object.keys((await import("/static/table/shell/features.js")).SCREENS)"""

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="Needs `make axe`.")


def findings(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text())
    return page.evaluate(FIND)


def test_no_screen_breaks_a_rule(visit, server, username):
    """The page's own policy would refuse the styles with which axe measures."""
    found, seen = {}, set()
    for label, tab in tour(partial(visit, bypass_csp=True), server, username):
        # A screen that holds a secret takes it out of the address.
        for route in (tab.page.url, f"#{label}"):
            seen.add(route.partition("#/")[2].split("?")[0].split("/")[0])
        found |= dict.fromkeys(findings(tab.page), label)

    assert not found, "\n".join(f"{where}: {what}" for what, where in found.items())
    assert seen >= set(tab.page.evaluate(SCREENS))
    tab.main.evaluate("(main) => main.append(document.createElement('button'))")
    assert [each.partition(":")[0] for each in findings(tab.page)] == ["button-name"]
