"""What the table says when something happens without the player's say."""

import re

from playwright.sync_api import expect

from tests.browser.tab import advance, events_of, mid_trick, to_play

# Notes every sentence that is shown under the prompt, however briefly.
WATCH_ADVICE = """
window.said = new Set();
new MutationObserver(() => said.add(document.querySelector(".advice")?.innerText))
  .observe(document, { subtree: true, childList: true });
"""


def test_a_timeout_says_what_was_played_and_what_comes_next(visit, ada):
    tab = visit(ada, "/rules", script=WATCH_ADVICE)
    game = ada.solo(turn_seconds=2)
    expect(tab.open(game).button("I'm back")).to_be_visible()
    bids = [event["data"] for event in events_of(ada, game, "bid_made")]
    bid = next(bid["tricks"] for bid in bids if bid["seat"] == "south") or "Nil"
    said = tab.page.evaluate("[...said]")
    first = f"Your time ran out, so a bot bid {bid} for you."
    assert f"{first} Miss your next turn too, and it takes over." in said
    expect(tab.advice).to_contain_text(
        "Your time ran out twice in a row, so a bot plays until you come back. It last played the"
    )


def test_a_timeout_is_told_to_a_player_who_arrives_after_it(visit, ada):
    game = ada.solo(turn_seconds=600)
    view = advance(game, [ada], to_play)
    events = ada.all_of(f"{game}/events")
    for event in events:
        if event["data"].get("by") == "player":
            event["data"]["by"] = "timeout"
    tab = visit(ada, "/rules")
    tab.page.route("**/events*", lambda route: route.fulfill(json={"results": events}))
    expect(tab.open(game).advice).to_contain_text("Your time ran out, so a bot bid 3 for you.")
    tab.expect_to_show(view)
    tab.play_a_card()
    expect(tab.advice).to_be_empty()


def test_a_partner_leaves_and_the_last_person_is_told_that_the_game_ends(visit, ada, bo):
    game = ada.duo(ada.found_club(bo), bo, turn_seconds=600)
    tab = visit(ada, game)
    tab.button("Leave table").click()
    expect(tab.dialog).to_contain_text("A bot will take your seat")
    tab.button("Cancel").click()

    bo.post(f"{game}/leave")
    expect(tab.advice).to_have_text("Bo left, so a bot plays North for the rest of the game.")
    tab.button("Leave table").click()
    expect(tab.dialog).to_contain_text("You are the last person here, so leaving ends this game.")
    tab.button("Leave for good").click()
    expect(tab.button("Play solo")).to_be_visible()
    expect(tab.open(game).main).to_contain_text("Everyone left the table.")


def test_a_new_clock_is_explained_and_unknown_events_are_skipped(visit, ada):
    game = ada.solo(turn_seconds=60)
    view = advance(game, [ada], mid_trick)
    turn = view["turn"]
    news = [
        ("kibitzer_arrived", {"seat": "gallery"}),
        ("lights_dimmed", {}),
        ("clock_restarted", {"turn": turn["number"], "seat": "south"}),
    ]
    events = [
        {"seq": seq, "type": kind, "at": turn["deadline"], "data": data}
        for seq, (kind, data) in enumerate(news, start=view["version"] + 1)
    ]
    later = {"version": events[-1]["seq"], "turn": turn | {"deadline": "2999-01-01T00:00:00.000Z"}}
    tab = visit(ada, "/rules")
    tab.stream_only(game, view, *events, view | later)
    sentence = "The server could not take moves for a while, so your clock has started again."
    expect(tab.open(game).advice).to_have_text(sentence)
    expect(tab.main.get_by_role("timer")).to_have_text(re.compile(r"^\d+ days$"))
    tab.expect_to_show(view)

    log = {"results": ada.all_of(f"{game}/events") + events, "next": None}
    tab.page.route("**/events*", lambda route: route.fulfill(json=log))
    tab.link("Replay").click()
    tab.button("Next hand").press("End")
    expect(tab.group("Replay").get_by_role("status")).to_contain_text(sentence)


def test_a_hint_waits_while_the_expert_warms_up(visit, ada):
    game = ada.solo()
    view = advance(game, [ada], to_play)
    tab = visit(ada, game)
    card = view["you"]["legal_cards"][0]
    hint = {"turn": view["turn"]["number"], "bid": None, "card": card, "reason": "It is safe."}
    tab.refuse_as_busy("**/hint")
    tab.button("Hint").click()
    expect(tab.advice).to_contain_text("Hints are warming up")
    expect(tab.connection).to_be_empty()
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint), times=1)
    expect(tab.advice).to_contain_text("It is safe.")

    tab.play_a_card()
    tab.button("Hint").click()
    expect(tab.advice).to_contain_text("Hints are warming up")
    tab.play_a_card()
    expect(tab.advice).to_be_empty()
