"""The API client, lifted out of the page."""

import re
import shutil

import pytest

from tests.support.restoring import plays_through_a_restore
from tests.support.server import ROOT, Server

RUN = """async (source) => {
    const url = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    const client = url(await (await fetch("/static/table/api.js")).text());
    const printed = [];
    console.log = (line) => printed.push(line);
    await import(url(source.replace("./api.js", client)));
    return printed;
}"""
NARRATE = """onMessage(name, view) {
    if (name === "event") console.log(`${view.seq} ${view.type}`);
    if (name === "reset") console.log("The game went back");
    if (view.winner) console.log(`${view.status} - winner: ${view.winner}`);
"""


@pytest.mark.parametrize("transport", ["fetch", "XMLHttpRequest"])
def test_the_documented_example_plays_a_game_with_a_lone_copy_of_the_client(
    browser, server, transport
):
    manual = (ROOT / "docs/browser.md").read_text(encoding="utf-8")
    example = re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1]
    if transport != "fetch":
        example = example.replace("{ SpadesClient }", "{ SpadesClient, xhrTransport }")
        example = example.replace("({ origin", "({ transport: xhrTransport, origin")
        example += "\nawait api.get('/games/none').catch((error) => console.log(error.code));"
        example = f"globalThis.fetch = null;\n{example}"
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/healthz")
        printed = page.evaluate(RUN, example.replace("http://127.0.0.1:8000", server.url))
    assert printed[0] in ("north_south won", "east_west won")
    assert printed[1:] == ["not_found"] * (transport != "fetch")


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.skipif(not shutil.which("node"), reason="Needs Node.")
def test_the_documented_example_plays_on_after_a_restore(tmp_path):
    manual = (ROOT / "docs/browser.md").read_text(encoding="utf-8")
    example = re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1]
    shutil.copy(ROOT / "games/browser/static/table/api.js", tmp_path / "api.mjs")
    with Server(tmp_path) as server:
        source = example.replace("http://127.0.0.1:8000", server.url).replace("api.js", "api.mjs")
        source = source.replace("onMessage(name, view) {", f"after: 0, {NARRATE}")
        (tmp_path / "play.mjs").write_text(source)

        plays_through_a_restore(server, ["node", tmp_path / "play.mjs"])
