"""Finding names whatever their case and accents.

The search word becomes a regular expression that lists each letter's variants. So it needs no
extension, column or locale, and means the same to SQLite and PostgreSQL.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.contrib.admin.utils import get_fields_from_path
from django.contrib.auth import get_user_model
from django.db.models import Model, Q, QuerySet
from django.utils.text import smart_split, unescape_string_literal

_ACCENTS = "[\u0300-\u036f]"
#: Unicode does not take these apart into a letter and an accent.
_PLAIN = str.maketrans("øłđðħ\u0131\u2019", "olddhi'")
_PAIRS = {"ss": "ßẞ", "ae": "æÆǽǼ", "oe": "œŒ", "th": "þÞ"}
_SPELT_OUT = {letter: pair for pair, letters in _PAIRS.items() for letter in letters}
_LAST_CASED_LETTER = 0x1E943
#: Each word is a pass over the names, and this many already single one out.
_MOST_WORDS = 8


def named(rows: QuerySet[Any], fields: Iterable[str], text: str) -> QuerySet[Any]:
    """The rows that have each word, or "quoted phrase", in one of `fields`."""
    for word in list(dict.fromkeys(smart_split(text)))[:_MOST_WORDS]:
        quoted = len(word) > 1 and word[0] in "\"'" and word[0] == word[-1]
        pattern = _pattern(unescape_string_literal(word) if quoted else word)
        rows = rows.filter(
            Q(*(_has(rows.model, each, pattern) for each in fields), _connector="OR")
        )
    return rows


def is_players_id(model: type[Model], field: str) -> bool:
    return get_fields_from_path(model, field)[-1].model is get_user_model()


def _has(model: type[Model], field: str, pattern: str) -> Q:
    relation, _, name = field.rpartition("__")
    if not relation:
        return Q((f"{name}__regex", pattern))
    # By subquery, so that a name is tested once, and each word may match a different player.
    owner: Any = get_fields_from_path(model, field)[-1].model
    matching = owner.objects.filter(_has(owner, name, pattern))
    return Q(pk__in=model._default_manager.filter(Q((f"{relation}__in", matching))).values("pk"))


def _pattern(word: str) -> str:
    plain = "".join(map(_plain, unicodedata.normalize("NFC", word)))
    parts = []
    for piece in re.findall("|".join([*_PAIRS, "."]), plain):
        letters = "".join(map(_any_variant, piece))
        parts.append(f"(?:{letters}|[{_PAIRS[piece]}])" if piece in _PAIRS else letters)
    return "".join(parts)


def _any_variant(letter: str) -> str:
    return f"[{re.escape(letter + _variants().get(letter, ''))}]{_ACCENTS}*"


def _plain(letter: str) -> str:
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", letter)).casefold().translate(_PLAIN)
    return _SPELT_OUT.get(letter) or (bare if len(bare) <= 1 else letter)


@cache
def _variants() -> dict[str, str]:
    found: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(_LAST_CASED_LETTER + 1)):
        varies = unicodedata.decomposition(letter) or letter.casefold() != letter
        if varies or ord(letter) in _PLAIN:
            found[_plain(letter)] += letter
    return dict(found)
