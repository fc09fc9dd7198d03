"""A lived-in store of any size: chats in both languages, memories, tasks and served turns."""

import random
from datetime import timedelta
from pathlib import Path
from shutil import copytree, rmtree
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.datasets import Store
from starkeep import Keep, Memory, Message, Workspace
from starkeep.domain.clock import moment
from starkeep.domain.ids import new_id
from starkeep.domain.memories import Link

LONG_SESSION, SHORT_SESSION = "long", "chat-0"
_SEED = 8
_SPAN = timedelta(days=80)
_SPEAKERS = ("user", "assistant", "user", "tool", "assistant")
_KINDS = ("fact", "decision", "preference", "event")


class Site(NamedTuple):
    folder: Path

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def project(self) -> Path:
        return self.folder / "project"

    def open(self) -> Keep:
        return Keep.open(self.home)


def texts(stores: list[Store], count: int, seed: int) -> list[str]:
    """Generated talk, in turns of a session's length in English and in Chinese."""
    step, languages = corpus.SESSION_MESSAGES, []
    for name in ("LoCoMo", "LifeBench"):
        sources = [store for store in stores if store.set == name]
        made = corpus.varied([sources[0].shortened(1)], sources, count // 2 + step, seed)
        languages.append([message.text for message in made])
    starts = range(0, count // 2, step)
    return [text for at in starts for some in languages for text in some[at : at + step]][:count]


def fresh(parent: Path, stores: list[Store], size: int) -> Site:
    """A store of `size` messages that may be changed. One that `parent` holds is copied."""
    site = Site(parent.resolve() / f"interfaces-{size}")
    kept = site.folder / "kept"
    if not kept.exists():
        rmtree(site.folder, ignore_errors=True)
        site.project.mkdir(parents=True)
        with site.open() as keep:
            _fill(keep.workspace(site.project), texts(stores, size + size // 10, _SEED), size)
            for number in range(size // 5000):
                keep.workspace(site.folder / f"other-{number}").remember(f"Project {number}")
        site.home.rename(kept)
    rmtree(site.home, ignore_errors=True)
    copytree(kept, site.home)
    rmtree(site.folder / "backups", ignore_errors=True)
    (site.folder / "backups").mkdir()
    return site


def _fill(here: Workspace, said: list[str], size: int) -> None:
    here.record(_message(number, text, size) for number, text in enumerate(said[:size]))
    _put_memories(here, said[size:])
    for number in range(size // 200):
        title = said[number][:60]
        task = here.tasks.new(title, goal=said[number], constraints=[said[-number][:200]])
        here.tasks.bind(task.id, f"served-{number}")
        here.session(f"served-{number}").turn("first", said[7 * number])
        if number % 5:
            here.tasks.update(task.id, status="cancelled")


def _message(number: int, text: str, size: int) -> Message:
    is_late = number >= size - size // 50
    session = LONG_SESSION if is_late else f"chat-{number // corpus.SESSION_MESSAGES}"
    time, speaker = moment() - _SPAN * (1 - number / size), _SPEAKERS[number % len(_SPEAKERS)]
    return Message(str(number), session, speaker, text, time, tool="Bash" * (speaker == "tool"))


def _put_memories(here: Workspace, said: list[str]) -> None:
    """In one transaction, as saving each would take minutes."""
    rng, ids = random.Random(_SEED), []
    with here.writing() as writing:
        for number, text in enumerate(said):
            time = writing.now - _SPAN * rng.random()
            is_todo = number % 50 == 1
            memory = Memory(
                id=new_id("m"),
                text=text,
                created_at=time,
                updated_at=time,
                workspace_id=writing.reader.workspace_id,
                kind="todo" if is_todo else rng.choice(_KINDS),
                todo="open" * is_todo,
                tags=(f"area{rng.randrange(50)}",),
                pinned=number % 1000 == 0,
            )
            writing.put(memory, "created")
            if ids:
                writing.link(Link(memory.id, rng.choice(ids), automatic=True))
            ids.append(memory.id)
