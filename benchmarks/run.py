"""Measure Starkeep through its public API, with default settings, beside SQLite FTS5."""

import argparse
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from benchmarks import (
    corpus,
    dashboard,
    dsh,
    hooks,
    importing,
    job_run,
    postgres,
    quality,
    speed,
    syncing,
    turns,
)
from benchmarks.baseline import Fts5
from benchmarks.datasets import Store, loaded, project_stores, public_stores
from benchmarks.interfaces import run as interfaces
from starkeep import Message

TIMED = {
    "turns": (turns.report, ("LoCoMo",)),
    "dsh": (dsh.report, ("LoCoMo",)),
    "hooks": (hooks.report, ("LoCoMo",)),
    "sync": (syncing.report, ("LoCoMo",)),
}
EVERY = ["quality", "speed", "postgres", "job", "import", "dashboard", "interfaces", *TIMED]


def score_baseline(scores: quality.Scores, store: Store) -> None:
    """FTS5 has no gate, so its context is its top five."""
    notes = [Message(note_id, "notes", "user", text) for note_id, text in store.notes.items()]
    with closing(Fts5(Path(":memory:"))) as baseline:
        baseline.record(store.messages + notes)
        for view in store.views():
            quality.score(
                scores,
                view,
                lambda text, _: baseline.search(text),
                lambda text, _: baseline.search(text, 5),
            )


def report_quality(stores: list[Store]) -> bool:
    ours, theirs = quality.new_scores(), quality.new_scores()
    for store in stores:
        with loaded(store) as opened:
            for view in opened.views():
                quality.score_starkeep(ours, view)
        score_baseline(theirs, store)
    return quality.report({"Starkeep": ours, "FTS5": theirs})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--size", type=int, default=100_000, help="messages in the large stores")
    parser.add_argument("--megabytes", type=float, default=importing.FULL_MB, help="to import")
    parser.add_argument("--homes", type=Path, help="keeps the large stores for the next run")
    parser.add_argument("--only", nargs="+", choices=EVERY, help="run just these")
    arguments = parser.parse_args()
    chosen = arguments.only or EVERY
    stores, missed = public_stores(arguments.data), []
    if "quality" in chosen and not report_quality(stores + project_stores(arguments.data)):
        missed.append("quality")
    if "speed" in chosen and not speed.report(stores, arguments.size, arguments.homes):
        missed.append("speed")
    if "postgres" in chosen and not postgres.report(stores, 10 * arguments.size, arguments.homes):
        missed.append("postgres")
    if "job" in chosen and not job_run.report(*job_run.measure()):
        missed.append("job")
    if "import" in chosen and not importing.report(stores, arguments.megabytes):
        missed.append("import")
    if "dashboard" in chosen and not dashboard.report(arguments.size):
        missed.append("dashboard")
    if "interfaces" in chosen and not interfaces.report(stores, arguments.size, arguments.homes):
        missed.append("interfaces")
    grown = cache(partial(corpus.grown, stores, size=arguments.size))
    for name, (report, set_names) in TIMED.items():
        for set_name in set_names if name in chosen else ():
            if not report(grown(set_name)):
                missed.append(f"{name} ({set_name})")
    print(f"\nTargets missed in: {', '.join(missed)}" if missed else "\nEvery target is met.")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
