"""DSH, Claude Code, Codex and MCP clients: serving each, set-up and health."""
