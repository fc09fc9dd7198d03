"""Times are aware datetimes in records and whole microseconds in the store."""

from datetime import UTC, date, datetime, timedelta

from starkeep.domain.errors import InvalidInputError

When = datetime | date | str

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY_MICROS = 86_400_000_000
ALL_TIME = (-(2**62), 2**62)
_PRESENT = timedelta(minutes=5)
_MICROSECOND = timedelta(microseconds=1)
# Before Python 3.13, the clock on Windows stands still for this long.
_TICK = timedelta(milliseconds=16)
_latest = EPOCH


def moment(when: When | None = None) -> datetime:
    """Return `when` with a time zone. A naive time is local, and None is now."""
    try:
        if when is None:
            return _now()
        if isinstance(when, str):
            when = datetime.fromisoformat(when.strip())
        if not isinstance(when, datetime):
            when = datetime.combine(when, datetime.min.time())
        aware = when if when.tzinfo else local(when)
        # The margin keeps every later conversion between zones inside datetime's range.
        if not 1 < aware.year < 9999:
            raise ValueError(when)
    except (ValueError, TypeError, OverflowError, OSError):
        raise InvalidInputError(
            f"{when!r} is not a time. Write it like 2026-10-01 or 2026-10-01T14:30."
        ) from None
    return aware


def _now() -> datetime:
    """Later each time, so that what happens within one tick keeps its order."""
    global _latest
    now, following = datetime.now().astimezone(), _latest + _MICROSECOND
    _latest = now = following if now < following < now + _TICK else now
    return now


def local(time: datetime) -> datetime:
    """In this machine's zone, in which a naive time is taken to be."""
    try:
        return time.astimezone()
    except OSError:
        # Windows knows no zone before 2 January 1970 or after 3000, so today's stands in.
        zone = datetime.now().astimezone().tzinfo
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)


def is_set_back(time: datetime, event: datetime) -> bool:
    """Whether the time is the present, and precedes a past event since the clock was put back."""
    now = moment()
    return now < event and abs(now - time) < _PRESENT


def to_micros(when: datetime) -> int:
    return (when - EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return EPOCH + micros * _MICROSECOND
