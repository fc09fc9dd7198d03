"""Checking what can go wrong only with a store on PostgreSQL."""

from collections.abc import Iterator
from pathlib import Path

from starkeep.hosts.doctor_findings import NOTE, Finding
from starkeep.store import location, workspaces
from starkeep.store.database import Database
from starkeep.store.location import URL_FILE, URL_VARIABLE
from starkeep.store.schema import STORE_FILE, has_file_store


def check_sharing(db: Database, home: Path, url: str) -> Iterator[Finding]:
    if location.read_note(home, URL_FILE) != url:
        message = f"A host that does not pass on {URL_VARIABLE} will use another store."
        yield Finding("store", NOTE, "url_not_saved", message, "To save it, run: starkeep setup")
    if has_file_store(home):
        message = f"{home / STORE_FILE} is not in use, and erasing does not reach it."
        step = "Move it, or export it and import that. Then delete it."
        yield Finding("store", NOTE, "unused_store", message, step)
    if sealed := [workspace.name for workspace in workspaces.everything(db) if workspace.sealed]:
        message = f"Everyone with the URL can read the sealed {', '.join(sealed)}."
        yield Finding("store", NOTE, "sealed_but_shared", message)
