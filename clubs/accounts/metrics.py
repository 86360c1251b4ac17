"""What the accounts count about themselves, for Prometheus."""

from prometheus_client import Counter

NEW_PLAYERS = Counter("spades_new_players", "Accounts made, by how they began.", ["kind"])
MAILS = Counter("spades_mails", "Tries to hand a mail to the mail server.", ["outcome"])

# A series that first appears at 1 shows Prometheus no increase.
for _kind in ("guest", "registered"):
    NEW_PLAYERS.labels(_kind)
for _outcome in ("sent", "failed"):
    MAILS.labels(_outcome)
