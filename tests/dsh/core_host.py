"""Runs plugin/core.js under Node, without DSH."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE_S = 240


def until(found):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := found()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def _parents():
    """Of every live process."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(pid):
    parents, found = _parents(), [pid]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return found[1:]


def all_ended(pids):
    return not set(pids) & set(_parents())


def command_and_environment(pid):
    return subprocess.run(["ps", "eww", "-p", str(pid)], capture_output=True, text=True).stdout


def running(words):
    """This test's own processes that have these words in their command."""
    return [pid for pid in descendants(os.getpid()) if words in command_and_environment(pid)]


class Host:
    def __init__(self, *, folder=ROOT, env=None, cwd=None, timing=None, **config):
        config = {"pythonCommand": sys.executable} | config
        script = Path(__file__).with_suffix(".mjs")
        self.process = subprocess.Popen(
            [shutil.which("node"), script, folder, json.dumps(config), json.dumps(timing or {})],
            env=os.environ | {"DSH_HOME": ""} | (env or {}),
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.__exit__(*failure)

    def __call__(self, name, *args):
        print(json.dumps([name, *args]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def children(self):
        return descendants(self.process.pid)

    def reaches(self, state):
        return until(lambda: (status := self("status"))["state"] == state and status)
