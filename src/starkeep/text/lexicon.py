"""How common a word is in general, and where Chinese words begin and end.

A store of ten notes cannot tell "thumbnail" from "add" by its own statistics, and a segmenter takes
too long to load in a hook. `lexicon.bin` serves both needs: sorted 32-bit term ids, then one byte
for each, its Zipf frequency (log10 of uses per billion words) times `ZIPF_STEPS`.
`scripts/build_lexicon.py` writes it.
"""

from bisect import bisect_left
from functools import cache
from pathlib import Path

from starkeep.text.terms import TERM_BYTES, run_id

LEXICON_PATH = Path(__file__).with_name("lexicon.bin")
ZIPF_STEPS = 25
LONGEST_WORD = 4

_EVERYDAY_ZIPF = 6.3
_RARE_ZIPF = 3.3
_UNKNOWN_CHARACTER_ZIPF = 2.0


@cache
def _table() -> tuple[memoryview, bytes]:
    data = LEXICON_PATH.read_bytes()
    split = len(data) // (TERM_BYTES + 1) * TERM_BYTES
    return memoryview(data)[:split].cast("I"), data[split:]


def zipf(term_id: int) -> float:
    """Zero for a term that is not listed."""
    ids, levels = _table()
    at = bisect_left(ids, term_id)
    return levels[at] / ZIPF_STEPS if at < len(ids) and ids[at] == term_id else 0.0


def rarity(term_id: int) -> float:
    """From 0 for an everyday word to 1 for a rare or unlisted one."""
    return min(1.0, max(0.0, (_EVERYDAY_ZIPF - zipf(term_id)) / (_EVERYDAY_ZIPF - _RARE_ZIPF)))


def segment(run: str) -> list[str]:
    """Split a run of characters into its likeliest words."""
    size = len(run)
    likelihood = [0.0] * (size + 1)
    ends = [0] * size
    for start in reversed(range(size)):
        best = -float("inf")
        for stop in range(start + 1, min(start + LONGEST_WORD, size) + 1):
            level = zipf(run_id(run[start:stop]))
            if level or stop == start + 1:
                total = (level or _UNKNOWN_CHARACTER_ZIPF) - 9 + likelihood[stop]
                if total > best:
                    best, ends[start] = total, stop
        likelihood[start] = best
    words, start = [], 0
    while start < size:
        words.append(run[start : ends[start]])
        start = ends[start]
    return words
