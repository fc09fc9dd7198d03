"""Time expressions in English and in digits. Patterns see lower-case text."""

from collections.abc import Iterator
from datetime import datetime

from starkeep.domain.startup import compiled
from starkeep.text import dates_calendar as calendar
from starkeep.text.dates_calendar import DAY, Interval
from starkeep.text.dates_rules import (
    Match,
    Mention,
    Modifier,
    Rule,
    day,
    fixed,
    listed,
    months,
    relative,
)

_MONTHS = "january february march april may june july august september october november december"
_SHORT_MONTHS = [name[:3] for name in _MONTHS.split()]
_MONTH_WORDS = " ".join([_MONTHS, "sept", *_SHORT_MONTHS])
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_SHORT_WEEKDAYS = [name[:3] for name in _WEEKDAYS.split()]
_WEEKDAY_WORDS = " ".join([_WEEKDAYS, "tues thurs thur", *_SHORT_WEEKDAYS])
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = {word: number for number, word in enumerate(_NUMBERS, 1)}
_COUNTS |= {"a": 1, "an": 1, "couple": 2, "few": 5, "several": 5, "twenty": 20, "thirty": 30}
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "final": -1}
_PLACES |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3}
_OFFSETS = {"last": -1, "previous": -1, "past": -1, "this": 0, "next": 1, "coming": 1}
_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}

# Words that are a time wherever they stand.
SURE_WORDS = frozenset([*_NEAR_DAYS, "ago", *_WEEKDAYS.split()])

_MONTH = rf"(?P<month>{_MONTH_WORDS.replace(' ', '|')})"
_WEEKDAY = rf"(?P<weekday>{_WEEKDAY_WORDS.replace(' ', '|')})\b"
_COUNT = rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)?"
_UNIT = r"(?P<unit>minute|hour|day|week|month|quarter|year)s?\b"
_WHICH = r"(?:(?:this )?(?P<which>last|past|this|next|coming) )?"
_NO_QUANTITY = (
    r"(?![.,:]\d|%| ?(?:ms|s|px|[kmg]i?b|am|pm|(?:byte|bit|row|line|item|token|word|char|character"
    r"|user|file|record|request|step|time|second|minute|hour|day|week|month|year|dollar)s)\b)"
)
_YEAR = rf"(?:(?:,? ?|-| of )(?P<year>(?:19|20)\d\d|['’]\d\d)\b{_NO_QUANTITY})?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DAYS = rf"(?P<days>{_DAY}(?:(?:, ?| ?[-–&] ?|,? (?:and|or|to|through|until) ){_DAY}){{0,7}})"
# A number that follows one of these is part of a version, a path or an id.
_ALONE = r"(?<![\w.#/:=$-])"

_BEFORE_A_NAME = (
    r"\b(?:in|during|since|until|till|before|after|around|throughout|through|of|from|for|by"
    r"|between|over the|in the|during the) $"
)
_BEFORE_A_YEAR = (
    r"(?:\b(?:in|during|since|until|till|before|after|throughout|between|from|for|year|the|my|our"
    r"|his|her|their|as of)|[在于从]) ?$"
)


def is_confirmed(text: str, mention: Mention) -> bool:
    """Whether the words before a doubtful mention make it a time."""
    start, stop = mention.span
    if stop - start == len(text.rstrip(" ?.!？")):
        return True
    pattern = _BEFORE_A_YEAR if mention.whole_year else _BEFORE_A_NAME
    return compiled(pattern).search(text, max(0, start - 12), start) is not None


def _count(match: Match) -> int:
    word = match["count"] or "one"
    return _COUNTS.get(word) or int(word)


def _year(match: Match) -> int | None:
    if not match["year"]:
        return None
    year = int(match["year"].lstrip("'’"))
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _month(match: Match) -> int:
    return _SHORT_MONTHS.index(match["month"][:3]) + 1


def _weekday(match: Match) -> int:
    return _SHORT_WEEKDAYS.index(match["weekday"][:3])


def _read_days(match: Match, now: datetime) -> Iterator[Mention]:
    # "step 2 may fail"
    is_verb = compiled(r"\d may$").search(match[0]) and compiled(
        r" (?!(?:and|or|to|at|in|on|for|with|when|was|is|i|we|last|this|until|through)\b)[a-z]"
    ).match(match.string, match.end())
    for span, number in listed(match, "days", _DAY):
        yield day(span, _month(match), int(number), _year(match))._replace(doubtful=bool(is_verb))


def _read_named_months(match: Match, now: datetime, first: int, count: int) -> Mention:
    year, offset = _year(match), _OFFSETS.get(match["which"])
    if year is None and offset is not None:
        years = range(now.year - 2, now.year + 2)
        nearby = [calendar.months(each, first, count) for each in years]
        if offset < 0:
            return fixed(match.span(), max(each for each in nearby if each.stop <= now))
        if offset > 0:
            return fixed(match.span(), min(each for each in nearby if each.start > now))
        year = next((each.start.year for each in nearby if each.start <= now < each.stop), now.year)
    return months(match.span(), first, count, year)


def _read_month(match: Match, now: datetime) -> Iterator[Mention]:
    mention = _read_named_months(match, now, _month(match), 1)
    is_also_a_word = len(match["month"]) == 3 or match["month"] == "march"
    if match[0] == "this may" and compiled(r" [a-z]").match(match.string, match.end()):
        return
    yield mention._replace(doubtful=is_also_a_word and mention.year is None)


def _read_season(match: Match, now: datetime) -> Iterator[Mention]:
    mention = _read_named_months(match, now, _SEASONS[match["season"]], 3)
    yield mention._replace(doubtful=mention.year is None)


def _read_quarter(match: Match, now: datetime) -> Iterator[Mention]:
    index = int(match["number"]) - 1 if match["number"] else _PLACES[match["place"]]
    yield months(match.span(), 3 * index + 1, 3, _year(match))


def _read_year(match: Match, now: datetime) -> Iterator[Mention]:
    yield fixed(match.span(), calendar.months(int(match[0]), 1, 12))._replace(doubtful=True)


def _read_year_first(match: Match, now: datetime) -> Iterator[Mention]:
    yield day(match.span(), int(match["month"]), int(match["day"]), _year(match))


def _read_year_and_month(match: Match, now: datetime) -> Iterator[Mention]:
    yield months(match.span(), int(match["month"]), 1, _year(match))


def _read_either_order(match: Match, now: datetime) -> Iterator[Mention]:
    first, second = int(match["first"]), int(match["second"])
    for month, number in ((first, second), (second, first)):
        if month <= 12:
            yield day(match.span(), month, number, _year(match))


def _read_weekday(match: Match, now: datetime) -> Iterator[Mention]:
    weekday, offset = _weekday(match), _OFFSETS.get(match["which"])
    if match["week"]:
        interval = calendar.weekday_of_week(now, weekday, _OFFSETS[match["week"]])
    elif offset is None:
        if len(match["weekday"]) == 3 and not match.string.endswith("on ", 0, match.start()):
            return
        interval = calendar.latest_weekday(now, weekday)
    elif offset == 0:
        interval = calendar.weekday_of_week(now, weekday)
    elif offset < 0:
        interval = calendar.latest_weekday(now - DAY, weekday)
    else:
        interval = calendar.coming_weekday(now + DAY, weekday)
    yield fixed(match.span(), interval)


def _near_day(match: Match, now: datetime) -> Interval:
    return calendar.containing(now, "day", _NEAR_DAYS[match["day"]] * (2 if match["far"] else 1))


def _ago(match: Match, now: datetime) -> Interval:
    if match["count"] in ("few", "several"):
        return calendar.several_ago(now, match["unit"])
    return calendar.away(now, match["unit"], -_count(match) / (2 if match["half"] else 1))


def _next_to(match: Match, anchor: Interval, now: datetime) -> Interval:
    direction = 1 if match["side"] == "after" else -1
    return calendar.beside(anchor, match["unit"].replace("night", "day"), direction * _count(match))


def _weekday_next_to(match: Match, anchor: Interval, now: datetime) -> Interval:
    weekday = _weekday(match) if match["weekday"] else 5
    if match["side"] == "after":
        found = calendar.coming_weekday(anchor.stop, weekday)
    else:
        found = calendar.latest_weekday(anchor.start - DAY, weekday)
    return found if match["weekday"] else calendar.containing(found.start, "weekend")


RULES = (
    Rule(
        _MONTH_WORDS,
        rf"\b{_WHICH}{_MONTH}(?![a-z_]){_YEAR}\b",
        _read_month,
    ),
    Rule(
        "month+number",
        rf"\b{_MONTH}\.? (?:the )?{_DAYS}\b{_NO_QUANTITY}{_YEAR}",
        _read_days,
    ),
    Rule(
        "month+number",
        rf"{_ALONE}{_DAYS}(?: of |[ -])?{_MONTH}(?![a-z_])(?! \d\d?\b(?!:)){_YEAR}\b",
        _read_days,
    ),
    Rule(
        "0000",
        r"(?<![\w.#])(?P<year>(?:19|20)\d\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\.?\d)",
        _read_year_first,
    ),
    Rule(
        "0000",
        rf"{_ALONE}(?P<year>19[7-9]\d|20[0-3]\d)[-/](?P<month>0[1-9]|1[0-2])\b(?![-/.]\d)",
        _read_year_and_month,
    ),
    Rule(
        "0000 /",
        rf"{_ALONE}(?P<first>\d\d?)(?:(/)|([-.]))(?P<second>\d\d?)(?:\2|\3)"
        r"(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b(?![/.]\d)",
        _read_either_order,
    ),
    # Without "on", 3/4 is a ratio.
    Rule(
        "/",
        r"(?<=\bon )(?P<first>\d\d?)/(?P<second>\d\d?)\b(?!/| of)(?P<year>)",
        _read_either_order,
    ),
    Rule("0000", rf"(?<![\w.#/:=$])(?:19[5-9]\d|20[0-3]\d)\b{_NO_QUANTITY}", _read_year),
    Rule(
        "q0 quarter",
        r"\b(?:q(?P<number>[1-4])|(?P<place>first|second|third|fourth|1st|2nd|3rd|4th) quarter)\b"
        + _YEAR,
        _read_quarter,
    ),
    Rule(
        " ".join(_SEASONS),
        rf"\b{_WHICH}(?P<season>{'|'.join(_SEASONS)})\b"
        rf"(?![ -](?:boot|cloud|framework|security|data|mvc|batch|back|through)){_YEAR}",
        _read_season,
    ),
    Rule(
        _WEEKDAY_WORDS,
        rf"(?<!every )\b{_WHICH}{_WEEKDAY}(?: (?:of )?(?P<week>last|this|next) week\b)?",
        _read_weekday,
    ),
    relative(
        " ".join(_NEAR_DAYS),
        rf"\b(?P<far>day (?:before(?= y)|after(?= tom)) )?(?P<day>{'|'.join(_NEAR_DAYS)})\b",
        _near_day,
    ),
    relative("night", r"\blast night\b(?! of)", lambda _, now: calendar.night_before(now)),
    relative(
        "morning afternoon evening",
        r"\bthis (?:morning|afternoon|evening)\b",
        lambda _, now: calendar.containing(now, "day"),
    ),
    relative(
        "week weekend month quarter year",
        r"\b(last|previous|this|next|past(?= weekend)) (weekend|week|month|quarter|year)\b(?! of)",
        lambda match, now: calendar.containing(now, match[2], _OFFSETS[match[1]]),
    ),
    relative(
        "before",
        r"\b(week|month|year) before last\b(?! [a-z]+day)",
        lambda match, now: calendar.containing(now, match[1], -2),
    ),
    relative(
        "weekend",
        r"(?:(?<=over )|(?<=on )|(?<=at ))the weekend\b(?! of| before| after)",
        lambda _, now: calendar.latest_weekend(now),
    ),
    relative("other", r"\bthe other day\b", lambda _, now: calendar.several_ago(now, "day")),
    relative("ago back", rf"\b(?P<half>half )?{_COUNT} {_UNIT} (?:ago|back)\b", _ago),
    relative(
        "past last",
        rf"\b(?:past|last(?= \w+ (?:of )?\w+s\b)|(?:in|over|within) the last) (?:{_COUNT} )?"
        rf"{_UNIT}(?! of)",
        lambda match, now: calendar.trailing(now, match["unit"], _count(match)),
    ),
    relative(
        "0st 0nd 0rd 0th 00st 00nd 00rd 00th",
        r"(?<=\bon the )(\d\d?)(?:st|nd|rd|th)(?= ?$|[?.,!])",
        lambda match, now: calendar.latest_day_numbered(now, int(match[1])),
    ),
)

# Each pattern ends where the mention starts. The cue is the last word before the mention.
PREFIXES = (
    Modifier(
        "early mid late of in",
        r"\b(?:(early|mid|late)(?: in)?|(beginning|start|middle|end) of)[ -]$",
        lambda match, whole, _: calendar.third(whole, _THIRDS[match[1] or match[2]]),
    ),
    Modifier(
        "of in",
        rf"\b(?P<place>{'|'.join(_PLACES)}) (?:{_COUNT} )?"
        r"(?P<unit>day|weekend|week|month|quarter|half)s? (?:of|in) $",
        lambda match, whole, _: calendar.nth(
            whole, match["unit"], _PLACES[match["place"]], _count(match)
        ),
    ),
    Modifier(
        "of",
        r"\b(weekend|week) of $",
        lambda match, whole, _: calendar.containing(whole.start, match[1]),
    ),
    Modifier(
        "before after to",
        rf"\b(?:{_COUNT} )?(?P<unit>day|night|week|month|year)s? (?P<side>before|after|prior to) $",
        _next_to,
    ),
    Modifier(
        "before after",
        rf"\b(?:last )?(?:{_WEEKDAY}|weekend) (?P<side>before|after) $",
        _weekday_next_to,
    ),
    Modifier(_WEEKDAY_WORDS, rf"\b{_WEEKDAY},? $", lambda _, whole, now: whole),
    Modifier(
        "since",
        r"\bsince $",
        lambda _, whole, now: calendar.since(now, whole),
    ),
)
MONTH_WORDS = frozenset(_MONTH_WORDS.split())
