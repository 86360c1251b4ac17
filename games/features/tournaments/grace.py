"""The time that a board begun before the close has to finish. An outage starts it afresh."""

from datetime import datetime, timedelta

from django.utils import timezone

from common.db import write_transaction
from games.engine.events import to_datetime
from games.engine.state import State
from games.features.tournaments.models import Outcome, Tournament
from games.scheduling import uptime

GRACE = timedelta(minutes=10)
#: Bots that keep a board waiting this long are an outage too, though the web takes moves.
BOTS_LATE = timedelta(seconds=30)


def has_run_out(tournament: Tournament) -> bool:
    """Whether to stop its boards. None is stopped while the service is down."""
    now = timezone.now()
    if now < tournament.stops_at or uptime.current() is None:
        return False
    with write_transaction():
        held = Tournament.objects.locked().get(pk=tournament.pk)
        in_play = held.attempts.filter(outcome=Outcome.PLAYING)
        _renew(held, now, bots_late=in_play.filter(game__sweep_at__lt=now - BOTS_LATE).exists())
        return now >= held.stops_at


def before_judging(tournament: Tournament, ended: State) -> None:
    """With the tournament locked. After an outage, a board may end before the first sweep."""
    at = to_datetime(ended.at)
    waited = at - to_datetime(ended.person_moved_at)
    _renew(tournament, at, bots_late=ended.status == "finished" and waited > BOTS_LATE)


def _renew(tournament: Tournament, now: datetime, *, bots_late: bool) -> None:
    """Put `stops_at` off if it has come and the service was not up for all of the grace."""
    if now < tournament.stops_at or not tournament.renewals_left:
        return
    spell = uptime.current()
    up_since = now if spell is None or bots_late else spell.since
    tournament.stops_at = max(tournament.stops_at, up_since + GRACE)
    # Once it has run out it never moves, or a board that came too late would count after all.
    tournament.renewals_left = tournament.renewals_left - 1 if now < tournament.stops_at else 0
    tournament.save(update_fields=["stops_at", "renewals_left"])
