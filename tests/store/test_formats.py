import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.domain.errors import BadFileError
from starkeep.store import backups, schema
from starkeep.store.schema import MIGRATIONS, STORE_FILE
from starkeep.store.sqlite import SqliteDatabase
from tests.store.make_format import SHOP, files_of
from tests.store.support import contents, exported
from tests.support import texts

VERSIONS = range(1, len(MIGRATIONS) + 1)
REMAKE = "Run: python -m tests.store.make_format"
LATER = "ALTER TABLE memories ADD COLUMN colour TEXT NOT NULL DEFAULT 'blue';\n"


def unpack(version, path):
    store, _ = files_of(version)
    assert store.exists(), f"Format {version} has no stored store. {REMAKE}"
    path.write_bytes(gzip.decompress(store.read_bytes()))
    return path


def definitions(path):
    with closing(sqlite3.connect(path)) as file:
        return sorted(file.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL"))


def holds(new, old):
    """A later format may say more of a record, and never less."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(sql):
        (later := tmp_path / "999_later.sql").write_text(sql)
        monkeypatch.setattr(schema, "MIGRATIONS", [*MIGRATIONS, later])

    return add


@pytest.mark.sqlite
@pytest.mark.parametrize("version", VERSIONS)
def test_no_migration_was_edited_after_its_store_was_made(version, tmp_path):
    with closing(SqliteDatabase(tmp_path / "made")) as db:
        schema.migrate(db, version)
    stored = unpack(version, tmp_path / "stored")
    assert definitions(stored) == definitions(tmp_path / "made"), f"If unreleased: {REMAKE}"


@pytest.mark.parametrize("has_later", [False, True])
@pytest.mark.parametrize("way", ["opened", "restored"])
@pytest.mark.parametrize("version", VERSIONS)
def test_a_store_of_every_format_is_read_whole(version, way, has_later, add_migration, tmp_path):
    if has_later:
        add_migration(LATER + "CREATE INDEX memories_by_colour ON memories (colour)")
    home = tmp_path / ("home" if way == "restored" else "old")
    if way == "restored":
        Keep.restore(unpack(version, tmp_path / "backup"))
    else:
        home.mkdir()
        unpack(version, home / STORE_FILE)
    _, *records = map(json.loads, gzip.decompress(files_of(version)[1].read_bytes()).splitlines())
    with Keep.open(home) as keep:
        now = exported(keep)
        assert [old for old in records if not any(holds(new, old) for new in now)] == []
        [shop] = (workspace for workspace in keep.workspaces() if workspace.path == SHOP)
        assert shop.search("staging port")[0].text == "The staging port is 6432"
        assert "库存每小时同步一次" in texts(shop.search("库存同步"))
        shop.session("wednesday").compact()
        assert "Do not change the public API" in shop.session("wednesday").context().text
        assert shop.remember("Taxes are rounded down").created
        assert keep.problems() == []


def test_an_upgrade_makes_one_backup_which_erasing_reaches(keep, shop, add_migration):
    shop.remember("The vault codename is plumwhistle")
    before = contents(keep)
    assert backups.in_home(keep.home) == []
    add_migration(LATER.strip())
    Keep.open().close()
    with Keep.open() as upgraded:
        assert upgraded.library.db.column("SELECT colour FROM memories") == ["blue"]
        [backup] = backups.in_home(keep.home)
        assert contents(backup) == before
        assert upgraded.erase_text("plumwhistle").files == [str(backup)]
    assert not backup.exists()


def test_a_migration_that_fails_changes_nothing(keep, shop, add_migration):
    shop.remember("Refunds are stored in cents")
    before = contents(keep)
    add_migration(LATER + "INSERT INTO nowhere VALUES (1)")
    with pytest.raises(Exception, match="nowhere"):
        Keep.open()
    assert contents(keep) == before


def test_there_is_no_upgrade_without_a_backup(keep, add_migration):
    (keep.home / backups.FOLDER).touch()
    add_migration(LATER.strip())
    with pytest.raises(BadFileError, match="Cannot write"):
        Keep.open()
    assert schema.version_of(keep.library.db) == len(MIGRATIONS)
