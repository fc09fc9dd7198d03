"""DSH's profiles: reading each one's manifest, and putting the plugin in it or taking it out."""

import json
import os
from pathlib import Path

from starkeep.hosts.setup_files import SettingsFile

NAME = "starkeep"


def dsh_home() -> Path:
    return Path(os.environ.get("DSH_HOME", "").strip() or "~/.dsh").expanduser()


def manifests() -> list[Path]:
    return sorted(dsh_home().glob("profiles/*/package.json"))


class Profile(SettingsFile):
    def __init__(self, manifest: Path) -> None:
        super().__init__(manifest)
        self.name, self.link = manifest.parent.name, manifest.parent / "node_modules" / NAME
        has_dependencies = isinstance(self.data.get("dependencies", {}), dict)
        match self.data:
            case {"dsh": {"profile": {"bundles": list(bundles)}}} if has_dependencies:
                self._bundles = bundles
            case _:
                raise self.error("is not a DSH profile's manifest")

    @property
    def source(self) -> str:
        return str(self.data.get("dependencies", {}).get(NAME, ""))

    @property
    def is_enabled(self) -> bool:
        return NAME in self._bundles

    def with_plugin(self, source: str) -> bytes:
        self.data.setdefault("dependencies", {})[NAME] = source
        self._bundles += [NAME] * (not self.is_enabled)
        return self.content()

    def without_plugin(self, original: str) -> bytes:
        """The very bytes of the original, unless something else has changed since."""
        self.data.get("dependencies", {}).pop(NAME, None)
        self._bundles[:] = [bundle for bundle in self._bundles if bundle != NAME]
        was = {"dependencies": {}} | json.loads(original.removeprefix("\ufeff") or "{}")
        return original.encode() if self.data == was else self.content()
