from tests.support import texts
from tests.tools.support import hear


def test_tool_output_is_only_evidence_until_the_owner_promotes_it(shop):
    hear(shop.session("a"), "tool", "pytest: 42 passed", tool="bash")
    assert shop.memories() == shop.search("pytest") == []
    [output] = shop.tool_outputs()
    assert shop.promote(output.id).unverified
    assert texts(shop.search("pytest")) == ["pytest: 42 passed"]


def test_an_allowlist_promotes_short_successful_output_once(shop):
    shop.settings.set_policy(tool_memory_mode="allowlist", tool_allowlist=["bash"])
    session = shop.session("a")
    for _ in range(2):
        hear(session, "tool", "pytest: 42 passed", tool="bash")
    hear(session, "tool", "pytest: 1 failed", tool="bash", failed=True)
    hear(session, "tool", "line " * 800 + "x", tool="bash")
    hear(session, "tool", "a page", tool="fetch")
    assert texts(shop.memories()) == ["pytest: 42 passed"]


def test_promoted_output_overrules_nothing(shop):
    shop.settings.set_policy(tool_memory_mode="all")
    memory = shop.remember("The staging port is 5433")
    hear(shop.session("a"), "tool", "The staging port is now 6432", tool="fetch")
    assert shop.show(memory.id).memory.status == "active"
