"""The analyser: text in, 32-bit term ids out.

A word's id is the CRC-32 of its stem. In scripts written without spaces every character and every
adjacent pair is a term, and its id is simply its UTF-32 or UTF-16 bytes, so a whole run is analysed
by three calls to `encode`. Traditional characters count as their simplified forms.
"""

import unicodedata
import zlib
from collections.abc import Iterator

import Stemmer

from starkeep.domain.startup import late_pattern
from starkeep.text.simplified import simplified
from starkeep.text.wordlists import IRREGULAR_FORMS, STOP_WORDS

TERM_BYTES = 4
# A single character's id is its code point; pairs and nearly all words lie above.
CHARACTER_IDS = 0x10000

# Thai, kana, Han and Hangul. All lie in the basic plane, so that a pair fits 32 bits.
UNSPACED_RUN = late_pattern(
    "([\u0e01-\u0e4e\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3]+)"
)
# `\w` leaves out combining marks, which Indic scripts use as vowels.
_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])++"
_WORD = rf"{_LETTERS}(?:'{_LETTERS})?(?:(?<=[A-Za-z])(?:\+\+|#(?!\w))\d*)?"
_COMPOUND = late_pattern(rf"{_WORD}(?:(?:[._/\\@:-]|__|::){_WORD})*")
_JOINER = late_pattern(r"[._/\\@:-]+")
_HYPHENATED = late_pattern(r"[A-Za-z]+-[A-Za-z]+")
_HUMP = late_pattern(r"[A-Z]?[a-z]+(?:\+\+|#)?|[A-Z]+(?![a-z])(?:\+\+|#)?|\d+")
_THOUSANDS = late_pattern(r"(?<=\d),(?=\d{3}(?!\d))")
_NUMBER = late_pattern(r"\d+[.:]\d+")
_LONGEST_COMPOUND = 200
# With these gone most Chinese text is already normal, which `unicodedata` sees ten times faster.
_WIDE_MARKS = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，：；！？（）～…℃"]

_english = Stemmer.Stemmer("english", 0)
_russian = Stemmer.Stemmer("russian", 0)


def normalise(text: str) -> str:
    """Fold widths and ligatures. Case stays, as it marks the parts of an identifier."""
    if text.isascii():
        return text
    for wide, plain in _WIDE_MARKS:
        text = text.replace(wide, plain)
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def fold(text: str) -> str:
    """The form in which two texts count as identical."""
    return " ".join(normalise(text).casefold().split())


def word_id(stem: str) -> int:
    return zlib.crc32(stem.encode())


def run_id(run: str) -> int:
    """The id of one character or one pair; longer runs are only looked up in the lexicon."""
    return int.from_bytes(run.encode("utf-16-le"), "little") if len(run) <= 2 else word_id(run)


def stem(word: str) -> str:
    """Return the word's stem, or nothing for a stop word."""
    word = word.casefold().removesuffix("'s")
    if word in STOP_WORDS:
        return ""
    if not word.isascii():
        if "а" <= word[0] <= "ё":
            return str(_russian.stemWord(word))
        letters = unicodedata.normalize("NFD", word)
        word = "".join(c for c in letters if not "\u0300" <= c <= "\u036f").replace("đ", "d")
    return str(_english.stemWord(IRREGULAR_FORMS.get(word, word)))


def compounds(chunk: str) -> list[str]:
    """The words, identifiers and paths in a stretch of spaced text."""
    if chunk.isascii() and chunk.isalpha():
        return [chunk[:_LONGEST_COMPOUND]]
    found: list[str] = _COMPOUND.findall(_THOUSANDS.sub("", chunk))
    return [compound[:_LONGEST_COMPOUND] for compound in found]


def forms(compound: str) -> dict[str, str]:
    """Map each stem under which a compound is found to the piece it came from, the whole first."""
    if compound.isalpha() and (compound.islower() or compound.istitle()):
        return {only: compound} if (only := stem(compound)) else {}
    words = [compound] if _NUMBER.fullmatch(compound) else _JOINER.split(compound)
    found = {}
    if len(words) > 1:
        path = compound.replace("\\", "/")
        name = path.rpartition("/")[2]
        for whole in (path, name, name.rpartition(".")[0]):
            if _HYPHENATED.fullmatch(whole):
                # People write "back-off" and "backoff" alike.
                found[stem(whole.replace("-", ""))] = whole
            elif _JOINER.search(whole):
                found[whole.casefold()] = whole
    for word in words:
        for piece in (word, *_humps(word)):
            found.setdefault(stem(piece), piece)
    found.pop("", None)
    return found


def acronym(compound: str) -> dict[str, str]:
    """The form of a word that has no other: in capitals, "IT" and "US" are no stop words."""
    return {compound: compound} if len(compound) > 1 and compound.isupper() else {}


def _indexed_forms(compound: str) -> dict[str, str]:
    return forms(compound) or acronym(compound)


def _humps(word: str) -> list[str]:
    humps: list[str] = _HUMP.findall(word) if word.isascii() and "'" not in word else []
    # Several groups of digits mark a hash or a key, whose parts mean nothing.
    if len(humps) < 2 or sum(map(str.isdigit, humps)) > 1:
        return []
    return [hump for hump in humps if len(hump) > 1]


class _ChunkTerms(dict[str, bytes]):
    """Words repeat, so most of a message is analysed by dictionary look-ups alone."""

    def __missing__(self, chunk: str) -> bytes:
        if (word := chunk.rstrip(".,!?")) != chunk:
            packed = self[word]
        else:
            stems = (form for compound in compounds(chunk) for form in _indexed_forms(compound))
            packed = b"".join(word_id(form).to_bytes(TERM_BYTES, "little") for form in stems)
        if len(self) >= 100_000:
            self.clear()
        if len(chunk) <= 100:
            self[chunk] = packed
        return packed


_chunk_terms = _ChunkTerms().__getitem__


def analyse(text: str) -> bytes:
    """Return the text's term ids, repeats included, as little-endian 32-bit words."""
    if text.isascii():
        return b"".join(map(_chunk_terms, text.split()))
    pieces = UNSPACED_RUN.split(simplified(normalise(text)))
    packed = list(map(_chunk_terms, " ".join(pieces[::2]).split()))
    for run in pieces[1::2]:
        units = run.encode("utf-16-le")
        size = len(run)
        packed += units[: size // 2 * 4], units[2 : 2 + (size - 1) // 2 * 4]
        packed.append(run.encode("utf-32-le"))
    return b"".join(packed)


def term_set(text: str) -> set[int]:
    return set(memoryview(analyse(text)).cast("I"))


def locate(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield `(id, start, stop)` for each term, with offsets into the text as it was written."""
    if not text.isascii():
        text = simplified("".join(one if len(one := normalise(c)) == 1 else c for c in text))
    for run in UNSPACED_RUN.finditer(text):
        for start in range(*run.span()):
            for stop in range(start + 1, min(start + 2, run.end()) + 1):
                yield run_id(text[start:stop]), start, stop
    for compound in _COMPOUND.finditer(UNSPACED_RUN.sub(lambda run: " " * len(run[0]), text)):
        for form, piece in _indexed_forms(compound[0][:_LONGEST_COMPOUND]).items():
            start = compound.start() + max(compound[0].find(piece), 0)
            yield word_id(form), start, start + len(piece)
