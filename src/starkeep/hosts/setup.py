"""Connecting hosts and disconnecting them: a plan that changes nothing, then carrying it out."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.plain import from_plain, to_json, to_plain
from starkeep.hosts import setup_dsh
from starkeep.hosts import setup_entries as entries
from starkeep.hosts.hook_events import CODEX
from starkeep.hosts.setup_dsh_profiles import dsh_home
from starkeep.hosts.setup_files import SettingsFile, write_all
from starkeep.hosts.setup_hosts import DSH, Host, known_hosts
from starkeep.store import location

ORIGINS_FILE = "setup.json"
TRUST_HOOKS = "Start Codex, type /hooks and trust Starkeep's hooks. Until then Codex skips them."


@dataclass(frozen=True, slots=True)
class Origin:
    """What removal must know of a file as it was. Never its content, which can hold keys."""

    existed: bool = True
    was_blank: bool = False
    empty_containers: list[str] = field(default_factory=list)
    new_folders: list[str] = field(default_factory=list)


@dataclass(slots=True)
class HostPlan:
    host: str
    title: str
    changes: list[str] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)


class Plan:
    """Reads every file that it would change, so a broken one stops it before any has."""

    def __init__(self, home: Path, only: str | None = None, *, remove: bool = False) -> None:
        known = known_hosts()
        if only not in (None, DSH, *known):
            raise InvalidInputError(
                f"There is no host {only!r:.40}. Use one of: {', '.join((DSH, *known))}."
            )
        self._home, self._remove = home, remove
        self._ledger = SettingsFile(home / ORIGINS_FILE)
        self._origins = {name: from_plain(Origin, o) for name, o in self._ledger.data.items()}
        self._contents: dict[Path, bytes | None] = {}
        self._new_folders: list[Path] = []
        self._logs: list[Path] = []
        self.hosts: list[HostPlan] = []
        if only == DSH or (not only and setup_dsh.is_installed()):
            self.hosts.append(HostPlan(DSH, "DSH", setup_dsh.planned(remove, home)))
            self._logs.append(dsh_home().absolute() / "sessions")
        for host in known.values():
            if only == host.name or (not only and host.is_installed):
                self.hosts.append(self._plan(host))
                self._logs += host.logs
        for planned in self.hosts:
            if planned.changes:
                planned.next_steps.insert(0, f"Restart {planned.title}.")
        url = "" if remove else location.url_in_environment()
        self._new_url = "" if url == location.read_note(home, location.URL_FILE) else url
        if self._new_url:
            change = f"Save the database's URL in {home / location.URL_FILE}, for you alone to read"
            self.hosts.append(HostPlan("database", "Starkeep", [change]))

    @property
    def changes_anything(self) -> bool:
        return any(planned.changes for planned in self.hosts)

    def past_sessions(self) -> list[Path]:
        """The hosts' folders of logs, where they hold any."""
        found = [folder for folder in self._logs if any(folder.rglob("*.jsonl*"))]
        return [] if self._remove else found

    def apply(self) -> None:
        ledger = {}
        if to_plain(self._origins) != self._ledger.data:
            ledger = {self._ledger.path: to_json(self._origins).encode() if self._origins else None}
        write_all(ledger | self._contents)
        if self._new_url:
            location.write_note(self._home, location.URL_FILE, self._new_url)
        for folder in sorted(self._new_folders, reverse=True):
            # The host may have put files of its own there since.
            with suppress(OSError):
                folder.rmdir()
        if any(planned.host == DSH for planned in self.hosts):
            setup_dsh.apply(self._remove, self._home)

    def _plan(self, host: Host) -> HostPlan:
        planned = HostPlan(host.name, host.title)
        for path in host.files:
            file = entries.read_settings(host, path)
            origin = self._origins.get(str(path)) or self._origin(host, file)
            if not self._edit(host, file, origin):
                continue
            what = "the hooks" if path == host.hooks_file else "the MCP server"
            file.check_writable()
            if self._remove:
                planned.changes.append(self._removal(file, origin, what))
                continue
            self._contents[path], self._origins[str(path)] = file.content(), origin
            planned.changes.append(
                f"Put {what} in {path}" if file.exists else f"Create {path} with {what}"
            )
            if (host.name, path) == (CODEX, host.hooks_file):
                planned.next_steps.append(TRUST_HOOKS)
        return planned

    def _origin(self, host: Host, file: SettingsFile) -> Origin:
        if self._remove:
            return Origin()
        missing = [str(folder) for folder in file.path.parents if not folder.exists()]
        existed = file.exists or file.path.is_symlink()
        return Origin(existed, file.is_blank, entries.empty_containers(host, file), missing)

    def _edit(self, host: Host, file: SettingsFile, origin: Origin) -> bool:
        is_hooks = file.path == host.hooks_file
        if self._remove:
            take_out = entries.remove_hooks if is_hooks else entries.remove_server
            return take_out(host, file, origin.empty_containers)
        return (entries.put_hooks if is_hooks else entries.put_server)(host, file, self._home)

    def _removal(self, file: SettingsFile, origin: Origin, what: str) -> str:
        self._origins.pop(str(file.path), None)
        content = file.content()
        is_empty = content.strip() in (b"", b"{}")
        if is_empty and not origin.existed and not file.path.is_symlink():
            self._contents[file.path] = None
            self._new_folders += map(Path, origin.new_folders)
            return f"Delete {file.path}, which holds only {what}"
        self._contents[file.path] = b"" if is_empty and origin.was_blank else content
        return f"Take {what} out of {file.path}"
