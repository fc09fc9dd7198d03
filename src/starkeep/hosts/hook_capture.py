"""Recording a session from its hook's events and from the host's log, each message once."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from importlib import import_module
from itertools import groupby
from typing import Protocol

from starkeep.api.keep import Keep
from starkeep.api.workspace import Workspace
from starkeep.domain.clock import moment, to_micros
from starkeep.domain.errors import BadFileError
from starkeep.domain.ids import digest, new_id
from starkeep.domain.messages import ASSISTANT, TOOL, Message, SessionDetails
from starkeep.formats.contents import Outcome, relative_path
from starkeep.formats.reading import Item
from starkeep.formats.source import Record, Source
from starkeep.formats.transcripts import Occurrences, Transcript
from starkeep.hosts.hook_workspace import EventWorkspace
from starkeep.memory import recording
from starkeep.memory.cleaning import MAX_TOOL_OUTPUT_CHARS
from starkeep.memory.places import after_step, locate_logged
from starkeep.memory.recording import Prepared, Tally
from starkeep.store import hooks, messages, sessions
from starkeep.store.hooks import Hooked, Sighting

# A host logs a message within moments of calling the hook for it.
_SAME_MOMENT = timedelta(minutes=1)
# Redacting all of a 20 MB log takes seconds, and only its ends are kept anyway.
_READ_END_CHARS = 10 * MAX_TOOL_OUTPUT_CHARS
_WORD_CHARS = "".join(map(chr, range(ord("!"), ord("~") + 1)))
_LONGEST_KEY = 10_000
# One step through a log takes some tens of milliseconds.
_STEP_BYTES = 200_000
# A call that has waited this long for its output was abandoned.
_PATIENCE_RECORDS = 200


class HostFormat(Protocol):
    """A module of `formats` for a host that has hooks."""

    def transcript(self, source: Source) -> Transcript: ...
    def is_subagent(self, source: Source) -> bool: ...
    def forked_from(self, source: Source) -> str: ...
    def typed(self, prompt: str) -> str: ...
    def outcome(self, payload: Record) -> Outcome: ...


def format_of(host: str) -> HostFormat:
    """A hook loads only its own host's."""
    return import_module(f"starkeep.formats.{host.replace('-', '_')}")


class Capture:
    def __init__(self, keep: Keep, host: str, session: str, folder: str, launched_in: str) -> None:
        self._library, self._db = keep.library, keep.library.db
        self._host, self._session = host, session
        self._folder, self._launched_in = folder, launched_in
        self._logged_folder = folder
        self._workspaces: dict[str, Workspace] = {}
        self.workspace = self._workspace_of(folder)
        self.saved = 0
        """How many memories came of it."""

    @cached_property
    def left(self) -> Hooked:
        """What the session's earlier hooks left for this one."""
        return hooks.get(self._db, self._session)

    def said(self, speaker: str, text: str, turn: str) -> str:
        """Record what the person or the model has just said, and return the message's id."""
        if not text:
            return ""
        prefix = Occurrences.prefix(speaker, text)
        ready = _prepared(Message(prefix, self._session, speaker, text))
        with self._db.writing():
            message_id = self._identify(prefix, turn)
            ready = ready._replace(message=replace(ready.message, message_id=message_id))
            hooks.add_sightings(self._db, self._session, [Sighting(message_id, True, turn)])
            self._store(self.workspace, [Message(message_id, self._session, speaker, text)], ready)
        return message_id

    def tool(self, outcome: Outcome) -> None:
        call, message_id = outcome.call, outcome.id or new_id("call")
        text = call.evidence(_ends_of(outcome.output))
        if text:
            message = Message(
                message_id, self._session, TOOL, text, None, call.tool, outcome.failed
            )
            self._store(self.workspace, [message], _prepared(message))
        self.changed(outcome.files)

    def changed(self, paths: list[str]) -> None:
        if paths:
            files = [relative_path(path, self._folder) for path in paths]
            self.workspace.session(self._session).describe(files=files)

    def catch_up(self, host_format: HostFormat, source: Source, deadline: float) -> None:
        """Record what the log has gained since it was last read, as far as time allows."""
        # Another machine can have another log of this session at the same path.
        log_id = digest(f"{self._db.machine}{source.path}")[:16]
        read = self.left
        is_same = read.log == log_id and read.log_bytes <= source.size
        start = source.offset = read.log_bytes if is_same else 0
        if start == source.size:
            return
        # A log that cannot be read must not cost the turn what the event itself says.
        with suppress(BadFileError):
            log = host_format.transcript(source)
            log.position = rested_at = read.log_records if is_same else 0
            log.move(folder=self._folder if start else "")
            log.occurrences = Occurrences(self._logged)
            items: list[Item] = []
            rest = (start, log.position)
            for record in source.records(start=start):
                items += log.take(record)
                if log.position - rested_at > _PATIENCE_RECORDS:
                    log.calls.clear()
                if log.is_at_rest:
                    rest, rested_at = (source.offset, log.position), log.position
                    if source.offset - start >= _STEP_BYTES:
                        self._take(items, log.occurrences, log_id, rest)
                        start, items = source.offset, []
                        if time.monotonic() > deadline:
                            return
            # Reading a few lines of bookkeeping again costs less than a commit.
            if any(isinstance(item, Message) for item in items):
                self._take(items, log.occurrences, log_id, rest)

    def _logged(self, prefix: str) -> dict[str, str]:
        seen = hooks.sightings(self._db, self._session, prefix)
        return {each.token: each.message_id for each in seen if not each.by_hook}

    def _identify(self, prefix: str, turn: str) -> str:
        """Which saying of these words this is: one already seen by another road, or the next."""
        seen = hooks.sightings(self._db, self._session, prefix)
        hooked = {each.message_id: each.token for each in seen if each.by_hook}
        for message_id, token in hooked.items():
            if turn and token == turn:
                return message_id
        stored, last = {}, []
        if cursor := sessions.find(self._db, self.workspace.id, self._session):
            stored = hooks.times(self._db, cursor.number, prefix)
        if cursor and stored:
            end = messages.key_of(cursor.number, cursor.positions + 1)
            last = [message.message_id for message in messages.before(self._db, end, 1).values()]
        recent = to_micros(moment() - _SAME_MOMENT)
        logged = {each.message_id for each in seen if not each.by_hook}
        for message_id, said_at in stored.items():
            # Should it be an earlier saying after all, the log brings this one later.
            if message_id not in hooked and (said_at > recent or message_id in last):
                return message_id
            # A person may say a thing twice running; a reply that does is one event sent twice.
            if not turn and prefix.startswith(ASSISTANT) and message_id in last:
                return message_id
        # Hooks can be replayed long after their log. That log is being followed, so it brings
        # this saying too if it is a new one.
        if unheard := [i for i in stored if i in logged and i not in hooked]:
            return unheard[0]
        numbers = (i.removeprefix(prefix) for i in (*stored, *(each.message_id for each in seen)))
        return f"{prefix}{max((int(n) for n in numbers if n.isdecimal()), default=0) + 1}"

    def _take(
        self, items: list[Item], occurrences: Occurrences, log_id: str, rest: tuple[int, int]
    ) -> None:
        seen = [Sighting(own_id, False, token) for token, own_id in occurrences.new.items()]
        occurrences.new.clear()
        with self._db.writing():
            for folder, run in groupby(self._placed(items), lambda placed: placed[0]):
                self._store(self._workspace_of(folder), [item for _, item in run])
            hooks.add_sightings(self._db, self._session, seen)
            hooks.note_read(self._db, self._session, log_id, *rest)

    def _placed(self, items: list[Item]) -> Iterable[tuple[str, Message | SessionDetails]]:
        """This session's own, each with the folder that it was in."""
        for item in items:
            if isinstance(item, SessionDetails):
                self._logged_folder = item.folder or self._folder
                if item.name == self._session and item.files:
                    yield self._logged_folder, item
            elif isinstance(item, Message) and item.session == self._session:
                yield self._logged_folder, item

    def _store(
        self,
        workspace: Workspace,
        items: list[Message | SessionDetails],
        ready: Prepared | None = None,
    ) -> None:
        """An id that is taken is the same message, in the words of whichever road came first.

        A lone message can come `ready`, analysed before the write lock was taken.
        """
        said = [item for item in items if isinstance(item, Message)]
        with self._db.writing():
            cursor = sessions.find(self._db, workspace.id, self._session)
            kept, branch = self._stored_ids(cursor, said), workspace.branch
            is_described = cursor and hooks.is_described(
                self._db, cursor.number, self._host, branch
            )
            if new := [ready or _prepared(message) for message in said if message.id not in kept]:
                with workspace.writing(create=True) as writing:
                    recording.record(writing, new, tally := Tally())
                self.saved += tally.memories
                if is_described and len(said) == len(items):
                    return
                cursor = sessions.find(self._db, workspace.id, self._session)
                kept = self._stored_ids(cursor, said)
            # A change follows its tool's output, and is left out with it, as while off.
            is_kept = False
            files: list[str] = []
            for item in items:
                if isinstance(item, Message):
                    is_kept = item.id in kept
                elif is_kept:
                    files += item.files
            if kept and (files or not is_described):
                session = workspace.session(self._session)
                session.describe(host=self._host, branch=branch, files=files)

    def _stored_ids(self, cursor: sessions.Cursor | None, said: list[Message]) -> set[str]:
        ids = [message.id for message in said]
        return set(messages.hashes(self._db, cursor.number, ids) if cursor else ())

    def _workspace_of(self, folder: str) -> Workspace:
        if folder not in self._workspaces:
            place = after_step(locate_logged(self._launched_in, ""), locate_logged(folder, ""))
            self._workspaces[folder] = EventWorkspace(self._library, place)
        return self._workspaces[folder]


def _prepared(message: Message) -> Prepared:
    if message.speaker == TOOL:
        message = replace(message, text=_ends_of(message.text))
    return recording.prepare(message, moment())


def _ends_of(text: str) -> str:
    if len(text) <= 2 * _READ_END_CHARS:
        return text
    # Redaction would not recognise half of a key, so the words at the cuts go.
    head, tail = text[:_READ_END_CHARS], text[-_READ_END_CHARS:]
    head = head[:-_LONGEST_KEY] + head[-_LONGEST_KEY:].rstrip(_WORD_CHARS)
    tail = tail[:_LONGEST_KEY].lstrip(_WORD_CHARS) + tail[_LONGEST_KEY:]
    return f"{head}\n…\n{tail}"
