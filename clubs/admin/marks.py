"""Players and clubs by name, marked wherever they are shut."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from clubs.models import Club, Player, tag_of
from common.admin.links import link_to


def shut(named: Player | Club) -> str:
    """The word for a player or a club that is out of use, or nothing."""
    if isinstance(named, Club):
        return "archived" if named.archived_at else ""
    if named.suspended:
        return "suspended"
    return "" if named.is_active or named.erased_at else "deactivated"


def tagged(named: Player | Club, words: object) -> SafeString:
    """A player's name is followed by their tag, since two may have the same."""
    name = format_html('<bdi class="named">{}</bdi>', words)
    if isinstance(named, Club):
        return name
    return format_html('{} <span class="tag">#{}</span>', name, tag_of(named.pk))


def marked(named: Player | Club, *, link: bool = True) -> SafeString:
    name = tagged(named, link_to(named) if link else named)
    mark = shut(named)
    return format_html('{} <span class="mark">{}</span>', name, mark) if mark else name
