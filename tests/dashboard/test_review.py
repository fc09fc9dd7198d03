"""Review."""

from datetime import timedelta

from playwright.sync_api import expect

from starkeep.domain.clock import moment
from tests.dashboard.driving import HOSTILE


def settle_with(page, text, button):
    """Press the button beside a text, and see the item leave."""
    item = page.locator("main li", has_text=text)
    item.get_by_role("button", name=button, exact=True).last.click()
    expect(item).to_have_count(0)


def test_requests_and_conflicts_are_decided(open_app, shop, blog):
    kept, gone = (shop.remember(f"{word} {HOSTILE}", pin=True) for word in ("Tea", "Cups"))
    for memory in (kept, gone):
        shop.session("monday").call("forget", {"id": memory.id})
    texts = ("Shipping costs 8 yuan", "运费是 12 元", "Open at nine", "周末十点开门")
    memories = [shop.remember(text, scope="global") for text in texts]
    for older, newer in (memories[:2], memories[2:]):
        shop.link(older.id, newer.id, kind="conflicts")
    blog.create()
    page = open_app("#/review")
    page.get_by_label("Workspace", exact=True).select_option(label="All workspaces")
    expect(page.get_by_role("link", name="Review")).to_have_text("Review4")
    settle_with(page, f"Tea {HOSTILE}", "Reject")
    settle_with(page, "Cups", "Approve")
    settle_with(page, "8 yuan", "Keep this one")
    settle_with(page, "at nine", "Both are true")
    expect(page.get_by_text("A clear sky")).to_be_visible()
    assert {memory.text for memory in shop.memories()} == {kept.text, *texts[1:]}


def test_idle_expired_and_held_things_are_settled(open_app, shop):
    then = moment() - timedelta(days=40)
    tasks = [shop.tasks.new(title, now=then) for title in ("Move photos", "Rewrite search")]
    todos = [shop.remember(text, todo="open", now=then) for text in ("Order cups", "Call Mei")]
    over = then + timedelta(days=1)
    offers = [shop.remember(text, valid_to=over, now=then) for text in ("Autumn sale", "Free tins")]
    shop.session("monday").hold("1", HOSTILE)
    page = open_app("#/review")
    for text, button in {
        "Move photos": "Still on", "Rewrite search": "Cancel the task", "Order cups": "Done",
        "Call Mei": "Park", "Autumn sale": "Archive", "Free tins": "Still true",
    }.items():  # fmt: skip
        settle_with(page, text, button)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == HOSTILE
    page.get_by_role("button", name="Discard").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(page.get_by_text("A clear sky")).to_be_visible()
    assert [shop.tasks.get(task.id).status for task in tasks] == ["planned", "cancelled"]
    assert [shop.show(todo.id).memory.todo for todo in todos] == ["done", "parked"]
    assert [shop.show(one.id).memory.status for one in offers] == ["archived", "active"]
    assert shop.session("monday").held() == []
