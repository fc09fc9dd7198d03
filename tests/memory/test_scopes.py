from datetime import timedelta

import pytest

from starkeep.domain.errors import NotFoundError
from tests.samples.nebula import ids
from tests.support import NOW, chat, texts

QUERY = "what is the staging port?"
LATER = NOW + timedelta(days=1)


@pytest.fixture
def memory(shop, blog):
    blog.remember("Posts are written in Markdown")
    shop.record(chat("a", "Remember that the staging port is 5433", ("assistant", "Port 5433, ok")))
    return shop.memories()[0]


def knows(workspace, session=""):
    return "5433" in str(texts(workspace.search(QUERY, session=session)))


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("session", [True, False, False]),
        ("task", [False, False, False]),
        ("workspace", [True, True, False]),
        ("selected", [False, False, True]),
        ("global", [True, True, True]),
    ],
)
def test_a_fact_and_its_quote_reach_only_the_scope(shop, blog, memory, scope, expected):
    targets = {"session": ["a"], "task": ["t1"], "selected": [blog.id]}.get(scope)
    shop.edit(memory.id, scope=scope, targets=targets)
    assert [knows(shop, "a"), knows(shop, "b"), knows(blog, "a")] == expected
    assert ["5433" in each.preview(QUERY).text for each in (shop, blog)] == expected[1:]


def test_a_tasks_memory_reaches_the_sessions_on_that_task(shop, memory):
    task = shop.tasks.new("Move staging")
    shop.edit(memory.id, scope="task", targets=[task.id])
    shop.tasks.bind(task.id, "b")
    assert memory.id in ids(shop.session("b").context(QUERY, now=NOW).hits)
    assert "5433" not in shop.session("c").context(QUERY, now=NOW).text


def test_the_owner_can_widen_a_memory_that_was_given_away(shop, blog, memory):
    shop.edit(memory.id, scope="selected", targets=[blog.id])
    blog.edit(memory.id, scope="global")
    assert knows(shop)


@pytest.mark.parametrize(
    ("said", "query", "shared"),
    [
        ("记住：我的编辑器是 Helix", "我用什么编辑器？", True),
        ("My name is Dana", "what is my name?", True),
        ("I prefer tabs over spaces", "tabs or spaces?", True),
        ("Remember: in all my projects, sign the commits", "sign commits", True),
        ("Remember that the staging port is 5433", "staging port", False),
        ("记住：这个项目我习惯用 pnpm", "pnpm", False),
        ("From now on, run the linter before each commit", "linter", False),
        ("Remember that I'm an admin on the Acme billing cluster", "Acme billing", False),
        ("Remember: my name is Dana and the staging host is db7.acme.io", "staging host", False),
        ("记住：我叫小林，生产数据库在 db7.acme.io", "生产数据库", False),
    ],
)
def test_only_what_is_about_the_person_reaches_a_second_project(shop, blog, said, query, shared):
    shop.record(chat("a", said))
    assert shop.search(query)
    assert bool(blog.search(query)) == shared


def test_a_note_with_one_personal_sentence_stays_in_its_project(shop, blog):
    shop.remember("I prefer short functions. The Acme contract is worth 40k.")
    assert blog.search("Acme contract") == []


def test_a_projects_change_does_not_overrule_or_reach_other_projects(shop, blog):
    shared = shop.remember("The package manager is npm", scope="global", now=NOW)
    shop.record(chat("a", "Switch the package manager to pnpm", start=LATER))
    assert "pnpm" in shop.search("package manager", now=LATER)[0].text
    assert [(hit.id, hit.earlier) for hit in blog.search("package manager")] == [(shared.id, False)]


def test_a_link_does_not_carry_a_memory_out_of_its_scope(shop, blog, memory):
    shared = shop.remember("Zeppelins are lovely", scope="global")
    shop.link(shared.id, memory.id, weight=1)
    [hit] = blog.search("zeppelins")
    assert (hit.links, blog.show(hit.id).neighbours) == ((), ())
    with pytest.raises(NotFoundError):
        blog.show(memory.id)


def test_a_shared_memory_shows_no_more_of_its_project_than_itself(shop, blog):
    shop.record(chat("a", "Acme is late paying. My editor is Helix."))
    assert "Acme" not in repr(blog.show(blog.memories()[0].id))
