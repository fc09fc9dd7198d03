"""What the nebula draws, and how it answers the hand."""

import math
import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from starkeep import Message
from tests.dashboard import sky
from tests.dashboard.driving import check_access, check_fits, set_hidden
from tests.dashboard.sky import PICTURES, Photo
from tests.samples.nebula import with_graph

# Less to paint in software than the usual, and still room for the side panes.
WIDTH = 1120
LANTERN = "Lantern desktop app"
TODOS = {"续费域名证书", "迁移备份脚本", "Learn Korean greetings"}
COUNT_FRAMES = """() => {
  window.framesDue = 0
  const request = requestAnimationFrame
  window.requestAnimationFrame = work => {
    window.framesDue++
    return request(time => { window.framesDue--; work(time) })
  }
}"""


@pytest.fixture
def titles(keep, shop):
    return {memory.title for memory in with_graph(keep, shop).memories()}


def rows(page):
    return page.get_by_role("list", name=re.compile("Memories|Results")).get_by_role("button")


def click(page, thing):
    page.mouse.click(thing.x, thing.y)


def check_each_view_shows(page, wanted):
    for picture in PICTURES:
        sky.show(page, picture)
        stars, photo = sky.stars(page), Photo(page)
        assert set(stars) == wanted, picture
        assert min(map(photo.contrast, stars.values())) > 20, picture
        sky.check_names_apart(page)
    sky.show(page, "List")
    expect(rows(page).and_(page.locator("[aria-current]"))).to_have_count(len(wanted))
    sky.show(page, "Galaxy")


def test_each_view_draws_everything_a_layer_or_a_kind(open_app, titles):
    page = open_app(width=WIDTH)
    assert len(titles) == 12
    check_each_view_shows(page, titles)
    click(page, sky.groups(page)["Command"])
    check_each_view_shows(page, TODOS)

    page.get_by_role("button", name="Everything").click()
    click(page, sky.groups(page)["Data › Fact"])
    expect(page.get_by_role("navigation", name="Focus")).to_have_text("EverythingDataFact")
    check_each_view_shows(page, {"Staging database port"})


def test_a_chosen_memory_is_in_the_middle_of_its_neighbours_in_each_view(open_app, titles):
    page = open_app(width=WIDTH)
    click(page, sky.stars(page)[LANTERN])
    linked = {"桌面端插件改用 pnpm 安装", "Staging database port", "林岚是产品搭档"}
    for picture in PICTURES:
        sky.show(page, picture)
        labels = sky.check_names_apart(page)
        assert [label["text"] for label in labels if label["style"] == "selected"] == [LANTERN]
        assert {label["text"] for label in labels if label["style"] == "lit"} == linked
        ring = [star for name, star in sky.stars(page).items() if name in linked]
        middle = sky.Thing("", sum(s.x for s in ring) / 3, sum(s.y for s in ring) / 3, False)
        frame = sky.window(page).bounding_box()
        assert middle.x == pytest.approx(frame["x"] + frame["width"] / 2, abs=2)
        assert Photo(page).light(middle, 6) > 150, picture
    sky.show(page, "List")
    expect(rows(page).and_(page.locator("[aria-current=true]"))).to_contain_text(LANTERN)


def test_filters_take_stars_away_and_say_so(open_app, titles):
    page = open_app(width=WIDTH)
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("checkbox", name="Command").uncheck()
    assert set(sky.stars(page)) == titles - TODOS
    expect(page.get_by_text("9 of 12 shown")).to_be_visible()
    page.get_by_role("button", name="Show all").click()
    page.get_by_label("Status").select_option("done")
    assert set(sky.stars(page)) == {"迁移备份脚本"}
    page.get_by_label("Pinned only").check()
    expect(page.get_by_text("The filters hide everything")).to_be_visible()
    page.get_by_label("Status").select_option("all")
    page.get_by_role("button", name="Rule 1").click()
    assert set(sky.stars(page)) == {LANTERN}
    assert LANTERN in [label["text"] for label in sky.names(page)]
    page.get_by_label("Names").fill("0")
    assert LANTERN not in [label["text"] for label in sky.names(page)]
    check_access(page)


def test_a_search_rings_its_hits_and_dims_the_rest(open_app, shop, titles):
    page = open_app(width=WIDTH)
    stars, before = sky.stars(page), Photo(page)
    hits = shop.search("备份", 50)
    box = page.get_by_role("combobox", name="Search like your agent")
    box.fill("备份")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    check_access(page)
    box.blur()
    after = Photo(page)
    ringed = {name for name, star in stars.items() if after.is_ringed(star)}
    dimmed = {name for name, star in stars.items() if after.light(star) < 0.6 * before.light(star)}
    assert ringed == {"迁移备份脚本", "备份脚本迁移完成"}
    assert dimmed == titles - ringed

    sky.show(page, "List")
    expect(rows(page)).to_have_text([re.compile(f"{hit.title}.*备份 in title") for hit in hits])
    box.press("Enter")
    details = page.get_by_role("region", name="Details")
    expect(details.get_by_role("heading", name=hits[0].title)).to_be_visible()
    box.press("Escape")
    expect(rows(page)).to_have_count(12 + 6)
    assert [shop.show(hit.id).memory.hits for hit in hits] == [0, 0]


def test_use_makes_a_star_glow_and_nothing_moves_as_the_store_changes(open_app, shop):
    old = datetime.now(UTC) - timedelta(days=300)
    for name in ("Refunds", "Labels", "Coupons", "Parcels", "Invoices"):
        shop.remember(name, kind="fact", now=old)
    shop.remember("Receipts", kind="event")
    page = open_app("#/nebula?as=clusters", width=WIDTH)
    before, dull = sky.stars(page), Photo(page)
    assert dull.light(before["Receipts"], 2) > 1.2 * dull.light(before["Refunds"], 2)

    for _ in range(3):
        shop.search("refunds", reinforce=True)
    shop.remember("Stamps", kind="fact")
    expect(page.get_by_text("7 memories")).to_be_visible()
    after = sky.stars(page)
    assert Photo(page).light(after["Refunds"], 9) > dull.light(before["Refunds"], 9) + 30
    assert after.pop("Stamps")
    assert after == before


def test_groups_divide_for_as_long_as_they_can_and_the_list_holds_everything(open_app, shop):
    start = datetime(2026, 1, 15, tzinfo=UTC)
    for number in range(90):
        tags = [["north", "south"][number % 2], ["tea", "cups", "pots"][number % 3]]
        time = start + timedelta(days=number)
        shop.remember(f"Parcel {number}", tags=tags, weight=1 - number / 100, now=time)
    page = open_app("#/nebula?as=nebula", width=WIDTH)
    for name, left in (("#north", 45), ("#tea", 15), ("Jan 2026", 3)):
        click(page, sky.groups(page)[name])
        assert len(sky.stars(page)) == left
    sky.window(page).press("Escape")
    assert len(sky.stars(page)) == 15

    page.get_by_role("button", name="Show all").click()
    sky.show(page, "List")
    rows(page).first.press("End")
    expect(page.locator(":focus")).to_contain_text("Parcel 0")
    expect(page.locator("li:has(:focus)")).to_have_attribute("aria-posinset", "91")
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Sort the list by").select_option("weight")
    expect(rows(page).last).to_contain_text("Parcel 89")
    rows(page).last.press("Home")
    page.keyboard.press("Enter")
    expect(rows(page)).to_have_text(["Memory 90"])


def test_conversations_are_stars_before_there_is_any_memory(open_app, shop):
    page = open_app("#/nebula", width=WIDTH)
    expect(page.get_by_role("link", name="Import history").last).to_be_visible()
    check_access(page)
    asks = ["Why is checkout slow?", "运费模板怎么配置？"]
    shop.record([Message("1", f"day {n}", "user", ask, "2026-03-01") for n, ask in enumerate(asks)])
    expect(page.get_by_text("2 conversations")).to_be_visible()
    stars = sky.stars(page)
    assert set(stars) == set(asks)
    box = page.get_by_role("combobox", name="Search like your agent")
    box.fill("checkout")
    expect(page.get_by_text("1 hit", exact=True)).to_be_visible()
    assert [Photo(page).is_ringed(stars[ask]) for ask in asks] == [True, False]
    box.press("Enter")
    page.get_by_role("link", name="Read the conversation").click()
    expect(page).to_have_url(re.compile(r"#/conversations\?session=day\+0"))


def test_mouse_and_keys_turn_zoom_and_choose(open_app, titles):
    page = open_app(width=WIDTH)
    home = sky.stars(page)
    star = home[LANTERN]
    page.mouse.move(star.x, star.y)
    expect(page.get_by_role("tooltip")).to_contain_text("offline note-taking app")
    page.mouse.wheel(0, -150)
    expect(page.get_by_role("tooltip")).to_have_count(0)
    closer = sky.stars(page)
    assert closer[LANTERN][1:3] == pytest.approx(star[1:3], abs=1)
    other = next(name for name in closer if name != LANTERN)
    assert math.dist(closer[other][1:3], star[1:3]) > 1.2 * math.dist(home[other][1:3], star[1:3])

    sky.window(page).press("Home")
    assert sky.stars(page) == home
    page.mouse.down()
    page.mouse.move(star.x + 90, star.y + 20, steps=2)
    page.mouse.up()
    assert math.dist(sky.stars(page)[LANTERN][1:3], star[1:3]) > 20
    expect(page.get_by_role("region", name="Details")).to_have_count(0)

    page.keyboard.press("ArrowRight")
    name = page.get_by_role("tooltip").locator("strong").inner_text()
    page.keyboard.press("Enter")
    chosen = page.get_by_role("region", name="Details").or_(page.get_by_label("Focus"))
    expect(chosen).to_contain_text(name.split(" › ")[-1])


def test_fingers_pinch_and_tap_on_a_phone_in_chinese_on_paper(open_app, titles):
    page = open_app(width=390, language="zh", theme="paper")
    before = sky.groups(page)
    assert max(map(Photo(page).contrast, sky.stars(page).values())) < -20
    sky.check_names_apart(page)
    device = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch("touchStart", (135, 450), (255, 450))
    touch("touchMove", (150, 450), (240, 450))
    touch("touchEnd")
    after = sky.groups(page)
    gaps = [math.dist(found["核心"][1:3], found["服务"][1:3]) for found in (before, after)]
    assert gaps[1] / gaps[0] == pytest.approx(0.75, abs=0.02)
    touch("touchStart", sky.stars(page)[LANTERN][1:3])
    touch("touchEnd")
    expect(page.get_by_role("region", name="详情")).to_contain_text("服务 · 项目")
    check_fits(page)
    check_access(page)


def test_a_flung_sky_coasts_and_nothing_runs_at_rest_or_hidden(open_app, titles):
    page = open_app("#/nebula?as=list", width=390, motion=True)
    page.evaluate(COUNT_FRAMES)
    resting = "() => window.framesDue === 0"
    sky.show(page, "Galaxy")
    assert not page.evaluate(resting)
    set_hidden(page, True)
    page.wait_for_function(resting, polling=50)
    set_hidden(page, False)
    assert not page.evaluate(resting)
    page.get_by_role("button", name="Turn by itself").click()
    mouse = page.context.new_cdp_session(page)

    def drag(pause_s):
        """Returns where a star ends. The events carry their own times."""
        sky.window(page).press("Home")
        start = time.time()
        steps = [("Pressed", 150, 0), ("Moved", 170, 0.1), ("Released", 170, 0.1 + pause_s)]
        for kind, x, after_s in steps:
            event = {"type": f"mouse{kind}", "x": x, "y": 400, "button": "left"}
            mouse.send("Input.dispatchMouseEvent", event | {"timestamp": start + after_s})
        page.wait_for_function(resting, polling=50)
        return sky.stars(page)[LANTERN][1:3]

    assert math.dist(drag(pause_s=0.5), drag(pause_s=0.01)) > 8


def test_without_webgl_the_stars_are_still_drawn(open_app, titles):
    page = open_app(width=WIDTH)
    stars = sky.stars(page)

    def check_plain():
        expect(page.get_by_text("WebGL is off")).to_be_visible()
        assert min(map(Photo(page).contrast, stars.values())) > 20

    page.locator("canvas").first.evaluate(
        "canvas => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()"
    )
    check_plain()
    page.add_init_script("""
      const { getContext } = HTMLCanvasElement.prototype
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === '2d' ? getContext.call(this, kind) : null
      }""")
    page.reload()
    check_plain()


def test_names_never_overlap_in_a_crowd(open_app, seeded):
    page = open_app(keep=seeded(100), width=WIDTH)
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Names").fill("1")
    page.get_by_role("button", name="Filters").click()
    for picture in PICTURES:
        sky.show(page, picture)
        assert len(sky.check_names_apart(page)) > 10, picture
