import shutil
import subprocess

import pytest

from starkeep.domain.errors import InvalidInputError
from tests.support import chat, texts

FACT = "Migrations run through make migrate"
URL = "https://git.example/acme/shop.git"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = ["git", *identity, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def repository(folder, remote=""):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


@pytest.fixture
def knows(keep):
    return lambda folder: texts(keep.workspace(folder).search("migrations")) == [FACT]


@pytest.fixture(params=["", URL], ids=["no remote", "a remote"])
def project(request, keep, tmp_path):
    folder = repository(tmp_path / "项目 shop", request.param)
    keep.workspace(folder).remember(FACT)
    return folder


def test_what_a_removed_worktree_learnt_stays(keep, tmp_path, knows):
    main = repository(tmp_path / "main")
    git(main, "worktree", "add", tmp_path / "one")
    keep.workspace(tmp_path / "one").remember(FACT)
    git(main, "worktree", "remove", tmp_path / "one")
    git(main, "worktree", "add", tmp_path / "two")
    assert knows(main)
    assert knows(tmp_path / "two")
    assert git(main, "status", "--porcelain", "--ignored") == ""


def test_folders_of_one_name_are_not_one_project(keep, tmp_path, knows):
    north, south = (repository(tmp_path / side / "api") for side in ("north", "south"))
    (north / "src" / "db").mkdir(parents=True)
    keep.workspace(north / "src" / "db").remember(FACT)
    keep.workspace(south).record(chat("monday", "Remember that we use DuckDB"))
    assert [knows(f) for f in (north, north / "src", south, tmp_path)] == [True, True, False, False]
    assert keep.workspace(north).search("DuckDB") == []
    assert keep.workspace(south / "src").search("DuckDB")


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("git@git.example:acme/shop.git", True),
        ("ssh://git@git.example:2222/Acme/shop", True),
        ("https://me:word@git.example/acme/shop/", True),
        ("https://git.example/other/shop.git", False),
    ],
)
def test_clones_are_known_by_their_remote(keep, tmp_path, knows, url, same):
    keep.workspace(repository(tmp_path / "one", URL)).remember(FACT)
    assert knows(repository(tmp_path / "two", url)) == same


@pytest.mark.parametrize("as_url", [False, True])
def test_a_local_clone_shares_and_outlives_its_source(keep, project, tmp_path, knows, as_url):
    git(tmp_path, "clone", project.as_uri() if as_url else project, "clone")
    assert knows(tmp_path / "clone")
    keep.workspace(tmp_path / "clone").remember("Builds run at night")
    project.rename(tmp_path / "elsewhere")
    assert knows(tmp_path / "clone")


def test_clones_of_a_bare_repository_share(keep, tmp_path, knows):
    git(tmp_path, "init", "--bare", "shop.git")
    for name in ("one", "two"):
        git(tmp_path, "clone", "shop.git", name)
    keep.workspace(tmp_path / "one").remember(FACT)
    assert knows(tmp_path / "two")


def test_a_moved_repository_keeps_its_memory_and_leaves_none_behind(keep, project, tmp_path, knows):
    moved = project.rename(tmp_path / "moved")
    assert knows(moved)
    assert not knows(repository(project))
    keep.workspace(project).remember("Builds run at night")
    keep.workspace(moved).remember("Tests need Docker")
    assert (knows(moved), knows(project)) == (True, False)
    assert {home.path for home in keep.workspaces()} == {str(moved), str(project)}


def test_a_repository_restored_from_a_backup_is_the_same(project, tmp_path, knows):
    shutil.copytree(project.rename(tmp_path / "backup"), project)
    assert knows(project)


def test_a_project_is_followed_from_plain_folder_to_renamed_remote(keep, shop, tmp_path, knows):
    folder = tmp_path / "shop"
    shop.remember(FACT)
    for number, step in enumerate(
        [
            ["init"],
            ["remote", "add", "origin", URL],
            ["remote", "rename", "origin", "upstream"],
            ["remote", "set-url", "upstream", "git@git.example:acme/store.git"],
        ]
    ):
        git(folder, *step)
        assert knows(folder), step
        keep.workspace(folder).remember(f"Step{number} is done")
    assert knows(repository(tmp_path / "clone", "https://git.example/acme/store"))


def test_dotfiles_do_not_make_one_project_of_the_home_folder(keep, tmp_path, knows):
    user = repository(tmp_path / "user", URL)
    keep.workspace("~/notes").remember(FACT)
    assert [knows(f) for f in (user / "notes", user / "taxes", user)] == [True, False, False]


def test_a_name_is_only_a_label(keep, shop, blog):
    shop.remember(FACT)
    shop.rename("blog")
    assert shop.stored().name == "blog"
    assert blog.search("migrations") == []


def test_a_moved_folder_can_be_attached_unless_it_has_a_workspace(shop, blog, tmp_path, knows):
    shop.remember(FACT)
    blog.remember("Posts are in Markdown")
    (tmp_path / "moved").mkdir()
    shop.attach(str(tmp_path / "moved"))
    assert knows(tmp_path / "moved")
    with pytest.raises(InvalidInputError, match="Merge"):
        shop.attach(blog.path)


def test_merging_keeps_everything_of_both(keep, shop, blog, knows):
    shop.record(chat("monday", "penguins waddle"))
    blog.record(chat("monday", "puffins dive"))
    blog.remember(FACT)
    shop.absorb(blog)
    assert [home.id for home in keep.workspaces()] == [shop.id] == [blog.id]
    assert knows(shop.path)
    assert texts(shop.search("puffins")) == ["puffins dive"]
    assert texts(blog.search("penguins")) == ["penguins waddle"]
    assert keep.problems() == []


def test_a_sealed_workspace_shares_nothing_either_way(shop, blog, knows):
    shop.remember(FACT, scope="global")
    blog.remember("Posts are in Markdown", scope="global")
    shop.seal()
    assert knows(shop.path)
    assert blog.search("migrations", everywhere=True) == []
    assert shop.search("markdown") == []
    with pytest.raises(InvalidInputError, match="sealed"):
        blog.absorb(shop)
    shop.seal(False)
    assert shop.search("markdown")
    assert not knows(blog.path)
