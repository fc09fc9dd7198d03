"""A person's machine, with only the hosts that a test puts on it."""

import io
import json
import os
import shutil
import sys
from pathlib import Path
from subprocess import CompletedProcess

from starkeep.cli import main
from tests.hosts.codex_harness import TOOLS, offline_config


class Keyboard(io.BytesIO):
    def isatty(self):
        return True


class Machine:
    def __init__(self, tmp_path, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys
        self.user, self.home = tmp_path / "测试 user", tmp_path / "记忆 it's"
        self.project, self._programs = tmp_path / "shop", tmp_path / "bin"
        for folder in (self.user, self.project, self._programs):
            folder.mkdir(exist_ok=True)
        self._node = shutil.which("node")
        monkeypatch.delenv("FORCE_COLOR", raising=False)
        for name in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(self.user))
        monkeypatch.setenv("STARKEEP_HOME", str(self.home))
        monkeypatch.setenv("PATH", str(self._programs))
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        monkeypatch.chdir(self.project)

    def install_codex(self, port):
        """The real one, pointed at a port that the test holds."""
        (self._programs / Path(self._node).name).symlink_to(self._node)
        self._monkeypatch.setenv("PATH", f"{self._programs}{os.pathsep}{TOOLS}")
        return self.write(".codex/config.toml", offline_config(port))

    def write(self, name, content):
        file = self.user / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=4) + "\n"
        file.write_bytes(text.encode())
        return file

    def read(self, name):
        return json.loads((self.user / name).read_bytes())

    def files(self, root=None):
        found = (root or self.user).rglob("*")
        return {path: path.is_file() and path.read_bytes() for path in found}

    def run(self, *args, typed=None):
        source = io.BytesIO() if typed is None else Keyboard(typed.encode())
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
        return CompletedProcess(args, main(args), *self._capsys.readouterr())

    def setup(self, *args):
        done = self.run("setup", "--yes", *args)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
