import io
import json
import sys
from subprocess import CompletedProcess

import pytest

from starkeep.cli import main


class Keyboard(io.BytesIO):
    def isatty(self):
        return True


class Shell:
    """Runs the entry point in this process."""

    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def run(self, *args, stdin=b"", typed=None):
        """With `typed`, a person sits at a terminal and types that."""
        source = io.BytesIO(stdin) if typed is None else Keyboard(typed.encode())
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
        self._monkeypatch.setattr(sys.stdout, "isatty", lambda: typed is not None)
        status = main([str(arg) for arg in args])
        return CompletedProcess(args, status, *self._capsys.readouterr())

    def __call__(self, *args, **how):
        done = self.run(*args, **how)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def json(self, *args, **how):
        return json.loads(self("--json", *args, **how))

    def save(self, *args):
        return self.json("remember", *args)["id"]

    def found(self, *args):
        return [hit["text"] for hit in self.json("search", *args)]

    def error(self, *args, **how):
        done = self.run(*args, **how)
        assert done.returncode != 0
        assert done.stdout == ""
        assert done.stderr.count("\n") == 1
        return done.stderr

    def use_terminal(self, columns):
        for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(columns)}.items():
            self._monkeypatch.setenv(name, value)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    """Standing in the folder `shop`, beside `blog`."""
    for name in ("shop", "blog"):
        (tmp_path / name).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / "shop")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return Shell(capsys, monkeypatch)
