"""JSON values one at a time, from a list or from indented objects, in a file of any size."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

_CHUNK_CHARS = 256 * 1024
_BLANK = re.compile(r"[ \t\n]*")
# A fault this near the end of what was read may be only half of `false` or of an escape.
_LONGEST_TOKEN = 12


class Values:
    """Fails as `json.loads` does, or with `OverflowError` at a value that is too long.

    Streaming parsers reject the halves of emoji that real exports hold; the standard one does not.
    """

    def __init__(self, text: IO[str], max_chars: int) -> None:
        self._text, self._max_chars = text, max_chars
        self._buffer, self._at = "", 0
        self._column = 0
        self._decode = json.JSONDecoder().raw_decode
        self.line = 1
        """Where the value being read starts. An error's own line counts from here."""

    def __iter__(self) -> Iterator[Any]:
        while mark := self._next_mark():
            if mark == "[":
                yield from self._items()
            else:
                yield from self._value()

    def _items(self) -> Iterator[Any]:
        self._pass(self._at + 1)
        while self._next_mark() != "]":
            yield from self._value()
            if (mark := self._next_mark()) == ",":
                self._pass(self._at + 1)
            elif mark != "]":
                raise self._fault("Expecting ',' delimiter", self._at)
        self._pass(self._at + 1)

    def _value(self) -> Iterator[Any]:
        while True:
            try:
                value, end = self._decode(self._buffer, self._at)
                if end + _LONGEST_TOKEN < len(self._buffer) or not self._read_more():
                    break
            except json.JSONDecodeError as error:
                near_end = error.pos + _LONGEST_TOKEN >= len(self._buffer)
                if not ((near_end or "Unterminated" in error.msg) and self._read_more()):
                    raise self._fault(error.msg, error.pos) from None
        yield value
        self._pass(end)

    def _next_mark(self) -> str:
        while True:
            blank = _BLANK.match(self._buffer, self._at)
            assert blank
            self._pass(blank.end())
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _pass(self, end: int) -> None:
        if breaks := self._buffer.count("\n", self._at, end):
            self.line += breaks
            self._column = end - self._buffer.rindex("\n", self._at, end) - 1
        else:
            self._column += end - self._at
        self._at = end

    def _read_more(self) -> bool:
        """Doubling keeps the work on a long value in proportion to its length."""
        held = len(self._buffer) - self._at
        if held > self._max_chars:
            raise OverflowError
        more = self._text.read(min(max(held, _CHUNK_CHARS), self._max_chars + 1 - held))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _fault(self, message: str, position: int) -> json.JSONDecodeError:
        error = json.JSONDecodeError(message, self._buffer[self._at :], position - self._at)
        error.colno += self._column * (error.lineno == 1)
        return error
