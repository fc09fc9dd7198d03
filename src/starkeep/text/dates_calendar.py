"""Calendar arithmetic on wall-clock times. Weeks start on Monday; seasons are northern."""

from datetime import datetime, timedelta
from typing import NamedTuple

DAY = timedelta(days=1)
WEEK = timedelta(days=7)
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_LENGTHS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": DAY, "week": WEEK}


class Interval(NamedTuple):
    """Naive times; `stop` is exclusive."""

    start: datetime
    stop: datetime


def day(year: int, month: int, number: int) -> Interval:
    start = datetime(year, month, number)
    return Interval(start, start + DAY)


def months(year: int, first: int, count: int = 1) -> Interval:
    start = datetime(year, first, 1)
    return Interval(start, shift(start, "month", count))


def shift(when: datetime, unit: str, count: float) -> datetime:
    if unit in _LENGTHS:
        return when + _LENGTHS[unit] * count
    whole, fraction = divmod(_MONTHS_IN[unit] * count, 1)
    year, month = divmod(when.year * 12 + when.month - 1 + int(whole), 12)
    last_day = 31 if month == 11 else (datetime(year, month + 2, 1) - DAY).day
    return when.replace(year, month + 1, min(when.day, last_day)) + 30 * DAY * fraction


def containing(when: datetime, unit: str, offset: int = 0) -> Interval:
    """The calendar day, week, weekend, month... that holds `when`, or one `offset` away."""
    if unit == "weekend":
        week = containing(when, "week", offset)
        return Interval(week.stop - 2 * DAY, week.stop)
    start = datetime(when.year, when.month, when.day)
    if unit == "week":
        start -= DAY * when.weekday()
    elif unit in _MONTHS_IN:
        start = datetime(when.year, when.month - (when.month - 1) % _MONTHS_IN[unit], 1)
    return Interval(shift(start, unit, offset), shift(start, unit, offset + 1))


def weekday_of_week(when: datetime, weekday: int, offset: int = 0) -> Interval:
    return containing(when, "day", 7 * offset + weekday - when.weekday())


def latest_weekday(when: datetime, weekday: int) -> Interval:
    """That weekday on or before the day of `when`."""
    return containing(when, "day", -((when.weekday() - weekday) % 7))


def coming_weekday(when: datetime, weekday: int) -> Interval:
    """That weekday on or after the day of `when`."""
    return containing(when, "day", (weekday - when.weekday()) % 7)


def latest_weekend(when: datetime) -> Interval:
    return containing(when, "weekend", 0 if when.weekday() >= 5 else -1)


def latest_day_numbered(when: datetime, number: int) -> Interval:
    start = containing(when, "month", 0 if number <= when.day else -1).start
    return day(start.year, start.month, number)


def night_before(when: datetime) -> Interval:
    midnight = containing(when, "day").start
    return Interval(shift(midnight, "hour", -7), shift(midnight, "hour", 6))


def away(when: datetime, unit: str, count: float) -> Interval:
    """About `count` units from `when`: nobody means one exact day by "two weeks ago"."""
    then = shift(when, unit, count)
    if unit in ("minute", "hour"):
        return Interval(shift(then, "hour", -1), shift(then, "hour", 1))
    if unit == "week" or (unit == "month" and count % 1):
        middle = containing(then, "day")
        return Interval(middle.start - 3 * DAY, middle.stop + 3 * DAY)
    return containing(then, "month" if unit == "year" and count % 1 else unit)


def several_ago(when: datetime, unit: str) -> Interval:
    return Interval(away(when, unit, -6).start, away(when, unit, -2).stop)


def trailing(when: datetime, unit: str, count: float) -> Interval:
    """The last `count` units, through the end of today."""
    start = shift(when, unit, -count)
    if unit not in ("minute", "hour"):
        start = containing(start, "day").start
    return Interval(start, containing(when, "day").stop)


def since(when: datetime, first: Interval) -> Interval:
    """From the start of `first` through the end of today."""
    return Interval(first.start, max(first.stop, containing(when, "day").stop))


def beside(anchor: Interval, unit: str, count: int) -> Interval:
    """The unit that lies `count` units before (negative) or after `anchor`."""
    start = shift(anchor.start, unit, count) if count < 0 else shift(anchor.stop, unit, count - 1)
    return Interval(start, shift(start, unit, 1))


def third(whole: Interval, index: int) -> Interval:
    """The early (0), middle (1) or late (2) part. A month divides after the 10th and 20th."""
    days = (whole.stop - whole.start).days
    if days < 3:
        return whole
    if days > 31:
        cuts = [shift(whole.start, "month", round(days / 30.4) * n / 3) for n in (1, 2)]
    else:
        cuts = [whole.start + DAY * (10 if days >= 28 else days // 3) * n for n in (1, 2)]
    edges = [whole.start, *cuts, whole.stop]
    return Interval(edges[index], edges[index + 1])


def nth(whole: Interval, unit: str, index: int, count: int = 1) -> Interval:
    """`count` units of `whole`, from its unit number `index`; -1 counts from the end."""
    if unit == "half":
        days = (whole.stop - whole.start).days
        cut = shift(whole.start, "month", 6) if days >= 365 else whole.start + DAY * (days // 2)
        return Interval(whole.start, cut) if index == 0 else Interval(cut, whole.stop)
    if unit == "weekend":
        if index < 0:
            return latest_weekend(whole.stop - DAY)
        return containing(coming_weekday(whole.start, 5).start, "weekend", index)
    if index < 0:
        return Interval(shift(whole.stop, unit, -count), whole.stop)
    start = shift(whole.start, unit, index)
    return Interval(start, min(shift(start, unit, count), whole.stop))
