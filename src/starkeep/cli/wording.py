"""The pieces that several commands print alike."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime

from starkeep.cli.screen import BOLD, DIM, GOOD, ID, WARNING, Line, Part, one_line
from starkeep.domain.clock import local
from starkeep.domain.memories import Memory
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.sessions import HeldInput
from starkeep.domain.tasks import Task

UNVERIFIED = ("unverified", WARNING)
_LABEL_COLUMNS = 12
_BRIEF_CHARS = 160
_SCOPES = {
    "session": "one session",
    "task": "one task",
    "workspace": "this workspace",
    "selected": "selected workspaces",
    "global": "every workspace",
}


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def day(time: datetime) -> str:
    return minute(time).partition(" ")[0]


def minute(time: datetime) -> str:
    return f"{local(time):%Y-%m-%d %H:%M}"


def shell_word(text: str, platform: str = sys.platform) -> str:
    """As it must be typed to be one argument."""
    if platform != "win32":
        return shlex.quote(text)
    # For cmd, PowerShell and Git Bash alike. The last drops a backslash that is not quoted.
    if re.fullmatch(r"[\w:/.-]+", text):
        return text
    if not re.search(r'[$`"“”„%!]|\\$|^$', text):
        return f'"{text}"'
    # No one spelling suits all three, and PowerShell is the usual one.
    from starkeep.hosts.setup_commands import for_powershell

    return for_powershell(text)


def dotted(*parts: Part) -> list[Part]:
    """Those that are not empty, between dots. Plain ones are dimmed."""
    pairs = [(part, DIM) if isinstance(part, str) else part for part in parts]
    shown = [
        piece for text, style in pairs if text for piece in ((" · ", DIM), (one_line(text), style))
    ]
    return list(shown[1:])


def done(verb: str, record_id: str, *rest: Part) -> Line:
    return Line((verb, GOOD), " ", (record_id, ID), *rest)


def trust(unverified: bool) -> Part:
    return UNVERIFIED if unverified else ""


def field(name: str, *parts: Part) -> Line:
    return Line(*parts, label=(name, DIM), indent=_LABEL_COLUMNS)


def command_field(name: str, command: str) -> Line:
    """Never wrapped, so that it can be copied."""
    return Line(command, label=(name, DIM), indent=_LABEL_COLUMNS, wrap=False)


def fields(name: str, rows: Iterable[Iterable[Part]]) -> Iterator[Line]:
    """Several rows under one name; nothing if there are none."""
    for index, parts in enumerate(rows):
        yield field("" if index else name, *parts)


def scope_of(memory: Memory) -> str:
    return f"{memory.scope} ({', '.join(memory.targets) or _SCOPES[memory.scope]})"


def kind_name(kind: str) -> str:
    return "note" if kind == "other" else kind


def marks(*, scope: str, todo: str, pinned: bool, unverified: bool) -> list[Part]:
    return [
        scope if scope != "workspace" else "",
        todo,
        "pinned" * pinned,
        trust(unverified),
    ]


def _brief(text: str) -> str:
    line = one_line(text)
    return line[:_BRIEF_CHARS] + "…" * (len(line) > _BRIEF_CHARS)


def memory_lines(memory: Memory) -> Iterator[Line]:
    """A memory in brief."""
    yield Line((_brief(memory.title or memory.text), BOLD))
    yield Line(*memory_facts(memory), indent=2)


def memory_facts(memory: Memory) -> list[Part]:
    return dotted(
        (memory.id, ID),
        kind_name(memory.kind),
        day(memory.updated_at),
        *marks(
            scope=memory.scope, todo=memory.todo, pinned=memory.pinned, unverified=memory.unverified
        ),
        (memory.status if memory.status != "active" else "", WARNING),
        period(memory),
        " ".join(f"#{tag}" for tag in memory.tags),
    )


def period(memory: Memory) -> str:
    ends = (("from", memory.valid_from), ("until", memory.valid_to))
    return " ".join(f"{word} {minute(time)}" for word, time in ends if time)


def message_lines(message: StoredMessage) -> Iterator[Line]:
    """A message in brief."""
    yield Line(_brief(message.text))
    said = (minute(message.time), message.tool or message.speaker)
    warnings = (trust(message.speaker in (ASSISTANT, TOOL)), ("failed" * message.failed, WARNING))
    yield Line(*dotted((message.id, ID), *said, *warnings), indent=2)


def task_lines(task: Task) -> Iterator[Line]:
    """A task in brief."""
    accepted = f"{len(task.accepted)} of {len(task.acceptance)} accepted" * bool(task.acceptance)
    yield Line((task.title, BOLD))
    facts = dotted((task.id, ID), task.status, day(task.updated_at), task.branch, accepted)
    yield Line(*facts, indent=2)
    if task.next_action:
        yield Line(*dotted((f"Next: {task.next_action}", ""), trust(task.unverified)), indent=2)


def held_lines(held: HeldInput) -> Iterator[Line]:
    yield Line(held.text)
    facts = dotted((held.message_id, ID), minute(held.time), f"session {held.session}")
    yield Line(*facts, indent=2)
