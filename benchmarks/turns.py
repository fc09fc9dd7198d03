"""Whole turns of one long session in a large store: record the prompt, serve it, commit."""

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.baseline import Fts5
from benchmarks.datasets import Question, Store
from starkeep import Keep, Message, Workspace

TURNS = 2000
MAX_MEDIAN_MS = 15
# The same prompts open and close the session. A machine's speed drifts in between, so the target
# compares the closing turns with those of a young session that is given the same prompts alongside.
REPEATED = 60
# Two runs of the same turns differ by about this much.
MAX_SLOWDOWN = 1.1
# A compaction lets the evidence of a repeated prompt be given again.
COMPACT_EVERY = 97
LONG, YOUNG = "long", "young"
CONSTRAINT = "Never change the public API."
_MEDIAN, _AGE = "median turn, ms", "late over a young session alongside"


@dataclass(frozen=True)
class Turn:
    ms: float
    right: bool
    """The evidence is in the model's view: given now, or since the last compaction."""
    injected_bytes: int = 0


def _prompts(store: Store) -> list[Question]:
    questions = random.Random(0).sample(store.questions, len(store.questions))
    ends, rest = questions[:REPEATED], questions[REPEATED:]
    return [*ends, *(rest[n % len(rest)] for n in range(TURNS - 2 * REPEATED)), *ends]


def _said(store: Store, session: str, number: int, speaker: str, text: str) -> Message:
    time = store.now + timedelta(seconds=number)
    return Message(f"{session}-{speaker}-{number}", session, speaker, text, time)


def _reply(store: Store, session: str, number: int) -> Message:
    return _said(store, session, number, "assistant", f"I answered that in note {number}.")


def _starkeep(workspace: Workspace, store: Store, name: str) -> Callable[[int, Question], Turn]:
    task = workspace.tasks.new("Answer the questions", constraints=[CONSTRAINT], now=store.now)
    workspace.tasks.bind(task.id, name)
    session, in_view = workspace.session(name), set()

    def turn(number: int, question: Question) -> Turn:
        if number and (TURNS - REPEATED - number) % COMPACT_EVERY == 0 and name == LONG:
            session.compact(store.now)
            in_view.clear()
        prompt = _said(store, name, number, "user", question.text)
        start = perf_counter()
        context = session.turn(prompt.id, prompt.text, prompt.time)
        ms = (perf_counter() - start) * 1e3
        workspace.record([_reply(store, name, number)])
        in_view.update(message_id for hit in context.hits for message_id in hit.message_ids)
        in_view.update([CONSTRAINT] * (CONSTRAINT in context.text))
        right = CONSTRAINT in in_view and bool(in_view & question.evidence)
        return Turn(ms, right, len(context.text.encode()))

    return turn


def _fts5(baseline: Fts5, store: Store) -> Callable[[int, Question], Turn]:
    baseline.record(store.messages)

    def turn(number: int, question: Question) -> Turn:
        start = perf_counter()
        baseline.record([_said(store, LONG, number, "user", question.text)])
        found = baseline.search(question.text)
        ms = (perf_counter() - start) * 1e3
        baseline.record([_reply(store, LONG, number)])
        return Turn(ms, bool(found & question.evidence))

    return turn


def _run(store: Store) -> dict[str, list[Turn]]:
    """The systems take turns, so that all meet the same load on the machine."""
    with (
        TemporaryDirectory() as folder,
        Keep.open(Path(folder, "home")) as keep,
        closing(Fts5(Path(folder, "baseline.sqlite3"))) as baseline,
    ):
        workspace = keep.workspace(Path(folder, "project"))
        workspace.record(store.messages)
        players = {name: _starkeep(workspace, store, name) for name in (LONG, YOUNG)}
        players["FTS5"] = _fts5(baseline, store)
        turns: dict[str, list[Turn]] = {name: [] for name in players}
        for number, question in enumerate(_prompts(store)):
            # The second to ask finds warm caches, so the order alternates.
            pair = (LONG, YOUNG) if number % 2 else (YOUNG, LONG)
            for name in (*(pair if number >= TURNS - REPEATED else (LONG,)), "FTS5"):
                turns[name].append(players[name](number, question))
    return turns


def _slowdown(early: list[Turn], late: list[Turn]) -> float:
    pairs = [pair for pair in zip(early, late, strict=True) if all(turn.right for turn in pair)]
    return median(turn.ms for _, turn in pairs) / median(turn.ms for turn, _ in pairs)


def _median_ms(turns: list[Turn]) -> float:
    return median(turn.ms for turn in turns if turn.right)


def _figures(turns: list[Turn]) -> dict[str, float]:
    times = [turn.ms for turn in turns if turn.right]
    return {
        "turns with the right answer": len(times) / len(turns),
        _MEDIAN: median(times),
        "99th percentile, ms": quantiles(times, n=100)[-1],
        "around turn 10, ms": _median_ms(turns[:REPEATED]),
        f"around turn {TURNS:,}, ms": _median_ms(turns[-REPEATED:]),
        "late over early": _slowdown(turns[:REPEATED], turns[-REPEATED:]),
    }


def report(store: Store) -> bool:
    """Print both systems' figures, and return whether Starkeep meets every target."""
    turns = _run(store)
    ours, theirs = _figures(turns[LONG]), _figures(turns["FTS5"])
    ours[_AGE] = _slowdown(turns[YOUNG], turns[LONG][-REPEATED:])
    ours["mean bytes injected a turn"] = mean(turn.injected_bytes for turn in turns[LONG])
    limits = {_MEDIAN: MAX_MEDIAN_MS, _AGE: MAX_SLOWDOWN}
    missed = {label for label, limit in limits.items() if ours[label] > limit}
    print(f"\n{'Turns, ' + store.set:42}{'Starkeep':>10}{'FTS5':>10}{'ratio':>8}  target")
    for label, one in ours.items():
        beside = f"{theirs[label]:10.2f}{one / theirs[label]:8.2f}" if label in theirs else ""
        target = f"<= {limits[label]}{' MISSED' * (label in missed)}" if label in limits else ""
        print(f"{label:42}{one:10.2f}{beside:18}  {target}")
    return not missed
