"""The Python half of install.js. It runs before Starkeep is installed: standard library only."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from importlib import metadata, util
from pathlib import Path

# Another profile may hold an older plugin, whose runtime must stay while it is in use.
UNUSED_FOR_S = 30 * 86_400
OWN_FILE = "hosts/setup_dsh.py"


def probe() -> None:
    found = {
        "python": sys.executable,
        "starkeep": installed_version(),
        "canBuild": util.find_spec("ensurepip") is not None,
    }
    print(json.dumps(found))


def installed_version() -> str | None:
    """Imports nothing, since a package of this name may be someone else's."""
    spec = util.find_spec("starkeep")
    if not (spec and spec.origin and Path(spec.origin).parent.joinpath(OWN_FILE).is_file()):
        return None
    return next((found.version for found in metadata.distributions(name="starkeep")), None)


def build(source: Path, runtime: Path) -> None:
    """Each line of output is a step's name, and then any detail."""
    end_when_stdin_closes()
    runtime.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    runtime.parent.mkdir(exist_ok=True)
    print("waiting", flush=True)
    # The one portable lock in the standard library. The system frees it if its holder is killed.
    lock = sqlite3.connect(runtime.parent / "lock", timeout=3600)
    lock.execute("BEGIN EXCLUSIVE")
    python = runtime / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    ready = runtime / "ready"
    if ready.exists() and works(python):
        return
    ready.unlink(missing_ok=True)
    clear_unused(runtime.parent)
    print("environment", flush=True)
    run("environment", sys.executable, "-m", "venv", "--clear", runtime)
    options = ["--no-input", "--no-user", "--prefer-binary", "--disable-pip-version-check"]
    run("packages", python, "-m", "pip", "install", *options, source.as_uri())
    ready.touch()


def works(python: Path) -> bool:
    try:
        return subprocess.run([python, "-I", "-c", "import starkeep"]).returncode == 0
    except OSError:
        return False


def clear_unused(runtimes: Path) -> None:
    for folder in runtimes.glob("[0-9a-f]" * 12):
        ready = folder / "ready"
        if not ready.exists() or time.time() - ready.stat().st_mtime > UNUSED_FOR_S:
            ready.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)


def run(step: str, python: str | Path, *args: str | Path) -> None:
    command = [python, "-I", "-u", "-X", "utf8", *args]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as child:
        for line in child.stdout or ():
            print(step, line.strip(), flush=True)
    if child.returncode:
        sys.exit(child.returncode)


def end_when_stdin_closes() -> None:
    # On Windows a pending read of standard input itself blocks the loading of any DLL.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def follow() -> None:
        os.read(pipe, 1)
        end_with_children()

    threading.Thread(target=follow, daemon=True).start()


def end_with_children() -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(os.getpid())])
    else:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    if sys.argv[1] == "probe":
        probe()
    else:
        try:
            build(Path(sys.argv[2]), Path(sys.argv[3]))
        except BrokenPipeError:
            end_with_children()
