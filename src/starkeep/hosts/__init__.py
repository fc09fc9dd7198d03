"""Claude Code, Codex and MCP clients: hooks, the MCP server, set-up and health."""
