import re

from playwright.sync_api import expect

from tests.browser.tab import advance, events_of, mid_trick, to_play
from tests.support.play import eventually, plain_move
from tests.support.server import Server

STREAMS = re.compile(r"/stream(\?|$)")


def at_the_table(visit, player, **options):
    game = player.solo()
    view = advance(game, [player], mid_trick)
    tab = visit(player, game, **options)
    tab.expect_to_show(view)
    return tab, game, view


def my_plays(player, game):
    plays = [event["data"] for event in events_of(player, game, "card_played")]
    return [play["card"] for play in plays if play["seat"] == "south"]


def move_elsewhere(player, game):
    """Make the player's move through the API, and give the view at their next turn."""
    route, body = plain_move(player.get(game))
    player.post(f"{game}/{route}", **body)
    return advance(game, [player], to_play)


def test_a_reload_returns_to_the_trick(visit, ada):
    tab, game, view = at_the_table(visit, ada)
    tab.page.reload()
    tab.expect_to_show(view)
    assert tab.play_a_card() == my_plays(ada, game)[-1]


def test_a_dropped_connection_says_so_and_catches_up(visit, ada):
    tab, game, _ = at_the_table(visit, ada)
    tab.page.context.set_offline(True)
    expect(tab.connection).to_contain_text("Reconnecting")
    view = move_elsewhere(ada, game)
    tab.sort.click()
    tab.sort.click()
    expect(tab.connection).to_contain_text("Reconnecting")

    tab.page.context.set_offline(False)
    tab.expect_to_show(view)
    expect(tab.connection).not_to_contain_text("Reconnecting")
    assert tab.spoken.text_content().count("You played") == 1


def test_a_lost_answer_makes_one_game_and_one_move(visit, ada):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    tab = visit(ada)
    tab.page.get_by_label("Bot level").select_option("casual")
    tab.page.route("**/api/v1/games", lose_the_answer, times=1)
    tab.button("Play solo").click()
    game = tab.game()
    assert len(ada.all_of("/games")) == 1

    ada.patch(game, pace="instant")
    tab.expect_to_show(advance(game, [ada], to_play))
    tab.page.route("**/plays", lose_the_answer, times=1)
    with tab.page.expect_response("**/plays") as repeat:
        card = tab.play_a_card()
    assert repeat.value.status == 204
    assert my_plays(ada, game) == [card]


def test_a_card_played_while_the_server_restarts_arrives(visit, tmp_path):
    with Server(tmp_path) as server:
        ada = server.nobody.guest("Ada")
        tab, game, _ = at_the_table(visit, ada, on=server)
        server.stop()
        expect(tab.connection).to_contain_text("Reconnecting")
        card = tab.playable.first.get_attribute("data-card")
        tab.playable.first.click()
        expect(tab.playable).to_have_count(0)

        server.start()
        expect(tab.spoken).to_contain_text("You played")
        expect(tab.connection).not_to_contain_text("Reconnecting")
        assert card in my_plays(ada, game)
        tab.page.close()


def test_a_stream_that_goes_quiet_is_opened_again(visit, ada):
    game, held = ada.solo(), []
    tab = visit(ada, "/rules", hurried=False)
    tab.page.clock.install()
    tab.page.route(f"**{game}/stream*", lambda route: held.append(route), times=1)
    tab.open(game)
    eventually(lambda: tab.main.inner_text() and held)
    tab.page.clock.fast_forward(26_000)
    expect(tab.button("Look at cards")).to_be_visible()


def test_a_refused_move_is_a_sentence_and_the_cards_come_back(visit, ada):
    tab, game, view = at_the_table(visit, ada)
    stale = {"card": view["you"]["legal_cards"][0], "turn": 0}
    tab.page.route("**/plays", lambda route: route.continue_(post_data=stale), times=1)
    tab.playable.first.click()
    expect(tab.notice).to_have_text(ada.send("POST", f"{game}/plays", stale).json()["detail"])
    tab.expect_to_show(view)


def test_a_revoked_token_leads_back_to_a_fresh_start(visit, ada):
    tab, _, _ = at_the_table(visit, ada)
    ada.post("/auth/logout")
    expect(tab.notice).to_contain_text("You have been signed out")

    tab = visit(ada)
    tab.button("Play solo").click()
    expect(tab.button("Look at cards")).to_be_visible()
    assert tab.player().id != ada.id


def test_a_tab_holds_only_the_streams_that_it_needs(visit, ada):
    tab, streams = visit(ada, "/rules"), set()
    tab.page.on("request", lambda request: STREAMS.search(request.url) and streams.add(request))
    tab.page.on("requestfailed", lambda request: streams.discard(request))

    def are_open(*paths):
        tab.main.inner_text()  # lets Playwright deliver its events
        return sorted(each.url.split("?")[0].split("/v1")[1] for each in streams) == list(paths)

    game = ada.solo()
    expect(tab.open(game).scores).to_be_visible()
    tab.set_hidden(True)
    eventually(are_open)
    tab.set_hidden(False)
    eventually(lambda: are_open(f"{game}/stream", "/me/stream"))
    tab.link("Rules").click()
    eventually(lambda: are_open("/me/stream"))


def test_a_wrong_address_says_so(visit, ada):
    tab = visit(ada, "/game/../../me")
    expect(tab.main).to_contain_text("There is no such page.")
    expect(tab.open(f"/game/{ada.id}").main).to_contain_text("There is no such game")
