"""What can be known of an MCP client's project and session. The protocol itself names neither."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from starkeep.hosts import health
from starkeep.hosts.hook_events import CLAUDE_CODE

_CLAUDE_DESKTOP = "claude-ai"
# Windows starts a desktop program in the system's folder, or where it is installed.
_PROGRAM_FOLDERS = ("SYSTEMROOT", "PROGRAMFILES", "PROGRAMFILES(X86)")
_PROGRAM_FOLDERS_IN_HOME = ("AppData/Local/Programs", "AppData/Local/AnthropicClaude")


def named_folder() -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR", "")


@dataclass(frozen=True, slots=True)
class Caller:
    client: str
    meta: dict[str, Any]
    roots: list[str]

    def host_session(self, home: Path) -> str:
        """The id that Codex or Claude Code has for the session, and its hooks use; or ""."""
        if isinstance(session := self.meta.get("sessionId"), str) and "threadId" in self.meta:
            return session
        started_in = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        if started_in or named_folder():
            # The variable is set once, and /clear begins another session on the same server.
            live = health.live_session(home, CLAUDE_CODE, self.folder(of_host=True))
            return live or started_in
        return ""

    def folder(self, *, of_host: bool) -> str:
        """The project's folder, or "" where only a guess could name one."""
        if named := named_folder():
            return named
        here = Path.cwd().resolve()
        roots = [_path(uri) for uri in self.roots if uri.startswith("file:")]
        if chosen := roots if len(roots) == 1 else [r for r in roots if here.is_relative_to(r)]:
            return str(max(chosen))
        is_telling = not self.roots and self.client != _CLAUDE_DESKTOP and _may_be_project(here)
        return str(here) if of_host or is_telling else ""


def _path(uri: str) -> Path:
    parts = urlsplit(uri)
    server = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    # VS Code escapes the colon of a drive.
    path = parts.path.replace("%3A", ":").replace("%3a", ":")
    return Path(server + url2pathname(path)).resolve()


def _may_be_project(folder: Path) -> bool:
    user = Path.home().resolve()
    programs = [Path(os.environ[name]) for name in _PROGRAM_FOLDERS if os.environ.get(name)]
    programs += [user / name for name in _PROGRAM_FOLDERS_IN_HOME]
    is_top = folder == folder.parent or user.is_relative_to(folder)
    return not is_top and not any(folder.is_relative_to(place) for place in programs)
