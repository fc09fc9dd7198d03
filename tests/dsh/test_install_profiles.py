"""What `starkeep setup dsh` does to DSH's profiles."""

import json
import os
import sys

import pytest

from starkeep.domain.errors import BadFileError, NotFoundError
from starkeep.hosts import setup_dsh
from tests.dsh.core_host import ROOT, Host

ORIGINAL = (
    '{\r\n\t"note": "我的", "dependencies": {"other": "1.0.0"},\r\n'
    '\t"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "other"]}}}'
)


@pytest.fixture
def dsh(tmp_path, monkeypatch):
    home = tmp_path / "测试 user" / ".dsh"
    monkeypatch.setenv("DSH_HOME", str(home))
    for profile in ("desktop", "web"):
        (home / "profiles" / profile).mkdir(parents=True)
        (home / "profiles" / profile / "package.json").write_bytes(ORIGINAL.encode())
    return home


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def manifest(dsh, profile):
    return json.loads((dsh / "profiles" / profile / "package.json").read_bytes())


def edit(dsh, profile, **dependencies):
    edited = manifest(dsh, profile)
    edited["dependencies"] |= dependencies
    (dsh / "profiles" / profile / "package.json").write_text(json.dumps(edited))


def test_setup_twice_adds_once_and_removal_restores_every_byte(dsh, tmp_path):
    before = contents(dsh)
    assert not setup_dsh.is_connected()
    assert setup_dsh.planned(False, tmp_path)
    assert contents(dsh) == before
    for _ in range(2):
        setup_dsh.apply(False, tmp_path)
        assert setup_dsh.planned(False, tmp_path) == setup_dsh.problems() == []
    for profile in ("desktop", "web"):
        assert manifest(dsh, profile)["dsh"]["profile"]["bundles"][1:] == ["other", "starkeep"]
    setup_dsh.apply(True, tmp_path)
    assert contents(dsh) == before
    assert setup_dsh.planned(True, tmp_path) == []


def test_removal_keeps_later_changes_and_a_copy_that_the_user_added(dsh, tmp_path):
    edit(dsh, "web", starkeep="file:theirs.tgz")
    theirs = contents(dsh / "profiles/web")
    setup_dsh.apply(False, tmp_path)
    edit(dsh, "desktop", later="2.0.0")
    setup_dsh.apply(True, tmp_path)
    assert contents(dsh / "profiles/web") == theirs
    expected = json.loads(ORIGINAL) | {"dependencies": {"other": "1.0.0", "later": "2.0.0"}}
    assert manifest(dsh, "desktop") == expected


def test_a_profile_without_it_is_a_problem_only_after_the_setup(dsh, tmp_path):
    setup_dsh.apply(False, tmp_path)
    (dsh / "profiles/web/package.json").write_text(json.dumps(json.loads(ORIGINAL)))
    assert len(setup_dsh.problems()) == 1
    (dsh / "starkeep.json").unlink()
    assert setup_dsh.is_connected()
    assert setup_dsh.problems() == []


def test_a_lost_link_is_reported_and_repaired(dsh, tmp_path):
    setup_dsh.apply(False, tmp_path)
    link = dsh / "profiles/web/node_modules/starkeep"
    link.unlink()
    link.symlink_to(tmp_path / "gone")
    [problem] = setup_dsh.problems()
    assert "web" in problem
    setup_dsh.apply(False, tmp_path)
    assert link.resolve() == ROOT


@pytest.mark.parametrize("remove", [False, True])
@pytest.mark.parametrize("broken", [b'{"dsh": ', b"[]", b'{"dsh": {"profile": 1}}', b"\xff"])
def test_a_broken_profile_is_refused_before_anything_changes(dsh, tmp_path, broken, remove):
    if remove:
        setup_dsh.apply(False, tmp_path)
    (dsh / "profiles/web/package.json").write_bytes(broken)
    before = contents(dsh)
    with pytest.raises(BadFileError, match=r"web.package\.json"):
        setup_dsh.apply(remove, tmp_path)
    assert contents(dsh) == before
    with pytest.raises(BadFileError):
        setup_dsh.problems()


def test_a_read_only_profile_is_refused_before_anything_changes(dsh, tmp_path, monkeypatch):
    locked, before = (dsh / "profiles/web/package.json").resolve(), contents(dsh)
    # No mode stops an administrator, as whom tests may run.
    monkeypatch.setattr(os, "access", lambda path, _: path != locked)
    with pytest.raises(BadFileError, match="read-only"):
        setup_dsh.apply(False, tmp_path)
    assert contents(dsh) == before


@pytest.mark.parametrize("sets_up_again", [False, True])
def test_an_installed_packages_link_is_removed_after_the_record_is_lost(
    dsh, tmp_path, monkeypatch, sets_up_again
):
    installed = tmp_path.resolve() / "site-packages" / "starkeep" / "dsh_plugin"
    installed.mkdir(parents=True)
    monkeypatch.setattr(setup_dsh, "_plugin_folder", lambda: installed)
    setup_dsh.apply(False, tmp_path)
    (dsh / "starkeep.json").unlink()
    if sets_up_again:
        setup_dsh.apply(False, tmp_path)
    setup_dsh.apply(True, tmp_path)
    assert manifest(dsh, "web") == json.loads(ORIGINAL)
    assert not list(dsh.rglob("starkeep*"))


def test_without_a_profile_it_asks_to_start_dsh(tmp_path):
    assert not setup_dsh.is_installed()
    with pytest.raises(NotFoundError, match="Start DSH once"):
        setup_dsh.apply(False, tmp_path)


def test_the_plugin_uses_the_python_and_the_home_of_the_setup(dsh, tmp_path):
    setup_dsh.apply(False, tmp_path / "chosen")
    bare = {"DSH_HOME": str(dsh), "PATH": "", "STARKEEP_HOME": ""}
    with Host(pythonCommand="", env=bare) as host:
        assert host("ready") == {"state": "ready"}
    assert (tmp_path / "chosen/server/tokens.json").exists()
    assert json.loads((dsh / "starkeep.json").read_bytes())["python"] == sys.executable
