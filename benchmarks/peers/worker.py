"""One job on one system: `python -m benchmarks.peers.worker SYSTEM JOB ANSWER`, with HOME set."""

import json
import os
import sys
from pathlib import Path
from time import perf_counter

from benchmarks.peers.systems import SYSTEMS
from benchmarks.resident import peak_mb


def main(system: str, job_file: str, answer_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    record, search = SYSTEMS[system](Path.home())
    answer = {"batch_s": [], "searches": []}
    for batch in job.get("batches", ()):
        start = perf_counter()
        record(batch)
        answer["batch_s"].append(perf_counter() - start)
    for query, now in job.get("queries", ()):
        start = perf_counter()
        answer["searches"].append((search(query, now), (perf_counter() - start) * 1e3))
    Path(answer_file).write_text(json.dumps(answer | {"resident_mb": peak_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
    # Some peers leave threads running.
    os._exit(0)
