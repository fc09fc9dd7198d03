"""This turn."""

from playwright.sync_api import expect

from starkeep import Message
from tests.dashboard.driving import HOSTILE, check_access
from tests.dashboard.forms import press

FACT = f"Refunds are stored in cents {HOSTILE}"
QUESTION = "How are refunds stored?"


def test_a_turn_appears_live_with_its_reason_cost_and_exact_text(open_app, shop):
    memory = shop.remember(FACT)
    page = open_app("#/turn")
    expect(page.get_by_text("No turn yet")).to_be_visible()
    context = shop.session("monday").turn("1", QUESTION)
    expect(page.get_by_role("link", name=FACT).locator("mark").first).to_have_text("Refunds")
    expect(page.get_by_text(context.hits[0].why.summary)).to_be_visible()
    expect(page.get_by_role("button", name=QUESTION)).to_contain_text(
        f"{len(context.text.encode())} B"
    )
    page.get_by_text("The exact text").click()
    expect(page.locator("pre")).to_have_text(context.text)

    press(page, "Forget")
    expect(page.locator("main")).not_to_contain_text("in cents")
    assert shop.show(memory.id).memory.status == "forgotten"
    press(page, "Undo")
    expect(page.get_by_role("link", name=FACT)).to_be_visible()
    assert shop.show(memory.id).memory.status == "active"


def test_a_correction_keeps_typed_text_through_a_conflict_and_can_be_undone(open_app, shop):
    memory = shop.remember(FACT)
    shop.session("monday").turn("1", QUESTION)
    page = open_app("#/turn")
    press(page, "Correct")
    page.get_by_label("What is right").fill(f"Refunds are stored in fen {HOSTILE}")
    shop.edit(memory.id, text="Refunds are stored in yuan")
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("in yuan")
    check_access(page)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert shop.show(memory.id).memory.text == f"Refunds are stored in fen {HOSTILE}"
    press(page, "Undo")
    expect(page.get_by_role("link", name="stored in yuan")).to_be_visible()


def test_correcting_a_recalled_message_replaces_it_with_a_memory(open_app, shop):
    shop.record([Message("1", "sunday", "user", "Our refunds are stored in dollars")])
    shop.session("monday").turn("1", QUESTION)
    page = open_app("#/turn", language="zh")
    expect(page.get_by_text("匹配 refunds")).to_be_visible()
    press(page, "更正")
    page.get_by_label("正确的内容").fill("Refunds are stored in cents")
    press(page, "保存")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not shop.search("dollars")
    assert [memory.text for memory in shop.memories()] == ["Refunds are stored in cents"]
    press(page, "撤销")
    expect(page.get_by_text("已撤销")).to_be_visible()
    assert shop.search("dollars")
    assert not shop.memories()


def test_trying_a_prompt_records_nothing(open_app, shop):
    shop.remember(FACT)
    page = open_app("#/turn")
    page.get_by_label("Try a prompt").fill(QUESTION)
    expect(page.get_by_role("listitem")).to_have_text(FACT)
    assert (shop.sessions(), shop.stats().messages) == ([], 0)
