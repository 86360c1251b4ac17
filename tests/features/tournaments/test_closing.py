"""Par, the close, and what is kept afterwards."""

from datetime import timedelta

from django.core.management import call_command

from clubs.models import Player
from common.db.retention import remove
from games import hooks
from games.features.tournaments import closing
from games.features.tournaments.hooks import Tournaments
from games.features.tournaments.models import Attempt, Board, Entrant, Tournament
from games.models import Game
from games.play import tables
from games.repair import audit
from tests.features.tournaments.playing import close, finish, rows
from tests.support.boards import settle, start_board
from tests.support.play import game_id, run_bots, service_was_up
from tests.support.quick import play_on


def test_the_close_abandons_boards_waits_for_par_and_is_told_once(ada, event, clock, monkeypatch):
    heard = []

    class Listener(hooks.Listener):
        def hear(self, kind, data):
            heard.extend([data] * (kind == "tournament.closed"))

    monkeypatch.setattr(hooks, "REGISTERED", [*hooks.REGISTERED, Listener()])
    run_bots(game := start_board(ada, event))
    clock.advance(days=3)
    service_was_up()

    for _ in range(3):
        closing.advance()

    view = ada.get(game)
    assert (view["status"], view["end_reason"]) == ("abandoned", "tournament_closed")
    assert (ada.get(event)["status"], heard) == ("open", [])
    settle()
    closing.settle(game_id(event))
    assert (ada.get(event)["status"], heard) == ("closed", [{"tournament": str(game_id(event))}])
    assert ada.refusal("POST", f"{event}/play") == (409, "tournament_not_open")
    assert [each["name"] for each in ada.all_of("/tournaments", status="closed")] == ["Winter Cup"]
    assert audit.audit_game(game_id(game)).ok


def test_a_board_finished_after_its_grace_counts_for_nothing(ada, event, clock):
    game = start_board(ada, event)
    clock.advance(days=3)

    play_on(game)
    settle()

    assert rows(ada, event) == [("ada", 1, 0, 0, 0)]


def test_a_large_field_closes_in_steps(ada, bo, cy, event, clock, monkeypatch):
    monkeypatch.setattr(closing, "STOPPED_A_TURN", 1)
    monkeypatch.setattr(closing, "STORED_A_TURN", 1)
    for player in (ada, bo, cy):
        start_board(player, event)

    close(clock)

    assert rows(cy, event) == [("ada", 1, 0, 0, 0), ("bo_", 1, 0, 0, 0)]
    assert cy.get(event)["you"]["percent"] == 0


def test_a_damaged_board_does_not_hold_up_the_close(ada, event, clock):
    game = game_id(start_board(ada, event))
    Game.objects.filter(pk=game).update(log_hash="0" * 64, snapshot="")

    close(clock)

    assert ada.get(event)["status"] == "closed"


def test_a_par_that_staff_ended_is_played_afresh(ada, event):
    start_board(ada, event)
    closing.advance()
    ended = Board.objects.get(number=1, set_number=1).par_game_id
    tables.end_game(game_id=ended)
    run_bots(f"/games/{ended}")

    settle()

    assert Board.objects.get(number=1, set_number=1).par_game.status == "finished"


def test_the_audit_finds_what_differs_from_the_games_and_rebuild_mends_it(ada, bo, event, clock):
    games = [game_id(finish(player, event)) for player in (ada, bo)]
    close(clock)
    sound = rows(ada, event), ada.get(f"{event}/boards/1")
    assert audit.audit_features([]) == []

    for spoil, fault in [
        (lambda: Attempt.objects.filter(pk=games[0]).update(score=999), "stored result"),
        (lambda: Board.objects.filter(number=1).update(par=999), "par of board 1"),
        (lambda: Entrant.objects.update(rank=9), "standings of 2 entrants"),
    ]:
        spoil()
        assert fault in " ".join(audit.audit_features(games[:1]))
        call_command("rebuild", verbosity=0)
        assert audit.audit_features([]) == []
        assert (rows(ada, event), ada.get(f"{event}/boards/1")) == sound
    Tournament.objects.update(commitments=ada.get(event)["commitments"][::-1])
    assert "published commitments" in " ".join(audit.audit_features([]))
    Board.objects.update(seed="0" * 64)
    assert " ".join(audit.audit_features([])).count("does not have its board's deal") == 4
    Entrant.objects.update(as_guest=True)
    assert " ".join(audit.audit_features([])).count("not for its entrant") == 2


def test_only_old_dailies_that_nobody_entered_are_pruned(ada, event, clock):
    empty = ada.get("/tournaments/daily")["id"]
    clock.advance(days=1)
    start_board(ada, f"/tournaments/{ada.get('/tournaments/daily')['id']}")
    Board.objects.update(par=0)
    close(clock)

    def prune(days, **options):
        return remove(
            Tournaments().spent(clock.moment + timedelta(days=days))["empty dailies"], **options
        )

    counts = [prune(29, dry_run=False), prune(31, dry_run=True), prune(31, dry_run=False)]
    assert counts == [0, 1, 1]
    assert (Tournament.objects.count(), Tournament.objects.filter(pk=empty).exists()) == (2, False)


def test_the_export_holds_the_players_own_tournaments(ada, bo, event):
    start_board(bo, event)

    hers, his = (Tournaments().export(Player.objects.get(pk=each.id)) for each in (ada, bo))

    made = {"id": str(game_id(event)), "name": "Winter Cup"}
    assert hers == {"tournaments": [], "tournaments_made": [made]}
    assert his == {"tournaments": [bo.get(event)], "tournaments_made": []}
