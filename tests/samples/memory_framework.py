"""The sample database of Memory Framework, built, and changed as a test needs."""

import sqlite3
from contextlib import closing

from tests.samples import SAMPLES

SCRIPT = (SAMPLES / "memory-framework-v3.sql").read_text("utf-8")


def build(folder, changes=""):
    folder.mkdir(exist_ok=True)
    path = folder / "memory.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {SCRIPT} PRAGMA journal_mode = WAL;")
    return change(path, changes)


def change(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path
