"""Links the plugin that came with this package into every DSH profile, as pnpm would."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from starkeep.domain.errors import BadFileError, NotFoundError
from starkeep.domain.plain import from_json, to_json
from starkeep.hosts.setup_commands import python
from starkeep.hosts.setup_dsh_profiles import NAME, Profile, dsh_home, manifests
from starkeep.hosts.setup_files import write_all
from starkeep.system import files

_IN_THE_WHEEL = "dsh_plugin"

_Change = tuple[str, Callable[[], object]]


@dataclass(frozen=True, slots=True)
class _Record:
    """The plugin reads the first two. A config row would be lost to the user's own row."""

    python: str = ""
    home: str = ""
    originals: dict[str, str] = field(default_factory=dict)
    """The manifest of each profile that we added to, as it was."""

    def covers(self, profile: Profile) -> bool:
        """A copy that the user added with `dsh plugin add` stays theirs."""
        is_link = (profile.source or "link:").startswith("link:")
        # Only setup links to an installed package, so that is known even if the record is lost.
        is_installed = profile.source.endswith(f"/{NAME}/{_IN_THE_WHEEL}")
        return is_link and (is_installed or profile.name in self.originals)


def is_installed() -> bool:
    """DSH makes a profile when it first starts, and there is nothing to add to until then."""
    return bool(manifests())


def is_connected() -> bool:
    """Whether the setup has run, or the user has added the plugin to a profile."""
    return bool(_read_record().python) or any(Profile(file).is_enabled for file in manifests())


def planned(remove: bool, home: Path) -> list[str]:
    return [line for line, _ in _changes(remove, home)]


def apply(remove: bool, home: Path) -> None:
    for _, make in _changes(remove, home):
        make()


def problems() -> list[str]:
    """Each is mended by running the setup. A file that cannot be read raises instead."""
    record, found = _read_record(), []
    for profile in map(Profile, manifests()):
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
    record, profiles = _read_record(), [Profile(file) for file in manifests()]
    return list(_removal(record, profiles) if remove else _addition(record, profiles, home))


def _addition(record: _Record, profiles: list[Profile], home: Path) -> Iterator[_Change]:
    if not profiles:
        raise NotFoundError(f"{dsh_home()} has no DSH profile. Start DSH once, then try again.")
    plugin = _plugin_folder()
    source = f"link:{plugin.as_posix()}"
    ours = [profile for profile in profiles if record.covers(profile) or not profile.source]
    originals = {p.name: record.originals.get(p.name, "") if p.source else p.text for p in ours}
    wanted = _Record(python(), str(home.absolute()), originals)
    if wanted != record:
        line = f"Tell the plugin to use {wanted.python} and {home}, in {_record_file()}"
        yield line, partial(write_all, {_record_file(): to_json(wanted).encode()})
    for profile in ours:
        if profile.link.resolve() != plugin:
            yield f"Link {profile.link} to {plugin}", partial(_link, profile.link, plugin)
        if profile.source != source or not profile.is_enabled:
            yield (
                f"Add the plugin to {profile.path}",
                _writing(profile, profile.with_plugin(source)),
            )


def _removal(record: _Record, profiles: list[Profile]) -> Iterator[_Change]:
    for profile in filter(record.covers, profiles):
        if profile.source or profile.is_enabled:
            content = profile.without_plugin(record.originals.get(profile.name, ""))
            yield f"Remove the plugin from {profile.path}", _writing(profile, content)
        if os.path.lexists(profile.link):
            yield f"Remove {profile.link}", partial(_unlink, profile.link)
    if _record_file().exists():
        yield f"Remove {_record_file()}", _record_file().unlink


def _writing(profile: Profile, content: bytes) -> Callable[[], None]:
    profile.check_writable()
    return partial(write_all, {profile.path: content})


def _record_file() -> Path:
    return dsh_home() / f"{NAME}.json"


def _read_record() -> _Record:
    try:
        return from_json(_Record, _record_file().read_text(encoding="utf-8"))
    except FileNotFoundError:
        return _Record()
    except (OSError, ValueError):
        raise BadFileError(f"{_record_file()} is damaged. Delete it, then try again.") from None


def _plugin_folder() -> Path:
    """A wheel carries the plugin inside the package; in a checkout it is the repository itself."""
    package = Path(__file__).resolve().parents[1]
    return package / _IN_THE_WHEEL if (package / _IN_THE_WHEEL).is_dir() else package.parents[1]


def _link(link: Path, target: Path) -> None:
    try:
        if os.path.lexists(link):
            link.unlink()
        link.parent.mkdir(exist_ok=True)
        files.link_folder(link, target)
    except OSError as error:
        raise BadFileError(
            f"Cannot link {link}: {error.strerror}. Remove whatever is there, and keep DSH_HOME on "
            "a local drive that has links, such as NTFS."
        ) from error


def _unlink(link: Path) -> None:
    link.unlink()
    with suppress(OSError):
        link.parent.rmdir()
