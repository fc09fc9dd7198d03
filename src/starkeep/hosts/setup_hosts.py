"""The hosts whose settings are files, and where each keeps them."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from starkeep.hosts.hook_events import CLAUDE_CODE, CODEX
from starkeep.system import paths

DSH = "dsh"


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    title: str
    program: str
    folder: Path
    servers_file: Path
    servers_key: str = "mcpServers"
    hooks_file: Path | None = None
    logs: tuple[Path, ...] = ()
    names_transport: bool = False

    @property
    def files(self) -> list[Path]:
        return [file for file in (self.hooks_file, self.servers_file) if file]

    @property
    def is_installed(self) -> bool:
        has_settings = any(place.exists() for place in (self.folder, *self.files))
        return has_settings or bool(self.program and paths.program(self.program))


def known_hosts(platform: str = sys.platform) -> dict[str, Host]:
    user, applications = Path.home(), _application_data(platform)
    claude = folder_named_by("CLAUDE_CONFIG_DIR", user / ".claude")
    codex = folder_named_by("CODEX_HOME", user / ".codex")
    cursor = user / ".cursor"
    code = applications / "Code" / "User"
    gemini = folder_named_by("GEMINI_CLI_HOME", user) / ".gemini"
    desktop = _packaged_desktop(platform) or applications / "Claude"
    hosts = (
        Host(
            *(CLAUDE_CODE, "Claude Code", "claude", claude),
            servers_file=folder_named_by("CLAUDE_CONFIG_DIR", user) / ".claude.json",
            hooks_file=claude / "settings.json",
            logs=(claude / "projects",),
            names_transport=True,
        ),
        Host(
            *(CODEX, "Codex", "codex", codex, codex / "config.toml", "mcp_servers"),
            hooks_file=codex / "hooks.json",
            logs=(codex / "sessions", codex / "archived_sessions"),
        ),
        Host("cursor", "Cursor", "cursor", cursor, cursor / "mcp.json"),
        Host("vscode", "VS Code", "code", code, code / "mcp.json", "servers", names_transport=True),
        Host("gemini", "Gemini CLI", "gemini", gemini, gemini / "settings.json"),
        Host(
            "claude-desktop", "Claude Desktop", "", desktop, desktop / "claude_desktop_config.json"
        ),
    )
    return {host.name: host for host in hosts}


def folder_named_by(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _application_data(platform: str) -> Path:
    if platform == "win32":
        return folder_named_by("APPDATA", Path.home() / "AppData" / "Roaming")
    if platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return folder_named_by("XDG_CONFIG_HOME", Path.home() / ".config")


def _packaged_desktop(platform: str) -> Path | None:
    """Windows gives a packaged application a private copy of %APPDATA%."""
    if platform != "win32":
        return None
    local = folder_named_by("LOCALAPPDATA", Path.home() / "AppData" / "Local")
    return min(local.glob("Packages/Claude_*/LocalCache/Roaming/Claude"), default=None)
