"""The tab in a real browser. Only `make browser` runs this, since it needs Chromium."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.dsh.web_host import install_python, web

FACT = "Refunds are stored in <b>cents</b>"


def test_the_tab_gives_a_fix_then_the_recall_then_a_way_past_the_fence(tmp_path, keep):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium, or name its program in CHROMIUM."
    folder = tmp_path / "deepseek-harness/default-workspace"
    folder.mkdir(parents=True)
    workspace = keep.workspace(folder)
    memory = workspace.remember(FACT)
    wishes = {
        "install": lambda: install_python(tmp_path),
        "revoke": lambda: workspace.revoke(memory.id),
    }
    with web(tmp_path) as login:
        command = ["node", Path(__file__).with_suffix(".mjs"), chromium, login, FACT, tmp_path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as browser:
            for wish in browser.stdout:
                wishes.pop(wish.strip())()
                print(file=browser.stdin, flush=True)
    assert (browser.returncode, wishes) == (0, {})
