"""Long texts are indexed and shown by passage."""

from collections.abc import Mapping

from starkeep.domain.startup import late_pattern
from starkeep.text.terms import locate, term_set

PASSAGE_BYTES = 900

_BREAKS = ("\n\n", "\n", "。", ". ", "？", "? ", "！", "! ", "；", "，", ", ", " ")
_SENTENCE_END = late_pattern(r"[。！？；\n]+|[.!?;]\s+")
_LEFT_OUT = late_pattern(r"…?\0(?:\s*\0)*…?")

Span = tuple[int, int]


def byte_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def clip(text: str, max_bytes: int) -> str:
    return text[:max_bytes].encode()[:max_bytes].decode(errors="ignore")


def split_passages(text: str, max_bytes: int = PASSAGE_BYTES) -> list[Span]:
    """Cover the text with spans that end at the strongest break in their second half."""
    spans, start = [], 0
    # The slack spares a short last passage, which would have too few words to be found.
    while byte_size(text[start : start + 2 * max_bytes]) > max_bytes * 1.4:
        size = len(clip(text[start : start + max_bytes], max_bytes))
        stop = start + size
        for mark in _BREAKS:
            at = text.rfind(mark, start + size // 2, stop)
            if at >= 0:
                stop = at + len(mark)
                break
        spans.append((start, stop))
        start = stop
    return [*spans, (start, len(text))]


def sentence_spans(text: str) -> list[Span]:
    """Spans that cover the text, each with the marks and spaces that end it."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if match.end() < len(text)]
    return list(zip([0, *ends], [*ends, len(text)], strict=True))


def best_sentence(text: str, weights: Mapping[int, float]) -> str:
    return max(
        (text[start:stop] for start, stop in sentence_spans(text)),
        key=lambda sentence: sum(weights[term] for term in weights.keys() & term_set(sentence)),
    )


def best_excerpt(text: str, weights: Mapping[int, float], max_bytes: int) -> str:
    """The run of whole sentences within `max_bytes` that holds the most weight of terms."""
    if byte_size(text) <= max_bytes:
        return text
    room = max_bytes - 2 * len("…".encode())
    pieces = [
        (start + left, start + right)
        for start, stop in sentence_spans(text)
        for left, right in split_passages(text[start:stop], max(room // 3, 8))
    ]
    found = [term_set(text[start:stop]) & weights.keys() for start, stop in pieces]
    sizes = [byte_size(text[start:stop]) for start, stop in pieces]
    best, chosen = -1.0, (0, 0)
    for first in range(len(pieces)):
        low, high, size = first, first, sizes[first]
        while high + 1 < len(pieces) and size + sizes[high + 1] <= room:
            high += 1
            size += sizes[high]
        while low and size + sizes[low - 1] <= room:
            low -= 1
            size += sizes[low]
        weight = sum(weights[term] for term in set().union(*found[low : high + 1]))
        # On a tie, begin at a match: what is said about a thing follows its name.
        weight += 1e-6 * bool(found[first])
        if weight > best:
            best, chosen = weight, (pieces[low][0], pieces[high][1])
    return excerpt(text, chosen)


def excerpt(text: str, span: Span | None = None) -> str:
    """The span, with an ellipsis wherever text was left out or blanked."""
    start, stop = span or (0, len(text))
    if start > 0 or stop < len(text):
        text = "\0" * (start > 0) + text[start:stop].strip() + "\0" * (stop < len(text))
    return _LEFT_OUT.sub("…", text) if "\0" in text else text


def join_spans(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(stop, joined[-1][1]))
        else:
            joined.append((start, stop))
    return joined


def matching_spans(text: str, term_ids: set[int]) -> list[Span]:
    """Where the terms stand in the text, with overlapping pairs rejoined into words."""
    return join_spans([(start, stop) for term, start, stop in locate(text) if term in term_ids])


def without_spans(text: str, spans: list[Span]) -> str:
    """Blank the spans, keeping every offset so that passages still line up. `excerpt` shows it."""
    for start, stop in spans:
        text = text[:start] + "\0" * len(text[start:stop]) + text[stop:]
    return text
