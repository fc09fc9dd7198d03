"""Loaded once, by the parent of every job."""

import os
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = "1"

for name in ("formats.importing", "formats.claude_code", "api.syncing", "forgetting.tidying"):
    import_module(f"starkeep.{name}")
jobs = import_module("tests.faults.jobs")
for said in jobs.said(0, 0, 2):
    import_module("starkeep.memory.recording").prepare(said, said.time)
