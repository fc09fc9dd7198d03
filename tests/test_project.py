"""What ships, and what the docs promise."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from zipfile import ZipFile

import pytest

from starkeep import Keep
from starkeep.domain.policy import RANGES, Policy
from starkeep.domain.weights import Weights
from tests.hosts.setup_machine import Machine
from tests.samples import SAMPLES, memory_framework
from tests.support import chat

ROOT = Path(__file__).parents[1]
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
DOCS = sorted((ROOT / "docs").glob("*.md"))
EXAMPLE = re.compile(r"^(<!-- not run(?:: (.*))? -->\n)?```(sh|python)\n((?s:.*?))^```", re.M)
# Words, one to a line, of a command that would wait or leave the test's folder. It must be marked.
UNRUNNABLE = re.compile(r"://|\n/|^starkeep\n(ui|serve|mcp|hook|move|embeddings\non)")


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def in_source(pattern):
    files = [*(ROOT / "src").rglob("*.py"), *(ROOT / "plugin").glob("*.js")]
    return {found for file in files for found in re.findall(pattern, read(file))}


def table_rows(text):
    """The other cells of each row, by each name that its first cell has in backticks."""
    rows = (line.strip("|").split("|") for line in text.splitlines() if line.startswith("| `"))
    return {
        name: [cell.strip(" `") for cell in cells]
        for first, *cells in rows
        for name in re.findall(r"`(\w+)`", first)
    }


def anchors(page):
    headings = re.findall(r"^#+ (.+)", EXAMPLE.sub("", read(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page))


@each(READMES + DOCS)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in links(page):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), (name, anchor)


@each(READMES)
def test_a_readme_leads_to_every_page(page):
    assert set(DOCS) <= {ROOT / name for name, _ in links(page)}


def test_both_readmes_give_the_same_figures():
    english, chinese = (re.findall(r"\| (\d[^|]*)(?= \|)(?<=[\d%s])", read(p)) for p in READMES)
    assert english
    assert english == chinese


@each(READMES + DOCS)
def test_every_make_target_exists(page):
    named = re.findall(r"(?:^|`)make ([a-z-]+)(?=`|$| +[#A-Z])", read(page), re.M)
    assert set(named) <= set(re.findall(r"^([a-z-]+):", read("Makefile"), re.M))


@pytest.fixture
def reader(tmp_path, monkeypatch, capsys):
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


def run_commands(code, machine, left_out):
    """Lines for other programs, such as pip and make, are passed over."""
    task = ""
    for line in code.splitlines():
        command = line.rpartition("&& ")[2]
        if line.startswith(left_out) or not command.startswith("starkeep "):
            continue
        words = shlex.split(re.sub(r"\bt_[0-9a-f]{8}\b", task, command), comments=True)
        assert not UNRUNNABLE.search("\n".join(words)), line
        arguments = [str(Path(word).expanduser()) if word[0] == "~" else word for word in words]
        done = machine.run(*arguments[1:], typed="y\n" * 3)
        assert done.returncode == 0, (line, done.stdout, done.stderr)
        task = task or next(iter(re.findall(r"\bt_\w+", done.stdout)), "")


def examples(page, language):
    """Each one's code, and the beginnings of the lines that are left out."""
    return [
        (code, tuple(only.split(", ")) if only else ())
        for marked, only, kind, code in EXAMPLE.findall(read(page))
        if kind == language and (only or not marked) and (kind == "python" or "starkeep " in code)
    ]


@each([page for page in READMES + DOCS if examples(page, "sh")])
def test_the_commands_run(page, reader):
    for code, left_out in examples(page, "sh"):
        run_commands(code, reader, left_out)


@each([page for page in READMES + DOCS if examples(page, "python")])
def test_the_python_examples_run(page, reader):
    with Keep.open() as keep:
        shop = keep.workspace()
        shop.settings.set_policy(distil=True)
        given = {"keep": keep, "shop": shop, "session": shop.session("sunday")}
        given["ask_a_model"] = lambda *_: '{"memories": []}'
        for code, _ in examples(page, "python"):
            exec(compile(code, page, "exec"), dict(given))


def test_troubleshooting_lists_exactly_the_codes():
    codes = in_source(
        r"""(?:\bcode = |"code": |OVER_BUDGET = |(?:FAULT|NOTE),\s+|\bfault\(\s*"""
        r"""|(?:Hook|Core)Error\(\s*)["'](\w+)["']"""
    )
    codes |= {"index_emptied", "index_damaged", "index_behind"}
    listed = read("docs/troubleshooting.md").partition("## Errors")[2]
    assert table_rows(listed).keys() == codes


@pytest.mark.parametrize("settings", [Policy(), Weights()], ids=["policy", "weights"])
def test_configuration_gives_every_setting_with_its_default_and_range(settings):
    # The plugin has a `distil` of its own.
    page = read("docs/configuration.md").partition("## The DSH plugin")[0]
    rows = table_rows(page)
    for name in {field.name for field in fields(settings)} - {"revision"}:
        default, limits, _ = rows[name]
        value = getattr(settings, name)
        spelt = f"{value:,g}" if type(value) in (int, float) else str(value).lower()
        assert default == ("none" if value == () else spelt), name
        assert name not in RANGES or limits == "{:,}-{:,}".format(*RANGES[name]), name


def test_configuration_lists_every_variable_and_key_of_the_plugin():
    prefixes = {"STARKEEP_EMBEDDING", "STARKEEP_DISTIL"}
    variables = in_source(r"STARKEEP_[A-Z_]+") - prefixes
    endings = {
        "EMBEDDING": re.findall(
            r'(?:VARIABLES\}_|\(")([A-Z]{3,})', read("src/starkeep/embeddings/sources.py")
        ),
        "DISTIL": re.findall(r'"([A-Z_]{3,})"(?=[,)])', read("src/starkeep/hosts/distilling.py")),
    }
    assert all(endings.values())
    variables |= {f"STARKEEP_{kind}_{end}" for kind, ends in endings.items() for end in ends}
    defaults = read("plugin/config.js").partition("}\n")[0]
    keys = set(re.findall(r"^  (\w+):", defaults, re.M))
    assert "coreUrl" in keys
    assert variables | keys <= table_rows(read("docs/configuration.md")).keys()


def test_the_core_loads_no_heavy_library():
    program = (
        "import sys, starkeep\n"
        "with starkeep.Keep.open() as keep:\n"
        "    keep.workspace().remember('Refunds are stored in cents')\n"
        "    assert keep.workspace().session('s').context('add partial refunds').hits\n"
        "print(*sys.modules)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True, text=True
    )
    loaded = set(ran.stdout.split())
    assert "numpy" in loaded
    assert not loaded & {"typer", "rich", "pydantic", "fastapi", "zstandard", "scipy"}
