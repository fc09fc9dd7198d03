"""Words that stand for one another, within and across English and Chinese.

`scripts/build_glossary.py` compiles `scripts/glossary.txt` into `glossary.bin`, so that a hook
reads only the senses that its prompt touches: a count, that many sorted term ids, the offset of a
sense for each, and then the senses, one a line, each after the name of its section.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from starkeep.text.terms import TERM_BYTES, run_id, stem, word_id

GLOSSARY_PATH = Path(__file__).with_name("glossary.bin")
SAME, GENERIC, KINDS = "same", "generic", "kinds"


class Word(NamedTuple):
    text: str
    ids: tuple[int, ...]
    """A text holds the word if it holds all of these."""


class Entry(NamedTuple):
    """One sense of a word."""

    word: Word
    others: tuple[Word, ...]
    section: str


@lru_cache(maxsize=8192)
def read_word(text: str) -> Word:
    if not text.isascii():
        return Word(text, tuple(map(run_id, map("".join, pairwise(text)))) or (run_id(text),))
    stems = list(filter(None, map(stem, text.split("-"))))
    # Without its stop word, "log-in" would be "log".
    stems = stems if stems[1:] else [stem(text.replace("-", ""))]
    return Word(text.replace("-", " "), tuple(map(word_id, stems)))


def read_sense(line: str, ending: int | None = None) -> Iterator[Entry]:
    """An entry for each of its words, or for those that end with the given term."""
    heads, _, members = line.partition(":")
    section, *names = heads.split()
    words = [read_word(name) for name in names]
    others = [read_word(name) for name in members.split()] or words
    # A lone character is found inside unrelated words, so it is used only for want of a longer one.
    if not members and any(len(word.text) > 1 and not word.text.isascii() for word in others):
        others = [word for word in others if len(word.text) > 1]
    for word in words:
        if ending in (None, word.ids[-1]):
            yield Entry(word, tuple(other for other in others if other.ids != word.ids), section)


@cache
def _table() -> tuple[memoryview, memoryview, bytes]:
    data = GLOSSARY_PATH.read_bytes()
    count = int.from_bytes(data[:TERM_BYTES], "little")
    end = TERM_BYTES * (1 + 2 * count)
    numbers = memoryview(data)[TERM_BYTES:end].cast("I")
    return numbers[:count], numbers[count:], data[end:]


def _senses(term_id: int, section: str) -> Iterator[Entry]:
    ids, offsets, senses = _table()
    name = section.encode()
    for start in offsets[bisect_left(ids, term_id) : bisect_right(ids, term_id)]:
        if senses.startswith(name, start):
            yield from read_sense(senses[start : senses.index(b"\n", start)].decode(), term_id)


@lru_cache(maxsize=8192)
def entries(term_id: int) -> tuple[Entry, ...]:
    """The senses of the words that end with this term."""
    return tuple(_senses(term_id, ""))


@lru_cache(maxsize=8192)
def synonyms(term_id: int) -> tuple[int, ...]:
    """The terms of words so surely the same thing that correcting one corrects the other."""
    # A longer word is known by its last pair: 据库 can only be 数据库, and 数据 cannot.
    return tuple(other.ids[-1] for entry in _senses(term_id, SAME) for other in entry.others)


@lru_cache(maxsize=8192)
def is_generic(term_id: int) -> bool:
    """Whether it is a word of every software project."""
    return any(len(entry.word.ids) == 1 for entry in _senses(term_id, GENERIC))
