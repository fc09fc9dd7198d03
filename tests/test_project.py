"""What ships, and what the docs promise."""

import re
import subprocess
import sys
import tomllib
from dataclasses import fields
from importlib.metadata import version
from importlib.util import find_spec

import pytest

from starkeep.domain.policy import RANGES, Policy
from starkeep.domain.weights import Weights
from tests.manual import DOCS, EXAMPLE, READMES, ROOT, each, read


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
def test_every_make_target_and_variable_exists(page):
    named = re.findall(r"(?:^|`)make ([a-z-]+)(?=`|$| +[#A-Z])", read(page), re.M)
    assert set(named) <= set(re.findall(r"^([a-z-]+):", read("Makefile"), re.M))
    given = re.findall(r" ([A-Z]+)=", "".join(re.findall(r"(?:^|`)make [^`\n]*", read(page), re.M)))
    assert set(given) <= set(re.findall(r"\$\(([A-Z]+)\)", read("Makefile")))


@each(READMES + DOCS)
def test_every_file_and_module_that_is_named_exists(page):
    text = read(page)
    in_project = (
        r"(?<![\w./~-])((?:\.github|benchmarks|dashboard|plugin|scripts|src|tests)/[\w./-]*)"
    )
    paths = [ROOT / name.rstrip(".") for name in re.findall(in_project, text)]
    paths += [
        ROOT / "src/starkeep" / name
        for name in re.findall(r"`(\w+/\w+\.py)`", text)
        if not re.match(in_project, name)
    ]
    assert [path for path in paths if not path.exists()] == []
    assert [name for name in re.findall(r"python -m ([\w.]+)", text) if not find_spec(name)] == []


def test_the_extras_that_are_named_are_those_that_exist():
    named = re.findall(r'pip install "\.\[([\w,]+)\]"', "".join(map(read, READMES + DOCS)))
    extras = tomllib.loads(read("pyproject.toml"))["project"]["optional-dependencies"]
    assert set(",".join(named).split(",")) == extras.keys()


def test_the_changelog_opens_with_the_installed_version():
    assert re.findall(r"^## (.+)", read("CHANGELOG.md"), re.M)[0] == version("starkeep")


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
