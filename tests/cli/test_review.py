from datetime import datetime, timedelta

import pytest


@pytest.fixture
def conflict(cli):
    return [cli.save(f"{verb} the linter on generated code") for verb in ("Run", "Do not run")]


@pytest.fixture
def proposal(cli, keep):
    pinned = cli.save("Ship on Tuesdays", "--pin")
    return keep.workspace().session("monday").call("forget", {"id": pinned})["proposal"]


def test_without_a_terminal_it_lists_and_names_the_commands(cli, conflict, proposal):
    older, newer = conflict
    listed = cli("review")
    assert f"starkeep review resolve {newer} {older}" in listed
    assert "Ship on Tuesdays" in listed
    assert "unverified" in listed
    assert "confirmation_required" in cli.error("review", "approve", proposal)
    assert cli.found("ship")
    cli("review", "approve", proposal, "--yes")
    cli("review", "resolve", older, newer)
    assert [memory["id"] for memory in cli.json("list")] == [older]
    assert not any(cli.json("review").values())


def test_a_rejected_proposal_changes_nothing(cli, proposal):
    cli("review", "reject", proposal)
    assert cli.json("review")["proposals"] == []
    assert cli.found("ship")


@pytest.mark.usefixtures("proposal")
def test_a_terminal_walks_every_item(cli, keep, conflict):
    then = datetime.now().astimezone() - timedelta(days=30)
    keep.workspace().tasks.new("Old work", now=then)
    keep.workspace().remember("Renew the certificate", kind="todo", now=then)
    keep.workspace().remember("The sale is on", valid_to=then)
    done = cli.run("review", typed="what?\nn\n\nabandon\nd\na\n")
    assert "4 items; 1 left" in done.stdout
    assert cli.json("show", conflict[0])["status"] == "superseded"
    assert [name for name, items in cli.json("review").items() if items] == ["proposals"]


@pytest.mark.usefixtures("conflict", "proposal")
@pytest.mark.parametrize("typed", ["q\n", ""])
def test_quitting_settles_nothing(cli, typed):
    assert "0 items; 2 left" in cli.run("review", typed=typed).stdout
