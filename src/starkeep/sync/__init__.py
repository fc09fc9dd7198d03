"""Keeping chosen workspaces in step through a shared folder. docs/sync.md gives the rules."""
