"""What the games count about themselves, for Prometheus."""

from collections.abc import Callable

from prometheus_client import Counter, Gauge

MOVES = Counter("spades_moves", "Bids and plays committed.", ["by"])
BOT_FALLBACKS = Counter("spades_bot_fallbacks", "Moves that a lesser level made.", ["cause"])
OPEN_STREAMS = Gauge("spades_open_streams", "Server-sent event streams that are open.")
FAILED_AUDITS = Gauge("spades_failed_audits", "Games that fail their audit and are not set aside.")
UNAUDITED_GAMES = Gauge("spades_unaudited_games", "Games that are over and wait for their audit.")

#: Gauges that each scrape reads from the database. An app adds its own.
READINGS: dict[Gauge, Callable[[], float]] = {}

# A series that first appears at 1 shows Prometheus no increase.
for _by in ("player", "bot", "timeout", "away"):
    MOVES.labels(_by)
for _cause in ("compiling", "error", "illegal", "timeout", "unavailable", "late"):
    BOT_FALLBACKS.labels(_cause)
