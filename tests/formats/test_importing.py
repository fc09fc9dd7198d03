import json
import shutil
from datetime import UTC, datetime

import pytest

from starkeep.domain.errors import BadFileError
from tests.samples import SAMPLES
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, texts

GRAPH, LATER = SAMPLES / "nebula-graph.json", SAMPLES / "nebula-export.json"
LOGS = [
    "claude-code-session.jsonl",
    "codex-rollout.jsonl",
    "codex-rollout-legacy.jsonl",
    "dsh-session.jsonl",
]


def of_type(keep, name):
    return [record for record in exported(keep) if record["type"] == name]


def test_a_nebula_graph_arrives_whole(keep, shop):
    report = keep.import_files(GRAPH)
    memories = {memory.id: memory for memory in shop.memories()}
    linked = {link[end] for link in of_type(keep, "link") for end in ("source", "target")}
    assert (report.memories, report.links, len(memories.keys() - linked)) == (12, 6, 4)
    assert sum(memory.pinned for memory in memories.values()) == 2
    assert len(shop.memories(kind="todo")) == 3
    for node in json.loads(GRAPH.read_bytes())["nodes"]:
        memory = memories[node["id"]]
        for name in ("title", "kind", "weight", "pinned", "hits", "source"):
            assert getattr(memory, name) == node[name]
        assert (memory.text, list(memory.tags)) == (node["body"] or node["title"], node["tags"])
        assert memory.created_at == datetime.fromtimestamp(node["createdAt"] / 1000, UTC)
        assert memory.updated_at == datetime.fromtimestamp(node["updatedAt"] / 1000, UTC)
    assert keep.workspaces() == []


def test_a_later_nebula_export_updates_once(keep, shop, tmp_path):
    keep.import_files(GRAPH)
    assert keep.import_files(LATER).memories == 2
    assert (len(shop.memories()), len(of_type(keep, "link"))) == (14, 7)
    assert "6432" in shop.show("m_fact01").memory.text
    before, document = exported(keep), json.loads(LATER.read_bytes())
    bare = document.get("data", document)
    for again in (bare, {"data": bare}, json.loads(GRAPH.read_bytes())):
        (tmp_path / "again.json").write_text(json.dumps(again))
        report = keep.import_files(tmp_path / "again.json")
        assert (report.added, report.updated, exported(keep)) == (0, 0, before)


def test_nebula_memories_can_go_to_one_workspace(keep, shop, blog):
    keep.import_files(GRAPH, into=shop)
    assert (len(shop.memories()), blog.memories()) == (12, [])


@pytest.mark.parametrize("content", [GRAPH.read_bytes()[:3000], b"", b"{}", b"\xff\xfe\x00", None])
def test_one_bad_file_among_good_ones_changes_nothing(keep, shop, tmp_path, content):
    bad = tmp_path / "graph.json"
    if content is not None:
        bad.write_bytes(content)
    with pytest.raises(BadFileError, match=r"^[^\n]*graph\.json[^\n]*$"):
        keep.import_files([LATER, SAMPLES / LOGS[0], bad], into=shop)
    assert exported(keep) == [{"type": "end", "records": 0}]
    assert content is None or bad.read_bytes() == content


@pytest.mark.parametrize("name", LOGS)
def test_a_hosts_log_is_searchable_and_imported_once(keep, name):
    report = keep.import_files(SAMPLES / name)
    [home], before = keep.workspaces(), exported(keep)
    [session] = home.recent()
    assert (session.messages, report.workspaces) == (report.messages, [home.path])
    assert home.search(session.first_request)
    again = keep.import_files(SAMPLES / name)
    assert (again.added, again.updated, exported(keep)) == (0, 0, before)


def test_a_folder_gives_what_it_can_and_names_the_rest(keep, tmp_path):
    folder = tmp_path / "logs" / "2026"
    folder.mkdir(parents=True)
    for name in LOGS:
        shutil.copy(SAMPLES / name, folder)
    (folder / "settings.json").write_text("{}")
    (folder / "graph.json").write_bytes(GRAPH.read_bytes()[:3000])
    report = keep.import_files(folder.parent)
    assert report.files.total() == 4
    assert ["graph.json" in problem for problem in report.problems] == [True]


def test_a_grown_log_adds_only_its_new_turns(keep, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["penguins waddle"])
    keep.import_files(log)
    report = keep.import_files(claude_log(log, shop.path, ["puffins dive"], first=1))
    assert (report.added, report.skipped) == (1, 1)
    assert [session.messages for session in shop.recent()] == [2]


@pytest.mark.parametrize("root", ["C:\\code\\shop", "/gone/shop"])
def test_a_session_from_another_machine_stays_in_one_workspace(keep, tmp_path, root):
    log = claude_log(tmp_path / "log.jsonl", root, ["penguins waddle"])
    slash = "/" if root.startswith("/") else "\\"
    keep.import_files(claude_log(log, f"{root}{slash}src", ["puffins dive"], first=1))
    assert [home.stored().name for home in keep.workspaces()] == ["shop"]


def test_a_dry_run_counts_exactly_and_changes_nothing(keep):
    keep.import_files(GRAPH)
    before, files = exported(keep), set(keep.home.iterdir())
    dry = keep.import_files(SAMPLES, dry_run=True)
    assert (exported(keep), set(keep.home.iterdir())) == (before, files)
    real = keep.import_files(SAMPLES)
    assert (dry.added, dry.updated, dry.reasons) == (real.added, real.updated, real.reasons)


def test_a_forgotten_fact_returns_only_on_purpose(keep, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["Remember that walruses eat clams"])
    keep.import_files(log)
    export = save_export(keep, tmp_path / "export.jsonl")
    [memory] = shop.memories()
    shop.forget(memory.id, now=NOW.replace(year=2027))
    assert keep.import_files(export).reasons["forgotten here"] == 1
    assert keep.import_files(log).added == 0
    keep.reindex()
    assert shop.search("walruses") == []
    shop.remember(memory.text)
    assert texts(shop.search("walruses")) == [memory.text]
