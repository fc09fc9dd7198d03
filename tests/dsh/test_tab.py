"""The dashboard in the right-hand tab of the real DSH."""

import re

import httpx
from playwright.sync_api import expect

from tests.dashboard.driving import PATIENCE_MS, launched
from tests.dsh.web_host import install_python, web
from tests.system.marks import posix_only

FACT = "Refunds are stored in <b>cents</b>"


def check_that_only_the_owner_is_served(login):
    tab = httpx.URL(login).join("/starkeep/")
    with httpx.Client(base_url=tab, trust_env=False, timeout=None) as client:
        assert client.get("").status_code == client.get("core").status_code == 401
        assert client.post("v1/admin/stats", json={}).status_code == 401
        client.get(login)
        foreign = {"Origin": "http://other.invalid"}
        assert client.post("v1/admin/stats", json={}, headers=foreign).status_code == 403
        assert client.post("v1/admin/stats", json={}).json()["memories"] == 1
        assert "script-src 'self'" in client.get("").headers["content-security-policy"]
        for path in ("go-on", "core.js", "v1/model/tools", "openapi.json"):
            assert client.get(path).status_code == 404


@posix_only
def test_the_tab_gives_a_fix_then_the_recall_then_a_way_past_the_fence(tmp_path, keep):
    folder = tmp_path / "deepseek-harness/default-workspace"
    folder.mkdir(parents=True)
    workspace = keep.workspace(folder)
    memory = workspace.remember(FACT)
    with web(tmp_path) as login, launched() as browser:
        page = browser.new_page(viewport={"width": 1300, "height": 800}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        tab = page.frame_locator("iframe[title=Starkeep]:visible")

        def say(text):
            page.get_by_role("textbox", name=re.compile("^(?!Search|Choose)")).fill(text)
            page.keyboard.press("Enter")

        # With no network interface, DSH would call itself disconnected.
        page.add_init_script("Object.defineProperty(navigator, 'onLine', { get: () => true })")
        page.goto(login)
        page.get_by_role("button", name="Continue").click()
        say("Hello")
        page.get_by_role("button", name="Good response").wait_for()
        page.get_by_role("button", name=re.compile("right sidebar", re.I)).click()
        page.get_by_role("button", name=re.compile("^Memory What")).click()
        expect(tab.get_by_text("Install Python 3.11")).to_be_visible()

        install_python(tmp_path)
        tab.get_by_role("button", name="Try again").click()
        expect(tab.get_by_role("heading", name="This turn")).to_be_visible()
        check_that_only_the_owner_is_served(login)
        say("How are refunds stored?")
        expect(tab.get_by_role("link", name=FACT)).to_be_visible()
        expect(tab.locator("html")).to_have_attribute("data-theme", "paper")

        for number in range(40):
            workspace.remember(f"Rule {number}: " + f"keep module m{number} small. " * 99, pin=True)
        say("Go through the rules")
        expect(tab.get_by_role("alert").filter(has_text="do not fit")).to_be_visible()

        workspace.revoke(memory.id)
        say("帮我再确认一下")
        expect(tab.get_by_role("alert").get_by_text("帮我再确认一下")).to_be_visible()
        page.emulate_media(color_scheme="dark")
        page.evaluate("document.documentElement.lang = 'zh-CN'")
        expect(tab.locator("html")).to_have_attribute("data-theme", "ink")
        tab.get_by_role("button", name="在这里继续").click()
        expect(tab.get_by_role("button", name="在这里继续")).to_have_count(0)
        tab.get_by_role("button", name="开始干净的新对话").click()
        expect(page.get_by_text("How are refunds stored?").first).to_be_hidden()
    assert sorted(bool(session.state.fence) for session in workspace.sessions()) == [False, True]
