"""What a host must be told in order to call the hook."""

import os
from typing import NamedTuple

CLAUDE_CODE = "claude-code"
CODEX = "codex"

# Hosts run hooks in the project's folder. Without -P, `python -m` would import a `starkeep` or
# a `numpy` that lies there, and so run the code of any repository that the person opens.
PYTHON_ARGUMENTS = ("-P", "-m", "starkeep")


class Registration(NamedTuple):
    event: str
    matcher: str = ""
    """Empty for every occurrence: leave the key out."""
    timeout_s: int = 5
    """Only a backstop, as the hook ends itself within two seconds."""


EVENTS = {
    CLAUDE_CODE: (
        Registration("SessionStart"),
        Registration("UserPromptSubmit"),
        Registration("PostToolUse"),
        Registration("PostToolUseFailure"),
        Registration("Stop"),
        Registration("PreCompact"),
        Registration("SessionEnd", timeout_s=3),
    ),
    CODEX: (
        Registration("SessionStart"),
        Registration("UserPromptSubmit"),
        Registration("PostToolUse"),
        Registration("Stop"),
        Registration("PreCompact"),
        Registration("SessionEnd", timeout_s=3),
    ),
}


def launch_folder(host: str, current: str) -> str:
    # Codex inherits this variable when Claude Code runs it.
    return (host == CLAUDE_CODE and os.environ.get("CLAUDE_PROJECT_DIR")) or current
