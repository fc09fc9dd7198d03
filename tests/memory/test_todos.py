import pytest

from starkeep.domain.errors import InvalidInputError, NotFoundError
from tests.samples.nebula import ids, with_graph
from tests.support import NOW


def test_closes_marks_the_todo_done_and_links_to_it(keep, shop):
    saved = with_graph(keep, shop).remember("交给运维处理了", closes="域名证书", now=NOW)
    todo = shop.show("m_todo01")
    assert (saved.closed, todo.memory.todo) == (("m_todo01",), "done")
    assert (saved.id, "completes") in [(other.id, other.kind) for other in todo.neighbours]
    assert "m_todo01" not in ids(shop.memories(todo="open"))


@pytest.mark.parametrize(
    ("report", "closed"),
    [("域名证书续费完成", ("m_todo01",)), ("续费域名证书失败", ()), ("域名证书明天续费", ())],
)
def test_only_a_report_of_success_closes_a_todo_unasked(keep, shop, report, closed):
    assert with_graph(keep, shop).remember(report, kind="event", now=NOW).closed == closed


@pytest.mark.parametrize(
    ("report", "closes"),
    [
        ("Renewed the staging certificate", True),
        ("Renewed the production certificate", False),
        ("Discussed the staging certificate", False),
        ("The staging certificate is not renewed yet", False),
    ],
)
def test_a_report_must_be_of_that_very_work(shop, report, closes):
    shop.remember("Renew the staging certificate", kind="todo")
    assert bool(shop.remember(report, kind="event").closed) == closes


def test_an_unknown_or_ambiguous_todo_saves_nothing(shop):
    for host in ("staging", "production"):
        shop.remember(f"Renew the {host} certificate", kind="todo")
    with pytest.raises(NotFoundError):
        shop.remember("Done", closes="passport")
    with pytest.raises(InvalidInputError, match="Several"):
        shop.remember("Done", closes="certificate")
    assert len(shop.memories()) == 2


def test_asking_again_reopens_a_todo(shop):
    todo = shop.remember("Rotate the logs", kind="todo")
    shop.edit(todo.id, todo="done")
    assert shop.remember("Rotate the logs", kind="todo").todo == "open"
