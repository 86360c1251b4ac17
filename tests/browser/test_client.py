"""The API client, lifted out of the page."""

import re

from tests.support.server import ROOT

RUN = """async (source) => {
    const url = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    const client = url(await (await fetch("/static/table/api.js")).text());
    const printed = [];
    console.log = (line) => printed.push(line);
    await import(url(source.replace("./api.js", client)));
    return printed;
}"""


def test_the_documented_example_plays_a_game_with_a_lone_copy_of_the_client(browser, server):
    manual = (ROOT / "docs/browser.md").read_text(encoding="utf-8")
    example = re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1]
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/healthz")
        printed = page.evaluate(RUN, example.replace("http://127.0.0.1:8000", server.url))
    assert printed in (["north_south won"], ["east_west won"])
