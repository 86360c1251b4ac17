"""What the accounts count about themselves, for Prometheus."""

from prometheus_client import Counter

NEW_PLAYERS = Counter("spades_new_players", "Accounts made, by how they began.", ["kind"])

# A series that first appears at 1 shows Prometheus no increase.
for _kind in ("guest", "registered"):
    NEW_PLAYERS.labels(_kind)
