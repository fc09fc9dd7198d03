"""Measure Starkeep and its peers on the LoCoMo conversations, all in one store."""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from huggingface_hub import snapshot_download

from benchmarks import corpus
from benchmarks.datasets import Store, public_stores
from benchmarks.peers.systems import MODEL, SYSTEMS, Turn

OURS = "Starkeep"
# From conda-forge, then from PyPI. basic-memory needs a Python that can load SQLite extensions.
PACKAGES = {
    "mem0": (["spacy-model-en_core_web_sm"], ["mem0ai[nlp]==2.2.1", "fastembed"]),
    "MemPalace": ([], ["mempalace==3.11.0", "tokenizers<1"]),
    "basic-memory": ([], ["basic-memory==0.24.1"]),
}
QUIET = {
    "ANONYMIZED_TELEMETRY": "False",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "MEM0_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
}
TIMED_TURNS = 200
COLD_STARTS = 3


@dataclass(frozen=True)
class Row:
    label: str
    digits: int
    times_better: float = 0
    """The target, against the best of the peers."""
    more_is_better: bool = False


RECALL = Row("recall@10", 3, more_is_better=True)
ANY = Row("any@10", 3, more_is_better=True)
SEARCH = Row("median search, ms", 1, 20)
SLOW_SEARCH = Row("95th percentile, ms", 1)
RECORDING = Row("recorded a second", 0, 100, more_is_better=True)
SINGLY = Row("the same, one call a turn", 0, more_is_better=True)
COLD = Row("new process to first result, s", 2, 5)
RESIDENT = Row("peak resident MB, searching", 0)


class System:
    def __init__(self, name: str, folder: Path, environment: dict[str, str]) -> None:
        self.name, self._environment = name, environment
        self._python = sys.executable if name == OURS else _installed(name, folder)

    def run(self, home: Path, **job: list) -> dict:
        home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder:
            asked, answered = Path(folder, "job"), Path(folder, "answer")
            asked.write_text(json.dumps(job))
            done = subprocess.run(
                [self._python, "-m", "benchmarks.peers.worker", self.name, asked, answered],
                env=self._environment | {"HOME": str(home)},
                capture_output=True,
            )
            if done.returncode:
                raise SystemExit(f"{self.name} failed:\n{done.stderr.decode()[-3000:]}")
            return json.loads(answered.read_bytes())

    def recording_rate(self, turns: list[Turn], batch: int) -> float:
        """Into an empty store, after one turn to warm it."""
        first, *rest = turns
        batches = [[first], *(rest[n : n + batch] for n in range(0, len(rest), batch))]
        last = max(rest[-20:], key=lambda turn: len(turn["text"]))
        with TemporaryDirectory() as home:
            answer = self.run(Path(home), batches=batches, queries=[(last["text"], last["time"])])
        assert last["id"] in answer["searches"][0][0], f"{self.name} lost what it recorded"
        return len(rest) / sum(answer["batch_s"][1:])


def _installed(name: str, folder: Path) -> str:
    place = folder / name.lower()
    python, (conda, pypi) = str(place / "bin/python"), PACKAGES[name]
    if not (place / "ready").exists():
        create = ["micromamba", "create", "-qy", "-p", place, "-c", "conda-forge", "python=3.12"]
        subprocess.run([*create, "pip", *conda], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *pypi], check=True)
        (place / "ready").touch()
    return python


def _measure(system: System, kept: Path, store: Store, every: int) -> dict[Row, float]:
    turns = [
        {
            "id": m.id,
            "session": m.session,
            "speaker": m.speaker,
            "text": m.text,
            "time": str(m.time),
        }
        for m in store.messages
    ]
    # A peer takes minutes to record them all, so its store is kept for the next run.
    if not (kept / "ready").exists():
        system.run(kept, batches=[turns], queries=[("warm", turns[-1]["time"])])
        (kept / "ready").touch()
    questions = store.questions[::every]
    queries = [(question.text, str(question.time)) for question in questions]
    answer = system.run(kept, queries=[queries[0], *queries])
    searches = answer["searches"][1:]
    found = [len(q.evidence & set(ids)) for q, (ids, _) in zip(questions, searches, strict=True)]
    times = [ms for count, (_, ms) in zip(found, searches, strict=True) if count]
    first = next(number for number, count in enumerate(found) if count)
    cold = []
    for _ in range(COLD_STARTS):
        start = perf_counter()
        [(ids, _)] = system.run(kept, queries=[queries[first]])["searches"]
        cold.append(perf_counter() - start)
        assert questions[first].evidence & set(ids)
    singly = system.recording_rate(turns[:TIMED_TURNS], 1)
    return {
        RECALL: fmean(n / len(q.evidence) for n, q in zip(found, questions, strict=True)),
        ANY: fmean(map(bool, found)),
        SEARCH: median(times),
        SLOW_SEARCH: quantiles(times, n=20)[-1],
        # A peer's call stores one entry with its own id.
        RECORDING: system.recording_rate(turns, len(turns)) if system.name == OURS else singly,
        SINGLY: singly,
        COLD: median(cold),
        RESIDENT: answer["resident_mb"],
    }


def _report(figures: dict[str, dict[Row, float]]) -> bool:
    print(f"{'':32}", *(f"{name:>13}" for name in figures), f"{'times better':>13}  target")
    all_met = True
    for row, ours in figures[OURS].items():
        peers = [column[row] for name, column in figures.items() if name != OURS]
        better = ours / max(peers) if row.more_is_better else min(peers) / ours
        all_met &= (met := better >= row.times_better)
        target = f"{row.times_better:g}{'' if met else ' MISSED'}" if row.times_better else ""
        cells = (f"{column[row]:13.{row.digits}f}" for column in figures.values())
        print(f"{row.label:32}", *cells, f"{better:13.1f}  {target}")
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("folder", type=Path, help="keeps the peers' environments and stores")
    parser.add_argument("--every", type=int, default=1, help="ask only every nth question")
    parser.add_argument("--peers", nargs="+", choices=PACKAGES, default=list(PACKAGES))
    arguments = parser.parse_args()
    folder, stores = arguments.folder.resolve(), public_stores(arguments.data)
    size = sum(len(store.messages) for store in stores if store.set == "LoCoMo")
    store = corpus.grown(stores, "LoCoMo", size)
    files = ["*.json", "vocab.txt", "onnx/model.onnx"]
    model = snapshot_download(MODEL, allow_patterns=files, cache_dir=folder / "models")
    environment = os.environ | QUIET
    environment |= {"PEER_MODEL": model, "FASTEMBED_CACHE_PATH": str(folder / "models")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    figures = {}
    with TemporaryDirectory() as ours:
        for name in (name for name in SYSTEMS if name in (OURS, *arguments.peers)):
            kept = Path(ours) if name == OURS else folder / "stores" / name
            system = System(name, folder, environment)
            figures[name] = _measure(system, kept, store, arguments.every)
    print(f"{size:,} turns, {len(store.questions[:: arguments.every])} questions")
    return 0 if _report(figures) else 1


if __name__ == "__main__":
    sys.exit(main())
