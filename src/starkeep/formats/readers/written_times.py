"""Times as people and spreadsheets write them. Nothing that could mean two dates is guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError
from starkeep.formats.fields import as_number, as_time
from starkeep.text.terms import normalise

_ISO = re.compile(r"\d{4}-\d\d-\d\d|(?:19|20)\d{6}(?:T|\Z)")
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/. -])(\d\d?)\2(?:\d{4}|\d\d)(?![\d:])")
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_CHINESE_CLOCK = re.compile(r"(上午|下午) ?([\d:]+)")
_WEEKDAY = re.compile(r"(?:星期|周)[一二三四五六日天]")
_ZONE_AND_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|(?<=\d{4}) \([^()]*\)\Z")
# Spreadsheets count days from here. These bounds are the years 1954 and 2119.
_SPREADSHEET_EPOCH, _SPREADSHEET_DAYS = datetime(1899, 12, 30), (20_000, 80_000)
# Unix seconds and milliseconds since 1973.
_UNIX = (1e8, 1e13)
_MAX_CHARS = 100


class Times:
    """Reads one column. Its own values, such as 25/01/2026, can show which way round they are."""

    def __init__(self, day_first: bool | None, column: Callable[[], Iterable[str]]) -> None:
        self._day_first, self._column = day_first, column

    def read(self, written: str) -> datetime:
        text = normalise(written).strip()
        try:
            time = self._read(text) if len(text) <= _MAX_CHARS else None
        except InvalidInputError:
            raise
        except (ValueError, ArithmeticError):
            time = None
        if time is None:
            raise InvalidInputError(
                f"{written!r:.60} is not a whole date. Write it like 2026-10-01 14:30."
            )
        return time

    def _read(self, text: str) -> datetime | None:
        if _ISO.match(text):
            return as_time(text) if "-" in text and as_time(text) else _parsed(text, False)
        if (number := as_number(text)) is not None:
            if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
                return moment(_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)))
            # A spreadsheet has cut 1.77E+12 to the nearest few months.
            is_whole = _UNIX[0] < number < _UNIX[1] and "e" not in text.lower()
            return as_time(number) if is_whole else None
        text = _WEEKDAY.sub(" ", _CHINESE_DATE.sub(r"\1-\2-\3 ", text))
        text = _CHINESE_CLOCK.sub(lambda at: f" {at[2]} {'AM' if at[1] == '上午' else 'PM'}", text)
        return _parsed(text, self._is_day_first(text))

    def _is_day_first(self, text: str) -> bool:
        if not (found := _DAY_AND_MONTH.search(text)) or int(found[1]) == int(found[3]):
            return False
        if self._day_first is None:
            orders = {_order(normalise(value)) for value in self._column()} - {None}
            if len(orders) != 1:
                problem = "The column has both." if orders else "Say which, with --dates."
                raise InvalidInputError(f"{text!r} may be day first or month first. {problem}")
            self._day_first = orders.pop()
        if _order(text) not in (None, self._day_first) and found[2] != ".":
            order = "day" if self._day_first else "month"
            raise InvalidInputError(f"{text!r} does not have its {order} first.")
        return bool(self._day_first)


def _order(text: str) -> bool | None:
    """Whether the day comes first, if the date itself shows it."""
    if not (found := _DAY_AND_MONTH.search(text)):
        return None
    if int(found[3]) > 12:
        return False
    return True if int(found[1]) > 12 or found[2] == "." else None


def _parsed(text: str, day_first: bool) -> datetime | None:
    from dateutil.parser import parse

    # The library would read GMT+8 as eight hours west.
    text = _ZONE_AND_OFFSET.sub("", text)
    # It also fills in what is missing, so a date that needs that differs between the two.
    one, other = (
        parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    return moment(one) if one == other else None


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise InvalidInputError(f"{name} is the name of several time zones. Write it like +08:00.")
    return offset
