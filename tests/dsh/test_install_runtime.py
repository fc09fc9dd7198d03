"""The plugin's first start: finding Starkeep, or building a place for it."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from tests.dsh.core_host import ROOT, Host, all_ended, command_and_environment, running, until
from tests.dsh.harness import Dsh, MockModel, seen
from tests.system.marks import posix_only

MANIFEST = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))
VERSION = metadata.version("starkeep")
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}


@pytest.fixture
def shipped(tmp_path):
    """The files that the plugin's package holds, away from the checkout."""
    folder = tmp_path / "插件 folder"
    (folder / "dashboard").mkdir(parents=True)
    for name in ["package.json", *MANIFEST["files"]]:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name)
        elif not name.startswith("!"):
            shutil.copy(ROOT / name, folder / name)
    return folder


@pytest.fixture
def strangers(tmp_path):
    """A PATH whose Python has someone else's package, of our name and our version."""
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "starkeep").mkdir()
    (packages / "starkeep/__init__.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (packages / f"starkeep-{VERSION}.dist-info").mkdir()
    about = f"Name: starkeep\nVersion: {VERSION}\n"
    (packages / f"starkeep-{VERSION}.dist-info/METADATA").write_text(about)
    yield {"PATH": str(venv / "bin")}
    assert not (tmp_path / "ran").exists()


def runtimes(tmp_path):
    return sorted(path for path in (tmp_path / "home/runtime").iterdir() if path.is_dir())


def test_the_plugin_and_the_package_have_one_version():
    assert MANIFEST["version"] == VERSION
    assert not {"scripts", "dependencies", "peerDependencies", "engines"} & set(MANIFEST)


@posix_only
def test_an_installed_starkeep_is_found_past_a_placeholder_and_a_stranger(tmp_path, strangers):
    placeholder = tmp_path / "python3.13"
    placeholder.write_text("#!/bin/sh\nexit 49\n")
    placeholder.chmod(0o755)
    path = os.pathsep.join([str(tmp_path), strangers["PATH"], str(Path(sys.executable).parent)])
    with Host(pythonCommand="", env={"PATH": path}) as host:
        assert host("ready") == {"state": "ready"}
        assert not (tmp_path / "home/runtime").exists()


@posix_only
def test_another_version_is_not_used_and_a_failed_install_says_why(tmp_path, shipped):
    (shipped / "package.json").write_text(json.dumps(MANIFEST | {"version": "99.0.0"}))
    old, recent = (tmp_path / "home/runtime" / (digit * 12) for digit in "01")
    for runtime in (old, recent):
        runtime.mkdir(parents=True)
        (runtime / "ready").touch()
    os.utime(old / "ready", (0, 0))
    with Host(folder=shipped, env=OFFLINE) as host:
        status = host("ready")
        assert status["code"] == "install_failed"
        assert "hatchling" in status["detail"]
        assert host.children() == []
    assert list(tmp_path.glob("home/runtime/*/ready")) == [recent / "ready"]
    assert not old.exists()


@posix_only
def test_a_killed_install_leaves_no_process_and_two_hosts_then_share_one_build(
    tmp_path, shipped, strangers, shop
):
    first_start = {"folder": shipped, "pythonCommand": "", "env": strangers}
    with Host(**first_start) as killed:
        until(lambda: killed("status").get("code") == "packages")
        assert killed("request", "admin", "stats", {}) == {"refused": "unavailable"}
        installers = killed.children()
        assert len(installers) > 1
        killed.process.kill()
    until(lambda: all_ended(installers))
    [runtime] = runtimes(tmp_path)
    assert not (runtime / "ready").exists()

    with MockModel() as model, Dsh(tmp_path, model) as dsh:
        dsh.env |= strangers
        dsh.link(shipped)
        dsh.start(tmp_path / "shop")
        until(lambda: running(" pip install "))
        assert dsh.chat().run("Remember: refunds are stored in cents") == "completed"
        with Host(**first_start) as other:
            assert other("ready") == {"state": "ready"}
            assert "packages" not in [status.get("code") for status in other("statuses")]
            assert str(runtime) in command_and_environment(*other.children())
        until(lambda: "in cents" in seen(dsh.chat().say("How are refunds stored?")))

    with Host(**first_start | {"env": {"PATH": ""} | OFFLINE}) as later:
        later("ready")
        assert later("statuses") == [{"state": "ready"}]

    (shipped / "src/starkeep/added.py").touch()
    with Host(**first_start) as upgraded:
        until(lambda: len(runtimes(tmp_path)) == 2)
        assert upgraded("status")["state"] == "installing"
    assert (runtime / "ready").exists()
