"""Each workspace's policy and weights, in every version."""

from functools import lru_cache
from typing import Any, TypeVar

from starkeep.domain.plain import from_json, to_json
from starkeep.domain.policy import Policy
from starkeep.domain.weights import Weights
from starkeep.store import changes
from starkeep.store.database import Database

Setting = TypeVar("Setting", Policy, Weights)

_SELECT = "SELECT record FROM settings WHERE workspace_id = ? AND name = ? ORDER BY revision"


@lru_cache(maxsize=64)
def _parsed(name: str, record: str) -> Any:
    return from_json({"Policy": Policy, "Weights": Weights}[name], record)


def current(db: Database, workspace_id: str, kind: type[Setting]) -> Setting:
    record = db.value(f"{_SELECT} DESC LIMIT 1", workspace_id, kind.__name__)
    setting: Setting = _parsed(kind.__name__, record or "{}")
    return setting


def versions(db: Database, workspace_id: str, kind: type[Setting]) -> list[Setting]:
    """Oldest first, from the defaults at revision zero."""
    records: list[str] = db.column(_SELECT, workspace_id, kind.__name__)
    return [_parsed(kind.__name__, record) for record in ("{}", *records)]


def add(db: Database, workspace_id: str, setting: Policy | Weights) -> None:
    name = type(setting).__name__
    db.run(
        "INSERT INTO settings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        *(workspace_id, name, setting.revision, to_json(setting)),
    )
    changes.log(db, workspace_id, name.lower(), workspace_id, "saved", setting.revision)
