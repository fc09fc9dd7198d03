"""What ships, and what the docs promise."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_run(name, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.S)
    assert examples
    script = tmp_path / "example.py"
    script.write_text("\n".join(examples), encoding="utf-8")
    subprocess.run([sys.executable, script], check=True, cwd=tmp_path)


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
