"""The words that a person would read in a name, however it is disguised."""

import re
import unicodedata
from functools import lru_cache
from itertools import combinations

#: A shorter word turns up by chance where two words meet, as `bot` does in "Bo T".
_LONG_WORD = 5
# Capital I and small l look alike, so all that looks like either is read as one letter.
_STAND_INS = str.maketrans("01!|l3457@$", "oiiiieastas")
_SIGNS = "!|@$"
_WORD = re.compile(rf"(?:[^\W_]|[{_SIGNS}])+")
_PIECE = re.compile(rf"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[{_SIGNS}]|[^\W\d_A-Za-z]+")
_LATIN = re.compile(r"(?:LATIN|REGIONAL).* (?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")


def words_in(name: str) -> set[str]:
    """Each by its `spelling`. A word that merely holds another does not give that one."""
    found = set()
    for reading in as_latin(name):
        words = _WORD.findall(reading)
        pieces = [piece for word in words for piece in _PIECE.findall(word)]
        runs = (pieces[start:end] for start, end in combinations(range(len(pieces) + 1), 2))
        found |= {"".join(run) for run in runs if _is_one_word(run)}
        found |= {*words, *(word.strip(f"0123456789{_SIGNS}") for word in words)}
    lettered = {_folded(word) for word in found if any(map(str.isalpha, word))}
    return lettered | {word.replace("rn", "m") for word in lettered}


@lru_cache(maxsize=4096)
def spelling(word: str) -> str:
    """The same for every way of writing a word or a phrase."""
    return _folded("".join(_WORD.findall(as_latin(word)[1])))


def as_latin(name: str) -> tuple[str, str]:
    """As written and in lower case, since a capital may look like another letter than its own."""
    return "".join(map(_letter, name)), "".join(map(_letter, name.casefold()))


def _is_one_word(run: list[str]) -> bool:
    spelt_out = all(len(piece) == 1 and piece.isalpha() for piece in run)
    return len(run) == 1 or spelt_out or sum(map(len, run)) >= _LONG_WORD


def _folded(word: str) -> str:
    return word.casefold().translate(_STAND_INS)


@lru_cache(maxsize=4096)
def _letter(character: str) -> str:
    if character.isascii():
        return character
    plain = _unadorned(character.replace("\u3002", "."))
    if plain.isascii():
        return plain
    from confusable_homoglyphs import confusables  # slow to load, and most names need none

    alike = confusables.is_confusable(plain, greedy=True) or ()
    others = (_unadorned(twin["c"]) for each in alike for twin in each["homoglyphs"])
    return next((other for other in others if other.isascii() and other), plain)


def _unadorned(text: str) -> str:
    """Without accents, invisible characters, circles or small capitals."""
    kept = (c for c in unicodedata.normalize("NFKD", text) if _draws_by_itself(c))
    named = ((c, not c.isascii() and _LATIN.search(unicodedata.name(c, ""))) for c in kept)
    return "".join(latin[1].lower() if latin else c for c, latin in named)


def _draws_by_itself(character: str) -> bool:
    return unicodedata.category(character) not in ("Mn", "Me", "Cf")
