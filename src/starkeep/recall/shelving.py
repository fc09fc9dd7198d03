"""Turning messages and memories into passages, and putting those on their shelves."""

from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from starkeep.domain.clock import to_micros
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, USER, StoredMessage
from starkeep.domain.startup import late_pattern
from starkeep.domain.workspaces import message_reach, reach
from starkeep.recall import layout
from starkeep.store import erasing, messages, passages, sessions
from starkeep.store.database import Database
from starkeep.store.passages import Passage
from starkeep.store.sessions import SESSION_SHIFT, Cursor
from starkeep.text.alternatives import families_in
from starkeep.text.changes import is_objection
from starkeep.text.dates import mentions_time
from starkeep.text.lasting import lasting
from starkeep.text.manner import manner_of, particulars_in
from starkeep.text.passages import byte_size, split_passages
from starkeep.text.subjects import may_decide, packed, read_decisions
from starkeep.text.terms import TERM_BYTES, analyse, word_id

_FIRST_PERSON = late_pattern(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b|我")
_POSITION_MASK = (1 << SESSION_SHIFT) - 1
_BLANK_TERMS = layout.packed_labels(layout.label("blank"))

_analyse_name = lru_cache(maxsize=256)(analyse)


class Analysed(NamedTuple):
    """A passage before it has a place. Made outside the write lock, as this is the slow part."""

    start: int
    stop: int
    size_bytes: int
    lasting: int
    flags: int
    head: bytes
    body: bytes
    labels: bytes
    reading: bytes


def analyse_message(speaker: str, text: str) -> list[Analysed]:
    """Tool output is evidence only, so it has no passages."""
    if speaker == TOOL:
        return []
    role = {USER: layout.BY_USER, ASSISTANT: layout.BY_ASSISTANT}.get(speaker, 0)
    head = b"" if role else _analyse_name(speaker)
    ending = text[-80:]
    shared = role | layout.ENDS_ASKING * ("?" in ending or "？" in ending)
    if speaker != ASSISTANT and is_objection(text):
        shared |= layout.OBJECTS
    analysed = []
    for start, stop in split_passages(text):
        part = text[start:stop]
        flags, labels, reading = shared, b"", b""
        flags |= layout.MENTIONS_TIME * mentions_time(part)
        flags |= layout.FIRST_PERSON * bool(_FIRST_PERSON.search(part))
        terms = analyse(part)
        if role:
            manner = manner_of(part, by_assistant=speaker == ASSISTANT)
            odds = lasting(part, terms, manner, by_assistant=speaker == ASSISTANT)
        else:
            manner, odds = particulars_in(part), 0
        flags |= manner << layout.MANNER_SHIFT
        if speaker != ASSISTANT and may_decide(part):
            flags |= layout.DECIDES
            reading, labels = packed(read_decisions(part)), _decision_labels(part)
        if role and (flags & layout.DECIDES or odds > 0):
            labels += layout.packed_labels(layout.LASTING_LABEL)
        analysed.append(
            Analysed(start, stop, byte_size(part), odds, flags, head, terms, labels, reading)
        )
    return analysed


def _decision_labels(text: str) -> bytes:
    named = {word for d in read_decisions(text) for word in (*d.subject, *d.new, *d.old)}
    named |= {layout.label("family", family) for family in families_in(text)}
    return layout.packed_labels(layout.DECISION_LABEL, *sorted(map(layout.decided, named)))


def place_message(
    cursor: Cursor, key: int, message: StoredMessage, parts: list[Analysed]
) -> list[Passage]:
    """Give a message its turn in the session, moving the cursor on."""
    if not parts:
        return []
    cursor.turns += 1
    if cursor.turns >> layout.TURN_BITS:
        raise InvalidInputError(f"A session holds at most {cursor.turns - 1:,} turns.")
    position = key & _POSITION_MASK
    if message.speaker != ASSISTANT:
        cursor.asked = position
    time, speaker = to_micros(message.time), word_id(message.speaker)
    whole_bytes, readers = sum([part.size_bytes for part in parts]), message_reach(message)
    labels, deciding = _session_labels(cursor.number)
    return [
        Passage(
            layout.passage_key(cursor.number, cursor.turns, index),
            readers,
            None,
            layout.pack_traits(
                *(time, position, cursor.asked, part.start, part.stop, part.size_bytes),
                *(whole_bytes, speaker, len(part.head) // TERM_BYTES, 0),
                *(len(part.head + part.body) // TERM_BYTES, part.lasting, part.flags),
            )
            + part.reading,
            part.head + part.body + part.labels + labels + deciding * bool(part.reading),
            part.size_bytes,
        )
        for index, part in enumerate(parts)
    ]


@lru_cache(maxsize=16)
def _session_labels(number: int) -> tuple[bytes, bytes]:
    """For each of its passages, and for those that decide something."""
    session = layout.label("session", number)
    return layout.packed_labels(session), layout.packed_labels(layout.decided(session))


def set_message_reach(db: Database, key: int, reach: str) -> None:
    rows = passages.of_session(db, key >> SESSION_SHIFT)
    position = key & _POSITION_MASK
    keys = [row[0] for row in rows if layout.unpack_traits(row[1])[1] == position]
    passages.set_reach(db, keys, reach)


def reshelve_rewritten(db: Database, said: dict[int, StoredMessage]) -> set[str]:
    """Analyse these alone afresh, each in its old turn. Returns the shelves that changed."""
    shelves = set()
    for number, keys in groupby(sorted(said), lambda key: key >> SESSION_SHIFT):
        by_position, asked = defaultdict(list), {}
        for passage_key, traits in sorted(passages.of_session(db, number)):
            _, position, asked[position], *_ = layout.unpack_traits(traits)
            by_position[position].append(passage_key)
        for key in keys:
            message, position = said[key], key & _POSITION_MASK
            if old := by_position[position]:
                turn = (old[0] & _POSITION_MASK) >> layout.PART_BITS
                cursor = Cursor(number, turns=turn - 1, asked=asked[position])
                parts = analyse_message(message.speaker, message.text)
                shelf = layout.message_shelf(message.workspace_id)
                erasing.rewrite_passages(db, shelf, old, place_message(cursor, key, message, parts))
                shelves.add(shelf)
    return shelves


def renew_indexes(db: Database, names: set[str]) -> None:
    """Blank every retired passage. Its shelf, like those named, gets a new, empty index."""
    blanked = erasing.blank_retired(db, bytes(layout.TRAITS.itemsize), _BLANK_TERMS)
    passages.renew_folders(db, sorted({*names, *blanked}))


def shelves_of(memory: Memory) -> list[str]:
    if memory.scope == "global":
        return [layout.SHARED_SHELF]
    homes = memory.targets if memory.scope == "selected" else [memory.workspace_id]
    return [layout.memory_shelf(home) for home in homes]


def shelve_memory(db: Database, memory: Memory, before: Memory | None) -> None:
    """An index never deletes, so an edit retires the old passages and appends new ones."""
    if before:
        if _indexed_part(before) == _indexed_part(memory):
            return
        passages.retire_memory(db, memory.id)
    if memory.status != "active":
        return
    head, tags = analyse(memory.title), analyse(" ".join(memory.tags))
    labels = layout.packed_labels(
        layout.label("kind", memory.kind), layout.label("layer", memory.layer)
    )
    parts = []
    for start, stop in split_passages(memory.text):
        size = byte_size(memory.text[start:stop])
        terms = head + tags + analyse(memory.text[start:stop])
        traits = layout.pack_traits(
            *(to_micros(memory.created_at), 0, 0, start, stop, size, size, 0),
            *(len(head) // TERM_BYTES, len(tags) // TERM_BYTES, len(terms) // TERM_BYTES, 0, 0),
        )
        parts.append(Passage(None, reach(memory), memory.id, traits, terms + labels, size))
    for shelf in shelves_of(memory):
        passages.append(db, shelf, parts)


def _indexed_part(memory: Memory) -> tuple[object, ...]:
    words = (memory.title, memory.tags, memory.text)
    return (*words, memory.kind, memory.layer, memory.created_at, reach(memory), shelves_of(memory))


def reshelve_messages(db: Database, workspace_id: str) -> None:
    """Analyse a workspace's messages afresh, after some were deleted or moved."""
    shelf = layout.message_shelf(workspace_id)
    passages.drop(db, [shelf])
    for number, _ in sessions.details(db, workspace_id):
        cursor, placed = Cursor(number), []
        for key, message in messages.of_session(db, number):
            cursor.note(key & _POSITION_MASK, to_micros(message.time))
            parts = analyse_message(message.speaker, message.text)
            placed += place_message(cursor, key, message, parts)
        sessions.advance(db, cursor)
        passages.append(db, shelf, placed)
