"""What the exports of chat services share: a list of conversations, each of them a tree."""

from collections.abc import Callable, Iterator, Mapping

from starkeep.domain.errors import InvalidInputError
from starkeep.formats.reading import MALFORMED_RECORD, Item, Skipped
from starkeep.formats.source import Record, Source

ABANDONED = Skipped("message that was edited or regenerated")
EMPTY_CHAT = Skipped("empty conversation")


def conversations(source: Source, read: Callable[[Record], Iterator[Item]]) -> Iterator[Item]:
    for record in source.records(strict=True):
        try:
            yield from read(record)
        except InvalidInputError:
            yield MALFORMED_RECORD


def branch_to(last: str, parents: Mapping[str, str]) -> list[str]:
    """From the root down to `last`. A cycle ends it."""
    branch: dict[str, None] = {}
    while last in parents and last not in branch:
        branch[last] = None
        last = parents[last]
    return list(reversed(branch))


def leaves(parents: Mapping[str, str]) -> list[str]:
    """Last listed first. In a cycle, every node will do."""
    inner = set(parents.values())
    return [node for node in reversed(list(parents)) if node not in inner] or list(parents)
