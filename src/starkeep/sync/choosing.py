"""Which workspaces go through which folder, and what this machine is called there."""

import platform
import re
from dataclasses import dataclass
from pathlib import Path

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.ids import derived_id, digest, new_id
from starkeep.domain.workspaces import WorkspaceRecord
from starkeep.formats.exported import ExportedWorkspace
from starkeep.memory.cleaning import clean
from starkeep.memory.places import FOLDER, REMOTE
from starkeep.recall.library import Library
from starkeep.store import syncing, workspaces
from starkeep.store.database import Database
from starkeep.store.syncing import NEVER_SCANNED, Share
from starkeep.sync import lines
from starkeep.sync.folder import ShareFolder, share_ids
from starkeep.sync.naming import HOMELESS, masked_id


@dataclass(frozen=True, slots=True)
class Offer:
    """A workspace that is in the folder and that this machine does not sync."""

    id: str
    name: str
    path: str
    """On the machine that described it."""
    keys: tuple[str, ...] = ()


def offers(db: Database, folder: Path) -> list[Offer]:
    taken = {s.id for s in syncing.shares(db) if s.folder == str(folder) and not s.stopped}
    described = (_described(folder, i) for i in share_ids(folder) if i not in {*taken, HOMELESS})
    return [Offer(w.id, clean(w.name), w.path, w.keys or ()) for w in described if w]


def _described(folder: Path, share_id: str) -> ExportedWorkspace | None:
    place = ShareFolder(folder, share_id)
    for file in sorted(place.files() * (not place.is_erased), key=lambda file: file.size):
        try:
            found = lines.workspace_in(place.read(file) or [])
        except InvalidInputError:
            continue
        if found and found.id == share_id:
            return found
    return None


def named(found: list[Offer], given: str) -> Offer:
    matches = [o for o in found if given == o.name or (len(given) >= 8 and o.id.startswith(given))]
    if len(matches) != 1:
        listed = ", ".join(f"{offer.name} ({offer.id})" for offer in matches or found) or "none"
        raise NotFoundError(
            f"{given!r} does not name one workspace in the folder. It has: {listed}."
        )
    return matches[0]


def matching(db: Database, found: list[Offer], workspace_id: str) -> Offer | None:
    """By remote; else by folder, unless both have remotes. Never by name."""
    keys = set(workspaces.keys_of(db, workspace_id))
    remotes = _remotes(keys)
    for offer in sorted(found, key=lambda offer: remotes.isdisjoint(offer.keys)):
        is_apart = remotes and _remotes(set(offer.keys)) and remotes.isdisjoint(offer.keys)
        if offer.id == masked_id(workspace_id) or (keys & set(offer.keys) and not is_apart):
            return offer
    return None


def _remotes(keys: set[str]) -> set[str]:
    return {key for key in keys if key.startswith(REMOTE)}


def add(db: Database, folder: Path, workspace_id: str, offer: Offer | None) -> None:
    workspace = workspaces.get(db, workspace_id)
    if workspace and workspace.sealed:
        raise InvalidInputError(
            f"{workspace.path} is sealed, so nothing leaves it. Unseal it first."
        )
    shares = syncing.shares(db)
    had = next((share for share in shares if share.workspace_id == workspace_id), None)
    if had and not had.stopped and had.folder != str(folder) and Path(had.folder).is_dir():
        raise InvalidInputError(
            f"This workspace already syncs through {had.folder}. First run: "
            "starkeep sync --stop, with that folder."
        )
    share_id = offer.id if offer else had.id if had else _first_id(db, folder, workspace_id)
    for rival in (s for s in shares if s.id == share_id and s.workspace_id != workspace_id):
        if not rival.stopped and workspaces.get(db, rival.workspace_id):
            raise InvalidInputError("Another workspace here already syncs as that. Merge the two.")
        syncing.delete_share(db, rival.workspace_id)
    if had and had.id != share_id:
        if not had.stopped:
            raise InvalidInputError("This workspace already syncs as another. Stop that first.")
        syncing.delete_share(db, workspace_id)
        had = None
    if had and not had.stopped and had.folder == str(folder):
        return
    share = had or Share(workspace_id, share_id, "", moment())
    share.folder, share.stopped, share.scanned = str(folder), False, NEVER_SCANNED
    syncing.put_share(db, share)
    # Links to this workspace were passed over, in both directions.
    for other in (s for s in shares if s.folder == str(folder) and s.workspace_id != workspace_id):
        if other.id != share_id:
            syncing.forget_files(
                db, other.workspace_id, list(syncing.files(db, other.workspace_id))
            )


def _first_id(db: Database, folder: Path, workspace_id: str) -> str:
    """Machines that have not seen each other's files choose the same, where `matching` would."""
    keys, shares = set(workspaces.keys_of(db, workspace_id)), syncing.shares(db)
    remote = min(_remotes(keys), default="")
    key = remote or min((key for key in keys if key.startswith(FOLDER)), default="")
    share_id = derived_id("w", key) if key else masked_id(workspace_id)
    # Another project may have had this path before.
    used = {share.id for share in shares if share.erased or (key and not remote)}
    while share_id in used or ShareFolder(folder, share_id).is_erased:
        share_id = derived_id("w", share_id)
    return share_id


def add_all(db: Database, folder: Path) -> None:
    """Every workspace here that may go, and every one that is there."""
    busy = {s.workspace_id for s in syncing.shares(db) if not s.stopped and Path(s.folder).is_dir()}
    found = offers(db, folder)
    for home in workspaces.everything(db):
        offer = matching(db, found, home.id)
        found = [other for other in found if other != offer]
        if not home.sealed and home.id not in busy:
            add(db, folder, home.id, offer)
    for offer in found:
        home = WorkspaceRecord(new_id("w"), offer.name, offer.path)
        workspaces.put(db, home, "created")
        known = workspaces.by_keys(db, list(offer.keys))
        workspaces.attach(db, home.id, [key for key in offer.keys if key not in known])
        add(db, folder, home.id, offer)
    if "" not in busy:
        add(db, folder, "", None)


def stop(db: Database, folder: Path, workspace_id: str) -> None:
    """What is known of its records stays, so that it can take up again without conflicts."""
    own = [
        s for s in syncing.shares(db) if (s.workspace_id, s.folder) == (workspace_id, str(folder))
    ]
    if not own:
        raise NotFoundError(f"This workspace does not sync through {folder}.")
    own[0].stopped = True
    syncing.put_share(db, own[0])


def shares_in(library: Library, folder: Path) -> list[Share]:
    """Each with a name for this machine. A folder that has moved is followed."""
    db, print = library.db, _home_print(library)
    present = set(share_ids(folder))
    found = []
    for share in syncing.shares(db):
        has_moved = share.id in present and not Path(share.folder).is_dir()
        if share.folder != str(folder) and not has_moved:
            continue
        if has_moved or share.home_print != print:
            with db.writing():
                share = next(s for s in syncing.shares(db) if s.workspace_id == share.workspace_id)
                share.folder = str(folder)
                if share.home_print != print:
                    _rename_machine(db, share, print)
                syncing.put_share(db, share)
        found.append(share)
    return found


def _home_print(library: Library) -> str:
    """A copy has another inode or another path. Where it has neither, sync is still right."""
    if library.db.is_shared:
        return "shared"
    return digest(f"{library.home.stat().st_ino} {library.home.resolve()}")[:16]


def _rename_machine(db: Database, share: Share, print: str) -> None:
    if share.machine:
        syncing.hand_over(db, share.workspace_id, share.machine)
        written = ShareFolder(share.folder, share.id).files_of(share.machine)
        numbers = {number for file in written for number in range(file.first, file.last + 1)}
        if len(numbers) < share.files:
            syncing.take_over(db, share.workspace_id, share.machine)
    label = "-".join(re.findall("[a-z0-9]+", platform.node().partition(".")[0].lower()))[:30]
    share.machine = f"{label or 'machine'}-{syncing.new_tag()[:8]}"
    share.home_print, share.files = print, 0
