"""One large store on SQLite and on loopback PostgreSQL: search, and many sessions at once."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Barrier
from time import perf_counter

from benchmarks import homes
from benchmarks.datasets import Question, Store
from starkeep import Keep, Message, Workspace
from starkeep.store import transfer
from tests.postgres.proxy import Proxy
from tests.postgres.server import Server

MAX_SEARCH_RATIO = 3
SESSIONS = 50
TURNS = 10
QUESTIONS = 400


def _copy(local: Keep, home: Path, url: str) -> float:
    """As `move` does, but the source stays. Returns the seconds that it took."""
    with Keep.open(home, database=url) as shared, local.library.db.snapshot() as view:
        start = perf_counter()
        transfer.replace_rows(view, shared.library.db)
        elapsed_s = perf_counter() - start
    shutil.copytree(local.home / "index", home / "index")
    return elapsed_s


def _search_times(both: list[Workspace], questions: list[Question]) -> Iterator[list[float]]:
    """Taking turns at going first. A question counts only if both give the same hits."""
    for number, question in enumerate(questions):
        times, hits = [0.0, 0.0], [[], []]
        for side in (0, 1) if number % 2 else (1, 0):
            start = perf_counter()
            hits[side] = both[side].search(question.text, limit=10, now=question.time)
            times[side] = (perf_counter() - start) * 1e3
        if hits[0] == hits[1]:
            yield times


def _round_trips(
    server: Server, url: str, home: Path, workspace_id: str, questions: list[Question]
) -> list[int]:
    counts = []
    with closing(Proxy(server.port)) as proxy, Keep.open(home, database=proxy.carrying(url)) as far:
        workspace = far.workspace_by_id(workspace_id)
        for question in questions * 2:
            before = proxy.round_trips
            workspace.search(question.text, limit=10, now=question.time)
            counts.append(proxy.round_trips - before)
    return counts[len(questions) :]


def _converse(
    home: Path, url: str, workspace_id: str, gate: Barrier, name: str, questions: list[Question]
) -> list[float]:
    """The time of each turn that was stored and given a receipt."""
    times = []
    with Keep.open(home, database=url) as keep:
        workspace = keep.workspace_by_id(workspace_id)
        session = workspace.session(name)
        gate.wait(600)
        for number, question in enumerate(questions):
            start = perf_counter()
            context = session.turn(f"asked-{number}", question.text)
            elapsed_ms = (perf_counter() - start) * 1e3
            reply = Message(f"answered-{number}", name, "assistant", "I will look into it.")
            if context.receipt and workspace.record([reply]).messages:
                times.append(elapsed_ms)
    return times


def _turn_times(
    home: Path, url: str, workspace_id: str, questions: list[Question], sessions: int
) -> list[float]:
    """Each session is a process, and none pauses between turns."""
    spawning = get_context("spawn")
    with spawning.Manager() as manager, ProcessPoolExecutor(sessions, spawning) as processes:
        gate = manager.Barrier(sessions)
        converse = partial(_converse, home, url, workspace_id, gate)
        running = [
            processes.submit(converse, f"live-{n}", (questions * TURNS)[n:][:TURNS])
            for n in range(sessions)
        ]
        for error in filter(None, (each.exception() for each in running)):
            print(f"A session failed: {error!r}")
        return [time for each in running if not each.exception() for time in each.result()]


def report(
    stores: list[Store], size: int, kept_in: Path | None = None, sessions: int = SESSIONS
) -> bool:
    """`kept_in` is a folder of large homes, shared with the speed benchmark and only read."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        built = homes.built(kept_in or folder, stores, "LoCoMo", size)
        store, local = built.store, stack.enter_context(Keep.open(built.home))
        questions = store.questions[:: len(store.questions) // QUESTIONS + 1]
        workspace = local.workspace_by_id(local.workspace(built.project).id)
        server = stack.enter_context(Server(durable=True))
        home, url = folder / "postgres", server.new_url()
        moved_s = _copy(local, home, url)
        with Keep.open(home, database=url) as shared:
            both = [workspace, shared.workspace_by_id(workspace.id)]
            # The first pass warms both sides' caches.
            list(_search_times(both, questions))
            same = list(_search_times(both, questions))
        trips = _round_trips(server, url, home, workspace.id, questions[:100])
        turns = _turn_times(home, url, workspace.id, questions, sessions)
    on_sqlite, on_postgres = zip(*same, strict=True)
    ratio = median(on_postgres) / median(on_sqlite)
    rows = [
        ("copied and verified, s", f"{moved_s:.1f}", "", True),
        ("questions with the same hits", len(same), len(questions), len(same) == len(questions)),
        ("median search on SQLite, ms", f"{median(on_sqlite):.2f}", "", True),
        ("median search on PostgreSQL, ms", f"{median(on_postgres):.2f}", "", True),
        ("ratio", f"{ratio:.2f}", f"<= {MAX_SEARCH_RATIO}", ratio <= MAX_SEARCH_RATIO),
        ("ratio of 95th percentiles", f"{_p95(on_postgres) / _p95(on_sqlite):.2f}", "", True),
        ("round trips a search: median, most", f"{median(trips):g}, {max(trips)}", "", True),
        (
            f"turns served to {sessions} sessions at once",
            *(len(turns), sessions * TURNS, len(turns) == sessions * TURNS),
        ),
    ]
    if turns:
        rows.append(("turn: median, 95th, ms", f"{median(turns):.0f}, {_p95(turns):.0f}", "", True))
    print(f"\n{store.set + ' messages on PostgreSQL':48}{'':>12}  target")
    for label, figure, target, met in rows:
        print(f"{label:48}{figure:>12}  {target}{'' if met else ' MISSED'}")
    return all(met for *_, met in rows)


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]
