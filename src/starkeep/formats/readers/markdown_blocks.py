"""Markdown as the passages that can stand alone: paragraphs, top-level bullets, tables, code."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from starkeep.formats.notes import Note, notes
from starkeep.formats.reading import Skipped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# The parser takes what lies deeper, and all that follows it, for one passage.
_MAX_NESTING = 200
_LINE_END = re.compile(r"\r\n?|\n")
_BULLET = re.compile(r"\s*[-*+][ \t]*")
_BOLD_LINE = re.compile(r"\*\*([^*\n]{1,100}?)[:：]?\*\*")
_CODE_OR_COMMENT = re.compile(r"(?<!`)(`++)[^`]++\1|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LEAD_IN_CHARS = 200
_WORD = re.compile(r"[^\W\u4e00-\u9fff]+|[\u4e00-\u9fff]{2}")
# Fewer make the label of an empty section.
_STATEMENT_WORDS = 3


class Block(NamedTuple):
    text: str
    headings: tuple[str, ...] = ()
    kind: str = "paragraph"
    """`bullet`, `code` or `paragraph`."""
    lead_in: str = ""
    """For a bullet, words such as "Never:" without which it would say the opposite."""

    @property
    def whole(self) -> str:
        return f"{self.lead_in}\n- {self.text}" if self.lead_in else self.text


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).disable(["inline", "reference"])


def blocks(markdown: str) -> list[Block]:
    """Without comments, which are hidden from the model too."""
    found: list[Block] = []
    trail: dict[int, str] = {}
    lead_in = ""
    for level, kind, text in _with_lone_headings(list(_spans(markdown))):
        if level:
            trail = {depth: title for depth, title in trail.items() if depth < level}
            trail[level] = text
            continue
        headings = tuple(filter(None, trail.values()))
        last = found[-1] if found and found[-1].headings == headings else Block("")
        follows_colon = last.kind == "paragraph" and last.text.rstrip("*").endswith((":", "："))
        if kind == "code" and follows_colon:
            text = f"{found.pop().text}\n{text}"
        elif kind == "bullet" and last.kind != "bullet":
            lead_in = found.pop().text if follows_colon and len(last.text) < _LEAD_IN_CHARS else ""
        found.append(Block(text, headings, kind, lead_in if kind == "bullet" else ""))
    return found


def _with_lone_headings(spans: list[tuple[int, str, str]]) -> Iterator[tuple[int, str, str]]:
    """A heading or a bold line with nothing under it titles no passage, so it must be one."""
    for (level, kind, text), (next_level, _, _) in pairwise([*spans, (1, "", "")]):
        if 0 < next_level <= level and len(_WORD.findall(text)) >= _STATEMENT_WORDS:
            yield level, kind, ""
            yield 0, "paragraph", text
        else:
            yield level, kind, text


def _spans(markdown: str) -> Iterator[tuple[int, str, str]]:
    """Each with a heading's level or zero, its kind and its text."""
    lines, tokens = _LINE_END.split(markdown), _parser().parse(markdown)
    for index, token in enumerate(tokens):
        is_bullet = token.type == "list_item_open" and token.level == 1 and token.markup in "-*+"
        is_passage = token.level == 0 and token.type not in ("bullet_list_open", "hr")
        if not token.map or not (is_bullet or is_passage):
            continue
        text = "\n".join(line.rstrip() for line in lines[slice(*token.map)]).strip("\n")
        if token.type == "heading_open":
            yield int(token.tag[1]), "", _uncommented(tokens[index + 1].content)
        elif token.type in ("fence", "code_block"):
            yield 0, "code", text
        elif is_bullet:
            if text := _uncommented(_BULLET.sub("", text, count=1)):
                yield 0, "bullet", text
        elif bold := _BOLD_LINE.fullmatch(text):
            yield 7, "", bold[1]
        elif text := _uncommented(text):
            yield 0, "paragraph", text


def _uncommented(text: str) -> str:
    if "<!--" in text:
        text = _CODE_OR_COMMENT.sub(lambda found: found[0] if found[1] else "", text)
    return text.strip()


def notes_of(
    passages: Iterable[Block], file: str, saved: datetime, **fields: Any
) -> Iterator[Note | Skipped]:
    """A note for each, under its headings. It is known by its words, wherever it is moved to."""
    for block in passages:
        title = " / ".join(block.headings)
        key = "\n".join([file, title, " ".join(block.whole.split())])
        yield from notes(key, block.whole, saved, title=title, dated=False, **fields)
