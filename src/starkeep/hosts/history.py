"""What this machine already remembers: the hosts' logs, and the stores of earlier plugins."""

from dataclasses import dataclass
from pathlib import Path

from starkeep.hosts.setup_dsh_profiles import dsh_home
from starkeep.hosts.setup_hosts import folder_named_by, known_hosts


@dataclass(frozen=True, slots=True)
class History:
    name: str
    path: str
    """To give to `Keep.import_files`."""
    files: int
    size_bytes: int


def find_history() -> list[History]:
    """Looks only at names and sizes, in the usual places."""
    user = Path.home()
    nebula = folder_named_by("DSH_MEMORY_NET_DIR", user / ".dsh" / "memory-net")
    places = [
        ("dsh-memory-nebula", nebula / "graph.json"),
        ("Memory Framework", memory_framework_file()),
        ("DSH sessions", dsh_home() / "sessions"),
        *(
            (f"{host.title} sessions", logs)
            for host in known_hosts().values()
            for logs in host.logs
        ),
    ]
    sizes = ((name, path, _sizes(path)) for name, path in places)
    return [History(name, str(path), len(each), sum(each)) for name, path, each in sizes if each]


def memory_framework_file() -> Path:
    return Path.home() / ".memory-framework" / "memory.sqlite3"


def _sizes(path: Path) -> list[int]:
    files = path.rglob("*.jsonl*") if path.is_dir() else [path]
    return [size for file in files if file.is_file() and (size := file.stat().st_size)]
