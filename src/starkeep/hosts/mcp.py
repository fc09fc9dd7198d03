"""The MCP server: the core's tools over standard input and output."""

import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from anyio import to_thread
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPDeprecationWarning

from starkeep.api.tools.definitions import PREFIX, Tool
from starkeep.domain.plain import to_json
from starkeep.hosts.mcp_calls import Calls
from starkeep.hosts.mcp_clients import Caller, named_folder
from starkeep.hosts.mcp_tools import MCP_INSTRUCTION, MCP_TOOLS

# The others only add: an edit or a correction keeps the old text as history.
_TAKE_AWAY = ("forget", "merge")
_ROOTS = "roots"
_ROOTS_TIMEOUT_S = 5


def serve(home: Path | None, workspace: str | None) -> None:
    """Return when standard input closes."""
    calls = Calls(home, workspace)

    async def call_tool(
        ctx: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        roots = [] if workspace or named_folder() else await _roots(ctx, params)
        if isinstance(roots, types.InputRequiredResult):
            return roots
        client = ctx.session.client_params
        caller = Caller(client.client_info.name if client else "", dict(ctx.meta or {}), roots)
        # A call that waits for the store must hold up neither other requests nor the exit.
        result = await to_thread.run_sync(
            calls.answer, caller, params.name, params.arguments or {}, abandon_on_cancel=True
        )
        text = types.TextContent(type="text", text=to_json(result))
        return types.CallToolResult(content=[text], is_error=not result["ok"])

    server = Server(
        "starkeep",
        version=version("starkeep"),
        instructions=MCP_INSTRUCTION,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    anyio.run(_run, server)


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list_tools(
    ctx: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_described(name, tool) for name, tool in MCP_TOOLS.items()])


def _described(name: str, tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=not tool.writes, destructive_hint=name in _TAKE_AWAY, open_world_hint=False
    )
    return types.Tool(
        name=PREFIX + name,
        description=tool.description,
        input_schema=tool.schema(),
        annotations=hints,
    )


async def _roots(
    ctx: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> list[str] | types.InputRequiredResult:
    """The URIs of the client's open folders. They can change, so each call asks."""
    capabilities = ctx.session.client_capabilities
    if not capabilities or capabilities.roots is None:
        return []
    answer: object = None
    if ctx.session.can_send_request:
        with warnings.catch_warnings(action="ignore", category=MCPDeprecationWarning):
            asking = ctx.session.list_roots()
        try:
            with anyio.fail_after(_ROOTS_TIMEOUT_S):
                answer = await asking
        except (MCPError, TimeoutError, ValueError):
            return []
    elif params.input_responses is None:
        # Since protocol 2026-07-28 a server asks by having the call repeated with the answer.
        return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()})
    else:
        answer = params.input_responses.get(_ROOTS)
    return [str(r.uri) for r in answer.roots] if isinstance(answer, types.ListRootsResult) else []
