"""A shelf's tantivy index. It holds term ids, never words, and only gathers candidates.

A candidate's score here is the sum of whole-number weights of the terms that it holds, times a
prior fixed when it was shelved. Unlike BM25 this uses no statistics of the index, so the same
arithmetic on the unindexed tail gives the same numbers, and results never depend on what has been
indexed so far.
"""

import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from starkeep.domain.startup import value_type
from starkeep.recall.pool import Array, Pool
from starkeep.store.database import Row
from starkeep.system.files import FOLDER_MODE
from starkeep.text.terms import TERM_BYTES

_WRITER_HEAP_BYTES = 64_000_000
# Windows' codes for a file that is being deleted, is open elsewhere, or is locked.
_HELD = r"(?:os error|code:) (?:5|32|33)\b"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    builder.add_integer_field("key", fast=True)
    builder.add_integer_field("time", fast=True)
    builder.add_unsigned_field("prior", fast=True)
    return builder.build()


_SCHEMA = _schema()


@value_type
class Request:
    """A passage qualifies if it meets every group of `required` and lies in `times`."""

    weights: dict[int, int]
    """Without `times`, a required term must have a weight, or everything would tie at zero."""
    required: tuple[tuple[int, ...], ...]
    """Groups of terms or labels, one of each being enough."""
    times: tuple[int, int] | None = None


def priors(pool: Pool, first_serial: int) -> Array:
    """Shorter passages come first, then newer ones. tantivy multiplies by log2(2 + prior)."""
    brevity = 1 / (1 + 0.2 * np.log2(1 + np.minimum(pool.traits["bytes"], 2000) / 150))
    recency = 1 + 0.002 * np.log(np.arange(first_serial, first_serial + len(pool)))
    exponents: Array = 56 * brevity * recency
    return np.asarray(np.exp2(exponents), np.uint64)


def gather_unindexed(pool: Pool, first_serial: int, request: Request) -> tuple[Array, Array]:
    """What `Index.gather` would find, and score, if these passages were indexed."""
    ids = list({*request.weights, *(term for group in request.required for term in group)})
    present = pool.counts(np.array(ids, np.uint32)) > 0
    columns = {term: column for column, term in enumerate(ids)}
    chosen = np.ones(len(pool), bool)
    for group in request.required:
        chosen &= present[:, [columns[term] for term in group]].any(axis=1)
    if request.times:
        start, stop = request.times
        chosen &= (pool.traits["time"] >= start) & (pool.traits["time"] < stop)
    sums = present[chosen] @ np.array([request.weights.get(term, 0) for term in ids], np.int64)
    sums += bool(request.times)
    factors = np.log2(2 + priors(pool, first_serial)[chosen].astype(np.float64))
    return pool.keys[chosen], sums.astype(np.float32) * factors.astype(np.float32)


def _token(term: int) -> str:
    return term.to_bytes(TERM_BYTES, "little").hex()


def _seal(serial: int, row: Row) -> str:
    return f"{serial}:{row[0]}:{zlib.crc32(row[1] + row[2])}"


@lru_cache(maxsize=1 << 14)
def _holds(term: int) -> Query:
    return Query.term_query(_SCHEMA, "terms", _token(term), "basic")


def _should(term: int, weight: int) -> tuple[Occur, Query]:
    return Occur.Should, Query.const_score_query(_holds(term), weight)


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index(_SCHEMA, str(folder))
    index.config_reader("manual")
    return index


def _give_back_memory() -> None:
    """glibc keeps all that a writer's threads have freed: 160 MB after 300,000 messages."""
    if sys.platform == "linux":
        # Python may be built without ctypes, or statically, and musl has no such call.
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).malloc_trim(0)


class Index:
    """tantivy reports every failure, a damaged file too, as ValueError."""

    def __init__(self, folder: Path) -> None:
        try:
            self._index = _open(folder)
            self.reload()
        except ValueError as error:
            if sys.platform == "win32" and re.search(_HELD, str(error)):
                raise PermissionError(str(error)) from error
            raise

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / "meta.json").exists()

    def reload(self) -> None:
        self._index.reload()
        self._searcher = self._index.searcher()
        self.size = self._searcher.num_docs
        count = self._searcher.doc_freq
        self._frequency = lru_cache(maxsize=1 << 16)(lambda term: count("terms", _token(term)))

    def ends_with(self, row: Row) -> bool:
        """False if the store was put back to an older copy, and has since gone another way."""
        return self._searcher.doc_freq("terms", _seal(self.size, row)) > 0

    def frequencies(self, ids: list[int]) -> list[int]:
        return list(map(self._frequency, ids))

    def gather(self, request: Request, limit: int) -> tuple[Array, Array]:
        optional = dict(request.weights)
        musts = []
        for group in request.required:
            # A term is read once: where it both qualifies and scores, the two are one clause.
            clauses = [_should(term, optional.pop(term, 0)) for term in group]
            musts.append(Query.boolean_query(clauses))
        if request.times:
            start, stop = request.times
            period = Query.range_query(
                _SCHEMA, "time", tantivy.FieldType.Integer, start, stop, include_upper=False
            )
            musts.append(Query.const_score_query(period, 1))
        query = Query.boolean_query(
            [(Occur.Must, must) for must in musts]
            + [_should(term, weight) for term, weight in optional.items()]
        )
        hits = self._searcher.search(query, limit, count=False, weight_by_field="prior").hits
        keys = self._searcher.fast_field_values("key", [address for _, address in hits])
        return np.array(keys, np.int64), np.array([score for score, _ in hits], np.float32)


class Writer:
    """One commit to an index. Raises `IndexBusyError` while another process has it.

    Every step here matters under races and kills: leave one out and segments pile up, files leak,
    or a half-written segment blocks the index for good.
    """

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=FOLDER_MODE, parents=True, exist_ok=True)
        index = _open(folder)
        try:
            self._writer = index.writer(_WRITER_HEAP_BYTES, 1)
        except ValueError as error:
            if "LockBusy" in str(error):
                raise IndexBusyError from error
            raise
        index.reload()
        self._writer.garbage_collect_files()
        self.size = index.searcher().num_docs

    def add(self, batches: Iterable[list[Row]]) -> None:
        try:
            for rows in batches:
                self._add(rows)
            self._writer.commit()
        finally:
            self._writer.wait_merging_threads()
            _give_back_memory()

    def _add(self, rows: list[Row]) -> None:
        pool = Pool(rows)
        times = pool.traits["time"].tolist()
        weights = priors(pool, self.size + 1).tolist()
        self.size += len(rows)
        for row, time, prior in zip(rows, times, weights, strict=True):
            document = tantivy.Document()
            document.add_text("terms", row[2].hex(" ", TERM_BYTES))
            if row is rows[-1]:
                document.add_text("terms", _seal(self.size, row))
            document.add_integer("key", row[0])
            document.add_integer("time", time)
            document.add_unsigned("prior", prior)
            self._writer.add_document(document)


class IndexBusyError(Exception):
    pass
