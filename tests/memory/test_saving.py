import pytest

from starkeep.domain.errors import InvalidInputError, RevisionConflictError
from tests.samples.nebula import with_graph
from tests.support import NOW


def test_the_same_title_makes_a_revision(keep, shop):
    saved = with_graph(keep, shop).remember("It is 7000", title="staging database PORT", now=NOW)
    assert (saved.id, saved.created, saved.text) == ("m_fact01", False, "It is 7000")
    assert shop.stats().memories == 12


def test_an_edit_keeps_the_weight_and_pin_and_pin_toggles(keep, shop):
    edited = with_graph(keep, shop).edit("m_rule01", text="先问再删")
    assert (edited.text, edited.pinned, edited.weight) == ("先问再删", True, 0.8)
    assert not shop.pin("m_rule01").pinned


def test_only_an_exact_repeat_merges(shop):
    first = shop.remember("Worker A listens on 7101")
    second = shop.remember("Worker B listens on 7102")
    again = shop.remember("Worker A listens on 7101")
    assert (again.id, again.created, again.duplicate) == (first.id, False, True)
    assert (second.replaced, second.conflicts) == ((), ())
    assert len(shop.memories()) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Run the linter on generated code", "Do not run the linter on generated code"),
        ("以后都用中文回答", "以后都用英文回答"),
        ("From now on answer in Chinese", "From now on answer in English"),
        ("提交前要运行测试", "提交前不要运行测试"),
        ("The staging port is 5433", "The staging port is 6432"),
    ],
)
def test_opposites_are_both_kept_and_flagged(shop, one, other):
    first, second = shop.remember(one), shop.remember(other)
    assert second.conflicts == (first.id,)
    assert [hit.id for hit in shop.search(one)] == [second.id, first.id]


def test_a_save_answers_with_similar_memories(shop):
    first = shop.remember("Invoices are rounded half-up")
    shop.remember("The office closes at six")
    assert [m.id for m in shop.remember("Invoices are rounded per line").similar] == [first.id]


@pytest.mark.parametrize(
    "bad",
    [
        {"text": " "},
        {"text": 5},
        {"kind": "x"},
        {"weight": 2},
        {"scope": "session"},
        {"layer": "x"},
    ],
)
def test_bad_input_saves_nothing(shop, bad):
    with pytest.raises(InvalidInputError):
        shop.remember(**{"text": "Invoices are rounded"} | bad)
    assert shop.memories() == []


def test_an_edit_of_a_stale_revision_is_refused(shop):
    memory = shop.remember("one thing")
    shop.edit(memory.id, text="another thing")
    with pytest.raises(RevisionConflictError):
        shop.edit(memory.id, text="a third", expected_revision=memory.revision)
