"""Reading the nebula as a person does: by its cards, its names and its pixels."""

import io
import math
from itertools import combinations
from statistics import median
from typing import NamedTuple

from PIL import Image

from tests.dashboard.driving import settle

PICTURES = ["Galaxy", "Nebula", "Clusters", "Timeline"]
_RING = (255, 228, 92)
# Page Down takes the cursor to each thing in turn, and its card hangs from that very point.
_WALK = """async window => {
  const seen = new Map()
  for (let step = 0; step < 1000; step++) {
    window.dispatchEvent(new KeyboardEvent('keydown', { key: 'PageDown' }))
    await null
    const card = window.querySelector('[role=tooltip]')
    if (!card) continue
    const { x, y } = card.parentElement.getBoundingClientRect()
    const name = card.querySelector('strong').textContent
    if (seen.has(`${name} ${x} ${y}`)) break
    seen.set(`${name} ${x} ${y}`, [name, x, y, !card.querySelector('.eyebrow')])
  }
  window.dispatchEvent(new Event('blur'))
  return [...seen.values()]
}"""


class Thing(NamedTuple):
    name: str
    x: float
    y: float
    is_group: bool


def window(page):
    return page.get_by_role("application")


def drawn(page):
    settle(page)
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def show(page, view):
    page.get_by_role("radio", name=view, exact=True).check()
    drawn(page)


def things(page):
    """All in the window but the selection, which has no card."""
    drawn(page)
    return [Thing(*found) for found in window(page).evaluate(_WALK)]


def stars(page):
    return {thing.name: thing for thing in things(page) if not thing.is_group}


def groups(page):
    return {thing.name: thing for thing in things(page) if thing.is_group}


def names(page):
    """The text, style and box of each label."""
    drawn(page)
    return page.locator("[data-label]").evaluate_all(
        "all => all.map(one => ({ ...one.getBoundingClientRect().toJSON(),"
        " text: one.firstChild.textContent, style: one.dataset.label }))"
    )


def check_names_apart(page):
    frame, labels = window(page).bounding_box(), names(page)
    for label in labels:
        assert frame["x"] - 1 <= label["left"] < label["right"] <= frame["x"] + frame["width"] + 1
    for one, other in combinations(labels, 2):
        across = one["left"] < other["right"] and other["left"] < one["right"]
        assert not (across and one["top"] < other["bottom"] and other["top"] < one["bottom"])
    return labels


class Photo:
    def __init__(self, page):
        drawn(page)
        self._image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    def _circle(self, thing, radius):
        turns = [step * math.tau / 24 for step in range(24)]
        points = [(thing.x + radius * math.cos(a), thing.y + radius * math.sin(a)) for a in turns]
        return [self._image.getpixel((int(x), int(y))) for x, y in points]

    def light(self, thing, radius=1):
        return median(sum(colour) / 3 for colour in self._circle(thing, radius))

    def contrast(self, thing):
        """How much lighter its middle is than the sky around it."""
        return self.light(thing) - self.light(thing, 14)

    def is_ringed(self, thing):
        return any(
            sum(math.dist(colour, _RING) < 90 for colour in self._circle(thing, half / 2)) >= 16
            for half in range(14, 36)
        )
