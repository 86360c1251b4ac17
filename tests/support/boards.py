"""Tournaments in tests. `event` is a tournament's path, and `game` a game's."""

from datetime import UTC, datetime, timedelta

from tests.support.play import play_until, run_bots, service_was_up


class Dice:
    """Stands in for the expert, which takes long to compile. Every move rests on its `rng`."""

    def bid(self, view, rng):
        return rng.choice([bid for bid in view.legal_bids if 2 <= bid <= 4] or view.legal_bids)

    def play(self, view, rng):
        return rng.choice(view.legal_cards)


def in_days(days, now=None):
    return ((now or datetime.now(UTC)) + timedelta(days=days)).isoformat()


def hold(admin, club, **options):
    asked = {"club": club["id"], "name": "Winter Cup", "boards": 2, "closes_at": in_days(2)}
    return f"/tournaments/{admin.post('/tournaments', **asked | options)['id']}"


def start_board(player, event):
    game = f"/games/{player.post(f'{event}/play')['id']}"
    player.patch(game, pace="instant")
    return game


def play_board(player, event, *, bots=run_bots):
    game = start_board(player, event)
    play_until(game, [player], bots=bots)
    return game


def settle():
    """Do in this process all that is due in tournaments: play par, and close."""
    # Imported here, so that the rest of this file serves before Django is set up.
    from django.utils import timezone

    from games.features.tournaments import closing
    from games.features.tournaments.models import Attempt, Board, Tournament

    for _ in range(100):
        if not Tournament.objects.filter(sweep_at__lte=timezone.now()).exists():
            return
        # Bots that were left waiting would count as an outage, and so put the close off.
        late = Attempt.objects.filter(outcome="playing", tournament__stops_at__lte=timezone.now())
        for attempt in late:
            run_bots(f"/games/{attempt.pk}")
        service_was_up()
        closing.advance()
        for board in Board.objects.filter(par=None, par_game__isnull=False):
            run_bots(f"/games/{board.par_game_id}")
    raise AssertionError("A tournament is still due.")
