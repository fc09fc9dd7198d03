import pytest

from tests.support import chat


@pytest.fixture
def task(cli):
    contract = ["--constraint", "Keep the API", "--accept", "Tests pass", "--accept", "Docs done"]
    return cli.json("task", "new", "Refunds", "--goal", "Refund a part", *contract)["id"]


def test_lists_only_grow_unless_an_item_is_removed(cli, task):
    updated = cli.json("task", "update", task, "--constraint", "不要停机", "--failed", "Floats")
    assert updated["constraints"] == ["Keep the API", "不要停机"]
    assert "C2 不要停机" in cli("task", "show", task)
    assert "Removed     Keep the API" in cli(
        "task", "update", task, "--remove", "c1", "--remove", "Floats"
    )
    shown = cli.json("show", task)
    assert (shown["constraints"], shown["failed"], len(shown["history"])) == (["不要停机"], [], 3)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("update", "invalid"),
        ("update --remove Keep", "not_found"),
        ("update --next x --revision 9", "revision_conflict"),
        ("update --status completed", "verification_required"),
        ("update --evidence e_unknown", "not_found"),
        ("accept", "confirmation_required"),
        ("accept A1 --complete --yes", "verification_required"),
        ("accept A9 --yes", "not_found"),
        ("move nowhere", "not_found"),
    ],
)
def test_a_refused_command_leaves_the_task_as_it_was(cli, task, command, code):
    verb, *options = command.split()
    assert cli.error("task", verb, task, *options).endswith(f"[{code}]\n")
    assert cli.json("task", "show", task)["revision"] == 1


@pytest.mark.parametrize(("typed", "accepted"), [("y\n", 2), ("n\n", 0), ("\n", 0), ("", 0)])
def test_accepting_asks_in_a_terminal(cli, task, typed, accepted):
    done = cli.run("task", "accept", task, typed=typed)
    assert "Tests pass" in done.stdout
    assert (done.returncode == 0) == bool(accepted)
    assert len(cli.json("task", "show", task)["accepted"]) == accepted


def test_a_piped_yes_is_no_confirmation(cli, task):
    assert "--yes" in cli.error("task", "accept", task, stdin=b"y\n")


def test_criteria_are_accepted_one_by_one_and_then_completed(cli, task):
    (cited,) = cli.json("task", "accept", task, "A2", "--note", "Read them", "--yes")["accepted"]
    assert cited["text"] == "Docs done"
    assert cli.json("show", cited["message"])["text"] == "Read them"
    assert cli.json("task", "accept", task, "tests", "--complete", "--yes")["status"] == "completed"
    assert cli.json("task", "list") == []
    assert "2 of 2 accepted" in cli("task", "list", "--all")


def test_progress_by_a_model_is_labelled(cli, keep, task):
    cli("task", "bind", task, "--session", "monday")
    assert "unverified" not in cli("task", "show", task)
    session = keep.workspace().session("monday")
    assert session.call("task_update", {"next_action": "Drop the table"})["ok"]
    for command in (["show", task], ["list"]):
        assert "unverified" in cli("task", *command)


def test_evidence_checkpoint_unbind_and_move(cli, keep, task):
    cli("task", "bind", task, "--session", "monday")
    keep.workspace().record(chat("monday", ("tool", "12 passed")))
    message = cli.json("promote")[0]["id"]
    assert cli.json("task", "update", task, "--evidence", message[:10])["evidence"] == [message]
    assert cli.json("task", "checkpoint", task, "--next", "Ship")["next_action"] == "Ship"
    cli("task", "unbind", "--session", "monday")
    assert cli.json("task", "show", task)["sessions"] == []
    cli("task", "move", task, "../blog")
    assert task in cli("task", "list", "--workspace", "../blog")
