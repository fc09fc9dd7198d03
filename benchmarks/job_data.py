"""The real-job projects: coding histories, and later requests with model-made labels.

A project is a text file under job/tune or job/held, an item to a line, with \\n for a new line:

    language: en                     also `things`, `files` and `words`, which the padding uses
    # 2026-03-02                     a session starts
    U port: staging is on «6432»     the person (U), the assistant (A) or a saved memory (M) states
                                     the fact `port`; it is given when the words in «» are given
    A port: Done.                    about that fact, without stating it
    U ~port: use «5433»              the same fact as it stood before it was changed
    names port tls: fix db.yml       a request that needs `port`, and to which `tls` is relevant
    none: add a footer               a request that needs nothing

A request `names` the fact's file or thing, shares only its `subject`, only `implies` it, or is
asked `across` languages.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

DATA = Path(__file__).with_name("job")
PARTS = ("tune", "held")
SPEAKERS = {"U": "user", "A": "assistant", "M": "memory"}
REQUEST_KINDS = ("names", "subject", "implies", "across", "none")
TURN_GAP = timedelta(minutes=3)


@dataclass(frozen=True)
class Entry:
    id: str
    session: str
    speaker: str
    text: str
    time: datetime
    fact: str = ""
    outdated: bool = False
    key: str = ""


@dataclass(frozen=True)
class Request:
    kind: str
    text: str
    needed: str = ""
    relevant: tuple[str, ...] = ()


@dataclass
class Project:
    name: str
    part: str
    language: str = ""
    vocabulary: dict[str, list[str]] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)

    @property
    def now(self) -> datetime:
        """When the requests are made."""
        return self.entries[-1].time + timedelta(days=10)

    def keys(self, fact: str, *, outdated: bool = False) -> list[str]:
        return [e.key for e in self.entries if e.key and (e.fact, e.outdated) == (fact, outdated)]


def _entry(number: int, head: list[str], text: str, start: datetime) -> Entry:
    label = head[1] if head[1:] else ""
    key = re.search("«(.+?)»", text)
    return Entry(
        id=f"e{number}",
        session=f"s{start:%Y%m%d}",
        speaker=SPEAKERS[head[0]],
        text=re.sub("[«»]", "", text),
        time=start + number * TURN_GAP,
        fact=label.removeprefix("~"),
        outdated=label.startswith("~"),
        key=key[1] if key else "",
    )


def read_project(path: Path) -> Project:
    project = Project(path.stem, path.parent.name)
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        before, _, text = line.replace("\\n", "\n").partition(": ")
        match head := before.split():
            case ["#", day]:
                start = datetime.fromisoformat(day).replace(hour=9, tzinfo=UTC)
            case ["language"]:
                project.language = text
            case ["things" | "files" | "words" as name]:
                project.vocabulary[name] = text.split(", ")
            case [speaker, *_] if speaker in SPEAKERS:
                project.entries.append(_entry(len(project.entries), head, text, start))
            case ["none"]:
                project.requests.append(Request("none", text))
            case [kind, needed, *relevant] if kind in REQUEST_KINDS:
                project.requests.append(Request(kind, text, needed, tuple(relevant)))
            case _:
                raise ValueError(f"{path.name} has a line of no known kind: {line:.60}")
    return project


def projects(parts: Iterable[str] = PARTS) -> list[Project]:
    return [read_project(path) for part in parts for path in sorted((DATA / part).glob("*.txt"))]
