"""Carrying out other machines' erasures, and holding what they send to this one's."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from starkeep.domain.clock import moment
from starkeep.domain.memories import Memory
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_plain, to_json, to_plain
from starkeep.domain.tasks import Task
from starkeep.forgetting import erase, erase_notices, erase_reach, replay
from starkeep.forgetting.erase_rows import Eraser
from starkeep.memory import tombstones
from starkeep.memory.tombstones import Tombstones
from starkeep.store import exclusions, memories, messages, syncing, tasks
from starkeep.store.syncing import Notice, Share
from starkeep.sync import parts
from starkeep.sync.ledger import Ledger
from starkeep.sync.lines import Line
from starkeep.sync.parts import Parts, Plain
from starkeep.text.erasing import ERASED, cut_out, flat_json, is_nothing, phrase_spans


def obey(book: Ledger, share: Share, notice: Notice, carrier: str) -> int:
    """Erase as the owner did there, so as to reach the echoes that only this store has."""
    db, home, writing = book.db, share.workspace_id, book.writing(share.workspace_id)
    ids = [entry.local_id for entry in syncing.by_keys(db, list(notice.named)).values()]
    chosen = [m for m in memories.by_ids(db, ids).values() if m.workspace_id in book.shares]
    said = {k: m for k, m in messages.by_ids(db, ids).items() if m.workspace_id in book.shares}
    own_tasks = filter(None, (tasks.get(db, own_id) for own_id in ids))
    reach = erase_reach.of_records(
        db, chosen, said, [task for task in own_tasks if task.workspace_id in book.shares]
    )
    if prints := set(erase_notices.opened(db, notice)):
        tombstones.bury(db, prints, writing.now)
        reach.homes.add(home)
        reach.phrases |= replay.phrases_held(db, {home}, prints)
    eraser = Eraser(writing, reach)
    if reach.homes:
        erase.carry_out(book.library, eraser)
        erase_notices.mark_cut(db, eraser.local_ids, notice.tag)
    learnt = replace(notice, prints=tuple(sorted(prints | eraser.prints)))
    learnt = replace(learnt, unopened_at=None if prints else writing.now)
    syncing.add_notice(db, home, learnt, carrier)
    return len(eraser.records)


def with_forerunners(known: dict[str, Notice], ids: set[str]) -> set[str]:
    found, front = set(ids), ids
    while front := {i for own in front if own in known for i in known[own].after} - found:
        found |= front
    return found


class Vetting:
    """A part loses what was erased without its machine's knowing. What it wrote since is meant."""

    def __init__(self, book: Ledger, share: Share) -> None:
        self._db, self._share = book.db, share
        self._erased = Tombstones(book.db, "")
        self._notices = syncing.notices(book.db, share.workspace_id)
        self._noticed = {print for notice in self._notices.values() for print in notice.prints}
        self._unheard: dict[tuple[str, ...], set[str]] = {}
        self._is_needed = bool(exclusions.prints_starting(book.db, "erased"))

    def _bars(self, stamp: str, time: datetime, print: str) -> bool:
        knew = parts.knew(stamp)
        if knew not in self._unheard:
            unheard = self._notices.keys() - with_forerunners(self._notices, set(knew))
            self._unheard[knew] = {p for i in unheard for p in self._notices[i].prints}
        if print in self._noticed:
            return print in self._unheard[knew]
        # An erasure from before the workspace was shared has no notice, only a date.
        buried = exclusions.buried_at(self._db, "", print)
        return buried is not None and time <= buried <= self._share.joined_at

    def _scrub(self, stamp: str, time: datetime, text: str) -> str:
        held = self._erased.phrases_in(text)
        barred = [p for p in held if self._bars(stamp, time, tombstones.of_phrase(p))]
        return cut_out(text, phrase_spans(text, barred)) if barred else text

    def message(self, line: Line) -> StoredMessage:
        message: StoredMessage = line.item
        if not self._is_needed:
            return message
        scrub = partial(self._scrub, line.version.stamps["said"], message.time)
        if (text := scrub(message.text)) != message.text:
            message = tombstones.with_text(message, ERASED if is_nothing(text) else text)
            message = replace(message, status="erased") if is_nothing(text) else message
        return message

    def is_erased_whole(self, line: Line) -> bool:
        if not self._is_needed or line.type != "memory" or not line.record:
            return False
        text, stamp = line.record["text"], line.version.stamps["wording"]
        time = moment(line.record["updated_at"])
        left = self._scrub(stamp, time, text)
        is_emptied = left != text and is_nothing(left)
        return is_emptied or self._bars(stamp, time, tombstones.of_said(text))

    def parts(self, line: Line) -> Parts:
        values = parts.split(line.type, line.record)
        if not self._is_needed or not line.record:
            return values
        if not self._erased.phrases_in(flat_json(to_json(line.record))):
            return values
        given = line.record.get("updated_at") or line.record.get("time")
        time = moment(given) if given else self._share.joined_at
        kept = {}
        for part in values:
            scrub = partial(self._scrub, line.version.stamps[part], time)
            if part.startswith(parts.HISTORY):
                version = _scrubbed(line.type, values[part][line.type], scrub)
                kept[part] = values[part] | {line.type: version}
            else:
                kept[part] = parts.split(line.type, _scrubbed(line.type, line.record, scrub))[part]
        return kept


def _scrubbed(type: str, record: Plain, scrub: Callable[[str], str]) -> Plain | None:
    new: Plain
    if type == "memory":
        new = to_plain(tombstones.scrubbed_memory(from_plain(Memory, record), scrub))
    elif type == "task":
        new = to_plain(tombstones.scrubbed_task(from_plain(Task, record), scrub))
    elif type == "session":
        files = [path for path in record["files"] if scrub(path) == path]
        new = record | {"branch": scrub(record["branch"]), "files": files}
    elif type == "link":
        new = record if scrub(record["kind"]) == record["kind"] else record | {"kind": "related"}
    else:
        stated = flat_json(record["arguments"])
        return record if scrub(stated) == stated else None
    return new
