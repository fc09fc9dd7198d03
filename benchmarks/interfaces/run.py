"""Time every feature through every interface, on a small store and a large one."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import product
from math import isnan, nan
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.datasets import Store, public_stores
from benchmarks.interfaces import clients, stores
from benchmarks.interfaces.cases import Case
from benchmarks.interfaces.clients import CLIENTS
from benchmarks.interfaces.features import BOUNDED, FEATURES, LIGHTEST, WHOLE, Feature
from benchmarks.interfaces.stores import Site
from starkeep.domain.plain import to_json

SMALLER = 100
MAX_GROWTH = 3
# Below this a ratio is noise.
_LEAST_MS = 1
_ROUNDS = {"python": 5, "http": 5, "mcp": 5, "cli": 3}
_STARTS = 5


class Timed(NamedTuple):
    ms: float
    is_right: bool


class Cell(NamedTuple):
    """One feature through one interface. Times are the medians of the right answers."""

    small_ms: float
    large_ms: float
    wrong: int

    @property
    def has_grown(self) -> bool:
        return self.large_ms > MAX_GROWTH * max(self.small_ms, _LEAST_MS)


class Caller:
    """One interface on one store. Only Python holds the store open between calls."""

    def __init__(self, stack: ExitStack, site: Site, interface: str, talk: list[str]) -> None:
        self.site, self._interface, self._talk = site, interface, talk
        self._client = stack.enter_context(CLIENTS[interface](site))
        self._open = site.open
        if interface == "python":
            self._open = partial(nullcontext, stack.enter_context(site.open()))

    def timed(self, feature: Feature, seed: str, is_long: bool) -> Timed | None:
        """None if the interface lacks the feature."""
        with self._open() as keep:
            case = Case(self.site, keep, self._talk, seed, is_long)
            call = feature.call(case)
        if (request := getattr(call, self._interface)) is None:
            return None
        start = perf_counter()
        answer = self._client(request, case.session)
        spent_ms = (perf_counter() - start) * 1e3
        if isinstance(call.check, str):
            is_right = re.search(call.check, answer if isinstance(answer, str) else to_json(answer))
        else:
            with self._open() as keep:
                is_right = call.check(keep.workspace(self.site.project))
        return Timed(spent_ms, bool(is_right))


def _rows(only: Iterable[str]) -> list[tuple[str, Feature, bool]]:
    """The long calls come late, as they make the small store less small."""
    chosen = [(name, f) for name, f in FEATURES.items() if not only or name in (*only, LIGHTEST)]
    short = [(name, feature, False) for name, feature in chosen]
    return short + [(f"{name}, long", f, True) for name, f in chosen if f.has_long]


def _cell(callers: list[Caller], feature: Feature, is_long: bool, seeds: list[str]) -> Cell | None:
    right: dict[Caller, list[float]] = {caller: [] for caller in callers}
    for seed, caller in product(seeds, callers):
        if (timed := caller.timed(feature, seed, is_long)) is None:
            return None
        right[caller] += [timed.ms] * timed.is_right
    small, large = right.values()
    wrong = 2 * len(seeds) - len(small + large)
    return Cell(median(small or [nan]), median(large or [nan]), wrong)


def _measure(
    sites: list[Site], talk: list[str], interface: str, only: Iterable[str]
) -> Iterator[tuple[str, Cell]]:
    with ExitStack() as stack:
        callers = [Caller(stack, site, interface, talk) for site in sites]
        for name, feature, is_long in _rows(only):
            seeds = [f"{name} {turn}" for turn in range(1 if name in WHOLE else _ROUNDS[interface])]
            if cell := _cell(callers, feature, is_long, seeds):
                yield name, cell


def _report_starts(site: Site) -> None:
    @contextmanager
    def ended(*arguments: str) -> Iterator[str]:
        yield clients.run(site, *arguments)

    starts = {
        "python -c pass": partial(ended, "-c", "pass"),
        "python -c 'import sqlite3, numpy, tantivy'": partial(
            ended, "-c", "import sqlite3, numpy, tantivy"
        ),
        "python -c 'import mcp'": partial(ended, "-c", "import mcp, os; os._exit(0)"),
        "starkeep --help": partial(ended, "-m", "starkeep", "--help"),
        "starkeep mcp, until it lists its tools": partial(clients.mcp, site),
        "starkeep serve, until it listens": partial(clients.http, site),
    }
    times = defaultdict(list)
    for name in list(starts) * _STARTS:
        start = perf_counter()
        with starts[name]():
            times[name].append((perf_counter() - start) * 1e3)
    bare = median(times["python -c pass"])
    print(f"\n{'A new process':46}{'ms':>7}{'× bare':>8}")
    for name, spent in times.items():
        print(f"{name:46}{median(spent):7.0f}{median(spent) / bare:8.1f}")


def _report_calls(cells: dict[str, dict[str, Cell]]) -> bool:
    print(f"\nThe large store: ms, times the small store, times the interface's {LIGHTEST!r}")
    print(f"{'':24}" + "".join(f"{interface:>24}" for interface in cells))
    met = True
    for name in dict.fromkeys(name for own in cells.values() for name in own):
        line = f"{name:24}"
        for own in cells.values():
            if cell := own.get(name):
                growth, over = cell.large_ms / cell.small_ms, cell.large_ms / own[LIGHTEST].large_ms
                is_bounded = name.removesuffix(", long") in BOUNDED
                is_missed = isnan(growth) or (is_bounded and cell.has_grown)
                met &= not is_missed
                line += f"{cell.large_ms:9.1f}{growth:6.1f}{'!' * is_missed:1}{over:8.1f}"
            else:
                line += " " * 24
        print(line)
    print(f"! misses: no right answer, or the same work takes over {MAX_GROWTH} times as long")
    for interface, own in cells.items():
        python = cells.get("python", own)
        ratio = median(own[name].large_ms / python[name].large_ms for name in own.keys() & python)
        wrong = {name: cell.wrong for name, cell in own.items() if cell.wrong}
        print(f"{interface}: {ratio:.1f} times Python at the median; wrong, and not timed: {wrong}")
    return met


def report(
    sets: list[Store],
    size: int,
    homes: Path | None,
    interfaces: Iterable[str] = CLIENTS,
    only: Iterable[str] = (),
) -> bool:
    """Print the tables, and return whether no feature grows with the store where it need not."""
    talk, cells = stores.texts(sets, 1000, seed=1), {}
    with TemporaryDirectory() as folder:
        for interface in interfaces:
            sites = [stores.fresh(homes or Path(folder), sets, n) for n in (size // SMALLER, size)]
            cells[interface] = dict(_measure(sites, talk, interface, only))
        if not only:
            _report_starts(sites[-1])
    return _report_calls(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--size", type=int, default=100_000, help="messages in the large store")
    parser.add_argument("--homes", type=Path, help="keeps the stores for the next run")
    parser.add_argument("--through", nargs="+", choices=CLIENTS, default=CLIENTS)
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=())
    given = parser.parse_args()
    sets = public_stores(given.data)
    raise SystemExit(not report(sets, given.size, given.homes, given.through, given.only))


if __name__ == "__main__":
    main()
