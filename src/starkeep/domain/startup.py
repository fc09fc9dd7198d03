"""Ways to define classes, patterns and imports that cost little until they are used.

A hook is a fresh process on every prompt. Done the usual way, these three took longer than loading
Python and NumPy together.
"""

import re
from collections.abc import Callable
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cache
from importlib import import_module
from operator import attrgetter
from types import MethodType
from typing import Any, TypeVar, cast, dataclass_transform, overload

Kind = TypeVar("Kind", bound=type)

# Filling in that many takes about as long as compiling.
_MADE_BY_HAND = 20


@overload
def value_type(kind: Kind, /) -> Kind: ...
@overload
def value_type(*, kw_only: bool) -> Callable[[Kind], Kind]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_type(kind: Any = None, /, *, kw_only: bool = False) -> Any:
    """A dataclass that the type checker keeps frozen. At most its `__init__` is compiled."""
    if kind is None:
        return lambda kind: value_type(kind, kw_only=kw_only)  # type: ignore[call-overload]
    # Without a docstring, `dataclass` would make one by inspecting the class.
    written, kind.__doc__ = kind.__doc__, kind.__name__
    kind.__eq__, kind.__hash__, kind.__repr__ = _equals, _hash, _repr
    kind = dataclass(kind, init=False, eq=False, repr=False, slots=True, kw_only=kw_only)
    kind.__doc__, kind.__init__ = written, _LateInit(kind)
    return kind


class _LateInit:
    """Fills the first few values in by hand, which costs less than compiling an `__init__`.

    After those, and for any wrong call, it takes the one that `dataclass` writes for a subclass.
    """

    def __init__(self, kind: Any) -> None:
        self._kind, self._made = kind, 0

    def __get__(self, value: object, owner: type) -> Any:
        self._made += 1
        # `inspect` asks with no value, or with the class in its place.
        if not isinstance(value, self._kind) or self._made > _MADE_BY_HAND:
            return self._compiled().__get__(value, owner)
        return MethodType(self._fill, value)

    def _compiled(self) -> Any:
        name = self._kind.__name__
        twin: Any = dataclass(eq=False, repr=False)(type(name, (self._kind,), {"__doc__": name}))
        self._kind.__init__ = twin.__init__
        return twin.__init__

    def _fill(self, value: Any, /, *in_order: Any, **named: Any) -> None:
        left = dict(zip(self._kind.__match_args__, in_order, strict=False)) | named
        is_right = len(left) == len(in_order) + len(named)
        for each in fields(self._kind):
            item = left.pop(each.name) if each.name in left else _default(each)
            is_right &= item is not MISSING
            setattr(value, each.name, item)
        if left or not is_right:
            self._compiled()(value, *in_order, **named)
        elif hasattr(value, "__post_init__"):
            value.__post_init__()


def _default(each: Field[Any]) -> Any:
    return each.default if each.default_factory is MISSING else each.default_factory()


@cache
def _compared(kind: Any) -> Callable[[Any], object]:
    return attrgetter("__class__", *(each.name for each in fields(kind) if each.compare))


def _equals(value: Any, other: Any) -> bool:
    compared = _compared(value.__class__)
    return type(value) is type(other) and compared(value) == compared(other)


def _hash(value: Any) -> int:
    return hash(_compared(value.__class__)(value))


def _repr(value: Any) -> str:
    shown = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value) if each.repr)
    return f"{type(value).__name__}({', '.join(shown)})"


class LatePattern:
    """A regular expression that is compiled on first use."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def late_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", LatePattern(source, flags))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For patterns kept as text. ASCII makes `\\b` work beside Chinese."""
    return re.compile(pattern, re.ASCII)


class LateModule:
    """One of our modules, loaded on first use. Import it under `TYPE_CHECKING` as well.

    The standard `LazyLoader` is not safe between threads before Python 3.12.3.
    """

    def __init__(self, name: str) -> None:
        self._name = f"starkeep.{name}"

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._name), name)
