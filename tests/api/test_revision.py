"""`revision` tells the newer of two views, also where `version` cannot."""

from games.lobby import invites
from tests.support.sse import stream


def test_it_rises_with_each_change_and_with_nothing_else(ada, bo, club, clock, settings):
    game = ada.duo(club)
    seen = [ada.get(game)]

    def rises(answer=None):
        view = ada.get(game)
        with stream(ada, f"{game}/stream") as messages:
            assert [each.data for each in messages if each.name == "view"] == [view]
        assert bo.send("GET", game).json()["revision"] == view["revision"]
        assert answer is None or answer["revision"] == view["revision"]
        seen.append(view)
        assert (view == seen[-2]) == (view["revision"] == seen[-2]["revision"])
        return view["revision"] > seen[-2]["revision"]

    def invite():
        sent = ada.post(f"{game}/invites", player=bo.id)
        assert rises()
        return f"/invites/{sent['id']}"

    for caller, answer in ((ada, "cancel"), (bo, "decline")):
        caller.post(f"{invite()}/{answer}")
        assert rises()
    invite()
    clock.advance(seconds=settings.INVITE_SECONDS)
    assert rises()
    invites.expire_lapsed()
    assert not rises()
    assert {view["version"] for view in seen} == {2}

    assert rises(bo.post(f"{invite()}/accept"))
    assert rises(ada.post(f"{game}/look"))
    assert not rises(ada.post(f"{game}/look"))
    assert rises(bo.post(f"{game}/leave"))
    assert rises(ada.post(f"{game}/leave"))
    for _ in range(2):
        rematch = ada.post(f"{game}/rematch")
        assert rises()
        ada.post(f"/games/{rematch['id']}/leave")
    assert [view["revision"] for view in seen] == sorted(view["revision"] for view in seen)


def test_a_replay_has_the_revision_of_its_moment(ada, bo, cy, club, clock):
    game, code = ada.table(club=club["id"])
    clock.advance(seconds=1)
    ada.post(f"{game}/invites", player=cy.id, seat="east")
    clock.advance(seconds=1)
    views = [bo.post(f"/tables/{code}/join")]
    clock.advance(seconds=1)
    views.append(ada.post(f"{game}/start"))

    for view in views:
        assert ada.get(f"{game}/replay", version=view["version"])["revision"] == view["revision"]
    assert [view["revision"] - view["version"] for view in views] == [1, 2]
