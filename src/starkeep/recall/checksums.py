"""Checking an index's files. tantivy writes a checksum into each, but a search never reads it.

A flipped bit would lose hits in silence, and a file that shrinks while it is mapped kills the
process. So a file is checked before it is opened, and again whenever it has changed. A large
one would take a hook too long, so its check is noted beside it and holds for a week.
"""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from starkeep.system.files import stamp_of

Stamps = dict[str, tuple[int, int] | None]
"""The size and time that each file had when it was checked."""

# Postings, the term dictionary and the columns. Searches read nothing else.
_SEARCHED = ("idx", "term", "fast")
_TRAILER_BYTES = 8
_FOOTER_BYTES = 1024
_CHUNK_BYTES = 1 << 20
_NOTES = "checked.json"
_HOLDS_S = 7 * 24 * 3600
LARGE_BYTES = 1 << 17


def verify(folder: Path, checked: Stamps) -> Stamps:
    """Raise ValueError, as tantivy does, for damage. Files already `checked` are not read again."""
    try:
        segments = json.loads((folder / "meta.json").read_bytes())["segments"]
        names = [segment["segment_id"].replace("-", "") for segment in segments]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{folder} does not list its segments") from error
    files = [str(folder / f"{name}.{suffix}") for name in names for suffix in _SEARCHED]
    stamps = {file: stamp_of(file) for file in files}
    due = {file: stamp for file, stamp in stamps.items() if stamp and stamp != checked.get(file)}
    large = {
        file: f"{Path(file).name} {s}" for file, s in stamps.items() if s and s[0] >= LARGE_BYTES
    }
    noted = _read_notes(folder) if large.keys() & due else {}
    for file in due:
        # Another process may have merged it away. If it is really missing, tantivy says so.
        with suppress(FileNotFoundError):
            if large.get(file) not in noted and not _is_intact(Path(file)):
                raise ValueError(f"{file} does not match its checksum")
    if any(large[file] not in noted for file in large.keys() & due):
        with suppress(OSError):
            notes = {note: noted.get(note, time.time()) for note in large.values()}
            (folder / _NOTES).write_text(json.dumps(notes), encoding="ascii")
    return stamps


def _read_notes(folder: Path) -> dict[str, float]:
    """When each was checked. Notes that are lost or half written only cost another check."""
    try:
        notes = json.loads((folder / _NOTES).read_bytes())
        return {note: at for note, at in notes.items() if abs(time.time() - at) < _HOLDS_S}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def unchanged(stamps: Stamps) -> bool:
    return all(stamp_of(file) == stamp for file, stamp in stamps.items())


def _is_intact(path: Path) -> bool:
    """A file ends with a JSON footer, then the footer's length and a magic number."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _FOOTER_BYTES))
        ending = file.read()
        footer = _TRAILER_BYTES + int.from_bytes(ending[-_TRAILER_BYTES:][:4], "little")
        file.seek(0)
        checksum = 0
        for left in range(size - footer, 0, -_CHUNK_BYTES):
            checksum = zlib.crc32(file.read(min(left, _CHUNK_BYTES)), checksum)
    return b'"crc":%d}' % checksum in ending[-footer:]
