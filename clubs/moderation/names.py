"""Which new names are allowed. A name that somebody has already is never checked again."""

import re
from collections.abc import Iterable

from clubs.models import BarredWord
from clubs.moderation.reading import as_latin, spelling, words_in
from common.problems import invalid

_STAFF = ("admin", "admins", "administrator", "moderator", "staff", "support", "official", "system")
_PRETENCES = {spelling(word) for word in (*_STAFF, "bot", "bots")}
#: Without a scheme or a path, only these make a link, so that `ada.lovelace` is a name.
_DOMAINS = "com|net|org|info|biz|xyz|io|gg|tv|ly|app|dev|site|online|shop|link|ru|cn|uk"
_DOT = r"(?:\.|\s*[(\[](?:\.|dot)[)\]]\s*|\s+dot\s+)"
_LINK = re.compile(rf"://|\bwww{_DOT}|\w\.[a-z]{{2,}}/|\w{_DOT}(?:{_DOMAINS})\b")


def check_player_name(name: str, *, is_staff: bool = False, field: str = "display_name") -> None:
    check_title(name, field=field)
    if not is_staff and words_in(name) & _PRETENCES:
        raise _refusal(field, "A name cannot pass for staff or a bot.")


def check_username(username: str) -> None:
    """For one that is to be the display name too. An email address is no link."""
    check_player_name(username.replace(".", " ") if "@" in username else username, field="username")


def check_title(name: str, *, field: str = "name") -> None:
    """For the name of anything, such as a club."""
    if any(_LINK.search(reading.lower()) for reading in as_latin(name)):
        raise _refusal(field, "A name cannot hold a link.")
    barred: Iterable[str] = BarredWord.objects.values_list("word", flat=True)
    if not words_in(name).isdisjoint(map(spelling, barred)):
        raise _refusal(field, "That name has a word that is not allowed here.")


def _refusal(field: str, detail: str) -> Exception:
    return invalid(field, detail, "name_not_allowed")
