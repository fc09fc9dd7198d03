"""An export for reading. No stored text can become a heading, a link, an image or HTML in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice

from starkeep.domain.clock import local
from starkeep.domain.memories import KINDS, Memory
from starkeep.domain.messages import ASSISTANT, TOOL, SessionDetails
from starkeep.domain.tasks import Task
from starkeep.domain.workspaces import Reader, WorkspaceRecord
from starkeep.formats.exporting import homes_of
from starkeep.formats.selection import Selection
from starkeep.memory.workspaces import reader_in
from starkeep.memory.writing import every_memory
from starkeep.recall.withheld import as_shown
from starkeep.store import links, sessions
from starkeep.store.database import Database

_PAGE = 500
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Marks anywhere, then what opens a list or a rule, then what some viewers turn into a link.
_MARK = re.compile(
    r"[\\`*_\[\]<>&#|~$^{}]|\A[-+=:%]|(?<=\d)[.)](?=\s|\Z)|:(?=//)|(?<=www)\.|@|==|%%"
)
_TASK_LISTS = {
    "constraints": "Constraints",
    "acceptance": "Acceptance",
    "blockers": "Blockers",
    "decisions": "Decisions",
    "failed": "Tried and failed",
}


def _inline(text: str) -> str:
    line = " ".join(_CONTROL.sub("\ufffd", " ".join(text.split())).split())
    return _MARK.sub(lambda mark: "".join(f"\\{char}" for char in mark[0]), line)


def _block(text: str) -> str:
    """Several lines keep their layout, in a fence that none of them can close."""
    text = _CONTROL.sub("\ufffd", text.replace("\r\n", "\n")).strip("\n")
    if "\n" not in text:
        return f"> {_inline(text)}\n\n"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}\n\n"


def _facts(*facts: str) -> str:
    return " · ".join(filter(None, facts)) + "\n\n"


def _minute(time: datetime) -> str:
    return f"{local(time):%Y-%m-%d %H:%M}"


def lines(db: Database, reader: Reader | None, wanted: Selection, now: datetime) -> Iterator[str]:
    """What is current: nothing that was forgotten or replaced, and no tool output."""
    with db.snapshot() as view:
        yield f"# Starkeep export\n\n{_minute(now)}\n\n"
        chosen = {
            memory.id: memory
            for memory in every_memory(view)
            if wanted.has_memory(memory) and memory.status == wanted.equal.get("status", "active")
            if not reader or reader.may_manage(memory)
        }
        joined, by_home = defaultdict(list), defaultdict(list)
        for link in links.everything(view):
            if link.source in chosen and link.target in chosen:
                joined[link.source].append(f"{_inline(link.kind)}: {_heading(chosen[link.target])}")
        homes = {home.id: home for home in homes_of(view, reader)}
        for memory in sorted(chosen.values(), key=lambda m: (m.created_at, m.id)):
            is_own = memory.scope != "global" and memory.workspace_id in homes
            by_home[memory.workspace_id if is_own else ""].append(memory)
        yield from _titled("## Shared memories\n\n", _memories(by_home[""], joined))
        for home in homes.values():
            title = (
                f"## {_inline(home.name)}\n\n{_facts(_inline(home.path), 'sealed' * home.sealed)}"
            )
            yield from _titled(title, _workspace(view, home, by_home[home.id], joined, wanted, now))


def _titled(title: str, body: Iterator[str]) -> Iterator[str]:
    """Nothing, if the body is empty."""
    if first := next(body, ""):
        yield title + first
        yield from body


def _workspace(
    db: Database,
    home: WorkspaceRecord,
    memories: list[Memory],
    joined: dict[str, list[str]],
    wanted: Selection,
    now: datetime,
) -> Iterator[str]:
    yield from _memories(memories, joined)
    yield from _titled("### Tasks\n\n", map(_task, wanted.tasks(db, home.id)))
    reader = replace(reader_in(home), now=now)
    yield from _titled(
        "### Conversations\n\n",
        (
            text
            for number, details in sessions.details(db, home.id)
            for text in _titled(_session(details), _said(db, reader, number, details.name, wanted))
        ),
    )


def _heading(memory: Memory) -> str:
    return _inline(memory.heading)


def _memories(memories: list[Memory], joined: dict[str, list[str]]) -> Iterator[str]:
    for kind in KINDS:
        own = (_memory(memory, joined[memory.id]) for memory in memories if memory.kind == kind)
        yield from _titled(f"### Memories: {kind}\n\n", own)


def _memory(memory: Memory, joined: list[str]) -> str:
    title = f"#### {_inline(memory.title)}\n\n" * bool(memory.title)
    facts = _facts(
        _minute(memory.updated_at),
        memory.status * (memory.status != "active"),
        "pinned" * memory.pinned,
        memory.todo,
        "unverified" * memory.unverified,
        f"{memory.scope} scope" * (memory.scope != "workspace"),
        f"from {_minute(memory.valid_from)}" if memory.valid_from else "",
        f"until {_minute(memory.valid_to)}" if memory.valid_to else "",
        f"tags: {_inline(', '.join(memory.tags))}" * bool(memory.tags),
        _inline(memory.id),
    )
    return title + _block(memory.text) + facts + _items(joined)


def _items(items: list[str]) -> str:
    return "".join(f"- {item}\n" for item in items) + "\n" * bool(items)


def _task(task: Task) -> str:
    text = f"#### {_inline(task.title)}\n\n"
    progress = "progress unverified" * task.unverified
    text += _facts(task.status, _minute(task.updated_at), progress, _inline(task.id))
    for label, value in (("Goal", task.goal), ("Next", task.next_action)):
        text += f"**{label}**\n\n{_block(value)}" * bool(value)
    accepted = {line.text for line in task.accepted}
    for name, label in _TASK_LISTS.items():
        items = [
            _inline(item) + " (accepted)" * (name == "acceptance" and item in accepted)
            for item in getattr(task, name)
        ]
        text += f"**{label}**\n\n{_items(items)}" * bool(items)
    return text


def _session(details: SessionDetails) -> str:
    changed = f"changed {', '.join(details.files)}" * bool(details.files)
    facts = _facts(*map(_inline, (details.host, details.branch, changed)))
    return f"#### {_inline(details.name)}\n\n{facts.lstrip()}"


def _said(db: Database, reader: Reader, number: int, name: str, wanted: Selection) -> Iterator[str]:
    said = (each for each in wanted.messages(db, number, name) if each[1].speaker != TOOL)
    while page := dict(islice(said, _PAGE)):
        for key, text in as_shown(db, replace(reader, session=name), page).items():
            if text.strip("\0 \n"):
                message, shown = page[key], re.sub("\0+", "[…]", text)
                trust = "unverified" * (message.speaker == ASSISTANT)
                yield _facts(_minute(message.time), _inline(message.speaker), trust) + _block(shown)
