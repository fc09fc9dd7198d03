"""Checking an index's files. tantivy writes a checksum into each, but a search never reads it.

A flipped bit would lose hits in silence, and a file that shrinks while it is mapped kills the
process. So a file is checked before it is opened, and again whenever it has changed.
"""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

Stamps = dict[str, tuple[int, int] | None]
"""The size and time that each file had when it was checked."""

# Postings, the term dictionary and the columns. Searches read nothing else.
_SEARCHED = ("idx", "term", "fast")
_TRAILER_BYTES = 8


def verify(folder: Path, checked: Stamps) -> Stamps:
    """Raise ValueError, as tantivy does, for damage. Files already `checked` are not read again."""
    try:
        segments = json.loads((folder / "meta.json").read_bytes())["segments"]
        names = [segment["segment_id"].replace("-", "") for segment in segments]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{folder} does not list its segments") from error
    files = [str(folder / f"{name}.{suffix}") for name in names for suffix in _SEARCHED]
    stamps = {file: _stamp(file) for file in files}
    for file, stamp in stamps.items():
        # Another process may have merged it away. If it is really missing, tantivy says so.
        with suppress(FileNotFoundError):
            if stamp != checked.get(file) and not _is_intact(Path(file).read_bytes()):
                raise ValueError(f"{file} does not match its checksum")
    return stamps


def unchanged(stamps: Stamps) -> bool:
    return all(_stamp(file) == stamp for file, stamp in stamps.items())


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116 (runs on every search, and Path is slower)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _is_intact(content: bytes) -> bool:
    """A file ends with a JSON footer, then the footer's length and a magic number."""
    length = int.from_bytes(content[-_TRAILER_BYTES:][:4], "little")
    start = len(content) - _TRAILER_BYTES - length
    return b'"crc":%d}' % zlib.crc32(memoryview(content)[:start]) in content[start:]
