"""The change log, or a part of it, as server-sent events."""

from collections.abc import AsyncIterator, Callable
from dataclasses import make_dataclass
from typing import Annotated, Any, get_type_hints

from fastapi import Header
from fastapi.responses import StreamingResponse

from starkeep.domain.errors import StarkeepError
from starkeep.domain.plain import to_json
from starkeep.server.errors import failure
from starkeep.server.service import Service
from starkeep.store.changes import Change

LastEventId = Annotated[int | None, Header(ge=0, description="Resume after this event.")]
Reading = Callable[[int], list[Change]]

# Clients and proxies drop a connection that stays silent.
_HEARTBEAT_S = 30
# For the API's description, where a tuple would be an array.
ChangeEvent = make_dataclass("ChangeEvent", get_type_hints(Change).items())


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


DESCRIPTION: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {
        200: {
            "description": "Server-sent events. The data of each `change` has this type.",
            "content": {
                EventStream.media_type: {"schema": {"$ref": "#/components/schemas/ChangeEvent"}}
            },
        }
    },
}


async def stream(service: Service, read: Reading, after: int | None) -> EventStream:
    """From now, unless resumed. `read` gives the next changes after a place in the log."""
    head = await service.head()
    return EventStream(_events(service, read, head if after is None else min(after, head)))


async def _events(service: Service, read: Reading, cursor: int) -> AsyncIterator[str]:
    # With this id, a client that has heard nothing yet can still resume without a gap.
    yield f"id: {cursor}\nevent: ready\ndata: {{}}\n\n"
    try:
        while not service.stopping:
            head = await service.head()
            while cursor < head and (found := await service.run(read, cursor)):
                yield "".join(map(_event, found))
                cursor = found[-1].sequence
            cursor = max(cursor, head)
            while not await service.changed(cursor, _HEARTBEAT_S):
                yield ":\n\n"
    except StarkeepError as error:
        yield f"event: failure\ndata: {to_json(failure(error))}\n\n"


def _event(change: Change) -> str:
    return f"id: {change.sequence}\nevent: change\ndata: {to_json(change._asdict())}\n\n"
