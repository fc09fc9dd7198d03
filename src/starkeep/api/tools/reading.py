"""The tools that only read."""

from collections.abc import Callable
from typing import Any

from starkeep.api.tools.call import Call, Result, brief, json_bytes, only_set
from starkeep.context.quoting import day, start_of
from starkeep.domain.clock import moment
from starkeep.domain.errors import BudgetExhaustedError, InvalidInputError, NotFoundError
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
from starkeep.store import links, memories, messages, sessions, settings, states
from starkeep.text.passages import excerpt

_NOTHING = "Nothing matches. Try other words, or the other language."
_TRANSCRIPT_BYTES = 1200
_MOST_NEIGHBOURS = 20
_MOST_QUOTES = 5
_QUOTE_BYTES = 300


def _bounded(call: Call, name: str, default: int, most: int) -> int:
    value: int = call.get(name, default)
    if not 1 <= value <= most:
        raise InvalidInputError(f"Give a `{name}` from 1 to {most}.")
    return value


def search(call: Call) -> Result:
    kind = chosen(kind=call.get("kind")).get("kind", "")
    before = moment(call.get("before")) if call.get("before") else None
    filters = Filters(before, kind, own=_this_turn(call))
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
    data = {"hits": [_hit(call, hit) for hit in hits]} | only_set(note="" if hits else _NOTHING)
    result = Result(data, [hit.id for hit in hits], droppable="hits")
    result.fit(call.room_bytes)
    if call.get("query"):
        activity.reinforce(call.writing, result.given)
    # A hit names its neighbours, and the memory that led to it.
    linked = links.touching(call.db, [h.id for h in hits if h.links and h.id in result.given])
    named = [link.other(own) for own, some in linked.items() for link in some]
    named += [hit.why.via for hit in hits if hit.why.via and hit.id in result.given]
    others = memories.by_ids(call.db, named).values()
    result.glimpsed = [memory.id for memory in others if call.reader.may_read(memory)]
    return result


def _this_turn(call: Call) -> range:
    """The prompt that led to a search shares its words, and the model has it already."""
    where = (call.db, call.reader.workspace_id, call.reader.session)
    cursor = sessions.find(*where)
    if not cursor or not cursor.asked:
        return range(0)
    first = max(cursor.asked, states.get(*where).state.compacted_at + 1)
    return range(*(messages.key_of(cursor.number, n) for n in (first, cursor.positions + 1)))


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
        layer="" if hit.layer == "memory" else hit.layer,
        tags=hit.tags,
        pinned=hit.pinned,
        todo=hit.todo,
        unverified=hit.unverified,
        since_changed_by=hit.later,
        conflicts=hit.conflicts,
        links=hit.links,
        why=hit.why.summary,
        degraded=hit.degraded,
    )


def read(call: Call) -> Result:
    found, offset = find(call.db, call.reader, call.get("id")), call.get("offset", 0)
    if isinstance(found, Memory):
        result = _largest_page(call, lambda chars: _read_memory(call, found, offset, chars))
        activity.note_reading(call.writing, found)
        return result

    def page(chars: int) -> Result:
        read = evidence.read(call.db, call.reader, found[1].id, offset, chars)
        return Result(to_plain(read), glimpsed=[read.id])

    return _largest_page(call, page)


def _largest_page(call: Call, page: Callable[[int], Result]) -> Result:
    """A character costs from one to six bytes in JSON, so each page is measured."""
    chars = settings.current(call.db, call.reader.workspace_id, Policy).source_chars
    while chars:
        result = page(chars)
        result.fit(call.room_bytes)
        if json_bytes(result.data) <= call.room_bytes:
            return result
        chars = chars * 2 // 3
    raise BudgetExhaustedError("This turn has too few bytes left for that. Read it next turn.")


def _read_memory(call: Call, memory: Memory, offset: int, chars: int) -> Result:
    db, reader = call.db, call.reader
    if not 0 <= offset <= len(memory.text):
        raise InvalidInputError(f"Give an offset from 0 to {len(memory.text):,}.")
    stop = offset + chars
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
    data: dict[str, Any] = {
        "session": served.name,
        "next_before": oldest if oldest > 1 else None,
        "latest_first": shown,
    }
    count = len(shown)
    result = Result(data, glimpsed=[str(item["id"]) for item in shown], droppable="latest_first")
    # Less room, as the next page's number may grow by some digits.
    result.fit(call.room_bytes - len(str(before)))
    if len(shown) < count:
        data["next_before"] = shown[-1]["position"] if shown else before
    return result
