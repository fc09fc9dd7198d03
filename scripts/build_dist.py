"""Build what a release offers: the wheel, the DSH plugin's archive, and their SHA-256 sums."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SUMS = "SHA256SUMS"


def build(folder: Path) -> None:
    """The plugin takes the dashboard that `make dashboard` built; the wheel builds its own."""
    if not (ROOT / "src/starkeep/server/static/index.html").is_file():
        raise SystemExit("The dashboard is not built. Run: make dist")
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("starkeep-*"):
        old.unlink()
    wheel = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
    plugin = [shutil.which("npm") or "npm", "pack", "--silent", "--pack-destination", folder]
    for command in (wheel, plugin):
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    sums = "".join(
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
        for file in sorted(folder.glob("starkeep-*"))
    )
    (folder / SUMS).write_bytes(sums.encode())
    print(sums, end="")


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
