import json
import re
from datetime import timedelta
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.utils import timezone

from common.admin import actions
from games.admin import game_page
from games.admin.timeline import timeline
from games.engine.commands import MakeBid
from games.engine.events import plain
from games.engine.evolve import evolve
from games.engine.rules import Bid
from games.engine.seats import SEATS
from games.engine.state import State
from games.engine.view import seat_view
from games.models import Game
from games.play import tables
from games.play.changes import locked
from games.repair.audit import audit_game
from games.store import log
from tests.admin.desk import GAMES, INVITES, PLAYERS, cards_in, id_of, page, said, text
from tests.admin.tables import finished, first_event, mid_hand, play_on, tamper
from tests.support.logs import triggers_lifted
from tests.support.play import game_id, run_bots


def test_games_are_filtered_and_searched(auditor, club, ada, bo, cy, clock):
    clock.advance(days=-400)
    old = id_of(cy.solo(rules={"jokers": True}))
    year, clock.moment = clock.moment.year, clock.moment + timedelta(days=400)
    duo = id_of(ada.duo(club, bo, rules={"deuces": True, "jokers": True}))
    waiting = id_of(ada.duo(club))

    for params, found in [
        ({"club": club["id"]}, {duo, waiting}),
        ({"club": "none"}, {old}),
        ({"status__exact": "waiting"}, {waiting}),
        ({"mode__exact": "solo"}, {old}),
        ({"variant": "jokers"}, {old}),
        ({"variant": "both"}, {duo}),
        ({"variant": "standard"}, {waiting}),
        ({"created_at__year": year}, {old}),
        ({"created_at__gte": timezone.now() - timedelta(days=7)}, {duo, waiting}),
        ({"q": "bo"}, {duo}),
        ({"q": bo.id}, {duo}),
        ({"q": f"Game {old[:8]}"}, {old}),
        ({"q": duo.replace("-", "").upper()}, {duo}),
        ({"q": f"https://spades.example/api/v1/games/{duo}/record"}, {duo}),
        ({"q": ada.id, "status__exact": "active"}, {duo}),
    ]:
        assert auditor.listed(GAMES, **params) == found, params


def test_the_score_table_is_the_games_scoresheet(auditor, ada):
    game = finished(ada)
    sheet = ada.get(game)["scoresheet"]

    table = auditor.html(page(GAMES, game)).split('id="scores"')[1].split("</table>")[0]
    cells = [text(cell) for cell in re.findall(r"<td.*?</td>", table)]

    shown = [tuple(map(int, cells[start + 6 : start + 9])) for start in range(0, len(cells), 9)]
    teams = [row["teams"][team] for row in sheet for team in ("north_south", "east_west")]
    assert shown == [(team["points"], team["score"], team["bags"]) for team in teams]


def test_the_timeline_marks_who_made_each_move(auditor, club, ada, bo, clock):
    game = ada.duo(club, bo, turn_seconds=5)
    ada.post(f"{game}/cut", text="c0ffee")
    play_on(game, lambda state: state.turn_number == 9)
    for _ in range(5):
        run_bots(game)
        clock.advance(seconds=6)
    bo.post(f"{game}/leave")
    moves = [event for event in log.events(game_id(game)) if hasattr(event.data, "by")]

    html = auditor.html(page(GAMES, game))

    drawn = re.findall(r'<a class="move" href=".*?=(\d+)".*?</b>(.*?)</a>', html)
    assert [(int(seq), text(mark) or "player") for seq, mark in drawn] == [
        (move.seq, move.data.by) for move in moves
    ]
    assert {move.data.by for move in moves} == {"player", "bot", "timeout", "away"}
    assert "Ada (South) cuts the next deal with c0ffee." in text(html)
    assert "Bo (North) leaves the game." in text(html)


def test_a_long_timeline_is_paged(auditor, ada, monkeypatch):
    monkeypatch.setattr(game_page, "HANDS_A_PAGE", 1)
    game = mid_hand(ada)

    assert "Trick 1" not in auditor.html(page(GAMES, game))
    assert "Trick 1" in auditor.html(page(GAMES, game), hands=2)


def test_the_replay_is_a_spectators_with_all_hands_once_over(auditor, club, ada, cy):
    game = finished(ada, club=club["id"])

    led = first_event(game, "card_played").seq
    shown = auditor.get(page(GAMES, game, "position"), version=led).json()
    events = auditor.get(page(GAMES, game, "events")).json()["events"]

    assert shown == cy.get(f"{game}/replay", version=led)
    assert all(shown["hands"].values())
    assert events == cy.all_of(f"{game}/events")
    for version in ("0", "9999999", "x", "9" * 5000):
        assert auditor.get(page(GAMES, game, "position"), version=version).status_code == 400


def test_a_seats_view_is_what_it_knew_at_that_event(manager, ada):
    game = mid_hand(ada)
    manager.act(GAMES, "end", game)
    state, knew = State(), set()

    for event in log.events(game_id(game)):
        state = evolve(state, event)
        for seat in SEATS if state.hand else ():
            shown = manager.get(page(GAMES, game, "position"), version=event.seq, seat=seat).json()
            own = seat_view(state, seat)
            assert (shown["version"], shown["hands"]) == (event.seq, None)
            assert shown["you"]["cards"] == (own.cards and list(own.cards))
            assert {each for each in SEATS if shown["seats"][each]["bid"]} == set(own.bids)
            public = {play.card for play in (*own.played, *own.trick)}
            assert cards_in(json.dumps(shown)) <= public | set(own.cards or ())
            knew.add((seat, own.cards is not None))

    assert len(knew) == 8  # every seat, both before and after it looked
    assert manager.get(page(GAMES, game, "position"), seat="up").status_code == 400
    assert "West looks" in text(manager.html(page(GAMES, game)))


def test_a_pass_is_on_the_timeline_and_its_cards_only_after_the_end(auditor, ada):
    game = ada.solo(rules={"blind_nil_pass": 2, "bag_limit": 5})
    with locked(game_id(game)) as table:
        for _ in SEATS:
            seat = table.state.to_move
            bid = Bid(0, blind=True) if seat == "south" else Bid(3)
            table.perform(MakeBid(seat, bid, by="player" if seat == "south" else "bot"))
    assert "South to pass" in auditor.html(page(GAMES, game))
    play_on(game, lambda state: state.phase == "playing")

    shown = auditor.html(page(GAMES, game))

    assert "Passes South to North North to South bot" in text(shown)
    assert "blind nil pass 2, bag limit 5" in shown
    for content in (
        shown,
        *(auditor.html(page(GAMES, game, each)) for each in ("events", "position")),
    ):
        assert not cards_in(content)

    tables.end_game(game_id=game_id(game))
    passes = [e.data.cards for e in log.events(game_id(game)) if e.type == "cards_passed"]
    for content in (auditor.html(page(GAMES, game)), auditor.html(page(GAMES, game, "events"))):
        assert cards_in(content) == {*passes[0], *passes[1]}


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        ("losing_score", "A team fell to the losing score"),
        ("max_hands", "The last hand was played"),
    ],
)
def test_the_timeline_says_why_a_game_was_won(reason, words):
    data = {"winner": "east_west", "reason": reason}
    event = {"seq": 1, "at": "2026-01-01T00:00:00Z", "type": "game_finished", "data": data}
    assert timeline([event], {})[0].lines[0].words == f"East-West win the game. {words}"


def test_games_are_filtered_by_preset(auditor, ada):
    games = {
        "standard": ada.solo(),
        "whiz": ada.solo(preset="whiz"),
        "none": ada.solo(preset="whiz", rules={"nil_pass": 1}),
    }
    for preset, game in games.items():
        listed = auditor.html(f"{GAMES}?preset={preset}")
        assert [each for each in games.values() if id_of(each) in listed] == [game]


def test_the_timeline_words_a_restarted_clock_and_shows_an_unknown_event_plainly():
    told = [
        ("seat_taken", {"seat": "north", "player": "1"}),
        ("seat_left", {"seat": "north"}),
        ("seat_taken", {"seat": "north", "player": "2"}),
        ("clock_restarted", {"turn": 3, "seat": "north"}),
        ("cards_swapped", {"seat": "west", "cards": None, "reason": "nil"}),
        ("game_abandoned", {"reason": "flood"}),
    ]
    at = "2026-01-01T00:00:00Z"
    events = [{"seq": 1, "at": at, "type": kind, "data": data} for kind, data in told]

    [chapter] = timeline(events, {"1": "Ada", "2": "Bo"})

    assert [line.words for line in chapter.lines][1:] == [
        "Ada (North) leaves the game",
        "Bo (North) sits down",
        "The server could not take moves, so the clock starts afresh for Bo (North)",
        "Cards swapped: seat west, reason nil",
        "The game is abandoned. The reason given is flood",
    ]


def test_a_failed_audit_says_where_and_what_to_do(manager, ada):
    def finding(game):
        return text(manager.choose(GAMES, "audit", game).content.decode())

    game = finished(ada)
    Game.objects.update(north_south_score=9999)
    assert f"spades-api rebuild {id_of(game)}" in finding(game)

    card = [event for event in log.events(game_id(game)) if event.type == "card_played"][11]
    tamper(game, card.seq, data={})
    assert "Hand 1, trick 3: The entry for a card played was changed" in finding(game)

    manager.act(GAMES, "set_aside", game)
    replayed = manager.get(page(GAMES, game, "events")).json()
    assert (len(replayed["events"]), replayed["whole"]) == (card.seq - 1, False)
    assert len(manager.get(page(GAMES, game, "position")).json()["trick"]) == 3


def test_a_download_leaves_out_and_names_a_game_in_play(auditor, ada):
    over, live = finished(ada), [ada.solo(), ada.solo()]

    with ZipFile(BytesIO(auditor.choose(GAMES, "download", over, live[0]).content)) as packed:
        assert set(packed.namelist()) == {f"spades-{id_of(over)}.json", "left-out.txt"}
        assert packed.read("left-out.txt").decode().startswith(f"Game {id_of(live[0])[:8]}: ")
    assert "left out 1 of 2 games" in auditor.html(GAMES)
    assert "None of these games" in said(auditor.choose(GAMES, "download", *live))


def test_the_audit_gives_each_game_a_verdict(auditor, ada):
    sound, forged = finished(ada), mid_hand(ada)
    bid = first_event(forged, "bid_made")
    tamper(forged, bid.seq, data=plain(bid.data) | {"tricks": 13})

    shown = text(auditor.choose(GAMES, "audit", sound, forged).content.decode())

    assert "2 games audited: 1 failed." in shown
    assert f"Game {id_of(forged)[:8]} Ada Failed Hand 1, bidding: The entry for a bid" in shown
    assert f"seq {bid.seq}: The hash" in shown
    assert f"Game {id_of(sound)[:8]} Ada Passed" in shown
    assert ada.get(sound)["log_hash"] in shown
    with triggers_lifted():
        assert b"not append-only" in auditor.choose(GAMES, "audit", sound).content


def test_a_damaged_game_is_explained_on_every_page(manager, ada):
    game = mid_hand(ada)
    tamper(game, first_event(game, "hand_dealt").seq, data={})
    Game.objects.update(snapshot="")

    assert id_of(game) in manager.listed(GAMES)
    assert "log is damaged" in manager.html(page(GAMES, game))
    assert manager.get(page(GAMES, game, "position")).json()["hand_number"] == 0
    assert "log is damaged" in manager.act(GAMES, "end", game)
    assert "log is damaged" in manager.act(GAMES, "download", game)
    assert manager.act(GAMES, "set_aside", game) == "Set aside: 1 game."
    assert "This game is set aside" in manager.html(page(GAMES, game))
    assert "log is damaged" in manager.act(GAMES, "bring_back", game)
    assert manager.act(PLAYERS, "erase", ada) == "Erased: 1 player."


def test_a_downloaded_record_is_the_apis_and_verifies(auditor, ada, tmp_path):
    games = [finished(ada), finished(ada)]
    saved, printed = tmp_path / "record.json", StringIO()

    one = auditor.choose(GAMES, "download", games[0])
    saved.write_bytes(one.content)
    call_command("verify", str(saved), stdout=printed)

    assert one["Content-Disposition"] == f'attachment; filename="spades-{id_of(games[0])}.json"'
    assert printed.getvalue().strip() == ada.get(games[0])["log_hash"]
    with ZipFile(BytesIO(auditor.choose(GAMES, "download", *games).content)) as both:
        for game in games:
            assert json.loads(both.read(f"spades-{id_of(game)}.json")) == ada.get(f"{game}/record")


def test_ending_a_table_appends_one_event(manager, ada):
    game = mid_hand(ada)
    before = log.events(game_id(game))

    assert manager.act(GAMES, "end", game) == "Ended: 1 game."

    *kept, last = log.events(game_id(game))
    assert kept == before
    assert (last.type, last.data.reason) == ("game_abandoned", "ended_by_admin")
    assert ada.get(game)["status"] == "abandoned"
    assert audit_game(game_id(game)).ok
    assert "This game is over" in manager.act(GAMES, "end", game)


def test_a_selection_that_is_too_big_or_bogus_is_refused(manager, ada, monkeypatch):
    monkeypatch.setattr(actions, "MOST_SELECTED", 1)
    games = [ada.solo(), ada.solo()]

    assert "at a time" in manager.act(GAMES, "end", *games)
    assert "not an id" in said(manager.choose(GAMES, "audit", "nonsense"))
    assert len(manager.listed(GAMES, status__exact="active")) == 2


def test_invites_are_listed_by_their_status_now_and_cancelled(manager, club, ada, bo, cy, clock):
    lapsed = ada.post(f"{ada.duo(club)}/invites", player=cy.id)
    clock.advance(hours=1)
    invite = ada.post(f"{ada.duo(club)}/invites", player=bo.id)
    assert manager.listed(INVITES, status="pending") == {invite["id"]}
    assert manager.listed(INVITES, status="expired") == {lapsed["id"]}
    assert manager.listed(INVITES, q=lapsed["game"]) == {lapsed["id"]}

    said = manager.act(INVITES, "cancel", invite, lapsed)

    assert "has expired" in said
    assert said.endswith("Cancelled: 1 invite.")
    assert bo.get(f"/invites/{invite['id']}")["status"] == "cancelled"
