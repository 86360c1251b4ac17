"""/api/docs in a real browser."""

import json

import pytest

from tests.support.browser import chromium

pytestmark = [pytest.mark.slow, pytest.mark.once]


def try_out(page, operation_id):
    block = page.locator(f".opblock[id$='-{operation_id}']")
    block.locator(".opblock-summary-control").click()
    block.get_by_role("button", name="Try it out").click()
    block.get_by_role("button", name="Execute").click()
    shown = block.locator(".live-responses-table .response")
    status = int(shown.locator(".response-col_status").inner_text())
    return status, json.loads(shown.locator(".highlight-code code").inner_text())


def test_the_page_needs_no_other_site_and_try_it_out_starts_a_game(server):
    requested, errors = [], []
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(90_000)

        def keep_local(route):
            requested.append(route.request.url)
            route.continue_() if route.request.url.startswith(f"{server.url}/") else route.abort()

        page.route("**/*", keep_local)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{server.url}/api/docs")

        status, guest = try_out(page, "create_guest")
        assert (status, guest["player"]["display_name"]) == (201, "Ada")
        page.locator(".auth-wrapper .authorize").click()
        token = page.locator("form", has_text="token (http, Bearer)").get_by_role("textbox")
        token.fill(guest["token"])
        token.press("Enter")
        page.locator(".close-modal").click()
        status, view = try_out(page, "create_game")

    assert (status, view["seats"]["south"]["player"]["id"]) == (201, guest["player"]["id"])
    assert [url for url in requested if not url.startswith(f"{server.url}/")] == []
    assert errors == []
