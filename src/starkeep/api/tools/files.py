"""The export and import tools. They touch only what the session may read, and only one folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from starkeep.api.tools.call import Call, Result
from starkeep.domain.errors import BadFileError, InvalidInputError, StoreUnavailableError
from starkeep.domain.ids import derived_id, new_id
from starkeep.domain.memories import CONFLICTS, Link, Memory, chosen
from starkeep.memory.browsing import listed
from starkeep.memory.workspaces import own_workspace
from starkeep.store import exclusions, links, memories
from starkeep.system.files import FOLDER_MODE

EXPORTS = "exports"
# The call holds the write lock. The owner's `starkeep import` has no such limit.
MOST_IMPORTED = 2000
_ADOPTED = ("text", "title", "kind", "layer", "tags", "weight", "todo", "valid_from", "valid_to")


def export(call: Call) -> Result:
    from starkeep.formats.archive import memory_lines

    equal = chosen(kind=call.get("kind"), layer=call.get("layer"), status="active")
    found = {m.id: m for m in listed(call.db, call.reader, equal)}
    joined = [
        link for link in links.everything(call.db) if link.source in found and link.target in found
    ]
    home = own_workspace(call.writing)
    path = call.home / EXPORTS / f"{new_id('memories')}.jsonl"
    try:
        path.parent.mkdir(mode=FOLDER_MODE, exist_ok=True)
        path.touch(mode=0o600)
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(memory_lines(home, found.values(), joined, call.writing.now))
    except OSError as error:
        raise StoreUnavailableError(
            f"Cannot write {path}: {error.strerror}. Tell the user."
        ) from error
    # The model can read the file, so it counts as having seen all of it.
    return Result(
        {"file": path.name, "path": str(path), "memories": len(found), "links": len(joined)},
        glimpsed=list(found),
    )


def import_file(call: Call) -> Result:
    from starkeep.formats.finding import find_files

    found, _ = find_files([_inside_exports(call)], lambda *_: None)
    read = (item for file in found for item in file.format.read(file.open()))
    items = [item for item in read if isinstance(item, Memory | Link)]
    if sum(isinstance(item, Memory) for item in items) > MOST_IMPORTED:
        raise InvalidInputError(
            f"It holds over {MOST_IMPORTED:,} memories. Ask the user to run: starkeep import"
        )
    ids: dict[str, str] = {}
    skipped = joined = 0
    for item in items:
        if isinstance(item, Memory):
            if adopted := _adopt(call, item):
                ids[item.id] = adopted
            else:
                skipped += 1
        elif item.source in ids and item.target in ids and item.kind != CONFLICTS:
            call.writing.link(replace(item, source=ids[item.source], target=ids[item.target]))
            joined += 1
    return Result({"added": len(ids), "links": joined, "skipped": skipped})


def _inside_exports(call: Call) -> Path:
    folder = (call.home / EXPORTS).resolve()
    try:
        path: Path = (folder / call.get("file")).resolve()
        usable = path.parent == folder and path.is_file()
    except (OSError, ValueError):
        usable = False
    if not usable:
        raise BadFileError(f"There is no such file in {folder}. Ask the user to put it there.")
    return path


def _adopt(call: Call, item: Memory) -> str:
    """Store it as the model's own plain note, and return its id; nothing if it is known already."""
    db, reader, now = call.db, call.reader, call.writing.now
    own_id = derived_id("m", reader.workspace_id, item.id, item.text)
    known = any(
        replace(reader, owner=True).may_manage(m) for m in memories.with_text(db, item.text)
    )
    buried = exclusions.buried_at(db, reader.workspace_id, memories.fingerprint(item.text))
    # A file from this store must not carry a memory past its scope, or back from before an edit.
    if item.status != "active" or known or buried or memories.by_ids(db, [item.id, own_id]):
        return ""
    kept = {name: getattr(item, name) for name in _ADOPTED}
    if item.kind == "rule" and item.layer == "core":
        kept["layer"] = "memory"
    times: dict[str, Any] = {
        name: min(getattr(item, name), now) for name in ("created_at", "updated_at")
    }
    memory = Memory(
        id=own_id, workspace_id=reader.workspace_id, source="tool", unverified=True, **kept, **times
    )
    return call.writing.put(memory, "imported").id
