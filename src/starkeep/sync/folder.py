"""The shared folder: `WORKSPACE/MACHINE/FIRST-LAST-HASH.jsonl`.

A file never changes under its name, and its name holds its hash, so one that has arrived in part is
known as such. The numbers count a machine's files; a file that replaces several spans theirs.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from starkeep.formats.source import MAX_VALUE_BYTES
from starkeep.system.files import remove, replace

_FILE = re.compile(r"(\d{8})-(\d{8})-([0-9a-f]{16})\.jsonl", re.ASCII)
_SHARE = re.compile(r"w_[0-9a-f]{20}|everywhere")
_MACHINE = re.compile(r"[a-z0-9-]{1,40}-[0-9a-f]{8}")
_ERASED = "erased"
_UNFINISHED = ".tmp"


class SyncFile(NamedTuple):
    machine: str
    first: int
    last: int
    hash: str
    size: int

    @property
    def name(self) -> str:
        return f"{self.machine}/{self.first:08}-{self.last:08}-{self.hash}.jsonl"


def _listed(path: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return []


def _hash(content: bytes) -> str:
    # Git may change the ends of lines.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def share_ids(folder: Path) -> list[str]:
    return [entry.name for entry in _listed(folder) if _SHARE.fullmatch(entry.name)]


class ShareFolder:
    """One workspace's part of it."""

    def __init__(self, folder: str | Path, share_id: str) -> None:
        self.path = Path(folder, share_id)

    def machines(self) -> list[str]:
        return [e.name for e in _listed(self.path) if _MACHINE.fullmatch(e.name) and e.is_dir()]

    def files(self) -> list[SyncFile]:
        """Each machine's in the order in which it wrote them."""
        return [file for machine in self.machines() for file in self.files_of(machine)]

    def files_of(self, machine: str) -> list[SyncFile]:
        files = []
        for entry in _listed(self.path / machine):
            # It may be replaced while it is being listed.
            with suppress(FileNotFoundError):
                if (found := _FILE.fullmatch(entry.name)) and entry.is_file():
                    numbers, size = (int(found[1]), int(found[2])), entry.stat().st_size
                    files.append(SyncFile(machine, *numbers, found[3], size))
        return files

    @property
    def is_erased(self) -> bool:
        return any((self.path / machine / _ERASED).exists() for machine in self.machines())

    def read(self, file: SyncFile) -> list[bytes] | None:
        """Its lines, or None until all of it has arrived."""
        try:
            content = (self.path / file.name).read_bytes() if file.size <= MAX_VALUE_BYTES else b""
        except (FileNotFoundError, PermissionError):
            # Windows refuses a file that another program is still writing.
            return None
        return content.splitlines() if _hash(content) == file.hash else None

    def write(self, machine: str, first: int, last: int, lines: list[str]) -> SyncFile:
        content = "".join(lines).encode()
        file = SyncFile(machine, first, last, _hash(content), len(content))
        target = self.path / file.name
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".{target.name}{_UNFINISHED}")
        try:
            with unfinished.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            replace(unfinished, target)
        finally:
            remove(unfinished)
        return file

    def remove(self, file: SyncFile) -> None:
        remove(self.path / file.name)

    def remove_strays(self, machine: str) -> None:
        """What a crash left unfinished, and the copies that a sync tool made under other names."""
        for path in self._ours(machine):
            if not _FILE.fullmatch(path.name):
                remove(path)

    def withdraw(self, machine: str, *, erased: bool = False) -> None:
        own = self.path / machine
        if erased:
            own.mkdir(parents=True, exist_ok=True)
            if not (own / _ERASED).exists():
                (own / _ERASED).write_text(json.dumps({"erased": True}), encoding="utf-8")
        for path in self._ours(machine):
            remove(path)
        # Either may hold what is not ours.
        with suppress(OSError):
            own.rmdir()
            self.path.rmdir()

    def _ours(self, machine: str) -> Iterator[Path]:
        for entry in _listed(self.path / machine):
            if re.search(r"\d{8}-\d{8}-[0-9a-f]{16}", entry.name) and entry.is_file():
                yield Path(entry.path)
