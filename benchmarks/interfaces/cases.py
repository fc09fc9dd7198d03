"""What one timed call works on. Each thing is made on first use, before the clock starts."""

import os
import random
from functools import cached_property

from benchmarks.interfaces.stores import LONG_SESSION, SHORT_SESSION, Site
from starkeep import Keep, Message

LONG_CHARS = 10_000


class Case:
    """With `is_long`, texts are long and lists have many items."""

    def __init__(self, site: Site, keep: Keep, talk: list[str], seed: str, is_long: bool) -> None:
        self.keep, self.here, self.folder = keep, keep.workspace(site.project), site.folder
        self._talk, self._rng, self._is_long = talk, random.Random(seed), is_long
        self.word = self._invented()
        """It is in this case's own records, and nowhere else."""
        self.session = f"session-{self.word}"
        self.old_session = LONG_SESSION if is_long else SHORT_SESSION
        paste = self._paste() if is_long else ""
        self.fact = f"The {self.word} gateway listens on port 5433.{paste}"
        self.correction = f"The {self.word} gateway now listens on port 6432."
        self.query = f"Which port does the {self.word} gateway listen on?{paste}"

    def _invented(self) -> str:
        return "".join(chr(ord("a") + byte % 26) for byte in os.urandom(12))

    def _paste(self) -> str:
        return "\n\n~~~\n" + "\n".join(self._rng.sample(self._talk, 200))[:LONG_CHARS] + "\n~~~"

    def _saved(self, text: str) -> str:
        """As a model's note, which a model may also change."""
        return self.here.session(self._invented()).call("save", {"text": text})["id"]

    @cached_property
    def memory(self) -> str:
        return self._saved(self.fact)

    @cached_property
    def memories(self) -> list[str]:
        others = (f"{self._invented()} {self._invented()}" for _ in range(19 * self._is_long or 1))
        return [self.memory, *map(self._saved, others)]

    @cached_property
    def said(self) -> list[dict[str, str]]:
        """Not yet recorded. The last is the fact."""
        talk = [*self._rng.sample(self._talk, 500 * self._is_long), self.fact]
        speakers = ("user", "assistant")
        return [{"id": str(n), "speaker": speakers[n % 2], "text": t} for n, t in enumerate(talk)]

    @cached_property
    def message(self) -> str:
        self.here.record([Message("fact", f"earlier-{self.word}", "user", self.fact)])
        return next(hit.id for hit in self.here.search(self.word) if hit.type == "message")

    @cached_property
    def task(self) -> str:
        task = self.here.tasks.new(self.word, goal=self.correction, acceptance=["Tests pass"])
        return self.here.tasks.bind(task.id, self.session).id

    @cached_property
    def served(self) -> str:
        """A session that has been given the memory, and is bound to the task."""
        given = (self.memory, self.task)
        context = self.here.session(self.session).turn("first", self.query)
        assert all(record in context.text for record in given)
        return self.session

    @cached_property
    def other(self) -> str:
        """The folder of a new, small workspace that holds the fact."""
        (folder := self.folder / self.word).mkdir()
        self.keep.workspace(folder).record([Message("fact", self.session, "user", self.fact)])
        return str(folder)
