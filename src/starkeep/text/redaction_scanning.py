"""What the parts of redaction share to scan a text quickly."""

from collections.abc import Callable, Iterator

Span = tuple[int, int]
Finder = Callable[[str, int], Span | None]
"""Given a text and the index of a cue, the span of the credential there."""


def one_byte_each(text: str) -> bytes:
    return text.encode("ascii", "replace")


def class_table(signs: str, joiners: str = "") -> bytes:
    """For `bytes.translate`, after which `find` spots long runs of letters, digits and `signs`."""
    table = bytearray(ord("x" if bytes([byte]).isalnum() else " ") for byte in range(256))
    for characters, symbol in ((signs, "x"), (joiners, ".")):
        for byte in characters.encode():
            table[byte] = ord(symbol)
    return bytes(table)


def long_runs(text: str, classes: bytes, length: int) -> Iterator[Span]:
    shapes = one_byte_each(text).translate(classes) + b" "
    run, stop = b"x" * length, 0
    while (start := shapes.find(run, stop)) >= 0:
        stop = shapes.find(b" ", start + length)
        yield start, stop
