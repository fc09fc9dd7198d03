"""Each feature: how each interface asks for it, and how a right answer is known."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.interfaces.cases import Case
from starkeep import Message, Workspace

Check = str | Callable[[Workspace], object]
"""A pattern that the answer must hold, or what must be true of the store afterwards."""


class Call(NamedTuple):
    check: Check
    python: Callable[[], object] | None = None
    cli: list[str] | None = None
    http: tuple[str, dict] | None = None
    mcp: tuple[str, dict] | None = None


class Feature(NamedTuple):
    call: Callable[[Case], Call]
    has_long: bool = False
    """Whether it is also timed with a long text, or with many items."""


def _finds(word: str) -> Check:
    return lambda here: any(word in hit.text for hit in here.search(word))


def _lacks(word: str) -> Check:
    return lambda here: not any(word in hit.text for hit in here.search(word))


def _memory_has(memory: str, **wanted: object) -> Check:
    return lambda here: wanted.items() <= here.show(memory).memory.values().items()


def _task_changed(task: str) -> Check:
    return lambda here: len(here.tasks.history(task)) > 1


LIGHTEST = "show a task"

# fmt: off
BOUNDED = {
    "record": Feature(lambda c: Call(
        _finds(c.word), partial(c.here.record, [Message(session=c.session, **m) for m in c.said]),
        http=("host/record", {"session": c.session, "messages": c.said}),
    ), has_long=True),
    "remember": Feature(lambda c: Call(
        _finds(c.word), partial(c.here.remember, c.fact), ["remember", c.fact],
        ("admin/memories/remember", {"text": c.fact}), ("save", {"text": c.fact}),
    ), has_long=True),
    "correct": Feature(lambda c: Call(
        _memory_has(c.memory, status="superseded"),
        partial(c.here.remember, c.correction, replaces=c.memory),
        ["remember", c.correction, "--replaces", c.memory],
        ("admin/memories/remember", {"text": c.correction, "replaces": c.memory}),
        ("save", {"text": c.correction, "replaces": c.memory}),
    )),
    "edit": Feature(lambda c: Call(
        _memory_has(c.memory, text=c.correction), partial(c.here.edit, c.memory, text=c.correction),
        ["edit", c.memory, c.correction],
        ("admin/memories/edit", {"id": c.memory, "text": c.correction}),
        ("save", {"id": c.memory, "text": c.correction}),
    ), has_long=True),
    "search": Feature(lambda c: Call(
        c.memory, partial(c.here.search, c.query), ["search", c.query],
        ("admin/search", {"query": c.query}), ("search", {"query": c.query}),
    ), has_long=True),
    "search, blank": Feature(lambda c: Call(
        c.memory, partial(c.here.search, ""), ["search"],
        ("admin/search", {"query": ""}), ("search", {}),
    )),
    "context": Feature(lambda c: Call(
        c.memory, partial(c.here.session(c.session).context, c.query),
        ["context", c.query, "--session", c.session],
        ("host/context", {"session": c.session, "prompt": c.query}),
        ("context", {"prompt": c.query}),
    ), has_long=True),
    "show a memory": Feature(lambda c: Call(
        c.word, partial(c.here.show, c.memory), ["show", c.memory],
        ("admin/show", {"id": c.memory}), ("read", {"id": c.memory}),
    ), has_long=True),
    "read a message": Feature(lambda c: Call(
        c.word, partial(c.here.read, c.message), ["show", c.message],
        ("admin/messages/read", {"id": c.message}), ("read", {"id": c.message}),
    ), has_long=True),
    "list": Feature(lambda c: Call(
        c.memory, partial(c.here.memories, limit=10), ["list", "--limit", "10"],
        ("admin/memories/list", {"limit": 10}),
    )),
    "recent": Feature(lambda c: Call(
        c.message and c.word, c.here.recent, ["recent"], ("admin/sessions/recent", {}),
    )),
    "transcript": Feature(lambda c: Call(
        "assistant",
        partial(c.here.session(c.session).call, "transcript", {"session": c.old_session}),
        http=("admin/conversations/read", {"session": c.old_session}),
        mcp=("transcript", {"session": c.old_session}),
    ), has_long=True),
    "pin": Feature(lambda c: Call(
        _memory_has(c.memory, pinned=True), partial(c.here.pin, c.memory), ["pin", c.memory],
        ("admin/memories/pin", {"id": c.memory}),
    )),
    "link": Feature(lambda c: Call(
        lambda here: c.memories[1] in [other.id for other in here.show(c.memory).neighbours],
        partial(c.here.link, *c.memories), ["link", *c.memories],
        ("admin/memories/link", ends := dict(zip(("source", "target"), c.memories, strict=True))),
        ("link", ends),
    )),
    "merge": Feature(lambda c: Call(
        _memory_has(c.memories[-1], status="merged"), partial(c.here.merge, *c.memories),
        ["merge", *c.memories], ("admin/memories/merge", {"ids": c.memories}),
        ("merge", {"ids": c.memories}),
    ), has_long=True),
    "promote": Feature(lambda c: Call(
        lambda here: c.word in here.memories(limit=1)[0].text, partial(c.here.promote, c.message),
        ["promote", c.message], ("admin/messages/promote", {"id": c.message}),
    )),
    "forget": Feature(lambda c: Call(
        _lacks(c.word), partial(c.here.forget, *c.memories), ["forget", *c.memories],
        ("admin/forget", {"ids": c.memories}), ("forget", {"id": c.memory}),
    ), has_long=True),
    "new task": Feature(lambda c: Call(
        c.word, partial(c.here.tasks.new, c.word), ["task", "new", c.word],
        ("admin/tasks/new", {"title": c.word}),
    )),
    LIGHTEST: Feature(lambda c: Call(
        c.word, partial(c.here.tasks.get, c.task), ["task", "show", c.task],
        ("admin/tasks/get", {"id": c.task}), ("task", {}),
    )),
    "update a task": Feature(lambda c: Call(
        _task_changed(c.task), partial(c.here.tasks.update, c.task, next_action="Test it"),
        ["task", "update", c.task, "--next", "Test it"],
        ("admin/tasks/update", {"id": c.task, "next_action": "Test it"}),
        ("task_update", {"next_action": "Test it"}),
    )),
    "checkpoint": Feature(lambda c: Call(
        _task_changed(c.task), partial(c.here.tasks.checkpoint, c.task),
        ["task", "checkpoint", c.task], ("admin/tasks/checkpoint", {"id": c.task}),
        ("checkpoint", {}),
    )),
    "accept a task": Feature(lambda c: Call(
        _task_changed(c.task), partial(c.here.tasks.accept, c.task),
        ["task", "accept", c.task, "--yes"], ("admin/tasks/accept", {"id": c.task}),
    )),
    "compact": Feature(lambda c: Call(
        lambda here: here.session(c.served).status().state.epoch, c.here.session(c.served).compact,
        ["session", "compact", c.served], ("host/sessions/compact", {"session": c.served}),
    )),
    "fork": Feature(lambda c: Call(
        lambda here: here.session(c.word).task(), partial(c.here.session(c.served).fork, c.word),
        ["session", "fork", c.served, c.word],
        ("host/sessions/fork", {"session": c.served, "name": c.word}),
    )),
    "hand off": Feature(lambda c: Call(
        lambda here: here.session(c.word).task(),
        partial(c.here.session(c.served).hand_off, c.word),
        ["session", "handoff", c.served, c.word],
        ("host/sessions/hand-off", {"session": c.served, "name": c.word}),
    )),
    "try weights": Feature(lambda c: Call(
        c.memory and c.word, partial(c.here.settings.try_weights, c.query, recency=30),
        ["weights", "preview", c.query, "recency", "30"],
        ("admin/weights/try", {"query": c.query, "recency": 30}),
    )),
    "rename a workspace": Feature(lambda c: Call(
        lambda here: here.stored().name == c.word, partial(c.here.rename, c.word),
        ["workspace", "rename", c.word], ("admin/workspaces/rename", {"name": c.word}),
    )),
    "seal a workspace": Feature(lambda c: Call(
        lambda here: Workspace(here.library, other.where).reader().sealed,
        (other := c.keep.workspace(c.other)).seal, ["workspace", "seal", "--workspace", c.other],
        ("admin/workspaces/seal", {"workspace": c.other, "sealed": True}),
    )),
    "merge a workspace": Feature(lambda c: Call(
        _finds(c.word), partial(c.here.absorb, c.keep.workspace(c.other)),
        ["workspace", "merge", c.other], ("admin/workspaces/absorb", {"other": c.other}),
    )),
}
"""What these do is the same in a store of any size."""

COUNTING = {
    "stats": Feature(lambda c: Call(
        "decision", c.here.stats, ["stats"], ("admin/stats", {}), ("stats", {}),
    )),
    "list 1,000": Feature(lambda c: Call(
        c.memory, partial(c.here.memories, limit=1000), ["list", "--limit", "1000"],
        ("admin/memories/list", {"limit": 1000}),
    )),
    "review": Feature(lambda c: Call(
        c.here.memories(todo="open")[-1].id, c.here.review.waiting, ["review", "--list"],
        ("admin/review/waiting", {}),
    )),
    "log": Feature(lambda c: Call(
        c.served, c.here.log, ["log"], ("admin/conversations/turns", {"session": c.served}),
    )),
    "revoke": Feature(lambda c: Call(
        _lacks(c.word), partial(c.here.revoke, c.message), ["revoke", c.message, "--yes"],
        ("admin/revoke", {"id": c.message}),
    )),
    "tool outputs": Feature(lambda c: Call(
        "Bash", partial(c.here.tool_outputs, 20), ["promote"],
        ("admin/messages/tool-outputs", {"limit": 20}),
    )),
    "list tasks": Feature(lambda c: Call(
        c.task, c.here.tasks.list, ["task", "list"], ("admin/tasks/list", {}),
    )),
    "list sessions": Feature(lambda c: Call(
        c.served, c.here.sessions, ["session", "list"], ("admin/sessions/list", {}),
    )),
    "list workspaces": Feature(lambda c: Call(
        c.other and c.word, lambda: [each.path for each in c.keep.workspaces()],
        ["workspace", "list"], ("admin/workspaces/list", {}),
    )),
}
"""In a larger store these count or list more, or read more tasks or longer sessions."""

WHOLE = {
    "export": Feature(lambda c: Call(
        c.memory, lambda: "".join(c.keep.export()), ["export"], ("admin/export", {}),
    )),
    "doctor": Feature(lambda c: Call(
        r"^\[\]$|is sound", c.keep.problems, ["doctor"], ("admin/problems", {}),
    )),
    "backup": Feature(lambda c: Call(
        lambda _: path.stat().st_size,
        partial(c.keep.backup, path := c.folder / "backups" / c.word), ["backup", "-o", str(path)],
    )),
    "erase a memory": Feature(lambda c: Call(
        _lacks(c.word), partial(c.here.erase, c.memory), ["forget", c.memory, "--erase", "--yes"],
        ("admin/erase/records", {"ids": [c.memory], "preview": False}),
    )),
    "erase a text": Feature(lambda c: Call(
        c.message and _lacks(c.word), partial(c.keep.erase_text, c.word),
        ["erase", c.word, "--yes"], ("admin/erase/text", {"text": c.word, "preview": False}),
    )),
    "tidy": Feature(lambda c: Call(
        c.memory and _finds(c.word), c.keep.tidy, ["tidy"], ("admin/disk/tidy", {}),
    )),
    "reindex": Feature(lambda c: Call(
        c.memory and _finds(c.word), c.keep.reindex, ["reindex"], ("admin/reindex", {}),
    )),
}
"""These read or write the whole store."""
# fmt: on

FEATURES = BOUNDED | COUNTING | WHOLE
