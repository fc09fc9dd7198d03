"""The conversations and questions that Starkeep is measured on."""

import gzip
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import job_data, job_stores
from starkeep import Hit, Keep, Message, Workspace

PROJECTS = Path(__file__).with_name("projects")
SETS = {"LoCoMo": "locomo", "BEAM": "beam_100k", "LifeBench": "lifebench_zh"}
OFF_TOPIC = {
    "coding, English": "offtopic_coding_en",
    "coding and general, Chinese": "offtopic_zh",
    "daily life, English": "offtopic_life_en",
    "daily life, Chinese": "offtopic_life_zh",
}
# The data's README says which prompts are off topic for which stores.
LONG_PROMPT_CHARS = 10_000
_OFF_TOPIC_A_PROJECT = 14
CODING_STORES = ("beam-100k-1", "beam-100k-3")


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    time: datetime
    origin: str
    """The name of the store that it was written for."""
    relevant: frozenset[str] | None = None
    """All that bears on it, where the labels say."""


@dataclass(frozen=True)
class Store:
    set: str
    name: str
    messages: list[Message]
    questions: list[Question]
    off_topic: dict[str, list[str]]
    now: datetime
    notes: dict[str, str] = field(default_factory=dict)
    noted_at: dict[str, datetime] = field(default_factory=dict)

    def shortened(self, size: int) -> "Store":
        """Its first messages and all its notes, with the questions that those answer."""
        kept = {message.id for message in self.messages[:size]} | self.notes.keys()
        questions = [question for question in self.questions if question.evidence & kept]
        return replace(self, messages=self.messages[:size], questions=questions)

    def views(self) -> list["Store"]:
        """Itself, and where there are prompts to bury them in, with its questions buried."""
        if self.set in ("LoCoMo", "LifeBench"):
            return [self, self.padded(), self.lengthened()]
        return [self, self.padded()] if self.set == "Projects" else [self]

    def padded(self) -> "Store":
        """With every third question buried between two off-topic prompts, as in a long request."""
        rng = random.Random(self.name)
        padding = [prompt for prompts in self.off_topic.values() for prompt in prompts]

        def bury(text: str) -> str:
            return "\n\n".join([rng.choice(padding), text, rng.choice(padding)])

        questions = [replace(q, text=bury(q.text)) for q in self.questions[::3]]
        off_topic = {"long prompts": [bury(prompt) for prompt in padding[::3]]}
        return replace(self, set=f"{self.set} padded:", questions=questions, off_topic=off_topic)

    def lengthened(self, step: int = 10) -> "Store":
        """With some questions before or after a paste of off-topic prompts, or lost among them."""
        rng, is_english = random.Random(self.name), self.questions[0].text.isascii()
        named = self.off_topic.items()
        padding = [p for name, some in named if ("English" in name) == is_english for p in some]

        def bury(text: str) -> str:
            others = "\n\n".join(rng.sample(padding, len(padding)))[: LONG_PROMPT_CHARS - len(text)]
            parts, pasted = others.split("\n\n"), f"~~~\n{others}\n~~~"
            parts.insert(rng.randint(0, len(parts)), text)
            return "\n\n".join(rng.choice([[text, pasted], [pasted, text], parts]))

        questions = [replace(q, text=bury(q.text)) for q in self.questions[::step]]
        off_topic = {f"{LONG_PROMPT_CHARS:,} characters": [bury("") for _ in questions]}
        return replace(self, set=f"{self.set} long:", questions=questions, off_topic=off_topic)


@dataclass(frozen=True)
class Loaded:
    store: Store
    keep: Keep
    workspace: Workspace
    note_ids: dict[str, str]

    def views(self) -> list["Loaded"]:
        return [replace(self, store=view) for view in self.store.views()]

    def ids(self, hits: list[Hit]) -> set[str]:
        """The data's ids of the hits. A hit counts once, as it takes one place."""
        return {self.note_ids.get(hit.id) or hit.message_ids[0] for hit in hits}


def read_lines(path: Path) -> list:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _store(set_name: str, raw: dict, off_topic: dict[str, list[str]]) -> Store:
    messages = [Message(**item) for item in raw["items"]]
    now = datetime.fromisoformat(raw["items"][-1]["time"]) + timedelta(hours=1)
    questions = [
        Question(
            query["text"],
            frozenset(query["evidence"]),
            datetime.fromisoformat(query["time"]) if query.get("time") else now,
            raw["store"],
        )
        for query in raw["queries"]
    ]
    notes = {note["id"]: note["text"] for note in raw.get("notes", ())}
    return Store(set_name, raw["store"], messages, questions, off_topic, now, notes)


def _off_topic(data: Path) -> dict[str, list[str]]:
    if not data.is_dir():
        raise SystemExit(f"{data} is not a folder. Name the benchmark data with DATA=FOLDER.")
    return {name: read_lines(data / f"{file}.jsonl.gz") for name, file in OFF_TOPIC.items()}


def public_stores(data: Path) -> list[Store]:
    prompts, stores = _off_topic(data), []
    for set_name, file in SETS.items():
        for raw in read_lines(data / f"{file}.jsonl.gz"):
            topic = "coding" if set_name != "BEAM" else "life" * (raw["store"] in CODING_STORES)
            off_topic = {name: p for name, p in prompts.items() if topic and topic in name}
            stores.append(_store(set_name, raw, off_topic))
    return stores


def project_stores(data: Path) -> list[Store]:
    """Small software projects, written and labelled by a model."""
    raws = [json.loads(path.read_bytes()) for path in sorted(PROJECTS.glob("*.json"))]
    prompts = _off_topic(data)
    stores = []
    for number, raw in enumerate(raws):
        public = _in_language(prompts, raw["language"])
        peers = [other for other in raws if other["language"] == raw["language"] and other != raw]
        off_topic = {
            "other work in the project": raw["unrelated"],
            "other projects' prompts": [q["text"] for peer in peers for q in peer["queries"]],
            "the public off-topic prompts": public[number % 3 :: 3],
        }
        stores.append(_store("Projects", raw, off_topic))
    return stores


def tuning_stores(data: Path, size: int) -> list[Store]:
    """The tuning part of the real job. Its held-back part is only ever scored."""
    rng, prompts, stores = random.Random(size), _off_topic(data), []
    for project in job_data.projects(["tune"]):
        drawn = list(job_stores.stores(project, size))
        for number, store in enumerate(drawn):
            off_topic = rng.sample(
                _in_language(prompts, project.language), _OFF_TOPIC_A_PROJECT // len(drawn)
            )
            stores.append(_job_store(project, store, f"{size}-{number}", off_topic))
    return stores


def _in_language(prompts: dict[str, list[str]], code: str) -> list[str]:
    language = {"en": "English", "zh": "Chinese"}[code]
    return [prompt for name, some in prompts.items() if language in name for prompt in some]


def _job_store(
    project: job_data.Project, drawn: job_stores.Store, suffix: str, off_topic: list[str]
) -> Store:
    notes = [entry for entry in drawn.entries if entry.speaker == "memory"]
    said = [entry for entry in drawn.entries if entry.speaker != "memory"]
    labelled = [entry for entry in drawn.entries if entry.fact]
    questions = [
        Question(
            request.text,
            frozenset(
                e.id for e in labelled if e.fact == request.needed and e.key and not e.outdated
            ),
            project.now,
            project.name,
            frozenset(e.id for e in labelled if e.fact in (request.needed, *request.relevant)),
        )
        for request in drawn.requests
    ]
    return Store(
        "Job",
        f"{project.name}-{suffix}",
        [Message(e.id, e.session, e.speaker, e.text, e.time) for e in said],
        *(questions, {"the public off-topic prompts": off_topic}, project.now),
        *({e.id: e.text for e in notes}, {e.id: e.time for e in notes}),
    )


@contextmanager
def loaded(store: Store) -> Iterator[Loaded]:
    """The store in an empty home of its own, through the public API."""
    with TemporaryDirectory() as folder, Keep.open(Path(folder, "home")) as keep:
        workspace = keep.workspace(Path(folder, "project"))
        workspace.record(store.messages)
        saved = {
            workspace.remember(text, now=store.noted_at.get(note_id, store.now)).id: note_id
            for note_id, text in store.notes.items()
        }
        yield Loaded(store, keep, workspace, saved)
