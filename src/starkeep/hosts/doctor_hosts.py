"""Checking each host's entries, and how its hooks have fared."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from starkeep.domain.errors import BadFileError
from starkeep.hosts import setup_dsh
from starkeep.hosts import setup_entries as entries
from starkeep.hosts.doctor_codex import check_trust
from starkeep.hosts.doctor_findings import FAULT, NOTE, OK, Finding
from starkeep.hosts.health import FOLDER, Health
from starkeep.hosts.hook_events import CODEX, EVENTS, PYTHON_ARGUMENTS
from starkeep.hosts.setup_commands import home_of, python, words_of
from starkeep.hosts.setup_hosts import DSH, Host, known_hosts

_START_TIMEOUT_S = 30


def check_hosts(home: Path) -> Iterator[Finding]:
    yield from _check_dsh()
    for host in known_hosts().values():
        if host.is_installed:
            try:
                yield from _check(host, home)
            except BadFileError as error:
                yield _unreadable(host.name, error)


def _check_dsh() -> list[Finding]:
    if not setup_dsh.is_installed():
        return []
    step = f"Run: starkeep setup {DSH}"
    try:
        is_connected, problems = setup_dsh.is_connected(), setup_dsh.problems()
    except BadFileError as error:
        return [_unreadable(DSH, error)]
    faults = [Finding(DSH, FAULT, "plugin_broken", problem, step) for problem in problems]
    return faults or [_plain(DSH, is_connected=is_connected)]


def _unreadable(host: str, error: BadFileError) -> Finding:
    return Finding(host, FAULT, "settings_broken", str(error), "Mend that file.")


def _plain(host: str, *, is_connected: bool) -> Finding:
    if is_connected:
        return Finding(host, OK, "connected", "Connected.")
    step = f"To connect it, run: starkeep setup {host}"
    return Finding(host, NOTE, "not_connected", "Installed, but not connected.", step)


def _check(host: Host, home: Path) -> list[Finding]:
    server = entries.own_server(host, entries.read_settings(host, host.servers_file))
    settings = entries.read_settings(host, host.hooks_file) if host.hooks_file else None
    hooks = entries.own_hooks(host, settings) if settings else []
    commands = [words_of(entry) for entry in (server, *(hook[2] for hook in hooks)) if entry]
    if not commands:
        return [_plain(host.name, is_connected=False)]
    found = []

    def fault(code: str, message: str, step: str = f"Run: starkeep setup {host.name}") -> None:
        found.append(Finding(host.name, FAULT, code, message, step))

    registered = {event for event, _, _ in hooks}
    missing = [
        f"the {r.event} hook" for r in EVENTS.get(host.name, ()) if r.event not in registered
    ]
    if missing := missing + ["the MCP server"] * (not server):
        fault("entry_missing", f"Its settings lack {', '.join(missing)}.")
    for program in sorted({words[0] for words in commands}):
        if not shutil.which(program):
            fault("python_gone", f"It runs {program}, which is gone.")
        elif program != python() and not _has_starkeep(program):
            fault("python_gone", f"It runs {program}, which cannot start Starkeep.")
    for other in sorted({os.path.realpath(home_of(words)) for words in commands}):
        if other != os.path.realpath(home):
            step = f"Set STARKEEP_HOME to that folder, or run: starkeep setup {host.name}"
            fault("other_home", f"It uses the store in {other}, not this one.", step)
    if settings and settings.data.get("disableAllHooks") is True:
        fault(
            "hooks_disabled", "All hooks are off.", f"Take disableAllHooks out of {settings.path}"
        )
    if host.name == CODEX and hooks:
        found += check_trust()
    return found or [_plain(host.name, is_connected=True)]


def _has_starkeep(program: str) -> bool:
    command = [program, *PYTHON_ARGUMENTS, "--version"]
    try:
        ran = subprocess.run(command, input=b"", capture_output=True, timeout=_START_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return ran.returncode == 0


def check_captures(home: Path, notes: dict[str, Health]) -> Iterator[Finding]:
    if not notes:
        yield Finding("capture", NOTE, "no_capture", "No hook has captured anything yet.")
    for host, (last, failures) in notes.items():
        since = f"the last capture was at {_local(last)}" if last else "nothing was ever captured"
        if not failures:
            yield Finding("capture", OK, "captured", f"{host}: {since}.")
            continue
        latest = failures[-1]
        message = (
            f"{host}: {since}. Failures since: {len(failures)}. The latest, at "
            f"{_local(latest.time)} in {latest.event or 'a hook'}: {latest.problem} [{latest.code}]"
        )
        step = (
            "Mend that and any other fault here, then finish one turn in the host. "
            f"If it is no longer used, delete {home / FOLDER / host}.failures"
        )
        yield Finding("capture", FAULT, "capture_failing", message, step)


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
