"""Reading a host's settings file, and writing it back as its owner laid it out."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

from tomlkit.exceptions import TOMLKitError

from starkeep.domain.errors import BadFileError
from starkeep.hosts import setup_jsonc, setup_toml
from starkeep.system import files

_BOM = "\ufeff"
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


class SettingsFile:
    """JSON or TOML. Change `data`, and `content()` is the file with that change."""

    def __init__(self, path: Path, *, may_have_comments: bool = False) -> None:
        self.path = path
        self._has_comments = False
        try:
            self.exists = path.exists()
            self.text = path.read_bytes().decode() if self.exists else ""
            self.data: Any = self._parse(self.text.removeprefix(_BOM), may_have_comments)
        except OSError as error:
            raise self.error(f"cannot be read ({error.strerror})") from error
        except (ValueError, TOMLKitError, RecursionError) as error:
            raise self.error(f"has a syntax error ({error})") from error
        if not isinstance(self.data, dict):
            raise self.error("does not hold an object")

    def error(self, problem: str) -> BadFileError:
        return BadFileError(f"{self.path} {problem}. Nothing was changed. Mend it, and try again.")

    def _parse(self, text: str, may_have_comments: bool) -> Any:
        if self.path.suffix == ".toml":
            return setup_toml.parse(text)
        if may_have_comments:
            bare = setup_jsonc.plain(text)
            self._has_comments, text = bare != text, bare
        return json.loads(text, parse_constant=_reject) if text.strip() else {}

    def content(self) -> bytes:
        try:
            text = self._format()
        except (ValueError, TOMLKitError) as error:
            raise self.error(f"cannot be edited safely ({error})") from error
        if 0 < self.text.count("\r\n") == self.text.count("\n"):
            text = re.sub(r"(?<!\r)\n", "\r\n", text)
        text = text.rstrip() + ("\n" if self.is_blank else self.text[len(self.text.rstrip()) :])
        # Half a character can only be in a JSON string, where this makes it an escape again.
        return (_BOM * self.text.startswith(_BOM) + text).encode(errors="backslashreplace")

    def _format(self) -> str:
        if self.path.suffix == ".toml":
            return setup_toml.rewritten(self.text.removeprefix(_BOM), self.data)
        indent = found[0] if (found := _INDENT.search(self.text)) else "  "
        if self._has_comments:
            return setup_jsonc.rewritten(self.text.removeprefix(_BOM), self.data, indent)
        return json.dumps(self.data, ensure_ascii=False, allow_nan=False, indent=indent)

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    def check_writable(self) -> None:
        target = Path(os.path.realpath(self.path))
        folder = next(parent for parent in target.parents if parent.exists())
        if not all(os.access(place, os.W_OK) for place in (folder, target) if place.exists()):
            raise self.error("is read-only")


def _reject(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def write_all(contents: Mapping[Path, bytes | None]) -> None:
    """None removes a file. All are written aside first, so a full disk changes none."""
    with ExitStack() as leftovers:
        staged = {}
        for path, content in contents.items():
            if content is not None:
                target = Path(os.path.realpath(path))
                target.parent.mkdir(mode=files.FOLDER_MODE, parents=True, exist_ok=True)
                handle, name = tempfile.mkstemp(".tmp", ".starkeep-", target.parent)
                leftovers.callback(files.remove, Path(name))
                with os.fdopen(handle, "wb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(handle)
                if target.exists():
                    shutil.copymode(target, name)
                staged[target] = Path(name)
        for target, temporary in staged.items():
            files.replace(temporary, target)
    for path, content in contents.items():
        if content is None:
            files.remove(path)
