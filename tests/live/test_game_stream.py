"""A game's stream, over real HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.live.listening import events_in, the_rest, up_to
from tests.support import sse
from tests.support.client import API
from tests.support.play import eventually, my_turn, play_until, wait_for_bots

LONG = {"target_score": 10_000}


@pytest.fixture
def still(ada):
    """A solo game in which nothing happens until Ada acts."""
    game = ada.solo()
    eventually(lambda: my_turn(ada.get(game)))
    return game


def play_to_hand(number, game, players):
    def done(view):
        return view["hand_number"] == number and my_turn(view)

    return play_until(game, players, done, bots=wait_for_bots)


def test_it_starts_from_now_with_a_heartbeat_and_the_view(ada, still):
    view = ada.get(still)

    with sse.stream(ada, f"{still}/stream") as messages:
        beat, first = next(messages), next(messages)
        looked = ada.post(f"{still}/look")
        event, second = up_to(messages, "view")

    assert (beat.name, beat.id, beat.data["version"]) == ("heartbeat", None, view["version"])
    assert first == ("view", None, view)
    assert event == (None, looked["version"], ada.all_of(f"{still}/events")[-1])
    assert second == ("view", None, looked)


def test_its_headers_tell_proxies_to_pass_it_straight_on(ada, still):
    asked = ada.headers | {"Accept": "text/event-stream"}
    with ada.http.stream("GET", f"{API}{still}/stream/", headers=asked) as answer:
        headers = answer.headers

    assert headers["content-type"].startswith("text/event-stream")
    assert (headers["x-accel-buffering"], headers["cache-control"]) == ("no", "no-store")
    assert "content-length" not in headers


def test_every_view_is_sorted_as_asked(ada, still):
    with sse.stream(ada, f"{still}/stream", sort="rank") as messages:
        up_to(messages, "view")
        ada.post(f"{still}/look")

        assert up_to(messages, "view")[-1].data == ada.get(still, sort="rank")


def test_last_event_id_wins_over_the_after_that_a_browser_sends_again(ada, still):
    with sse.stream(ada, f"{still}/stream", {"Last-Event-ID": "2"}, after=0) as messages:
        assert events_in(up_to(messages, "view")) == ada.all_of(f"{still}/events", after=2)


@pytest.mark.parametrize("bad", ["-1", "two", "1.5", "9" * 30])
def test_a_bad_place_to_resume_is_refused(ada, still, bad):
    assert ada.refusal("GET", f"{still}/stream", headers={"Last-Event-ID": bad}) == (400, "invalid")


def test_it_ends_after_the_last_view_of_a_game_that_is_over(ada, still):
    with sse.stream(ada, f"{still}/stream") as messages:
        up_to(messages, "view")
        view = ada.post(f"{still}/leave")
        *events, last_view, end = the_rest(messages)
    with sse.stream(ada, f"{still}/stream", after=view["version"]) as messages:
        again = the_rest(messages)

    assert [each.data["type"] for each in events] == ["seat_left", "game_abandoned"]
    assert (last_view, end.name) == (("view", None, view), "end")
    assert again == [last_view, end]


def test_a_waiting_table_shows_its_invite_come_and_go(ada, bo, club):
    game = ada.duo(club)
    with sse.stream(ada, f"{game}/stream") as messages:
        up_to(messages, "view", invite=None)

        invite = ada.post(f"{game}/invites", player=bo.id)
        assert len(up_to(messages, "view", invite=invite)) == 1

        bo.post(f"/invites/{invite['id']}/decline")
        assert len(up_to(messages, "view", invite=None)) == 1


def test_a_watcher_who_sits_down_is_shown_their_cards(ada, bo, club):
    game = ada.duo(club, rules={"blind_nil": False})
    invite = ada.post(f"{game}/invites", player=bo.id)
    with sse.stream(bo, f"{game}/stream") as messages:
        assert up_to(messages, "view")[-1].data["you"] is None
        cards = bo.post(f"/invites/{invite['id']}/accept")["you"]["cards"]

        heard = up_to(messages, "view", status="active")

    seen = [each["data"] for each in events_in(heard) if each["data"].get("cards")]
    assert [(each["seat"], sorted(each["cards"])) for each in seen] == [("north", sorted(cards))]
    assert heard[-1].data["you"]["cards"] == cards


def test_a_player_a_leaver_and_a_watcher_each_hear_just_what_they_could_fetch(ada, bo, cy, club):
    """The no-leak test covers events and replays, so this extends it to all that is pushed."""
    game = ada.duo(club, bo, rules=LONG)
    with ExitStack() as stack:
        streams = {
            reader: stack.enter_context(sse.stream(reader, f"{game}/stream", after=0))
            for reader in (ada, bo, cy)
        }
        play_until(game, [ada, bo], lambda view: view["last_trick"], bots=wait_for_bots)
        bo.post(f"{game}/leave")
        version = play_to_hand(2, game, [ada])["version"]
        heard = {reader: up_to(each, "view", version=version) for reader, each in streams.items()}

    for reader, messages in heard.items():
        assert events_in(messages) == reader.all_of(f"{game}/events")
        last_id = None
        for name, number, data in messages:
            if name is None:
                assert number == data["seq"]
                last_id = number
            else:
                assert data["version"] == last_id, "A view is never ahead of the events."
                assert data | {"hands": None} == reader.get(f"{game}/replay", version=last_id)


def test_cut_after_every_event_of_a_hand_it_has_no_gap_and_no_repeat(ada, bo, club):
    game, heard = ada.duo(club, bo, rules=LONG), []

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_to_hand, 2, game, [ada, bo])
        while not heard or heard[-1].data["type"] != "hand_scored":
            resume = {"Last-Event-ID": str(heard[-1].id if heard else 0)}
            with sse.stream(bo, f"{game}/stream", resume) as messages:
                heard.append(up_to(messages, None)[-1])
        playing.result()

    log = bo.all_of(f"{game}/events")
    assert events_in(heard) == log[: len(heard)]
    assert len(heard) == 4 + 4 + 4 + 52 + 13 + 1  # to the deal, looks, bids, cards, tricks, score
    for cut in heard:
        with sse.stream(bo, f"{game}/stream", after=cut.id) as messages:
            assert events_in(up_to(messages, "view")) == log[cut.id :]
