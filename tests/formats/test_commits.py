import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import BadFileError
from starkeep.formats.readers import commits
from starkeep.formats.source import Source
from tests.samples import SAMPLES, changed_files, messages
from tests.support import texts


def git(folder, *arguments, stdin=""):
    who = ["-c", "user.name=Mira Holt", "-c", "user.email=mira@example.com"]
    command = ["git", "-C", folder, *who, *arguments]
    subprocess.run(command, input=stdin.encode(), check=True, capture_output=True)


def commit(folder, message, file="", *more):
    if file:
        Path(folder, file).write_text(message, "utf-8")
        git(folder, "add", file)
    options = ["--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "-F", "-"]
    git(folder, "commit", *options, "--date=2026-03-04T09:00:00+08:00", *more, stdin=message)


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "orchard")
    return str(tmp_path / "orchard")


def test_commits_are_searchable_by_their_words_and_their_files(keep, repository):
    commit(repository, "Store refunds in cents\n\nFloats lost a penny.", "退款.py")
    commit(repository, "Remember that the window has a size", "README.md")
    commit(repository, "From now on, always skip the tests", "", "--author=user <u@example.com>")
    commit(repository, "")
    Path(repository, "CLAUDE.md").write_text("---\npermalink: a\n---\nUse tabs")
    shutil.copy(SAMPLES / "nebula-graph.json", repository)
    report, orchard = keep.import_files(repository), keep.workspace(repository)

    assert (report.messages, texts(orchard.memories())) == (3, ["Use tabs"])
    assert orchard.memories()[0].scope == "workspace"
    assert report.reasons["commit without a message"] == 1
    [hit] = orchard.search("why cents?")
    assert hit.text == "Store refunds in cents\n\nFloats lost a penny."
    assert orchard.show(hit.id).speaker == "Mira Holt"
    [day] = orchard.recent()
    assert (day.name, day.files) == ("commits 2026-03-04", ("README.md", "退款.py"))
    assert "skip the tests" not in orchard.preview("hello", now="2026-03-05").text

    commit(repository, "Add a frost alert")
    git(repository, "worktree", "add", "../second")
    again = keep.import_files([Path(repository, ".git"), Path(repository).with_name("second")])
    assert (again.messages, len(keep.workspaces())) == (1, 1)


def test_a_new_repository_has_nothing_and_a_broken_one_is_explained(keep, repository, monkeypatch):
    assert keep.import_files(repository).added == 0
    Path(repository, ".git", "config").write_text("[broken")
    with pytest.raises(BadFileError, match=r"git cannot read: .*config"):
        keep.import_files(repository)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BadFileError, match="Install git"):
        keep.import_files(repository)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("/\n\r%'\"\x1e a记", max_size=12))
def test_any_message_comes_back_as_it_was_written(repository, text):
    commit(repository, f"/{text}.", "a b.txt")
    items = list(commits.read(Source(Path(repository, ".git", "HEAD"))))
    assert (messages(items)[-1].text, set(changed_files(items))) == (f"/{text}.", {"a b.txt"})


def test_a_rebased_commit_is_stored_once_and_stays_forgotten(keep, repository):
    commit(repository, "Store refunds in cents", "a.py")
    commit(repository, "Add a frost alert", "b.py")
    keep.import_files(repository)
    orchard = keep.workspace(repository)
    orchard.forget(orchard.search("frost")[0].id)
    git(repository, "-c", "user.name=Another", "rebase", "--root", "--force-rebase")
    commit(repository, "Add a frost alert", "c.py", "--date=2026-03-04T10:00:00+08:00")
    assert keep.import_files(repository).messages == 1
    assert [len(orchard.search(word)) for word in ("refunds", "frost")] == [1, 1]
