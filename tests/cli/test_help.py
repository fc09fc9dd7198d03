"""What someone meets who has read no manual."""

import re

import pytest

from starkeep.cli.app import COMMANDS


def test_the_help_groups_every_command_and_begins_with_those_to_start_with(cli):
    shown = cli("--help")
    assert re.findall(r"^  ([a-z]+)  ", shown, re.MULTILINE) == list(COMMANDS)
    assert re.search(r"Get started:\n  demo .*\n  setup ", shown)
    assert "..." not in shown.partition("Options:")[2]


@pytest.mark.parametrize("asking", ["help", "-h"])
def test_help_can_be_asked_for_in_the_usual_ways(cli, asking):
    assert cli(asking) == cli("--help")
    assert cli(asking, "task", "new") == cli("task", "new", "--help")


@pytest.mark.parametrize("command", ["search", "task new"])
def test_the_help_names_no_python_type(cli, command):
    assert "str" not in re.findall(r"\w+", cli(*command.split(), "--help"))


@pytest.mark.parametrize(
    ("typed", "meant"), [("serach", "search"), ("dashboard", "ui"), ("uninstall", "setup --remove")]
)
def test_an_unknown_command_is_answered_with_the_one_that_was_meant(cli, typed, meant):
    assert f"Did you mean '{meant}'?" in cli.error(typed)


def test_text_without_quotes_is_answered_with_the_cure(cli):
    assert "Put quotes around" in cli.error("remember", "ship", "on", "Tuesdays")


@pytest.mark.parametrize("group", ["task", "session", "workspace"])
def test_a_group_alone_lists_what_it_has(cli, group):
    cli("task", "new", "CSV export")
    cli("context", "hello", "--session", "monday")
    assert cli.json(group) == cli.json(group, "list") != []
