"""What uses the disk."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from starkeep.store import tidying
from starkeep.store.database import Database
from starkeep.store.schema import STORE_FILE

_TABLES = {
    "messages": ("messages", "sessions", "session_files", "sightings"),
    "memories": ("memories", "memory_revisions", "quotes", "links", "claims"),
    "tasks": ("tasks", "task_revisions"),
    "search": ("passages", "shelves"),
    "embeddings": ("vectors", "vector_waits", "query_vectors"),
    "receipts": ("receipts", "exposures", "withdrawals"),
    "change log": ("changes",),
    "sync": ("sync_entries", "sync_files", "sync_erasures"),
}
_FOLDERS = {"index": "search", "backups": "backups", "exports": "exports", "models": "embeddings"}


def disk_use(db: Database, home: Path) -> dict[str, int]:
    """Bytes, the largest first. Where the database cannot size its tables, they are `database`."""
    used: Counter[str] = Counter()
    tables = db.table_bytes()
    for name, own in _TABLES.items():
        used[name] = sum(tables.get(table, 0) for table in own)
    if tables:
        # Counted in characters, which no text has more of than bytes.
        used["tool output"] = min(used["messages"], tidying.tool_output_chars(db))
        used["messages"] -= used["tool output"]
    used["other"] = sum(tables.values()) - used.total()
    stored = db.size_bytes() if db.is_shared else 0
    for path in home.rglob("*"):
        # Another process may be replacing an index.
        with suppress(OSError):
            size, top = path.stat().st_size * path.is_file(), path.relative_to(home).parts[0]
            if top.startswith(STORE_FILE):
                stored += size
            else:
                used[_FOLDERS.get(top, "other")] += size
    used["free space" if tables else "database"] = stored - sum(tables.values())
    return {name: size for name, size in used.most_common() if size > 0}
