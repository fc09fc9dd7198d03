import pytest

from starkeep import Message
from starkeep.domain.errors import InvalidInputError
from starkeep.store import states
from tests.support import chat, texts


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


def test_what_was_said_behind_a_fence_stays_with_its_renamed_session(shop, blog):
    shop.record(chat("s1", "hello from the shop"))
    blog.record(chat("s1", "puffins dive"))
    blog.session("s1").holds(["r_unknown"])
    blog.record([Message("later", "s1", "user", "walruses eat clams")])
    renamed = f"s1@{blog.id}"
    shop.absorb(blog)
    assert texts(shop.search("puffins")) == ["puffins dive"]
    assert shop.search("walruses") == shop.search("walruses", session="s1") == []
    assert texts(shop.search("walruses", session=renamed)) == ["walruses eat clams"]


def test_merged_shelves_are_indexed_whole_even_after_erasing(keep, shop, blog):
    for place, animal in ((shop, "otter"), (blog, "heron")):
        place.record(chat(animal, *(f"the {animal} number {n} swims" for n in range(300))))
    blog.record(chat("long", "Plumwhistle papers pile up. " * 200))
    keep.erase_text("plumwhistle papers pile up.")
    shop.absorb(blog)
    blog.record(chat("after", "a late kingfisher"))
    queries = ("otter 7", "heron 299", "kingfisher")
    before = [texts(shop.search(query)) for query in queries]
    assert [found[0].split()[-2] for found in before] == ["7", "299", "late"]
    keep.reindex()
    assert [texts(shop.search(query)) for query in queries] == before
    assert keep.problems() == []


def test_a_workspace_needs_a_path(keep):
    with pytest.raises(InvalidInputError):
        keep.workspace(None)
