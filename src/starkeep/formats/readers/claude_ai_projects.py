"""The projects in Claude.ai's data export: `projects.json`, or a file for each."""

from collections.abc import Iterator

from starkeep.formats.fields import as_records, as_text, as_time
from starkeep.formats.notes import Notebook, Noted, notes
from starkeep.formats.readers.claude_ai import HOST
from starkeep.formats.reading import Item, Skipped, place_of_host
from starkeep.formats.source import Source

NAME = "Claude.ai projects"

_STARTER = Skipped("Claude's own example project")
_OWN_WORDS = {"description": "Description", "prompt_template": "Instructions"}


def recognises(source: Source) -> bool:
    return source.first.keys() >= {"uuid", "prompt_template"}


def read(source: Source) -> Iterator[Item | Noted]:
    for project in source.records(strict=True):
        if project.get("is_starter_project"):
            yield _STARTER
            continue
        key, name = f"{NAME}\n{as_text(project.get('uuid'))}", as_text(project.get("name"))
        time = as_time(project.get("updated_at")) or source.modified
        yield Notebook(place_of_host(HOST), key)
        for field, title in _OWN_WORDS.items():
            if text := as_text(project.get(field)).strip():
                yield from notes(f"{key}\n{field}", text, time, title=f"{name} / {title}")
        for file in as_records(project.get("docs")):
            file_name = as_text(file.get("filename"))
            # Anyone may have written a file that was uploaded.
            yield from notes(
                f"{key}\n{as_text(file.get('uuid')) or file_name}",
                as_text(file.get("content")),
                as_time(file.get("created_at")) or time,
                title=f"{name} / {file_name}",
                unverified=True,
            )
