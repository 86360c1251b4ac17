"""What the page says of a rating and of a place in the queue, when a game goes wrong."""

from playwright.sync_api import expect

from tests.browser.tab import advance
from tests.support.play import eventually
from tests.support.queueing import game_of, queue_together, registered

RATED = {"preset": "quick", "rated": True}


def matched(players):
    for player in players:
        player.post("/queue", **RATED)
    return eventually(lambda: game_of(players[-1]))


def under_way(game, players):
    advance(game, players, lambda view: view["trick"])
    return {player.get(game)["you"]["seat"]: player for player in players}


def queue_in(tab):
    tab.page.get_by_label("Rated").check()
    tab.page.get_by_role("combobox", name="Game").select_option("quick")
    tab.button("Play now").click()


def test_closing_the_tab_cancels_the_ticket_and_a_reload_keeps_its_place(visit, server):
    [me] = registered(server.nobody, 1)
    tab = visit(me)
    queue_in(tab)
    expect(tab.button("Cancel")).to_be_visible()
    first = me.get("/queue")

    tab.page.reload()
    expect(tab.button("Cancel")).to_be_visible()
    assert (me.get("/queue")["id"], me.get("/queue")["status"]) == (first["id"], "waiting")

    tab.page.close(run_before_unload=True)
    eventually(lambda: me.get("/queue")["status"] == "cancelled")


def test_one_who_is_at_a_no_show_is_back_in_the_queue(visit, server):
    me, quitter, *others = registered(server.nobody, 4)
    tab = visit(me)
    queue_in(tab)
    expect(tab.button("Cancel")).to_be_visible()
    ticket, game = me.get("/queue"), matched([quitter, *others])
    assert tab.game() == game

    quitter.post(f"{game}/leave")

    expect(tab.notice).to_contain_text("You are back in the queue")
    expect(tab.main).to_contain_text("Your rating is unchanged.")
    assert me.get("/queue")["id"] == ticket["id"]
    tab.group("Looking for a game").get_by_role("button", name="Cancel").click()
    eventually(lambda: me.get("/queue")["status"] == "cancelled")


def test_a_forfeit_is_explained_to_the_partner_and_a_rematch_is_called_unrated(visit, server):
    four = registered(server.nobody, 4)
    game = matched(four)
    seated = under_way(game, four)
    partner, winner = visit(seated["north"], game), visit(seated["west"])

    queue_in(winner)
    expect(winner.notice).to_contain_text("You still have a seat in this game.")
    seated["south"].post(f"{game}/leave")
    expect(partner.advice).to_contain_text("lose no rating if you lose or leave")
    partner.button("Leave table").click()
    expect(partner.dialog).to_contain_text("costs no rating")
    partner.button("Leave for good").click()

    expect(winner.main).to_contain_text("Both players of one team gave the game up.")
    expect(winner.main).to_contain_text("Your rating rose by")
    quitter = visit(seated["south"], game)
    expect(quitter.main).to_contain_text(
        "You left, so this game is rated as your loss. Your rating fell"
    )
    expect(quitter.button("Rematch")).to_have_count(0)
    winner.button("Rematch").click()
    expect(winner.main).to_contain_text("Unrated: a rematch is never rated.")


def test_a_player_who_is_away_is_warned_and_an_unrated_match_says_why(visit, server):
    four = registered(server.nobody, 4)
    queue_together(*four[:2], **RATED)
    game = matched(four[2:])
    view = four[0].get(game)
    four[0].post(f"{game}/leave")
    me = visit(four[1])

    # The server's side of both is tested without the 40 seconds that going away takes.
    view["seats"]["south"]["away"], view["you"]["moves_to_forfeit"] = True, 9
    view |= {"unrated_reason": "met_too_often"}
    me.stream_only(game, view)
    me.open(game)

    expect(me.advice).to_contain_text("Miss 9 more moves, and you forfeit this rated game.")
    expect(me.main).to_contain_text("Unrated: two opponents here have already played")
