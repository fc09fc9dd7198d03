"""Memory Framework's `memory.sqlite3`, schemas 1 to 4, read as if it were an export of ours."""

from collections.abc import Iterator

from starkeep.domain.clock import EPOCH
from starkeep.domain.errors import InvalidInputError
from starkeep.formats.exported import Checker, Exported, Header
from starkeep.formats.fields import as_time
from starkeep.formats.readers.memory_framework_memories import memories
from starkeep.formats.readers.memory_framework_store import Store
from starkeep.formats.readers.memory_framework_work import settings, states, tasks
from starkeep.formats.reading import MALFORMED_RECORD, Skipped
from starkeep.formats.source import Source
from starkeep.formats.zipped import Member
from starkeep.store.foreign import open_foreign

NAME = "Memory Framework database"
SUFFIXES = (".sqlite3",)
MAGIC = "SQLite format 3\0"

_SCHEMAS = range(1, 5)
_TABLES = {"meta", "workspaces", "sessions", "sources", "memories", "memory_sources"}
# Each names only what comes before it.
_PARTS = (Store.workspaces, settings, Store.messages, tasks, memories, states, Store.sessions)


def recognises(source: Source) -> bool:
    if not source.opening.startswith(MAGIC):
        return False
    if isinstance(source, Member) or source.is_compressed:
        raise source.error("is a packed database. Unpack it, with its -wal file if it has one.")
    with open_foreign(source.path) as db:
        return db.tables >= _TABLES


def read(source: Source) -> Iterator[Exported | Skipped]:
    with open_foreign(source.path) as db:
        if (schema := db.row("meta", key="schema").get("value")) not in _SCHEMAS:
            raise source.error(
                f"is a Memory Framework database of schema {schema!r:.20}; this Starkeep reads "
                f"{_SCHEMAS[0]} to {_SCHEMAS[-1]}. Upgrade Starkeep to import it."
            )
        times = (as_time(db.aggregate(t, "MAX(created_at)")) for t in ("events", "sources"))
        yield Header(max(filter(None, times), default=EPOCH))
        store, checker = Store(db, source), Checker()
        for part in _PARTS:
            for item in part(store):
                try:
                    if not isinstance(item, Skipped):
                        checker.check(item)
                except InvalidInputError:
                    item = MALFORMED_RECORD
                yield item
