"""A saved JSON file, read one small value at a time, so that memory does not grow with it."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from games.engine.events import Json

#: Room for a game of 1,000 hands, deeply indented and saved as UTF-16.
MAX_MEBIBYTES = 128
MAX_BYTES = MAX_MEBIBYTES * 2**20
#: The most characters in one value. The longest event, deeply indented, has under 5,000.
LONGEST_VALUE = 65_536

_SPACE = re.compile(r"[ \t\r\n]*")


class UnreadableRecord(ValueError):
    """Not a record at all, as against a record that fails its audit. The text is one line."""


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(2 * LONGEST_VALUE):
        check_size(size := size + len(chunk))
        yield chunk


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableRecord(f"The file is over {MAX_MEBIBYTES} MiB, which no record is.")


def twice(name: str) -> UnreadableRecord:
    """For a repeated key: an editor might show one value while the audit checks the other."""
    return UnreadableRecord(f"An object has the key {json.dumps(name[:40])} twice.")


class Reader:
    """Reads UTF-8, 16 or 32 from the file's start. Its caller steps through what may be large."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        if not (start := file.read(4)):
            raise UnreadableRecord("The file is empty.")
        file.seek(0)
        self._unread = codecs.iterdecode(chunks_of(file), json.detect_encoding(start))
        self._text, self._at = "", 0
        self._line = self._column = 1  # of the start of `_text`

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._fill()
            space = _SPACE.match(self._text, self._at)
            if not space or space.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._at = space.end()

    def value(self) -> Any:
        self.peek()
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            # It may have failed only because the rest of the value has not been read.
            self._check_length(len(self._text) if "Unterminated" in error.msg else error.pos)
            self._refuse(error.msg, error.pos)
        except RecursionError:
            raise UnreadableRecord("The file is nested too deeply to be a record.") from None
        self._check_length(end)
        self._at = end
        return value

    def names(self) -> Iterator[str]:
        """Step through an object. The caller reads each name's value."""
        for _ in self.entries("{", "}"):
            if self.peek() != '"':
                self._refuse("Expecting property name enclosed in double quotes", self._at)
            name = self.value()
            self._take(":")
            yield name

    def entries(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at the start of each entry, for the caller to read it."""
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._take(",")
                yield
        self._take(closing)

    def end(self) -> None:
        if self.peek():
            self._refuse("Extra data", self._at)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            self._refuse(f"Expecting {character!r} delimiter", self._at)
        self._at += 1

    def _fill(self) -> None:
        """Read so far ahead that a value which runs off the end is surely too long."""
        try:
            while len(self._text) - self._at < 2 * LONGEST_VALUE:
                if not (more := next(self._unread, "")):
                    return
                self._line, self._column = self._place(self._at)
                self._text, self._at = self._text[self._at :] + more, 0
        except UnicodeError:
            raise UnreadableRecord("The file is not text in UTF-8 or UTF-16.") from None

    def _place(self, index: int) -> tuple[int, int]:
        if breaks := self._text.count("\n", 0, index):
            return self._line + breaks, index - self._text.rindex("\n", 0, index)
        return self._line, self._column + index

    def _check_length(self, end: int) -> None:
        if end - self._at > LONGEST_VALUE:
            line, column = self._place(self._at)
            raise UnreadableRecord(
                f"The value at line {line}, column {column} is over {LONGEST_VALUE:,} "
                "characters, which no event of a record is."
            )

    def _refuse(self, fault: str, index: int) -> NoReturn:
        line, column = self._place(index)
        raise UnreadableRecord(f"The file is not JSON at line {line}, column {column} ({fault}).")


def _object(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for name, value in pairs:
        if name in fields:
            raise twice(name)
        fields[name] = value
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 20:
        raise UnreadableRecord("The file has a number too long to be in a record.")
    return int(digits)


def _constant(name: str) -> NoReturn:
    raise UnreadableRecord(f"The file is not JSON: it has {name} for a number.")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)
