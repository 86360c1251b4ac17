"""Players and clubs by name, marked wherever they are shut."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from clubs.models import Club, Player
from common.admin.base import link_to


def shut(named: Player | Club) -> str:
    """The word for a player or a club that is out of use, or nothing."""
    if isinstance(named, Club):
        return "archived" if named.archived_at else ""
    if named.suspended:
        return "suspended"
    return "" if named.is_active or named.erased_at else "deactivated"


def marked(named: Player | Club, *, link: bool = True) -> SafeString:
    name = link_to(named) if link else format_html("{}", named)
    mark = shut(named)
    return format_html('{} <span class="mark">{}</span>', name, mark) if mark else name
