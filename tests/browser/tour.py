"""Every screen of the page, with something on it."""

from playwright.sync_api import expect

from tests.api.world import register
from tests.browser.advice import LONG_HINT
from tests.browser.deals import ALL_SPADES, MIXED, dealt, on_lead
from tests.browser.tab import advance, from_the_expert
from tests.support.boards import hold, start_board
from tests.support.play import eventually, is_over, my_turn


def tour(visit, server, name):
    """Yields a label and a tab, each time that the tab shows something new."""
    visitor = visit()
    cards = "-".join(hand.replace(" ", ".") for hand in MIXED.values())
    yield from _pages(
        visitor,
        {
            "/": "Learn to play",
            "/rules": "Scoring",
            "/account": "Register",
            "/learn": "Five lessons",
            "/reset?token=x": "password",
            "/enter?token=x": "Back to the start",
            "/table/ABCDEF": "Take a seat",
            f"/deal?cards={cards}": "Play this deal",
            "/learn/1": "Aces are high",
        },
    )
    ada, others = (
        register(server.nobody, name),
        [server.nobody.guest(n) for n in ("Bo", "Cy", "W" * 30)],
    )
    club, tab = ada.found_club(*others), visit(ada)
    yield from _tables(tab, ada, others)
    yield from _looking_back(tab, ada)
    yield from _club_life(tab, ada, club, others)


def _pages(tab, landmarks):
    for route, words in landmarks.items():
        expect(tab.open(route).main).to_contain_text(words)
        yield route, tab


def _tables(tab, ada, others):
    game, code = ada.table(turn_seconds=3000)
    others[2].post(f"/tables/{code}/join", seat="west")
    yield from _pages(tab, {game: "Start"})
    ada.post(f"{game}/start")
    advance(game, [ada], lambda _: my_turn(others[2].get(game)))
    expect(tab.main).to_contain_text("WWW to bid")
    yield "waiting for a long name", tab
    tab.button("Concede").click()
    yield "a question", tab
    tab.button("Cancel").click()

    yield from _pages(tab, {dealt(ada, {}, rules={"jokers": True}): "Your turn to bid"})
    yield from _pages(tab, {on_lead(ada, ALL_SPADES, 13): "Claim the rest"})
    game = on_lead(ada, MIXED, 2)
    hint = LONG_HINT | {"turn": ada.get(game)["turn"]["number"]}
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint))
    tab.open(game).button("Hint").click()
    expect(tab.advice).to_contain_text(hint["reason"])
    yield "a hint", tab


def _looking_back(tab, ada):
    game = ada.solo(rules={"max_hands": 1, "blind_nil": False})
    advance(game, [ada], my_turn)
    ada.post(f"{game}/bids", tricks=13)
    advance(game, [ada], is_over)
    moves = from_the_expert(ada, f"{game}/hands/1/review")["moves"]
    tab.open(game).button("Review my play").click()
    expect(tab.button("Play from here").first).to_be_visible()
    yield "a review", tab
    retry = f"/games/{ada.post(f'{game}/retry', turn=moves[0]['turn'])['id']}"
    advance(retry, [ada], lambda view: view["scoresheet"])
    replay = f"{game.replace('games', 'replay')}/{moves[3]['seq']}/review"
    yield from _pages(tab, {retry: "First time", replay: "You: ", "/history": "Solo"})


def _club_life(tab, ada, club, others):
    event = hold(ada, club, boards=1)
    board = start_board(ada, event)
    advance(board, [ada], is_over)
    eventually(lambda: ada.get(f"{event}/boards/1")["par_game"], 90)
    league = ada.post("/leagues", club=club["id"], name="Cup", format="knockout")["id"]
    for pair in ([ada, others[0]], others[1:]):
        ada.post(f"/leagues/{league}/pairs", players=[each.id for each in pair])
    ada.post(f"/leagues/{league}/rounds", number=1)
    yield from _pages(
        tab,
        {
            board: "the expert bot",
            f"/board/{event[-36:]}/1": "Results",
            f"/tournament/{event[-36:]}": "Scores beaten",
            "/tournaments": "Winter Cup",
            f"/league/{league}": "0 of 4 ready",
            f"/club/{club['id']}": "Leaderboard",
            "/clubs": "Your clubs",
            f"/player/{others[2].id}": "Add friend",
            "/leaderboard": "Nobody has played enough",
            "/confirm": "not whole",
            "/account": "Devices",
            "/": "Carry on playing",
        },
    )
    tab.page.get_by_text("House rules").click()
    yield "house rules", tab
