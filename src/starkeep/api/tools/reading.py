"""The tools that only read."""

from typing import Any

from starkeep.api.tools.call import Call, Result, brief, only_set
from starkeep.context.quoting import day, start_of
from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.hits import Hit
from starkeep.domain.memories import Memory, chosen
from starkeep.domain.messages import ASSISTANT
from starkeep.domain.plain import to_plain
from starkeep.domain.policy import Policy
from starkeep.memory import activity, browsing, evidence
from starkeep.memory.lookup import find
from starkeep.recall.asking import ask
from starkeep.recall.survey import Filters
from starkeep.recall.withheld import as_shown
from starkeep.store import links, memories, messages, settings, states
from starkeep.text.passages import excerpt

_NOTHING = "Nothing matches. Try other words, or the other language."
_TRANSCRIPT_BYTES = 1200
_MOST_NEIGHBOURS = 20
_MOST_QUOTES = 5
_QUOTE_BYTES = 300
# What a character can cost in JSON, near enough, and what surrounds a page.
_CHARACTER_BYTES = 3
_FRAME_BYTES = 320


def _bounded(call: Call, name: str, default: int, most: int) -> int:
    value: int = call.get(name, default)
    if not 1 <= value <= most:
        raise InvalidInputError(f"`{name}` is from 1 to {most}.")
    return value


def search(call: Call) -> Result:
    kind = chosen(kind=call.get("kind")).get("kind", "")
    filters = Filters(moment(call.get("before")) if call.get("before") else None, kind)
    limit, now = _bounded(call, "limit", 8, 50), call.writing.now
    hits = ask(
        call.writing.library,
        [call.reader],
        call.get("query", ""),
        limit,
        now,
        filters,
        call.get("file", ""),
    )
    if call.get("query"):
        activity.reinforce(call.writing, [hit.id for hit in hits])
    linked = links.touching(call.db, [hit.id for hit in hits if hit.links])
    named = [link.other(own) for own, some in linked.items() for link in some]
    shown = [m.id for m in memories.by_ids(call.db, named).values() if call.reader.may_read(m)]
    data = {"hits": [_hit(call, hit) for hit in hits]} | only_set(note="" if hits else _NOTHING)
    return Result(data, [hit.id for hit in hits], shown, "hits")


def _hit(call: Call, hit: Hit) -> dict[str, Any]:
    return {
        "id": hit.id,
        "date": day(hit.time, call.writing.now.tzinfo),
        "text": hit.text,
    } | only_set(
        title=hit.title,
        speaker=hit.speaker,
        session=hit.session,
        kind=hit.kind,
        tags=hit.tags,
        pinned=hit.pinned,
        todo=hit.todo,
        unverified=hit.unverified,
        since_changed_by=hit.later,
        conflicts=hit.conflicts,
        links=hit.links,
        why=hit.why.summary,
    )


def read(call: Call) -> Result:
    found, offset = find(call.db, call.reader, call.get("id")), call.get("offset", 0)
    most_chars = max(1, (call.room_bytes - _FRAME_BYTES) // _CHARACTER_BYTES)
    if isinstance(found, Memory):
        return _read_memory(call, found, offset, most_chars)
    page = evidence.read(call.db, call.reader, found[1].id, offset, most_chars)
    return Result(to_plain(page), glimpsed=[page.id])


def _read_memory(call: Call, memory: Memory, offset: int, most_chars: int) -> Result:
    db, reader = call.db, call.reader
    if not 0 <= offset <= len(memory.text):
        raise InvalidInputError(f"The offset must be from 0 to {len(memory.text):,}.")
    stop = offset + min(most_chars, settings.current(db, reader.workspace_id, Policy).source_chars)
    own_links = links.touching(db, [memory.id])[memory.id]
    others = memories.by_ids(db, [link.other(memory.id) for link in own_links])
    neighbours = [
        brief(other) | {"link": link.kind}
        for link in own_links
        if reader.may_read(other := others[link.other(memory.id)])
    ][:_MOST_NEIGHBOURS]
    quotes = {q.message: q for q in memory.quotes if not q.withdrawn}
    said = messages.by_ids(db, list(quotes)[-_MOST_QUOTES:])
    cited = [
        {
            "id": m.id,
            "speaker": m.speaker,
            "quote": start_of(excerpt(text[quotes[m.id].start : quotes[m.id].stop]), _QUOTE_BYTES),
        }
        for key, text in as_shown(db, reader, said).items()
        if (m := said[key])
    ]
    activity.note_reading(call.writing, memory)
    data = {
        "id": memory.id,
        "date": day(memory.updated_at, call.writing.now.tzinfo),
        "text": memory.text[offset:stop],
        "next_offset": stop if stop < len(memory.text) else None,
        "kind": memory.kind,
        "layer": memory.layer,
        "scope": memory.scope,
        "revision": memory.revision,
    } | only_set(
        title=memory.title,
        tags=memory.tags,
        pinned=memory.pinned,
        todo=memory.todo,
        unverified=memory.unverified,
        claims=memory.claims,
        valid_to=memory.valid_to,
        evidence=cited,
        neighbours=neighbours,
    )
    seen = [memory.id, *(item["id"] for item in (*neighbours, *cited))]
    return Result(data, [memory.id] * (not offset and stop >= len(memory.text)), seen, "neighbours")


def stats(call: Call) -> Result:
    reader = call.reader
    counted = to_plain(browsing.stats(call.db, reader, [], call.writing.now))
    del counted["store"], counted["sessions"]
    return Result(
        counted | {"messages": messages.count_heard(call.db, reader.workspace_id, reader.session)}
    )


def transcript(call: Call) -> Result:
    db, reader = call.db, call.reader
    if name := call.get("session"):
        wanted = [states.get(db, reader.workspace_id, name)]
    else:
        wanted = [
            s for s in states.of_task(db, reader.task) if s.name != reader.session and s.positions
        ]
    if not wanted or not wanted[0].number:
        raise NotFoundError("There is no such earlier session. Take `session` from a search hit.")
    served = wanted[0]
    first = messages.key_of(served.number, 0)
    before = max(0, min(call.get("before", served.positions + 1), served.positions + 1))
    said = messages.before(db, first + before, _bounded(call, "limit", 10, 30))
    shown = [
        {"id": said[key].id, "position": key - first, "speaker": said[key].speaker}
        | {"text": start_of(excerpt(text), _TRANSCRIPT_BYTES)}
        | only_set(unverified=said[key].speaker == ASSISTANT)
        for key, text in as_shown(db, reader, said).items()
        # Behind a fence, anything that the assistant said may rest on what was withdrawn.
        if not (served.state.fence and said[key].speaker == ASSISTANT)
    ]
    oldest = min(said, default=first) - first
    data = {
        "session": served.name,
        "next_before": oldest if oldest > 1 else None,
        "latest_first": shown,
    }
    return Result(data, glimpsed=[str(item["id"]) for item in shown], droppable="latest_first")
