"""The manual's pages, and running their examples as a reader would."""

import re
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from starkeep import Keep
from tests.hosts.setup_machine import Machine
from tests.samples import SAMPLES, memory_framework
from tests.support import chat

ROOT = Path(__file__).parents[1]
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
DOCS = sorted((ROOT / "docs").glob("*.md"))
EXAMPLE = re.compile(r"^(<!-- not run(?:: (.*))? -->\n)?```(sh|python|sql)\n((?s:.*?))^```", re.M)
# In words, one to a line: a command that would wait, or leave the test's folder or this machine.
UNRUNNABLE = re.compile(r"://(?!(?:\S+@)?127\.0\.0\.1:)|\n/|^starkeep\n(ui|serve|mcp|hook)")


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def readers_machine(tmp_path, monkeypatch, capsys):
    """The machine that the examples assume, standing in ~/code/shop."""
    machine = Machine(tmp_path, monkeypatch, capsys)
    machine.write("code/shop/CLAUDE.md", "- Migrations run through make migrate\n")
    machine.write("code/shop/notes.csv", "text\nInvoices are rounded half-up\n")
    for name, sample in {
        ".codex/sessions/rollout.jsonl": "codex-rollout.jsonl",
        ".dsh/memory-net/graph.json": "nebula-graph.json",
    }.items():
        shutil.copy(SAMPLES / sample, machine.write(name, ""))
    machine.write(".dsh/profiles/web/package.json", {"dsh": {"profile": {"bundles": []}}})
    memory_framework.build(machine.user / ".memory-framework")
    with ZipFile(machine.write("Downloads/chatgpt.zip", ""), "w") as export:
        export.write(SAMPLES / "chatgpt" / "conversations.json", "conversations.json")
    (machine.user / "Sync" / "starkeep").mkdir(parents=True)
    monkeypatch.chdir(machine.user / "code" / "shop")
    with Keep.open() as keep:
        turn = ["Which rounding do invoices use?", ("assistant", "They are rounded half-up.")]
        keep.workspace().record(chat("sunday", *turn))
    return machine


def examples(page, language):
    """Each one's code, without the lines that its mark leaves out."""
    found = []
    for marked, only, kind, code in EXAMPLE.findall(read(page)):
        if kind == language and (only or not marked):
            left_out = tuple(only.split(", ")) if only else ()
            found.append("".join(x for x in code.splitlines(True) if not x.startswith(left_out)))
    return found


def with_stand_ins(code, stand_ins):
    """The test's own addresses and paths, in place of the invented ones."""
    for invented, own in stand_ins.items():
        code = code.replace(invented, str(own))
    return code


def run_commands(code, machine, monkeypatch):
    """Returns what each printed. Lines for other programs, such as pip, are passed over."""
    task, printed = "", []
    for line in code.splitlines():
        command = line.rpartition("&& ")[2]
        if not command.startswith(("starkeep ", "export ")):
            continue
        words = shlex.split(re.sub(r"\bt_[0-9a-f]{8}\b", task, command), comments=True)
        assert not UNRUNNABLE.search("\n".join(words)), line
        if words[0] == "export":
            monkeypatch.setenv(*words[1].split("=", 1))
            continue
        arguments = [str(Path(word).expanduser()) if word[0] == "~" else word for word in words]
        done = machine.run(*arguments[1:], typed="y\n" * 3)
        assert done.returncode == 0, (line, done.stdout, done.stderr)
        task = task or next(iter(re.findall(r"\bt_\w+", done.stdout)), "")
        printed.append(done.stdout)
    return printed


def run_python(page):
    with Keep.open() as keep:
        shop = keep.workspace()
        shop.settings.set_policy(distil=True)
        given = {"keep": keep, "shop": shop, "session": shop.session("sunday")}
        given["ask_a_model"] = lambda *_: '{"memories": []}'
        for code in examples(page, "python"):
            exec(compile(code, page, "exec"), dict(given))
