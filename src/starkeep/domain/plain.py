"""Records to and from the plain values of JSON."""

import json
import math
from dataclasses import MISSING, fields, is_dataclass
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError

Record = TypeVar("Record")

_LARGEST_INTEGER = 2**53
_PLAIN = str | int | float | None


def to_plain(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    if (names := _field_names(value.__class__)) is not None:
        return {name: to_plain(getattr(value, name)) for name in names}
    return [to_plain(item) for item in value]


@cache
def _field_names(kind: type) -> list[str] | None:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else None


def from_plain(record_type: type[Record], plain: Any) -> Record:
    """Build a record, checking the type of every field. Unknown keys are ignored."""
    record: Record = _convert(record_type, plain, record_type.__name__)
    return record


def to_json(record: Any) -> str:
    return json.dumps(to_plain(record), ensure_ascii=False, separators=(",", ":"))


def from_json(record_type: type[Record], text: str) -> Record:
    return from_plain(record_type, json.loads(text))


@cache
def _fields(record_type: type) -> list[tuple[str, Any, bool]]:
    hints = get_type_hints(record_type)
    return [
        (f.name, hints[f.name], f.default is f.default_factory is MISSING)
        for f in fields(record_type)
    ]


@cache
def _generic(wanted: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(wanted), get_args(wanted)


def _convert(wanted: Any, value: Any, name: str) -> Any:
    if wanted is str and isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if wanted is type(value) and (wanted is not int or 0 <= value < _LARGEST_INTEGER):
        if wanted is not float or math.isfinite(value):
            return value
    elif wanted is float and type(value) is int and abs(value) < _LARGEST_INTEGER:
        return float(value)
    elif wanted is datetime and isinstance(value, str):
        return moment(value)
    origin, inner = _generic(wanted)
    if origin is UnionType:
        present = next(option for option in inner if option is not NoneType)
        return None if value is None else _convert(present, value, name)
    if origin in (tuple, list) and isinstance(value, list | tuple):
        return origin([_convert(inner[0], item, name) for item in value])
    if origin is dict and isinstance(value, dict):
        return {key: _convert(inner[1], item, name) for key, item in value.items()}
    if isinstance(wanted, type) and is_dataclass(wanted) and isinstance(value, dict):
        given = {}
        for key, hint, required in _fields(wanted):
            if key in value:
                given[key] = _convert(hint, value[key], key)
            elif required:
                raise InvalidInputError(f"The field {key!r} is missing.")
        return wanted(**given)
    raise InvalidInputError(f"The field {name!r} cannot be {value!r:.60}.")
