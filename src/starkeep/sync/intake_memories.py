"""Taking in memories and links. Where two machines disagree, both sides stay."""

from dataclasses import replace
from operator import itemgetter

from starkeep.domain.ids import derived_id
from starkeep.domain.memories import CONFLICTS, MAX_TAGS, Link, Memory, Revision
from starkeep.domain.plain import from_plain
from starkeep.domain.workspaces import Tombstone
from starkeep.forgetting.forget import ACTIVE, FORGOTTEN, set_status
from starkeep.forgetting.revoke import SAW_REVOKED
from starkeep.memory import exposure, saving
from starkeep.memory.cleaning import clean_memory, clean_tags
from starkeep.memory.recording import SAID_WHILE_OFF
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.writing import Writing
from starkeep.recall.shelving import shelve_memory
from starkeep.store import erasing, exclusions, links, memories, messages, syncing
from starkeep.store.database import Database
from starkeep.sync import echoes, parts
from starkeep.sync.intake import Intake
from starkeep.sync.ledger import MERGED
from starkeep.sync.lines import Line
from starkeep.sync.merging import Merge
from starkeep.sync.naming import cited
from starkeep.sync.parts import WHOLE, Parts, Plain
from starkeep.sync.scanning import link_key

_words = itemgetter("title", "text")
_KEPT_SIDE = "kept from a conflict"
_OUT_OF_RECALL = ("archived", FORGOTTEN, "quarantined")


def take_memory(intake: Intake, line: Line) -> None:
    db, entry = intake.db, intake.entry(line, line.version.key)
    stored, mine = memories.get(db, entry.key), intake.book.current([entry]).get(entry.key)
    if stored and not mine:
        return
    is_barred = not stored and (
        intake.book.is_erased(entry) or intake.vetting.is_erased_whole(line)
    )
    if line.record is None or is_barred:
        intake.reach.memories |= {stored.id: stored} if stored else {}
        intake.bury(entry, line)
        return
    intake.require(cited("memory", line.record))
    if not stored and _rests_on_refused(intake, line.record):
        intake.counts.skipped[SAID_WHILE_OFF] += 1
        syncing.put_entries(db, [entry])
        return
    merge = intake.merge(entry, parts.split("memory", mine) if mine else {}, line)
    if not merge:
        return
    if mine:
        merge.widen("tags", {"tags": merge.united("tags")["tags"][:MAX_TAGS]})
        merge.widen("quotes", {"quotes": _united_quotes(merge)})
    if not merge.needs_storing:
        return
    losers, rivals = (_losers(merge), _rival_successors(merge)) if mine else ([], [])
    marks = _marks_left_behind(merge) if mine else None
    if losers or rivals or marks:
        intake.require([successor] if (successor := line.record["successor"]) else [])
    _quarantine_if_revoked(intake, merge)
    memory = _store(intake, merge, mine, stored)
    intake.done([merge])
    for side in losers:
        _keep_side(intake, merge, side, memory)
    if rivals:
        _flag(intake, *rivals)
    if marks:
        _pass_on(intake.writing, memory, *marks)
    _break_cycle(intake, memory)
    if not stored:
        _meet_namesakes(intake, memory)


def _rests_on_refused(intake: Intake, record: Plain) -> bool:
    sources = syncing.by_keys(intake.db, cited("memory", record)).values()
    return record["source"] in ("auto", "tool") and any(not e.local_id for e in sources)


def _losers(merge: Merge) -> list[Parts]:
    """The sides whose words would leave recall though no one chose that."""
    final = merge.values
    return [
        side
        for side in (merge.mine, merge.theirs)
        if not side["status"]["successor"] and merge.is_unseen(side, "wording", _words)
        if final["status"]["successor"] or _words(side["wording"]) != _words(final["wording"])
    ]


def _rival_successors(merge: Merge) -> list[str]:
    """Each machine replaced it with a memory of its own."""
    ids = [side["status"]["successor"] for side in (merge.mine, merge.theirs)]
    loser = merge.sides("status")[1]
    is_split = all(ids) and ids[0] != ids[1]
    return ids if is_split and merge.is_unseen(loser, "status", itemgetter("successor")) else []


def _marks_left_behind(merge: Merge) -> tuple[tuple[str, ...], bool] | None:
    """The tags and pin that it got here while another machine merged it away.

    Only a machine that wrote its version looks: any other may be reading the past.
    """
    mine, final = (parts.joined({}, side) for side in (merge.mine, merge.values))
    is_own = merge.was_unsent or not merge.entry.carrier
    if not is_own or (mine["status"], final["status"]) != (ACTIVE, "merged"):
        return None
    taken = [past["memory"] for past in final["history"] if past["action"] == "absorbed"]
    seen = {tag for version in taken for tag in version["tags"]}
    tags = tuple(tag for tag in final["tags"] if tag in mine["tags"] and tag not in seen)
    pinned = mine["pinned"] and final["pinned"] and not any(v["pinned"] for v in taken)
    return (tags, pinned) if tags or pinned else None


def _pass_on(writing: Writing, memory: Memory, tags: tuple[str, ...], pinned: bool) -> None:
    heir = _succession(writing.db, memory)[-1]
    united = clean_tags(heir.tags + tags)[:MAX_TAGS]
    writing.revise(heir, "updated", tags=united, pinned=heir.pinned or pinned)


def _united_quotes(merge: Merge) -> list[Plain]:
    """Those of the side whose words stay lead, as the other's may support other words."""
    is_alike = _words(merge.mine["wording"]) == _words(merge.theirs["wording"])
    lead, other = merge.sides("quotes" if is_alike else "wording")
    quotes: list[Plain] = lead["quotes"]["quotes"]
    if merge.values["status"]["status"] == "merged":
        return list(merge.values["quotes"]["quotes"])
    had = {quote["message"] for quote in quotes}
    return quotes + [
        quote | {"withdrawn": quote["withdrawn"] or not is_alike}
        for quote in other["quotes"]["quotes"]
        if quote["message"] not in had and not (merge.is_cut and other is merge.mine)
    ]


def _quarantine_if_revoked(intake: Intake, merge: Merge) -> None:
    keys = [q["message"] for q in merge.values["quotes"]["quotes"] if not q["withdrawn"]]
    ids = [entry.local_id for entry in syncing.by_keys(intake.db, keys).values()]
    if ids and any(m.status == "revoked" for m in messages.by_ids(intake.db, ids).values()):
        merge.overrule("status", merge.values["status"] | {"status": "quarantined"}, intake.knew)


def _with_sound_quotes(intake: Intake, memory: Memory, stored: Memory | None) -> Memory:
    """Erasing may have shortened a message. Quotes from other workspaces did not travel."""
    ids = [quote.message for version in filter(None, (memory, stored)) for quote in version.quotes]
    said = {m.id: m for m in messages.by_ids(intake.db, ids).values()} if ids else {}
    quotes = [
        replace(q, start=min(q.start, len(source.text)), stop=min(q.stop, len(source.text)))
        for q in memory.quotes
        if (source := said.get(q.message)) and source.status != "erased"
    ]
    quotes += [
        replace(q, withdrawn=q.withdrawn or stored.text != memory.text)
        for q in (stored.quotes if stored else ())
        if stored and said[q.message].workspace_id != stored.workspace_id
    ]
    return replace(memory, quotes=tuple(dict.fromkeys(quotes)))


def _revision(plain: Plain) -> Revision:
    revision = from_plain(Revision, plain)
    return replace(revision, memory=clean_memory(revision.memory))


def _store(intake: Intake, merge: Merge, mine: Plain | None, stored: Memory | None) -> Memory:
    db, (record, new, rewritten) = intake.db, intake.localised(merge, mine)
    memory = _with_sound_quotes(intake, clean_memory(from_plain(Memory, record)), stored)
    action = _action(stored, memory)
    for revision in rewritten:
        erasing.rewrite_revision(db, _revision(revision))
    if stored and (merge.rewrites_history or (merge.is_cut and stored.text != memory.text)):
        stored = _cut(intake, stored, memory)
        intake.note_cut(merge)
    writing = intake.book.writing(memory.workspace_id)
    memory = writing.put(memory, action, stored, tuple(map(_revision, new)))
    if not stored or len(new) > 1:
        echoes.hide_memory(db, memory)
    if memory.status != (stored.status if stored else ACTIVE):
        _follow_status(writing, memory, stored)
    return memory


def _cut(intake: Intake, stored: Memory, memory: Memory) -> Memory:
    """Not as an edit, which would keep the erased words as a withdrawal."""
    kept = {n: getattr(stored, n) for n in ("status", "successor", "scope", "targets", "revision")}
    cut = replace(memory, workspace_id=stored.workspace_id, **kept)
    memories.put(intake.db, cut)
    shelve_memory(intake.db, cut, stored)
    for revision in memories.revisions(intake.db, stored.id):
        if revision.action == MERGED:
            shown = replace(cut, revision=revision.memory.revision, quotes=())
            erasing.rewrite_revision(intake.db, replace(revision, memory=shown))
    return cut


def _action(before: Memory | None, after: Memory) -> str:
    """For the change log, from which running sessions are told."""
    if before is None:
        return "created"
    if before.status != after.status and after.status != ACTIVE:
        return after.status
    if before.status != after.status and before.text == after.text:
        return "restored"
    return saving.action_for(before, after)


def _follow_status(writing: Writing, memory: Memory, before: Memory | None) -> None:
    db, print = writing.db, memories.fingerprint(memory.text)
    home = "" if memory.scope in ("global", "selected") else memory.workspace_id
    if memory.status == FORGOTTEN:
        exclusions.bury(db, Tombstone(home, print, max(writing.now, memory.updated_at)))
    elif memory.status == "quarantined" and before:
        exposure.fence(db, exposure.witnesses_of(db, before), SAW_REVOKED)
    elif before and before.status == FORGOTTEN:
        exclusions.unbury(db, home, memories.fingerprint(before.text))


def _keep_side(intake: Intake, merge: Merge, side: Parts, memory: Memory) -> None:
    """As a memory of its own, under an id that any machine that sees the conflict would give."""
    db, own_id = intake.db, derived_id("m", memory.id, merge.stamp_of(side, "wording"))
    if memories.get(db, own_id) or Tombstones(db, "").has_id(own_id):
        return
    shared: Plain = parts.joined(merge.line.record or {}, side) | {"history": []}
    lost = from_plain(Memory, intake.book.naming.local("memory", shared, memory.workspace_id))
    copy = replace(
        lost,
        id=own_id,
        revision=1,
        scope=memory.scope,
        targets=memory.targets,
        status=memory.status if memory.status in _OUT_OF_RECALL else lost.status,
    )
    writing = replace(intake.book.writing(memory.workspace_id), now=copy.updated_at)
    writing.put(_with_sound_quotes(intake, copy, None), _KEPT_SIDE)
    _flag(intake, own_id, memory.successor or memory.id)


def _flag(intake: Intake, one: str, other: str) -> None:
    """Unless the owner has already settled it."""
    db = intake.db
    pair = list(memories.by_ids(db, [one, other]).values())
    if len(pair) < 2 or _words_of(pair[0]) == _words_of(pair[1]):
        return
    had = links.between(db, one, other)
    if had and (had.kind == CONFLICTS or not had.automatic):
        return
    intake.writing.link(Link(min(one, other), max(one, other), CONFLICTS, 0.9))
    intake.counts.conflicts += all(memory.status == ACTIVE for memory in pair)


def _words_of(memory: Memory) -> tuple[str, str]:
    return memory.title, memory.text


def _succession(db: Database, memory: Memory) -> list[Memory]:
    """The memory, then each that took the last one's place."""
    chain = {memory.id: memory}
    last: Memory | None = memory
    while last and last.successor and last.successor not in chain:
        if last := memories.get(db, last.successor):
            chain[last.id] = last
    return list(chain.values())


def _break_cycle(intake: Intake, memory: Memory) -> None:
    """Machines that settled one conflict in opposite ways would have retired both sides."""
    chain = _succession(intake.db, memory)
    if chain[-1].successor == memory.id:
        for member in chain:
            status = member.status if member.status in _OUT_OF_RECALL else ACTIVE
            intake.writing.revise(member, "restored", status=status, successor="")
        _flag(intake, memory.id, memory.successor)


def _meet_namesakes(intake: Intake, memory: Memory) -> None:
    """Do what saving would have done, had both been saved on one machine.

    That is left to a machine that wrote one of them: any other may be reading their past.
    """
    db = intake.db
    if memory.status not in (ACTIVE, FORGOTTEN):
        return
    others = [*memories.with_text(db, memory.text), *memories.with_title(db, memory.title)]
    for other in {other.id: other for other in others if other.id != memory.id}.values():
        place = ("workspace_id", "scope", "targets", "valid_from", "valid_to")
        is_own = not any(entry.carrier for entry in syncing.by_keys(db, [other.id]).values())
        if not is_own or any(getattr(other, name) != getattr(memory, name) for name in place):
            continue
        # A kept side can arrive while the memory that it lost to still has its words here.
        origins = {memories.revisions(db, m.id)[0].action for m in (memory, other)}
        if _KEPT_SIDE in origins:
            continue
        statuses, is_twin = {memory.status, other.status}, _words_of(other) == _words_of(memory)
        if is_twin and statuses == {ACTIVE}:
            _join(intake.writing, *sorted((memory, other), key=lambda m: (m.created_at, m.id)))
            return
        is_same_saying = other.created_at == memory.created_at and memory.source == "auto"
        if is_twin and is_same_saying and statuses == {ACTIVE, FORGOTTEN}:
            set_status(intake.writing, [memory.id, other.id], FORGOTTEN)
            return
        # The passages of an imported file share the heading that they stood under.
        is_namesake = memory.title and other.title == memory.title and "imported" not in origins
        if statuses == {ACTIVE} and is_namesake:
            _flag(intake, memory.id, other.id)


def _join(writing: Writing, older: Memory, newer: Memory) -> None:
    """The newer stays: it may have been saved because the older was forgotten elsewhere."""
    writing.revise(
        newer,
        "repeated",
        tags=clean_tags(newer.tags + older.tags)[:MAX_TAGS],
        pinned=newer.pinned or older.pinned,
        unverified=newer.unverified and older.unverified,
        quotes=tuple(dict.fromkeys(newer.quotes + older.quotes)),
    )
    writing.revise(older, "absorbed", status="merged", successor=newer.id, quotes=())
    for link in links.touching(writing.db, [older.id])[older.id]:
        writing.unlink(link.source, link.target)
        if link.other(older.id) != newer.id:
            writing.link(link.moved(older.id, newer.id))


def take_link(intake: Intake, line: Line) -> None:
    db, sent = intake.db, line.record
    ends = [sent["source"], sent["target"]] if sent else []
    entry = intake.entry(line, " ".join(ends))
    if sent:
        homes = set(map(intake.book.naming.home_of, sent["workspaces"]))
        if link_key(*ends) != entry.key or not homes <= intake.book.shares.keys():
            return
        intake.require(ends)
        found = memories.by_ids(db, ends).values()
        if sum(memory.workspace_id in intake.book.shares for memory in found) < 2:
            return
        entry.local_id = " ".join(ends)
    current = intake.book.current([entry])
    mine = current.get(entry.key)
    merge = intake.merge(entry, {WHOLE: mine} if current else {}, line)
    if not merge or not merge.is_news:
        return
    if (merged := merge.values[WHOLE]) != mine:
        if mine:
            intake.writing.unlink(mine["source"], mine["target"])
        if merged:
            intake.writing.link(link := from_plain(Link, merged))
            if link.kind == CONFLICTS and not (mine and mine["kind"] == CONFLICTS):
                pair = memories.by_ids(db, [link.source, link.target]).values()
                intake.counts.conflicts += all(memory.status == ACTIVE for memory in pair)
        if mine and merge.is_cut:
            intake.note_cut(merge)
    intake.done([merge])
