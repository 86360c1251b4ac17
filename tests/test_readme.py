"""The README's example, run as printed, and the links of every page."""

import ast
import re
import subprocess

import pytest

from tests.support.server import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.smoke
def test_the_curl_example_looks_bids_and_plays(server):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = next(block for block in blocks if "curl" in block)

    ran = subprocess.run(
        ["sh", "-ec", script.replace("http://127.0.0.1:8000", server.url)],
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert ran.returncode == 0, ran.stderr
    dealt, bid, left = map(ast.literal_eval, ran.stdout.splitlines())
    assert len(dealt) == 13
    assert bid == {"tricks": 3, "blind": False}
    assert len(left) == 12
    assert set(left) < set(dealt)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text())

    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{file}#{anchor}"
