"""A table of messages or notes, with commas, semicolons or tabs, as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from starkeep.formats.notes import Noted
from starkeep.formats.readers.rows import Row, fields_of, read_rows
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import MAX_VALUE_BYTES, Source
from starkeep.formats.text_file import MIB

NAME = "CSV table"
SUFFIXES = (".csv", ".tsv")
HEADER_LINES = 20

_SEPARATORS = ",;\t|，"


class _Header(NamedTuple):
    line: int
    separator: str
    names: tuple[str, ...]


def recognises(source: Source) -> bool:
    if source.path.suffix.lower() in SUFFIXES:
        return True
    # Any prose may have a line that says only "Note".
    header = None if source.is_json else _header(source)
    return bool(header and (header.line == 1 or len(fields_of(header.names)) > 1))


def read(source: Source) -> Iterator[Item | Noted]:
    source.check_text()
    if not (header := _header(source)):
        raise source.error(
            f"has no header in its first {HEADER_LINES} lines. "
            'Name the column that holds the words "text".'
        )
    fields = fields_of(header.names)
    unread = (name.strip() for at, name in enumerate(header.names) if at not in fields.values())
    yield from (Skipped(f"column {name!r:.40}") for name in unread if name)
    yield from read_rows(source, partial(_rows, source, header), are_messages="speaker" in fields)


def _header(source: Source) -> _Header | None:
    """The line that names the most fields. Above it there may be a title."""
    found = []
    lines = io.StringIO(source.opening, newline=None)
    for number, line in enumerate(islice(lines, HEADER_LINES), 1):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                [names] = csv.reader([line], delimiter=separator, skipinitialspace=True)
                if "text" in fields_of(tuple(names)):
                    found.append(_Header(number, separator, tuple(names)))
    return max(found, key=lambda header: len(fields_of(header.names)), default=None)


def _rows(source: Source, header: _Header) -> Iterator[tuple[int, Row]]:
    fields, width = fields_of(header.names), len(header.names)
    csv.field_size_limit(MAX_VALUE_BYTES)
    with source.text() as text:
        lines = islice(iter(partial(text.readline, MAX_VALUE_BYTES + 1), ""), header.line, None)
        table = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
        line = header.line + 1
        try:
            for cells in table:
                if any(map(str.strip, cells[width:])):
                    raise source.error(
                        f"has more cells on line {line} than its header has. "
                        f"Put double quotes around a cell that holds {header.separator!r}."
                    )
                # Files that were joined repeat their header.
                if any(map(str.strip, cells)) and tuple(cells) != header.names:
                    values = {name: "".join(cells[at : at + 1]) for name, at in fields.items()}
                    yield line, {name: v.strip() for name, v in values.items() if v.strip()}
                line = header.line + table.line_num + 1
        except csv.Error as error:
            is_long = "field limit" in str(error)
            cause = f"a cell of over {MAX_VALUE_BYTES // MIB} MiB" if is_long else "a stray quote"
            raise source.error(f"has {cause} in the row that starts on line {line}.") from None
