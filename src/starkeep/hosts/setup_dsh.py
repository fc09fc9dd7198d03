"""Links the plugin that came with this package into every DSH profile, as pnpm would."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from starkeep.domain.errors import BadFileError, NotFoundError
from starkeep.domain.plain import from_json, to_json
from starkeep.hosts.setup_files import write_all

NAME = "starkeep"

_Change = tuple[str, Callable[[], object]]


@dataclass(frozen=True, slots=True)
class _Record:
    """The plugin reads the first two. A config row would be lost to the user's own row."""

    python: str = ""
    home: str = ""
    originals: dict[str, str] = field(default_factory=dict)
    """The manifest of each profile that we added to, as it was."""


@dataclass(frozen=True, slots=True)
class _Profile:
    file: Path
    text: str

    @property
    def name(self) -> str:
        return self.file.parent.name

    @property
    def link(self) -> Path:
        return self.file.parent / "node_modules" / NAME

    @property
    def source(self) -> str:
        return str(_parse(self.text).get("dependencies", {}).get(NAME, ""))

    @property
    def is_enabled(self) -> bool:
        return NAME in _parse(self.text)["dsh"]["profile"]["bundles"]

    def is_ours(self, record: _Record) -> bool:
        """A copy that the user added with `dsh plugin add` stays theirs."""
        return self.name in record.originals and (self.source or "link:").startswith("link:")


def is_installed() -> bool:
    """DSH makes a profile when it first starts, and there is nothing to add to until then."""
    return bool(_manifests())


def is_connected() -> bool:
    """Whether the setup has run, or the user has added the plugin to a profile."""
    return bool(_read_record().python) or any(profile.is_enabled for profile in _profiles())


def planned(remove: bool, home: Path) -> list[str]:
    return [line for line, _ in _changes(remove, home)]


def apply(remove: bool, home: Path) -> None:
    for _, make in _changes(remove, home):
        make()


def problems() -> list[str]:
    """Each is mended by running the setup. A file that cannot be read raises instead."""
    record, found = _read_record(), []
    for profile in _profiles():
        if not profile.is_enabled:
            # Whoever adds it by hand chooses the profiles.
            if record.python:
                found.append(f"DSH's {profile.name} profile does not have the plugin.")
        elif not (profile.link / "package.json").is_file():
            found.append(f"The plugin's files are missing from DSH's {profile.name} profile.")
    if record.python and not Path(record.python).exists():
        found.append(f"The DSH plugin's Python, {record.python}, is gone.")
    return found


def _changes(remove: bool, home: Path) -> list[_Change]:
    """Reads every file first, so that a broken one stops it before anything changes."""
    record, profiles = _read_record(), _profiles()
    return list(_removal(record, profiles) if remove else _addition(record, profiles, home))


def _addition(record: _Record, profiles: list[_Profile], home: Path) -> Iterator[_Change]:
    if not profiles:
        raise NotFoundError(f"{dsh_home()} has no DSH profile. Start DSH once, then try again.")
    plugin = _plugin_folder()
    ours = [profile for profile in profiles if profile.is_ours(record) or not profile.source]
    originals = {p.name: record.originals[p.name] if p.source else p.text for p in ours}
    wanted = _Record(sys.executable, str(home.absolute()), originals)
    if wanted != record:
        line = f"Tell the plugin to use {sys.executable} and {home}, in {_record_file()}"
        yield line, partial(_write, _record_file(), to_json(wanted))
    for profile in ours:
        if profile.link.resolve() != plugin:
            yield f"Link {profile.link} to {plugin}", partial(_link, profile.link, plugin)
        manifest = _with_plugin(_parse(profile.text), f"link:{plugin.as_posix()}")
        if manifest != _parse(profile.text):
            line = f"Add the plugin to {profile.file}"
            yield line, partial(_write, profile.file, _format(manifest))


def _removal(record: _Record, profiles: list[_Profile]) -> Iterator[_Change]:
    for profile in (profile for profile in profiles if profile.is_ours(record)):
        if profile.source or profile.is_enabled:
            text = _restored(profile, record.originals[profile.name])
            yield f"Remove the plugin from {profile.file}", partial(_write, profile.file, text)
        if os.path.lexists(profile.link):
            yield f"Remove {profile.link}", partial(_unlink, profile.link)
    if _record_file().exists():
        yield f"Remove {_record_file()}", _record_file().unlink


def _with_plugin(manifest: dict[str, Any], source: str) -> dict[str, Any]:
    manifest.setdefault("dependencies", {})[NAME] = source
    if NAME not in (bundles := manifest["dsh"]["profile"]["bundles"]):
        bundles.append(NAME)
    return manifest


def _restored(profile: _Profile, original: str) -> str:
    """The very bytes of the original, unless something else has changed since."""
    manifest = _parse(profile.text)
    if manifest == _with_plugin(_parse(original), profile.source):
        return original
    manifest.get("dependencies", {}).pop(NAME, None)
    if profile.is_enabled:
        manifest["dsh"]["profile"]["bundles"].remove(NAME)
    return _format(manifest)


def dsh_home() -> Path:
    return Path(os.environ.get("DSH_HOME", "").strip() or "~/.dsh").expanduser()


def _record_file() -> Path:
    return dsh_home() / f"{NAME}.json"


def _manifests() -> list[Path]:
    return sorted(dsh_home().glob("profiles/*/package.json"))


def _plugin_folder() -> Path:
    """A wheel carries the plugin inside the package; in a checkout it is the repository itself."""
    package = Path(__file__).resolve().parents[1]
    return package / "dsh_plugin" if (package / "dsh_plugin").is_dir() else package.parents[1]


def _read_record() -> _Record:
    try:
        return from_json(_Record, _record_file().read_text(encoding="utf-8"))
    except FileNotFoundError:
        return _Record()
    except ValueError:
        raise BadFileError(f"{_record_file()} is damaged. Delete it, then try again.") from None


def _profiles() -> list[_Profile]:
    return [_read_profile(file) for file in _manifests()]


def _read_profile(file: Path) -> _Profile:
    try:
        text = file.read_bytes().decode()
        manifest = _parse(text)
    except (OSError, ValueError) as error:
        raise BadFileError(f"{file} cannot be read: {error}. Repair it, then try again.") from None
    match manifest:
        case {"dsh": {"profile": {"bundles": list()}}} if isinstance(
            manifest.get("dependencies", {}), dict
        ):
            return _Profile(file, text)
    raise BadFileError(f"{file} is not a DSH profile's manifest. Repair it, then try again.")


def _parse(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"))


def _format(manifest: dict[str, Any]) -> str:
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


def _write(file: Path, text: str) -> None:
    write_all({file: text.encode()})


def _link(link: Path, target: Path) -> None:
    if os.path.lexists(link):
        _unlink(link)
    link.parent.mkdir(exist_ok=True)
    if sys.platform == "win32":
        import _winapi

        # Unlike a symbolic link, a junction needs no privilege.
        try:
            _winapi.CreateJunction(str(target), str(link))
        except OSError as error:
            # It makes an empty folder first.
            with suppress(OSError):
                link.rmdir()
            raise BadFileError(
                f"Cannot link {link}: {error.strerror}. Put DSH_HOME on a local NTFS drive."
            ) from error
    else:
        link.symlink_to(target)


def _unlink(link: Path) -> None:
    link.unlink()
    with suppress(OSError):
        link.parent.rmdir()
