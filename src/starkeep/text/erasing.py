"""Finding a phrase whatever its case, width and spacing, and cutting it out."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from starkeep.domain.startup import late_pattern
from starkeep.text.passages import Span, join_spans
from starkeep.text.terms import UNSPACED_RUN, term_set

ERASED = "[erased]"

_ESCAPE = r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])'
# With one outside the repeat, `re` skips ahead to a backslash.
_ESCAPES = late_pattern(f"{_ESCAPE}(?:{_ESCAPE})*")
_SHORTEST_PHRASE = 4


def _decomposed(text: str) -> str:
    # Unlike NFKC, this treats each character alone, so offsets can be traced back.
    return unicodedata.normalize("NFKD", text).casefold().replace("’", "'")


def flat(text: str) -> str:
    """The form in which phrases are compared."""
    return " ".join(_decomposed(text).split())


def unescaped(record: str) -> str:
    return _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), record)


def flat_json(record: str) -> str:
    return flat(unescaped(record))


def sieve(phrases: Iterable[str]) -> Callable[[str], bool]:
    """A quick test, which every text that holds one of the flat phrases passes, and few others."""
    words = {max(phrase.split(), key=len, default="") for phrase in phrases}
    return lambda text: any(map(_decomposed(text).__contains__, words))


def is_distinct(phrase: str) -> bool:
    """Whether it is long enough to be meant. Two Chinese characters can be a name."""
    size = sum(map(str.isalnum, phrase)) + sum(map(len, UNSPACED_RUN.findall(phrase)))
    return size >= _SHORTEST_PHRASE and bool(term_set(phrase))


def _occurrences(text: str, phrase: str) -> Iterator[Span]:
    start = text.find(phrase)
    while start >= 0:
        yield start, start + len(phrase)
        start = text.find(phrase, start + 1)


def phrase_spans(text: str, phrases: Iterable[str]) -> list[Span]:
    """Where the flat phrases stand in the text as it was written."""
    flattened = flat(text)
    found = [span for phrase in phrases for span in _occurrences(flattened, phrase)]
    if not found:
        return []
    origins, after_space = [], True
    for index, character in enumerate(text):
        for part in _decomposed(character):
            if not (after_space and part.isspace()):
                origins.append(index)
            after_space = part.isspace()
    marks = list(_occurrences(text, ERASED))
    spans = ((origins[start], origins[stop - 1] + 1) for start, stop in found)
    return [(a, b) for a, b in spans if not any(start <= a and b <= stop for start, stop in marks)]


def tidy(text: str, spans: Iterable[Span]) -> list[Span]:
    """In order and apart, and without the white space at their ends."""
    trimmed = (
        (stop - len(text[start:stop].lstrip()), start + len(text[start:stop].rstrip()))
        for start, stop in join_spans(list(spans))
    )
    return [(start, stop) for start, stop in trimmed if start < stop]


def cut_out(text: str, spans: Iterable[Span]) -> str:
    for start, stop in reversed(tidy(text, spans)):
        text = text[:start] + ERASED + text[stop:]
    return text


def moved(span: Span, cuts: list[Span]) -> Span:
    """Where a span stands once the tidy cuts are made. It takes in any mark that it reaches."""
    start, stop = span
    for a, b in cuts:
        if a < span[0]:
            start += len(ERASED) - (b - a) if b <= span[0] else a - span[0]
        if a < span[1]:
            stop += len(ERASED) - (min(b, span[1]) - a)
    return start, stop


def is_nothing(text: str) -> bool:
    return not any(map(str.isalnum, text.replace(ERASED, "")))
