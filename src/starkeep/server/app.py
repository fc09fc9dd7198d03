"""The application, and its OpenAPI description."""

from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from starkeep.server import dashboard, errors, login
from starkeep.server.channels import ADMIN, HOST, MODEL
from starkeep.server.events import ChangeEvent
from starkeep.server.routes import (  # noqa: F401 (importing them adds their routes)
    conversations,
    dsh,
    embeddings,
    forgetting,
    graph,
    memories,
    overview,
    sessions,
    settings,
    store,
    tasks,
    tools,
    workspaces,
)
from starkeep.server.tokens import CHANNELS

_SCHEMAS = "#/components/schemas/"
_FAILURE = {
    "description": "A refusal or a failure.",
    "content": {"application/json": {"schema": {"$ref": _SCHEMAS + "Failure"}}},
}


class App(FastAPI):
    """`App().openapi()` needs no store."""

    def __init__(self) -> None:
        super().__init__(
            title="Starkeep",
            version="1",
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
            exception_handlers=dict.fromkeys(
                (Exception, HTTPException, RequestValidationError), errors.leave_to_guard
            ),
        )
        self.add_api_route("/health", _health)
        self.add_api_route("/login", login.log_in, methods=["POST"])
        self.add_route("/", dashboard.page, include_in_schema=False)
        self.add_route(dashboard.ASSETS + "{name}", dashboard.asset, include_in_schema=False)
        for channel in (HOST, MODEL, ADMIN):
            self.include_router(channel)

    def openapi(self) -> dict[str, Any]:
        return self.openapi_schema or _complete(super().openapi())


async def _health() -> dict[str, bool]:
    return {"ok": True}


def _complete(description: dict[str, Any]) -> dict[str, Any]:
    """Add what FastAPI cannot see: the guard's tokens, our errors, and the events."""
    components = description["components"]
    components["securitySchemes"] = {c: {"type": "http", "scheme": "bearer"} for c in CHANNELS}
    schemas = components["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    unseen: list[Any] = [
        (kind, "validation", TypeAdapter(kind)) for kind in (errors.Failure, ChangeEvent)
    ]
    schemas |= TypeAdapter.json_schemas(unseen, ref_template=_SCHEMAS + "{model}")[1]["$defs"]
    for schema in schemas.values():
        # An answer has every field, those with defaults too. Only requests are closed.
        if "additionalProperties" not in schema:
            schema["required"] = list(schema["properties"])
    for path, methods in description["paths"].items():
        for route in methods.values():
            route["operationId"] = path.removeprefix("/v1")[1:].replace("/", "_").replace("-", "_")
            route["security"] = [{channel: []} for channel in route.get("tags", ())]
            route["responses"].pop("422", None)
            route["responses"]["default"] = _FAILURE
    return description
