import os
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from starkeep.domain.errors import BadFileError
from starkeep.domain.memories import Link, Memory
from starkeep.formats.readers import nebula
from starkeep.formats.source import Source
from tests.samples import SAMPLES, sample, skipped, with_one_wrong_value, write_log


def at(milliseconds):
    return datetime.fromtimestamp(milliseconds / 1000, UTC)


@pytest.fixture
def read(tmp_path):
    return lambda **graph: list(nebula.read(write_log(tmp_path / "graph.json", [graph])))


def test_every_field_of_a_graph_survives():
    items = list(nebula.read(sample("nebula-graph.json")))
    assert [type(item) for item in items] == [Memory] * 12 + [Link] * 6
    assert items[0] == Memory(
        id="m_rule01",
        title="提交前必须跑测试",
        text="任何提交之前先跑完整测试，红灯不许推送。",
        kind="rule",
        layer="core",
        tags=("规矩", "git"),
        weight=0.8,
        pinned=True,
        scope="global",
        source="tool",
        unverified=True,
        created_at=at(1781654400000),
        updated_at=at(1783382400000),
        last_hit_at=at(1791763200000),
        hits=4,
        activation=1,
        strength=1.5407,
    )
    assert items[1].last_hit_at is None
    assert [item.todo for item in items[:12] if item.todo] == ["open", "done", "parked"]
    assert items[14] == Link("m_pers01", "m_proj01", "负责", 0.6)


def test_an_export_reads_the_same_bare_or_wrapped(tmp_path):
    bare = sample("nebula-export.json")
    wrapped = write_log(tmp_path / "result", [{"ok": True, "count": 12, "data": bare.document()}])
    assert nebula.recognises(bare)
    assert nebula.recognises(wrapped)
    assert list(nebula.read(wrapped)) == list(nebula.read(bare))


def test_missing_fields_take_nebulas_defaults(read):
    saved = at(1791979200000)
    assert read(updatedAt=1791979200000, nodes=[{"id": "a", "body": "Tea"}]) == [
        Memory(id="a", text="Tea", scope="global", created_at=saved, updated_at=saved)
    ]


@pytest.mark.parametrize(
    ("node", "field", "expected"),
    [
        ({"title": "Tea", "body": None}, "text", "Tea"),
        ({"body": "茶" * 5000}, "text", "茶" * 5000),
        ({"title": "Cut \ud83c"}, "title", "Cut \ufffd"),
        ({"kind": "dream"}, "kind", "other"),
        ({"layer": "attic"}, "layer", "memory"),
        ({"source": "web"}, "source", "manual"),
        ({"kind": "todo", "status": "soon"}, "todo", "open"),
        ({"status": "open"}, "todo", ""),
        ({"tags": "a, b，茶、a c"}, "tags", ("a", "b", "茶", "c")),
        ({"tags": ["two words", 2026, None]}, "tags", ("two words", "2026")),
        ({"weight": 0}, "weight", 0),
        ({"weight": "7"}, "weight", 1),
        ({"weight": float("nan")}, "weight", 0.5),
        ({"pinned": "false"}, "pinned", False),
        ({"createdAt": 1781654400000}, "updated_at", at(1781654400000)),
        ({"createdAt": 1781654400}, "created_at", at(1781654400000)),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_field_falls_back_as_in_nebula(read, node, field, expected):
    assert getattr(read(nodes=[{"body": "Tea"} | node])[0], field) == expected


def test_a_bare_node_gets_the_same_id_each_time_and_the_files_date(tmp_path, read):
    first = read(nodes=[{"body": "Tea"}, {"body": "Coffee"}])
    os.utime(tmp_path / "graph.json", (1781654400, 1781654400))
    again = list(nebula.read(Source(tmp_path / "graph.json")))
    assert first[0].id == again[0].id != again[1].id
    assert again[0].created_at == at(1781654400000)


def test_what_cannot_be_kept_is_reported(read):
    nodes = [{"id": "a"}, {"body": ["Tea"]}, {"id": "b", "body": "1"}, {"id": "b", "body": "2"}]
    items = read(nodes=nodes, edges=[{"from": "b", "to": "b"}, {"from": "b"}])
    assert items[0].text == "2"
    assert skipped(items) == [
        "memory without text",
        "malformed memory",
        "memory listed twice",
        "link from a memory to itself",
        "malformed link",
    ]


def test_two_memories_keep_only_their_strongest_link(read):
    edges = [{"from": "a", "to": "b"}, {"from": "b", "to": "a", "weight": 0.2}]
    assert read(nodes=[], edges=edges) == [Link("a", "b", "related", 0.5)]


@pytest.mark.parametrize(
    ("graph", "problem"),
    [
        ({"version": 3, "nodes": []}, "version 3"),
        ({"nodes": {}}, '"nodes" must be a list'),
        ({"nodes": [{"body": "Tea"}], "edges": 1}, '"edges" must be a list'),
    ],
)
def test_a_bad_document_is_refused_before_any_item(tmp_path, graph, problem):
    with pytest.raises(BadFileError, match=problem):
        next(nebula.read(write_log(tmp_path / "graph.json", [graph])))


def test_a_graph_cut_off_is_recognised_and_refused(tmp_path):
    content = (SAMPLES / "nebula-graph.json").read_bytes()
    for length in range(200, 700):
        (path := tmp_path / "graph.json").write_bytes(content[:length])
        assert nebula.recognises(Source(path))
        with pytest.raises(BadFileError, match=r"graph\.json.* (not valid JSON at line|cut off)"):
            next(nebula.read(Source(path)))


def test_a_wrong_value_anywhere_never_crashes(tmp_path):
    graph = sample("nebula-graph.json").document()
    small = graph | {"nodes": graph["nodes"][:1], "edges": graph["edges"][:1]}
    for wrong in with_one_wrong_value(small):
        with suppress(BadFileError):
            list(nebula.read(write_log(tmp_path / "graph.json", [wrong])))
