"""One workspace however its folder is spelled, and what else differs in naming things."""

import json
import os
import sys
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

from starkeep import Keep
from starkeep.cli.wording import shell_word
from starkeep.domain import clock
from starkeep.hosts import doctor
from starkeep.memory.places import locate, locate_logged
from starkeep.system import paths


def checkout(folder, url):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main")
    (folder / ".git/config").write_text(f'[remote "origin"]\n\turl = {url}\n')
    return folder


def test_every_spelling_that_the_disk_accepts_finds_the_same_workspace(keep, tmp_path):
    (folder := tmp_path / "Café shop").mkdir()
    keep.workspace(folder).remember("Refunds are stored in cents")
    spellings = [f"{folder}{os.sep}", folder / ".." / folder.name, folder.as_posix()]
    spellings += [tmp_path / "CAFÉ SHOP", unicodedata.normalize("NFD", str(folder))]
    spellings += [f"\\\\?\\{folder}"]

    for spelling in filter(os.path.isdir, spellings):
        assert keep.workspace(spelling).id == keep.workspace(folder).id, spelling


@pytest.mark.parametrize(
    ("logged", "plain"),
    [(r"\\?\Q:\gone\shop", r"Q:\gone\shop"), (r"\\?\Volume{1}\shop", r"\\?\Volume{1}\shop")],
)
def test_a_logged_folder_loses_the_prefix_of_a_long_path(logged, plain):
    assert locate_logged(logged, "").path == plain


def test_a_share_loses_it_too():
    assert paths.without_prefix(r"\\?\UNC\files\shop") == r"\\files\shop"


@pytest.mark.parametrize(
    "url", [r"\\\\Files\\git\\shop.git", "//files/git/shop", "file://files/git/shop.git"]
)
def test_a_remote_on_a_share_is_known_by_its_name_alone(tmp_path, url):
    assert locate(checkout(tmp_path / "clone", url)).remote == "remote:files/git/shop"


def test_a_log_at_any_depth_is_imported(keep, shop, tmp_path):
    log = paths.openable(tmp_path.joinpath("logs", *["d" * 100] * 3, "s.jsonl"))
    log.parent.mkdir(parents=True)
    record = {"type": "user", "uuid": "u", "parentUuid": None, "sessionId": "s", "cwd": shop.path}
    record |= {"timestamp": "2026-10-01T10:00:00Z", "message": {"content": "Refunds are in cents"}}
    log.write_text(json.dumps(record) + "\n")
    keep.import_files(tmp_path / "logs")

    assert [hit.text for hit in shop.search("refunds")] == ["Refunds are in cents"]


def test_a_program_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in ("project", "programs"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).touch(mode=0o755)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", str(tmp_path / "programs")]))

    assert paths.program("git") == str(tmp_path / "programs" / name)
    assert paths.program("codex") == ""


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("monday", "monday"),
        (r"C:\记忆\it's", r'''"C:\记忆\it's"'''),
        ("$(whoami) it's", "'$(whoami) it''s'"),
        ('a" & calc', """'a" & calc'"""),
    ],
)
def test_a_suggested_command_keeps_its_words_on_windows(text, typed):
    assert shell_word(text, "win32") == typed


def test_the_doctor_warns_of_a_home_that_a_cloud_copies(tmp_path, monkeypatch):
    monkeypatch.setenv("OneDrive", str(tmp_path / "cloud"))
    for name, is_synced in (("cloud/home", True), ("cloudless", False)):
        Keep.open(tmp_path / name).close()
        codes = [finding.code for finding in doctor.examine(tmp_path / name).findings]
        assert ("home_synced" in codes) == is_synced


@pytest.mark.parametrize("day", ["1969-07-20", "1970-01-01", "3500-01-01"])
def test_a_local_time_may_lie_in_any_year(day):
    assert clock.moment(day).date().isoformat() == day
    instant = datetime.fromisoformat(day).replace(tzinfo=UTC)
    assert clock.local(instant) == instant


def test_moments_keep_their_order_while_the_clock_stands_still(monkeypatch):
    now = [datetime.now() + timedelta(days=1)]
    monkeypatch.setattr(clock, "datetime", type("Still", (datetime,), {"now": lambda: now[0]}))
    first, second, third = (clock.moment() for _ in range(3))
    assert first < second < third < first + timedelta(milliseconds=1)

    now[0] -= timedelta(seconds=1)
    assert clock.moment() == now[0].astimezone()
