"""Measure Starkeep through its public API, with default settings, beside SQLite FTS5."""

import argparse
from contextlib import closing
from pathlib import Path

from benchmarks import corpus, quality, speed, turns
from benchmarks.baseline import Fts5
from benchmarks.datasets import Store, loaded, project_stores, public_stores
from starkeep import Message


def score_baseline(scores: quality.Scores, store: Store) -> None:
    """FTS5 has no gate, so its context is its top five."""
    notes = [Message(note_id, "notes", "user", text) for note_id, text in store.notes.items()]
    with closing(Fts5(Path(":memory:"))) as baseline:
        baseline.record(store.messages + notes)
        for view in (store, store.padded()):
            quality.score(
                scores,
                view,
                lambda text, _: baseline.search(text),
                lambda text, _: baseline.search(text, 5),
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--size", type=int, default=100_000, help="messages in the large stores")
    arguments = parser.parse_args()
    stores = public_stores(arguments.data)
    ours, theirs = quality.new_scores(), quality.new_scores()
    for store in stores + project_stores(arguments.data):
        with loaded(store) as opened:
            quality.score_starkeep(ours, opened)
            quality.score_starkeep(ours, opened.padded())
        score_baseline(theirs, store)
    met = quality.report({"Starkeep": ours, "FTS5": theirs})
    for set_name in ("LoCoMo", "LifeBench"):
        large = corpus.grown(stores, set_name, arguments.size)
        met &= speed.report(large)
        met &= turns.report(large)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
