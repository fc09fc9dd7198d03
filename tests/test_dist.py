"""What `make dist` builds."""

import json
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from importlib.metadata import version
from zipfile import ZipFile

from tests.manual import ROOT, read

PAGE = "starkeep/server/static/index.html"


def test_a_release_holds_the_wheel_the_plugin_and_their_sums(tmp_path):
    source, dist = tmp_path / "source", tmp_path / "dist"
    shipped = [name for name in json.loads(read("package.json"))["files"] if name[0] != "!"]
    for name in [*shipped, "package.json", ".gitignore", "scripts/build_dist.py"]:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / name).is_dir():
            left_out = shutil.ignore_patterns("static", "__pycache__")
            shutil.copytree(ROOT / name, source / name, ignore=left_out)
        else:
            shutil.copy(ROOT / name, source / name)
    command = [sys.executable, source / "scripts/build_dist.py", dist]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, "not built" in refused.stderr, dist.exists()) == (1, True, False)

    for file in (
        source / "src" / PAGE,
        source / "plugin/__pycache__/a.pyc",
        dist / "starkeep-0.0.1.tgz",
    ):
        file.parent.mkdir()
        file.write_text("<p>")
    subprocess.run(command, check=True)

    name = f"starkeep-{version('starkeep')}"
    built = wheel, plugin = dist / f"{name}-py3-none-any.whl", dist / f"{name}.tgz"
    assert set(dist.iterdir()) == {*built, dist / "SHA256SUMS"}
    sums = [f"{sha256(file.read_bytes()).hexdigest()}  {file.name}" for file in built]
    assert read(dist / "SHA256SUMS").splitlines() == sums
    with ZipFile(wheel) as zipped, tarfile.open(plugin) as packed:
        in_wheel, in_plugin = set(zipped.namelist()), set(packed.getnames())
    linked = ("package.json", "cordis.patch.yml", "plugin/index.js")
    assert {PAGE, *(f"starkeep/dsh_plugin/{file}" for file in linked)} <= in_wheel
    assert {f"package/{file}" for file in (*linked, "pyproject.toml", f"src/{PAGE}")} <= in_plugin
    assert [file for file in in_wheel | in_plugin if file.endswith(".pyc")] == []
