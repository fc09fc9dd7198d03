"""Finding a record by its id, or by enough of its start."""

from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage, check_name
from starkeep.domain.workspaces import Reader
from starkeep.store import memories, messages
from starkeep.store.database import Database

SHORTEST_PREFIX = 8


def find(db: Database, reader: Reader, given: str) -> Memory | tuple[int, StoredMessage]:
    """A memory in any status, or a message with its key, if the reader can see it from here."""
    record_id = check_name("An id", given).strip()
    memory = memories.get(db, record_id)
    if not memory and len(record_id) >= SHORTEST_PREFIX:
        ids = memories.ids_starting(db, record_id) + messages.ids_starting(db, record_id)
        record_id = ids[0] if len(ids) == 1 else record_id
        memory = memories.get(db, record_id)
    if memory and reader.may_manage(memory):
        return memory
    for key, message in messages.by_ids(db, [record_id]).items():
        if reader.may_look_up(message):
            return key, message
    raise NotFoundError(
        f"Nothing in this workspace has the id {given!r}. Search for it to get its id."
    )


def current_memory(db: Database, reader: Reader, given: str) -> Memory:
    memory = find(db, reader, given)
    if not isinstance(memory, Memory):
        raise InvalidInputError(
            f"{given} is a message, and this needs a memory. Give a memory's id."
        )
    if memory.status != "active":
        instead = f"Use {memory.successor} instead." if memory.successor else "Restore it first."
        raise InvalidInputError(f"{memory.id} is {memory.status}. {instead}")
    return memory
