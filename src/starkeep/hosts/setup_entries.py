"""Starkeep's entries in a host's settings: finding, putting in and taking out those alone."""

from pathlib import Path
from typing import Any

from starkeep.hosts.hook_events import EVENTS
from starkeep.hosts.setup_commands import command, hook_handler, is_ours
from starkeep.hosts.setup_files import SettingsFile
from starkeep.hosts.setup_hosts import Host

SERVER = "starkeep"
HOOKS = "hooks"

Entry = dict[str, Any]


def read_settings(host: Host, path: Path) -> SettingsFile:
    return SettingsFile(path, may_have_comments=host.hooks_file is None)


def wanted_server(host: Host, home: Path) -> Entry:
    program, *arguments = command(home, "mcp")
    transport = {"type": "stdio"} if host.names_transport else {}
    return {**transport, "command": program, "args": arguments}


def own_server(host: Host, file: SettingsFile) -> Entry | None:
    entry = _table(file, host.servers_key).get(SERVER)
    return entry if is_ours(entry, "mcp") else None


def put_server(host: Host, file: SettingsFile, home: Path) -> bool:
    """Return whether anything changed. What the owner added to the entry stays."""
    wanted = wanted_server(host, home)
    if entry := own_server(host, file):
        changed = {key: value for key, value in wanted.items() if entry.get(key) != value}
        entry.update(changed)
        return bool(changed)
    if SERVER in _table(file, host.servers_key):
        raise file.error(f"has a server named {SERVER} that setup did not write")
    file.data.setdefault(host.servers_key, {})[SERVER] = wanted
    return True


def remove_server(host: Host, file: SettingsFile, keep: list[str]) -> bool:
    """`keep` names the containers that stay even if this empties them."""
    if not own_server(host, file):
        return False
    del file.data[host.servers_key][SERVER]
    _prune(file.data, host.servers_key, keep)
    return True


def own_hooks(host: Host, file: SettingsFile) -> list[tuple[str, Entry, Entry]]:
    """Each handler of ours, after its event and its group."""
    found = []
    for event, groups in _table(file, HOOKS).items():
        for group in groups if isinstance(groups, list) else ():
            handlers = group.get(HOOKS) if isinstance(group, dict) else None
            for handler in handlers if isinstance(handlers, list) else ():
                if is_ours(handler, f"hook {host.name}"):
                    found.append((event, group, handler))
    return found


def put_hooks(host: Host, file: SettingsFile, home: Path) -> bool:
    """Ours go last and then stay in place, as Codex trusts each hook by its position."""
    before, had = repr(file.data), own_hooks(host, file)
    runs = hook_handler(host.name, command(home, "hook", host.name))
    kept = []
    for event, matcher, timeout_s in EVENTS[host.name]:
        groups = file.data.setdefault(HOOKS, {}).setdefault(event, [])
        if not isinstance(groups, list):
            raise file.error(f"does not have a list at {HOOKS}.{event}")
        fitting = [h for e, group, h in had if (e, group.get("matcher", "")) == (event, matcher)]
        handler = fitting[0] if fitting else {}
        if not fitting:
            groups.append(({"matcher": matcher} if matcher else {}) | {HOOKS: [handler]})
        handler.update(runs, timeout=timeout_s)
        kept.append(handler)
    _take_out(file, [own for own in had if not any(own[2] is handler for handler in kept)], [])
    return repr(file.data) != before


def remove_hooks(host: Host, file: SettingsFile, keep: list[str]) -> bool:
    had = own_hooks(host, file)
    _take_out(file, had, keep)
    return bool(had)


def empty_containers(host: Host, file: SettingsFile) -> list[str]:
    """Those that removing our entries would otherwise take along."""
    named = {key: file.data.get(key) for key in (host.servers_key, HOOKS)}
    if file.path == host.hooks_file:
        named |= _table(file, HOOKS)
    return [key for key, value in named.items() if value in ({}, [])]


def _take_out(file: SettingsFile, hooks: list[tuple[str, Entry, Entry]], keep: list[str]) -> None:
    for event, group, handler in hooks:
        events = file.data[HOOKS]
        group[HOOKS] = [other for other in group[HOOKS] if other is not handler]
        if not group[HOOKS]:
            events[event] = [other for other in events[event] if other is not group]
            _prune(events, event, keep)
            _prune(file.data, HOOKS, keep)


def _prune(parent: Entry, key: str, keep: list[str]) -> None:
    if key in parent and not parent[key] and key not in keep:
        del parent[key]


def _table(file: SettingsFile, key: str) -> Entry:
    table = file.data.get(key, {})
    if not isinstance(table, dict):
        raise file.error(f"does not have an object at {key}")
    return table
