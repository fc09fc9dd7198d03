"""Who can see the store through a browser, and what leaves a page that is open."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from starkeep import Keep, Message
from tests.dashboard.driving import opened, settle, visit
from tests.server.serving import serving
from tests.support import NOW

SECRET = "The door code is marzipan"
POST = "([url, options]) => fetch(url, {method: 'POST', body: '{}', ...options})"


@contextmanager
def other_site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_two_homes_and_another_site_share_a_browser_and_nothing_else(browser, keep, shop, tmp_path):
    shop.remember(SECRET)
    with Keep.open(tmp_path / "second") as second:
        second.workspace(shop.path).remember("Posts are written in Markdown")
    with (
        serving(keep.home) as one,
        serving(second.home) as other,
        other_site(tmp_path) as site,
        opened(browser, one.login_link(shop.path), "#/memories") as page,
        browser.new_context(storage_state=page.context.storage_state()) as context,
    ):
        origin, tab = page.url.partition("#")[0], context.new_page()
        tab.goto(other.login_link(shop.path) + "&/memories")
        expect(tab.locator("main")).to_contain_text("Markdown")
        tab.goto(origin + "#/memories")
        expect(tab.locator("main")).to_contain_text(SECRET)
        assert context.cookies() == []

        (tmp_path / "index.html").write_text(f'<iframe src="{origin}#/memories"></iframe>')
        tab.goto(site)
        assert [frame.url.startswith(origin) for frame in tab.frames] == [False, False]
        with tab.expect_response(f"{origin}v1/admin/stats") as answer:
            tab.evaluate(POST, [f"{origin}v1/admin/stats", {"mode": "no-cors"}])
        assert answer.value.status == 403


def test_an_erased_conversation_leaves_the_page_that_shows_it(open_app, shop, blog):
    shop.record([Message("1", "friday", "user", "How are refunds stored?", NOW)])
    blog.record([Message("1", "monday", "user", SECRET, NOW)])
    page = open_app(f"#/conversations?session=monday&in={blog.id}")
    expect(page.locator("main article")).to_contain_text(SECRET)
    blog.erase_workspace()
    expect(page.locator("body")).not_to_contain_text("marzipan")


def test_a_forgotten_memory_does_not_show_again_while_its_view_loads(open_app, shop):
    memory = shop.remember(SECRET)
    page = open_app("#/memories")
    expect(page.locator("main")).to_contain_text(SECRET)
    visit(page, "#/workspaces")
    shop.forget(memory.id)
    expect(page.locator("main")).to_contain_text("0 memories")
    page.route("**/memories/page", lambda unanswered: None)
    page.get_by_role("link", name="Memories").click()
    expect(page.locator("main h1")).to_have_text("Memories")
    assert "marzipan" not in page.locator("main").inner_text()


def test_a_restored_backup_replaces_what_is_shown(open_app, keep, shop):
    shop.remember("Refunds are stored in cents")
    backup = keep.backup()
    shop.remember(SECRET)
    page = open_app("#/nebula?as=list")
    expect(page.locator("main")).to_contain_text(SECRET)
    settle(page)
    Keep.restore(backup, home=keep.home)
    expect(page.locator("main")).not_to_contain_text("marzipan")
    expect(page.locator("main")).to_contain_text("in cents")
