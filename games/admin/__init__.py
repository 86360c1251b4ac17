"""Games, invites and players in the admin. Events and tokens have no pages, by design."""

from games.admin import games, groups, invites, players

__all__ = ["games", "groups", "invites", "players"]
