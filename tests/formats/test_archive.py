import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from starkeep import Keep
from starkeep.domain.errors import BadFileError
from tests.samples import SAMPLES, write_log
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts

EMPTY = [{"type": "end", "records": 0}]


@pytest.fixture
def other(tmp_path):
    with Keep.open(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def export(keep, shop, tmp_path):
    """A file with every type of record."""
    shop.record(chat("monday", "Remember that walruses eat clams", ("tool", "ok\u2028done")))
    shop.session("monday").describe(host="codex", branch="main", files=["a.py"])
    old = shop.remember("Frost alert at 2 C")
    new = shop.remember("Frost alert at 1 C", replaces=old.id)
    shop.link(new.id, shop.remember("多行\n中文", tags=["标签"], pin=True).id)
    shop.forget(shop.remember("Otters float").id)
    task = shop.tasks.new("Ship refunds", constraints=["Never round up"], acceptance=["CI passes"])
    shop.tasks.bind(task.id, "monday")
    shop.tasks.accept(task.id)
    shop.session("monday").context("walruses")
    shop.session("monday").call("forget", {"id": new.id})
    shop.settings.set_policy(recall_bytes=1500)
    shop.settings.set_weights(words=60)
    shop.switch(on=False, now=NOW - timedelta(days=9))
    shop.switch(on=True, now=NOW - timedelta(days=8))
    return save_export(keep, tmp_path / "export.jsonl")


def test_a_large_store_survives_a_round_trip(keep, other, export, tmp_path):
    homes = [keep.workspace(tmp_path / name) for name in ("shop", "blog", "docs")]
    with keep.library.db.writing():
        for n in range(1200):
            homes[n % 3].remember(
                f"crate{n}\n{chr(0x4E00 + n)}{chr(0x6000 + n)}",
                tags=[f"tag{n}"],
                pin=n % 50 == 0,
                scope="workspace" if n % 4 else "global",
                valid_to=NOW + timedelta(days=900 + n) if n % 9 == 0 else None,
            )
    for home in homes:
        home.tasks.new("迁移\n数据库", goal="第一行\n第二行", constraints=["不要停机"])
        done = home.tasks.new("Rotate logs", acceptance=["Disk under 50%"])
        home.tasks.accept(done.id, note="Seen on staging")
        home.tasks.update(done.id, status="completed")
    homes[0].search("crate3", reinforce=True)
    homes[2].seal()
    report = other.import_files(save_export(keep, export))
    assert (report.memories, report.tasks, report.skipped) == (1205, 7, 0)
    assert exported(other) == exported(keep)
    again = other.import_files(export)
    assert (again.added, again.updated, again.links, again.others) == (0, 0, 0, 0)
    assert exported(other) == exported(keep)
    copy = other.workspace(homes[1].path)
    assert texts(copy.search("crate7")) == texts(homes[1].search("crate7"))
    assert other.problems() == []


def test_imported_samples_survive_a_round_trip(keep, other, tmp_path):
    keep.import_files(SAMPLES)
    other.import_files(save_export(keep, tmp_path / "export.jsonl"))
    assert exported(other) == exported(keep)


def test_an_export_can_hold_one_kind(keep):
    keep.import_files(SAMPLES / "nebula-graph.json")
    types = Counter(record["type"] for record in exported(keep, kind="todo"))
    assert types == {"memory": 3, "link": 1, "end": 1}


def test_one_workspace_exports_what_it_can_read(keep, other, shop, blog, export):
    blog.remember("Posts are in Markdown")
    blog.remember("Answer in Chinese", scope="global")
    other.import_files(save_export(keep, export, workspace=shop))
    assert "Markdown" not in export.read_text("utf-8")
    assert texts(other.workspace(shop.path).memories()) == texts(shop.memories())


def test_a_copy_cut_anywhere_changes_nothing(other, export):
    whole = export.read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for end in {*line_ends, *range(1, len(whole) - 1, 97)}:
        export.write_bytes(whole[:end])
        with pytest.raises(BadFileError):
            other.import_files(export)
    assert exported(other) == EMPTY


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        ("header", {"version": 2}),
        ("header", {"version": "1"}),
        ("workspace", {"id": ""}),
        ("message", {"status": "gone"}),
        ("message", {"session": "@owner", "speaker": "user"}),
        ("message", {"session": " "}),
        ("message", {"id": "same"}),
        ("message", {"time": "yesterday"}),
        ("session", {"workspace_id": "w_other"}),
        ("memory", {"id": "same"}),
        ("memory", {"kind": "recipe"}),
        ("memory", {"text": " "}),
        ("memory", {"weight": 7}),
        ("memory", {"pinned": "yes"}),
        ("memory", {"strength": -2}),
        ("memory", {"revision": 0}),
        ("memory", {"scope": "session"}),
        ("memory", {"workspace_id": "w_other"}),
        ("memory", {"quotes": [{"message": "e_1", "start": 9, "stop": 2}]}),
        ("header", {"exported_at": 5}),
        ("task", {"status": "done"}),
        ("task", {"status": "completed", "accepted": []}),
        ("task", {"title": " "}),
        ("task", {"constraints": ["x" * 9000]}),
        ("task", {"revision": 1}),
        ("task", {"id": "t_other"}),
        ("state", {"task": "t_other"}),
        ("state", {"parent": "monday"}),
        ("state", {"cap_bytes": -1}),
        ("proposal", {"tool": "erase"}),
        ("proposal", {"arguments": "["}),
        ("settings", {"policies": [{"revision": 1, "max_writes": 99}]}),
        ("settings", {"weights": [{"revision": 1, "words": 1}]}),
        ("link", {"weight": -1}),
        ("tombstone", {"time": None}),
        ("off_period", {"stop": "2001-01-01"}),
        ("end", {"records": 1}),
    ],
)
def test_a_bad_value_is_named_before_anything_is_written(other, export, kind, edit):
    records = map(json.loads, export.read_bytes().splitlines())
    write_log(export, [record | edit if record["type"] == kind else record for record in records])
    with pytest.raises(BadFileError, match=r"^[^\n]*(line|version)[^\n]*$"):
        other.import_files(export)
    assert exported(other) == EMPTY


def test_two_stores_that_read_the_same_logs_join_without_repeats(keep, other, shop, tmp_path):
    turns = ["Remember that walruses eat clams", "penguins waddle"]
    log = claude_log(tmp_path / "log.jsonl", shop.path, turns)
    for store in (keep, other):
        store.import_files(log)
        store.workspace(shop.path).remember("Builds run at night")
    otters = shop.remember("Otters float")
    shop.link(otters.id, shop.search("walruses")[0].id)
    report = other.import_files(save_export(keep, tmp_path / "export.jsonl"))
    assert (report.messages, report.memories, report.links) == (0, 1, 1)
    [home] = other.workspaces()
    assert sorted(texts(home.memories())) == sorted(texts(shop.memories()))
    assert other.problems() == []


def test_an_old_export_does_not_undo_later_edits(keep, other, shop, export):
    other.import_files(export)
    memory = shop.search("frost")[0]
    for weight in (0.1, 0.2, 0.3):
        shop.edit(memory.id, weight=weight, now=NOW.replace(year=2100))
    assert other.import_files(save_export(keep, export)).updated == 1
    other.workspace(shop.path).pin(memory.id)
    assert other.import_files(export).updated == 0


def test_logs_can_follow_an_export_that_went_to_another_workspace(keep, other, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["penguins waddle"])
    keep.import_files(log)
    export = save_export(keep, tmp_path / "export.jsonl")
    other.import_files(export, into=other.workspace(tmp_path / "elsewhere"))
    assert (other.import_files(export).added, other.import_files(log).added) == (0, 0)


def test_an_export_is_one_moment_and_holds_up_no_write(keep, shop, export):
    before, lines = exported(keep), keep.export()
    read = [next(lines), next(lines)]
    shop.remember("Puffins dive")
    with Keep.open() as second:
        assert second.workspace(shop.path).search("puffins")
    with ThreadPoolExecutor(1) as pool:
        read += pool.submit(list, lines).result()
    assert [json.loads(line) for line in read[1:]] == before


def test_an_abandoned_export_loses_no_write(keep, shop, export):
    lines = keep.export()
    next(lines), next(lines)
    shop.remember("Puffins dive")
    keep.close()
    assert not list(keep.home.glob("*-wal"))
    lines.close()
    with Keep.open() as again:
        assert again.workspace(shop.path).search("puffins")
