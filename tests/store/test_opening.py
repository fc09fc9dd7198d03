import random
import sqlite3
import sys
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.domain.errors import (
    StoreDamagedError,
    StoreTooNewError,
    StoreUnavailableError,
)
from starkeep.store import schema
from starkeep.store.schema import STORE_FILE
from tests.store.support import chatter, exported, start

pytestmark = pytest.mark.sqlite

PAGE = 4096


@pytest.fixture
def file(tmp_path):
    with Keep.open() as keep:
        shop = keep.workspace(tmp_path)
        shop.remember("Refunds are stored in cents")
        shop.record(chatter(200))
    return tmp_path / "home" / STORE_FILE


def run(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


def assert_refused(file, error=StoreDamagedError):
    before = file.read_bytes()
    with pytest.raises(error) as refusal:
        Keep.open().close()
    assert str(file) in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert file.read_bytes() == before


@pytest.mark.parametrize("size", [1, 100, 3 * PAGE])
def test_random_bytes_are_refused(file, size):
    file.write_bytes(random.Random(size).randbytes(size))
    assert_refused(file)


@pytest.mark.parametrize("end", [1, 512, PAGE, 10 * PAGE, -PAGE, -100])
def test_a_truncated_store_is_refused(file, end):
    file.write_bytes(file.read_bytes()[:end])
    assert_refused(file)


def test_a_store_with_any_page_overwritten_is_refused(file):
    sound = file.read_bytes()
    for at in range(0, len(sound), PAGE):
        file.write_bytes(sound[:at] + b"\xa5" * PAGE + sound[at + PAGE :])
        assert_refused(file)


def test_damage_in_a_large_store_is_reported_when_it_is_met(file, monkeypatch):
    monkeypatch.setattr(schema, "CHECKED_ON_OPENING_BYTES", 0)
    sound = file.read_bytes()
    at = sound.index(b"item100 ") // PAGE * PAGE
    file.write_bytes(sound[:at] + b"\xa5" * PAGE + sound[at + PAGE :])
    with Keep.open() as keep:
        assert keep.problems()
        with pytest.raises(StoreDamagedError):
            exported(keep)


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE songs (title)",
        "CREATE TABLE migrations (name)",
        "CREATE TABLE migrations (version); INSERT INTO migrations VALUES (1)",
    ],
)
def test_another_programs_database_is_refused(file, script):
    file.unlink()
    run(file, script)
    assert_refused(file)


def test_a_store_from_a_newer_version_is_refused(file):
    run(file, "INSERT INTO migrations VALUES (999)")
    assert_refused(file, StoreTooNewError)


def test_a_home_that_is_a_file_is_refused(file):
    with pytest.raises(StoreUnavailableError, match="STARKEEP_HOME"):
        Keep.open(file)


def test_commits_are_durable_and_references_checked(keep):
    wanted = {"journal_mode": "wal", "synchronous": 2, "foreign_keys": 1}
    wanted["fullfsync"] = int(sys.platform == "darwin")
    assert {name: keep.library.db.value(f"PRAGMA {name}") for name in wanted} == wanted


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("shared", [False, True])
def test_only_the_owner_can_read_the_data(tmp_path, shared):
    home = tmp_path / "home"
    if shared:
        home.mkdir(mode=0o755)
        (home / "notes.txt").touch(mode=0o600)
    with Keep.open() as keep:
        keep.workspace(tmp_path).record(chatter(300))
        private = [*home.iterdir()] if shared else [home, *home.iterdir()]
        assert home / "index" in private
        assert [path for path in private if path.stat().st_mode & 0o077] == []


def test_a_full_disk_loses_nothing_and_recovers(keep, shop):
    shop.remember("Refunds are stored in cents")
    before, db = exported(keep), keep.library.db
    db.run(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    for write in (lambda: shop.record(chatter(500)), lambda: shop.remember("long note " * 5000)):
        with pytest.raises(StoreUnavailableError, match="free space"):
            write()
    assert exported(keep) == before
    assert shop.search("refunds")[0].text == "Refunds are stored in cents"
    db.run("PRAGMA max_page_count = 1000000")
    assert shop.record(chatter(500)).messages == 500
    assert keep.problems() == []


def test_a_held_lock_stops_writes_but_not_reads(file, tmp_path):
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        with Keep.open(lock_timeout_s=0.05) as keep:
            shop = keep.workspace(tmp_path)
            with pytest.raises(StoreUnavailableError, match="locked"):
                shop.remember("Invoices go out monthly")
            assert shop.search("refunds")[0].text == "Refunds are stored in cents"
            other.rollback()
            assert shop.remember("Invoices go out monthly").created


def test_a_store_on_sqlite_loads_nothing_of_postgresql(tmp_path):
    script = "shop.session('s').turn('1', 'Remember to use cents')\nprint(*sys.modules)"
    loaded, _ = start(script, tmp_path).communicate()
    assert "starkeep.store.sqlite" in loaded
    assert not any(name in loaded for name in ("psycopg", "store.postgres", "store.backups"))
