"""Recording and searching stores of every size on disk, beside SQLite FTS5."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from uuid import uuid4

from benchmarks.baseline import Fts5
from benchmarks.datasets import LONG_PROMPT_CHARS, Question, Store, public_stores
from benchmarks.homes import Home, apart, built, memory_id
from starkeep import Keep
from starkeep.hosts.hook_events import CLAUDE_CODE, PYTHON_ARGUMENTS

SMALL, LARGE, HUGE_TIMES = 6_000, 100_000, 10
MAX_SMALL_MS, MAX_LARGE_MS, MAX_HUGE_MS = 3, 5, 10
MIN_LARGE_LEAD, MIN_HUGE_LEAD = 2, 10
MAX_TIMES_ORDINARY = 3
MIN_RECORDED_PER_S = 5000
MAX_RECORDING_MB, MAX_HOOK_MB = 500, 150
QUESTIONS, HOOKS = 260, 10

# Linux counts a parent's memory in its child's peak, so a small process starts the hook.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e3), file=sys.stderr)
"""


class Timing(NamedTuple):
    answered: float
    """The share of questions whose hits hold evidence. Only those calls are timed."""
    median_ms: float
    p95_ms: float


class Row(NamedTuple):
    label: str
    ours: float
    theirs: float | None = None
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.ours <= (self.at_most or self.ours)

    def __str__(self) -> str:
        shown = ("" if n is None else f"{n:.{2 * (n < 100)}f}" for n in (self.ours, self.theirs))
        target = f"<= {self.at_most}" * bool(self.at_most)
        target += f">= {self.at_least}" * bool(self.at_least)
        figures = "".join(f"{figure:>10}" for figure in shown)
        return f"{self.label:56}{figures}  {target}{'' if self.is_met else ' MISSED'}"


def _time(finds_evidence: Callable[[Question], bool], questions: list[Question]) -> Timing:
    """Each question is asked once, after one other has opened the store."""
    finds_evidence(questions[0])
    times, asked = [], questions[1 :: len(questions) // QUESTIONS or 1]
    for question in asked:
        start = perf_counter()
        if finds_evidence(question):
            times.append((perf_counter() - start) * 1e3)
    return Timing(len(times) / len(asked), median(times), quantiles(times, n=20)[-1])


def _time_starkeep(home: Path, project: Path, questions: list[Question]) -> Timing:
    wanted = {q: q.evidence | set(map(memory_id, q.evidence)) for q in questions}
    with Keep.open(home, database="") as keep:
        workspace = keep.workspace(project)

        def finds_evidence(question: Question) -> bool:
            hits = workspace.search(question.text, limit=10, now=question.time)
            return any(wanted[question] & {hit.id, *hit.message_ids} for hit in hits)

        return _time(finds_evidence, questions)


def _time_baseline(home: Home) -> Timing:
    with closing(Fts5(home.baseline)) as baseline:
        return _time(lambda q: bool(baseline.search(q.text) & q.evidence), home.store.questions)


def _searching(home: Home, max_ms: int | None, lead: int | None) -> tuple[float, list[Row]]:
    ours = apart(_time_starkeep, home.home, home.project, home.store.questions)
    theirs = apart(_time_baseline, home)
    return ours.median_ms, [
        Row("questions with evidence in the top ten", ours.answered, theirs.answered),
        Row("median search, ms", ours.median_ms, theirs.median_ms, at_most=max_ms),
        Row("times faster than FTS5", theirs.median_ms / ours.median_ms, at_least=lead),
        Row("95th percentile, ms", ours.p95_ms, theirs.p95_ms),
    ]


def _recording(home: Home) -> list[Row]:
    ours, theirs = home.ours, home.theirs
    return [
        Row("recorded a second, searchable", ours.per_s, theirs.per_s, None, MIN_RECORDED_PER_S),
        Row("peak MB, the input included", ours.resident_mb, theirs.resident_mb, MAX_RECORDING_MB),
        Row("MB on disk", ours.disk_mb, theirs.disk_mb),
    ]


def _unusual(label: str, timing: Timing, ordinary_ms: float) -> list[Row]:
    times = timing.median_ms / ordinary_ms
    return [
        Row(f"{label}: evidence in the top ten", timing.answered),
        Row(f"{label}: median, ms", timing.median_ms),
        Row(f"{label}: times the ordinary search", times, at_most=MAX_TIMES_ORDINARY),
    ]


def _long_prompts(home: Home, ordinary_ms: float) -> list[Row]:
    timing = apart(_time_starkeep, home.home, home.project, home.store.lengthened(3).questions)
    return _unusual(f"{LONG_PROMPT_CHARS:,} characters", timing, ordinary_ms)


def _small_workspace(home: Home, small: Store, ordinary_ms: float) -> list[Row]:
    project = home.folder / "small"
    with Keep.open(home.home, database="") as keep:
        keep.workspace(project).record(small.messages)
    timing = apart(_time_starkeep, home.home, project, small.questions)
    return _unusual(f"a workspace of {len(small.messages):,} in it", timing, ordinary_ms)


def _hook_mb(home: Home) -> Row:
    """The most that a prompt hook needs, of those that recall something."""
    command = [sys.executable, *PYTHON_ARGUMENTS, "hook", CLAUDE_CODE, "--home", str(home.home)]
    peaks = []
    # The hook records its prompt, so these are questions that `_time` passes over.
    for question in home.store.questions[2::78][:HOOKS]:
        event = {"session_id": uuid4().hex, "hook_event_name": "UserPromptSubmit"}
        event |= {"cwd": str(home.project), "prompt": question.text}
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *command],
            input=json.dumps(event).encode(),
            capture_output=True,
            check=True,
        )
        if b"Quoted from earlier sessions" in done.stdout:
            peaks.append(float(done.stderr.split()[-1]))
    return Row("a prompt hook's peak resident MB", max(peaks), at_most=MAX_HOOK_MB)


def _print(title: str, rows: list[Row]) -> bool:
    print(f"\n{title:56}{'Starkeep':>10}{'FTS5':>10}  target", *rows, sep="\n", flush=True)
    return all(row.is_met for row in rows)


def report(stores: list[Store], size: int = LARGE, homes: Path | None = None) -> bool:
    """Print every figure, and return whether each target is met.

    The largest store has ten times `size`. The stores are kept in `homes`, and reused from there.
    """
    with TemporaryDirectory() as scratch:
        folder, met = homes or Path(scratch), []
        small_ms, rows = _searching(built(folder, stores, "LoCoMo", SMALL), MAX_SMALL_MS, None)
        met.append(_print(f"{SMALL:,} messages, English", rows))
        large_ms = {}
        for language, set_name in (("English", "LoCoMo"), ("Chinese", "LifeBench")):
            home = built(folder, stores, set_name, size)
            large_ms[language], rows = _searching(home, MAX_LARGE_MS, MIN_LARGE_LEAD)
            rows += _long_prompts(home, large_ms[language]) + _recording(home)
            met.append(_print(f"{size:,} messages, {language}", rows))

        home = built(folder, stores, "LoCoMo", size, "memories")
        timing = apart(_time_starkeep, home.home, home.project, home.store.questions)
        rows = _unusual("memories", timing, large_ms["English"])
        met.append(_print(f"{size:,} memories, English", rows))

        home = built(folder, stores, "LoCoMo", HUGE_TIMES * size)
        rows = _searching(home, MAX_HUGE_MS, MIN_HUGE_LEAD)[1] + _recording(home)
        rows += [*_small_workspace(home, stores[0], small_ms), _hook_mb(home)]
        met.append(_print(f"{HUGE_TIMES * size:,} messages, English", rows))
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--size", type=int, default=LARGE, help="a tenth of the largest store")
    parser.add_argument("--homes", type=Path, help="a folder in which to keep and reuse the stores")
    arguments = parser.parse_args()
    raise SystemExit(not report(public_stores(arguments.data), arguments.size, arguments.homes))
