import pytest

from starkeep import Keep
from starkeep.domain.errors import InvalidInputError, NotFoundError
from tests.samples.nebula import ids, with_graph
from tests.support import NOW


def test_shared_tags_link_a_new_memory_for_good(keep, shop):
    saved = with_graph(keep, shop).remember("Log rotation", tags=["运维", "备份"], now=NOW)
    with Keep.open(keep.home) as reopened:
        linked = ids(reopened.workspace(shop.path).show(saved.id).neighbours)
    assert {"m_todo02", "m_even01"} <= set(linked)
    assert len(linked) <= 3


def test_forgetting_a_memory_takes_its_links_out(keep, shop):
    assert len(with_graph(keep, shop).show("m_proj01").neighbours) == 3
    shop.forget("m_proj01")
    assert (shop.stats().memories, shop.stats().links) == (11, 3)


def test_a_link_needs_two_real_memories(shop):
    memory = shop.remember("Alerts go by SMS")
    with pytest.raises(InvalidInputError):
        shop.link(memory.id, memory.id)
    with pytest.raises(NotFoundError):
        shop.link(memory.id, "m_nope")


def test_a_pair_has_one_link_with_the_higher_weight(shop):
    one, other = shop.remember("Alerts go by SMS").id, shop.remember("Refunds are in cents").id
    shop.link(one, other, weight=0.9)
    shop.link(other, one, weight=0.2)
    assert [neighbour.weight for neighbour in shop.show(one).neighbours] == [0.9]
    shop.unlink(one, other)
    assert shop.show(one).neighbours == ()
