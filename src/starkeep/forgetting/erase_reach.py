"""How far an erasing reaches: what goes whole, and how to know its repeats. Nothing is written."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, UNSTORABLE, StoredMessage
from starkeep.domain.receipts import Withdrawal
from starkeep.domain.tasks import Task
from starkeep.memory import exposure
from starkeep.memory.writing import every_memory
from starkeep.store import erasing, memories, messages, receipts, states, workspaces
from starkeep.store.database import Database, Row
from starkeep.text.echoes import coined_words, echo_spans, reply_spans, withdrawal
from starkeep.text.erasing import (
    cut_out,
    flat,
    flat_json,
    is_distinct,
    is_nothing,
    phrase_spans,
    sieve,
    unescaped,
)
from starkeep.text.passages import Span, sentence_spans
from starkeep.text.subjects import telling_words

# A longer text is a paste, and the names in it are not its own.
_LONGEST_STATEMENT = 1000
# A shorter word, like a number, turns up by chance.
_SHORTEST_NAME = 6
# Sessions that use a word without having seen the fact show that it has another source.
_INDEPENDENT_SESSIONS = 3
# A context can show as little of a text as its heading.
_GLIMPSE_CHARS = 50
# No lexicon can tell a Chinese codename from the words that it is made of.
_CHINESE_NAME = re.compile(
    r"(?:代号|暗号|化名|别名|昵称)(?:改成|改为|改叫|叫做|[是叫为:：])\s*[“「\"]?([一-鿿]{2,8})(?![一-鿿])"
)


@dataclass(slots=True)
class Reach:
    homes: set[str] = field(default_factory=set)
    """The workspaces in which repeats are looked for."""
    memories: dict[str, Memory] = field(default_factory=dict)
    tasks: dict[str, Task] = field(default_factory=dict)
    cuts: dict[int, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """By message key."""
    phrases: set[str] = field(default_factory=set)
    """Flat. They go wherever they stand."""
    facts: list[Withdrawal] = field(default_factory=list)
    """A sentence that repeats one goes, from what a model or a tool wrote and from tasks."""
    glimpses: set[str] = field(default_factory=set)
    """Flat. A stored context or a file that holds one holds some of what is erased."""
    witnesses: set[int] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    """The ids that the owner gave."""

    def spans(self, text: str, *, echoes: bool = False) -> list[Span]:
        found = phrase_spans(text, self.phrases)
        return found + echo_spans(text, self.facts) if echoes and self.facts else found

    def scrub(self, text: str, *, echoes: bool = False) -> str:
        spans = text and self.spans(text, echoes=echoes)
        return cut_out(text, spans) if spans else text

    def shows_in(self, record: str) -> bool:
        flattened = flat_json(record)
        return any(part in flattened for parts in (self.phrases, self.glimpses) for part in parts)


def messages_that_may_hold(db: Database, homes: set[str], phrases: set[str]) -> Iterator[Row]:
    """As `erasing.message_texts` gives them."""
    may_hold = sieve(phrases)
    rows = erasing.message_texts(db, list(homes)) if phrases else ()
    return (row for row in rows if may_hold(" ".join(row[2:])))


def memories_that_may_hold(db: Database, phrases: set[str]) -> list[str]:
    may_hold = sieve(phrases)
    return [
        memory_id
        for memory_id, words, lists in (erasing.memory_texts(db) if phrases else ())
        if may_hold(f"{words} {unescaped(lists)}")
    ]


def of_text(db: Database, text: str) -> Reach:
    if isinstance(text, str):
        # As it would have been stored.
        text = UNSTORABLE.sub("\ufffd", text)
    if not isinstance(text, str) or not is_distinct(text):
        raise InvalidInputError(
            f"{text!r:.60} is too short or too common to erase everywhere. Give more of the text."
        )
    reach = Reach({w.id for w in workspaces.everything(db)} | {""}, phrases={flat(text)})
    for memory in memories.in_order(db, memories_that_may_hold(db, reach.phrases)):
        left = reach.scrub(memory.text)
        if left != memory.text and is_nothing(left):
            reach.memories[memory.id] = memory
    return reach


def of_records(
    db: Database, chosen: list[Memory], said: dict[int, StoredMessage], tasks: list[Task]
) -> Reach:
    reach = Reach(tasks={task.id: task for task in tasks})
    reach.named = {*reach.tasks, *(m.id for m in chosen), *(m.id for m in said.values())}
    quoting = [quote.memory_id for quote in memories.quoting(db, list(said)) if not quote.withdrawn]
    front = [*chosen, *memories.by_ids(db, quoting).values()]
    if tasks:
        front += [m for m in every_memory(db) if m.scope == "task" and m.targets[0] in reach.tasks]
    while front:
        reach.memories |= {memory.id: memory for memory in front}
        kin = memories.predecessors(db, [memory.id for memory in front])
        for memory in front:
            same = memories.with_text(db, memory.text)
            kin += [twin for twin in same if twin.workspace_id == memory.workspace_id]
        front = [memory for memory in kin if memory.id not in reach.memories]

    texts = {message.text: message.speaker not in (ASSISTANT, TOOL) for message in said.values()}
    for key, message in said.items():
        reach.cuts[key].append((0, len(message.text)))
    for memory in reach.memories.values():
        versions = [memory, *(revision.memory for revision in memories.revisions(db, memory.id))]
        texts |= {version.text: True for version in versions}
        reach.glimpses |= {flat(v.title) for v in versions if len(telling_words(v.title)) > 1}
        for quote in memory.quotes:
            for key in messages.by_ids(db, [quote.message]):
                reach.cuts[key].append((quote.start, quote.stop))
    texts = {text: is_statement for text, is_statement in texts.items() if not is_nothing(text)}

    sources = messages.at(db, list(reach.cuts))
    ids = [*reach.memories, *(message.id for message in sources.values())]
    reach.witnesses = exposure.witnesses(db, ids, sources)
    reach.witnesses.update(receipts.sessions_withdrawn_from(db, ids))
    records: list[Memory | StoredMessage] = [*reach.memories.values(), *sources.values()]
    reach.homes = {record.workspace_id for record in (*records, *tasks)}
    reach.homes |= {served.workspace_id for served in states.by_numbers(db, list(reach.witnesses))}
    for key, message in sources.items():
        _cut_replies(db, reach, key, message)
    if texts:
        times = [r.created_at if isinstance(r, Memory) else r.time for r in records]
        _learn(db, reach, texts, min(times))
    return reach


def _cut_replies(db: Database, reach: Reach, key: int, message: StoredMessage) -> None:
    if message.speaker in (ASSISTANT, TOOL):
        return
    fact = " ".join(message.text[start:stop] for start, stop in reach.cuts[key])
    replies = messages.replies(db, key)
    # A turn can go on to hours of other work, which shares a word with the fact by chance.
    for reply_key in sorted({min(replies), max(replies)}) if replies else ():
        reach.cuts[reply_key] += reply_spans(replies[reply_key].text, fact)


def _learn(db: Database, reach: Reach, texts: dict[str, bool], since: datetime) -> None:
    """Work out how repeats of the texts are known. Each says whether its names may be its own."""
    facts = [withdrawal("", "", text) for text in texts]
    reach.facts = _knowing(facts, set())
    coined: dict[int, str] = {}
    names = set()
    for text, is_statement in texts.items():
        telling = len(telling_words(text[:_LONGEST_STATEMENT]))
        # Two words, such as "use pnpm", also stand in sentences that say something else.
        if telling > 2:
            reach.phrases.add(flat(text).rstrip(".。!"))
        if telling > 1:
            reach.glimpses.add(flat(text)[:_GLIMPSE_CHARS])
        if is_statement and len(text) <= _LONGEST_STATEMENT:
            coined |= {term: flat(word) for term, word in coined_words(text).items()}
            names.update(_CHINESE_NAME.findall(text))
    names |= {w for w in coined.values() if len(w) >= _SHORTEST_NAME and not w[0].isdigit()}
    # A name can reach a session through a task, which leaves no exposure.
    told = {
        session
        for _, session, record in (erasing.receipts(db) if names else ())
        if any(map(flat_json(record).__contains__, names))
    }
    own = _own_words(db, reach, {*coined.values(), *names}, since, reach.witnesses | told)
    reach.phrases |= names & own
    reach.facts = _knowing(facts, {term for term, word in coined.items() if word in own - names})


def _knowing(facts: list[Withdrawal], coined: set[int]) -> list[Withdrawal]:
    """The facts, with only these as the words that make an echo by themselves."""
    return [
        replace(
            fact,
            sentences=tuple(
                replace(s, coined=tuple(coined.intersection(s.coined))) for s in fact.sentences
            ),
        )
        for fact in facts
    ]


def _own_words(
    db: Database, reach: Reach, words: set[str], since: datetime, informed: set[int]
) -> set[str]:
    """Those of the words that have no life apart from what is erased."""
    own, elsewhere = set(words), defaultdict(set)

    def used_in(text: str, cuts: list[Span]) -> set[str]:
        rest = reach.scrub(cut_out(text, cuts), echoes=True)
        stated = (rest[start:stop].strip() for start, stop in sentence_spans(rest))
        flattened = flat(" ".join(s for s in stated if not s.endswith(("?", "？"))))
        return {word for word in own if word in flattened}

    for memory in memories.in_order(db, memories_that_may_hold(db, own)):
        is_other = memory.id not in reach.memories and not memory.unverified
        if is_other and memory.workspace_id in reach.homes:
            flattened = flat(f"{memory.title} {memory.text}")
            own -= {word for word in own if word in flattened}
    for key, session, speaker, _, text in messages_that_may_hold(db, reach.homes, own):
        if not own:
            break
        if speaker not in (ASSISTANT, TOOL):
            own -= used_in(text, reach.cuts.get(key, []))
        elif session not in informed:
            for word in used_in(text, []):
                elsewhere[word].add(session)
                is_older = messages.at(db, [key])[key].time < since
                if is_older or len(elsewhere[word]) >= _INDEPENDENT_SESSIONS:
                    own.discard(word)
    return own
