"""What the DSH plugin must know before its core runs.

To write it: `python -m starkeep.hosts.dsh_manifest plugin/tools.json`.
"""

import json
import sys
from pathlib import Path

from starkeep.api.tools.definitions import INSTRUCTION, definitions
from starkeep.formats.dsh import LIVE_EVENTS
from starkeep.hosts.dsh_wording import for_plugin


def manifest() -> str:
    content = {
        "instruction": INSTRUCTION,
        "tools": definitions(),
        "events": LIVE_EVENTS,
        "wording": for_plugin(),
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(manifest(), encoding="utf-8", newline="\n")
