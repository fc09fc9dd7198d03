"""A note in basic-memory's notation: prose, observations, and links to other notes."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from starkeep.domain.memories import KINDS, MAX_TAG_CHARS, Link
from starkeep.formats.fields import as_text
from starkeep.formats.notes import Mention, Noted, label, notes
from starkeep.formats.readers.markdown_blocks import Block
from starkeep.formats.reading import Item

# Not a checkbox, a Markdown link or a link to a note.
_CATEGORY = re.compile(r"\[(?![ xX-]\])([^\[\]()\n]{1,60})\]\s+(?=\S)")
_TAG = re.compile(r"(?:^|(?<=\S) +)#([^\W\d][\w/-]*)")
_LINK = re.compile(r"\[\[([^\[\]|#\n]+)(?:[|#][^\[\]\n]*)?\]\]")
_RELATION = re.compile(rf"(?P<kind>[\w -]{{0,60}}){_LINK.pattern}\s*(?:\([^()]*\))?")


def recognises(front: dict[str, Any], blocks: list[Block]) -> bool:
    """Blogs have permalinks too, which start with a slash or come with a layout."""
    if "permalink" in front:
        return not as_text(front["permalink"]).startswith("/") and "layout" not in front
    bullets = [block.text for block in blocks if block.kind == "bullet"]
    return any(map(_CATEGORY.match, bullets)) and any(map(_RELATION.fullmatch, bullets))


def read(
    blocks: list[Block], file: str, title: str, tags: list[str], time: datetime
) -> Iterator[Item | Noted]:
    facts = [block for block in blocks if _is_observation(block)]
    rest = ("- " * (b.kind == "bullet") + b.text for b in blocks if not _is_observation(b))
    body = "\n".join(rest) or title
    yield from notes(file, body, time, title=title, tags=tags, dated=False)
    for fact in facts:
        marked = _CATEGORY.match(fact.text)
        category, words = (marked[1], fact.text[marked.end() :]) if marked else ("", fact.text)
        text, key = f"{title}: {_TAG.sub('', words).strip()}", f"{file}\n{words}"
        kind = category.lower() if category.lower() in KINDS.keys() - {"todo"} else "fact"
        yield from notes(
            key, text, time, tags=[category, *_TAG.findall(words)], kind=kind, dated=False
        )
        yield Link(key, file, "about")
    for block in (block for block in blocks if block.kind != "code"):
        relation = block.kind == "bullet" and _RELATION.fullmatch(block.text)
        kind = label(relation["kind"], MAX_TAG_CHARS) if relation else ""
        for target in _LINK.findall(block.text):
            # A link may give a permalink in place of a title.
            named = re.sub(r"[-_]", " ", target.rpartition("/")[2])
            yield Mention(file, (target.strip(), named), kind or "related")


def _is_observation(block: Block) -> bool:
    is_marked = _CATEGORY.match(block.text) or (block.text[0] != "[" and _TAG.search(block.text))
    return block.kind == "bullet" and bool(is_marked)
