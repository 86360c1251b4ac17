"""Tables of people in the admin."""

import re

import pytest

from games.engine.commands import Leave
from games.engine.seats import SEATS
from tests.admin.desk import GAMES, INVITES, cards_in, id_of, page, text, untagged
from tests.admin.tables import play_on
from tests.engine.table import NAMES, Table
from tests.support.logs import store, stored


@pytest.fixture
def busy(nobody, ada, bo, cy, outsider):
    """In its second hand. Oz has followed Bo at North, Cy has dropped in, and Eve is waiting."""
    game, code = ada.table(rules={"target_score": 10_000})
    join, di = f"/tables/{code}/join", nobody.guest("Di")
    di.post(join), di.post(f"{game}/leave")
    bo.post(join, seat="east"), bo.post(f"{game}/sit", seat="north")
    ada.post(f"{game}/start"), bo.post(f"{game}/say", phrase="good_luck")
    play_on(game, lambda state: state.turn_number == 5)
    bo.post(f"{game}/leave")
    di.post(join), di.post(f"{game}/leave")
    outsider.post(join, seat="north"), cy.post(join, seat="west")
    play_on(game, lambda state: state.turn_number == 61)
    nobody.guest("Eve").post(join)
    return game


def seats_on(html):
    body = re.search(r'<table id="seats">.*?<tbody>(.*?)</tbody>', html, re.DOTALL)[1]
    rows = [re.findall(r"<t[hd].*?</t[hd]>", row, re.DOTALL) for row in body.split("</tr>")[:-1]]
    return [[untagged(text(cell)) for cell in (seat, *rest)] for seat, _, *rest in rows]


def test_a_game_is_found_by_anyone_who_played_in_it_or_is_about_to(auditor, busy, bo):
    for words in ("ada", "bo", "oz", "cy", "eve", "bo oz", bo.id):
        assert auditor.listed(GAMES, q=words, mode__exact="table") == {id_of(busy)}, words
    assert auditor.listed(GAMES, q="di") == set()
    assert text(auditor.html(GAMES)).count("Ada, Bo, Oz, Cy and Eve (reserved)") == 1


def test_the_page_has_each_spell_and_every_change_of_seat(auditor, busy):
    html = auditor.html(page(GAMES, busy))

    assert seats_on(html) == [
        ["South", "Ada", "15", "", "", ""],
        ["West", "Bot", "", "", "", "14"],
        ["West", "Cy from hand 2", "1", "", "", ""],
        ["North", "Bo left", "1", "", "", "13"],
        ["North", "Oz from hand 2", "1", "", "", ""],
        ["East", "Bot reserved for Eve", "", "", "", "15"],
    ]
    story = [
        "Host Ada",
        "Di (North) sits down",
        "Di (North) leaves the table",
        "Bo (East) sits down",
        "Bo moves to North",
        "East is free again",
        "The game starts, with a bot at West and East",
        "Bo (North) says “Good luck”",
        "Bo (North) leaves the game",
        "Di reserves North for the next deal",
        "Di no longer has North reserved",
        "Oz (North) takes over from the bot",
        "Eve reserves East",
    ]
    assert re.search(".*".join(map(re.escape, story)), text(html.replace("</dt>", " ")))


def test_view_as_follows_a_seat_through_its_sitters_once_the_game_is_over(manager, busy):
    position = page(GAMES, busy, "position")
    assert manager.get(position, seat="north").status_code == 409
    assert not cards_in(manager.get(position).content.decode()) - set(
        stored(busy).filter(type="card_played").values_list("data__card", flat=True)
    )
    manager.act(GAMES, "end", busy)

    holders = manager.get(page(GAMES, busy, "replay")).context["seats"]
    assert {seat: untagged(words) for seat, words in holders.items()} == {
        "south": "Ada",
        "west": "bot, then Cy",
        "north": "Bo, then Oz",
        "east": "bot",
    }
    assert "reserved for" not in text(manager.html(page(GAMES, busy)))
    sitters = []
    for event in stored(busy).exclude(type__in=["card_played", "trick_won", "bid_made"]):
        view = manager.get(position, version=event.seq, seat="north").json()
        if event.type == "hand_seen" and event.data["seat"] == "north":
            assert sorted(view["you"]["cards"]) == sorted(event.data["cards"])
            sitters.append(view["seats"]["north"]["player"]["display_name"])
    assert sitters == ["Bo", "Oz"]


def test_a_table_that_waits_and_then_empties(auditor, ada, bo, club):
    game, _ = ada.table()
    invite = ada.post(f"{game}/invites", player=bo.id, seat="east")

    html = auditor.html(page(GAMES, game))

    assert "Waiting for players" in html
    assert [row[1] for row in seats_on(html)] == ["Ada", "Empty", "Empty", "Empty"]
    assert auditor.listed(INVITES, club="none", q="bo") == {invite["id"]}
    assert "East" in text(auditor.html(INVITES))
    assert re.search("Club: \N{EN DASH} .* Seat: East", text(auditor.html(page(INVITES, invite))))
    ada.post(f"{game}/leave")
    assert "Everybody left" in auditor.crawl()[page(GAMES, game)]


def test_a_no_show(auditor):
    table = Table(mode="table", queued=True, rated=True)
    table.do(Leave("west"))

    html = auditor.html(page(GAMES, store(table.record())))

    assert html.count("A player was not ready, left or timed out before the first card") == 2
    assert "From the queue Rated" in text(html.replace("</dt>", " "))
    assert [row[1].split()[0] for row in seats_on(html)] == [NAMES[seat] for seat in SEATS]
