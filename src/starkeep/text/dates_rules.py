"""What the English and Chinese tables of time expressions are made of."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from starkeep.domain.startup import compiled
from starkeep.text import dates_calendar as calendar
from starkeep.text.dates_calendar import Interval

Match = re.Match[str]
Span = tuple[int, int]

# What `datetime` raises for 30 February, or for a year outside its range.
IMPOSSIBLE = (ValueError, OverflowError)


class Mention(NamedTuple):
    """A time expression whose year may still be open."""

    span: Span
    in_year: Callable[[int], Interval]
    year: int | None = None
    whole_year: bool = False
    from_now: bool = False
    """It is counted from now, like "yesterday", and says nothing of the year of other dates."""
    doubtful: bool = False
    """It may be no time at all ("may", "2020") until the words around it say so."""


class Rule(NamedTuple):
    cues: str
    """The pattern runs only on text that has one of these words or Chinese characters."""
    pattern: str
    read: Callable[[Match, datetime], Iterable[Mention]]
    hint: str = ""
    """A cheap pattern that every match holds, for a rule whose cues are common characters."""


class Modifier(NamedTuple):
    """Words beside a mention that narrow or move it, such as "early" or "前一周"."""

    cues: str
    pattern: str
    apply: Callable[[Match, Interval, datetime], Interval]


def fixed(span: Span, interval: Interval) -> Mention:
    start = interval.start
    whole_year = (start.month, start.day) == (1, 1) and (interval.stop - start).days in (365, 366)
    return Mention(span, lambda _: interval, start.year, whole_year, from_now=not whole_year)


def relative(
    cues: str, pattern: str, read: Callable[[Match, datetime], Interval], hint: str = ""
) -> Rule:
    """A rule for an expression that needs no year from elsewhere."""
    return Rule(cues, pattern, lambda match, now: [fixed(match.span(), read(match, now))], hint)


def months(span: Span, first: int, count: int = 1, year: int | None = None) -> Mention:
    return Mention(span, partial(calendar.months, first=first, count=count), year)


def day(span: Span, month: int, number: int, year: int | None = None) -> Mention:
    return Mention(span, partial(calendar.day, month=month, number=number), year)


def listed(match: Match, group: str, item: str) -> Iterator[tuple[Span, str]]:
    """Each item of a list such as "6, 8 and 21 May". The outer ones take the shared words."""
    items = list(compiled(item).finditer(match.string, *match.span(group)))
    for found in items:
        start = match.start() if found is items[0] else found.start()
        stop = match.end() if found is items[-1] else found.end()
        yield (start, stop), found[1]
