"""Matchpoints and ranks, for a whole field at once. Entrants are known here by their numbers.

One result changes the percent of everybody who played that board. So no percent is stored while a
tournament is open: they are all worked out again from arrays of the scores.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: Scores are held with this added, so that they index an array. 0 then stands for no score.
_OFFSET = 1024
_WHOLE = 10_000  # 100 percent, in hundredths
_NUMBER_BITS = 32


class Played(NamedTuple):
    """How one entrant stands on one board."""

    entrant: int
    ranked: bool
    board: int
    score: int | None
    left: bool


class Standing(NamedTuple):
    position: int | None  # in the list, from 0
    rank: int | None
    played: int
    percent: float
    against_par: int | None


class Field:
    """Everybody's scores: a row for each board, and a column for each entrant."""

    def __init__(self, boards: int) -> None:
        self.scores = np.zeros((boards, 0), np.int16)
        self.left = np.zeros((boards, 0), np.bool_)
        self.ranked = np.zeros(0, np.bool_)

    def after(self, news: Sequence[Played]) -> "Field":
        """A changed copy, since other threads may be reading this one."""
        more = max(0, max(each.entrant for each in news) + 1 - len(self.ranked))
        new = Field(0)
        new.scores = np.pad(self.scores, ((0, 0), (0, more)))
        new.left = np.pad(self.left, ((0, 0), (0, more)))
        new.ranked = np.pad(self.ranked, (0, more))
        for entrant, ranked, board, score, left in news:
            new.scores[board - 1, entrant] = 0 if score is None else score + _OFFSET
            new.left[board - 1, entrant] = left
            new.ranked[entrant] = ranked
        return new


class Ranking:
    """A field's figures, given each board's par. Par counts as a ranked entrant once played."""

    def __init__(self, field: Field, pars: Sequence[int | None]) -> None:
        self.field, self.pars = field, pars
        numbers = np.flatnonzero(field.ranked)
        scores = field.scores.take(numbers, axis=1)
        self._counts = np.array([np.bincount(row, minlength=2 * _OFFSET) for row in scores])
        self._counts[:, 0] = 0
        for counts, par in zip(self._counts, pars, strict=True):
            if par is not None:
                counts[par + _OFFSET] += 1
        # For each score: 2 for each one below it, and 1 for each like it, its own included.
        self._points = 2 * self._counts.cumsum(axis=1) - self._counts
        self._sizes = self._counts.sum(axis=1)
        # Best first, and then in order of entry.
        shortfalls = _WHOLE - self._hundredths(scores, ranked=True)
        self._keys = np.sort(shortfalls << _NUMBER_BITS | numbers)

    def matchpoints(self, board: int, score: int, *, ranked: bool) -> int:
        return int(self._points[board - 1, score + _OFFSET]) - ranked

    def top(self, board: int, *, ranked: bool) -> int:
        """The most matchpoints to be had."""
        return 2 * max(0, int(self._sizes[board - 1]) - ranked)

    def spread(self, board: int) -> dict[int, int]:
        """How many ranked entrants made each score, lowest first. Par is not among them."""
        counts = self._counts[board - 1].copy()
        if (par := self.pars[board - 1]) is not None:
            counts[par + _OFFSET] -= 1
        return {int(each) - _OFFSET: int(counts[each]) for each in np.flatnonzero(counts)}

    def best(self, start: int, count: int) -> list[int]:
        """The ranked entrants from position `start` on."""
        return [key % (1 << _NUMBER_BITS) for key in self._keys[start : start + count].tolist()]

    def standings(self, numbers: Sequence[int]) -> list[Standing]:
        scores = self.field.scores.take(numbers, axis=1)
        hundredths = np.where(
            self.field.ranked.take(numbers),
            self._hundredths(scores, ranked=True),
            self._hundredths(scores, ranked=False),
        )
        return list(map(self._standing, numbers, hundredths.tolist()))

    def _hundredths(self, scores: NDArray[np.int16], *, ranked: bool) -> NDArray[np.int64]:
        """The percent of each column of scores."""
        total = np.zeros(scores.shape[1])
        for board, row in enumerate(scores, 1):
            if top := self.top(board, ranked=ranked):
                shares = (self._points[board - 1] - ranked) / top
                shares[0] = 0
                total += shares.take(row)
        # Halves round up. The small addition keeps equal sums equal whatever their order.
        rounded: NDArray[np.int64] = (total * _WHOLE / len(scores) + 0.5 + 1e-9).astype(np.int64)
        return rounded

    def _standing(self, number: int, hundredths: int) -> Standing:
        position = rank = None
        if self.field.ranked[number]:
            first = (_WHOLE - hundredths) << _NUMBER_BITS
            ahead, position = self._keys.searchsorted([first, first | number]).tolist()
            rank = ahead + 1
        scores = zip(self.field.scores[:, number].tolist(), self.pars, strict=True)
        gains = [None if par is None else score - _OFFSET - par for score, par in scores if score]
        known = None not in gains and not self.field.left[:, number].any()
        against_par = sum(filter(None, gains)) if known else None
        return Standing(position, rank, len(gains), hundredths / 100, against_par)
