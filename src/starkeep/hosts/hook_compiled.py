"""Keeping what Python compiles at run time from one hook to the next, as it keeps bytecode.

Regular expressions and the methods of dataclasses are compiled anew in every process, which is
half of what Starkeep adds to a prompt. Python has no public way to save either, so this stands in
for a few of its private functions, in the hook's own process only. Each result is filed under its
whole source, so none can go stale. No pattern may be built from what a person or a tool said.
"""

import marshal
import os
import sys
from array import array
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

FILE = Path(__file__).with_name("__pycache__") / f"compiled.{sys.hexversion:x}.marshal"


class Compiled:
    def __init__(self, file: Path = FILE) -> None:
        self._file = file
        self._kept: dict[Any, Any] = {}
        with suppress(OSError, EOFError, ValueError, TypeError):
            self._kept = dict(marshal.loads(file.read_bytes()))
        self._loaded = len(self._kept)

    def install(self) -> None:
        compiler: Any = import_module("re._compiler")
        engine: Any = import_module("_sre")
        translate, build = compiler.compile, engine.compile
        built: dict[Any, Any] = {}

        def build_and_note(source: Any, flags: int, code: list[int], *groups: Any) -> Any:
            built[source] = (int(flags), array("I", code).tobytes(), groups)
            return build(source, flags, code, *groups)

        def compile_pattern(source: Any, flags: int = 0) -> Any:
            if kept := self._kept.get(key := (source, int(flags))):
                all_flags, code, groups = kept
                return build(source, all_flags, array("I", code).tolist(), *groups)
            pattern = translate(source, flags)
            if type(source) is str:
                self._kept[key] = built.pop(source)
            return pattern

        def define_methods(source: str, *namespaces: Any) -> None:
            if source not in self._kept:
                self._kept[source] = marshal.dumps(compile(source, "<string>", "exec"))
            exec(marshal.loads(self._kept[source]), *namespaces)

        compiler.compile, engine.compile = compile_pattern, build_and_note
        # A dataclass without a docstring gets its signature as one, which no hook reads.
        unsigned = vars(import_module("inspect")) | {"signature": lambda _: ""}
        vars(import_module("dataclasses")).update(
            exec=define_methods, inspect=SimpleNamespace(**unsigned)
        )

    def save(self) -> None:
        """Where bytecode cannot be written, neither is this, and hooks are only slower."""
        if len(self._kept) > self._loaded and not sys.dont_write_bytecode:
            unfinished = self._file.with_suffix(f".{os.getpid()}")
            with suppress(OSError):
                try:
                    unfinished.write_bytes(marshal.dumps(self._kept))
                    unfinished.replace(self._file)
                finally:
                    unfinished.unlink(missing_ok=True)
