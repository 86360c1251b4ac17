"""Opening a practice game."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from games.models import Game
from games.play import thinking
from tests.support.operator import with_key
from tests.support.play import work
from tests.support.quick import play_on, state_of

pytestmark = pytest.mark.usefixtures("audited")


def practice(player, **options):
    return player.solo(mode="practice", **options)


def test_cards_are_dealt_as_chosen_and_the_rest_at_random(ada, tmp_path):
    deals = [{"south": ["a♠", " 10h ", "bj"], "east": ["KS"]}, {}, {"west": ["AS"]}]
    start = {"dealer": "west", "scores": {"east_west": -40}, "bags": {"north_south": 9}}
    game = practice(ada, deals=deals, rules={"jokers": True, "max_hands": 4}, **start)

    view = ada.post(f"{game}/look")
    assert {"AS", "TH", "BJ"} < set(view["you"]["cards"])
    assert (view["dealer"], view["turn_seconds"], view["hints"]) == ("west", None, True)
    assert [(team["score"], team["bags"]) for team in view["teams"].values()] == [(0, 9), (-40, 0)]
    row = play_on(game).scoresheet[0]["teams"]["east_west"]
    assert row["score"] == row["points"] - 40
    record = ada.get(f"{game}/record")
    dealt = [each["data"] for each in record["events"] if each["type"] == "hand_dealt"]
    assert [each.get("chosen", False) for each in dealt[:4]] == [True, False, True, False]
    assert ("KS" in dealt[0]["hands"]["east"], "AS" in dealt[2]["hands"]["west"]) == (True, True)
    (saved := tmp_path / "record.json").write_text(json.dumps(record))
    call_command("verify", str(saved), stdout=(out := StringIO()), stderr=(said := StringIO()))
    assert (out.getvalue().strip(), "chosen" in said.getvalue()) == (
        ada.get(game)["log_hash"],
        True,
    )
    assert ada.get("/me/stats")["games"] == 0


def test_no_chosen_card_or_seed_shows_before_the_end_even_to_a_key(ada):
    game = practice(ada, deals=[{"west": ["QH"]}, {"west": ["JD"]}], seed="open sesame")
    operator, dice = with_key(ada), state_of(game).settings.dice

    seen = [ada.send("GET", game + path).text for path in ("", "/events", "/replay", "/stream")]
    seen += [operator.send("GET", f"/service{game}{path}").text for path in ("", "/events")]

    assert all('"practice"' in text for text in seen)
    assert not [text for text in seen for secret in ('"QH"', '"JD"', dice) if secret in text]


def test_the_same_options_seed_and_moves_give_the_same_game(ada, bo):
    def story(player, seed):
        game = practice(player, seed=seed, deals=[{"south": ["AS"]}], rules={"max_hands": 2})
        play_on(game)
        moves = (each["data"] for each in player.all_of(f"{game}/events") if "by" in each["data"])
        return list(moves)

    assert story(ada, "café") == story(bo, " cafe\u0301") != story(ada, "cafe")


def test_a_seeded_games_bot_waits_and_nobody_moves_for_it(ada, monkeypatch):
    monkeypatch.setattr(thinking, "_warming_up", {"expert"})
    seeded, other = (
        practice(ada, bot_level="expert", dealer="south", **more) for more in ({"seed": ""}, {})
    )

    assert (work(seeded), work(other)) == (False, True)


@pytest.mark.parametrize(
    ("options", "field", "words"),
    [
        ({"deals": [{"south": ["AS"], "north": ["a♠"]}]}, "deals.0.north", "AS is named twice"),
        ({"deals": [{}, {"south": ["AS", "AS"]}]}, "deals.1.south", "AS is named twice"),
        ({"deals": [{"west": ["BJ"]}]}, "deals.0.west", "BJ is not in this table's deck"),
        ({"deals": [{"west": ["2C"]}], "rules": {"jokers": True}}, "deals.0.west", "2C is not"),
        (
            {"deals": [{"east": [*(f"{rank}H" for rank in "23456789TJQKA"), "2C"]}]},
            "deals.0.east",
            "2C would be",
        ),
        ({"deals": [{"south": ["1Z"]}]}, "deals.0.south.0", "'1Z' is not a card"),
        ({"deals": [{"middle": []}]}, "deals.0.middle", "Unknown field"),
        ({"deals": [{}] * 21}, "deals", "20"),
        ({"bags": {"east_west": 5}, "preset": "quick"}, "bags.east_west", "4 bags at most"),
        ({"scores": {"north_south": 10_001}}, "scores.north_south", "10000"),
        ({"club": "e5207b9a-41cd-4e38-a6f1-93d80c2b7a64"}, "club", "no club"),
        ({"mode": "solo", "seed": "x"}, "seed", "only for the mode practice"),
        ({"mode": "table", "deals": []}, "deals", "only for the mode practice"),
    ],
)
def test_a_bad_option_is_named_and_opens_nothing(ada, options, field, words):
    answer = ada.send("POST", "/games", {"mode": "practice"} | options)

    [error] = answer.json()["errors"]
    assert (answer.status_code, error["field"], Game.objects.count()) == (400, field, 0)
    assert words in error["detail"]


def test_a_key_tells_deals_apart_and_a_rematch_deals_them_again(ada):
    def ask(card):
        body = {"mode": "practice", "deals": [{"south": [card]}], "dealer": "north"}
        return ada.send("POST", "/games", body, headers={"Idempotency-Key": "one"}).json()

    made = ask("AS")
    assert (ask("a♠")["id"], ask("KS")["code"]) == (made["id"], "idempotency_key_reused")
    ada.post(f"/games/{made['id']}/leave")

    again = ada.post(f"/games/{made['id']}/rematch")
    assert (again["dealer"], "AS" in state_of(f"/games/{again['id']}").hand.cards["south"]) == (
        "north",
        True,
    )


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("scores", [(10_000, -10_000), (-10_000, 10_000), (600, 600)])
def test_the_expert_plays_from_any_score(ada, scores):
    by_team = dict(zip(("north_south", "east_west"), scores, strict=True))
    game = practice(ada, bot_level="expert", seed="far", scores=by_team)

    assert play_on(game, lambda state: state.scoresheet).scoresheet
