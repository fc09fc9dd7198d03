"""The store as a whole: files in and out, upkeep, and the change log."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack
from functools import partial
from typing import IO, Literal

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from starkeep.api.keep import Keep
from starkeep.formats.importing import ImportReport
from starkeep.memory.recording import Tally
from starkeep.server import events
from starkeep.server.bodies import Anywhere, Body, Time, absolute
from starkeep.server.channels import ADMIN, operation
from starkeep.server.service import Service, service_of
from starkeep.store import changes

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "markdown": "text/markdown"}
_CHUNK_BYTES = 2**20


class Export(Anywhere):
    format: Literal["jsonl", "markdown"] | None = None
    only: list[str] | None = None
    since: Time | None = None
    before: Time | None = None
    session: str | None = None
    kind: str | None = None
    layer: str | None = None
    scope: str | None = None
    status: str | None = None
    tags: list[str] | None = None


class Import(Anywhere):
    paths: list[str]
    dry_run: bool = False
    encoding: str | None = None
    dates: str | None = None


class EarlierImport(Body):
    id: str


@ADMIN.post(
    "/export",
    response_class=StreamingResponse,
    responses={
        200: {"content": {each: {"schema": {"type": "string"}} for each in _MEDIA_TYPES.values()}}
    },
)
async def export(request: Request, body: Export) -> Response:
    service = service_of(request)
    file = await service.run(_exported, service.keep, body)
    # With the length, a client can tell a download that was cut off.
    length = {"content-length": str(file.tell())}
    media_type = _MEDIA_TYPES[body.format or "jsonl"]
    return StreamingResponse(_chunks(service, file), headers=length, media_type=media_type)


def _exported(keep: Keep, body: Export) -> IO[bytes]:
    """Written out first, so that a slow client holds no snapshot of the store open."""
    lines = keep.export(workspace=body.chosen(keep), **body.options())
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile(dir=keep.home))
        file.writelines(line.encode() for line in lines)
        on_failure.pop_all()
    return file


async def _chunks(service: Service, file: IO[bytes]) -> AsyncIterator[bytes]:
    with file:
        file.seek(0)
        while chunk := await service.run(file.read, _CHUNK_BYTES):
            yield chunk


@operation("/import", ADMIN)
def import_files(keep: Keep, body: Import) -> ImportReport:
    paths = [absolute(path) for path in body.paths]
    return keep.import_files(paths, into=body.chosen(keep), **body.options("paths"))


@operation("/undo-import", ADMIN)
def undo_import(keep: Keep, body: EarlierImport) -> Tally:
    return keep.undo_import(body.id)


@operation("/reindex", ADMIN)
def reindex(keep: Keep, body: Body) -> None:
    keep.reindex()


@operation("/problems", ADMIN)
def problems(keep: Keep, body: Body) -> list[str]:
    return keep.problems()


@ADMIN.get("/changes", **events.DESCRIPTION)
async def change_log(request: Request, last_event_id: events.LastEventId = None) -> Response:
    service = service_of(request)
    read = partial(changes.since, service.keep.library.db)
    return await events.stream(service, read, last_event_id)
