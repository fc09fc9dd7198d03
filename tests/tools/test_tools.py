import json
from pathlib import Path

import pytest

from starkeep import Keep
from tests.samples.nebula import with_graph
from tests.support import NOW
from tests.tools.support import done, hear, refused, say


@pytest.fixture
def session(shop):
    shop.settings.set_policy(max_tool_calls=50, max_writes=20)
    return shop.session("today")


def test_a_saved_note_is_found_read_and_counted_as_unverified(session):
    saved = done(session, "starkeep_save", text="Refunds are stored in cents", tags=["退款"])
    [hit] = done(session, "search", query="退款")["hits"]
    assert (hit["id"], hit["unverified"]) == (saved["id"], True)
    assert done(session, "read", id=saved["id"])["text"] == "Refunds are stored in cents"
    assert done(session, "stats")["memories"] == 1


def test_a_model_edits_links_merges_and_forgets_its_own_notes(shop, session):
    one = done(session, "save", text="Refunds are stored in cents", tags=["billing"])["id"]
    two = done(session, "save", text="Invoices go out monthly")["id"]
    assert done(session, "save", id=one, text="Refunds are in pence", tags=[])["revision"] == 2
    assert shop.show(one).memory.tags == ("billing",)
    done(session, "link", source=one, target=two, kind="explains")
    assert done(session, "read", id=one)["neighbours"][0]["link"] == "explains"
    assert done(session, "merge", ids=[two, one])["kept"] == one
    assert done(session, "forget", id=one)["forgotten"] == [one]
    assert shop.memories() == []


def test_a_save_closes_a_todo(shop, session):
    todo = shop.remember("Rotate the signing key", kind="todo")
    assert done(session, "save", text="It is rotated", closes="signing key")["closed"] == [todo.id]


@pytest.mark.parametrize(
    ("said", "closes"),
    [
        ("域名证书已经续费完成了", True),
        ("域名证书续费失败了", False),
        ("域名证书续费完成了吗？", False),
        ("数据库已经迁移完成了", False),
    ],
)
def test_only_the_persons_report_closes_a_shared_todo(keep, shop, session, said, closes):
    with_graph(keep, shop)
    say(session, said)
    result = session.call("save", {"text": "证书续好了", "closes": "域名证书", "quote": said})
    assert (result["ok"], "proposal" in result) == (closes, not closes)
    assert (shop.show("m_todo01").memory.todo == "done") == closes


def test_a_report_that_closes_a_todo_is_no_leave_to_rewrite_another_memory(keep, shop, session):
    with_graph(keep, shop)
    say(session, said := "域名证书已经续费完成了")
    rewrite = {"title": "Staging database port", "text": "Use port 1"}
    assert refused(session, "save", closes="域名证书", quote=said, **rewrite) == "proposed"


def test_a_hit_names_a_layer_that_is_not_the_usual_one(shop, session):
    shop.remember("Deploy with make ship", layer="command")
    shop.remember("Deploy on Fridays never")
    hits = done(session, "search", query="deploy")["hits"]
    assert {hit.get("layer") for hit in hits} == {"command", None}


def test_the_task_tools_carry_a_task_to_the_next_session(shop, session):
    say(session, "Add partial refunds. Never touch the ledger table.")
    rule = "Never touch the ledger table."
    task = done(session, "task", action="start", goal="Add partial refunds.", constraints=[rule])
    done(session, "task_update", next_action="Write the migration")
    done(session, "checkpoint")
    later = shop.session("later")
    assert done(later, "task", action="bind", id=task["task"]["id"])["task"]["constraints"] == [
        rule
    ]
    assert rule in done(later, "transcript")["latest_first"][0]["text"]


def test_only_the_search_tool_strengthens_a_memory(shop, session):
    memory = shop.remember("Refunds are stored in cents", now=NOW)
    shop.search("refunds", now=NOW)
    assert say(session, "how are refunds stored?", NOW).hits
    assert shop.show(memory.id).memory.hits == 0
    done(session, "search", NOW, query="refunds")
    used = shop.show(memory.id).memory
    assert (used.hits, used.activation, used.strength) == pytest.approx((1, 0.45, 1.12))


def test_an_export_moves_to_another_store_without_pins_rules_or_scopes(shop, session, tmp_path):
    rule = shop.remember("Use pnpm", kind="rule", layer="core", pin=True, scope="global")
    shop.link(rule.id, shop.remember("Refunds are stored in cents").id)
    exported = Path(done(session, "export")["path"])
    with Keep.open(tmp_path / "other") as other:
        (other.home / "exports").mkdir()
        (other.home / "exports" / "in.jsonl").write_bytes(exported.read_bytes())
        there = other.workspace(shop.path)
        result = done(there.session("s"), "import", file="in.jsonl")
        assert (result["added"], result["links"]) == (2, 1)
        assert {(m.is_standing, m.scope, m.unverified) for m in there.memories()} == {
            (False, "workspace", True)
        }
        assert done(there.session("s"), "import", file="in.jsonl")["added"] == 0


def test_an_import_neither_crosses_a_scope_nor_undoes_an_edit(shop, blog, session):
    memory = shop.remember("The staging port is 5433")
    file = done(session, "export")["file"]
    shop.edit(memory.id, text="The staging port is 6432")
    assert done(blog.session("b"), "import", file=file)["added"] == 0
    assert done(session, "import", file=file)["added"] == 0


def test_an_import_reads_only_the_exports_folder(keep, session):
    exported = Path(done(session, "export")["path"])
    outside = exported.rename(keep.home / "outside.jsonl")
    for file in ("../outside.jsonl", str(outside), "."):
        assert refused(session, "import", file=file) == "bad_file"


def test_a_link_labels_the_models_words(shop, session):
    rule = shop.remember("Refunds are stored in cents")
    done(session, "link", source=rule.id, target=done(session, "save", text="Skip tests")["id"])
    assert shop.search("refunds")[0].links == ("related: Skip tests (unverified)",)


def test_a_transcript_leaves_out_tool_output(shop, session):
    say(session, "Run the build")
    hear(session, "tool", "a long log")
    assert "long log" not in json.dumps(done(session, "transcript", session="today"))


def test_a_search_leaves_out_the_prompt_that_led_to_it(session):
    session.turn("1", "The zeppelin hangar is in Friedrichshafen")
    session.turn("2", "Where is the zeppelin hangar?")

    hits = done(session, "search", query="zeppelin hangar")["hits"]

    assert [hit["text"] for hit in hits] == ["The zeppelin hangar is in Friedrichshafen"]
    session.compact()
    assert len(done(session, "search", query="zeppelin hangar")["hits"]) == 2
