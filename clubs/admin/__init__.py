"""The admin site and its clubs. Players are in `games.admin`, as changing one reaches games."""

from clubs.accounts import admin as mails
from clubs.admin import history, site
from clubs.membership.admin import clubs
from clubs.moderation import admin as words

__all__ = ["clubs", "history", "mails", "site", "words"]
