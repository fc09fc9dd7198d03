"""Driving the dashboard in Chromium."""

import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
HOSTILE = '<img src=x onerror="window.ran=1"></script><b>${1+1}</b>'
# Long enough for a busy machine. Nothing here is timed.
PATIENCE_MS = 60_000
_AXE = ROOT / "dashboard/node_modules/axe-core/axe.min.js"
_FLAGS = ["--disable-background-networking", "--disable-quic", "--enable-unsafe-swiftshader"]
# On a slow machine a toast would be gone before the test pressed it.
_HOLD_TOASTS = """{
  const later = setTimeout
  window.setTimeout = (work, ms, ...rest) =>
    later(work, ms >= 4000 && ms <= 12000 ? 30000 : ms, ...rest)
}"""
_SET_HIDDEN = """hidden => {
  Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
  document.dispatchEvent(new Event('visibilitychange'))
}"""

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def launched():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, link, address="#/", *, language="en", theme="ink", width=1440, motion=False):
    """A page, logged in. It fails on a script's error, a breach of the policy or a far request."""
    origin, faults = link.partition("/#")[0], []
    with browser.new_context(
        viewport={"width": width, "height": 900 if width > 800 else 844},
        locale="zh-CN" if language == "zh" else "en-US",
        reduced_motion="no-preference" if motion else "reduce",
        permissions=["clipboard-read", "clipboard-write"],
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda sent: origin in sent.url or faults.append(sent.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.add_init_script(f"localStorage['starkeep.theme'] ??= {json.dumps(theme)}")
        page.add_init_script(_HOLD_TOASTS)
        page.goto(f"{link}&{address[1:]}")
        page.locator("main").wait_for()
        yield page
        assert not faults
        assert page.is_closed() or not page.evaluate("window.ran")


def visit(page, address):
    page.evaluate("address => { location.hash = address }", address)
    settle(page)


def set_hidden(page, hidden):
    page.evaluate(_SET_HIDDEN, hidden)


def settle(page):
    """Wait until nothing on the page is loading."""
    frames = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    page.evaluate(frames)
    expect(page.locator("[data-loading]")).to_have_count(0)
    page.evaluate("() => document.fonts.ready")


def check_access(page):
    settle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [
        (rule["id"], node["html"][:200], node["failureSummary"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ]
    assert not serious, serious


def check_fits(page):
    settle(page)
    too_wide = page.locator("html, main, dialog[open]").evaluate_all(
        "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.tagName)"
    )
    assert not too_wide, too_wide
