"""The baseline: SQLite FTS5 and its BM25, with stemming, stop words and CJK pairs."""

import re
import sqlite3
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from starkeep import Message
from starkeep.text.terms import UNSPACED_RUN
from starkeep.text.wordlists import STOP_WORDS

_WORD = re.compile(r"\w+(?:'\w+)?")


def _words(text: str) -> list[str]:
    paired = UNSPACED_RUN.sub(
        lambda run: f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} ", text
    )
    return [word for word in _WORD.findall(paired.lower()) if word not in STOP_WORDS]


class Fts5:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS messages (id TEXT, text TEXT);"
            "CREATE VIRTUAL TABLE IF NOT EXISTS words"
            " USING fts5(text, content = '', tokenize = 'porter unicode61')"
        )

    def record(self, messages: Iterable[Message]) -> None:
        with self._db:
            for message in messages:
                row = self._db.execute(
                    "INSERT INTO messages VALUES (?, ?)", (message.id, message.text)
                )
                words = " ".join(_words(f"{message.speaker}: {message.text}"))
                self._db.execute(
                    "INSERT INTO words (rowid, text) VALUES (?, ?)", (row.lastrowid, words)
                )

    def search(self, query: str, limit: int = 10) -> set[str]:
        match = " OR ".join(f'"{word}"' for word in dict.fromkeys(_words(query)))
        rows = self._db.execute(
            "SELECT id, text FROM messages WHERE rowid IN"
            " (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?)",
            (match or '""', limit),
        )
        return {message_id for message_id, _ in rows}

    def close(self) -> None:
        self._db.close()
