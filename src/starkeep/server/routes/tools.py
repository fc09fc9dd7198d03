"""The model's channel."""

from dataclasses import dataclass
from typing import Any

from starkeep.api.keep import Keep
from starkeep.api.tools.definitions import INSTRUCTION, definitions
from starkeep.server.bodies import (
    InSession,
)
from starkeep.server.channels import MODEL, operation


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Toolbox:
    instruction: str
    tools: list[ToolDefinition]


class ModelCall(InSession):
    tool: str
    # The core checks them, so that the model is told what to do next.
    arguments: Any = None


@MODEL.get("/tools")
async def tools() -> Toolbox:
    return Toolbox(INSTRUCTION, [ToolDefinition(**tool) for tool in definitions()])


@operation("/call", MODEL)
def call(keep: Keep, body: ModelCall) -> dict[str, Any]:
    """A refusal is a result too, with `ok` false."""
    return body.chat(keep).call(body.tool, body.arguments)
