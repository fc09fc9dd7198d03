"""Running a job in a process that can be killed, and judging the home that it leaves."""

import multiprocessing
import os
import time
from contextlib import suppress

from starkeep.hosts import doctor
from starkeep.hosts.doctor_findings import FAULT

IS_SOAK = bool(os.environ.get("STARKEEP_SOAK"))
SEED = int(os.environ.get("STARKEEP_SEED", "1"))
_PATIENCE_S = 300

if "forkserver" in multiprocessing.get_all_start_methods():
    # A child of a parent that has loaded everything starts in milliseconds.
    _PROCESSES = multiprocessing.get_context("forkserver")
    _PROCESSES.set_forkserver_preload(["pytest", "tests.faults.warm"])
else:
    _PROCESSES = multiprocessing.get_context("spawn")


def rounds(quick, soak):
    return soak if IS_SOAK else quick


def _run(job, environment, pipe, arguments):
    os.environ.clear()
    os.environ.update(environment)
    job(pipe.send, *arguments)


class Child:
    """Its job is given a function with which to acknowledge what it has done."""

    def __init__(self, job, *arguments):
        self._pipe, theirs = _PROCESSES.Pipe(duplex=False)
        self._process = _PROCESSES.Process(
            target=_run, args=(job, dict(os.environ), theirs, arguments)
        )
        self._process.start()
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def next(self):
        assert self._pipe.poll(_PATIENCE_S), "The job hangs."
        return self._pipe.recv()

    def _rest(self):
        said = []
        with suppress(EOFError, OSError):
            while True:
                said.append(self.next())
        self._process.join()
        return said

    def finish(self):
        said = self._rest()
        assert self._process.exitcode == 0, "The job failed."
        return said

    def kill_after(self, delay_s):
        time.sleep(delay_s)
        assert self._process.is_alive(), "The job ended by itself, so the kill would prove nothing."
        self._process.kill()
        return self._rest()


def faults(home):
    return [f.code for f in doctor.examine(home).findings if f.status == FAULT]


def holders(home, text):
    """Run in a child: closing a file here would drop every lock that this process has on it."""
    with Child(_list_holders, home, text) as child:
        return child.finish()


def _list_holders(acknowledge, home, text):
    files = (path for path in home.rglob("*") if path.is_file())
    for path in files:
        if text.encode() in path.read_bytes().lower():
            acknowledge(path.name)


def word(*numbers):
    """One that no other numbers give, and that no stemmer shortens."""
    return "zq" + "x".join("".join(chr(97 + int(d)) for d in str(n)) for n in numbers) + "qv"
