"""Typer loads Pydantic to check even a text or a default, which takes longer than any search."""

from typing import Any, NamedTuple

import typer.core
from typer._coercion import TypeDescriptor, build_runtime_param


class _LateCheck(NamedTuple):
    wanted: TypeDescriptor

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind = self.wanted.validation_annotation
        if value is None or kind is str or (kind is int and value is param.default):
            return value
        if kind == list[str]:
            return list(value)
        return build_runtime_param(self.wanted).coerce(value, param, ctx)


def check_late() -> None:
    """Leave to Typer only the values that must be converted."""
    typer.core.build_runtime_param = _LateCheck  # type: ignore[attr-defined, assignment]
