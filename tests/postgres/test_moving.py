import pytest

from starkeep import Keep
from starkeep.cli import main
from starkeep.domain.errors import InvalidInputError, StoreUnavailableError
from starkeep.store import location, transfer
from starkeep.store.schema import STORE_FILE
from tests.store.make_format import SHOP, fill
from tests.store.support import chatter, contents, exported
from tests.support import NOW, texts

REFUNDS = "Refunds are stored in cents"


@pytest.fixture
def local(tmp_path):
    with Keep.open(tmp_path / "local") as opened:
        opened.workspace(tmp_path).remember(REFUNDS)
        yield opened


def found(keep):
    [shop] = (workspace for workspace in keep.workspaces() if workspace.path == SHOP)
    return [shop.search(query, now=NOW) for query in ("invoice batch7", "staging port", "库存")]


def test_a_store_goes_there_and_back_unchanged(tmp_path, url):
    home = tmp_path / "local"
    with Keep.open(home) as keep:
        fill(keep)
        keep.workspace(SHOP).record(chatter(600))
        rows, hits = contents(keep), found(keep)
    moved = Keep.move("postgres", home=home, database=url, with_sealed=True)
    assert moved.rows == sum(len(each) for name, each in rows.items() if name != "migrations")
    assert not (home / STORE_FILE).exists()
    with Keep.open(home) as keep:
        assert keep.library.db.is_shared
        assert (contents(keep), found(keep)) == (rows, hits)
        assert keep.workspace(SHOP).session("new").turn("n1", "which port does staging use?").hits
        records, hits = exported(keep), found(keep)
    Keep.move("sqlite", home=home)
    with Keep.open(home) as keep:
        assert not keep.library.db.is_shared
        assert (exported(keep), found(keep), keep.problems()) == (records, hits, [])


def test_a_process_that_held_the_file_cannot_write_to_it_afterwards(local, url, tmp_path):
    Keep.move("postgres", home=local.home, database=url)
    with pytest.raises(StoreUnavailableError, match="has moved"):
        local.workspace(tmp_path).remember("Invoices go out monthly")
    with pytest.raises(StoreUnavailableError, match="has moved"):
        local.workspace(tmp_path).search("refunds")


def test_a_move_that_was_cut_short_can_be_run_again(local, url, keep, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(transfer, "drop_tables", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Keep.move("postgres", home=local.home, database=url)
    assert Keep.move("postgres", home=local.home).rows
    assert texts(keep.workspace(tmp_path).memories()) == [REFUNDS]


@pytest.mark.parametrize("to", ["postgres", "sqlite"])
def test_a_move_replaces_no_store(local, keep, shop, url, to):
    shop.remember("Invoices go out monthly")
    before = contents(local), contents(keep)
    with pytest.raises(InvalidInputError, match="holds a store already"):
        Keep.move(to, home=local.home, database=url)
    assert (contents(local), contents(keep)) == before
    assert location.url_for(local.home) == ""


def test_a_row_that_postgresql_cannot_take_stops_the_move(local, keep, url):
    local.library.db.run("INSERT INTO copies VALUES (?)", "a\0b")
    with pytest.raises(InvalidInputError, match="cannot take"):
        Keep.move("postgres", home=local.home, database=url)
    assert transfer.is_empty(keep.library.db)
    assert local.stats().memories == 1


def test_the_command_needs_the_owner_and_a_word_for_what_is_sealed(
    local, keep, url, tmp_path, monkeypatch, capsys
):
    local.workspace(tmp_path).seal()
    monkeypatch.setenv("STARKEEP_HOME", str(local.home))
    monkeypatch.setenv(location.URL_VARIABLE, url)
    for refused in (["--with-sealed"], ["--yes"]):
        assert main(["move", "postgres", *refused]) == 1
        assert transfer.is_empty(keep.library.db)
    assert main(["move", "postgres", "--yes", "--with-sealed"]) == 0
    assert keep.stats().memories == 1
    assert main(["move", "sqlite"]) == 0
    assert f"Unset {location.URL_VARIABLE}" in capsys.readouterr().out
