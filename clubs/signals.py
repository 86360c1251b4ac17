"""What games must hear of, though this package knows nothing of them.

Each is sent in the transaction that makes the change, with the players that it names locked.
"""

from django.dispatch import Signal

#: `player` and `club_id`. It comes before the club's lock, since games' locks come first.
leaving_club = Signal()
#: `player_id` now blocks `other_id`.
blocked = Signal()
#: `player` has been suspended, or their suspension has changed.
suspended = Signal()
