"""What the owner chose to embed with: a local model or an endpoint. The key is no part of it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from starkeep.domain.errors import SettingError
from starkeep.domain.ids import digest, new_id
from starkeep.embeddings.switch import SETTINGS_FILE, URL, VARIABLES
from starkeep.system import files

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
MODELS_FOLDER = "models"
BATCH = 32
_MOST_DIMENSIONS = 16_384


class Source(NamedTuple):
    model: str
    folder: str = ""
    """For a local model, its folder among the home's models."""
    url: str = ""
    revision: str = "1"
    dimensions: int = 0
    """Zero leaves them to the model."""
    batch: int = BATCH

    @property
    def print(self) -> str:
        named = [self.url, self.model, self.revision, self.dimensions] if self.url else self.folder
        return digest(json.dumps(named))[:16]

    def checked(self) -> "Source":
        if list(map(type, self)) != list(map(type, Source(""))):
            raise SettingError("A model, URL and revision are text, and the rest whole numbers.")
        if not self.model.strip():
            raise SettingError(f"Name the model, with --model or in {VARIABLES}_MODEL.")
        if not 0 <= self.dimensions <= _MOST_DIMENSIONS:
            raise SettingError(
                f"Give {VARIABLES}_DIMENSIONS or --dimensions up to {_MOST_DIMENSIONS:,}."
            )
        if not 2 <= self.batch <= BATCH:
            raise SettingError(f"Give {VARIABLES}_BATCH or --batch from 2 to {BATCH}.")
        return self


def read(home: Path) -> Source | None:
    """Off is off. Otherwise an endpoint in the environment comes before the home's choice."""
    is_on, chosen = saved(home)
    return (in_environment() or chosen) if is_on else None


def in_environment() -> Source | None:
    if not (url := os.environ.get(URL, "").strip()):
        return None
    model, revision = _variable("MODEL"), _variable("REVISION") or "1"
    dimensions, batch = _number("DIMENSIONS", 0), _number("BATCH", BATCH)
    return Source(model, "", url, revision, dimensions, batch).checked()


def _variable(name: str) -> str:
    return os.environ.get(f"{VARIABLES}_{name}", "").strip()


def _number(name: str, default: int) -> int:
    value = _variable(name) or str(default)
    if not (value.isdecimal() and len(value) < 10):
        raise SettingError(f"{VARIABLES}_{name} must be a whole number.")
    return int(value)


def saved(home: Path) -> tuple[bool, Source | None]:
    """Whether the owner has left embeddings on, and what was last chosen."""
    try:
        settings = json.loads((home / SETTINGS_FILE).read_bytes())
        chosen = Source(**settings["source"]) if settings["source"] else None
        return settings["on"] is True, chosen and chosen.checked()
    except FileNotFoundError:
        return True, None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise SettingError(
            f"{home / SETTINGS_FILE} cannot be read. Run: starkeep embeddings on"
        ) from error


def save(home: Path, chosen: Source | None, *, on: bool) -> None:
    draft = home / f"{SETTINGS_FILE}.{new_id('d')}"
    draft.touch(mode=0o600)
    settings = {"on": on, "source": chosen and chosen._asdict()}
    draft.write_text(json.dumps(settings, indent=2), encoding="utf-8")
    files.replace(draft, home / SETTINGS_FILE)
