"""Changing a workspace's policy and weights. Every version is kept."""

from dataclasses import fields, replace
from typing import Any

from starkeep.domain.errors import InvalidInputError, NotFoundError, SettingError, check_revision
from starkeep.domain.plain import from_plain, to_plain
from starkeep.domain.weights import SLIDERS, Weights
from starkeep.memory.writing import Writing
from starkeep.store import settings
from starkeep.store.settings import Setting


def drafted(current: Setting, changed: dict[str, Any]) -> Setting:
    """With the changes made and checked. Nothing is saved."""
    known = {field.name for field in fields(current)} - {"revision"}
    if unknown := changed.keys() - known:
        raise SettingError(
            f"No setting is called {min(unknown)!r}. Use: {', '.join(sorted(known))}."
        )
    try:
        draft = from_plain(type(current), to_plain(current) | changed)
    except InvalidInputError as error:
        raise SettingError(str(error)) from None
    if isinstance(draft, Weights) and (moved := changed.keys() & SLIDERS):
        draft = draft.balanced(moved)
    draft.check()
    return draft


def save(
    writing: Writing, kind: type[Setting], changed: dict[str, Any], expected_revision: int | None
) -> Setting:
    current = settings.current(writing.db, writing.reader.workspace_id, kind)
    check_revision(f"The {kind.__name__.lower()}", current.revision, expected_revision)
    draft = drafted(current, changed)
    if draft != current:
        draft = replace(draft, revision=current.revision + 1)
        settings.add(writing.db, writing.reader.workspace_id, draft)
    return draft


def restore(writing: Writing, kind: type[Setting], revision: int) -> Setting:
    """Save an older version again, as the newest."""
    for version in settings.versions(writing.db, writing.reader.workspace_id, kind):
        if version.revision == revision:
            values = {
                name: value for name, value in to_plain(version).items() if name != "revision"
            }
            return save(writing, kind, values, None)
    raise NotFoundError(f"There is no revision {revision} of the {kind.__name__.lower()}.")
