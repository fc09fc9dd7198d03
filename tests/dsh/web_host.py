"""DSH's web profile, with the plugin and at first no Python."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from deepseek_harness_runtime import bundled_runtime_path

from tests.dsh.harness import PATIENCE_S, Dsh, MockModel

PRELOAD = Path(__file__).with_name("web_preload.cjs")


def _add_program(root, name, script):
    (root / "bin").mkdir(exist_ok=True)
    (root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
    (root / "bin" / name).chmod(0o755)


def install_python(root):
    _add_program(root, "python3", f'exec "{sys.executable}" "$@"')


@contextmanager
def web(root):
    """Gives the address that logs the owner in."""
    # DSH asks this program where to make its first workspace.
    _add_program(root, "xdg-user-dir", f'echo "{root}"')
    env = {"PATH": str(root / "bin"), "NODE_OPTIONS": f'--require "{PRELOAD}"'}
    with MockModel() as model, Dsh(root, model, "web") as dsh:
        dsh.link()
        dsh.configure(deadlineMs=PATIENCE_S * 1000)
        with subprocess.Popen(
            [bundled_runtime_path(), "web", "--no-open", "--port", "0"],
            env=os.environ | dsh.env | env,
            cwd=root,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            try:
                printed = (re.search(r"http://\S+token=\S+", line) for line in process.stdout)
                yield next(filter(None, printed))[0]
            finally:
                process.terminate()
