"""How common a word is in general, and where Chinese words begin and end.

A store of ten notes cannot tell "thumbnail" from "add" by its own statistics, and a segmenter takes
too long to load in a hook. `lexicon.bin` serves both needs: sorted 32-bit term ids, then one byte
for each: its Zipf frequency (log10 of uses per billion words) times `ZIPF_STEPS`, and a bit for a
pair of characters that begins a longer word. `scripts/build_lexicon.py` writes it.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

from starkeep.text.terms import TERM_BYTES, run_id

LEXICON_PATH = Path(__file__).with_name("lexicon.bin")
ZIPF_STEPS = 16
BEGINS_LONGER = 0x80
LONGEST_WORD = 4

_EVERYDAY_ZIPF = 6.3
_RARE_ZIPF = 3.3
_UNKNOWN_CHARACTER_LEVEL = 2 * ZIPF_STEPS
_CERTAIN_LEVEL = 9 * ZIPF_STEPS


@cache
def table() -> tuple[memoryview, memoryview]:
    data = memoryview(LEXICON_PATH.read_bytes())
    split = len(data) // (TERM_BYTES + 1) * TERM_BYTES
    return data[:split].cast("I"), data[split:]


def _level(term_id: int) -> int:
    ids, levels = table()
    at = bisect_left(ids, term_id)
    return levels[at] if at < len(ids) and ids[at] == term_id else 0


@lru_cache(maxsize=1 << 16)
def _run_level(run: str) -> int:
    return _level(run_id(run))


@lru_cache(maxsize=1 << 14)
def zipf(term_id: int) -> float:
    """Zero for a term that is not listed."""
    return _level(term_id) % BEGINS_LONGER / ZIPF_STEPS


def rarity(term_id: int) -> float:
    """From 0 for an everyday word to 1 for a rare or unlisted one."""
    return min(1.0, max(0.0, (_EVERYDAY_ZIPF - zipf(term_id)) / (_EVERYDAY_ZIPF - _RARE_ZIPF)))


def segment(run: str) -> list[str]:
    """Split a run of simplified characters into its likeliest words."""
    size = len(run)
    likelihood = [0] * (size + 1)
    ends = list(range(1, size + 1))
    for start in reversed(range(size)):
        best = (_run_level(run[start]) or _UNKNOWN_CHARACTER_LEVEL) + likelihood[start + 1]
        if start + 1 < size and (pair := _run_level(run[start : start + 2])):
            longest = LONGEST_WORD if pair & BEGINS_LONGER else 2
            for stop in range(start + 2, min(start + longest, size) + 1):
                level = _run_level(run[start:stop]) % BEGINS_LONGER
                if level and level + likelihood[stop] > best:
                    best, ends[start] = level + likelihood[stop], stop
        likelihood[start] = best - _CERTAIN_LEVEL
    words, start = [], 0
    while start < size:
        words.append(run[start : ends[start]])
        start = ends[start]
    return words
