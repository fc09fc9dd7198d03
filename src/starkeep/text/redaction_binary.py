"""Finds binary data in text: data: URLs and blocks of base64."""

from collections.abc import Iterator

from starkeep.domain.startup import compiled
from starkeep.text.redaction_scanning import Span, class_table, long_runs
from starkeep.text.redaction_values import is_wordy

_BASE64_CLASSES = class_table("+/_-")
_BASE64_LINE_CHARS = 60  # encoders wrap at 60, 64 or 76
_BASE64_MIN_CHARS = 200  # well above a SHA-512 digest
_LINE_BREAK = r"(?:\r?\n|(?:\\{1,2}r)?\\{1,2}n)[ \t]{0,16}"
_BASE64_BLOCK = (
    rf"(?:[\w+/-]++|\\/)++(?:{_LINE_BREAK}[\w+/-]{{{_BASE64_LINE_CHARS},}}+)*+"
    rf"(?P<last_line>{_LINE_BREAK}[\w+/-]++(?=[=\r\n\\\"']|$))?={{0,2}}"
)


def data_urls(text: str) -> Iterator[Span]:
    if "data:" in text:
        pattern = (
            r"data:(?<!\wdata:)(?:[\w.+-]{1,40}/[\w.+-]{1,100}|(?=;))(?:;[\w=.-]{1,40}){0,4}?"
            r"(?:;base64,(?:[\w+/=%-]++|\\/)++|,[^\s\"')<>]{40,}+)"
        )
        yield from (match.span() for match in compiled(pattern).finditer(text))


def base64_blocks(text: str) -> Iterator[Span]:
    stop = 0
    for start, _ in long_runs(text, _BASE64_CLASSES, _BASE64_LINE_CHARS):
        if start < stop or not (block := compiled(_BASE64_BLOCK).match(text, start)):
            continue
        start += text.startswith("\\n", start - 1)
        stop = block.end()
        last_line = (block["last_line"] or "").strip()
        if last_line and not block[0].endswith("=") and is_wordy(last_line):
            stop = block.start("last_line")
        if stop - start >= _BASE64_MIN_CHARS and _is_base64(text[start:stop]):
            yield start, stop


def _is_base64(block: str) -> bool:
    """Not a ruler, a column of hashes or a listing of long paths."""
    sample = block[:1000]
    capitals = sum(map(str.isupper, sample))
    if capitals * 5 < len(sample):
        return capitals > 0 and len(block) > 1000 and "\n" not in sample
    return not is_wordy(sample[:_BASE64_LINE_CHARS])
