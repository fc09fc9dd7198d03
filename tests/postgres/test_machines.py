"""Several homes on one store."""

import shutil
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.api import keep as keep_module
from starkeep.cli import main
from starkeep.domain.errors import StoreUnavailableError
from starkeep.forgetting import following
from starkeep.hosts.doctor import examine
from starkeep.store import backups, changes, location, passages
from tests.hosts.hook_support import Claude, run_hook
from tests.store.support import chatter, save_export
from tests.support import chat, texts
from tests.sync.machines import Machine

REFUNDS, SECRET = "Refunds are stored in cents", "The vault codename is plumwhistle"


def folders(keep):
    return {path.name for path in (keep.home / "index").iterdir()}


def codes(home):
    return {finding.code for finding in examine(home).findings}


def clone(folder, remote="https://example.com/team/shop"):
    (folder / ".git").mkdir(parents=True)
    for name, text in {"HEAD": "ref: refs/heads/main", "description": ""}.items():
        (folder / ".git" / name).write_text(text)
    (folder / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {remote}\n')
    return folder


def test_a_correction_and_a_fence_reach_a_session_on_another_machine(shop, laptop):
    memory = shop.remember("The staging port is 5433")
    session = laptop.workspace(shop.path).session("monday")
    assert "5433" in session.turn("m1", "which port does staging use?").text
    shop.edit(memory.id, text="The staging port is 6432")
    assert "6432" in session.turn("m2", "thanks, go on").text
    assert shop.erase(memory.id).fenced == ["monday"]
    assert session.status().state.fence


@pytest.mark.parametrize("notices_by", ["opening", "staying open"])
def test_an_erase_reaches_another_homes_index_and_copies(
    keep, shop, blog, laptop, url, notices_by, monkeypatch
):
    shop.record(chatter(300) + chat("monday", SECRET))
    blog.remember(REFUNDS)
    assert texts(laptop.workspace(shop.path).search("plumwhistle")) == [SECRET]
    (laptop.home / "exports").mkdir()
    holding = save_export(laptop, laptop.home / "exports" / "all.jsonl")
    clear = save_export(
        laptop, laptop.home / "exports" / "blog.jsonl", workspace=laptop.workspace(blog.path)
    )
    old_backup, old_index = laptop.backup(), folders(laptop)

    assert not keep.erase_text("plumwhistle").pending
    new_backup = laptop.backup()
    assert "erase_pending" in _codes_with(laptop.home, url, monkeypatch)
    assert "erase_pending" not in codes(keep.home)
    if notices_by == "opening":
        Keep.open(laptop.home, database=url, indexing=False).close()
    else:
        monkeypatch.setattr(keep_module, "FOLLOW_S", 0)
        laptop.workspace(blog.path)
    assert old_index
    assert not old_index & folders(laptop)
    left = [path for path in (holding, clear, old_backup, new_backup) if path.exists()]
    assert left == [clear, new_backup]
    assert laptop.workspace(shop.path).search("plumwhistle") == []
    assert "erase_pending" not in codes(laptop.home)


def _codes_with(home, url, monkeypatch):
    monkeypatch.setenv(location.URL_VARIABLE, url)
    return codes(home)


def test_a_search_drops_the_index_that_an_erase_replaced(keep, shop, laptop):
    shop.record(chatter(300) + chat("monday", SECRET))
    there = laptop.workspace(shop.path)
    assert there.search("plumwhistle")
    old_index = folders(laptop)
    keep.erase_text("plumwhistle")
    assert there.search("plumwhistle") == []
    assert not old_index & folders(laptop)


def test_erased_bytes_leave_the_servers_tables_once_no_reader_needs_them(keep, shop, postgres, url):
    def is_on_disk():
        postgres.administer("CHECKPOINT")
        files = (postgres.folder / "data" / "base").rglob("*")
        return any(b"quillfeather" in file.read_bytes() for file in files if file.is_file())

    shop.record(chat("monday", "The vault codename is quillfeather", "Refunds come next"))
    with keep.library.db.snapshot(), Keep.open(lock_timeout_s=0.2) as impatient:
        assert impatient.erase_text("quillfeather").pending
        assert is_on_disk()
    assert not keep.finish_erasing().pending
    assert not is_on_disk()


def test_repairing_one_homes_index_leaves_the_others_alone(keep, shop, laptop):
    shop.record(chatter(300))
    there = laptop.workspace(shop.path)
    hits = texts(there.search("invoice batch7"))
    ours, theirs = passages.shelves(keep.library.db), folders(laptop)
    laptop.reindex()
    assert not theirs & folders(laptop)
    assert passages.shelves(keep.library.db) == ours
    assert texts(there.search("invoice batch7")) == texts(shop.search("invoice batch7")) == hits
    repaired = folders(laptop)
    keep.erase_text("item299")
    there.search("invoice")
    assert not repaired & folders(laptop)


def test_clones_on_two_machines_are_one_workspace_that_stays_put(keep, laptop, tmp_path):
    here, there = keep.workspace(clone(tmp_path / "a")), laptop.workspace(clone(tmp_path / "b"))
    here.remember(REFUNDS)
    there.remember("Invoices go out monthly")
    # Neither machine can see the other's folder, and this one now moves its own.
    shutil.rmtree(tmp_path / "a")
    (tmp_path / "b").rename(tmp_path / "c")
    moved = laptop.workspace(tmp_path / "c")
    moved.remember("Taxes are rounded down")
    assert len(here.memories()) == len(moved.memories()) == 3
    assert "moved" not in [change.action for change in changes.since(keep.library.db, 0)]


def test_a_shared_store_syncs_with_a_lone_one_through_a_folder(url, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    location.write_note(tmp_path / "team" / "home", location.URL_FILE, url)
    team, lone = Machine(tmp_path, "team", folder), Machine(tmp_path, "lone", folder)
    with team.keep, lone.keep:
        team.shop.remember(REFUNDS)
        team.shop.record(chat("monday", SECRET))
        team.shared.add(team.shop)
        team.sync()
        lone.shared.add(lone.shop, join="shop")
        lone.sync()
        lone.shop.remember("Invoices go out monthly")
        assert lone.keep.erase_text("plumwhistle").records
        lone.sync()
        team.sync()
        assert team.current() == lone.current() == ["Invoices go out monthly", REFUNDS]
        assert team.shop.search("plumwhistle") == []


def test_a_search_takes_few_round_trips_whatever_the_store_holds(shop, proxy, url, tmp_path):
    counts = []
    with Keep.open(tmp_path / "far", database=proxy.carrying(url)) as far:
        there = far.workspace(shop.path)
        for size, limit in ((300, 5), (3000, 5), (3000, 50)):
            shop.record(chatter(size, f"s{size}"))
            for n in range(size // 100):
                shop.remember(f"Invoice export{size}x{n} runs on host{size}x{n}")
            # The first few also prepare the statements.
            for _ in range(10):
                before = proxy.round_trips
                assert there.search("invoice export batch7", limit=limit)
            counts.append(proxy.round_trips - before)
    assert max(counts) <= 25, counts


def test_setup_saves_the_url_for_hooks_that_are_not_given_it(shop, url, tmp_path, monkeypatch):
    shop.remember(REFUNDS)
    home = tmp_path / "second"
    monkeypatch.setenv("STARKEEP_HOME", str(home))
    assert "url_not_saved" in _codes_with(home, url, monkeypatch)
    assert main(["setup", "claude-code", "--yes"]) == 0
    assert "url_not_saved" not in codes(home)
    monkeypatch.delenv(location.URL_VARIABLE)
    answer = run_hook(Claude(shop).payload("UserPromptSubmit", prompt="how are refunds stored?"))
    assert REFUNDS in answer["hookSpecificOutput"]["additionalContext"]
    written = [p for place in (home, tmp_path / "user") for p in place.rglob("*") if p.is_file()]
    assert [p for p in written if b"quince" in p.read_bytes()] == [home / location.URL_FILE]
    assert not (home / location.URL_FILE).stat().st_mode & 0o077


def test_a_demo_and_a_dry_run_leave_the_database_alone(keep, shop, url, tmp_path, monkeypatch):
    with Keep.open(tmp_path / "local") as local:
        local.workspace(shop.path).remember(REFUNDS)
        export = save_export(local, tmp_path / "export.jsonl")
    monkeypatch.setenv(location.URL_VARIABLE, url)
    assert main(["demo"]) == 0
    assert keep.import_files(export, dry_run=True).added
    assert changes.head(keep.library.db) == 0


def test_another_programs_tables_and_another_encoding_are_refused(postgres, tmp_path):
    url = postgres.new_url()
    postgres.administer(f"CREATE TABLE {url.rpartition('%3D')[2]}.songs (title text)", "starkeep")
    with pytest.raises(StoreUnavailableError, match="another program"):
        Keep.open(tmp_path / "a", database=url)
    postgres.administer("CREATE DATABASE latin OWNER keeper ENCODING 'LATIN1' TEMPLATE template0")
    with pytest.raises(StoreUnavailableError, match="UTF8"):
        Keep.open(tmp_path / "b", database=postgres.url("keeper", "latin"))


def test_doctor_finds_a_dangling_row_and_a_user_who_cannot_write(keep, shop, postgres, url):
    shop.remember(REFUNDS)
    assert examine(keep.home).healthy
    schema = url.rpartition("%3D")[2]
    postgres.administer(f"REVOKE INSERT ON {schema}.changes FROM keeper", "starkeep")
    assert "store_unavailable" in codes(keep.home)
    postgres.administer(
        f"SET session_replication_role = replica; DELETE FROM {schema}.workspaces", "starkeep"
    )
    assert "dangling row in workspace_keys" in keep.problems()


def test_commits_are_durable_even_where_the_url_says_otherwise(url, tmp_path):
    careless = f"{url}%20-csynchronous_commit%3Doff"
    with closing(Keep.open(tmp_path / "a", database=careless)) as keep:
        assert keep.library.db.value("SELECT current_setting('synchronous_commit')") == "on"


@pytest.mark.parametrize("is_large", [False, True])
def test_another_home_keeps_its_backup_until_someone_has_time_to_replace_it(
    keep, shop, laptop, url, is_large, monkeypatch
):
    shop.remember(SECRET)
    old = laptop.backup()
    (export := laptop.home / "exports" / "all.jsonl").parent.mkdir()
    save_export(laptop, export)
    keep.erase_text("plumwhistle")
    if is_large:
        monkeypatch.setattr(following, "CHECKED_ON_OPENING_BYTES", 100_000)
    Keep.open(laptop.home, database=url, indexing=False).close()
    assert (backups.in_home(laptop.home), export.exists()) == ([old], False)
    assert "erase_pending" in _codes_with(laptop.home, url, monkeypatch)
    Keep.open(laptop.home).close()
    assert old.exists() == is_large
    laptop.finish_erasing()
    [new] = backups.in_home(laptop.home)
    assert b"plumwhistle" not in new.read_bytes()
    assert "erase_pending" not in codes(laptop.home)
