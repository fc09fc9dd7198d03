"""Sync beside the other way to bring a second machine up to date: an export, imported there."""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.datasets import Store
from starkeep import Keep, Message

MEMORIES = 500
REPEATS = 5
# Of the time that a whole export and import take.
MAX_SHARE_FOR_LITTLE = 0.05


def _ms(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return (perf_counter() - start) * 1000


def report(store: Store) -> bool:
    """Print the times, and return whether a sync with little new is cheap."""
    with TemporaryDirectory() as name:
        root = Path(name)
        with Keep.open(root / "a") as a, Keep.open(root / "b") as b, Keep.open(root / "c") as c:
            shop = a.workspace(root)
            shop.record(store.messages)
            for number in range(MEMORIES):
                shop.remember(f"Shelf{number}x holds crate{number}y")

            def by_export() -> None:
                (root / "export.jsonl").write_bytes("".join(a.export()).encode())
                c.import_files(root / "export.jsonl")

            def by_sync() -> None:
                for keep in (a, b):
                    shared = keep.sync_folder(root / "shared")
                    if not shared.is_used:
                        shared.add(keep.workspace(root))
                    shared.sync()

            def after_a_turn(number: int) -> float:
                shop.record([Message("1", f"new{number}", "user", f"Where is parcel{number}z?")])
                shop.remember(f"Locker{number}q holds parcel{number}z")
                taken = _ms(by_sync)
                assert b.workspace(root).search(f"Locker{number}q")
                return taken

            rows = {"everything new": (_ms(by_sync), _ms(by_export))}
            rows["one turn new"] = (median(map(after_a_turn, range(REPEATS))), _ms(by_export))
            rows["nothing new"] = (median(_ms(by_sync) for _ in range(REPEATS)), _ms(by_export))
            assert len({(s.messages, s.memories) for s in (a.stats(), b.stats(), c.stats())}) == 1
    title = f"Two machines, {len(store.messages):,} messages, ms"
    print(f"\n{title:42}{'sync':>10}{'export':>10}{'ratio':>8}")
    for label, (ours, theirs) in rows.items():
        print(f"{label:42}{ours:10,.0f}{theirs:10,.0f}{ours / theirs:8.3f}")
    ours, theirs = rows["one turn new"]
    return ours <= MAX_SHARE_FOR_LITTLE * theirs
