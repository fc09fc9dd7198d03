from datetime import timedelta

import pytest

from tests.samples.nebula import ids, with_graph
from tests.support import NOW


def test_weight_and_activation_fade_but_a_pin_does_not(keep, shop):
    with_graph(keep, shop)
    assert shop.show("m_pref01", now=NOW).effective_weight == pytest.approx(0.3375)
    assert shop.show("m_rule01", now=NOW).effective_weight == pytest.approx(0.95)
    assert shop.show("m_deci01", now=NOW).activation == pytest.approx(0.225)


def test_only_the_models_search_strengthens_a_memory(shop):
    saved = shop.remember("Invoices are rounded half-up", now=NOW)
    untouched = shop.memories()
    assert shop.search("invoices", now=NOW)
    assert shop.preview("how are invoices rounded?", now=NOW).hits
    assert shop.session("a").context("how are invoices rounded?", now=NOW).hits
    assert shop.memories() == untouched
    shop.search("invoices", now=NOW, reinforce=True)
    [used] = shop.memories()
    assert (used.hits, used.activation, used.strength) == pytest.approx((1, 0.45, 1.12))
    assert used.revision == saved.revision


def test_fading_never_deletes(shop):
    saved = shop.remember("Invoices are rounded half-up", now=NOW)
    assert ids(shop.search("invoices", now=NOW + timedelta(days=9000))) == [saved.id]
