"""The admin site and its clubs. Players are in `games.admin`, as changing one reaches games."""

from clubs.admin import clubs, history, site

__all__ = ["clubs", "history", "site"]
