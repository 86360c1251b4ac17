"""A board is an ordinary game of one hand, played once."""

from dataclasses import replace

import pytest

from common import limits
from games.audit.checker import AuditFailure, audit_log
from games.bots import levels
from games.bots.players.expert import Expert
from games.engine.commands import Abandon, CreateGame, TakeSeat
from games.engine.deal import commitment
from games.engine.events import chained
from games.engine.settings import Settings
from games.engine.state import State
from games.features.tournaments.rules import rules_of
from games.models import Game
from games.play import tables
from games.repair import audit, damage
from games.store.table import Table
from tests.api.world import everything_stored
from tests.features.tournaments.playing import finish
from tests.support.boards import Dice, hold, in_days, settle, start_board
from tests.support.play import game_id, plain_move, run_bots
from tests.support.quick import play_on, state_of


def test_a_board_is_south_with_three_experts_on_the_committed_deal(ada, bo, event):
    view = ada.post(f"{event}/play")
    game = f"/games/{view['id']}"

    assert view["tournament"] == {"id": str(game_id(event)), "board": 1}
    assert (view["mode"], view["bot_level"], view["turn_seconds"]) == ("duplicate", "expert", None)
    assert [seat for seat, each in view["seats"].items() if not each["bot"]] == ["south"]
    assert bo.post(f"{event}/play")["you"]["cards"] == view["you"]["cards"]
    assert ada.post(f"{event}/play") == view
    assert ada.get(ada.solo())["tournament"] is None

    finish(ada, event)

    record = ada.get(f"{game}/record")
    assert commitment(record["events"][0]["data"]["seed"]) == ada.get(event)["commitments"][0]
    state = audit_log(record["game"], record["events"], must_be_over=True).state
    assert (state.status, state.end_reason, len(state.scoresheet)) == ("finished", "max_hands", 1)
    points = state.scores["north_south"] - state.scores["east_west"]
    own = {"board": 1, "game": view["id"], "outcome": "finished", "score": points}
    assert ada.get(event)["your_boards"] == [own]
    assert ada.get(f"{game}/replay", version=9)["tournament"] == view["tournament"]


def test_boards_come_in_order_at_the_last_ones_pace_and_never_twice(ada, event):
    ada.post(f"{start_board(ada, event)}/leave")
    second = ada.post(f"{event}/play")
    assert (second["tournament"]["board"], second["pace"], second["dealer"]) == (
        2,
        "instant",
        "west",
    )
    finish(ada, event)
    before = everything_stored()

    assert ada.refusal("POST", f"{event}/play") == (409, "no_boards_left")
    assert everything_stored() == before


def test_a_tied_board_ends_with_no_winner(ada, event, monkeypatch):
    class Overbidding(Dice):
        def bid(self, view, rng):
            return 7

    monkeypatch.setattr(levels, "expert_for_points", Overbidding)
    game = start_board(ada, event)
    run_bots(game)
    ada.post(f"{game}/bids", tricks=7)

    play_on(game)

    view, last = ada.get(game), ada.all_of(f"{game}/events")[-1]
    assert (view["status"], view["winner"]) == ("finished", None)
    assert (last["type"], last["data"]["winner"]) == ("game_finished", None)
    assert ada.get(event)["your_boards"][0]["score"] == 0
    assert audit.audit_game(game_id(game)).ok


def test_a_board_has_no_cut_hint_or_rematch_and_cannot_be_opened_by_hand(ada, event):
    game = start_board(ada, event)
    run_bots(game)

    assert ada.get(game)["you"]["can_cut"] is False
    assert ada.refusal("POST", f"{game}/cut", {"text": "c0ffee"}) == (403, "forbidden")
    assert ada.refusal("GET", f"{game}/hint") == (403, "forbidden")
    assert ada.refusal("POST", f"{game}/rematch") == (403, "forbidden")
    play_on(game)
    assert ada.refusal("POST", f"{game}/rematch") == (403, "forbidden")
    assert ada.refusal("POST", "/games", {"mode": "duplicate"}) == (400, "invalid")


@pytest.mark.once
def test_a_boards_review_is_by_the_expert_that_plays_for_points(ada, event, monkeypatch):
    game, asked, weigh = finish(ada, event), set(), Expert.weigh

    def noting(expert, *arguments):
        asked.add(expert)
        return weigh(expert, *arguments)

    monkeypatch.setattr(Expert, "weigh", noting)

    assert len(ada.get(f"{game}/hands/1/review")["moves"]) == 14
    assert asked == {Expert(for_points=True)}


def test_a_board_counts_in_no_figures(ada, club, event):
    before = ada.get("/me/stats")
    finish(ada, event)
    ada.post(f"{start_board(ada, event)}/leave")

    assert ada.get("/me/stats") == before
    assert ada.all_of(f"/clubs/{club['id']}/leaderboard") == []
    assert len(ada.all_of("/games", mode="duplicate")) == 2


def test_a_board_neither_fills_the_cap_on_games_nor_is_stopped_by_it(
    ada, club, event, settings, monkeypatch
):
    other = hold(ada, club)
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "UNFINISHED_GAMES", replace(limits.UNFINISHED_GAMES, most=1))

    start_board(ada, event)
    ada.solo()
    start_board(ada, other)

    assert ada.refusal("POST", "/games") == (409, "limit_reached")


def test_a_board_waits_for_its_player_until_the_close(ada, club, clock):
    game = start_board(ada, hold(ada, club, closes_at=in_days(31, clock.moment)))
    run_bots(game)

    clock.advance(days=30, hours=23)
    run_bots(game)

    route, body = plain_move(ada.get(game))
    assert ada.post(f"{game}/{route}", **body)["status"] == "active"


def test_a_board_that_staff_end_or_set_aside_is_used_up_but_not_left(ada, event):
    tables.end_game(game_id=game_id(start_board(ada, event)))
    other = hold(ada, {"id": ada.get(event)["club"]})
    damaged = game_id(start_board(ada, other))
    Game.objects.filter(pk=damaged).update(log_hash="0" * 64)
    damage.set_aside(game_id=damaged)

    for each in (event, other):
        assert ada.post(f"{each}/play")["tournament"]["board"] == 2
        shown = ada.get(each)
        assert (shown["your_boards"][0]["outcome"], shown["you"]["against_par"]) == ("stopped", 0)
    assert audit.audit_features([]) == []


def test_pars_game_has_nobody_at_it_and_passes_the_audit(ada, event):
    finish(ada, event)
    assert ada.get(f"{event}/boards/1")["par"] is None

    settle()

    board = ada.get(f"{event}/boards/1")
    game = f"/games/{board['par_game']}"
    view, state = ada.get(game), state_of(game)
    assert board["par"] == state.scores["north_south"] - state.scores["east_west"]
    assert [each["bot"] for each in view["seats"].values()] == [True] * 4
    assert ada.get(f"{game}/replay", version=7)["hands"]["south"]
    assert all(each.ok for each in audit.audit_games(Game.objects.values_list("pk", flat=True)))


@pytest.mark.parametrize(
    ("settings", "last", "fault"),
    [
        (Settings("duplicate", rules_of("standard")), None, "no hints"),
        (Settings("duplicate", hints=False), None, "one hand"),
        (Settings("solo"), Abandon("tournament_closed"), "No such ending"),
    ],
)
def test_the_audit_refuses_a_board_that_no_tournament_would_make(ada, settings, last, fault):
    table = Table(Game(), State(), {})
    for command in filter(None, [CreateGame(settings, "east"), TakeSeat("south", ada.id), last]):
        table.perform(command)

    with pytest.raises(AuditFailure, match=fault):
        audit_log("id", chained("id", table.unsaved), must_be_over=False)
