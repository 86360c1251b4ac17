"""Suspensions, and how they and clubs' bans follow a person from one account to the next.

Every function here takes a player who is locked.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from clubs import signals
from clubs.accounts.id_tokens import spellings_of
from clubs.membership import clubs
from clubs.models import Ban, Player, Trace, not_suspended

_SUSPENSION = ["suspended_at", "suspended_until", "suspension_reason"]


def suspend(player: Player, *, reason: str, until: datetime | None) -> bool:
    """In place of any suspension that they have. Whether that changed anything."""
    if not player.suspended:
        lift(player)
        player.suspended_at = timezone.now()
    elif (reason, until) == (player.suspension_reason, player.suspended_until):
        return False
    player.suspension_reason, player.suspended_until = reason, until
    player.save(update_fields=_SUSPENSION)
    signals.suspended.send(Player, player=player)
    return True


def lift(player: Player) -> None:
    player.traces.filter(ban=None).delete()
    player.suspended_at, player.suspended_until, player.suspension_reason = None, None, ""
    player.save(update_fields=_SUSPENSION)


def leave_traces(player: Player) -> None:
    """Before the account loses a way in. While it has one, no other account can bring it."""
    for ban in [*player.bans.all(), *[None] * player.suspended]:
        _add_traces(player, ban, _digests(player))


def outlive(player: Player) -> None:
    """For an account that is being deleted. A sanction with nothing to hold on to goes with it."""
    leave_traces(player)
    clubs.lift_bans_of_erased(player.bans.exclude(pk__in=_bans_traced(player)))
    if not (player.suspended and player.traces.filter(ban=None).exists()):
        lift(player)


def inherit(heir: Player) -> None:
    """After the account has gained a way in: it takes on the sanctions of those who had that."""
    found = Trace.objects.filter(digest__in=_digests(heir)).exclude(player=heir)
    # Suspensions first, since games are locked before clubs.
    traces = sorted(found.select_related("player", "ban"), key=lambda each: bool(each.ban))
    for former, ban in dict.fromkeys((each.player, each.ban) for each in traces):
        digests = list(former.traces.filter(ban=ban).values_list("digest", flat=True))
        if ban:
            _add_traces(heir, clubs.pass_ban_on(ban, heir), digests)
        elif former.suspended:
            _pass_suspension_on(former, heir)
            _add_traces(heir, None, digests)


def lapsed_traces() -> QuerySet[Trace]:
    return Trace.objects.filter(not_suspended("player__"), ban=None)


def _pass_suspension_on(former: Player, heir: Player) -> None:
    """A deleted account hands it over, so that lifting the heir's lifts it for good."""
    until, own = former.suspended_until, heir.suspended_until
    if not heir.suspended or (own and (until is None or own < until)):
        suspend(heir, reason=former.suspension_reason, until=until)
    if former.erased_at:
        lift(former)


def _bans_traced(player: Player) -> list[int]:
    return list(player.traces.filter(~Q(ban=None)).values_list("ban", flat=True))


def _add_traces(player: Player, ban: Ban | None, digests: Iterable[str]) -> None:
    known = player.traces.filter(ban=ban).values_list("digest", flat=True)
    new = set(digests).difference(known)
    Trace.objects.bulk_create(Trace(digest=each, player=player, ban=ban) for each in new)


def _digests(player: Player) -> list[str]:
    identities = player.identities.values_list("issuer", "subject")
    ways = [("identity", spellings_of(issuer)[0], subject) for issuer, subject in identities]
    ways += [(kind, "", own) for kind in ("email", "external_id") if (own := getattr(player, kind))]
    return [salted_hmac("trace", "\n".join(way), algorithm="sha256").hexdigest() for way in ways]
