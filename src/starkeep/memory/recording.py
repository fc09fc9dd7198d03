"""Recording messages. Live capture, catch-up and import all come through here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import moment, to_micros
from starkeep.domain.errors import EventConflictError, InvalidInputError
from starkeep.domain.ids import derived_id, digest
from starkeep.domain.messages import (
    ASSISTANT,
    SUMMARY,
    TOOL,
    Message,
    SessionDetails,
    StoredMessage,
)
from starkeep.domain.policy import Policy
from starkeep.domain.workspaces import OffPeriod, in_force
from starkeep.memory import exposure, promotion, tombstones
from starkeep.memory.capture import capture, statements_in
from starkeep.memory.cleaning import clean, clean_label, clean_message, cut
from starkeep.memory.tombstones import Tombstones, with_text
from starkeep.memory.writing import Writing
from starkeep.recall import layout
from starkeep.recall.shelving import Analysed, analyse_message, place_message
from starkeep.store import changes, exclusions, messages, passages, sessions, settings, states
from starkeep.store.database import Database
from starkeep.text.secret_answers import asks_for_secret, masked_answer
from starkeep.text.statements import Statement

# A batch holds the write lock for some tens of milliseconds, so that no chat waits on an import.
BATCH_MESSAGES = 2000
BATCH_CHARS = 1_000_000

ALREADY_STORED = "already stored"
SAID_WHILE_OFF = "said while Starkeep was off"
ERASED_HERE = "erased here"
RAN_BEFORE_ERASING = "it ran in a workspace that has been erased"


@dataclass(slots=True)
class Tally:
    """What a recording or an import did."""

    messages: int = 0
    memories: int = 0
    links: int = 0
    updated: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    """How many things were skipped, and why."""

    @property
    def added(self) -> int:
        return self.messages + self.memories

    @property
    def skipped(self) -> int:
        return self.reasons.total()


class Prepared(NamedTuple):
    message: StoredMessage
    parts: list[Analysed]
    statements: list[Statement] | None
    """None where memories come with the message and none is to be captured."""


def _cleaned(message: Message, now: datetime) -> StoredMessage:
    whole = clean_message(message.speaker, message.text)
    return StoredMessage(
        id="",
        workspace_id="",
        session=message.session,
        message_id=message.id,
        speaker=clean_label(message.speaker),
        text=cut(message.speaker, whole),
        time=moment(message.time or now),
        hash=digest(whole),
        length=len(whole),
        tool=clean_label(message.tool or ""),
        failed=bool(message.failed),
    )


def prepare(message: Message, now: datetime) -> Prepared:
    """All the slow work, which needs no lock."""
    stored = _cleaned(message, now)
    return Prepared(stored, analyse_message(stored.speaker, stored.text), statements_in(stored))


def prepare_stored(message: StoredMessage) -> Prepared:
    """For a message from an export, which is cleaned again in case the file was edited."""
    message = replace(message, speaker=clean_label(message.speaker), tool=clean_label(message.tool))
    text = cut(message.speaker, clean(message.text))
    if text != message.text:
        message = with_text(message, text)
    return Prepared(message, analyse_message(message.speaker, text), None)


class Batch:
    """As many prepared messages as one transaction should take."""

    def __init__(self) -> None:
        self.items: list[Prepared] = []
        self._chars = 0

    def add(self, item: Prepared) -> None:
        self.items.append(item)
        self._chars += len(item.message.text)

    @property
    def is_full(self) -> bool:
        return len(self.items) >= BATCH_MESSAGES or self._chars >= BATCH_CHARS

    def take(self) -> list[Prepared]:
        items, self.items, self._chars = self.items, [], 0
        return items


def checked(
    db: Database, workspace_id: str, said: Iterable[Message], now: datetime
) -> list[Message]:
    """Refuse now what a later batch would, while nothing is written yet."""
    if not isinstance(said, Iterable):
        raise InvalidInputError(f"Expected a list of messages, not {said!r:.60}.")
    listed, by_session = list(said), defaultdict(list)
    for message in listed:
        if not isinstance(message, Message):
            raise InvalidInputError(f"Expected a Message, not {message!r:.60}.")
        by_session[message.session].append(message)
    off, erased = exclusions.off_periods(db, workspace_id), Tombstones(db, workspace_id)
    for name, own in by_session.items():
        uses = Counter(message.id for message in own)
        cursor = sessions.find(db, workspace_id, name)
        known = messages.hashes(db, cursor.number, list(uses)) if cursor else {}
        for repeat in (_cleaned(m, now) for m in own if m.id in known or uses[m.id] > 1):
            if _reason_to_drop(repeat, off):
                continue
            if not _as_repeat(repeat, known.setdefault(repeat.message_id, repeat.hash), erased):
                raise _conflict(repeat)
    return listed


def batches(said: Iterable[Message], now: datetime) -> Iterator[tuple[list[Prepared], bool]]:
    """Each batch, and whether it is the last."""
    batch = Batch()
    for message in said:
        if batch.is_full:
            yield batch.take(), False
        batch.add(prepare(message, now))
    if batch.items:
        yield batch.take(), True


def record(writing: Writing, batch: list[Prepared], tally: Tally, *, vetted: bool = False) -> None:
    """An import skips a message whose id is taken by other text; anyone else gets an error.

    Tombstones go by dates. Sync trusts no clock, so it applies them itself and says `vetted`.
    """
    db, workspace_id = writing.db, writing.reader.workspace_id
    off = exclusions.off_periods(db, workspace_id)
    erased = Tombstones(db, workspace_id, heeded=not vetted)
    policy = settings.current(db, workspace_id, Policy)
    ids = [m.id or derived_id("e", workspace_id, m.session, m.message_id) for m, _, _ in batch]
    # Merging and importing move messages, so an id can be held outside its own session.
    held = messages.hashes_by_id(db, ids)
    by_session = defaultdict(list)
    for own_id, item in zip(ids, batch, strict=True):
        if reason := _reason_to_drop(item.message, off):
            tally.reasons[reason] += 1
        elif own_id in held:
            tally.reasons[_repeated(writing, item.message, held[own_id], erased)] += 1
        elif erased.bars(item.message):
            tally.reasons[ERASED_HERE] += 1
        else:
            held[own_id] = item.message.hash
            by_session[item.message.session].append((own_id, item))

    stored: dict[int, StoredMessage] = {}
    placed, telling, served = [], [], {}
    for name, items in by_session.items():
        cursor = sessions.ensure(db, workspace_id, name)
        first = cursor.positions
        if not first and erased.has_session(name):
            exposure.fence(db, [cursor.number], RAN_BEFORE_ERASING)
        state = served[name] = states.get(db, workspace_id, name).state
        known = messages.hashes(db, cursor.number, [item.message.message_id for _, item in items])
        previous = None
        for own_id, item in items:
            message = item.message
            if message.message_id in known:
                tally.reasons[_repeated(writing, message, known[message.message_id], erased)] += 1
                continue
            known[message.message_id] = message.hash
            cursor.note(cursor.positions + 1, to_micros(message.time))
            key = messages.key_of(cursor.number, cursor.positions)
            item = _without_erased(writing, erased, _without_answer(db, key, item, previous))
            message, parts, statements = item
            previous = previous if message.speaker == TOOL else message
            # What is said behind a fence stays there.
            scope = "session" if state.fence and statements is not None else message.scope
            message = replace(message, id=own_id, workspace_id=workspace_id, scope=scope)
            stored[key] = message
            placed += place_message(cursor, key, message, parts)
            decides = any(part.flags & layout.DECIDES for part in parts)
            promoted = (
                not writing.import_id and not statements and promotion.is_wanted(policy, message)
            )
            if statements is not None and not state.fence and (statements or decides or promoted):
                telling.append((key, message, statements, decides, promoted))
        if cursor.positions > first:
            sessions.advance(db, cursor)
            changes.log(
                db, workspace_id, "session", str(cursor.number), "recorded", cursor.positions
            )
    messages.insert(db, stored, writing.import_id)
    if placed:
        passages.append(db, layout.message_shelf(workspace_id), placed)
    tally.messages += len(stored)
    for key, message, statements, decides, promoted in sorted(telling, key=lambda t: t[1].time):
        reader = replace(writing.reader, session=message.session, task=served[message.session].task)
        said = replace(writing, reader=reader)
        created = capture(said, key, message, statements, decides)
        tally.memories += created or (promoted and promotion.promote_by_policy(said, message))


def _reason_to_drop(message: StoredMessage, off: list[OffPeriod]) -> str:
    if not message.text.strip():
        return "nothing but host text or blank"
    if not off:
        return ""
    times = [message.time]
    if message.tool == SUMMARY:
        # A summary retells the whole conversation, any part said while off included.
        edges = (edge for period in off for edge in (period.start, period.stop) if edge)
        times += [edge for edge in edges if edge < message.time]
    return SAID_WHILE_OFF if any(in_force(off, message.session, time) for time in times) else ""


def _reworded(item: Prepared, text: str) -> Prepared:
    message = with_text(item.message, text)
    # Nothing is captured from it, as a memory with a hole in it would mislead.
    return Prepared(message, analyse_message(message.speaker, text), item.statements and [])


def _without_answer(
    db: Database, key: int, item: Prepared, previous: StoredMessage | None
) -> Prepared:
    if item.message.speaker in (ASSISTANT, TOOL):
        return item
    masked = as_secret_answer(db, key, item.message.text, previous)
    return _reworded(item, masked) if masked else item


def as_secret_answer(
    db: Database, key: int, text: str, previous: StoredMessage | None = None
) -> str:
    """Masked, if the question before that key shows a bare value to be a credential; else empty."""
    if (previous and previous.speaker != ASSISTANT) or not (masked := masked_answer(text)):
        return ""
    before = [previous] if previous else messages.before(db, key, 1).values()
    return masked * any(m.speaker == ASSISTANT and asks_for_secret(m.text) for m in before)


def _without_erased(writing: Writing, erased: Tombstones, item: Prepared) -> Prepared:
    message = item.message
    if (text := erased.scrub(message.text, message.time)) == message.text:
        return item
    # By this a replay is known, as the stored hash is no longer its own.
    tombstones.bury(writing.db, [tombstones.of_said(message.text)], message.time)
    return _reworded(item, text)


def _as_repeat(message: StoredMessage, stored_hash: str, erased: Tombstones) -> str:
    """Why it is the message that is stored under its id; nothing if it is another."""
    if stored_hash == message.hash or stored_hash == digest(masked_answer(message.text)):
        return ALREADY_STORED
    return ERASED_HERE if erased.has_said(message.text) else ""


def _repeated(
    writing: Writing, message: StoredMessage, stored_hash: str, erased: Tombstones
) -> str:
    if reason := _as_repeat(message, stored_hash, erased):
        return reason
    if writing.import_id:
        return "its id is stored with other text"
    raise _conflict(message)


def _conflict(message: StoredMessage) -> EventConflictError:
    return EventConflictError(
        f"Session {message.session!r} already has a message {message.message_id!r} with other "
        "text. Give the new message an id of its own."
    )


def describe(writing: Writing, details: SessionDetails, times: Iterable[datetime]) -> None:
    """`times` are those at which its files may have changed. An unknown session leaves no trace."""
    cursor = sessions.find(writing.db, writing.reader.workspace_id, details.name)
    if cursor is None:
        return
    off = exclusions.off_periods(writing.db, writing.reader.workspace_id)
    if off and any(in_force(off, details.name, time) for time in times):
        details = replace(details, branch="", files=())
    files = tuple(clean(path).replace("\\", "/") for path in details.files)
    erased = Tombstones(writing.db, writing.reader.workspace_id)
    files = tuple(path for path in files if erased.scrub(path) == path)
    branch = erased.scrub(clean(details.branch))
    cleaned = replace(details, host=clean(details.host), branch=branch, files=files)
    if sessions.describe(writing.db, cursor.number, cleaned):
        workspace_id = writing.reader.workspace_id
        changes.log(writing.db, workspace_id, "session", str(cursor.number), "described")
