"""Matchpoints and ranks, for a whole field at once. Entrants are known here by their numbers.

One result changes the percent of everybody who played that deal. So no percent is stored while a
tournament is open: they are all worked out again from arrays of the scores.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_WHOLE = 10_000  # 100 percent, in hundredths
_NUMBER_BITS = 32


class Played(NamedTuple):
    """How one entrant stands on one board."""

    entrant: int
    ranked: bool
    board: int
    set_number: int
    par: int | None
    score: int | None
    left: bool


class Standing(NamedTuple):
    position: int | None  # in the list, from 0
    rank: int | None
    played: int
    percent: float
    against_par: int | None


class Scores:
    """The ranked entrants' scores on one deal. Par counts as one of them once it is played."""

    def __init__(self, ranked: NDArray[np.int16], par: int | None) -> None:
        self._entrants = ranked
        self._all = np.sort(ranked if par is None else np.append(ranked, np.int16(par)))

    def matchpoints(self, scores: Any, *, ranked: Any) -> Any:
        """For one score or an array of them: 2 for each below it, and 1 for each other like it."""
        return self._all.searchsorted(scores) + self._all.searchsorted(scores, "right") - ranked

    def top(self, *, ranked: Any) -> Any:
        """The most matchpoints to be had."""
        return 2 * np.maximum(0, len(self._all) - ranked)

    def spread(self) -> dict[int, int]:
        """How many ranked entrants made each score, lowest first. Par is not among them."""
        scores, counts = np.unique(self._entrants, return_counts=True)
        return dict(zip(scores.tolist(), counts.tolist(), strict=True))


class Field:
    """Everybody's results: a row for each board, and a column for each entrant."""

    def __init__(self, boards: int, entrants: int = 0) -> None:
        shape = boards, entrants
        self.ranked = np.zeros(entrants, np.bool_)
        self.sets = np.zeros(shape, np.int32)
        self.finished = np.zeros(shape, np.bool_)
        self.left = np.zeros(shape, np.bool_)
        self.scores = np.zeros(shape, np.int16)
        self.shares = np.zeros(shape)  # of the most matchpoints to be had
        self.pars: dict[tuple[int, int], int | None] = {}  # by board and set

    def after(self, news: Sequence[Played]) -> "Field":
        """A changed copy, since other threads may be reading this one."""
        boards, known = self.scores.shape
        new = Field(boards, max([known, *(each.entrant + 1 for each in news)]))
        for name in ("ranked", "sets", "finished", "left", "scores", "shares"):
            getattr(new, name)[..., :known] = getattr(self, name)
        pars = {}
        for entrant, ranked, board, set_number, par, score, left in news:
            cell = board - 1, entrant
            new.ranked[entrant], new.sets[cell], new.left[cell] = ranked, set_number, left
            new.finished[cell], new.scores[cell] = score is not None, score or 0
            new.shares[cell] = 0
            pars[board, set_number] = par
        new.pars = self.pars | pars
        for board, set_number in pars:
            new._share_out(board, set_number)
        return new

    def scores_on(self, board: int, set_number: int) -> Scores:
        return self._scores_of(self._finishers(board, set_number), board, set_number)

    def _finishers(self, board: int, set_number: int) -> NDArray[np.intp]:
        return np.flatnonzero((self.sets[board - 1] == set_number) & self.finished[board - 1])

    def _scores_of(self, finishers: NDArray[np.intp], board: int, set_number: int) -> Scores:
        ranked = finishers[self.ranked[finishers]]
        return Scores(self.scores[board - 1, ranked], self.pars.get((board, set_number)))

    def _share_out(self, board: int, set_number: int) -> None:
        finishers = self._finishers(board, set_number)
        scores, ranked = self._scores_of(finishers, board, set_number), self.ranked[finishers]
        won = scores.matchpoints(self.scores[board - 1, finishers], ranked=ranked)
        self.shares[board - 1, finishers] = won / np.maximum(1, scores.top(ranked=ranked))


class Ranking:
    """A field's percents, and the order of its ranked entrants."""

    def __init__(self, field: Field) -> None:
        self.field = field
        # Halves round up. The small addition keeps equal sums equal whatever their order.
        self._hundredths = (field.shares.mean(axis=0) * _WHOLE + 0.5 + 1e-9).astype(np.int64)
        numbers = np.flatnonzero(field.ranked)
        # Best first, and then in order of entry.
        self._keys = np.sort((_WHOLE - self._hundredths[numbers]) << _NUMBER_BITS | numbers)

    def best(self, start: int, count: int) -> list[int]:
        """The ranked entrants from position `start` on."""
        return [key % (1 << _NUMBER_BITS) for key in self._keys[start : start + count].tolist()]

    def standing(self, number: int) -> Standing:
        field, hundredths = self.field, int(self._hundredths[number])
        position = rank = None
        if field.ranked[number]:
            first = (_WHOLE - hundredths) << _NUMBER_BITS
            ahead, position = self._keys.searchsorted([first, first | number]).tolist()
            rank = ahead + 1
        card = (each[:, number].tolist() for each in (field.finished, field.sets, field.scores))
        gains = [
            None if (par := field.pars[board, set_number]) is None else score - par
            for board, (finished, set_number, score) in enumerate(zip(*card, strict=True), 1)
            if finished
        ]
        known = None not in gains and not field.left[:, number].any()
        against_par = sum(filter(None, gains)) if known else None
        return Standing(position, rank, len(gains), hundredths / 100, against_par)
