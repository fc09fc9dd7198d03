"""The sample database, imported, and then used as its owner used it before."""

import json
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from starkeep import Keep, Message
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.formats.readers import memory_framework
from starkeep.formats.source import Source
from starkeep.hosts import dsh_capture
from starkeep.store import memories, messages, states
from tests.samples import write_log
from tests.samples.memory_framework import build, change
from tests.store.support import exported, save_export
from tests.support import NOW, texts

CENTS = "金额一律用整数分存储，不要用浮点数。We ship on Fridays."
REPLY = "收到，我会把 amount 列改成 INTEGER，然后跑一遍测试。"
PASSED = "pytest: 42 passed, 0 failed in 3.1s"
CONSTRAINTS = ("不得改动公开 API", "No downtime")
SCHEMAS = {
    1: "ALTER TABLE memories DROP COLUMN vector_enabled; DROP TABLE workspace_policies;"
    " DROP TABLE evidence_usage; DROP TABLE session_context;",
    2: "DROP TABLE session_context;",
    3: "",
    4: "ALTER TABLE injections ADD COLUMN content_hash TEXT;"
    " CREATE TABLE session_static_contexts (session_id, task_id, signature, text, handoff_text,"
    " handoff_sources, created_at);"
    " CREATE TABLE session_exposed_memories (session_id, memory_id, canonical_hash, exposed_at);"
    " UPDATE tasks SET state = json_remove(state, '$.next_action');"
    " UPDATE workspace_policies"
    " SET settings = json_set(settings, '$.user_memory_mode', 'evidence_only');",
}


@pytest.fixture
def database(tmp_path):
    return build(tmp_path / "我的 plugin #1")


def imported(keep, database):
    """Its workspaces and sessions by name, and its memories' ids by their numbers there."""
    report = keep.import_files(database)
    homes = {home.stored().name.split()[0].lower(): home for home in keep.workspaces()}
    by_letter = {name[0]: home for name, home in homes.items()}
    sessions = {name: by_letter[name[0]].session(name) for name in "a1 a2 a3 b1 c1 c2".split()}
    noted = sorted(of_type(keep, "memory"), key=lambda memory: memory["created_at"])
    [task] = homes["atlas"].tasks.list() or [None]
    ids = {number: memory["id"] for number, memory in enumerate(noted, 1)}
    return SimpleNamespace(report=report, ids=ids, task=task, **homes, **sessions)


@pytest.fixture
def s(keep, database):
    return imported(keep, database)


def of_type(keep, name):
    return [record for record in exported(keep) if record["type"] == name]


def said(keep, text):
    [message] = [m for m in of_type(keep, "message") if m["text"] == text]
    return message["id"]


def readable(s, session):
    reads = {n: session.call("read", {"id": s.ids[n]}, NOW)["ok"] for n in s.ids if fresh(session)}
    return [number for number, is_ok in reads.items() if is_ok]


def fresh(session):
    """Begin a turn, for a new allowance of calls."""
    session.context("hello", NOW, turn=f"turn-{len(session.receipts(100))}")
    return True


def code(result):
    return result.get("error", {}).get("code")


@pytest.mark.parametrize("schema", SCHEMAS)
def test_every_schema_arrives_whole_and_once(keep, database, schema):
    change(database, f"{SCHEMAS[schema]} UPDATE meta SET value = {schema} WHERE key = 'schema';")
    original = {file: file.read_bytes() for file in database.parent.iterdir()}
    s = imported(keep, database)

    noted, homes = of_type(keep, "memory"), keep.workspaces()
    assert (s.report.messages, s.report.memories, s.report.tasks) == (13, 12, 1)
    assert (len(homes), s.report.skipped) == (3, 0)
    assert all(states.get(keep.library.db, x.workspace.id, x.name).number for x in (s.c1, s.c2))
    assert Counter(memory["status"] for memory in noted) == {
        "active": 9, "archived": 1, "forgotten": 1, "quarantined": 1,
    }  # fmt: skip
    assert sum(len(memory["quotes"]) for memory in noted) == 14
    quotes = [e.text for n in (6, 12) for e in s.atlas.show(s.ids[n]).evidence]
    assert quotes == ["金额一律用整数分存储", "我这周在成都出差"]
    history = [(each.action, each.actor) for each in s.atlas.tasks.history(s.task.id)]
    assert history == [
        ("created", "owner"), ("updated", "owner"), ("accepted", "owner"),
        ("checkpoint", "session:a1"),
    ]  # fmt: skip
    assert texts(s.a3.held()) == ["帮我再确认一下限流配置"]

    before, again = exported(keep), keep.import_files(database)
    assert (again.added, again.updated, again.others, exported(keep)) == (0, 0, 0, before)
    assert {file: file.read_bytes() for file in database.parent.iterdir()} == original
    assert keep.problems() == []


def test_an_unknown_schema_is_refused(keep, database):
    change(database, "UPDATE meta SET value = 99 WHERE key = 'schema'")
    with pytest.raises(BadFileError, match="schema 99; this Starkeep reads 1 to 4"):
        keep.import_files(database)
    assert keep.workspaces() == []


def test_a_database_that_is_cut_off_or_anothers_is_named_as_such(keep, database, tmp_path):
    database.write_bytes(database.read_bytes()[:9000])
    with pytest.raises(BadFileError, match="is a database that cannot be read"):
        keep.import_files(database)
    with pytest.raises(BadFileError, match="not Memory Framework's"):
        keep.import_files(change(tmp_path / "other.db", "CREATE TABLE memories (text)"))


def test_what_a_running_plugin_has_only_in_its_log_is_read(keep, database):
    with closing(sqlite3.connect(database)) as running:
        running.executescript("UPDATE memories SET content = 'Never on Sundays' WHERE id = 3")
        files = [database, database.with_name("memory.sqlite3-wal")]
        original = [file.read_bytes() for file in files]
        s = imported(keep, database)
        assert [file.read_bytes() for file in files] == original
    assert s.atlas.show(s.ids[3]).memory.text == "Never on Sundays"


def test_fields_history_and_settings_carry_over(s):
    rule, answers = s.atlas.show(s.ids[3]).memory, s.birch.show(s.ids[5])
    assert (rule.kind, rule.weight, rule.pinned, rule.unverified) == ("rule", 0.9, True, False)
    assert [each.memory.text[:12] for each in answers.history] == ["Prefer long,", "Prefer short"]
    summary, output = (s.atlas.show(s.ids[n]).memory for n in (11, 10))
    assert (summary.unverified, summary.embed, output.embed) == (True, True, False)
    policy, weights = s.birch.settings.policy(), s.atlas.settings.weights()
    assert (policy.context_mode, policy.tool_allowlist) == ("manual", ("bash",))
    assert (weights.revision, weights.words > 55, weights.task < 10) == (2, True, True)
    assert (s.cedar.settings.policy().revision, s.cedar.settings.weights().revision) == (0, 0)


def test_each_session_reads_what_its_scope_allows(keep, s):
    expected = {"a1": [2, 3, 5, 6, 10, 11], "a2": [2, 3, 5, 11], "b1": [4, 5], "c1": [5]}
    for name, numbers in expected.items():
        assert readable(s, getattr(s, name)) == numbers
    assert fresh(s.c1)
    assert code(s.c1.call("read", {"id": s.ids[3]}, NOW)) == "not_found"
    reader = s.atlas.reader("a3", owner=False)
    stored = {n: memories.get(keep.library.db, own_id) for n, own_id in s.ids.items()}
    assert [n for n, m in stored.items() if reader.may_read(m) and m.is_valid(NOW)] == [1, 3, 5]


def test_scope_holds_in_search_and_context_too(s):
    def found(session, query):
        return json.dumps(session.call("search", {"query": query}, NOW), ensure_ascii=False)

    assert "成都" not in found(s.a2, "这周出差") + s.a2.context("我这周在哪里出差？", NOW).text
    assert "0A7E5C" in found(s.b1, "品牌主色")
    assert "0A7E5C" not in found(s.a2, "品牌主色") + found(s.c1, "品牌主色")
    assert "Redis" not in found(s.a2, "job queue")
    assert "500" not in " ".join(texts(s.atlas.search("invoice API rate limit", now=NOW)))


def test_a_quote_must_be_the_sessions_own_exact_words(keep, s):
    def save(quote, source):
        return s.a1.call("save", {"text": "No floats", "quote": quote, "message": source}, NOW)

    assert save("不要用浮点数", said(keep, CENTS))["ok"]
    assert code(save("不能用浮点数", said(keep, CENTS))) == "invalid_evidence"
    assert code(save("Prefer long", said(keep, "Prefer long, detailed answers."))) == "forbidden"


def test_a_new_claim_conflicts_with_an_imported_one(s):
    s.a1.turn("m1", "金额还是按元存储吧。", NOW)
    claim = ["dsh-default:a1", "money_unit", "yuan"]
    saved = s.a1.call("save", {"text": "按元", "quote": "金额还是按元存储吧", "claim": claim}, NOW)
    for one, other in ((saved["id"], s.ids[6]), (s.ids[6], saved["id"])):
        assert (other, "conflicts") in [(n.id, n.kind) for n in s.atlas.show(one).neighbours]


def test_revoking_quarantines_and_a_handoff_starts_clean(keep, s):
    revoked = s.atlas.revoke(said(keep, CENTS))
    assert sorted(revoked.quarantined) == sorted(s.ids[n] for n in (2, 6, 11))
    assert [bool(each.status().state.fence) for each in (s.a1, s.a2, s.b1)] == [True, False, False]
    with pytest.raises(InvalidInputError, match="cannot be restored"):
        s.atlas.unforget(s.ids[2])

    clean = s.a1.hand_off(now=NOW)
    given = clean.context("金额怎么存储？", NOW).text
    assert (clean.workspace.id, clean.task().id) == (s.atlas.id, s.task.id)
    assert all(constraint in given for constraint in CONSTRAINTS)
    assert "浮点数" not in given


def test_fences_and_held_input_last_across_a_restart(keep, s):
    fenced = [name for name in "a1 a2 a3 b1 c1 c2".split() if getattr(s, name).status().state.fence]
    assert fenced == ["a3", "c2"]
    assert s.a3.fork("a3-fork").status().state.fence
    with Keep.open(keep.home) as again:
        session = again.workspace_by_id(s.atlas.id).session("a3")
        assert texts(session.held()) == ["帮我再确认一下限流配置"]
    assert "帮我再确认一下限流配置" not in [m["text"] for m in of_type(keep, "message")]


@pytest.mark.parametrize(
    ("edit", "is_fenced"),
    [
        ("status = 'archived'", False),
        ("content = 'Other words'", False),
        ("scope = 'session'", True),
    ],
)
def test_only_losing_access_to_what_it_saw_fences_a_session(keep, database, edit, is_fenced):
    s = imported(keep, change(database, f"UPDATE memories SET {edit} WHERE id = 3"))
    assert bool(s.a1.status().state.fence) == is_fenced


def test_an_echo_of_what_was_archived_there_is_not_recalled_here(keep, database):
    echo = "Understood: never run migrations against the production database."
    change(database, f"UPDATE sources SET content = '{echo}' WHERE role = 'assistant';")
    change(database, "DELETE FROM memory_sources WHERE memory_id = 11;")
    s = imported(keep, change(database, "UPDATE memories SET status = 'archived' WHERE id = 3"))
    assert said(keep, echo)
    assert s.atlas.search("migrations against production", now=NOW) == []


def test_input_that_only_the_journal_has_is_held_too(keep, database):
    def row(message_id, text=""):
        message = {"content": [{"type": "text", "text": text}]}
        return {
            "sessionId": "a2",
            "messageId": message_id,
            "admitted": not text,
            "message": message,
        }

    rows = [row("m1", "delivered"), row("m2", "still waiting"), row("m1")]
    write_log(database.with_name("dsh-dsh-default-pending.jsonl"), rows)
    assert texts(imported(keep, database).a2.held()) == ["still waiting"]


def test_archiving_stops_no_chat_and_editing_keeps_history(s):
    s.atlas.archive(s.ids[3])
    assert s.atlas.search("migrations production", now=NOW) == []
    assert not s.a1.turn("m1", "go on", NOW).stopped
    s.atlas.unforget(s.ids[3])
    assert [hit.id for hit in s.atlas.search("migrations production", now=NOW)] == [s.ids[3]]
    s.atlas.edit(s.ids[3], text="Never run migrations on Fridays.")
    details = s.atlas.show(s.ids[3])
    assert texts(details.evidence) == ["Never run migrations on Fridays."]
    assert "production" in details.history[-2].memory.text


def test_a_bound_session_gets_the_whole_task_and_the_pin(s):
    given = s.a2.context("anything", NOW).text
    goal, pin = "Store every invoice amount as integer cents.", "Never run migrations against"
    for line in (goal, *CONSTRAINTS, "核对九月账本总额", *s.task.acceptance, pin):
        assert line in given
    assert s.task.unaccepted == ["Totals match the September ledger"]


def test_two_sessions_cannot_both_update_one_revision(s):
    update = {"expected_revision": 4, "next_action": "Find ledger.csv"}
    assert s.a1.call("task_update", update, NOW)["ok"]
    assert code(s.a2.call("task_update", update, NOW)) == "revision_conflict"
    assert s.a1.call("checkpoint", {}, NOW)["ok"]
    last = s.atlas.tasks.history(s.task.id)[-1]
    assert (last.action, last.task.revision, last.task.constraints) == (
        "checkpoint",
        6,
        CONSTRAINTS,
    )


def test_only_the_owners_acceptance_completes_the_task(s):
    assert code(s.a1.call("task_update", {"status": "completed"}, NOW)) == "verification_required"
    for owners_change in ({"status": "cancelled"}, {"constraints": ["None"]}):
        assert code(s.a2.call("task_update", owners_change, NOW)) == "forbidden"
    assert s.atlas.tasks.get(s.task.id) == s.task
    s.atlas.tasks.accept(s.task.id, "Totals match the September ledger")
    assert s.a1.call("task_update", {"status": "completed"}, NOW)["ok"]


def test_revoking_the_acceptance_note_clears_acceptance(keep, s):
    s.atlas.revoke(said(keep, "本地与 CI 各跑一遍，42 项全过。"))
    task = s.atlas.tasks.get(s.task.id)
    assert (len(s.task.accepted), task.status, task.accepted) == (1, "verifying", ())


def test_editing_the_goal_clears_acceptance(s):
    assert s.atlas.tasks.update(s.task.id, goal="Store cents.").accepted == ()


def test_moving_the_task_unbinds_its_sessions_and_moves_no_memory(s):
    moved = s.atlas.tasks.move(s.task.id, s.birch)
    assert (len(s.task.evidence), moved.evidence, moved.accepted) == (2, (), ())
    assert (s.a1.task(), s.a2.task()) == (None, None)
    assert {s.atlas.show(s.ids[n]).memory.workspace_id for n in (2, 11)} == {s.atlas.id}


def test_only_subscribed_sessions_hear_of_a_global_change(s):
    listeners = (s.a1, s.c1, s.b1)
    heard = [max((c.sequence for c in each.broadcasts()), default=0) for each in listeners]
    s.birch.edit(s.ids[5], text="Prefer tables.")
    news = [[c.object_id for c in x.broadcasts(at)] for x, at in zip(listeners, heard, strict=True)]
    assert news == [[s.ids[5]], [s.ids[5]], []]
    assert s.b1.call("read", {"id": s.ids[5]}, NOW)["ok"]


def test_a_later_import_brings_what_changed_there(keep, database, s):
    change(
        database,
        "UPDATE memories SET status = 'deleted', revision = 2 WHERE id = 4;"
        f"UPDATE sources SET status = 'revoked', revision = 2 WHERE content = '{CENTS}';",
    )
    assert keep.import_files(database).added == 0
    stored = [memories.get(keep.library.db, s.ids[n]).status for n in (4, 2)]
    assert (stored, bool(s.a1.status().state.fence)) == (["forgotten", "quarantined"], True)


def test_undo_leaves_only_what_keeps_a_revoked_message_out(keep, s):
    keep.undo_import(s.report.id)
    assert of_type(keep, "memory") + of_type(keep, "task") == []
    assert [message["status"] for message in of_type(keep, "message")] == ["revoked"]


def test_a_password_given_as_an_answer_is_masked_in_its_note_too(keep, database):
    change(
        database,
        "UPDATE sources SET content = 'What is the database password?', sequence = 0"
        " WHERE role = 'assistant';"
        f"UPDATE sources SET content = 'Tr0ub4dor&3x' WHERE content = '{CENTS}';"
        "UPDATE memories SET content = 'Tr0ub4dor&3x' WHERE id = 2;",
    )
    assert keep.import_files(database).memories == 12
    assert "Tr0ub4dor" not in "".join(keep.export())


def set_in_task(database, name, lines):
    for table in ("tasks", "task_events"):
        value = f"json_set(state, '$.{name}', json('{json.dumps(lines)}'))"
        change(database, f"UPDATE {table} SET state = {value}")


def test_constraints_that_do_not_fit_become_the_tasks_pinned_rules(keep, database):
    lines = [f"规则{n}：" + "账" * 300 for n in range(12)]
    set_in_task(database, "constraints", lines)
    s = imported(keep, database)
    *kept, pointer = s.task.constraints
    rules = [m for m in s.atlas.memories() if m.text in lines]
    assert (kept, sorted(texts(rules))) == (lines[:8], sorted(lines[8:]))
    assert {(m.kind, m.pinned, m.targets) for m in rules} == {("rule", True, (s.task.id,))}
    assert "4 more" in pointer
    assert pointer in s.a2.context("anything", NOW).text
    assert ["Billing migration" in reason for reason in s.report.reasons] == [True]
    assert keep.import_files(database).added == 0


def test_a_task_that_cannot_be_stored_is_named_and_its_memories_stay_narrow(keep, database):
    set_in_task(database, "blockers", ["x" * 9000])
    s = imported(keep, database)
    assert ["Billing migration" in reason for reason in s.report.reasons] == [True]
    assert s.atlas.show(s.ids[2]).memory.scope == "session"


def test_automatic_notes_can_become_plain_messages_for_good(keep, database, tmp_path):
    rule = "From now on, always run the linter before committing."
    for table in ("sources", "memories"):
        change(database, f"UPDATE {table} SET content = '{rule}' WHERE content = '好的，继续';")
    change(database, "UPDATE memories SET status = 'active', revision = 1 WHERE id = 8;")
    s = imported(keep, database)
    export = save_export(keep, tmp_path / "before.jsonl")
    s.atlas.pin(s.ids[1])
    assert s.atlas.search("linter", now=NOW) == []

    assert (s.report.automatic_notes, keep.notes_to_messages()) == (3, 2)
    assert [hit.type for hit in s.atlas.search("linter", now=NOW)] == ["memory"]
    assert [keep.import_files(again).added for again in (database, export)] == [0, 0]
    left = {memory["id"] for memory in of_type(keep, "memory")}
    assert [number for number, own_id in s.ids.items() if own_id not in left] == [2, 8]


def dsh_events():
    """Session a1 as DSH logged it, and the same words once more, after the plugin was removed."""

    def event(kind, seq, data, time=1791158399_000):
        return {"type": kind, "seq": seq, "time": time + seq, "data": data}

    def message(message_id, text, **more):
        return {"id": message_id, "content": [{"type": "text", "text": text}], **more}

    typed = {"source": {"kind": "user"}}
    return [
        event("user/message", 1, message("u1", CENTS, **typed)),
        event("assistant/message", 2, {"message": message("r1", REPLY)}),
        event("tool/call", 3, {"callId": "c", "name": "bash", "arguments": '{"command":"pytest"}'}),
        event("tool/result", 4, {"message": message("t1", PASSED, toolCallId="c")}),
        event("user/message", 9, message("u2", CENTS, **typed), time=1791990000_000),
    ]


@pytest.mark.parametrize(
    "roads",
    ["plugin log", "log plugin", "plugin live", "live plugin", "plugin live log plugin log"],
)
def test_a_message_that_dsh_has_too_is_stored_once(keep, database, tmp_path, roads):
    folder = "/home/demo/atlas"
    header = {"type": "session", "version": 4, "id": "a1", "createdAt": 1, "cwd": folder}
    log = write_log(tmp_path / "session.jsonl", [header, *dsh_events()]).path
    for road in roads.split():
        if road == "live":
            dsh_capture.capture(keep, "a1", [folder], dsh_events())
        else:
            keep.import_files(database if road == "plugin" else log)

    [atlas] = [home for home in keep.workspaces() if home.path == folder]
    number = states.get(keep.library.db, atlas.id, "a1").number
    stored = [message for _, message in messages.of_session(keep.library.db, number)]
    assert Counter(m.text.rpartition("\n")[2] for m in stored) == {
        CENTS: 2, REPLY: 1, PASSED: 1, "error: can't open ledger.csv: no such file": 1,
    }  # fmt: skip
    assert {"u1", "r1", "u2"} <= {message.message_id for message in stored}
    [output] = [m["id"] for m in of_type(keep, "memory") if m["text"] == PASSED]
    assert texts(atlas.show(output).evidence) == [PASSED]
    assert set(atlas.tasks.list()[0].evidence) <= {m["id"] for m in of_type(keep, "message")}


def test_the_same_words_said_after_the_import_are_a_new_message(keep, s):
    dsh_capture.record(s.a2, [Message("new", "a2", "user", "好的，继续", NOW)])
    assert [m["text"] for m in of_type(keep, "message")].count("好的，继续") == 2


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_damaged_values_are_skipped_or_refused_and_never_crash(database, data):
    tables = "workspaces sessions tasks task_events sources memories memory_history injections"
    table = data.draw(st.sampled_from([*tables.split(), "profiles", "pending_inputs"]))
    wrong = data.draw(st.sampled_from(["", "[]", '[{"id": []}]', '{"a": 1}', -1e300, b"\xff", 7]))
    with closing(sqlite3.connect(database)) as db:
        columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
        column = data.draw(st.sampled_from(columns))
        with suppress(sqlite3.IntegrityError), db:
            db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = 1", [wrong])
    read = list(memory_framework.read(Source(database)))
    assert len(read) > 13
