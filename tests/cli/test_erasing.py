import json

import pytest

TEXT = "The door code is zebra4471"


@pytest.fixture(params=["erase zebra4471", "forget --erase {}", "workspace erase"])
def command(cli, request):
    return request.param.format(cli.save(TEXT)).split()


def test_without_confirmation_it_only_previews(cli, command):
    for done in (cli.run(*command), cli.run(*command, typed="n\n")):
        assert done.returncode == 1
        assert "1 memory" in done.stdout
    assert json.loads(cli.run(*command, "--json").stdout)["preview"]
    assert cli.found("door") == [TEXT]


def test_once_confirmed_it_is_gone_and_outside_copies_are_named(cli, command, tmp_path):
    cli("export", "-o", tmp_path / "copy.jsonl")
    done = cli.run(*command, typed="y\n")
    assert done.returncode == 0
    assert "copy.jsonl" in done.stdout.partition("Erased")[2]
    assert "zebra4471" not in cli("export")
    assert not cli.json("erase")["pending"]


def test_yes_erases_text_from_standard_input(cli):
    cli.save(TEXT)
    assert cli.json("erase", "-", "--yes", stdin=b"zebra4471\n")["records"]
    assert "nothing was erased" in cli("erase", "zebra4471")


def test_archiving_can_be_undone(cli):
    memory = cli.save(TEXT)
    assert cli.json("forget", memory, "--archive") == {"archived": [memory]}
    assert cli.found("door") == []
    cli("forget", memory, "--undo")
    assert cli.found("door") == [TEXT]


def test_erasing_what_was_said_names_the_hosts_log_and_the_chats_that_saw_it(cli, keep):
    keep.workspace().session("monday").turn("1", TEXT)
    shown = cli("erase", "zebra4471", "--yes")
    assert "agent's own log of the chat may still hold it" in shown
    assert "monday saw it, and gets no more memory" in shown
