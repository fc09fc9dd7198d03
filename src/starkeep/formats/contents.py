"""What a host's record holds: words, without the host's own wrappers, and calls to tools."""

import json
import ntpath
import posixpath
import re
from pathlib import PurePosixPath, PureWindowsPath

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.startup import late_pattern, value_type
from starkeep.formats.fields import as_record, as_text
from starkeep.formats.source import Record

_MAX_CALL_CHARS = 200
# The first of these that a call has says best what it was about.
_MAIN_ARGUMENTS = (
    "file_path notebook_path pattern path command cmd query queries url description".split()
)
_NOT_OUTPUT = frozenset({"type", "mimeType", "blob", "base64", "_meta"})
_OWN_COMMAND = late_pattern(r"(?:^|[;&|] *)(?:uvx |uv run )?starkeep(?:\.exe)? ")
# Their arguments choose a setting; they say nothing about the work.
_SETTINGS_COMMANDS = frozenset(
    "add-dir color config effort export fast login mcp model permission permissions plugin "
    "rename resume theme".split()
)
_WRAPPER = late_pattern(
    r"(?<!`)<(system-reminder|ide[_-][a-z_]+|[a-z-]+-hook)(?: [^<>]*)?>(?:(?!<\1[ >]).)*?</\1>",
    re.DOTALL,
)
_WINDOWS_PATH = late_pattern(r"[A-Za-z]:[\\/]|\\\\")
# What Windows puts before a canonical path: \\?\C:\… or \\?\UNC\server\….
_VERBATIM_PREFIX = late_pattern(r"^\\\\\?\\(UNC\\)?")


@value_type
class Call:
    """A call to a tool, kept until its output arrives."""

    tool: str
    arguments: Record

    @classmethod
    def parse(cls, tool: object, arguments: object) -> "Call":
        """Take the arguments as an object or as JSON, which a model does not always get right."""
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments)
            except (ValueError, RecursionError):
                arguments = {"input": arguments}
        return cls(as_text(tool) or "unknown", as_record(arguments))

    @property
    def is_recall(self) -> bool:
        """Whether the output is stored memory, which must not come back as new evidence."""
        return (
            "starkeep" in self.tool.lower()
            or self.tool.rpartition("__")[2].startswith("memory_")
            or bool(_OWN_COMMAND.search(self._main_argument))
        )

    def evidence(self, output: str) -> str:
        """What is kept of this call and its output, if anything."""
        return "" if self.is_recall else f"{self.headline}\n{without_wrappers(output)}".strip()

    @property
    def headline(self) -> str:
        whole = self._main_argument.strip()
        line = whole.partition("\n")[0].rstrip()
        if len(line) > _MAX_CALL_CHARS:
            # Redaction would not recognise the first half of a key, so no word is split.
            line = re.sub(r"[!-~]+$", "", line[:_MAX_CALL_CHARS]).rstrip()
        return line if line == whole else f"{line} …"

    @property
    def _main_argument(self) -> str:
        value = next(filter(None, map(self.arguments.get, _MAIN_ARGUMENTS)), "")
        if not isinstance(value, list):
            return as_text(value)
        words = [as_text(word) for word in value]
        through_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command", "/c")
        return words[-1] if through_shell else " ".join(words)


@value_type
class Outcome:
    """A finished call, as a hook is told of it."""

    id: str
    call: Call
    output: str
    failed: bool
    files: list[str]


def text_blocks(content: object) -> list[str]:
    """Return the text in a string or a list of blocks, without images, thinking or calls."""
    if isinstance(content, str):
        return [as_text(content)]
    if not isinstance(content, list) or not all(isinstance(block, dict) for block in content):
        raise InvalidInputError("Content must be a string or a list of blocks.")
    texts = [
        block.get("text")
        for block in content
        if block.get("type") in ("text", "Text", "input_text", "output_text")
    ]
    if not all(isinstance(text, str) for text in texts):
        raise InvalidInputError("A text block must hold a string.")
    return [as_text(text) for text in texts]


def joined_text(content: object) -> str:
    return "\n".join(text_blocks(content))


def readable_text(response: object) -> str:
    """Return the text in a tool's response of any shape, without its images and other media."""
    if isinstance(response, list):
        return "\n".join(filter(None, map(readable_text, response)))
    if not isinstance(response, dict):
        return as_text(response)
    if response.get("type") in ("image", "audio", "pdf") or response.get("isImage"):
        return ""
    if content := response.get("content"):
        return readable_text(content)
    return readable_text([value for key, value in response.items() if key not in _NOT_OUTPUT])


def without_wrappers(text: str) -> str:
    """Remove the tagged blocks in which hosts, editors and hooks add their own text."""
    return _WRAPPER.sub("", text) if "<" in text else text


def command_request(name: str, arguments: str) -> str:
    """Return what a person asked for through a slash command."""
    return "" if name.strip().removeprefix("/") in _SETTINGS_COMMANDS else arguments


def relative_path(path: str, folder: str, within: str = "") -> str:
    """Return `path` with forward slashes, and relative to `folder` if it lies inside.

    A relative `path` starts at `within`, if that is given. The log may come from another system,
    so the paths decide whose rules apply.
    """
    path, folder, within = (
        _VERBATIM_PREFIX.sub(lambda prefix: "\\\\" if prefix[1] else "", each)
        for each in (path, folder, within)
    )
    windows = _WINDOWS_PATH.match(folder) or _WINDOWS_PATH.match(path)
    rules, pure_path = (ntpath, PureWindowsPath) if windows else (posixpath, PurePosixPath)
    whole = pure_path(rules.normpath(rules.join(folder, within, path)))
    inside = folder and whole.is_relative_to(folder)
    return (whole.relative_to(folder) if inside else whole).as_posix()
