"""`memories.json` in Claude.ai's data export: what Claude wrote down about the person."""

from collections.abc import Iterator

from starkeep.formats.fields import as_record, as_records, as_text
from starkeep.formats.notes import Notebook, Noted
from starkeep.formats.readers.claude_ai import HOST
from starkeep.formats.readers.markdown_blocks import blocks, notes_of
from starkeep.formats.reading import Item, place_of_host
from starkeep.formats.source import Source

NAME = "Claude.ai memories"

_OWN_FIELDS = {"conversations_memory", "project_memories", "memory_files"}


def recognises(source: Source) -> bool:
    return not _OWN_FIELDS.isdisjoint(source.first)


def read(source: Source) -> Iterator[Item | Noted]:
    for account in source.records(strict=True):
        texts = {"": account.get("conversations_memory")}
        texts |= as_record(account.get("project_memories"))
        files = as_records(account.get("memory_files"))
        texts |= {as_text(file.get("path")) or "/": file.get("content") for file in files}
        for project, text in texts.items():
            # Chats name no project, so all but the general memory stays with all of them.
            place = place_of_host(HOST) if project else None
            file = f"{HOST}\n{as_text(account.get('account_uuid'))}\n{as_text(project)}"
            yield Notebook(place, file)
            yield from notes_of(blocks(as_text(text)), file, source.modified, unverified=True)
