"""The three channels, and how a plain function becomes a route on them."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from starkeep.api.keep import Keep
from starkeep.server.service import service_of

Handler = TypeVar("Handler", bound=Callable[..., object])


def _channel(name: str) -> APIRouter:
    return APIRouter(prefix=f"/v1/{name}", tags=[name])


MODEL, HOST, ADMIN = map(_channel, ("model", "host", "admin"))


def operation(path: str, *channels: APIRouter) -> Callable[[Handler], Handler]:
    """Serve `handler(keep, body)` by POST. Its annotations are the request's and answer's types."""

    def register(handler: Handler) -> Handler:
        hints = get_type_hints(handler)
        answer_type = hints["return"]

        def work(keep: Keep, body: object) -> bytes:
            return _adapter(answer_type).dump_json(handler(keep, body))

        # FastAPI would go to a thread twice: to call the handler, and to check its answer.
        async def endpoint(request: Request, body: Any) -> Response:
            service = service_of(request)
            answer = await service.run(work, service.keep, body)
            return Response(answer, media_type="application/json")

        endpoint.__annotations__["body"] = hints["body"]
        for channel in channels:
            channel.add_api_route(
                path,
                endpoint,
                methods=["POST"],
                name=handler.__name__,
                description=handler.__doc__,
                response_model=answer_type,
            )
        return handler

    return register


@cache
def _adapter(answer_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(answer_type)
