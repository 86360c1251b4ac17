"""Making a league and entering it."""

import pytest

from games.features.leagues import draws
from tests.api.world import everything_stored
from tests.features.leagues.night import members


def statuses(night):
    return [
        (pair["status"], [each["id"] for each in pair["players"]]) for pair in night.league["pairs"]
    ]


def test_a_new_league_has_the_usual_options_and_is_listed(night, ada, bo, club, outsider):
    made = ada.post("/leagues", club=club["id"], name=" Cup ", format="swiss")

    usual = {"name": "Cup", "status": "entering", "rounds": None, "preset": "standard"}
    usual |= {"turn_seconds": 30, "ready_seconds": 300, "advance": "manual", "schedule": []}
    assert usual.items() <= made.items()
    assert bo.all_of("/leagues", club=club["id"], status="entering,playing") == [made]
    assert bo.all_of("/leagues", status="finished") == outsider.all_of("/leagues") == []


def test_a_members_pair_waits_for_the_partner(night, bo, cy):
    cup = night(0)
    pairs = f"{cup.path}/pairs"

    for _ in range(2):
        proposed = bo.post(pairs, players=[cy.id, bo.id], name="Nil Desperandum")
        assert statuses(cup) == [("proposed", [bo.id, cy.id])]
    entered = cy.post(pairs, players=[cy.id, bo.id])

    assert entered == proposed | {"status": "entered"} == bo.post(pairs, players=[bo.id, cy.id])


def test_a_proposal_holds_nobody_and_takes_no_seed(night, ada, bo, cy, club):
    cup = night(0)
    pairs, [di, ed, flo] = f"{cup.path}/pairs", members(ada, club, 3)
    bo.post(pairs, players=[bo.id, cy.id])
    di.post(pairs, players=[di.id, cy.id])
    assert bo.refusal("POST", pairs, {"players": [bo.id, ed.id]}) == (409, "already_in_a_pair")

    ada.post(pairs, players=[ed.id, flo.id])
    cy.post(pairs, players=[di.id, cy.id])
    bo.post(pairs, players=[bo.id, ada.id])
    cup.open(1)

    assert statuses(cup) == [("entered", [ed.id, flo.id]), ("entered", [di.id, cy.id])]


def test_a_refusal_names_its_cause_and_changes_nothing(night, ada, bo, cy, outsider, club):
    one, three, started = night(1), night(3, "swiss", rounds=3), night(2)
    started.open(1)
    taken, pairs = one.players[one.pairs[0]][0], f"{one.path}/pairs"
    new = {"club": club["id"], "name": "Cup", "format": "knockout"}
    conflict = {"jokers": True, "target_score": 100, "losing_score": 100}
    cases = [
        (ada, "POST", pairs, {"players": [taken.id, bo.id]}, 409, "already_in_a_pair"),
        (ada, "POST", pairs, {"players": [outsider.id, bo.id]}, 422, "not_a_member"),
        (ada, "POST", pairs, {"players": [bo.id, bo.id]}, 400, "invalid"),
        (ada, "POST", pairs, {"players": [bo.id]}, 400, "invalid"),
        (ada, "POST", pairs, {"players": [bo.id, cy.id], "name": "x.com"}, 400, "invalid"),
        (bo, "POST", pairs, {"players": [ada.id, cy.id]}, 403, "forbidden"),
        (bo, "DELETE", f"{pairs}/{one.pairs[0]}", None, 403, "forbidden"),
        (ada, "DELETE", f"{pairs}/{three.pairs[0]}", None, 404, "not_found"),
        (ada, "POST", f"{one.path}/rounds", {"number": 1}, 409, "too_few_pairs"),
        (ada, "POST", f"{three.path}/rounds", {"number": 1}, 409, "too_many_rounds"),
        (ada, "POST", f"{three.path}/rounds", {"number": 2}, 409, "round_not_over"),
        (ada, "POST", f"{started.path}/rounds", {"number": 2}, 409, "round_not_over"),
        (ada, "POST", f"{started.path}/pairs", {"players": [bo.id, cy.id]}, 409, "league_started"),
        (ada, "PATCH", started.path, {"preset": "quick"}, 409, "league_started"),
        (ada, "PATCH", one.path, {"rounds": 2}, 400, "invalid"),
        (ada, "POST", "/leagues", new | {"rounds": 2}, 400, "invalid"),
        (ada, "POST", "/leagues", new | {"format": "swiss", "rounds": 65}, 400, "invalid"),
        (ada, "POST", "/leagues", new | {"rules": conflict}, 400, "invalid"),
    ]
    bo.post(f"{three.path}/pairs", players=[bo.id, cy.id])
    before = everything_stored()

    for caller, method, path, body, *refusal in cases:
        assert caller.refusal(method, path, body) == tuple(refusal), (path, body)
    assert everything_stored() == before


def test_a_format_takes_only_so_many_pairs(night, ada, bo, cy, monkeypatch):
    monkeypatch.setitem(draws.MOST_PAIRS, "round_robin", 2)
    full, larger = night(2, "round_robin"), night(3)

    answer = ada.send("POST", f"{full.path}/pairs", {"players": [bo.id, cy.id]}).json()
    assert (answer["code"], answer["reason_params"]["most"]) == ("limit_reached", 2)
    assert ada.refusal("PATCH", larger.path, {"format": "round_robin"}) == (400, "invalid")


def test_options_change_until_the_first_round_and_then_only_some(night, ada):
    cup = night(2, "swiss", rounds=4)

    changed = ada.patch(cup.path, format="round_robin", preset="quick", turn_seconds=None)
    assert (changed["rounds"], changed["turn_seconds"]) == (None, None)
    [match] = cup.open(1)
    changed = ada.patch(cup.path, name="Plate", ready_seconds=60, preset="quick")

    assert (changed["name"], changed["ready_seconds"], changed["rounds"]) == ("Plate", 60, 1)
    assert ada.get(f"/games/{match['game']}")["rules"] == changed["rules"]


@pytest.mark.parametrize("how", ["withdraws", "leaves the club", "deletes the account"])
def test_before_the_first_round_a_pair_that_goes_is_gone(night, club, how):
    cup = night(2)
    player = cup.players[cup.pairs[0]][1]
    paths = {
        "withdraws": f"{cup.path}/pairs/{cup.pairs[0]}",
        "leaves the club": f"/clubs/{club['id']}/members/{player.id}",
        "deletes the account": "/me",
    }

    player.delete(paths[how])

    assert [pair["id"] for pair in cup.league["pairs"]] == cup.pairs[1:]
