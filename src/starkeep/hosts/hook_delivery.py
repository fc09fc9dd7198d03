"""Making sure that a context counts as given only if it reached the host."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from starkeep.api.session import Session
from starkeep.domain.ids import digest
from starkeep.hosts import health
from starkeep.system import files


@contextmanager
def delivering(home: Path, session: Session) -> Iterator[None]:
    """Serve and answer inside this.

    The receipt is committed before the answer is written, and the process can die in between.
    A note outlives it then, naming the last receipt before, and the next turn takes back the rest.
    """
    name = f"{digest(session.name)[:16]}.serving"
    note = home / health.FOLDER / name
    if note.exists():
        delivered = note.read_text("ascii", "replace")
        since = takewhile(lambda receipt: receipt.id != delivered, session.receipts(100))
        session.take_back([receipt for receipt in since if receipt.context])
    latest = "".join(receipt.id for receipt in session.receipts(1))
    health.write_note(home, name, latest.encode())
    yield
    files.remove(note)
