"""One sync: stamp what was done here, take in what is new, and send what the folder lacks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.forgetting import erase
from starkeep.memory.workspaces import reader_in
from starkeep.recall.library import Library
from starkeep.store import syncing, workspaces
from starkeep.store.syncing import Share
from starkeep.sync import choosing
from starkeep.sync.choosing import Offer
from starkeep.sync.folder import ShareFolder
from starkeep.sync.intake import Counts
from starkeep.sync.ledger import Ledger
from starkeep.sync.receiving import Receiver
from starkeep.sync.scanning import scan
from starkeep.sync.sending import Sender

Progress = Callable[[int], None]
"""Called with the number of records sent and received so far."""


@dataclass(slots=True)
class SyncReport(Counts):
    workspaces: list[str] = field(default_factory=list)
    """The paths of those that were synced."""
    withheld: list[str] = field(default_factory=list)
    """The paths of those that were chosen and are sealed."""
    offered: list[Offer] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """Files that have arrived in part, or before others that they need."""
    problems: list[str] = field(default_factory=list)
    holding: list[str] = field(default_factory=list)
    """Other machines' subfolders that hold erased text until those machines sync."""
    pending: bool = False
    """As for an erase: files in the home may hold erased bytes until `finish_erasing` succeeds."""


def checked_folder(library: Library, given: str, *, may_be_new: bool) -> Path:
    if not given.strip():
        raise InvalidInputError("Name the folder to sync through.")
    folder, home = Path(given).expanduser().resolve(), library.home.resolve()
    if folder.is_relative_to(home):
        raise InvalidInputError(f"{folder} is inside Starkeep's home. Choose a folder outside it.")
    is_new = may_be_new and folder.parent.is_dir() and not folder.exists()
    if not (is_new or folder.is_dir()):
        raise BadFileError(f"There is no folder {folder}. If it is on a drive, connect that first.")
    return folder


def sync(library: Library, folder: Path, progress: Progress) -> SyncReport:
    report = SyncReport()
    try:
        shares = [s for s in choosing.shares_in(library, folder) if _goes_on(library, s, report)]
        _exchange(library, shares, report, lambda: progress(report.sent + report.received))
        report.offered = choosing.offers(library.db, folder)
    except OSError as error:
        raise BadFileError(
            f"Cannot use {error.filename or folder}: {error.strerror}. "
            "Nothing is lost; sync again once that is mended."
        ) from error
    finally:
        report.pending = erase.finish(library).pending
    library.catch_up()
    return report


def _goes_on(library: Library, share: Share, report: SyncReport) -> bool:
    """A workspace that is erased, sealed, stopped or merged away takes its files back."""
    db, place = library.db, ShareFolder(share.folder, share.id)
    workspace = workspaces.get(db, share.workspace_id)
    is_open = share.workspace_id in Ledger(library).shares
    if is_open and workspace and place.is_erased:
        erased = erase.erase(library, reader_in(workspace), erase.of_workspace, preview=False)
        report.erased += len(erased.records)
        share.erased = True
    elif is_open:
        report.workspaces += [workspace.path] if workspace else []
        return True
    place.withdraw(share.machine, erased=share.erased)
    if share.erased:
        holders = (machine for machine in place.machines() if place.files_of(machine))
        report.holding += [str(place.path / machine) for machine in holders]
    elif share.workspace_id and not workspace:
        with db.writing():
            syncing.delete_share(db, share.workspace_id)
    elif workspace and not share.stopped:
        report.withheld.append(workspace.path)
    return False


def _exchange(
    library: Library, shares: list[Share], report: SyncReport, progress: Callable[[], None]
) -> None:
    # Before any erasure is heard of, so that each stamp says what was known at the edit.
    for share in shares:
        scan(library, share)
    receivers = [Receiver(library, share, report) for share in shares]
    for receiver in receivers:
        receiver.obey_erasures()
    while sum(receiver.take_files(progress) for receiver in receivers):
        pass
    for share in shares:
        scan(library, share)
    for share, receiver in zip(shares, receivers, strict=True):
        sender, place = Sender(library, share), Path(share.folder, share.id)
        report.sent += sender.send(progress)
        report.holding += [str(place / machine) for machine in sender.holders()]
        report.problems += [f"{place / f.name}: {why}" for f, why in receiver.problems.items()]
        late = (
            f for f in receiver.waiting - receiver.problems.keys() if f.machine != share.machine
        )
        report.waiting += sorted(str(place / file.name) for file in late)
