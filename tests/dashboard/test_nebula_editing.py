"""What the owner does in the nebula's panes reaches the store."""

import re

from playwright.sync_api import expect

from starkeep import Message
from tests.dashboard import sky
from tests.dashboard.driving import HOSTILE, check_access, check_fits, visit
from tests.dashboard.forms import undo

WIDTH = 1120


def open_star(open_app, memory):
    """In the list, which has the same panes and nothing to paint."""
    page = open_app(f"#/nebula?as=list&memory={memory.id}", width=WIDTH)
    return page, page.get_by_role("region", name="Details")


def test_a_new_memory_is_stored_and_its_text_stays_text(open_app, shop):
    page = open_app("#/nebula", width=WIDTH)
    page.get_by_role("button", name="New memory").first.click()
    form = page.get_by_role("dialog")
    form.get_by_label("Text", exact=True).fill(f"Body {HOSTILE}")
    form.get_by_label("Title").fill("x" * 201)
    form.get_by_label("Layer").select_option("service")
    form.get_by_label("Kind").select_option("decision")
    form.get_by_label("Tags").fill(f"{HOSTILE}，茶叶")
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("alert")).to_contain_text("200")
    check_access(page)
    form.get_by_label("Title").fill(HOSTILE)
    form.get_by_role("button", name="Save").click()

    details = page.get_by_role("region", name="Details")
    expect(details.get_by_role("heading", name=HOSTILE)).to_be_visible()
    [memory] = shop.memories()
    assert (memory.title, memory.text) == (HOSTILE, f"Body {HOSTILE}")
    assert (memory.layer, memory.kind, memory.tags) == ("service", "decision", (HOSTILE, "茶叶"))
    expect(page.locator("[data-label=selected]")).to_have_text(HOSTILE)
    check_fits(page)
    details.get_by_role("button", name="Close").click()
    expect(sky.window(page)).to_be_focused()
    assert list(sky.stars(page)) == [HOSTILE]
    page.get_by_role("combobox", name="Search like your agent").fill(HOSTILE)
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(HOSTILE)
    sky.show(page, "List")
    expect(page.locator("main img, main b")).to_have_count(0)


def test_pin_finish_copy_forget_and_undo(open_app, shop):
    memory = shop.remember("Renew the certificate", kind="todo", todo="open")
    page, details = open_star(open_app, memory)
    details.get_by_role("button", name="Pin").click()
    expect(details.get_by_role("button", name="Pin")).to_have_attribute("aria-pressed", "true")
    details.get_by_role("radio", name="Done").click()
    expect(details.get_by_role("radio", name="Done")).to_be_checked()
    assert [(stored.pinned, stored.todo) for stored in shop.memories()] == [(True, "done")]
    details.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == memory.text
    check_access(page)

    details.get_by_role("button", name="Forget").click()
    expect(details).to_have_count(0)
    assert shop.memories() == []
    undo(page, "forgotten")
    expect(details).to_contain_text(memory.text)
    assert [stored.id for stored in shop.memories()] == [memory.id]


def test_an_edit_reaches_the_store_and_its_form_outlives_the_star(open_app, shop):
    memory = shop.remember("The port is 5433")
    page, details = open_star(open_app, memory)
    details.get_by_role("button", name="Edit").click()
    form = page.get_by_role("dialog")
    form.get_by_label("Text", exact=True).fill("The port is 6432")
    shop.archive(memory.id)
    expect(page.get_by_text("0 memories")).to_be_visible()
    shop.unforget(memory.id)
    expect(page.get_by_text("1 memory", exact=True)).to_be_visible()
    form.get_by_role("button", name="Save").click()
    expect(form).to_have_count(0)
    expect(details).to_contain_text("The port is 6432")
    assert [stored.text for stored in shop.memories()] == ["The port is 6432"]


def test_link_follow_unlink_and_undo(open_app, shop):
    refunds, labels = (shop.remember(text) for text in ("Refunds are in cents", "Print labels"))
    shop.remember("Coupons never stack")
    page, details = open_star(open_app, refunds)

    def neighbours():
        return [neighbour.id for neighbour in shop.show(refunds.id).neighbours]

    details.get_by_role("button", name="Link", exact=True).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Search memories").fill("labels")
    expect(dialog.get_by_role("button", name="Coupons")).to_have_count(0)
    dialog.get_by_role("button", name=labels.text).click()
    linked = details.get_by_role("group", name="Linked")
    linked.get_by_role("button", name=labels.text, exact=True).click()
    assert neighbours() == [labels.id]
    expect(details).to_be_focused()
    linked.get_by_role("button", name=f"Unlink {refunds.text}").click()
    expect(linked).to_have_count(0)
    assert neighbours() == []
    undo(page, "Unlinked")
    expect(linked).to_contain_text(refunds.text)
    assert neighbours() == [labels.id]


def test_an_address_finds_a_star_of_another_workspace_and_its_quote(open_app, shop, blog):
    shop.remember("Refunds are in cents")
    said = "Thanks. Remember that posts are written in Markdown."
    blog.record([Message("1", "monday", "user", said, "2026-03-01")])
    [memory] = blog.memories()
    [quote] = memory.quotes
    page = open_app("#/nebula?as=list", width=WIDTH)
    visit(page, f"#/nebula?as=list&memory={memory.id}&in={blog.id}")
    page.get_by_role("link", name="Go to the quote").click()
    wanted = f"#/conversations?message={quote.message}&start={quote.start}&stop={quote.stop}"
    expect(page).to_have_url(re.compile(re.escape(wanted)))


def test_all_workspaces_are_searched_and_changed_together_sealed_or_not(open_app, shop, blog):
    shop.remember("Refunds are in cents")
    blog.remember("Refunds of subscriptions take a week")
    blog.seal()
    page = open_app("#/nebula?as=list", width=WIDTH)
    expect(page.get_by_text("1 memory", exact=True)).to_be_visible()
    page.get_by_role("combobox", name="Workspace").select_option(label="All workspaces")
    expect(page.get_by_text("2 memories", exact=True)).to_be_visible()
    page.get_by_role("combobox", name="Search like your agent").fill("refunds")
    hits = page.get_by_role("list", name="Results").get_by_role("button")
    expect(hits).to_have_count(2)
    hits.filter(has_text="subscriptions").click()
    pin = page.get_by_role("region", name="Details").get_by_role("button", name="Pin")
    pin.click()
    expect(pin).to_have_attribute("aria-pressed", "true")
    assert [memory.pinned for memory in shop.memories() + blog.memories()] == [False, True]
