"""The admin site and its clubs. Players are in `games.admin`, as changing one reaches games."""

from clubs.admin import clubs, groups, site

__all__ = ["clubs", "groups", "site"]
