"""Working every rating out again from the games, for `audit` and `rebuild`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from math import isclose
from operator import attrgetter
from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet

from common.db import write_transaction
from games.engine.seats import Seat, opponents_of
from games.features.ratings import ledger
from games.features.ratings.models import Rating, RatingChange, SkillColumns
from games.features.ratings.skill import Skill
from games.models import Game, Result, Sitter
from games.store import results
from games.store.loading import lock, state_at_rest
from games.store.table import DamagedGame

_BATCH = 200


class Recount:
    """Goes through the rated results in order, and can go on later from where it stopped."""

    def __init__(self) -> None:
        self._position = 0
        self._skills: dict[UUID, Skill] = {}
        self._ratings: dict[UUID, Rating] = {}
        self._meetings: Counter[tuple[UUID, UUID]] = Counter()

    def wrong_games(self) -> Iterator[tuple[UUID, list[RatingChange]]]:
        """Each game whose stored changes are wrong, with the right ones."""
        while batch := list(_rated_results(self._position).values_list("pk", "game")[:_BATCH]):
            stored = defaultdict(list)
            for change in RatingChange.objects.filter(game__in=[game for _, game in batch]):
                stored[change.game_id].append(change)
            for _, game_id in batch:
                due = self._count(game_id, stored[game_id])
                if not _same_changes(stored[game_id], due):
                    yield game_id, due
            self._position = batch[-1][0]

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
            sitters: QuerySet[Any] = Sitter.objects.filter(game=game_id)
            players, due = dict(sitters.values_list("seat", "player")), stored
        for change in (each for each in due if not each.spared_with_id):
            opponents = opponents_of(cast(Seat, change.seat))
            self._meetings.update((change.player_id, players[seat]) for seat in opponents)
            self._skills[change.player_id] = change.skill
            self._ratings[change.player_id] = ledger.rating_after(change)
        return due


def concerns(game_ids: Collection[UUID]) -> bool:
    """Whether ratings depend on any of these games. None stands for them all."""
    return not game_ids or _rated_results().filter(game__in=game_ids).exists()


def faults() -> Iterator[str]:
    recount = Recount()
    for game_id, _ in recount.wrong_games():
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
    for game_id, due in recount.wrong_games():
        with write_transaction():
            lock([game_id])
            results.lock()
            game = Game.objects.only("labels").get(pk=game_id)
            game.labels["recounts"] = game.labels.get("recounts", 0) + 1
            game.save(update_fields=["labels"])
            RatingChange.objects.filter(game=game_id).delete()
            RatingChange.objects.bulk_create(due)


def _rated_results(position: int = 0) -> QuerySet[Result]:
    return results.after(position).filter(
        game__mode="table", game__events__seq=1, game__events__data__rated=True
    )


def _strays() -> QuerySet[RatingChange]:
    return RatingChange.objects.exclude(game__in=_rated_results().values("game"))


def _same_changes(stored: list[RatingChange], due: list[RatingChange]) -> bool:
    key = attrgetter("seat", "player_id", "change", "spared_with_id")
    found = {key(each): each for each in stored}
    return len(stored) == len(due) and all(_same(found.get(key(each)), each) for each in due)


def _same(stored: SkillColumns | None, due: SkillColumns | None) -> bool:
    """Another machine's `exp` may differ in the last digit."""
    if stored is None or due is None:
        return stored is due
    close = all(isclose(a, b, abs_tol=1e-9) for a, b in zip(stored.skill, due.skill, strict=True))
    return close and stored.rated_at == due.rated_at
