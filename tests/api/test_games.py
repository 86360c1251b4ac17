"""Creating a game, and its view."""

from uuid import uuid4

import pytest

from games.engine.rules import Rules
from games.models import Game
from tests.api.world import SHORT, to_bid, to_play
from tests.support.play import is_over, plain_move, play_until, run_bots

SETTINGS = ("mode", "club", "bot_level", "pace", "turn_seconds", "rules")
# Options that come later are added with their defaults. These must never change.
STANDARD = vars(Rules()) | {
    **{"deuces": False, "jokers": False, "blind_nil": True, "target_score": 500, "jjdd": False},
    **{"bidding": "free", "min_contract": 0, "nil_points": 100, "blind_nil_behind": 0},
    **{"nil_pass": 0, "blind_nil_pass": 0, "nil_tricks_help": False, "ten_for_200": False},
    **{"bag_limit": 10, "bag_penalty": 100, "spades_any_time": False},
    **{"losing_score": None, "max_hands": None},
}


def settings_of(view):
    return {name: view[name] for name in SETTINGS}


def create(caller, key, **body):
    return caller.send("POST", "/games", body, headers={"Idempotency-Key": key})


def test_everything_is_optional(ada):
    view = ada.send("POST", "/games").json()

    assert settings_of(view) == {
        "mode": "solo",
        "club": None,
        "bot_level": "expert",
        "pace": "normal",
        "turn_seconds": None,
        "rules": STANDARD,
    }
    assert view == ada.get(f"/games/{view['id']}")
    assert (view["status"], view["phase"], view["hand_number"]) == ("active", "bidding", 1)
    assert [seat["bot"] for seat in view["seats"].values()] == [False, True, True, True]
    assert view["you"] == {
        "legal_bids": list(range(14)) if view["turn"]["seat"] == "south" else [],
        "pass_count": 0,
        "can_claim": False,
        "can_concede": True,
        "seat": "south",
        "cards": None,
        "legal_cards": [],
        "can_bid_blind": True,
        "can_cut": True,
        "sure_tricks": None,
        "moves_to_forfeit": None,
    }


@pytest.mark.parametrize(("seconds", "target"), [(1, 100), (604_800, 10_000)])
def test_every_option_is_kept(ada, club, seconds, target):
    rules = {"deuces": True, "jokers": True, "blind_nil": False, "target_score": target}
    body = {"mode": "duo", "club": club["id"], "bot_level": "casual", "pace": "fast"}
    body |= {"turn_seconds": seconds, "rules": rules}

    assert settings_of(ada.post("/games", **body)) == body | {"rules": STANDARD | body["rules"]}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"turn_seconds": 0}, "turn_seconds"),
        ({"turn_seconds": 604_801}, "turn_seconds"),
        ({"rules": {"target_score": 99}}, "rules.target_score"),
        ({"rules": {"target_score": 10_001}}, "rules.target_score"),
        ({"rules": {"joker": True}}, "rules.joker"),
        ({"jokers": True}, "jokers"),
        ({"mode": "duo"}, "club"),
    ],
)
def test_a_wrong_option_is_named_and_starts_no_game(ada, body, field):
    problem = ada.send("POST", "/games", body).json()

    assert (problem["code"], [each["field"] for each in problem["errors"]]) == ("invalid", [field])
    assert not Game.objects.exists()


def test_the_host_must_belong_to_the_club(outsider, club):
    for club_id in (club["id"], str(uuid4())):
        body = {"mode": "duo", "club": club_id}
        assert outsider.refusal("POST", "/games", body) == (422, "not_a_member")


def test_a_duo_table_waits(ada, club):
    view = ada.get(ada.duo(club))

    assert (view["status"], view["hand_number"], view["turn_seconds"]) == ("waiting", 0, 30)
    assert [view[name] for name in ("phase", "turn", "dealer", "invite")] == [None] * 4
    assert (view["seats"]["north"]["player"], view["seats"]["north"]["bot"]) == (None, False)


def test_a_repeated_key_gives_that_games_current_view(ada):
    game = "/games/" + create(ada, "k", pace="fast").json()["id"]
    looked = ada.post(f"{game}/look")

    again = create(ada, "k", pace="fast", mode="solo")

    assert (again.status_code, again.json()) == (201, looked)
    assert create(ada, "k", pace="normal").json()["code"] == "idempotency_key_reused"
    assert Game.objects.count() == 1


def test_a_key_is_one_players_and_a_refusal_does_not_use_it_up(ada, bo):
    assert create(ada, "k", club=str(uuid4())).status_code == 422

    made = [create(ada, "k"), create(bo, "k"), create(ada, "K"), create(ada, ""), create(ada, "")]

    assert len({answer.json()["id"] for answer in made}) == 5


def test_the_etag_follows_the_body(ada, bo, club):
    game = ada.duo(club)

    def fetch(etag, caller=ada):
        return caller.send("GET", game, headers={"If-None-Match": etag})

    etag = ada.send("GET", game).headers["ETag"]
    for sent in (etag, f"W/{etag}", f'"other", {etag}'):
        assert (fetch(sent).status_code, fetch(sent).headers["ETag"]) == (304, etag)
    assert fetch(etag, bo).status_code == 200
    # Neither of these changes `version`.
    for change in (
        lambda: ada.patch("/me", display_name="Ada L."),
        lambda: ada.post(f"{game}/invites", player=bo.id),
    ):
        change()
        fresh = fetch(etag)
        assert (fresh.status_code, fresh.json()["version"]) == (200, 2)
        etag = fresh.headers["ETag"]


def test_an_etag_is_no_way_in(ada, outsider):
    game = ada.solo()

    assert outsider.refusal("GET", game, headers={"If-None-Match": "*"}) == (404, "not_found")


def test_cards_are_sorted_by_suit_or_by_rank(ada):
    game = ada.solo()
    by_rank = ada.send("POST", f"{game}/look?sort=rank").json()["you"]["cards"]
    by_suit = ada.get(game)["you"]["cards"]

    def rank(card):
        return "AKQJT98765432".index(card[0])

    assert by_suit == sorted(by_rank, key=lambda card: ("SHCD".index(card[1]), rank(card)))
    assert by_suit == ada.get(game, sort="suit")["you"]["cards"]
    assert by_rank == sorted(by_suit, key=rank) == ada.get(game, sort="rank")["you"]["cards"]


def test_the_view_adds_up_through_a_whole_game(ada, cy, club):
    game = ada.solo(club=club["id"], rules=SHORT)

    while not is_over(view := play_until(game, [ada], lambda v: to_play(v) or is_over(v))):
        you, seats, last = view["you"], view["seats"], view["last_trick"]
        tricks = sum(seat["tricks_won"] for seat in seats.values())
        assert len(you["cards"]) == seats["south"]["card_count"] == 13 - tricks
        assert set() < set(you["legal_cards"]) <= set(you["cards"])
        assert (you["sure_tricks"], you["can_bid_blind"]) == (None, False)
        assert view["teams"]["north_south"]["contract"] == 3 + seats["north"]["bid"]["tricks"]
        moves = 56 * len(view["scoresheet"]) + 4 + 4 * tricks + len(view["trick"])
        assert view["turn"] == {"number": moves + 1, "seat": "south", "deadline": None}
        assert (last["hand_number"] if last else 0) == view["hand_number"] - (tricks == 0)
        route, body = plain_move(view)
        after = ada.post(f"{game}/{route}", **body)
        assert bool(after["you"]["legal_cards"]) == to_play(after)

    assert (view["status"], view["phase"], view["turn"]) == ("finished", None, None)
    assert cy.get(game) == view | {"you": None}
    for team, total in view["teams"].items():
        rows = [row["teams"][team] for row in view["scoresheet"]]
        parts = ("contract_points", "nil_points", "bag_points", "bag_penalty")
        assert all(sum(row[part] for part in parts) == row["points"] for row in rows)
        assert sum(row["points"] for row in rows) == rows[-1]["score"] == total["score"]
    assert view["winner"] == max(view["teams"], key=lambda team: view["teams"][team]["score"])


def test_a_deadline_shows_only_while_a_persons_clock_runs(ada):
    game = ada.solo(turn_seconds=600)
    run_bots(game)

    assert to_bid(ada.get(game))
    assert ada.get(game)["turn"]["deadline"] > ada.all_of(f"{game}/events")[-1]["at"]
    assert ada.post(f"{game}/bids", tricks=3)["turn"]["deadline"] is None
