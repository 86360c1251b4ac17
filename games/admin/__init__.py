"""Games and players in the admin. Events and tokens have no pages, by design."""

from games.admin import games, groups, players

__all__ = ["games", "groups", "players"]
