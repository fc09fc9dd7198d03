"""What each recent turn was given and what was saved from it, in words that may still be shown.

Text comes from the records as they are now, never from a receipt's copy.
"""

import re
from dataclasses import field, replace
from datetime import datetime
from functools import cache, partial

from starkeep.context.prompts import Prompt
from starkeep.domain.hits import Hit
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.receipts import Receipt
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory.capture import statements_in
from starkeep.recall.withheld import as_shown
from starkeep.store import distillations, memories, messages, receipts, states, tasks, turns
from starkeep.store.database import Database
from starkeep.store.memories import Quoted
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.store.states import Served
from starkeep.text.passages import byte_size, excerpt
from starkeep.text.terms import fold

_SHOWN_CHARS = 200
_RECEIPTS_A_TURN = 60
_RULES = {
    "remember": "asked to remember it",
    "pointer": "asked to remember what came before",
    "rule": "a standing instruction",
    "self": "said of themself",
}


@value_type
class Entry:
    id: str
    text: str
    """Its start. Empty unless the status is `active`."""
    status: str
    """A record's own, or `withheld` or `erased`."""
    by: str
    """How it was given, `standing` or `recall`, or saved: `rule`, `policy`, `tool`, `distilling`
    or `owner`."""
    why: str
    unverified: bool = False
    layer: str = ""
    """Empty unless it is a memory that may be shown."""
    words: tuple[str, ...] = ()
    """Those of its text that the prompt matched."""
    shares: dict[str, float] = field(default_factory=dict)
    """What each weight added to its score."""
    size_bytes: int = 0
    """Of its own lines in the context, where that is known."""
    speaker: str = ""
    """Like the next two, only for what was recalled."""
    time: datetime | None = None
    earlier: bool = False


@value_type
class ToolCall:
    tool: str
    time: datetime
    size_bytes: int
    shown: tuple[str, ...]


@value_type
class LoggedTurn:
    session: str
    time: datetime
    prompt: str
    """Empty at a session's start, and where the prompt was not recorded or is withheld."""
    size_bytes: int | None
    """Of its context. None for a turn that was only recorded."""
    given: list[Entry]
    saved: list[Entry]
    calls: list[ToolCall]
    distilling: str
    """What came of the call to a model, if one was made."""
    receipts: tuple[str, ...] = ()
    """Ids of those that hold its context."""


def latest_turns(
    db: Database, reader: Reader, session: str, limit: int, now: datetime
) -> list[LoggedTurn]:
    home = reader.workspace_id
    found = []
    unserved = set(turns.latest(db, home, session, limit))
    for number, own in receipts.of_latest_turns(db, home, session, limit, _RECEIPTS_A_TURN):
        asked = _asked(db, number, own)
        unserved.discard(asked)
        found.append((number, asked, own))
    found += [(asked >> SESSION_SHIFT, asked, []) for asked in sorted(unserved, reverse=True)]
    served = {s.number: s for s in states.by_numbers(db, [number for number, _, _ in found])}
    logged = [_Log(db, reader, served[n], now).turn(asked, own) for n, asked, own in found]
    return sorted(logged, key=lambda turn: turn.time, reverse=True)[:limit]


def _asked(db: Database, session: int, own: list[Receipt]) -> int:
    """The key of the turn's prompt, which a host records just before or after it is served."""
    near = dict(messages.by_message_id(db, session, own[0].turn))
    for receipt in own if not near else ():
        keys = [messages.key_of(session, receipt.position + ahead) for ahead in (0, 1)]
        for key, message in messages.at(db, keys).items():
            if Prompt(message.text, receipt.time).print == receipt.prompt:
                near[key] = message
    return next((key for key, m in near.items() if m.speaker not in (ASSISTANT, TOOL)), 0)


class _Log:
    def __init__(self, db: Database, reader: Reader, served: Served, now: datetime) -> None:
        self._db, self._session = db, served.name
        self._memory = cache(partial(memories.get, db))
        self._reader = replace(reader, session=served.name, task=served.state.task, now=now)

    def turn(self, asked: int, own: list[Receipt]) -> LoggedTurn:
        prompt = messages.at(self._db, [asked]).get(asked)
        # A retry with other text has a second receipt, and a top-up after compaction has its own.
        contexts = [receipt for receipt in own if not receipt.tool]
        call = distillations.of_turn(self._db, asked)
        saved = self._quoting(asked) if asked else {}
        for receipt in own:
            for memory_id in (receipt.given or receipt.glimpsed)[: receipt.tool == "save"]:
                saved[memory_id] = ("tool", "the model called starkeep_save")
        saved |= dict.fromkeys(call.saved if call else (), ("distilling", "a model picked it out"))
        return LoggedTurn(
            self._session,
            prompt.time if prompt else own[0].time,
            self._entry(prompt.id, "", "").text if prompt else "",
            sum(receipt.size_bytes for receipt in contexts) if contexts else None,
            list({e.id: e for receipt in contexts for e in self._given(receipt)}.values()),
            [self._entry(memory_id, *how) for memory_id, how in saved.items()],
            [
                ToolCall(r.tool, r.time, r.size_bytes, (*r.given, *r.glimpsed))
                for r in own
                if r.tool
            ],
            call.outcome if call else "",
            tuple(receipt.id for receipt in contexts),
        )

    def _given(self, receipt: Receipt) -> list[Entry]:
        hits = {hit.id: hit for hit in receipt.context.hits} if receipt.context else {}
        entries = []
        if task := tasks.get(self._db, receipt.task):
            entries.append(Entry(task.id, "", "active", "standing", "its task"))
        for record_id in dict.fromkeys((*receipt.glimpsed, *receipt.given)):
            if hit := hits.get(record_id):
                entries.append(self._entry(record_id, "recall", "", hit))
            elif receipt.context:
                why = _why_standing(self._memory(record_id), record_id)
                entries.append(self._entry(record_id, "standing", why))
            else:
                # Erasing and exporting drop a receipt's text, and its reasons with it.
                entries.append(self._entry(record_id, "", ""))
        sent = receipt.context.text if receipt.context else ""
        sized = (replace(entry, size_bytes=_size_in(sent, entry.id)) for entry in entries)
        return sorted(sized, key=lambda entry: entry.by == "recall")

    def _quoting(self, asked: int) -> dict[str, tuple[str, str]]:
        keys = turns.quoted_keys(self._db, asked)
        said, quotes = messages.at(self._db, keys), memories.quoting(self._db, keys)
        made = memories.by_ids(self._db, [quote.memory_id for quote in quotes])
        # What a model saved belongs to the turn in which it did, which receipts tell.
        return {
            quote.memory_id: _why_saved(made[quote.memory_id], quote, said[quote.message])
            for quote in quotes
            if made[quote.memory_id].source != "tool"
        }

    def _entry(self, record_id: str, by: str, why: str, hit: Hit | None = None) -> Entry:
        text, status, unverified = self._readable(record_id)
        if hit:
            why = _why_recalled(hit, text)
        start = excerpt(text, (0, _SHOWN_CHARS)) if text else ""
        memory = self._memory(record_id) if text else None
        entry = Entry(record_id, start, status, by, why, unverified, memory.layer if memory else "")
        if not (hit and text):
            return entry
        return replace(
            entry,
            words=tuple(_matched_words(hit, text)),
            shares=hit.why.shares,
            speaker=hit.speaker,
            time=hit.time,
            earlier=hit.earlier,
        )

    def _readable(self, record_id: str) -> tuple[str, str, bool]:
        """What may be shown of it, its status, and whether a model said it."""
        db, reader = self._db, self._reader
        if memory := self._memory(record_id):
            if reader.may_read(memory):
                text = ": ".join(filter(None, (memory.title, memory.text)))
                return text, memory.status, memory.unverified
            return "", "withheld" if memory.status == "active" else memory.status, False
        for key, message in messages.by_ids(db, [record_id]).items():
            shown = as_shown(db, reader, {key: message}).get(key, "")
            if any(character.isalnum() for character in shown):
                return shown, message.status, message.speaker in (ASSISTANT, TOOL)
            return "", "withheld" if message.status == "active" else message.status, False
        return "", "erased", False


def _why_standing(memory: Memory | None, record_id: str) -> str:
    if memory is None:
        return "" if record_id.startswith("m_") else "earlier work"
    if memory.is_standing:
        return "pinned" if memory.pinned else "a standing rule"
    return "a todo" if memory.todo else "it changed since the session's last turn"


def _size_in(sent: str, record_id: str) -> int:
    """A record's lines are a caption of ours that names it, and the quoted ones below."""
    item = re.search(rf"^\[.*?\] {re.escape(record_id)}.*\n(?:>.*\n)*", sent, re.MULTILINE)
    return byte_size(item[0]) if item else 0


def _matched_words(hit: Hit, text: str) -> list[str]:
    return [match.word for match in hit.why.matched if fold(match.word) in fold(text)]


def _why_recalled(hit: Hit, text: str) -> str:
    """A reason names the record's words, so it goes wherever they do."""
    if not text:
        return ""
    if "\0" not in text and hit.text.strip("…") in text and not hit.why.via:
        return hit.why.summary
    words = _matched_words(hit, text)
    reasons = [f"matches {', '.join(words)}"] if words else []
    return "; ".join(reasons + [f"by way of {hit.why.via}"] * bool(hit.why.via))


def _why_saved(memory: Memory, quote: Quoted, message: StoredMessage) -> tuple[str, str]:
    for statement in statements_in(message):
        if statement.start < quote.stop and quote.start < statement.stop:
            return "rule", _RULES.get(statement.cue, statement.cue)
    if memory.source != "auto":
        return "owner", "promoted by hand"
    if memory.kind == "other":
        return "policy", "every such message is kept"
    return "rule", "a correction" if memory.kind == "decision" else "a later turn asked to keep it"
