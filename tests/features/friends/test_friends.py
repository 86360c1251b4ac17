"""Asking, accepting and parting, and what each of the two can see of it."""

from uuid import UUID

import pytest

from games.live.feed import Reader
from games.live.player_feed import PlayerFeed, fill_player_feeds
from tests.support import sse


def listed(player):
    return [
        (row["player"]["id"], row["status"], row["online"]) for row in player.all_of("/me/friends")
    ]


def listening(player):
    """Each call gives what the player's stream has sent since the last."""
    feed = PlayerFeed(Reader(UUID(player.id), ""))

    def news():
        fill_player_feeds([feed])
        messages = sse.parse(feed.take().decode().split("\n"))
        return [(each.name, each.data.get("status")) for each in messages]

    return news


def test_a_request_arrives_and_is_accepted(ada, bo):
    to_ada, to_bo = listening(ada), listening(bo)
    assert to_ada() == to_bo() == []

    for _ in range(2):
        ada.put(f"/me/friends/{bo.id}")
    assert (listed(ada), listed(bo)) == ([(bo.id, "sent", None)], [(ada.id, "received", None)])
    assert (to_ada(), to_bo()) == ([], [("friend", "received")])
    assert listening(bo)() == [("friend", "received")]
    for _ in range(2):
        bo.put(f"/me/friends/{ada.id}")

    assert (listed(ada), listed(bo)) == ([(bo.id, "friend", False)], [(ada.id, "friend", False)])
    assert to_ada() == to_bo() == [("friend", "friend")]
    assert to_ada() == listening(ada)() == []
    assert [each["status"] for each in ada.get("/me/export")["friends"]] == ["friend"]


@pytest.mark.parametrize("how", ["withdrawn", "declined", "ended", "blocked", "deleted"])
def test_it_ends_without_a_word(ada, bo, how):
    ada.put(f"/me/friends/{bo.id}")
    if how not in ("withdrawn", "declined"):
        bo.put(f"/me/friends/{ada.id}")
    streams = listening(ada), listening(bo)
    for news in streams:
        news()

    if how == "declined":
        bo.delete(f"/me/friends/{ada.id}")
    elif how == "blocked":
        ada.put(f"/me/blocks/{bo.id}")
    else:
        ada.delete("/me" if how == "deleted" else f"/me/friends/{bo.id}")

    assert [news() for news in streams] == [[], []]
    assert listed(bo) == []
    assert how == "deleted" or listed(ada) == []


def test_a_blocked_players_request_seems_to_be_sent(ada, bo):
    ada.put(f"/me/blocks/{bo.id}")
    news = listening(ada)

    bo.put(f"/me/friends/{ada.id}")
    ada.delete(f"/me/friends/{bo.id}")

    assert listed(bo) == [(ada.id, "sent", None)]
    assert ada.reason("PUT", f"/me/friends/{bo.id}") == (403, "blocked")
    ada.delete(f"/me/blocks/{bo.id}")
    assert listed(ada) == news() == ada.get("/me/export")["friends"] == []
    bo.put(f"/me/friends/{ada.id}")
    assert listed(ada) == [(bo.id, "received", None)]


def test_only_a_friend_can_be_invited_by_a_stranger_and_they_queue_as_partners(ada, bo):
    game, _ = ada.table()
    ada.put(f"/me/friends/{bo.id}")
    assert ada.reason("POST", f"{game}/invites", {"player": bo.id}) == (422, "stranger")

    bo.put(f"/me/friends/{ada.id}")

    invite = ada.post(f"{game}/invites", player=bo.id)
    assert bo.post(f"/invites/{invite['id']}/accept")["you"]["seat"] == "north"
    assert ada.post("/queue", **{"with": bo.id})["with"] == bo.id


def test_oneself_and_nobody_are_refused(ada, bo):
    bo.delete("/me")

    assert ada.refusal("PUT", f"/me/friends/{ada.id}") == (400, "invalid")
    assert ada.refusal("PUT", f"/me/friends/{bo.id}") == (404, "not_found")
