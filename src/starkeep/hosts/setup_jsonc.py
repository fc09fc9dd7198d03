"""Changing members of JSON that has comments or trailing commas, and nothing around them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_KEY = re.compile(rf"[\s,]*{_STRING}\s*:\s*")
_COMMA = re.compile(r"\s*,")


class _Member(NamedTuple):
    start: int
    value_start: int
    stop: int
    value: Any


def plain(text: str) -> str:
    """Strict JSON in which all keeps its place, so that an error names the right line."""
    return _TRAILING_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))


def rewritten(text: str, data: dict[str, Any], indent: str) -> str:
    """Raises ValueError rather than return text that does not say exactly `data`."""
    if not plain(text).strip():
        text = text.rstrip() + "\n{}"
    text = _with_object(text, plain(text).index("{"), data, indent, 1)
    if json.loads(plain(text)) != data:
        raise ValueError("the result would differ elsewhere")
    return text


def _blanked(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"\S", " ", found[0])


def _members(text: str, brace: int) -> Iterator[tuple[str, _Member]]:
    bare, at = plain(text), brace + 1
    while key := _KEY.match(bare, at):
        value, at = json.JSONDecoder().raw_decode(bare, key.end())
        yield json.loads(key[1]), _Member(key.start(1), key.end(), at, value)


def _with_object(text: str, brace: int, wanted: dict[str, Any], indent: str, depth: int) -> str:
    margin = "\n" + indent * depth

    def written(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", margin)

    had = dict(_members(text, brace))
    # From the end, so that the places of the others hold.
    for name, member in sorted(had.items(), key=lambda item: -item[1].start):
        if name not in wanted:
            text = _without(text, member)
        elif isinstance(member.value, dict) and isinstance(wanted[name], dict):
            if member.value != wanted[name]:
                text = _with_object(text, member.value_start, wanted[name], indent, depth + 1)
        elif member.value != wanted[name]:
            text = text[: member.value_start] + written(wanted[name]) + text[member.stop :]
    # At the start, a member needs no comma after another's value or comment.
    new = [
        f"{margin}{written(name)}: {written(wanted[name])}" for name in wanted if name not in had
    ]
    comma = "," if new and had.keys() & wanted else ""
    return text[: brace + 1] + ",".join(new) + comma + text[brace + 1 :]


def _without(text: str, member: _Member) -> str:
    code = _COMMENT.sub(_blanked, text)
    before, after = text[: member.start], text[member.stop :]
    last = len(code[: member.start].rstrip()) - 1
    # The line break that ends a comment must stay.
    if len(before.rstrip()) == last + 1:
        before = before.rstrip()
    if comma := _COMMA.match(code, member.stop):
        return before + text[member.stop : comma.end() - 1] + text[comma.end() :]
    return before[:last] + before[last:].removeprefix(",") + after
