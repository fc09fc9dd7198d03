import pytest

from starkeep import Keep
from starkeep.domain.errors import NotFoundError
from tests.samples import SAMPLES
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts


def test_undo_leaves_the_store_as_it_was_and_the_import_can_be_repeated(keep, shop):
    shop.record(chat("monday", "penguins waddle"))
    before = exported(keep)
    report = keep.import_files(SAMPLES)
    assert keep.undo_import(report.id).added == report.added
    assert exported(keep) == before
    with pytest.raises(NotFoundError):
        keep.undo_import(report.id)
    assert keep.import_files(SAMPLES).added == report.added
    assert keep.problems() == []


def test_an_imported_export_is_undone_with_its_history(keep, tmp_path):
    with Keep.open(tmp_path / "other") as other:
        other.import_files(SAMPLES)
        export = save_export(other, tmp_path / "export.jsonl")
    keep.undo_import(keep.import_files(export).id)
    assert exported(keep) == [{"type": "end", "records": 0}]


def test_undo_puts_back_what_was_updated(keep, shop):
    keep.import_files(SAMPLES / "nebula-graph.json")
    before = texts(shop.memories())
    keep.undo_import(keep.import_files(SAMPLES / "nebula-export.json").id)
    assert texts(shop.memories()) == before
    assert shop.search("6432") == []


def test_undo_revives_what_the_import_corrected(keep, shop, tmp_path):
    old = shop.remember("The staging port is 5432", now=NOW.replace(year=2025))
    turns = ["Remember that the staging port is now 6543"]
    report = keep.import_files(claude_log(tmp_path / "log.jsonl", shop.path, turns))
    assert old.text not in texts(shop.memories())
    keep.undo_import(report.id)
    assert texts(shop.search("staging port")) == [old.text]


def test_what_was_edited_forgotten_or_said_since_stays(keep, shop, tmp_path):
    turns = ["Remember that walruses eat clams", "penguins waddle", "otters float"]
    log = claude_log(tmp_path / "log.jsonl", shop.path, turns)
    report = keep.import_files(log)
    shop.pin(shop.memories()[0].id)
    shop.forget(shop.search("otters")[0].id)
    shop.record(chat("s1", "puffins dive"))
    assert keep.undo_import(report.id).reasons == {"changed since the import": 1}
    found = [bool(shop.search(word)) for word in ("walruses", "penguins", "puffins")]
    assert found == [True, False, True]
    keep.import_files(log)
    assert shop.search("otters") == []
    assert keep.problems() == []
