"""Recording and searching a large store on disk, each system in a process of its own."""

import pickle
import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.baseline import Fts5
from benchmarks.datasets import Question, Store
from starkeep import Keep, Message

MAX_SEARCH_RATIO = 0.5
MIN_RECORDED_PER_S = 5000
MAX_RESIDENT_MB = 500


@dataclass(frozen=True)
class Timing:
    recorded_per_s: float
    resident_mb: float
    disk_mb: float
    answered: float
    """The share of questions whose hits hold evidence. Only those calls are timed."""
    median_ms: float
    p95_ms: float


def _peak_mb() -> float:
    # Linux carries `ru_maxrss` over from the parent, so it would count the corpus generator.
    if sys.platform == "linux":
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _measure(system: str, corpus: Path) -> Timing:
    messages: list[Message]
    questions: list[Question]
    messages, questions = pickle.loads(corpus.read_bytes())
    home = corpus.with_name(system)
    home.mkdir()
    record, search = (_starkeep if system == "Starkeep" else _fts5)(home)
    start = perf_counter()
    record(messages)
    # Recording is over only when the last message can be found.
    last = max(messages[-30:], key=lambda message: len(message.text))
    assert last.id in search(Question(last.text, frozenset(), last.time, ""))
    recorded_per_s = len(messages) / (perf_counter() - start)
    times = list(_answered_times(search, questions))
    disk_mb = sum(file.stat().st_size for file in home.rglob("*")) / 1e6
    p95_ms = quantiles(times, n=20)[-1]
    answered = len(times) / len(questions)
    return Timing(recorded_per_s, _peak_mb(), disk_mb, answered, median(times), p95_ms)


def _answered_times(search: Callable, questions: list[Question]) -> Iterator[float]:
    for question in questions:
        start = perf_counter()
        found = search(question)
        elapsed_ms = (perf_counter() - start) * 1e3
        if found & question.evidence:
            yield elapsed_ms


def _starkeep(home: Path) -> tuple[Callable, Callable]:
    workspace = Keep.open(home).workspace(home / "project")

    def search(question: Question) -> set[str]:
        hits = workspace.search(question.text, limit=10, now=question.time)
        return {message_id for hit in hits for message_id in hit.message_ids}

    return workspace.record, search


def _fts5(home: Path) -> tuple[Callable, Callable]:
    baseline = Fts5(home / "baseline.sqlite3")
    return baseline.record, lambda question: baseline.search(question.text)


def report(store: Store) -> bool:
    """Print both systems' figures, and return whether Starkeep meets every target."""
    timings = []
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.write_bytes(pickle.dumps((store.messages, store.questions)))
        for system in ("Starkeep", "FTS5"):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                timings.append(process.submit(_measure, system, corpus).result())
    ours, theirs = timings
    rows = [
        ("questions with evidence in the top 10", "answered", "", True),
        (
            "median search, ms",
            "median_ms",
            f"ratio <= {MAX_SEARCH_RATIO}",
            ours.median_ms <= MAX_SEARCH_RATIO * theirs.median_ms,
        ),
        ("95th percentile, ms", "p95_ms", "", True),
        (
            "recorded a second, searchable",
            "recorded_per_s",
            f">= {MIN_RECORDED_PER_S}",
            ours.recorded_per_s >= MIN_RECORDED_PER_S,
        ),
        (
            "peak resident MB, the input included",
            "resident_mb",
            f"< {MAX_RESIDENT_MB}",
            ours.resident_mb < MAX_RESIDENT_MB,
        ),
        ("MB on disk", "disk_mb", "", True),
    ]
    print(f"\n{store.set + ' messages':42}{'Starkeep':>10}{'FTS5':>10}{'ratio':>8}  target")
    for label, field, target, met in rows:
        one, other = getattr(ours, field), getattr(theirs, field)
        digits = 2 if one < 100 else 0
        figures = f"{one:10.{digits}f}{other:10.{digits}f}{one / other:8.2f}"
        print(f"{label:42}{figures}  {target}{'' if met else ' MISSED'}")
    return all(met for *_, met in rows)
