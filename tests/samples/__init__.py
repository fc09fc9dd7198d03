"""Files in the formats that Starkeep imports, with invented content, and ways to make more."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import zstandard

from starkeep.domain.messages import Message, SessionDetails
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Source

SAMPLES = Path(__file__).parent


def sample(name: str) -> Source:
    return Source(SAMPLES / name)


def write_log(path: Path, records: Iterable[Any]) -> Source:
    lines = (json.dumps(record) + "\n" for record in records)
    path.write_text("".join(lines), "utf-8")
    return Source(path)


def zstd_frames(content: bytes) -> bytes:
    """Compress as DSH does, with a frame for each write."""
    return b"".join(map(zstandard.compress, content.splitlines(keepends=True)))


def messages(items: Iterable[Item]) -> list[Message]:
    return [item for item in items if isinstance(item, Message)]


def said(items: Iterable[Item], speaker: str) -> list[str]:
    return [message.text for message in messages(items) if message.speaker == speaker]


def outputs(items: Iterable[Item]) -> list[tuple[str, bool, str]]:
    return [(each.tool, each.failed, each.text) for each in messages(items) if each.tool]


def changed_files(items: Iterable[Item]) -> list[str]:
    return [file for item in items if isinstance(item, SessionDetails) for file in item.files]


def skipped(items: Iterable[Item]) -> list[str]:
    return [item.reason for item in items if isinstance(item, Skipped)]


def with_one_wrong_value(value: Any) -> Iterator[Any]:
    """Yield copies of a JSON value, with each of its parts replaced by each kind of nonsense."""
    yield from (None, True, -1e300, "\ud83d\0", [None, []], {"type": {}})
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: wrong} for wrong in with_one_wrong_value(part))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            for wrong in with_one_wrong_value(part):
                yield [*value[:index], wrong, *value[index + 1 :]]
