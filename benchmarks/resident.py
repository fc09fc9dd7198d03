"""How much memory this process has needed."""

import resource
import sys
from pathlib import Path


def peak_mb() -> float:
    # Linux carries `ru_maxrss` over from the parent, so it would count that too.
    if sys.platform == "linux":
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
