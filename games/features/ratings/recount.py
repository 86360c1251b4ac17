"""Working every rating out again from the games, for `audit` and `rebuild`."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from math import isclose
from operator import attrgetter
from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db.models import F, Max, Q, QuerySet

from common.db import write_transaction
from games.engine.seats import Seat, opponents_of
from games.features.ratings import ledger
from games.features.ratings.models import Rating, RatingChange, SkillColumns
from games.features.ratings.skill import Skill
from games.models import Game, Result, Sitter, Voiding
from games.store import results
from games.store.loading import lock, state_at_rest
from games.store.table import DamagedGame

_BATCH = 200


class Correction(NamedTuple):
    game_id: UUID
    given_back: bool
    changes: list[RatingChange]


class Recount:
    """Goes through rated results and voidings in order, and can go on from where it stopped."""

    def __init__(self) -> None:
        self._position = self._voided = 0
        self._to_undo: dict[UUID, list[RatingChange]] = {}
        self._skills: dict[UUID, Skill] = {}
        self._ratings: dict[UUID, Rating] = {}
        self._meetings: Counter[tuple[UUID, UUID]] = Counter()

    def wrong_games(self) -> Iterator[Correction]:
        """Each game or voiding whose stored changes are wrong, with the right ones."""
        # In this order, so that every voiding before the last result is among those read.
        last = results.after().aggregate(last=Max("pk", default=0))["last"]
        rulings = Voiding.objects.filter(game__rated=True, pk__gt=self._voided).order_by("pk")
        voidings = deque(rulings.annotate(position=F("after__result__pk")))
        rated = _rated_results().filter(pk__lte=last).values_list("pk", "game")
        while batch := list(rated.filter(pk__gt=self._position)[:_BATCH]):
            stored = _stored([game for _, game in batch], given_back=False)
            for position, game_id in batch:
                yield from self._undo(voidings, before=position)
                due = self._count(game_id, stored[game_id])
                if not _same_changes(stored[game_id], due):
                    yield Correction(game_id, False, due)
                if any(each.game_id == game_id for each in voidings):
                    self._to_undo[game_id] = due
            self._position = batch[-1][0]
        yield from self._undo(voidings, before=last + 1)

    def wrong_ratings(self) -> dict[UUID, Rating | None]:
        """By player, what should be stored, as of the last game counted."""
        stored = {rating.pk: rating for rating in Rating.objects.all()}
        return {
            player_id: self._ratings.get(player_id)
            for player_id in sorted(stored.keys() | self._ratings.keys())
            if not _same(stored.get(player_id), self._ratings.get(player_id))
        }

    def _count(self, game_id: UUID, stored: list[RatingChange]) -> list[RatingChange]:
        try:
            state = state_at_rest(game_id)
            players = {each.seat: UUID(each.player) for each in state.sitters}
            due = ledger.changes_of(game_id, state, self._skills, lambda *two: self._meetings[two])
        except DamagedGame:  # which is reported by itself, and must not shift every later rating
            players, due = _players(game_id), stored
        for change in (each for each in due if not each.spared_with_id):
            self._meetings.update(_meetings_in(change, players))
            self._skills[change.player_id] = change.skill
            self._ratings[change.player_id] = ledger.rating_after(change)
        return due

    def _undo(self, voidings: deque[Any], *, before: int) -> Iterator[Correction]:
        while voidings and (voidings[0].position or 0) < before:
            voiding = voidings.popleft()
            game_id, self._voided = voiding.game_id, voiding.pk
            # A game that was counted before it was void has had its stored changes checked.
            made = self._to_undo.pop(game_id, None) or _stored([game_id], given_back=False)[game_id]
            rated = [each for each in made if each.player_id in self._ratings]
            due, players = ledger.undoing(rated, self._skills, voiding), _players(game_id)
            for change in due:
                self._meetings.subtract(_meetings_in(change, players))
                self._skills[change.player_id] = change.skill
                rating = ledger.rating_after(change, self._ratings.pop(change.player_id))
                if change.games:
                    self._ratings[change.player_id] = rating
            if not _same_changes(_stored([game_id], given_back=True)[game_id], due):
                yield Correction(game_id, True, due)


def _stored(game_ids: list[UUID], *, given_back: bool) -> dict[UUID, list[RatingChange]]:
    stored = defaultdict(list)
    for change in RatingChange.objects.filter(game__in=game_ids, given_back=given_back):
        stored[change.game_id].append(change)
    return stored


def _players(game_id: UUID) -> dict[Seat, UUID]:
    sitters: QuerySet[Any] = Sitter.objects.filter(game=game_id)
    return dict(sitters.values_list("seat", "player"))


def _meetings_in(change: RatingChange, players: dict[Seat, UUID]) -> list[tuple[UUID, UUID]]:
    return [(change.player_id, players[seat]) for seat in opponents_of(cast(Seat, change.seat))]


def concerns(game_ids: Collection[UUID]) -> bool:
    """Whether ratings depend on any of these games. None stands for them all."""
    return not game_ids or _rated_results().filter(game__in=game_ids).exists()


def faults() -> Iterator[str]:
    recount = Recount()
    for game_id, *_ in recount.wrong_games():
        yield f"Game {game_id}: The stored changes of rating differ from the rated games."
    for game_id in _strays().values_list("game", flat=True).distinct():
        yield f"Game {game_id}: It has changes of rating, but is not a rated game that is over."
    for player_id in recount.wrong_ratings():
        yield f"The rating of player {player_id} differs from their rated games."


def rebuild() -> None:
    """Games end meanwhile, so only the last few, and the ratings, are done under the lock."""
    recount = Recount()
    _rewrite_changes(recount)
    if not (recount.wrong_ratings() or _strays().exists()):
        return
    with write_transaction():
        results.lock()
        _rewrite_changes(recount)
        _strays().delete()
        wrong = recount.wrong_ratings()
        Rating.objects.filter(pk__in=[pk for pk, due in wrong.items() if not due]).delete()
        ledger.write_ratings(filter(None, wrong.values()))


def _rewrite_changes(recount: Recount) -> None:
    for game_id, given_back, due in recount.wrong_games():
        with write_transaction():
            lock([game_id])
            results.lock()
            game = Game.objects.only("labels").get(pk=game_id)
            game.labels["recounts"] = game.labels.get("recounts", 0) + 1
            game.save(update_fields=["labels"])
            RatingChange.objects.filter(game=game_id, given_back=given_back).delete()
            RatingChange.objects.bulk_create(due)


def _rated_results() -> QuerySet[Result]:
    return results.after().filter(game__rated=True)


def _strays() -> QuerySet[RatingChange]:
    unrated = ~Q(game__in=_rated_results().values("game"))
    return RatingChange.objects.filter(unrated | Q(given_back=True, game__voiding=None))


def _same_changes(stored: list[RatingChange], due: list[RatingChange]) -> bool:
    key = attrgetter("seat", "player_id", "change", "spared_with_id")
    found = {key(each): each for each in stored}
    return len(stored) == len(due) and all(
        _same(found.get(key(each)), each) and _close(found[key(each)].moved, each.moved)
        for each in due
    )


def _same(stored: SkillColumns | None, due: SkillColumns | None) -> bool:
    if stored is None or due is None:
        return stored is due
    return _close(stored.skill, due.skill) and stored.rated_at == due.rated_at


def _close(stored: Sequence[float], due: Sequence[float]) -> bool:
    """Another machine's `exp` may differ in the last digit."""
    pairs = zip(stored, due, strict=False)
    return len(stored) == len(due) and all(isclose(a, b, abs_tol=1e-9) for a, b in pairs)
