import pytest

from starkeep.domain.errors import InvalidInputError
from starkeep.store import states
from tests.support import chat


def test_a_renamed_session_keeps_its_memories_and_forks(keep, shop, blog):
    shop.record(chat("s1", "hello from the shop"))
    blog.record(chat("s1", "hello from the blog"))
    blog.remember("Drafts live in the attic", scope="session", targets=["s1"])
    blog.session("s1").fork("child")
    renamed = f"s1@{blog.id}"
    shop.absorb(blog)
    assert not shop.search("attic", session="s1")
    assert shop.search("attic", session=renamed)
    assert states.get(keep.library.db, shop.id, "child").state.parent == renamed


def test_a_workspace_needs_a_path(keep):
    with pytest.raises(InvalidInputError):
        keep.workspace(None)
