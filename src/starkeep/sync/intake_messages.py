"""Taking in messages, and what is known of their sessions."""

from collections import defaultdict
from dataclasses import replace

from starkeep.domain.clock import EPOCH
from starkeep.domain.messages import AGED_OUT, SessionDetails, StoredMessage
from starkeep.domain.receipts import GLIMPSED, Receipt
from starkeep.forgetting.forget import mark_message
from starkeep.forgetting.revoke import revoke
from starkeep.memory import exposure, recording
from starkeep.memory.cleaning import clean
from starkeep.memory.recording import Prepared, Tally
from starkeep.store import erasing, exclusions, exporting, messages, receipts, sessions, syncing
from starkeep.store.database import Database
from starkeep.store.syncing import ALIAS, Entry
from starkeep.sync import echoes, parts, stand_ins
from starkeep.sync.intake import Intake
from starkeep.sync.ledger import CLASH
from starkeep.sync.lines import Line
from starkeep.sync.merging import Merge, is_cut_of, lost_spans
from starkeep.sync.parts import Plain
from starkeep.sync.scanning import session_entry
from starkeep.text.erasing import ERASED

Analysed = dict[StoredMessage, Prepared]


def analysed(db: Database, lines: list[Line]) -> Analysed:
    """The slow work on new messages, done before the lock is taken."""
    said = [line for line in lines if line.type == "message"]
    known = syncing.by_keys(db, [line.version.key for line in said])
    new = (line.item for line in said if line.version.key not in known)
    return {message: recording.prepare_stored(message) for message in new}


def take_messages(intake: Intake, lines: list[Line], ready: Analysed) -> None:
    db, sent = intake.db, [(line, intake.vetting.message(line)) for line in lines]
    by_key = _entries(db, [k for x in lines for k in (x.version.key, *x.version.aliases)])
    clashing = _match_twins(intake, [m for _, m in sent if m.id not in by_key], by_key)
    current = intake.book.current(list({e.key: e for e in by_key.values()}.values()))
    merges, new = [], []
    for line, message in sent:
        keys = (line.version.key, *line.version.aliases)
        own = {e.key: e for k in keys if (e := by_key.get(k)) and e.key in current}
        for entry in own.values():
            _note_aliases(db, entry, keys)
            if merge := _merge(intake, entry, current[entry.key] or {}, line, message):
                # Memories name it by this machine's key, so that must reach the folder.
                merge.is_theirs &= entry.key in keys
                merges.append(merge)
        if not own:
            entry = by_key.get(message.id) or Entry(message.id, intake.home, "message", "")
            entry.local_id, entry.workspace_id = message.id, intake.home
            _note_aliases(db, entry, keys)
            merges.append(_first_sight(entry, line, message))
            item = ready.get(message) or recording.prepare_stored(message)
            host_id = message.message_id + (CLASH + message.id) * (message.id in clashing)
            placed = replace(item.message, workspace_id=intake.home, message_id=host_id)
            new.append(item._replace(message=placed))
    intake.erase()
    if new:
        tally = Tally()
        recording.record(intake.writing, new, tally, vetted=True)
        intake.counts.skipped += tally.reasons
    stored = messages.by_ids(db, [merge.entry.local_id for merge in merges])
    places = {message.id: key for key, message in stored.items()}
    for merge in merges:
        if (key := places.get(merge.entry.local_id)) is None:
            merge.entry.local_id, merge.values = "", merge.mine
        else:
            merge.entry.place = key
            _set_status(intake, key, stored[key], merge)
    intake.done(merges)


def _entries(db: Database, keys: list[str]) -> dict[str, Entry]:
    """An alias leads to the entry of the message that it names."""
    found = syncing.by_keys(db, keys)
    named = syncing.by_local_ids(db, [e.local_id for e in found.values() if e.type == ALIAS])
    named |= {entry.local_id: entry for entry in found.values() if entry.type == "message"}
    own = {key: named.get(e.local_id) if e.type == ALIAS else e for key, e in found.items()}
    return {key: entry for key, entry in own.items() if entry and entry.type == "message"}


def _note_aliases(db: Database, entry: Entry, keys: tuple[str, ...]) -> None:
    if new := [key for key in keys if key not in (entry.key, *entry.aliases)]:
        entry.aliases += new
        # Once it is cut, only these tell the other machine which of its messages it is.
        entry.unsent |= bool(entry.cuts)
        free = set(new) - syncing.by_keys(db, new).keys()
        aliases = [Entry(key, entry.workspace_id, ALIAS, entry.local_id) for key in free]
        syncing.put_entries(db, [entry, *aliases])


def _match_twins(intake: Intake, said: list[StoredMessage], by_key: dict[str, Entry]) -> set[str]:
    """Two machines may have read one log. Returns the keys of those that only share an id."""
    db, by_session, clashing = intake.db, defaultdict(list), set()
    for message in said:
        by_session[message.session].append(message)
    for name, own in by_session.items():
        cursor = sessions.find(db, intake.home, name)
        ids = [message.message_id for message in own]
        marks = exporting.marks_in_session(db, cursor.number, ids) if cursor else {}
        local_ids = [mark[0] for mark in marks.values()]
        twins = {twin.message_id: twin for twin in messages.by_ids(db, local_ids).values()}
        entries = syncing.by_local_ids(db, local_ids) | {e.local_id: e for e in by_key.values()}
        taken = set(twins)
        for message in own:
            twin = twins.get(message.message_id)
            if twin and (twin.hash == message.hash or _is_same_but_cut(twin, message)):
                first = Entry(message.id, intake.home, "message", twin.id)
                by_key[message.id] = entries.setdefault(twin.id, first)
            elif message.message_id in taken:
                clashing.add(message.id)
            taken.add(message.message_id)
        unmatched = [m for m in own if m.id not in by_key and m.id not in clashing]
        pairs = stand_ins.paired(intake, cursor.number, unmatched) if cursor else []
        entries = syncing.by_local_ids(db, [twin.id for _, twin, _ in pairs]) | entries
        for message, twin, aliases in pairs:
            first = Entry(message.id, intake.home, "message", twin.id)
            by_key[message.id] = entries.setdefault(twin.id, first)
            _note_aliases(db, by_key[message.id], aliases)
        if cursor and (cut := [m for m in own if m.message_id == m.id and ERASED in m.text]):
            _match_cut(db, cursor.number, cut, by_key)
    return clashing


def _match_cut(
    db: Database, session: int, cut: list[StoredMessage], by_key: dict[str, Entry]
) -> None:
    """These come without the host's id. A twin was recorded here, at the very same time."""
    times, matched = {message.time for message in cut}, {e.local_id for e in by_key.values()}
    said = [m for _, m in messages.of_session(db, session) if m.time in times]
    entries = syncing.by_local_ids(db, [m.id for m in said if m.id not in matched])
    # What came from another machine has its key as its id.
    free = [m for m in said if (e := entries.get(m.id)) and e.key != m.id and not e.aliases]
    for message in cut:
        twins = [m for m in free if m.time == message.time and _is_same_but_cut(m, message)]
        if len(twins) == 1:
            by_key[message.id] = entries[twins[0].id]


def _is_same_but_cut(one: StoredMessage, other: StoredMessage) -> bool:
    is_cut = is_cut_of(one.text, other.text) or is_cut_of(other.text, one.text)
    return one.speaker == other.speaker and is_cut


def _first_sight(entry: Entry, line: Line, message: StoredMessage) -> Merge:
    merge = Merge(entry, {}, line, parts.split("message", line.record))
    if message.hash != merge.values["said"]["hash"]:
        entry.cut()
        merge.is_theirs = False
    return merge


def _merge(
    intake: Intake, entry: Entry, mine: Plain, line: Line, message: StoredMessage
) -> Merge | None:
    """The text needs no stamp: whatever either side has lost goes."""
    if set(line.version.cuts) < set(entry.cuts):
        return None
    merge = Merge(entry, parts.split("message", mine), line, parts.split("message", line.record))
    text, sent = mine["text"], (line.record or {})["text"]
    if mine["hash"] == message.hash == merge.theirs["said"]["hash"] or text == AGED_OUT:
        return merge
    is_unknown = sent == AGED_OUT and merge.is_cut
    if lost := [(0, len(text))] if is_unknown else lost_spans(text, message.text):
        [key] = messages.by_ids(intake.db, [entry.local_id])
        intake.reach.cuts[key] += lost
        merge.is_news = True
        if not merge.is_cut:
            entry.cut()
            merge.is_theirs = False
    if sent != AGED_OUT and (message.text != sent or lost_spans(sent, text)):
        if set(entry.cuts) <= set(line.version.cuts):
            entry.cut()
        merge.is_news, merge.is_theirs = True, False
    return merge


def _set_status(intake: Intake, key: int, message: StoredMessage, merge: Merge) -> None:
    status = merge.values["status"]["status"] if merge.values else message.status
    if message.status == "erased":
        merge.overrule("status", {"status": "erased"}, intake.knew)
    elif status == "revoked" != message.status:
        revoke(intake.writing, message.id)
    elif status not in (message.status, "erased"):
        witnesses = mark_message(intake.writing, key, message, status)
        exposure.fence_if_policy_says(intake.db, witnesses)
    elif not merge.mine and status != "active":
        echoes.hide_message(intake.db, message, exposure.witnesses(intake.db, [message.id], [key]))


def take_session(intake: Intake, line: Line) -> None:
    db, sent = intake.db, line.record or {}
    if not sessions.find(db, intake.home, sent["name"]) and exclusions.off_periods(db, intake.home):
        return
    entry = intake.entry(line, session_entry(intake.share, sent["name"]).local_id)
    is_new, mine = not entry.stamps, intake.book.current([entry]).get(entry.key)
    # Its messages have just made it, and that is no edit of this machine's.
    if is_new and mine and not any(mine[name] for name in ("host", "branch", "files", "saw")):
        mine = None
    merge = intake.merge(entry, parts.split("session", mine) if mine else {}, line)
    if not merge:
        return
    for name in ("saw",) if merge.is_cut else ("saw", "files"):
        merge.widen(name, merge.united(name))
    for name in ("host", "branch") if mine else ():
        if not merge.values[name][name]:
            merge.widen(name, merge.sides(name)[1][name])
    if merge.needs_storing:
        _store_session(intake, merge, parts.joined(sent, merge.values), mine)
    intake.done([merge])


def _store_session(intake: Intake, merge: Merge, merged: Plain, mine: Plain | None) -> None:
    db, branch = intake.db, clean(merged["branch"])
    number = sessions.ensure(db, intake.home, merged["name"]).number
    if mine and merge.is_cut:
        dropped = list(set(mine["files"]) - set(merged["files"]))
        erasing.rewrite_session(db, number, branch, dropped)
        intake.note_cut(merge)
    files = tuple(map(clean, merged["files"]))
    details = SessionDetails(merged["name"], clean(merged["host"]), branch=branch, files=files)
    sessions.describe(db, number, details)
    known, had = syncing.by_keys(db, merged["saw"]), exporting.exposures(db, number)
    ids = (known[key].local_id if key in known else key for key in merged["saw"])
    new = tuple(own_id for own_id in ids if own_id and own_id not in had)
    seen = Receipt(id="", time=EPOCH, turn="", epoch=0, size_bytes=0, glimpsed=new)
    receipts.expose(db, number, seen, GLIMPSED)
    echoes.hide_outdated(db, list(new), {number})
