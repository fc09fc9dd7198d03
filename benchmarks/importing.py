"""Importing a large ChatGPT export, with prompt hooks running beside it in other processes.

The export is generated from the sentences of real conversations, drawn at random, with an invented
word in each message so that the vocabulary keeps growing. A quarter of the replies carry
web results, which are read and not kept. The table says how much of the file is dialogue.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep
from typing import NamedTuple

from benchmarks.datasets import Store, public_stores
from benchmarks.hooks import PROMPT, Host
from starkeep import Keep

FULL_MB = 1000
MAX_PEAK_MB = 500
MAX_GROWTH = 12
_TURNS = 12
_CHARS = {"user": 200, "assistant": 1200}
_SENTENCE = re.compile(r"[^.!?。！？\n]{10,300}[.!?。！？\n]")
_HOOK_PAUSE_S = 0.5
_FACTS = 1000
_SEARCHING_SHARE, _SEARCH_RESULTS = 0.25, 30
# Linux only. The peak is asked for inside the process: rusage would count the parent too.
_IMPORT = """
import json, pathlib, re, sys, time
from starkeep import Keep
start = time.perf_counter()
with Keep.open(sys.argv[1]) as keep:
    report = keep.import_files(sys.argv[2])
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())
times = [time.perf_counter() - start, time.process_time()]
print(json.dumps([report.messages, int(peak[1]) * 1024 / 1e6, *times]))
"""


class Export(NamedTuple):
    path: Path
    messages: int
    text_bytes: int
    last_word: str


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    hook_ms: list[float]
    """Of the hooks that gave the right answer in time."""
    hooks_missed: int
    idle_hook_ms: float


def _sentences(stores: list[Store]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {role: [] for role in _CHARS}
    for message in (message for store in stores for message in store.messages):
        role = "assistant" if message.speaker == "assistant" else "user"
        found[role] += _SENTENCE.findall(message.text)
    return found


def _search_results(rng: random.Random, sentences: list[str]) -> list[dict]:
    return [
        {
            "type": "search_result",
            "url": f"https://example.com/{rng.getrandbits(64):x}?utm_source=chatgpt.com",
            "title": rng.choice(sentences),
            "snippet": "".join(rng.choices(sentences, k=2)),
            "ref_id": {"turn_index": 0, "ref_type": "search", "ref_index": number},
        }
        for number in range(_SEARCH_RESULTS)
    ]


def _nodes(rng: random.Random, sentences: dict[str, list[str]], time: float) -> Iterator[dict]:
    parent = None
    for turn in range(2 * _TURNS):
        role, key = list(_CHARS)[turn % 2], str(uuid.UUID(int=rng.getrandbits(128)))
        text, chars = "", rng.expovariate(1 / _CHARS[role])
        while len(text) <= chars:
            text += rng.choice(sentences[role])
        text += " " + "".join(rng.choices("bcdfgklmnprstvzaeiou", k=10))
        searched = role == "assistant" and rng.random() < _SEARCHING_SHARE
        message = {
            "id": key,
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": time + turn,
            "update_time": None,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "end_turn": role == "assistant",
            "weight": 1.0,
            "metadata": {
                "finish_details": {"type": "stop", "stop_tokens": [200002]},
                "citations": [],
                "search_result_groups": _search_results(rng, sentences[role]) if searched else [],
                "content_references": [],
                "model_slug": "gpt-4o",
                "default_model_slug": "auto",
                "parent_id": parent,
                "request_id": key,
                "timestamp_": "absolute",
            },
            "recipient": "all",
            "channel": None,
        }
        yield {"id": key, "message": message, "parent": parent, "children": []}
        parent = key


def generate(path: Path, sentences: dict[str, list[str]], size_mb: float) -> Export:
    """One `conversations.json` of that size, on one line, in an archive."""
    rng, written, messages, text_bytes = random.Random(0), 0, 0, 0
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        while written < size_mb * 1e6:
            nodes = list(_nodes(rng, sentences, 1.79e9 - 100 * messages))
            chat = {"title": "A chat", "mapping": {node["id"]: node for node in nodes}}
            chat |= {"current_node": nodes[-1]["id"], "conversation_id": nodes[0]["id"]}
            written += file.write(f"{', ' if written else '['}{json.dumps(chat)}".encode())
            texts = [node["message"]["content"]["parts"][0] for node in nodes]
            messages, text_bytes = messages + len(texts), text_bytes + len("".join(texts).encode())
        file.write(b"]")
    return Export(path, messages, text_bytes, texts[-1].split()[-1])


def _service(number: int) -> str:
    return "".join(random.Random(number).choices("bcdfgklmnprstvz", k=9))


def _fact(number: int) -> str:
    return f"The {_service(number)} service listens on port {2000 + number}"


def _hook_is_right(host: Host, number: int) -> bool:
    """Each prompt is new, as one that was asked before would recall its own earlier askings."""
    prompt = f"how do I reach {_service(number % _FACTS)}?"
    try:
        return _fact(number % _FACTS) in host.send(f"session-{number}", PROMPT, prompt=prompt)
    except AssertionError:
        # It reported a failure, such as running out of time.
        return False


def measure(export: Export, folder: Path) -> Run:
    folder.mkdir()
    host = Host(folder)
    with Keep.open(host.home) as keep:
        facts = folder / "facts.csv"
        facts.write_text("\n".join(["text", *map(_fact, range(_FACTS))]), "utf-8")
        keep.import_files(facts, into=keep.workspace(host.project))
    assert all(_hook_is_right(host, _FACTS - n) for n in range(1, 6))
    idle_ms, right = median(host.times.pop(PROMPT)), []
    command = [sys.executable, "-c", _IMPORT, str(host.home), str(export.path)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as importing:
        while importing.poll() is None:
            right.append(_hook_is_right(host, len(right)))
            sleep(_HOOK_PAUSE_S)
        messages, peak_mb, seconds, cpu_seconds = json.loads(importing.stdout.read())
    with Keep.open(host.home) as keep:
        [chats] = [home for home in keep.workspaces() if home.path == "chatgpt sessions"]
        is_found = any(export.last_word in hit.text for hit in chats.search(export.last_word))
    assert (messages, is_found) == (export.messages, True)
    hook_ms = [ms for ms, is_right in zip(host.times[PROMPT], right, strict=True) if is_right]
    return Run(seconds, cpu_seconds, peak_mb, hook_ms, right.count(False), idle_ms)


def _row(name: str, *cells: str) -> None:
    print(f"{name:42}" + "".join(f"{cell:>12}" for cell in cells))


def _print(sizes: tuple[float, float], exports: list[Export], runs: list[Run]) -> None:
    print()
    _row("ChatGPT export", *(f"{size:,.0f} MB" for size in sizes))
    _row("messages", *(f"{export.messages:,}" for export in exports))
    _row("dialogue, MB", *(f"{export.text_bytes / 1e6:,.0f}" for export in exports))
    _row("import, s", *(f"{run.seconds:.1f}" for run in runs))
    _row("its processor time, s", *(f"{run.cpu_seconds:.1f}" for run in runs))
    _row("its peak memory, MB", *(f"{run.peak_mb:.0f}" for run in runs))
    _row("prompt hook before it, median ms", *(f"{run.idle_hook_ms:.0f}" for run in runs))
    for name, pick in (("median", median), ("worst", max)):
        times = (f"{pick(run.hook_ms):.0f}" if run.hook_ms else "-" for run in runs)
        _row(f"prompt hook beside it, {name} ms", *times)
    missed = (f"{run.hooks_missed} of {run.hooks_missed + len(run.hook_ms)}" for run in runs)
    _row("hooks late or wrong", *missed)


def report(stores: list[Store], size_mb: float = FULL_MB) -> bool:
    """Import a tenth of the size and then all of it, and return whether every target is met."""
    sentences, sizes, exports, runs = _sentences(stores), (size_mb / 10, size_mb), [], []
    for size in sizes:
        with TemporaryDirectory() as folder:
            exports.append(generate(Path(folder, "export.zip"), sentences, size))
            runs.append(measure(exports[-1], Path(folder, "run")))
    _print(sizes, exports, runs)
    growth = runs[1].seconds / runs[0].seconds
    targets = {
        f"peak under {MAX_PEAK_MB} MB": runs[1].peak_mb < MAX_PEAK_MB,
        "every hook right and on time": not any(run.hooks_missed for run in runs),
        f"ten times the input took {growth:.1f} times as long, at most {MAX_GROWTH}": (
            growth <= MAX_GROWTH
        ),
    }
    print("\n".join(f"  {name}{'' if met else ' MISSED'}" for name, met in targets.items()))
    return all(targets.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--megabytes", type=float, default=FULL_MB)
    arguments = parser.parse_args()
    report(public_stores(arguments.data), arguments.megabytes)
