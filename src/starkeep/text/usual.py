"""How usual a word is in talk about software, which the language at large does not show.

`usual.bin` has a byte for each slot of `lasting.py`, counted from the same remarks.
"""

from functools import cache
from pathlib import Path

from starkeep.text.lasting import SLOTS

USUAL_PATH = Path(__file__).with_name("usual.bin")
MOST_USUAL = 255


@cache
def _table() -> bytes:
    return USUAL_PATH.read_bytes()


def unusualness(term_id: int) -> float:
    """From 0 for a word of every coding chat to 1 for one that the remarks never use."""
    return 1 - _table()[term_id % SLOTS] / MOST_USUAL
