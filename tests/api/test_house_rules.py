"""Choosing house rules, and playing under them through the API."""

from io import StringIO

import pytest
from django.core.management import call_command

from games.engine.presets import PRESETS
from games.repair.audit import audit_game
from tests.support import sse
from tests.support.play import game_id, my_turn, play_until

SUICIDE = {"preset": "suicide", "rules": {"nil_pass": 2, "max_hands": 2}}


def test_the_presets_are_a_page(ada):
    presets = ada.all_of("/presets", limit=4)

    assert [each["id"] for each in presets] == list(PRESETS)
    assert ada.refusal("GET", "/presets?cursor=x") == (400, "invalid")
    for preset in presets:
        assert ada.post("/games", preset=preset["id"])["rules"] == preset["rules"]
        assert ada.post("/games", rules=preset["rules"])["rules"] == preset["rules"]


def test_rules_override_the_preset_and_imply_others(ada):
    quick = ada.post("/games", preset="quick", rules={"max_hands": None, "bidding": "whiz"})[
        "rules"
    ]
    assert (quick["max_hands"], quick["bag_limit"], quick["blind_nil"]) == (None, 5, False)

    view = ada.post("/games", rules={"jjdd": True})
    assert (view["rules"]["jokers"], view["rules"]["deuces"]) == (True, True)
    assert view["trumps"][:5] == ["BJ", "LJ", "2D", "2S", "AS"]
    assert ada.get("/games")["results"][0]["rules"] == view["rules"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"rules": {"jjdd": True, "jokers": False}}, {"jjdd", "jokers"}),
        ({"preset": "jjdd", "rules": {"deuces": False}}, {"jjdd", "deuces"}),
        ({"preset": "whiz", "rules": {"blind_nil": True}}, {"bidding", "blind_nil"}),
        ({"preset": "jjdd", "rules": {"bidding": "mirror"}}, {"bidding", "min_contract"}),
        ({"preset": "jjdd", "rules": {"blind_nil": False}}, {"blind_nil_behind", "blind_nil"}),
        ({"preset": "suicide", "rules": {"blind_nil_pass": 1}}, {"blind_nil_pass", "blind_nil"}),
        ({"rules": {"nil_pass": 5}}, {"nil_pass"}),
        ({"rules": {"losing_score": -49}}, {"losing_score"}),
        ({"rules": {"bag_limit": None}}, {"bag_limit"}),
        ({"rules": {"max_hands": True}}, {"max_hands"}),
        ({"rules": {"bidding": "Whiz"}}, {"bidding"}),
    ],
)
def test_a_bad_or_contradictory_option_is_named(ada, body, named):
    answer = ada.send("POST", "/games", body)

    assert (answer.status_code, answer.json()["code"]) == (400, "invalid")
    assert {error["field"] for error in answer.json()["errors"]} == {f"rules.{n}" for n in named}
    assert all(name in answer.json()["detail"] for name in named)
    assert ada.all_of("/games") == []


def test_a_pass_is_typed_freely_and_may_be_retried_in_any_order(ada, bo, cy, club):
    game = ada.duo(club, bo, **SUICIDE)
    play_until(game, [ada, bo], lambda view: view["phase"] == "passing" and my_turn(view))
    passer = next(each for each in (ada, bo) if my_turn(each.get(game)))
    view = passer.get(game)
    cards, turn = view["you"]["cards"][:2], view["turn"]["number"]
    for bad, refusal in [
        (cards[:1], (422, "wrong_pass_count")),
        ([cards[0], cards[0].lower()], (422, "wrong_pass_count")),
        ([cards[0], "BJ"], (422, "card_not_held")),
        ([cards[0], "ZZ"], (400, "invalid")),
        (cards[0], (400, "invalid")),
    ]:
        assert passer.refusal("POST", f"{game}/passes", {"cards": bad}) == refusal

    after = passer.post(f"{game}/passes", cards=[f" {each.lower()}" for each in cards], turn=turn)

    assert not set(cards) & set(after["you"]["cards"])
    assert passer.post(f"{game}/passes", cards=cards[::-1], turn=turn) == after
    other = {"cards": after["you"]["cards"][:2], "turn": turn}
    assert passer.refusal("POST", f"{game}/passes", other) == (409, "stale_turn")
    seen = [each.all_of(f"{game}/events")[-1]["data"]["cards"] for each in (ada, bo, cy)]
    assert seen == [cards, cards, None]


def test_a_game_of_suicide_with_passing_ends_audits_and_verifies(ada, tmp_path):
    game, saved, said = ada.solo(**SUICIDE), tmp_path / "record.json", StringIO()

    view = play_until(game, [ada])

    saved.write_bytes(ada.send("GET", f"{game}/record").content)
    call_command("verify", str(saved), stdout=said)
    assert said.getvalue().strip() == view["log_hash"]
    assert audit_game(game_id(game)).ok
    assert ada.post(f"{game}/rematch")["rules"] == view["rules"]


def test_an_invite_under_a_house_rule_is_listed_and_streamed_like_any_other(ada, bo, club):
    plain, quick = (
        ada.post(f"{ada.duo(club, preset=key)}/invites", player=bo.id)
        for key in ("standard", "quick")
    )

    assert bo.all_of("/invites") == [quick, plain]
    heard = sse.parse(bo.send("GET", "/me/stream").text.splitlines())
    assert [(each.name, each.data) for each in heard][1:] == [
        ("invite", plain),
        ("invite", quick),
    ]
