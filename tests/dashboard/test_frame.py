"""What surrounds every view."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.driving import (
    HOSTILE,
    check_access,
    check_fits,
    opened,
    set_hidden,
    settle,
    visit,
)
from tests.server.serving import serving

VIEWS = ["turn", "conversations", "review", "workspaces", "welcome"]


def reading(page, name):
    return page.locator("header dl > div", has_text=name).locator("dd")


@pytest.mark.parametrize(
    ("size", "theme", "language", "width"),
    [(100, "ink", "en", 1440), (100, "paper", "zh", 390), (0, "paper", "en", 390)],
)
def test_the_views_fit_and_are_accessible(open_app, seeded, size, theme, language, width):
    page = open_app("#/turn", keep=seeded(size), theme=theme, language=language, width=width)
    for view in VIEWS:
        visit(page, f"#/{view}")
        check_fits(page)
        check_access(page)


def test_a_used_link_lets_no_other_browser_in(browser, keep, shop):
    shop.remember("Payroll runs on the 25th")
    with serving(keep.home) as server:
        link = server.login_link(shop.path)
        with opened(browser, link, "#/review") as first, opened(browser, link) as second:
            expect(second.get_by_text("This page needs a new link")).to_be_visible()
            assert "login" not in first.url
            first.reload()
            expect(reading(first, "Memories")).to_have_text("1")
            second.goto(server.login_link(shop.path))
            expect(reading(second, "Memories")).to_have_text("1")


def test_theme_and_language_survive_a_reload(open_app):
    page = open_app("#/review")
    page.get_by_role("button", name="Paper theme").click()
    page.get_by_role("button", name="中文").click()
    page.reload()
    expect(page.get_by_role("heading", name="待确认")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "paper")


def test_a_hidden_page_asks_nothing_and_catches_up_when_shown(open_app, shop):
    page = open_app("#/review")
    shop.remember("Refunds are stored in cents")
    expect(reading(page, "Memories")).to_have_text("1")
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/changes")):
        set_hidden(page, True)
    asked = []
    # A font or a script may still be loading.
    page.on("request", lambda request: "/v1/" in request.url and asked.append(request.url))
    shop.remember("Invoices go out on Fridays")
    page.wait_for_timeout(800)
    assert asked == []
    set_hidden(page, False)
    expect(reading(page, "Memories")).to_have_text("2")


def test_a_stopped_server_is_reported(browser, keep, shop):
    with (
        serving(keep.home) as server,
        opened(browser, server.login_link(shop.path), "#/review") as page,
    ):
        settle(page)
        server.stop()
        expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_the_pickers_choose_whose_counts_and_window_are_shown(open_app, shop, blog):
    blog.remember("Posts are written in Markdown")
    for name, window in (("monday", 32_000), ("tuesday", 384_000)):
        shop.session(name).configure(window_tokens=window)
        shop.session(name).turn("1", f"Plan the sale on {name}")
    page = open_app("#/review")
    expect(reading(page, "Window")).to_have_text("384K")
    page.get_by_label("Session", exact=True).select_option(label="Plan the sale on monday")
    expect(reading(page, "Quota")).to_have_text("2,400 B")
    expect(reading(page, "Memories")).to_have_text("0")
    page.get_by_label("Workspace", exact=True).select_option(label="All workspaces")
    expect(reading(page, "Memories")).to_have_text("1")


def test_a_fenced_session_can_go_on_or_hand_off_from_any_view(open_app, shop):
    memory, chat = shop.remember("Refunds are stored in cents"), shop.session("monday")
    task = shop.tasks.bind(shop.tasks.new("Add partial refunds").id, "monday")
    assert chat.turn("1", "How are refunds stored?").hits
    page = open_app("#/workspaces", width=390)
    shop.revoke(memory.id)
    page.get_by_role("alert").wait_for()
    chat.hold("2", HOSTILE)
    expect(page.get_by_role("alert")).to_contain_text(HOSTILE)
    check_access(page)
    page.get_by_role("button", name="Go on here").click()
    expect(page.get_by_role("button", name="Go on here")).to_have_count(0)
    assert chat.status().state.goes_on
    page.get_by_role("button", name="Start a clean conversation").click()
    expect(page.get_by_text("Handed off")).to_be_visible()
    assert [one.state.task for one in shop.sessions() if not one.state.fence] == [task.id]


def test_the_keyboard_reaches_views_search_and_dialogs(open_app, seeded):
    page = open_app("#/review", keep=seeded(100))
    settle(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    page.keyboard.press("Alt+6")
    page.get_by_role("searchbox").wait_for()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    opener = page.get_by_role("button", name="Remember").first
    opener.press("Enter")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_a_narrow_window_reaches_tuning_through_more(open_app):
    page = open_app("#/review", width=390)
    page.get_by_role("button", name="More").click()
    check_access(page)
    page.get_by_role("link", name="Workspaces").click()
    expect(page).to_have_title(re.compile("^Workspaces"))
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_new_link_opens_on_its_own_folder_whatever_was_chosen_before(browser, keep, shop, blog):
    shop.create()
    blog.create()
    with (
        serving(keep.home) as server,
        opened(browser, server.login_link(shop.path), "#/review") as page,
    ):
        picker = page.get_by_label("Workspace", exact=True)
        picker.select_option(label="All workspaces")
        page.reload()
        expect(picker).to_have_value("")
        expect(reading(page, "Memories")).to_have_text("0")
        page.goto(server.login_link(blog.path) + "&/review")
        expect(picker).to_have_value(blog.id)
