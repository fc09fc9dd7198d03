import re
from pathlib import Path

import pytest

from starkeep.cli.app import COMMANDS

DOCS = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")
INTRODUCTION, *SECTIONS = DOCS.split("\n## ")


def options(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def test_the_sections_are_the_commands(cli):
    assert sorted(section.split()[0] for section in SECTIONS) == sorted(COMMANDS)
    assert options(cli("--help")) <= options(INTRODUCTION)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_and_subcommand_is_documented(cli, command):
    (section,) = (section for section in SECTIONS if section.split()[0] == command)
    usage = cli(command, "--help")
    for name in re.findall(r"^  ([\w-]+)", usage.partition("Commands:")[2], re.MULTILINE):
        assert f"`{command} {name}" in section
        usage += cli(command, name, "--help")
    assert options(usage) <= options(section) | options(INTRODUCTION)
