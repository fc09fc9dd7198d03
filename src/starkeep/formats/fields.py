"""Typed values out of JSON that another program wrote. A value of the wrong type is absent."""

import math
from datetime import datetime, timedelta

from starkeep.domain.clock import EPOCH, moment
from starkeep.domain.startup import late_pattern
from starkeep.formats.source import Record

# JavaScript cuts strings by UTF-16 unit, which can leave half of an emoji.
_LONE_SURROGATE = late_pattern("[\ud800-\udfff]")
# 1973 as milliseconds and the year 5138 as seconds, so no real date is ambiguous.
_LEAST_MILLISECONDS = 1e11


def as_text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _LONE_SURROGATE.sub("\ufffd", value)


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_records(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_number(value: object) -> float | None:
    """Return a finite number, which may have been written as a string."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_time(value: object) -> datetime | None:
    """Read Unix milliseconds or seconds, where 0 means never, or an ISO 8601 string."""
    number = as_number(value)
    try:
        if number is None:
            return moment(as_text(value))
        milliseconds = number * 1000 if number < _LEAST_MILLISECONDS else number
        return moment(EPOCH + timedelta(milliseconds=milliseconds)) if number > 0 else None
    except (ValueError, OverflowError):
        return None
