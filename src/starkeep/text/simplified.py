"""Traditional Chinese characters as simplified ones, so that either finds the other.

`simplified.bin` holds, in UTF-16, what each code point up to the end of the Han block folds to.
`scripts/build_lexicon.py` writes it.
"""

from functools import cache, lru_cache
from pathlib import Path

SIMPLIFIED_PATH = Path(__file__).with_name("simplified.bin")


@cache
def _table() -> str:
    return SIMPLIFIED_PATH.read_bytes().decode("utf-16-le")


# Several readers ask about each message in turn.
@lru_cache(maxsize=1)
def simplified(text: str) -> str:
    """Character by character, so every offset stays."""
    return text if text.isascii() else text.translate(_table())
