"""A file to import, as JSON: one document, or records on its lines or in a list."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from typing import Any

from starkeep.domain.errors import BadFileError
from starkeep.formats.text_file import MIB, TORN, TextFile

Record = dict[str, Any]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# For one line, one item of a list or one document. Pasted screenshots reach tens of MiB.
MAX_VALUE_BYTES = 256 * MIB
_HEAD_LINE_BYTES = 16 * MIB
_HEAD_LINES = 20


class Source(TextFile):
    """What every reader is given, though a few read only its text."""

    offset = 0
    """Where the line of the record that `records` gave last ends, in the plain content."""
    line_number = 0
    """The line of the record that `records` gave last."""

    @property
    def is_json(self) -> bool:
        """Whether it is meant to be, by its start or its name."""
        opens_so = self.opening.lstrip().startswith(("{", "["))
        return opens_so or self.path.suffix.lower() in JSON_SUFFIXES

    @cached_property
    def is_spread(self) -> bool:
        """Whether records are not one to a line: they are in a list, or indented."""
        start = self.opening.lstrip()
        return start.startswith("[") or start[:80].replace(" ", "").startswith(("{\n", "{\r"))

    @cached_property
    def head(self) -> list[Record]:
        """The records among the first few lines, for recognition. Never raises."""
        return list(self._head())

    @cached_property
    def first(self) -> Record:
        """The first record of the head, without reading the others."""
        with closing(self._head()) as records:
            return next(records, {})

    def _head(self) -> Generator[Record, None, None]:
        with suppress(BadFileError):
            if self.is_spread:
                yield from islice(self._spread_records(_HEAD_LINE_BYTES), _HEAD_LINES)
                return
            for number, line, _ in islice(self.lines(_HEAD_LINE_BYTES), _HEAD_LINES):
                with suppress(BadFileError):
                    yield self._record(line, number)

    def records(self, *, strict: bool = False, start: int = 0) -> Iterator[Record]:
        """Yield the object on each line that is not blank, from the offset `start` on.

        A broken line gives an empty record, or nothing if it is the last and has no line end:
        its host may still be writing it. With `strict`, both are errors.
        """
        if not start and self.is_spread:
            yield from self._spread_records(MAX_VALUE_BYTES)
            return
        for number, line, end in self.lines(MAX_VALUE_BYTES, start):
            self.line_number = number
            try:
                record = self._record(line, number)
            except _BrokenJsonError:
                if number == 1:
                    self.check_text()
                if strict:
                    raise
                if not line.endswith((b"\n", b"\r")):
                    return
                record = {}
            self.offset = end
            yield record

    def _spread_records(self, max_chars: int) -> Iterator[Record]:
        # No host writes such a file, so a hook never needs this.
        from starkeep.formats.spread import Values

        with self.text() as text:
            values = Values(text, max_chars)
            try:
                for value in values:
                    self.line_number = values.line
                    yield value if isinstance(value, dict) else {}
            except OverflowError:
                problem = (
                    f"has a record of over {max_chars // MIB} MiB, from line {values.line} on."
                )
                raise self.error(problem) from None
            except UnicodeDecodeError:
                raise
            except (ValueError, RecursionError) as error:
                raise self._json_error(error, values.line) from None

    def document(self) -> Any:
        """Return the whole file as one JSON value."""
        content = self.whole_text(MAX_VALUE_BYTES)
        try:
            return json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self._json_error(error, 1) from None

    def _record(self, line: bytes, number: int) -> Record:
        value = self._parse(line.rstrip(), number)
        if not isinstance(value, dict):
            raise _BrokenJsonError(f"{self.path} has no JSON object on line {number}.")
        return value

    def _parse(self, content: bytes, line: int) -> Any:
        try:
            return json.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            # A write that stops inside a character says nothing about the file's encoding.
            torn = error.end == len(error.object) or error.object.startswith(b'{"', error.end)
            failure = _BrokenJsonError if torn else BadFileError
            problem = TORN if torn else self.not_text
            raise failure(f"{self.path}, line {line}, {problem}") from None
        except (ValueError, RecursionError) as error:
            raise self._json_error(error, line) from None

    def _json_error(self, error: ValueError | RecursionError, first_line: int) -> BadFileError:
        if isinstance(error, RecursionError):
            return self.error(f"is nested too deeply, from line {first_line} on.")
        if not isinstance(error, json.JSONDecodeError):
            return _BrokenJsonError(f"{self.path} holds a number with too many digits.")
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        cut_off = error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg
        cause = "it is cut off" if cut_off else error.msg.removesuffix(" at").lower()
        return _BrokenJsonError(f"{self.path} is not valid JSON at {place}: {cause}.")


class _BrokenJsonError(BadFileError):
    """Damage that a log can have on one line while the others are sound."""
