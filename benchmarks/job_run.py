"""The real job: does a later request bring back what it needs, and nothing else? Model-labelled."""

import argparse
import pkgutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.baseline import Fts5
from benchmarks.job_data import PARTS, Entry, Project, Request, projects
from benchmarks.job_stores import Store, stores
from starkeep import Keep, Message

OpenStore = Callable[[Path], AbstractContextManager[Keep]]
Settle = Callable[[Keep], object]

SIZES = (10, 100, 1_000, 10_000)
MEASURES = ("given", "relevant", "outdated", "of changed", "silent", "across")
TARGETS = {"given": 0.80, "relevant": 0.80, "outdated": 0.03, "across": 0.50}
EMBEDDING_TARGETS = TARGETS | {"given": 0.88, "across": 0.80}
LEGEND = """Real job (model-labelled), in percent: Starkeep / FTS5's top five. * misses its target.
  given       the needed fact's own words are in the context
  relevant    injected hits that bear on the request; any hit for a negative counts against
  outdated    only an outdated answer is given; `of changed` counts just the facts that changed
  silent      requests that need nothing and get no hit
  across      the needed fact is given when asked in the other language"""


class Given(NamedTuple):
    """A context's text, and for each injected hit the entries that it comes from."""

    text: str
    hits: list[list[Entry]]


class Result(NamedTuple):
    project: Project
    size: int
    request: Request
    given: Given

    def marks(self) -> dict[str, list[bool]]:
        """What this request adds to each measure."""
        project, _, request, given = self
        if not request.needed:
            return {"silent": [not given.hits], "relevant": [False] * len(given.hits)}
        old_keys = project.keys(request.needed, outdated=True)
        found = any(key in given.text for key in project.keys(request.needed))
        misled = not found and any(key in given.text for key in old_keys)
        return {
            "across" if request.kind == "across" else "given": [found],
            "relevant": [any(map(self._bears, hit)) for hit in given.hits],
            "outdated": [misled],
            "of changed": [misled] if old_keys else [],
        }

    def _bears(self, entry: Entry) -> bool:
        """An outdated entry is useful history only beside what replaced it."""
        if entry.fact not in (self.request.needed, *self.request.relevant):
            return False
        return not entry.outdated or any(
            key in self.given.text for key in self.project.keys(entry.fact)
        )


def _message(entry: Entry) -> Message:
    return Message(entry.id, entry.session, entry.speaker, entry.text, entry.time)


def ask_starkeep(
    project: Project, store: Store, open_store: OpenStore, settle: Settle | None
) -> Iterator[Given]:
    sources = {entry.id: entry for entry in store.entries}
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "home")) as keep:
        workspace = keep.workspace(folder)
        for saved, entries in groupby(store.entries, lambda entry: entry.speaker == "memory"):
            if saved:
                sources |= {workspace.remember(e.text, now=e.time).id: e for e in entries}
            else:
                workspace.record(map(_message, entries))
        if settle:
            settle(keep)
        for request in store.requests:
            context = workspace.preview(request.text, now=project.now)
            ids = [[hit.id, *hit.message_ids] for hit in context.hits]
            yield Given(context.text, [[sources[i] for i in hit if i in sources] for hit in ids])


def ask_baseline(_: Project, store: Store) -> Iterator[Given]:
    """FTS5 has no gate, so its context is its top five."""
    sources = {entry.id: entry for entry in store.entries}
    with closing(Fts5(Path(":memory:"))) as baseline:
        baseline.record(map(_message, store.entries))
        for request in store.requests:
            found = [sources[i] for i in baseline.search(request.text, 5)]
            yield Given("\n".join(entry.text for entry in found), [[entry] for entry in found])


def measure(
    parts: Iterable[str] = PARTS,
    sizes: Sequence[int] = SIZES,
    open_store: OpenStore = Keep.open,
    settle: Settle | None = None,
) -> tuple[list[Result], list[Result]]:
    """Starkeep's results and the baseline's.

    `open_store` is given an empty home. `settle` runs between filling a store and asking it.
    """
    ours: list[Result] = []
    theirs: list[Result] = []
    for project in projects(parts):
        for size in sizes:
            for store in stores(project, size):
                for results, answers in (
                    (ours, ask_starkeep(project, store, open_store, settle)),
                    (theirs, ask_baseline(project, store)),
                ):
                    asked = zip(store.requests, answers, strict=True)
                    results += [Result(project, size, *pair) for pair in asked]
    return ours, theirs


def figures(results: Iterable[Result]) -> dict[str, float]:
    """Each measure's share. One with nothing to count is left out."""
    marks = defaultdict(list)
    for result in results:
        for name, values in result.marks().items():
            marks[name] += values
    return {name: fmean(values) for name, values in marks.items() if values}


def missed_targets(shares: dict[str, float], targets: dict[str, float]) -> set[str]:
    return {
        name
        for name, target in targets.items()
        if (shares.get(name, 0) >= target if name == "outdated" else shares.get(name, 0) < target)
    }


def _rows(results: list[Result]) -> dict[tuple[str, str, str], dict[str, float]]:
    """Figures by part, size and language, and for each part as a whole."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda r: (r.size, r.project.language)):
        groups[result.project.part, str(result.size), result.project.language].append(result)
    for result in results:
        groups[result.project.part, "all", "both"].append(result)
    return {row: figures(groups[row]) for row in sorted(groups, key=lambda r: PARTS.index(r[0]))}


def report(ours: list[Result], theirs: list[Result], targets: dict[str, float] = TARGETS) -> bool:
    """Print the table, and return whether every row meets every target."""

    def line(row: Iterable[str], cells: Iterable[str]) -> None:
        print(*(f"{label:>6}" for label in row), *(f"{cell:>14}" for cell in cells))

    def percent(shares: dict[str, float], name: str) -> str:
        return f"{100 * shares[name]:5.1f}" if name in shares else "    -"

    print(LEGEND)
    line(("part", "size", "lang"), MEASURES)
    line(("target", "", ""), (percent(targets, name) for name in MEASURES))
    met, baseline = True, _rows(theirs)
    for row, shares in _rows(ours).items():
        missed = missed_targets(shares, targets)
        met &= not missed
        cells = (
            percent(shares, name)
            + ("*/" if name in missed else " /")
            + percent(baseline[row], name)
            for name in MEASURES
        )
        line(row, cells)
    return met


def list_misses(results: Iterable[Result]) -> None:
    """Only for the tuning part: the held-back part is worth nothing once its misses are studied."""
    for result in results:
        project, size, request, given = result
        marks = result.marks()
        faults = [
            fault
            for fault, seen in (
                ("not given", False in marks.get("given", marks.get("across", []))),
                ("only outdated", True in marks.get("outdated", [])),
                ("irrelevant hits", False in marks["relevant"]),
            )
            if seen
        ]
        if project.part != "tune" or not faults:
            continue
        print(f"\n{project.name} {size} {request.kind} ({', '.join(faults)}): {request.text!r}")
        for entry in project.entries:
            if entry.key and entry.fact == request.needed and not entry.outdated:
                print(f"  needs {entry.speaker}: {entry.text!r:.200}")
        for hit, relevant in zip(given.hits, marks["relevant"], strict=True):
            for entry in hit[:1]:
                print(f"  {'good ' if relevant else 'noise'} {entry.speaker}: {entry.text!r:.120}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="entries in a store")
    parser.add_argument("--misses", action="store_true", help="list the tuning part's misses")
    parser.add_argument("--embeddings", action="store_true", help="use the embeddings' targets")
    named = {"type": pkgutil.resolve_name, "metavar": "MODULE:FUNCTION"}
    parser.add_argument("--open", default=Keep.open, help="opens a store in a folder", **named)
    parser.add_argument("--settle", help="is given each store once it is filled", **named)
    arguments = parser.parse_args()
    ours, theirs = measure(arguments.parts, arguments.sizes, arguments.open, arguments.settle)
    if arguments.misses:
        list_misses(ours)
    report(ours, theirs, EMBEDDING_TARGETS if arguments.embeddings else TARGETS)


if __name__ == "__main__":
    main()
