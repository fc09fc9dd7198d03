import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from starkeep import Keep
from starkeep.server import tokens
from starkeep.store import erasing
from starkeep.store.schema import CHECKED_ON_OPENING_BYTES, STORE_FILE
from tests.server.client import Client, next_event
from tests.system.marks import posix_only

SERVE = [sys.executable, "-m", "starkeep", "serve", "--until-stdin-closes", "--port"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture
def start():
    with ExitStack() as stack:

        def started(home, port=0, parent=()):
            environment = os.environ | {"STARKEEP_HOME": str(home)}
            process = subprocess.Popen([*parent, *SERVE, str(port)], env=environment, **PIPES)
            stack.enter_context(process)
            stack.callback(process.kill)
            ready = json.loads(process.stdout.readline() or process.stderr.read())
            assert set(ready) == {"url", "pid", "token_file"}
            return process, Client(ready["url"], ready["token_file"])

        yield started


def test_two_homes_share_neither_a_port_nor_tokens_nor_memories(start, keep, shop, tmp_path):
    shop.remember("Payroll runs on the 25th")
    _, first = start(keep.home)
    _, second = start(tmp_path / "另一个", first.port)
    assert second.port != first.port
    assert first.post("admin/search", workspace=shop.path, query="payroll")
    assert not second.post("admin/search", workspace=shop.path, query="payroll")
    second.tokens = first.tokens
    assert second.outcome("POST", "/v1/admin/stats", {}) == (403, "identity_required")


def test_two_servers_share_a_home_and_hear_each_other(start, tmp_path):
    with ThreadPoolExecutor() as pool:
        (_, first), (_, second) = pool.map(start, [tmp_path / "new"] * 2)
    with first.open("GET", "/v1/admin/changes") as stream:
        next_event(stream)
        made = second.post("admin/workspaces/create", workspace=str(tmp_path))
        assert next_event(stream)["data"]["object_id"] == made["record"]["id"]


def test_it_ends_when_its_parent_is_killed(start, keep):
    parent = "import subprocess as s, sys; s.Popen(sys.argv[1:], stdin=s.PIPE).wait()"
    process, client = start(keep.home, parent=[sys.executable, "-c", parent])
    with client.open("GET", "/v1/admin/changes") as stream:
        next_event(stream)
        process.kill()
        assert stream.read() == b""
    # The server shares these pipes, so they close only when it is gone.
    assert process.communicate(timeout=20) == (b"", b"")
    assert start(keep.home, client.port)[1].port == client.port


@posix_only
def test_ctrl_c_ends_it_quietly_with_a_stream_open(start, keep):
    # Run as a shell's background job, the tests would hand down an ignored Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process, client = start(keep.home)
    signal.signal(signal.SIGINT, inherited)
    with client.open("GET", "/v1/admin/changes") as stream:
        next_event(stream)
        process.send_signal(signal.SIGINT)
        assert stream.read() == b""
    assert process.wait(20) == 130
    assert process.communicate() == (b"", b"")


@posix_only
def test_only_the_owner_can_read_the_tokens(keep):
    file = tokens.token_file(keep.home)
    for _ in range(2):
        tokens.load(keep)
        assert [stat.S_IMODE(p.stat().st_mode) for p in (file, file.parent)] == [0o600, 0o700]
        file.chmod(0o644)


def test_tokens_last_but_not_in_a_copy_or_a_damaged_file(keep, tmp_path):
    made, file = tokens.load(keep), tokens.token_file(keep.home)
    assert tokens.load(keep) == made
    with Keep.open(tmp_path / "copy") as copy:
        shutil.copytree(file.parent, Path(copy.home, file.parent.name))
        assert tokens.load(copy).admin != made.admin
    for damaged in ("", "[]", file.read_text().replace(made.admin, "")):
        file.write_text(damaged)
        assert not tokens.load(keep).channel_of(b"")


def test_a_request_that_waits_for_the_lock_keeps_no_orphan_alive(start, keep):
    process, client = start(keep.home)
    with keep.library.db.writing(), client.sent("POST", "/v1/admin/switch", {"on": False}) as stuck:
        # It was sent first, so it has been taken up by the time that this is answered.
        client.post("admin/stats")
        assert process.communicate(timeout=20) == (b"", b"")
        with stuck.getresponse() as answer:
            assert (answer.status, json.load(answer)["error"]["code"]) == (503, "store_unavailable")


def test_it_finishes_an_erase_that_opening_a_large_store_leaves(start, keep, shop):
    db = keep.library.db
    with db.writing():
        db.run("CREATE TABLE ballast AS SELECT zeroblob(?)", CHECKED_ON_OPENING_BYTES)
    shop.remember("The codename is plumwhistle.")
    assert db.truncate_log()
    with Keep.open(keep.home, lock_timeout_s=0.05) as hasty, db.snapshot():
        assert hasty.erase_text("plumwhistle").pending
    start(keep.home)
    deadline = time.monotonic() + 60
    while erasing.pending(db):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert b"plumwhistle" not in (keep.home / STORE_FILE).read_bytes()
