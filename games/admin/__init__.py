"""Games, players and reports in the admin. Events and tokens have no pages, by design."""

from games.admin import games, groups, players, processes, reports

__all__ = ["games", "groups", "players", "processes", "reports"]
