"""Workspaces, and the first run."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.dashboard.driving import HOSTILE, ROOT, check_access, visit
from tests.dashboard.forms import dialog, fill, press, submit, told, undo
from tests.samples import memory_framework


def test_a_workspace_is_renamed_switched_sealed_moved_and_merged(
    open_app, keep, shop, blog, tmp_path
):
    shop.remember("Refunds are stored in cents")
    blog.remember("Posts are written in Markdown")
    page = open_app("#/workspaces")
    card = page.locator("main li", has_text=shop.path)
    card.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    submit(page.get_by_role("dialog"), {}, "Save")
    expect(card.get_by_role("heading")).to_have_text(HOSTILE)

    card.get_by_role("switch", name="Memory is on").press("Space")
    expect(page.get_by_role("alert")).to_contain_text("Memory is off")
    assert not shop.is_on
    page.get_by_role("button", name="Turn on").click()
    expect(card.get_by_role("switch", name="Memory is on")).to_be_checked()
    card.get_by_role("switch", name="Sealed").click()
    submit(page.get_by_role("dialog"), {}, "Seal")
    expect(card.get_by_role("switch", name="Sealed")).to_be_checked()
    assert shop.stored().sealed
    card.get_by_role("switch", name="Sealed").click()
    expect(card.get_by_role("switch", name="Sealed")).not_to_be_checked()

    (tmp_path / "moved").mkdir()
    card.get_by_role("button", name="Add a folder").click()
    page.get_by_label("Folder", exact=True).fill("moved")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_text("not an absolute path")).to_be_visible()
    page.get_by_label("Folder", exact=True).fill(str(tmp_path / "moved"))
    submit(page.get_by_role("dialog"), {}, "Save")
    assert keep.workspace(tmp_path / "moved").id == shop.id

    page.locator("main li", has_text=blog.path).get_by_role("button", name="Merge").click()
    page.get_by_label("Merge into").select_option(shop.id)
    submit(page.get_by_role("dialog"), {}, "Merge")
    assert len(shop.memories()) == 2


def test_erasing_shows_its_reach_first_and_an_export_downloads(open_app, keep, shop):
    shop.remember("The door code is marzipan")
    shop.remember("Refunds are stored in cents")
    page = open_app("#/workspaces")
    page.get_by_role("button", name="Erase a text").click()
    page.get_by_label("Text to erase").fill("marzipan")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The door code")
    check_access(page)
    assert shop.search("marzipan")
    submit(page.get_by_role("dialog"), {}, "Erase")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export everything").click()
    exported = download.value.path().read_text("utf-8")
    assert ("in cents" in exported, "marzipan" in exported) == (True, False)

    page.get_by_role("button", name="Erase", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("in cents")
    expect(page.get_by_role("dialog").get_by_role("button", name="Erase")).to_be_disabled()
    page.get_by_label("to confirm").fill("shop")
    submit(page.get_by_role("dialog"), {}, "Erase")
    expect(page.get_by_text("0 memories")).to_be_visible()
    assert keep.stats().memories == 0


def test_a_first_run_offers_the_history_found_and_can_take_it_back(open_app, keep):
    logs = Path.home() / ".codex/sessions"
    logs.mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/codex-rollout.jsonl", logs)
    page = open_app()
    expect(page.get_by_role("checkbox", name="Codex sessions")).to_be_checked()
    assert keep.stats().messages == 0
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Added")).to_be_visible()
    expect(page.get_by_text(f"Added {keep.stats().messages} messages")).to_be_visible()
    check_access(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone")).to_be_visible()
    assert keep.stats().messages == 0

    page.get_by_label("File or folder").fill(str(logs / "missing.json"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("missing.json")


def test_a_predecessors_automatic_notes_become_messages(open_app, keep, tmp_path):
    page = open_app("#/welcome")
    page.get_by_label("File or folder").fill(str(memory_framework.build(tmp_path / "plugin")))
    page.keyboard.press("Enter")
    button = page.get_by_role("button", name="Turn them into messages")
    button.wait_for()
    before = keep.stats()
    button.click()
    expect(button).to_have_count(0)
    assert keep.stats().memories < before.memories
    assert (keep.stats().messages, keep.notes_to_messages()) == (before.messages, 0)


def test_all_workspaces_are_listed_and_changed_together_and_tuning_asks_for_one(
    open_app, shop, blog
):
    for home, word in ((shop, "Refunds"), (blog, "Posts")):
        home.remember(f"{word} go out on Fridays")
        home.tasks.new(f"Tidy {word}")
        home.session("monday").turn("1", f"Where are the {word} kept?")
    blog.seal(True)
    page = open_app("#/memories")
    page.get_by_label("Workspace", exact=True).select_option(label="All workspaces")
    page.get_by_label("Search memories").fill("Fridays")
    expect(page.locator("main mark")).to_have_count(2)
    press(page, "Select this page")
    press(page.get_by_role("group", name="Selection"), "Edit")
    submit(dialog(page, "Edit 2 memories"), {"Layer": ["data"]})
    assert [m.layer for home in (shop, blog) for m in home.memories()] == ["data"] * 2
    undo(page, "2 memories changed")
    assert [m.layer for home in (shop, blog) for m in home.memories()] == ["memory"] * 2

    visit(page, "#/tasks")
    ticked = {"Select Tidy Refunds": True, "Select Tidy Posts": True}
    fill(page, {**ticked, "Set the status…": ["cancelled"]})
    told(page, "2 tasks changed")
    assert shop.tasks.list() == blog.tasks.list() == []

    visit(page, "#/conversations")
    page.get_by_role("link", name="Where are the Refunds kept?").wait_for()
    page.get_by_role("link", name="Where are the Posts kept?").click()
    expect(page.locator("main article")).to_contain_text("Where are the Posts kept?")

    visit(page, "#/budgets")
    press(page.locator("main"), "blog")
    expect(page.get_by_label("Workspace", exact=True)).to_have_value(blog.id)
