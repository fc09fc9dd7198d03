"""The times that a text names, in English and Chinese."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from starkeep.domain.startup import compiled, value_type
from starkeep.text import dates_chinese, dates_english
from starkeep.text.dates_calendar import Interval
from starkeep.text.dates_rules import IMPOSSIBLE, Match, Mention, Modifier, Rule
from starkeep.text.simplified import simplified

MAX_PERIODS = 8
_MAX_MENTIONS = 8 * MAX_PERIODS
_PREFIX_CHARS = 40
# 29 February can be eight years back.
_YEARS_BACK = 9
# Whether a text holds a time does not depend on the day on which it is read.
_ANY_DAY = datetime(2024, 12, 31)

_RULES = (*dates_english.RULES, *dates_chinese.RULES)
_RULES_BY_CUE: dict[str, list[int]] = {}
for _index, _rule in enumerate(_RULES):
    for _cue in _rule.cues.split():
        _RULES_BY_CUE.setdefault(_cue, []).append(_index)
_ALL_CUES = frozenset(_RULES_BY_CUE)
_CHINESE_CUES = [cue for cue in _RULES_BY_CUE if not cue.isascii()]
# Keeps letters, and turns each digit into 0 so that every year has the same cue.
_WORD_SHAPES = bytes(
    byte if "a" <= chr(byte) <= "z" else ord("0" if chr(byte) in "0123456789" else " ")
    for byte in range(256)
)

_YEAR_THEN_DATE = r"[ ,的-]{0,2}"
_DATE_THEN_YEAR = r",? (?:of |in )?"
_RANGE = r" ?(?:[-–—~～到至]|一直到|to|through|thru|until|till) ?(?:the )?"
_LIST = r",? ?(?:and|or|&|[,/、和与及或]) ?(?:the )?"
_ASKS_WHEN = (
    r"(?:^\W*|[.?!,:;] |\b(?:and|but|so|since|until|from|remember|recall|know|me|us) )when"
    r"(?! (?:i|you|we|they|he|she|it|the|a)\b[^,?]{0,120},)\b"
    r"|\bwhen(?:['’]s| (?:did|do|does|was|were|is|are|will|has|have|had|should))\b|\bwhen\W{0,3}$"
    r"|\b(?:what|which) (?:date|day|time(?! zone| complexity)|week|month|year)\b"
    r"|\bwhat(?: is| was|['’]s) the date\b|\bhow long (?:ago|since|has it been)\b"
    r"|\bhow many (?:day|week|month|year)s (?:ago|since|have passed|passed)\b"
)
_WHEN_WORDS = "when date day time week month year long".split()
_ASKS_WHEN_CHINESE = (
    r"(?:什么|啥)(?:时候|时间|日子|日期)|(?<![任如])何时|几时|哪一?(?:天|日|年|周|个月|个星期)"
    r"|几月|几号(?![线楼])|几点(?![建意要看])|(?:周|星期|礼拜)几(?![次天个乎])|多(?:久|长时间|少天)[以之]?前"
)


@value_type
class Period:
    start: datetime
    stop: datetime
    """Exclusive."""
    span: tuple[int, int]
    """The characters of the query that name it."""


def named_periods(query: str, now: datetime) -> list[Period]:
    """The first periods that `query` names, in `now`'s time zone. Impossible dates are ignored.

    A date with no year takes the nearest year in the query, or else is its latest occurrence.
    """
    text = _fold(query)
    cues = _cues(text)
    if not cues:
        return []
    wall_clock = now.replace(tzinfo=None)
    mentions = _attach_years(text, _find(text, cues, wall_clock))
    mentions = _modify_all(text, mentions, wall_clock)
    mentions = _lend_years(_join_ranges(text, _drop_unconfirmed(text, mentions)))
    periods: dict[Interval, Period] = {}
    for mention in mentions:
        with suppress(*IMPOSSIBLE, OSError):
            interval = _resolve(mention, wall_clock)
            if interval.start < interval.stop:
                start, stop = (_in_zone_of(now, edge) for edge in interval)
                periods.setdefault(interval, Period(start, stop, mention.span))
    return list(periods.values())[:MAX_PERIODS]


def mentions_time(text: str) -> bool:
    """Whether `text` holds a time expression, such as "yesterday", "in 2019" or "上周"."""
    if not text.isascii() and compiled(dates_chinese.SURE_PATTERN).search(text):
        return True
    text = _fold(text)
    cues = _cues(text)
    if not cues:
        return False
    if not cues.isdisjoint(dates_english.SURE_WORDS):
        return True
    return any(
        not mention.doubtful
        or dates_english.is_confirmed(text, mention)
        or not _modify(text, mention, _ANY_DAY).doubtful
        for mention in _read_all(text, cues, _ANY_DAY)
    )


def asks_when(query: str) -> bool:
    """Whether `query` asks for a time. "When I run it, it fails" does not."""
    text = query.lower()
    if any(word in text for word in _WHEN_WORDS) and compiled(_ASKS_WHEN).search(text):
        return True
    return not text.isascii() and compiled(_ASKS_WHEN_CHINESE).search(text) is not None


def _fold(text: str) -> str:
    """Lower case, simplified and with ASCII digits, with every character still at its index."""
    if text.isascii():
        return text.lower()
    # İ is the only letter whose lower case is longer.
    text = simplified(text).replace("İ", "i").lower()
    return compiled("[０-９／－]").sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text)


def _cues(text: str) -> set[str]:
    shapes = text.encode("ascii", "replace").translate(_WORD_SHAPES).decode()
    cues = set(_ALL_CUES.intersection(shapes.split()))
    if "0" in shapes:
        if "/" in text:
            cues.add("/")
        if not cues.isdisjoint(dates_english.MONTH_WORDS):
            cues.add("month+number")
        if "0000" in shapes:
            cues.add("0000")
    if not text.isascii():
        cues.update(cue for cue in _CHINESE_CUES if cue in text)
    return cues


def _read_all(text: str, cues: set[str], now: datetime) -> Iterator[Mention]:
    for index in sorted({index for cue in cues for index in _RULES_BY_CUE[cue]}):
        yield from islice(_read(_RULES[index], text, now), _MAX_MENTIONS)


def _read(rule: Rule, text: str, now: datetime) -> Iterator[Mention]:
    if rule.hint and not compiled(rule.hint).search(text):
        return
    for match in compiled(rule.pattern).finditer(text):
        with suppress(*IMPOSSIBLE):
            yield from rule.read(match, now)


def _find(text: str, cues: set[str], now: datetime) -> list[Mention]:
    """Mentions in order. Of two that overlap, the earlier and then the longer one stays."""
    kept: list[Mention] = []
    for mention in sorted(_read_all(text, cues, now), key=lambda m: (m.span[0], -m.span[1])):
        if not kept or mention.span[0] >= kept[-1].span[1]:
            kept.append(mention)
        elif mention.span == kept[-1].span and text[mention.span[0]].isdigit():
            kept.append(mention)  # the other reading of 01/02/2024
    return kept


def _between(pattern: str, text: str, left: Mention, right: Mention) -> bool:
    start, stop = left.span[1], right.span[0]
    return start <= stop and compiled(pattern).fullmatch(text, start, stop) is not None


def _attach_years(text: str, mentions: list[Mention]) -> list[Mention]:
    """Make one mention of "去年" and "5月", or of "May" and "last year"."""
    result = mentions[:1]
    for right in mentions[1:]:
        left = result[-1]
        span = (left.span[0], right.span[1])
        # "In 2022 may we..." has no month in it.
        if left.whole_year and right.year is None and not right.doubtful:
            if _between(_YEAR_THEN_DATE, text, left, right):
                result[-1] = right._replace(span=span, year=left.year)
                continue
        elif (
            left.year is None and right.whole_year and _between(_DATE_THEN_YEAR, text, left, right)
        ):
            result[-1] = left._replace(span=span, year=right.year, doubtful=False)
            continue
        result.append(right)
    return result


def _modify_all(text: str, mentions: list[Mention], now: datetime) -> list[Mention]:
    result: list[Mention] = []
    for mention in mentions:
        modified = _modify(text, mention, now)
        # The Friday of "the Friday before 9 June" is no mention of its own.
        while result and modified.span[0] <= result[-1].span[0] < mention.span[0]:
            result.pop()
        result.append(modified)
    return result


def _modify(text: str, mention: Mention, now: datetime) -> Mention:
    """Take in the words around a mention, from the inside out: "since" "the end of" "May"."""
    for _ in range(3):
        start, stop = mention.span
        window = max(0, start - _PREFIX_CHARS)
        word = text[window:start].removesuffix("the ").rstrip(" ,-").rpartition(" ")[2]
        edge = start - 4 if text.endswith(" the ", 0, start) else start
        for modifier in _cued(dates_english.PREFIXES, word):
            if match := compiled(modifier.pattern).search(text, window, edge):
                break
        else:
            for modifier in _cued(dates_chinese.SUFFIXES, text[stop : stop + 1]):
                if match := compiled(modifier.pattern).match(text, stop):
                    break
            else:
                break
        mention = _apply(modifier, match, mention, now)
    return mention


def _cued(modifiers: Sequence[Modifier], cue: str) -> Iterator[Modifier]:
    return (modifier for modifier in modifiers if cue in modifier.cues.split())


def _apply(modifier: Modifier, match: Match, mention: Mention, now: datetime) -> Mention:
    span = (min(mention.span[0], match.start()), max(mention.span[1], match.end()))
    return Mention(
        span,
        lambda year: modifier.apply(match, mention.in_year(year), now),
        mention.year,
        from_now=mention.from_now,
    )


def _drop_unconfirmed(text: str, mentions: list[Mention]) -> list[Mention]:
    """Keep a doubtful mention only after a word like "in", or in a list or range with a time."""
    sure = [not each.doubtful or dates_english.is_confirmed(text, each) for each in mentions]
    for index in range(len(mentions) - 1):
        left, right = mentions[index : index + 2]
        if (left.doubtful or right.doubtful) and _between(f"{_RANGE}|{_LIST}", text, left, right):
            both_are_names = not (left.whole_year or right.whole_year)
            if sure[index] or sure[index + 1] or both_are_names:
                sure[index] = sure[index + 1] = True
    return [each for each, is_sure in zip(mentions, sure, strict=True) if is_sure][:_MAX_MENTIONS]


def _join_ranges(text: str, mentions: list[Mention]) -> list[Mention]:
    result = mentions[:1]
    for right in mentions[1:]:
        left = result[-1]
        after_between = text.endswith(("between ", "between the "), 0, left.span[0])
        is_between = after_between or text.startswith("之间", right.span[1])
        if _between(f"{_RANGE}|{_LIST}" if is_between else _RANGE, text, left, right):
            result[-1] = _range(left, right)
        else:
            result.append(right)
    return result


def _range(left: Mention, right: Mention) -> Mention:
    def in_year(year: int) -> Interval:
        first, last = left.in_year(year), right.in_year(right.year or year)
        if last.stop <= first.start:  # "November to February"
            if right.year is None:
                last = right.in_year(year + 1)
            elif left.year is None:
                first = left.in_year(year - 1)
        return Interval(min(first.start, last.start), max(first.stop, last.stop))

    span = (left.span[0], right.span[1])
    return Mention(span, in_year, left.year or right.year, from_now=left.from_now or right.from_now)


def _lend_years(mentions: list[Mention]) -> list[Mention]:
    """Give open dates the nearest named year. "In 2022, what happened in May?" is one month."""
    lenders = [each for each in mentions if each.year and not each.from_now]
    if not lenders:
        return mentions
    result, spent = [], []
    for mention in mentions:
        if mention.year is None:
            lender = min(lenders, key=lambda each: abs(each.span[0] - mention.span[0]))
            mention = mention._replace(year=lender.year)
            if lender.whole_year:
                spent.append(lender)
        result.append(mention)
    return [each for each in result if each not in spent]


def _resolve(mention: Mention, now: datetime) -> Interval:
    if mention.year is not None:
        return mention.in_year(mention.year)
    for year in range(now.year, now.year - _YEARS_BACK, -1):
        with suppress(*IMPOSSIBLE):
            interval = mention.in_year(year)
            if interval.start <= now:
                return interval
    raise ValueError("no such date in any year")


def _in_zone_of(now: datetime, wall_clock: datetime) -> datetime:
    # The margin keeps later conversions between zones inside datetime's range.
    if not 1 < wall_clock.year < 9999:
        raise OverflowError(wall_clock)
    return wall_clock.replace(tzinfo=now.tzinfo) if now.tzinfo else wall_clock.astimezone()
