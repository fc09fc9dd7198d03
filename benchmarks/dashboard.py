"""How soon the dashboard shows a large store in Chromium, beside the same with 100 memories.

Times are taken inside the page, from the person's action until the right answer has been painted.
"""

import argparse
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from starkeep import Keep
from starkeep.domain.memories import LAYERS, Memory
from tests.dashboard import stores
from tests.dashboard.driving import launched, opened, settle

MAX_FIRST_PICTURE_MS, MAX_FRAME_MS, MAX_PAGE_MS = 2000, 8, 200
BASELINE_SIZE = 100
REPEATS = 5
FRAMES = 40
PICTURES = ("Galaxy", "Nebula", "Clusters", "Timeline")

Times = dict[str, float]

_WATCH = """
  const nextFrame = requestAnimationFrame
  window.frameCosts = []
  window.requestAnimationFrame = work => nextFrame(time => {
    const start = performance.now()
    work(time)
    frameCosts.push(performance.now() - start)
  })
  for (const name of ['pointerdown', 'keydown', 'input']) {
    addEventListener(name, event => { window.actedAt ??= event.timeStamp }, true)
  }
  window.whenShown = (selector, text) => new Promise((done, fail) => {
    window.actedAt = undefined
    const watcher = new MutationObserver(() => {
      if (![...document.querySelectorAll(selector)].some(one => one.textContent.includes(text))) {
        return
      }
      watcher.disconnect()
      nextFrame(() => setTimeout(() => done(performance.now() - (window.actedAt ?? 0))))
    })
    watcher.observe(document, { subtree: true, childList: true, characterData: true })
    setTimeout(() => fail(new Error(`${selector} never showed ${text}`)), 60000)
  })
"""
_GO = "address => { window.actedAt = performance.now(); location.hash = address }"


@contextmanager
def _ui(home: Path, workspace_id: str) -> Iterator[str]:
    """The link of `starkeep ui`, in a process of its own as users run it."""
    command = ["-m", "starkeep", "--workspace", workspace_id, "ui", "--no-open", "--port", "0"]
    with subprocess.Popen(
        [sys.executable, *command],
        env=os.environ | {"STARKEEP_HOME": str(home)},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def _dashboard(browser: Browser, size: int, *, motion: bool) -> Iterator[tuple[Page, list[Memory]]]:
    """A page on a store of this size, and its memories, last updated first."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory()))
        with Keep.open(home) as keep:
            stores.fill(keep, stores.SHOP, size)
            shop = keep.workspace(stores.SHOP)
            memories, workspace_id = shop.memories(), shop.id
        link = stack.enter_context(_ui(home, workspace_id))
        page = stack.enter_context(opened(browser, link, "#/tasks", motion=motion))
        page.add_init_script(_WATCH)
        yield page, memories


def _load(page: Page, address: str) -> None:
    page.evaluate("address => history.replaceState(null, '', address)", address)
    page.reload()
    page.locator("main h1").wait_for()
    settle(page)


def _timed(page: Page, action: Callable[[], object], selector: str, text: str) -> float:
    wanted = [selector, text.removesuffix("…")]
    page.evaluate("wanted => { window.shown = whenShown(...wanted) }", wanted)
    action()
    return float(page.evaluate("window.shown"))


def _picture_times(page: Page, memories: list[Memory]) -> Times:
    # The frame that draws the stars also names the largest layer, with its count.
    count = max(sum(memory.layer == layer for memory in memories) for layer in LAYERS)
    label = f"{count:,}" if count < 10_000 else "K"
    page.add_init_script(f"window.firstPicture = whenShown('[data-label=major]', '{label}')")
    firsts = []
    for _ in range(REPEATS):
        _load(page, "#/nebula")
        firsts.append(page.evaluate("window.firstPicture"))
    frames = [_frame_costs(page, picture) for picture in PICTURES]
    return {
        "first picture": median(firsts),
        "frame's script, slowest view": max(map(median, frames)),
        "  95th percentile of all views": quantiles([c for own in frames for c in own], n=20)[-1],
    }


def _frame_costs(page: Page, picture: str) -> list[float]:
    """From the change of view, through the glide, and on while the picture is dragged."""
    page.evaluate("frameCosts.length = 0")
    page.get_by_role("radio", name=picture, exact=True).check()
    page.get_by_role("application").hover()
    page.mouse.down()
    step = 0
    while page.evaluate("frameCosts.length") < FRAMES:
        step += 1
        page.mouse.move(600 + 6 * (step % FRAMES), 450)
    page.mouse.up()
    return list(page.evaluate("frameCosts"))


def _search_times(page: Page, wanted: list[Memory], selector: str) -> float:
    box = page.locator("main input[type=search]").first
    times = []
    for memory in wanted:
        times.append(_timed(page, partial(box.fill, memory.text), selector, memory.heading))
        box.fill("")
        page.wait_for_timeout(400)
    return median(times)


def _list_times(page: Page, memories: list[Memory]) -> Times:
    ordered = sorted(memories, key=lambda memory: list(LAYERS).index(memory.layer))
    wanted = random.Random(0).sample([m for m in memories[50:] if m.text == m.heading], REPEATS)
    _load(page, "#/nebula")
    rows, openings, jumps = "li[aria-posinset]", [], []
    for _ in range(REPEATS):
        page.get_by_role("radio", name="Galaxy").check()
        settle(page)
        # Until then, software that stands in for a graphics card is still painting the sky.
        page.screenshot()
        view = page.get_by_role("radio", name="List")
        openings.append(_timed(page, view.check, rows, ordered[0].heading))
        to_end = partial(page.locator(f"{rows} button").first.press, "End")
        jumps.append(_timed(page, to_end, rows, ordered[-1].heading))
    searching = _search_times(page, wanted, "[aria-label=Results] li")
    return {
        "nebula: list opens": median(openings),
        "nebula: last page of the list": median(jumps),
        "nebula: search, from the keystroke": searching,
    } | _card_times(page, memories, wanted)


def _card_times(page: Page, memories: list[Memory], wanted: list[Memory]) -> Times:
    _load(page, "#/memories")
    cards = "[aria-label=Memories] > li"
    size = page.locator(cards).count()
    turns, pages = [], -(-len(memories) // size)
    for number in random.Random(0).sample(range(2, pages), min(REPEATS, pages - 2)):
        turn = partial(page.evaluate, _GO, f"#/memories?page={number}")
        turns.append(_timed(page, turn, cards, memories[int((number - 0.5) * size)].heading))
    return {
        "memories: a page chosen at random": median(turns),
        "memories: search, from the keystroke": _search_times(page, wanted, cards),
    }


def _table(title: str, large: Times, small: Times, limits: list[float | None]) -> bool:
    print(f"\n{title:42}{'ms':>10}{f'with {BASELINE_SIZE}':>10}{'ratio':>8}  target")
    met = True
    for (name, ms), limit in zip(large.items(), limits, strict=True):
        missed = limit is not None and ms > limit
        target = f"<= {limit}{' MISSED' * missed}" if limit else ""
        print(f"{name:42}{ms:10.1f}{small[name]:10.1f}{ms / small[name]:8.2f}  {target}")
        met &= not missed
    return met


def report(size: int = 100_000) -> bool:
    """Lists are timed with `size` memories, and pictures with a tenth of that."""
    with launched() as browser:

        def measure(times: Callable[[Page, list[Memory]], Times], count: int) -> Times:
            with _dashboard(browser, count, motion=times is _picture_times) as opened_page:
                return times(*opened_page)

        pictures = [measure(_picture_times, count) for count in (size // 10, BASELINE_SIZE)]
        lists = [measure(_list_times, count) for count in (size, BASELINE_SIZE)]
    limits = [MAX_FIRST_PICTURE_MS, MAX_FRAME_MS, None]
    drawn = _table(f"Nebula, {size // 10:,} memories", *pictures, limits)
    return _table(f"Lists, {size:,} memories", *lists, [MAX_PAGE_MS] * len(lists[0])) and drawn


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="memories in the large store")
    report(parser.parse_args().size)
