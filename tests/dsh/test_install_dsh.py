"""Every way to install the plugin, on the real DSH and away from the checkout."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.dsh.core_host import (
    ROOT,
    all_ended,
    command_and_environment,
    descendants,
    running,
    until,
)
from tests.dsh.harness import Dsh, MockModel, seen
from tests.system.marks import posix_only

TOOLS = ROOT / "tools/node_modules/.bin"
FACT = "Refunds are stored in cents"


@pytest.fixture
def dsh(tmp_path):
    with MockModel() as model, Dsh(tmp_path, model) as opened:
        folders = [Path(sys.executable).parent, TOOLS, os.environ["PATH"]]
        opened.env["PATH"] = os.pathsep.join(map(str, folders))
        yield opened


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    command = ["npm", "pack", "--silent", "--no-update-notifier", "--pack-destination", folder]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"HOME": str(folder)}, check=True)
    return next(folder.glob("*.tgz"))


def unpacked(tarball, tmp_path):
    subprocess.run(["tar", "xf", tarball], cwd=tmp_path, check=True)
    return (tmp_path / "package").rename(tmp_path / "插件 folder")


def as_repository(tarball, tmp_path):
    folder = unpacked(tarball, tmp_path).rename(tmp_path / "repository")
    shutil.copy(ROOT / ".gitignore", folder)
    git = ["git", "-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


def assert_it_recalls(dsh, shop, tmp_path):
    shop.remember(FACT)
    dsh.start(tmp_path / "shop")
    assert_it_recalls_in_a_new_window(dsh)


def assert_it_recalls_in_a_new_window(dsh):
    """On a busy machine a turn can miss the default deadline."""
    until(lambda: FACT in seen(dsh.chat().say("How are refunds stored?")))


@pytest.mark.parametrize(
    "source",
    [unpacked, lambda tarball, _: f"file:{tarball}", as_repository],
    ids=["folder", "tgz", "git"],
)
@posix_only
def test_dsh_installs_it_with_all_that_a_first_start_needs(dsh, shop, tmp_path, tarball, source):
    dsh.cli("plugin", "--profile", "sdk", "add", str(source(tarball, tmp_path)))
    installed = dsh.folder / "node_modules/starkeep"
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE", "src/starkeep/__main__.py"):
        assert (installed / name).is_file()
    assert (installed / "dashboard/package-lock.json").is_file()
    assert not (installed / "dashboard/node_modules").exists()
    assert not list(installed.rglob("*.pyc"))
    assert_it_recalls(dsh, shop, tmp_path)


@posix_only
def test_setup_from_a_wheel_needs_no_pnpm_and_outlasts_it(dsh, shop, tmp_path, tarball):
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path]
    subprocess.run([*pip, unpacked(tarball, tmp_path)], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "测试 site")
    assert (tmp_path / "测试 site/starkeep/server/static/index.html").is_file()
    dsh.cli("--profile", "sdk", "--dump-config")
    bare = dsh.env | {"PATH": "", "PYTHONPATH": str(tmp_path / "测试 site")}
    setup = [sys.executable, "-m", "starkeep", "setup", "dsh", "--yes"]
    subprocess.run(setup, env=bare, check=True)
    dsh.cli("plugin", "--profile", "sdk", "install", "--no-frozen-lockfile")
    linked = (dsh.folder / "node_modules/starkeep").resolve()
    assert linked == tmp_path / "测试 site/starkeep/dsh_plugin"
    dsh.env["PATH"] = ""
    assert_it_recalls(dsh, shop, tmp_path)


@posix_only
def test_two_windows_share_one_core_which_ends_when_dsh_is_killed(dsh, shop, tmp_path):
    dsh.link()
    assert_it_recalls(dsh, shop, tmp_path)
    assert_it_recalls_in_a_new_window(dsh)
    [core] = running(" serve ")
    assert "DEEPSEEK" not in command_and_environment(core)
    assert (tmp_path / "home/server/tokens.json").stat().st_mode & 0o777 == 0o600
    [host] = [pid for pid in descendants(os.getpid()) if core in descendants(pid)][-1:]
    os.kill(host, signal.SIGKILL)
    until(lambda: all_ended([core]))
    assert shop.remember("Invoices go out on Fridays")


@posix_only
def test_chat_works_when_python_is_missing(dsh):
    dsh.link()
    dsh.env["PATH"] = ""
    assert dsh.start().chat().run("Hello") == "completed"
    assert running(" serve ") == []
