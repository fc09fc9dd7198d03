import pytest

from starkeep.domain.errors import InvalidInputError
from tests.samples.nebula import ids, with_graph
from tests.support import chat


def test_the_oldest_memory_takes_in_the_others(keep, shop):
    with_graph(keep, shop)
    bodies = [shop.show(name).memory.text for name in ("m_todo02", "m_even01")]
    kept = shop.merge("m_even01", "m_todo02")
    assert (kept.id, kept.todo, len(kept.tags)) == ("m_todo02", "done", 2)
    assert kept.text == "\n\n".join(bodies)
    assert (shop.stats().memories, shop.stats().links) == (11, 5)


def test_merging_needs_two_memories_of_one_scope(shop):
    own, shared = shop.remember("Alerts go by SMS"), shop.remember("Tabs", scope="global")
    for group in ([own.id], [own.id, own.id], [own.id, shared.id]):
        with pytest.raises(InvalidInputError):
            shop.merge(*group)


def test_quotes_go_with_the_merged_memory(shop):
    shop.record(chat("a", "Remember that refunds are in cents", "Remember that alerts go by SMS"))
    kept = shop.merge(*ids(shop.memories()))
    assert ids(shop.search("alerts SMS")) == [kept.id]
    shop.forget(kept.id)
    assert shop.search("alerts refunds") == []
