"""What MCP adds to the core's tools, as it has no hooks and no notion of a conversation."""

from dataclasses import replace

from starkeep.api.tools.definitions import INSTRUCTION, TOOLS, Parameter, Tool

CONTEXT, CHAT = "context", "chat"

MCP_INSTRUCTION = (
    f"{INSTRUCTION} Unless <starkeep-...> blocks arrive by themselves, call starkeep_context "
    "first for each user message, and pass the `chat` that it returns to every Starkeep tool."
)

_CONTEXT_TOOL = Tool(
    "Fetch the task, standing rules and memories for the user's message. Call it first in each "
    "turn, unless <starkeep-...> blocks arrive by themselves. Pass the `chat` that it returns to "
    "every Starkeep tool; leave it out only in a new conversation.",
    {
        "prompt": Parameter(str, "The user's message"),
        "project": Parameter(str, "Absolute folder that the user named, if no project is open"),
    },
)

MCP_TOOLS = {
    name: replace(tool, parameters=tool.parameters | {CHAT: Parameter()})
    for name, tool in ({CONTEXT: _CONTEXT_TOOL} | TOOLS).items()
}
