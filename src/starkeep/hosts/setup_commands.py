"""The commands that hosts run: writing them for each one's shell, and knowing them again."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from starkeep.hosts.hook_events import CLAUDE_CODE, PYTHON_ARGUMENTS

_PLAIN_ON_WINDOWS = re.compile(r"[\w:\\/.-]+")
# PowerShell takes curly quotes for quotes too.
_QUOTES = "'‘’‚‛"
_QUOTE = re.compile(f"[{_QUOTES}]")
_POWERSHELL_WORD = re.compile(rf"'((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*)'|(\S+)")
_DOUBLED_QUOTE = re.compile(f"([{_QUOTES}])[{_QUOTES}]")
_POWERSHELL_LINE = re.compile(r"& |[A-Za-z]:\\|\\\\")


def usual_home() -> Path:
    return Path.home() / ".starkeep"


def python() -> str:
    """One name however this was started, as any change to a hook costs Codex's trust in it."""
    running = Path(sys.executable).absolute()
    plain = running.with_name("python.exe" if os.name == "nt" else "python")
    return str(plain if plain.exists() and plain.samefile(running) else running)


def command(home: Path, *words: str) -> list[str]:
    """Hosts may have no useful PATH, and may not pass $STARKEEP_HOME on."""
    elsewhere = [] if home == usual_home() else ["--home", str(home)]
    return [python(), *PYTHON_ARGUMENTS, *words, *elsewhere]


def hook_handler(host: str, words: list[str], platform: str = sys.platform) -> dict[str, Any]:
    if platform != "win32":
        return {"type": "command", "command": shlex.join(words)}
    if host == CLAUDE_CODE:
        # Its shell may be Git Bash or PowerShell, and with `args` it uses none.
        return {"type": "command", "command": words[0], "args": words[1:]}
    # Codex ignores `args`, and uses PowerShell, where a quoted program without & is only a string.
    quoted = [w if _PLAIN_ON_WINDOWS.fullmatch(w) else for_powershell(w) for w in words]
    return {"type": "command", "command": "& " * (quoted[0] != words[0]) + " ".join(quoted)}


def for_powershell(word: str) -> str:
    return "'" + _QUOTE.sub(r"\g<0>\g<0>", word) + "'"


def words_of(entry: object) -> list[str]:
    """The command of a hook's handler or a server's entry. Empty if it has none."""
    if not isinstance(entry, dict) or not isinstance(line := entry.get("command"), str):
        return []
    if isinstance(entry.get("args"), list):
        return [str(word) for word in (line, *entry["args"])]
    if _POWERSHELL_LINE.match(line):
        found = _POWERSHELL_WORD.findall(line.removeprefix("& "))
        return [bare or _DOUBLED_QUOTE.sub(r"\1", quoted) for quoted, bare in found]
    try:
        return shlex.split(line)
    except ValueError:
        return []


def is_ours(entry: object, subcommand: str) -> bool:
    """Whichever Python and home it names. A line that does more than this is someone's own."""
    rest = words_of(entry)[1:]
    if rest[-2:-1] == ["--home"]:
        rest = rest[:-2]
    return rest == [*PYTHON_ARGUMENTS, *subcommand.split()]


def home_of(words: list[str]) -> Path:
    return Path(words[-1]) if words[-2] == "--home" else usual_home()
