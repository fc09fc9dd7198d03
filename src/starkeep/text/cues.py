"""Cheap ways to look for cue words, shared by the modules that read what a person wrote."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from starkeep.domain.startup import LatePattern
from starkeep.text.simplified import simplified

_FOLDED = {
    # A simplified character too, but in our cues only as in 回覆.
    ord("覆"): "复",
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    # "İ" is the one character whose lower case is longer than itself.
    **str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\u3000": " ", "\xa0": " ", "İ": "i"}),
}
_WORD_BYTES = bytes(
    ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256)
)

# A negated class compiles in microseconds; the Han range itself takes a millisecond each time.
HAN = r"[^\x00-\u33ff]"

_OPENER_EN = (
    r"ok(?:ay)?|oh|ah|um+|hm+|hey|hi|hello|so|and|but|also|well|alright|yes|yeah|yep|great|cool"
    r"|thanks|thx|btw|by the way|fyi|p\.?s|anyways?|one (?:more|last) thing|please|pls|plz|just"
)
_OPENER_ZH = (
    r"对了|另外|还有|顺便(?:说一下|说下|提一下)?|好的|好吧|[好行对](?=[, ])|嗯+|哦|噢|那么|那"
    r"(?![个些里])|你好|谢谢|麻烦你?|请你?|然后|但是|不过|所以"
)
OPENERS = rf"(?:(?:(?:{_OPENER_EN})(?![\w'-])|{_OPENER_ZH})[\s,:.!~—–-]{{0,4}}){{0,4}}"
"""Words that people start with and that carry nothing: "ok, btw", "对了，"."""


def fold(text: str) -> str:
    """Lower case, half-width and simplified. The length stays, so that spans carry over."""
    return (text if text.isascii() else simplified(text).translate(_FOLDED)).lower()


class Pattern(LatePattern):
    """Word boundaries are ASCII, so that `\\b` also holds between a word and a Han character."""

    match: Callable[..., re.Match[str] | None]
    fullmatch: Callable[..., re.Match[str] | None]
    search: Callable[..., re.Match[str] | None]
    finditer: Callable[..., Iterator[re.Match[str]]]

    def __init__(self, source: str) -> None:
        super().__init__(source, re.ASCII)

    def skip(self, text: str, start: int = 0) -> int:
        """Where a match at `start` ends, or `start` if there is none."""
        found = self.match(text, start)
        return found.end() if found else start


class Cues:
    """A prefilter of a few microseconds: does the text hold any of these words at all?

    English phrases are separated by commas, and Chinese words by spaces.
    """

    def __init__(self, english: str, chinese: str) -> None:
        self._phrases: dict[bytes, list[bytes]] = {}
        for phrase in english.encode().split(b","):
            words = phrase.split()
            self._phrases.setdefault(max(words, key=len), []).append(b" %b " % b" ".join(words))
        self._words = frozenset(self._phrases)
        self._chinese = Pattern("|".join(chinese.split()))

    def occur_in(self, text: str) -> bool:
        if not text.isascii() and self._chinese.search(simplified(text)):
            return True
        words = _ascii_words(text)
        present = self._words.intersection(words)
        if not present:
            return False
        line = b" %b " % b" ".join(words)
        return any(phrase in line for word in present for phrase in self._phrases[word])


@lru_cache(maxsize=1)
def _ascii_words(text: str) -> list[bytes]:
    """Several sets of cues ask about each message in turn."""
    return text.encode("ascii", "replace").translate(_WORD_BYTES).split()


def trim(text: str, start: int, stop: int, junk: str = " \t\r\n\u3000\xa0") -> tuple[int, int]:
    """The span without `junk` characters at its ends."""
    while start < stop and text[start] in junk:
        start += 1
    while stop > start and text[stop - 1] in junk:
        stop -= 1
    return start, stop
