"""Markdown notes: agents' instructions, Claude Code's memory folder, basic-memory and others."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from starkeep.domain.errors import BadFileError
from starkeep.domain.memories import MAX_TAG_CHARS
from starkeep.formats.fields import as_record, as_text, as_time
from starkeep.formats.notes import Notebook, Noted, label, notes
from starkeep.formats.readers import basic_memory
from starkeep.formats.readers.markdown_blocks import Block, blocks, notes_of
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Source
from starkeep.formats.text_file import MIB
from starkeep.memory.places import Place, after_step, locate, locate_logged
from starkeep.system.paths import is_inside

NAME = "Markdown notes"
SUFFIXES = (".md", ".markdown", ".mdc")
MAX_BYTES = 16 * MIB
MAX_FRONT_MATTER_CHARS = 20_000

_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md")
_INDEX = "memory.md"
# Claude Code names a project's folder by its path, with hyphens for the punctuation.
_MEMORY_FOLDER = re.compile(r"/projects/(?:-|[A-Za-z]--)[^/]*/memory\Z")
_AGENT_FOLDERS = (".claude", ".codex", ".gemini")
# The types of Claude Code's own memories.
_KINDS = {"user": "person", "feedback": "preference", "project": "project", "reference": "fact"}
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n((?:[\w#\"' \t-].*\n|\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_IMPORT = re.compile(r"(?<!\S)@([^\s`]+\.(?:md|markdown))\b", re.IGNORECASE)
_INDEX_ENTRY = re.compile(r"\[[^\]\n]*\]\(<?([^()<>\n]+\.md)>?\)", re.IGNORECASE)
_BAD_FRONT_MATTER = Skipped("front matter that is not valid YAML")
_NOT_FOLLOWED = Skipped("reference to a file that is missing, or outside the folder")


def recognises(source: Source) -> bool:
    return source.path.suffix.lower() in SUFFIXES


def is_for_agents(path: Path) -> bool:
    """Whether it was written to be remembered, unlike a project's other Markdown."""
    return path.name.lower() in (*_INSTRUCTIONS, _INDEX) or _is_auto_memory(path)


def _is_auto_memory(path: Path) -> bool:
    return bool(_MEMORY_FOLDER.search(path.absolute().parent.as_posix()))


def pulled_in(source: Source) -> list[Path]:
    """The files that this one makes a part of itself, within the folder that was chosen."""
    if source.path.name.lower() != _INDEX and not _IMPORT.search(source.whole_text(MAX_BYTES)):
        return []
    named = (name for block in _parse(source).blocks for name in _references(source, block))
    return [file for name in named if (file := _resolved(source, name))]


def read(source: Source) -> Iterator[Item | Noted]:
    page = _parse(source)
    front, path = page.front, Path(os.path.abspath(source.path))  # noqa: PTH100 (keeps links)
    is_basic_memory = basic_memory.recognises(front, page.blocks)
    place = _place(source, path)
    # basic-memory served its notes to every conversation. No repository's file may claim that.
    if is_basic_memory and "permalink" in front and not (place and place.checkout):
        place = None
    file = _lasting_name(place, path)
    yield Notebook(place, file)
    yield from [_BAD_FRONT_MATTER] * page.has_bad_front
    written = as_time(front.get("modified")) or as_time(front.get("updated"))
    time, tags = written or source.modified, _tags(front.get("tags"))
    kind = _KINDS.get(as_text(front.get("type") or as_record(front.get("metadata")).get("type")))
    if is_basic_memory:
        title = as_text(front.get("title")) or path.stem
        yield from basic_memory.read(page.blocks, file, title, tags, time)
    elif kind and "name" in front:
        yield from _auto_memory(page, file, time, kind=kind, dated=bool(written))
    else:
        own = []
        for block in page.blocks:
            names = _references(source, block)
            yield from (_NOT_FOLLOWED for name in names if not _resolved(source, name))
            if not (names and _only_refers(block)):
                own.append(block)
        by_model = path.name.lower() == _INDEX or _is_auto_memory(path)
        yield from notes_of(own, file, time, tags=tags, unverified=by_model)


@dataclass(frozen=True, slots=True)
class _Page:
    front: dict[str, Any]
    blocks: list[Block]
    body: str
    has_bad_front: bool


def _parse(source: Source) -> _Page:
    text, front = source.whole_text(MAX_BYTES), None
    found = _FRONT_MATTER.match(text, 0, MAX_FRONT_MATTER_CHARS)
    # Two rules with prose between them are no front matter.
    if found and re.search(r"^[\w\"'-]+ *:", found[1], re.MULTILINE):
        text, front = text[found.end() :], _yaml(found[1])
    return _Page(front or {}, blocks(text), text, has_bad_front=front == {})


def _yaml(text: str) -> dict[str, Any]:
    import yaml

    try:
        # This loader builds only strings, lists and maps: "no" and 1.10 stay as they are written.
        front = as_record(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return {}
    return {key.lower(): value for key, value in front.items()}


def _tags(value: object) -> list[str]:
    listed = value if isinstance(value, list) else as_text(value).split(",")
    return [label(as_text(tag), MAX_TAG_CHARS).removeprefix("#") for tag in listed]


def _auto_memory(page: _Page, file: str, time: datetime, **fields: Any) -> Iterator[Item | Noted]:
    text = page.body.strip() or as_text(page.front.get("description"))
    return notes(file, text, time, title=as_text(page.front["name"]), unverified=True, **fields)


def _references(source: Source, block: Block) -> list[str]:
    if block.kind == "code":
        return []
    entry = source.path.name.lower() == _INDEX and _INDEX_ENTRY.match(block.text)
    is_local = entry and "://" not in entry[1]
    return [unquote(entry[1])] if entry and is_local else _IMPORT.findall(block.text)


def _only_refers(block: Block) -> bool:
    return bool(_INDEX_ENTRY.match(block.text)) or not _IMPORT.sub("", block.text).strip()


def _resolved(source: Source, name: str) -> Path | None:
    with suppress(OSError, ValueError):
        file = source.path.parent / name
        if is_inside(file, source.root) and file.is_file():
            return Path(os.path.normpath(file))
    return None


def _place(source: Source, path: Path) -> Place | None:
    if _is_auto_memory(path):
        return _logged_place(path.parent.parent)
    if any(path.is_relative_to(Path.home() / name) for name in _AGENT_FOLDERS):
        return None
    own, root = (f.parent if f.name in _AGENT_FOLDERS else f for f in (path.parent, source.root))
    return after_step(locate(root), locate(own))


def _logged_place(logs: Path) -> Place:
    """The folder's name has lost the project's punctuation, but the transcripts beside it say."""
    for log in sorted(logs.glob("*.jsonl")):
        with suppress(BadFileError):
            for record in Source(log).head:
                if folder := as_text(record.get("cwd")):
                    return locate_logged(folder, "")
    return Place(logs.name)


def _lasting_name(place: Place | None, path: Path) -> str:
    """The same in every clone of a project."""
    path = Path(os.path.realpath(path.parent), path.name)
    if place and place.remote and path.is_relative_to(place.path):
        return f"{place.remote}/{path.relative_to(place.path).as_posix()}"
    return path.as_posix()
