"""The command line: parse, call the API, format."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

INTERRUPTED = 130
PIPE_CLOSED = 141
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(args: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    # Starting OpenBLAS's threads doubles the time that NumPy takes to load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if args is None:
        _collect_seldom()
    args = list(sys.argv[1:] if args is None else args)
    if args[:1] == ["hook"] and "--help" not in args:
        return run_hook(args[1:])
    _use_utf8()
    try:
        from starkeep.cli.app import run

        return run(args)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _collect_seldom() -> None:
    """For a process of our own. Nearly all its objects are its modules', and last until it ends."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def run_hook(args: list[str]) -> int:
    """Ends the process, unless the module that guards against failures is itself broken."""
    gc.disable()
    try:
        from starkeep.hosts.hook import run

        run(args)
    except Exception as error:
        with suppress(Exception):
            from starkeep.hosts import health

            health.note_failure(health.default_home(), health.UNKNOWN, health.UNKNOWN, error)
    return 0


def is_closed_pipe(error: OSError) -> bool:
    # Windows says EINVAL, as it does for many errors that have a file or a code of their own.
    is_bare = error.errno == errno.EINVAL and not (error.filename or getattr(error, "winerror", 0))
    return (os.name == "nt" and is_bare) or isinstance(error, BrokenPipeError)


def _use_utf8() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        # PowerShell may put a byte order mark before what it pipes.
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
