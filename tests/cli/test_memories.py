import hashlib
import secrets

import pytest

from tests.support import chat


def test_remember_says_what_it_did(cli):
    assert "new memory" in cli("remember", "Frost alert at 2 C", "--title", "Frost")
    assert "exact repeat" in cli("remember", "Frost alert at 2 C")
    assert "Revised" in cli("remember", "Frost alert at 1 C", "--title", "Frost")
    (old,) = cli.json("list")
    said = cli("remember", "No alerts in summer", "--replaces", old["id"])
    assert "correction" in said
    assert old["id"] in said


def test_remember_takes_every_field(cli):
    options = "--kind rule --layer core --tag a,b --tag c --weight 0.9 --scope global --pin"
    saved = cli.json("remember", "Refunds are in cents", *options.split())
    expected = {"created": True, "kind": "rule", "layer": "core", "tags": ["a", "b", "c"]}
    assert saved.items() >= (expected | {"weight": 0.9, "scope": "global", "pinned": True}).items()


def test_saving_a_rule_says_how_to_give_it_to_every_session(cli):
    offered = cli("remember", "Refunds are in cents", "--kind", "rule").partition("starkeep pin")[2]
    assert "in cents" not in cli("context", "explain quicksort")
    cli("pin", offered.split()[0])
    assert "in cents" in cli("context", "explain quicksort")
    assert "at its start" in cli("remember", "Install with pnpm", "--pin")


def test_text_comes_from_stdin_or_starts_with_a_dash(cli):
    assert cli.json("remember", "-", stdin="\ufeff发布\r\n前\n".encode())["text"] == "发布\n前"
    assert cli.json("remember", "--force is banned")["text"] == "--force is banned"
    assert "UTF-8" in cli.error("remember", "-", stdin=b"\xff\xfe")


def test_a_removed_credential_is_reported(cli):
    said = cli("remember", f"Deploys need export BILLING_API_TOKEN=Zq{secrets.token_hex(19)}")
    assert "credential was removed" in said
    assert "credential" not in cli("remember", "Logs print [redacted] for keys")


def test_conflicts_and_closed_todos_are_named(cli):
    rule = cli.save("Run the linter on generated code")
    assert rule in cli("remember", "Do not run the linter on generated code")
    todo = cli.save("Renew the certificate", "--kind", "todo")
    assert f"Closes      {todo}" in cli("remember", "It is valid until May", "--closes", todo)


def test_narrow_scopes_reach_only_their_targets(cli):
    cli("remember", "Scratch port 9000", "--session", "monday")
    assert cli.found("scratch") == []
    assert cli.found("scratch", "--session", "monday") == ["Scratch port 9000"]
    cli("remember", "The logo is teal", "--to", "../blog")
    assert cli.found("logo") == []
    assert cli.found("logo", "--workspace", "../blog") == ["The logo is teal"]


def test_a_task_scope_reaches_only_its_sessions(cli):
    task = cli.json("task", "new", "Refunds")["id"]
    cli("task", "bind", task, "--session", "monday")
    named = cli.save("Use the sandbox gateway", "--task", task[:10])
    implied = cli.save("Amounts are in cents", "--scope", "task", "--session", "monday")
    cli.save("The sale is on", "--until", "2020-01-01")
    assert [m["id"] for m in cli.json("list", "--session", "monday")] == [implied, named]
    assert len(cli.json("list", "--session", "monday", "--limit", "1")) == 1
    assert cli.json("list", "--session", "tuesday") == []
    assert len(cli.json("list")) == 3


def test_a_period_and_broadcast_are_kept_and_shown(cli):
    memory = cli.save("The sale is on", "--from", "2090-01-01", "--broadcast")
    assert cli.found("sale") == []
    cli("edit", memory, "--until", "2090-02-01")
    assert "from 2090-01-01 00:00 until 2090-02-01 00:00" in cli("show", memory)
    assert cli.json("show", memory)["broadcast"]


def test_tool_output_is_listed_paged_and_promoted(cli, keep):
    log = " ".join(f"warehouse row {n}" for n in range(300))
    keep.workspace().record(chat("monday", ("tool", log)))
    (output,) = (each["id"] for each in cli.json("promote"))
    pages = [cli.json("show", output, "--offset", offset) for offset in (0, 2000, 4000)]
    assert "".join(page["text"] for page in pages) == cli.json("show", output)["text"] == log
    assert [page["next_offset"] for page in pages] == [2000, 4000, None]
    shown = cli("show", output)
    assert hashlib.sha256(log.encode()).hexdigest() in shown
    assert "--offset 2000" in shown
    assert log not in shown
    assert log in cli("show", output, "--full")
    assert cli.found("warehouse") == []
    assert "unverified" in cli("promote", output)
    assert cli.found("warehouse")


def test_being_off_is_said(cli):
    assert "is off" not in cli("stats")
    cli("off")
    for command in (["stats"], ["workspace", "show"]):
        assert "is off" in cli(*command)
        assert cli.json(*command)["on"] is False


def test_show_gives_the_old_fact_and_its_successor(cli):
    old = cli.save("消息队列用的是 RabbitMQ")
    new = cli.save("消息队列改用 NATS", "--replaces", old)
    assert cli.found("RabbitMQ", "消息队列") == ["消息队列改用 NATS"]
    assert f"Successor   {new}" in cli("show", old)
    assert "RabbitMQ" in cli("show", new)
    shown = cli.json("show", new)
    assert shown.keys() >= {"id", "text", "history", "neighbours", "evidence", "effective_weight"}
    assert [m["id"] for m in cli.json("list", "--status", "superseded")] == [old]


def test_messages_show_as_evidence_and_in_recent_sessions(cli, keep):
    keep.workspace().record(chat("monday", "Remember that refunds are stored in cents."))
    (memory,) = cli.json("list")
    (quote,) = cli.json("show", memory["id"])["evidence"]
    assert quote["id"] in cli("show", memory["id"])
    assert "Remember that refunds" in cli("show", quote["id"])
    assert [session["name"] for session in cli.json("recent")] == ["monday"]
    assert "1 message" in cli("recent")


def test_edit_changes_only_what_is_given(cli):
    memory = cli.save("Renew the certificate", "--kind", "todo", "--tag", "tls")
    assert "revision 2" in cli("edit", memory, "Renew both certificates")
    edited = cli.json("edit", memory, "--todo", "parked")
    assert (edited["text"], edited["tags"]) == ("Renew both certificates", ["tls"])
    assert len(cli.json("list", "--todo", "parked")) == 1


def test_pin_toggles_unless_told(cli):
    memory = cli.save("Ship on Tuesdays")
    states = [cli.json("pin", memory, *how)["pinned"] for how in ([], ["--on"], [], ["--off"])]
    assert states == [True, True, False, False]


def test_link_merge_and_forget(cli):
    one, other = cli.save("Tea is sold by the gram"), cli.save("Parcels leave at four")
    cli("link", one, other, "--kind", "explains")
    assert f"{other} explains" in cli("show", one)
    cli("link", one, other, "--remove")
    assert cli.json("stats")["links"] == 0
    assert one in cli("merge", one, other)
    cli("forget", one)
    assert cli.found("parcels") == []
    cli("forget", one, "--undo")
    assert "Memories    1 " in cli("stats", "--all")


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("remember", "invalid"),
        ("remember --pinn", "invalid"),
        ("remember x --pinn", "invalid"),
        ("remember x --kind nonsense", "invalid"),
        ("remember x --weight heavy", "invalid"),
        ("remember x --weight nan", "invalid"),
        ("remember x --scope session", "invalid"),
        ("remember x --scope global --session monday", "invalid"),
        ("remember x --replaces m_unknown", "not_found"),
        ("remember x --workspace nowhere", "not_found"),
        ("remember x --workspace=", "not_found"),
        ("remember x --to ../blog --weight 7", "invalid"),
        ("remember x --scope task", "invalid"),
        ("remember x --scope task --session unbound", "invalid"),
        ("remember x --task t_unknown", "not_found"),
        ("remember x --until someday", "invalid"),
        ("forget m_unknown --undo --erase", "invalid"),
        ("revoke m_unknown --yes", "not_found"),
        ("context x --turn 1", "invalid"),
        ("list --session monday --limit 0", "invalid"),
        ("task unbind --session monday", "not_found"),
        ("session compact mistyped", "not_found"),
        ("review approve p_unknown --yes", "not_found"),
        ("config get colour", "validation_error"),
        ("config set max_writes", "invalid"),
        ("config set max_writes many", "validation_error"),
        ("config set max_writes 21", "validation_error"),
        ("config set fence_on_forget maybe", "validation_error"),
        ("config set max_writes 1 --revision 7", "revision_conflict"),
        ("weights set words nan", "validation_error"),
        ("weights preview x limit 3", "validation_error"),
        ("weights restore 9", "not_found"),
        ("edit m_unknown", "invalid"),
        ("search x --limit 0", "invalid"),
        ("search x --before someday", "invalid"),
        ("serach x", "invalid"),
        ("--colour", "invalid"),
        ("workspace nonsense", "invalid"),
        ("workspace attach nowhere", "not_found"),
        ("import", "not_found"),
        ("import missing.jsonl", "bad_file"),
        ("import --undo import_unknown", "not_found"),
        ("export --kind nonsense", "invalid"),
        ("export -o missing/out.jsonl", "bad_file"),
        ("export -o .", "bad_file"),
    ],
)
def test_a_bad_argument_gets_one_line_and_changes_nothing(cli, command, code):
    cli.save("Ship on Tuesdays")
    before = cli("export").splitlines()[1:]
    assert cli.error(*command.split()).endswith(f"[{code}]\n")
    assert cli("export").splitlines()[1:] == before


def test_a_conflict_comes_with_the_command_that_settles_it(cli):
    cli.save("退款超时时间是 30 秒")
    command = cli("remember", "退款超时时间是 60 秒").partition("To replace")[2].split()
    cli(*command[1:])
    assert [memory["text"] for memory in cli.json("list")] == ["退款超时时间是 60 秒"]


def test_a_list_does_not_cut_a_sentence_of_ordinary_length(cli):
    text = "We always run the tests with `make check`, and never with pytest directly"
    cli.save(text)
    assert text in cli("list")
