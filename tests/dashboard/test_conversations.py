"""Conversations."""

from playwright.sync_api import expect

from starkeep import Message
from tests.dashboard.driving import HOSTILE, visit

SELECT = """(holder, words) => {
    const node = holder.firstChild.firstChild, start = node.data.indexOf(words)
    getSelection().setBaseAndExtent(node, start, node, start + words.length)
}"""


def test_a_selection_after_emoji_becomes_a_memory_that_leads_back_to_it(open_app, shop):
    chatter = [Message(str(n), "monday", "user", f"Order {n} shipped") for n in range(70)]
    said = f"🍵🍵 {HOSTILE} 普洱按克计价 and no more"
    shop.record([*chatter, Message("last", "monday", "user", said)])
    page = open_app("#/conversations")
    page.get_by_role("button", name="Next page").first.click()
    page.get_by_text(said).locator("..").evaluate(SELECT, " 普洱按克计价")
    page.get_by_role("button", name="Make a memory").click()
    page.get_by_label("Title").fill(HOSTILE)
    page.get_by_label("Layer").select_option("data")
    page.get_by_role("dialog").get_by_role("button", name="Remember").click()
    expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()
    [memory] = shop.memories()
    [quote] = memory.quotes
    assert (memory.text, memory.layer) == ("普洱按克计价", "data")
    assert said[quote.start : quote.stop] == memory.text

    visit(page, "#/review")
    visit(page, f"#/conversations?message={quote.message}&start={quote.start}&stop={quote.stop}")
    expect(page.locator("mark")).to_have_text("普洱按克计价")
    expect(page.locator("mark")).to_be_in_viewport()


def test_search_finds_words_that_a_memory_quotes_and_opens_their_conversation(open_app, seeded):
    page = open_app("#/conversations", keep=seeded(100), width=390)
    page.get_by_role("searchbox").fill("staging database port")
    page.get_by_role("link", name="6432").first.click()
    expect(page.get_by_role("heading", name="Staging ran out of memory")).to_be_visible()
    page.get_by_role("link", name="All conversations").click()
    page.get_by_role("searchbox").fill("refunds")
    expect(page.locator("li mark", has_text="refunded").first).to_be_visible()
    page.get_by_role("searchbox").fill("(zeppelin[")
    expect(page.get_by_text("Nothing that was said matches")).to_be_visible()


def test_a_message_is_forgotten_restored_and_revoked(open_app, shop):
    shop.record([Message("1", HOSTILE, HOSTILE, "The courier comes at four")])
    shop.session(HOSTILE).describe(host=HOSTILE, branch=HOSTILE, files=[HOSTILE])
    message_id = shop.search("courier")[0].id
    page = open_app("#/conversations")
    for button, status in (("Forget", "forgotten"), ("Restore", "active"), ("Revoke", "revoked")):
        page.get_by_role("button", name=button).click()
        if button == "Revoke":
            page.get_by_role("dialog").get_by_role("button", name=button).click()
        expect(page.locator("main").get_by_role("button", name=button)).to_have_count(0)
        assert shop.show(message_id).status == status
