"""Whether a remark in a coding chat would matter to other work weeks later.

Rules, decisions and lessons do; orders, reports and one-off causes do not. Each word, character
and cue has a weight, a signed byte in `lasting.bin`, which `benchmarks/fit_remarks.py` fits on
model-labelled remarks. The table has a half for the person and a half for the assistant.
"""

import math
from functools import cache
from pathlib import Path

from starkeep.domain.startup import late_pattern
from starkeep.text.terms import word_id

LASTING_PATH = Path(__file__).with_name("lasting.bin")
# A prime, as the id of a pair of characters is the two side by side.
SLOTS = 65_521
STEPS = 8
"""Of a weight, and of the result, in one unit of log-odds."""
_MOST = 6 * STEPS

_WORD = late_pattern(r"[a-z']+|[0-9]+|[^\w\s]")


def slots_of(text: str, terms: bytes, manner: int) -> list[int]:
    """Where the table has the weights of its words, its ends and its kinds of cue."""
    lowered = text.strip().lower().replace("’", "'")
    words = ["0" if word.isdigit() else word for word in _WORD.findall(lowered)]
    opening = words[:2] if lowered[:1].isascii() else lowered[:2]
    signs = {*words, "^", f"^{opening[:1]}", f"^{opening}", f"${lowered[-1:]}"}
    signs.update(f"#{bit}" for bit in range(manner.bit_length()) if manner >> bit & 1)
    ids = set(map(word_id, signs))
    if not text.isascii():
        ids.update(memoryview(terms).cast("I"))
    return [one % SLOTS for one in ids]


@cache
def _halves() -> tuple[memoryview, memoryview]:
    table = memoryview(LASTING_PATH.read_bytes()).cast("b")
    return table[:SLOTS], table[SLOTS:]


def lasting(text: str, terms: bytes, manner: int, *, by_assistant: bool) -> int:
    """The log-odds that it lasts, in `STEPS`. `terms` and `manner` are the text's own."""
    slots = slots_of(text, terms, manner)
    total = sum(map(_halves()[by_assistant].__getitem__, slots))
    return max(-_MOST, min(_MOST, round(total / math.sqrt(len(slots)))))
