"""The list of memories, and all that the owner does to them."""

from playwright.sync_api import expect

from starkeep import Message
from tests.dashboard.driving import HOSTILE, check_access, check_fits, visit
from tests.dashboard.forms import check_plain, dialog, fill, outrun, press, submit, told, undo
from tests.support import NOW


def cards(page):
    return page.get_by_role("list", name="Memories").get_by_role("listitem")


def sheet(page):
    return page.get_by_role("dialog").first


def choose(page, *texts):
    for text in texts:
        page.get_by_role("checkbox", name=f"Select {text}").check()
    return page.get_by_role("group", name="Selection")


def test_twenty_five_memories_make_two_pages_that_filters_and_search_narrow(open_app, shop):
    shop.remember("退款金额按分存储", layer="data", tags=["billing"], now=NOW)
    for number in range(23):
        shop.remember(f"note{number}")
    shop.remember("Refunding takes a day", kind="fact", pin=True)
    shop.archive(shop.remember("An old plan").id)
    page = open_app("#/memories")
    expect(cards(page)).to_have_count(24)
    expect(page.get_by_text("Page 1 of 2")).to_be_visible()
    press(page, "Next page")
    expect(cards(page)).to_contain_text(["退款金额按分存储"])
    press(page, "#billing")
    expect(page.get_by_text("1 memory", exact=True)).to_be_visible()
    press(page, "Clear the filters")

    page.get_by_label("Search memories").press_sequentially("refunded")
    expect(cards(page).filter(has_text="Refunding").locator("mark")).to_have_text("Refunding")
    expect(cards(page).filter(has_text="note")).to_have_count(0)
    press(page, "Command")
    expect(page.get_by_text("No memory matches")).to_be_visible()
    press(page, "Clear the filters")
    expect(page.get_by_label("Search memories")).to_have_value("")
    press(page, "Filters")
    fill(page, {"Only": ["pinned"]})
    expect(cards(page)).to_have_count(1)
    fill(page, {"Only": [""], "Status": ["archived"]})
    expect(cards(page)).to_contain_text(["An old plan"])


def test_every_field_reaches_the_store_and_stays_text(open_app, shop, blog):
    shop.create(), blog.create()
    page = open_app("#/memories", width=390)
    press(page, "New memory")
    form = dialog(page, "New memory")
    form.get_by_text("Validity and claims").click()
    press(form, "Add a claim")
    typed = dict.fromkeys(["Title", "Tags", "Subject", "Property", "Value"], HOSTILE)
    fill(form, {"Text": f"Body {HOSTILE}", **typed, "Layer": ["data"], "Kind": ["todo"]})
    fill(form, {"Todo state": ["parked"], "Importance": "0.9", "Scope": ["selected"], "blog": True})
    fill(form, {"Pin": True, "Broadcast": True, "Find by meaning": False})
    fill(form, {"Valid from": "2031-01-02T03:04", "Valid until": "2030-01-01T00:00"})
    press(form, "Save")
    expect(form.get_by_role("alert")).to_contain_text("must end after it starts")
    check_access(page)
    check_fits(page)
    submit(form, {"Valid until": "2032-01-01T00:00"})

    [m] = blog.memories()
    assert (m.text, m.title, m.tags) == (f"Body {HOSTILE}", HOSTILE, (HOSTILE,))
    assert (m.layer, m.kind, m.todo, m.weight) == ("data", "todo", "parked", 0.9)
    assert (m.pinned, m.broadcast, m.embed, m.targets) == (True, True, False, (shop.id, blog.id))
    assert [(c.subject, c.predicate, c.value) for c in m.claims] == [(HOSTILE,) * 3]
    assert f"{m.valid_from.astimezone():%F %R}" == "2031-01-02 03:04"

    cards(page).get_by_role("link").click()
    expect(sheet(page).get_by_role("heading", name=HOSTILE)).to_be_visible()
    check_plain(page)
    check_fits(page)
    press(sheet(page), "Edit")
    submit(dialog(page, "Edit memory"), {"Title": "", "Tags": "", "Valid from": ""})
    [edited] = shop.memories()
    assert (edited.title, edited.tags, edited.valid_from) == ("", (), None)
    assert (edited.valid_to, edited.claims) == (m.valid_to, m.claims)
    undo(page, "Saved")
    assert [(each.title, each.valid_from) for each in shop.memories()] == [(HOSTILE, m.valid_from)]


def test_typed_text_survives_a_conflict_a_race_and_escape(open_app, shop):
    memory = shop.remember("The port is 5433")
    page = open_app(f"#/memories?memory={memory.id}")
    press(sheet(page), "Edit")
    form = dialog(page, "Edit memory")
    fill(form, {"Text": "The port is 6432", "Title": "Mine"})
    page.keyboard.press("Escape")
    press(dialog(page, "Discard what you typed?"), "Cancel")

    shop.edit(memory.id, text="The port is 7000", title="Theirs", tags=["ports"])
    expect(form.get_by_role("button", name="Save")).to_be_disabled()
    press(form.get_by_role("alert").filter(has_text="The port is 7000"), "Keep mine")
    press(form.get_by_role("alert").filter(has_text="Title"), "Take theirs")

    outrun(page, "memories/edit", lambda: shop.edit(memory.id, weight=0.9))
    submit(form, {})
    [m] = shop.memories()
    assert (m.text, m.title, m.tags, m.weight) == ("The port is 6432", "Theirs", ("ports",), 0.9)

    told(page, "Saved")
    sheet(page).get_by_role("button", name="Go back to this").last.click()
    told(page, "current again")
    assert [(m.text, m.tags) for m in shop.memories()] == [("The port is 5433", ())]


def test_many_are_edited_linked_merged_put_away_and_erased_together(open_app, shop):
    texts = ("Apples", "Bridges", "Candles")
    apples, bridges, candles = (shop.remember(text).id for text in texts)
    page = open_app("#/memories")

    def statuses():
        return [shop.show(each).memory.status for each in (apples, bridges, candles)]

    choose(page, "Apples")
    page.get_by_role("checkbox", name="Select Candles").click(modifiers=["Shift"])
    press(choose(page), "Edit")
    submit(dialog(page, "Edit 3 memories"), {"Layer": ["data"], "Add tags": "a，b", "Pin": ["on"]})
    assert {(m.layer, m.tags, m.pinned) for m in shop.memories()} == {("data", ("a", "b"), True)}
    undo(page, "3 memories changed")
    assert {(m.layer, m.tags, m.pinned) for m in shop.memories()} == {("memory", (), False)}

    press(choose(page, "Apples", "Candles"), "Link")
    told(page, "Linked")
    assert [neighbour.id for neighbour in shop.show(apples).neighbours] == [candles]
    press(choose(page, "Apples"), "Archive")
    told(page, "1 memory archived")
    fill(page, {"Status": ["any"]})
    press(choose(page, "Apples"), "Select all 3")
    expect(page.get_by_text("3 selected")).to_be_visible()
    check_access(page)
    press(choose(page), "Forget")
    expect(cards(page).get_by_text("Forgotten")).to_have_count(3)
    undo(page, "3 memories forgotten")
    assert statuses() == ["archived", "active", "active"]
    expect(cards(page).get_by_text("Forgotten")).to_have_count(0)
    press(choose(page, "Apples"), "Restore")
    told(page, "restored")
    expect(cards(page).get_by_text("Archived")).to_have_count(0)

    press(choose(page, "Apples", "Bridges"), "Merge")
    submit(dialog(page, "Merge 2 memories?"), {}, "Merge")
    told(page, "Merged")
    expect(cards(page).get_by_text("Merged")).to_be_visible()
    assert statuses() == ["active", "merged", "active"]
    press(choose(page, "Candles"), "Erase")
    preview = dialog(page, "Erase for good?")
    expect(preview).to_contain_text("Candles")
    assert statuses()[2] == "active"
    submit(preview, {}, "Erase")
    assert [memory.id for memory in shop.memories()] == [apples]


def test_a_memory_leads_to_its_quote_and_its_source_can_be_revoked(open_app, shop):
    shop.record([Message("1", "monday", "user", "Hi 🍵. Remember that tea ships on Mondays.", NOW)])
    [memory], other = shop.memories(), shop.remember("Coupons never stack")
    here = f"#/memories?memory={memory.id}"
    page = open_app(here)
    fill(sheet(page), {"Find by meaning": False})
    told(page, "1 memory changed")
    assert not shop.show(memory.id).memory.embed

    press(sheet(page), "Link")
    linking = dialog(page, "Link to another memory")
    submit(linking, {"Search memories": "coupon", "How they relate": HOSTILE}, other.text)
    assert [(n.id, n.kind) for n in shop.show(memory.id).neighbours] == [(other.id, HOSTILE)]
    press(sheet(page), f"Unlink {other.text}")
    told(page, "Unlinked")
    assert not shop.show(memory.id).neighbours
    for action, said in (("Archive", "archived"), ("Forget", "forgotten"), ("Restore", "restored")):
        press(sheet(page), action)
        told(page, said)
        assert shop.show(memory.id).history[-1].action == said
    check_access(page)

    sheet(page).get_by_role("link", name="Go to the quote").click()
    [evidence] = shop.show(memory.id).evidence
    expect(page.locator("main mark").first).to_have_text(evidence.text)
    visit(page, here)
    press(sheet(page), "Revoke this source")
    submit(dialog(page, "Revoke this for good?"), {}, "Revoke")
    expect(sheet(page)).to_contain_text("cannot be restored")
    assert shop.show(evidence.id).status == "revoked"
    shop.erase(memory.id)
    expect(sheet(page)).not_to_contain_text("Mondays")
