import re

import pytest

from tests.tools.support import done, refused

READABLE = {
    ("shop", "a1"): {"task", "project", "global", "first"},
    ("shop", "a2"): {"task", "project", "global"},
    ("shop", "a3"): {"third", "project", "global"},
    ("blog", "b1"): {"selected", "global"},
    ("lab", "c1"): {"global"},
}


@pytest.mark.parametrize(("home", "name"), READABLE)
def test_lists_search_and_context_hold_exactly_a_sessions_scope(keep, shop, blog, home, name):
    task = shop.tasks.new("Chores")
    for bound in ("a1", "a2"):
        shop.tasks.bind(task.id, bound)
    scopes = {
        "first": {"scope": "session", "targets": ["a1"]},
        "third": {"scope": "session", "targets": ["a3"]},
        "task": {"scope": "task", "targets": [task.id]},
        "project": {},
        "selected": {"scope": "selected", "targets": [blog.create()]},
        "global": {"scope": "global"},
        "expired": {"valid_to": "2020-01-01"},
        "archived": {},
    }
    ids = {w: shop.remember(f"Harvest <{w}>", pin=True, **given).id for w, given in scopes.items()}
    shop.archive(ids["archived"])
    (keep.home.parent / "lab").mkdir()
    session = keep.workspace(keep.home.parent / home).session(name)
    for shown in (
        session.context("harvest").text,
        str(done(session, "search")),
        str(done(session, "search", query="harvest")),
    ):
        assert set(re.findall(r"Harvest <(\w+)>", shown)) == READABLE[home, name]
    for word in ids.keys() - READABLE[home, name]:
        assert refused(session, "read", id=ids[word]) == "not_found"
