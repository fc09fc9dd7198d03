"""Embedding sources, the models that have answered for them, their quota, and recent queries."""

from typing import NamedTuple

from starkeep.store.database import Database


class SourceState(NamedTuple):
    fingerprint: str = ""
    failures: int = 0
    retry_at: int = 0
    busy_until: int = 0
    problem: str = ""


class ModelRow(NamedTuple):
    fingerprint: str
    source: str
    name: str
    dimensions: int
    probes: bytes


def state(db: Database, source: str) -> SourceState:
    columns = ", ".join(SourceState._fields)
    rows = db.rows(f"SELECT {columns} FROM embedding_sources WHERE source = ?", source)
    return SourceState(*rows[0]) if rows else SourceState()


def set_state(db: Database, source: str, **values: object) -> None:
    db.run(
        f"INSERT INTO embedding_sources (source, {', '.join(values)})"
        f" VALUES (?{', ?' * len(values)}) ON CONFLICT (source)"
        f" DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in values)}",
        *(source, *values.values()),
    )


def models(db: Database, source: str) -> list[ModelRow]:
    sql = f"SELECT {', '.join(ModelRow._fields)} FROM embedding_models WHERE source = ?"
    return [ModelRow(*row) for row in db.rows(f"{sql} ORDER BY fingerprint", source)]


def add_model(db: Database, model: ModelRow) -> None:
    db.run("INSERT INTO embedding_models VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", *model)


def used_chars(db: Database, workspace_id: str, day: int) -> int:
    sql = "SELECT chars FROM embedding_usage WHERE workspace_id = ? AND day = ?"
    return db.value(sql, workspace_id, day) or 0


def use_chars(db: Database, workspace_id: str, day: int, chars: int) -> None:
    db.run("DELETE FROM embedding_usage WHERE day < ?", day - 1)
    db.run(
        "INSERT INTO embedding_usage VALUES (?, ?, ?) ON CONFLICT (workspace_id, day)"
        " DO UPDATE SET chars = embedding_usage.chars + excluded.chars",
        *(workspace_id, day, chars),
    )


def recent_query(db: Database, query_print: str, since: int) -> tuple[str, int, bytes] | None:
    """`(fingerprint, time, vectors)`."""
    sql = "SELECT fingerprint, time, vectors FROM query_vectors WHERE print = ? AND time > ?"
    return next(iter(db.rows(sql, query_print, since)), None)


def note_query(
    db: Database, query_print: str, answer: tuple[str, int, bytes], since: int, most: int
) -> None:
    db.run(
        "DELETE FROM query_vectors WHERE print = ? OR time <= ?"
        " OR print NOT IN (SELECT print FROM query_vectors ORDER BY time DESC LIMIT ?)",
        *(query_print, since, most - 1),
    )
    db.run("INSERT INTO query_vectors VALUES (?, ?, ?, ?)", query_print, *answer)
