"""What every measure is given, and how one says that it cannot run here."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tests.support.server import ROOT

#: What outlasts a run: boardgame.io's packages, the release's source, and profiles.
KEPT = ROOT / "build" / "bench"

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    folder: Path
    quick: bool = False
    profile: str | None = None

    def size(self, full: T, *, quick: T) -> T:
        return quick if self.quick else full


class Skipped(Exception):
    """Its message says what is missing."""
