"""Scopes, weights, activity and budgets, and how all six working views look."""

from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from starkeep import Message
from starkeep.domain.policy import Policy
from starkeep.domain.weights import SLIDERS, Weights
from starkeep.embeddings.errors import EmbeddingError
from tests.dashboard.driving import HOSTILE, check_access, check_fits, settle, visit
from tests.dashboard.forms import check_plain, dialog, fill, press, submit, told, undo
from tests.embeddings.conftest import clock, endpoint  # noqa: F401 (fixtures)
from tests.support import NOW

VIEWS = ["memories", "tasks", "scopes", "weights", "activity", "budgets"]


@pytest.mark.parametrize(
    ("size", "theme", "language", "width"), [(100, "ink", "en", 1440), (25, "paper", "zh", 390)]
)
def test_the_views_fit_and_are_accessible(open_app, seeded, size, theme, language, width):
    page = open_app("#/tasks", keep=seeded(size), theme=theme, language=language, width=width)
    for view in VIEWS:
        visit(page, f"#/{view}")
        expect(page.locator("main [role=alert]")).to_have_count(0)
        check_access(page)
        check_fits(page)


def test_the_views_show_an_empty_store_without_writing_to_it(open_app, keep):
    page = open_app("#/tasks", width=390)
    for view in (*VIEWS, *(f"budgets?part={part}" for part in ("capture", "models", "disk"))):
        visit(page, f"#/{view}")
        expect(page.locator("main h2").first).to_be_visible()
        expect(page.locator("main [role=alert]")).to_have_count(0)
        check_fits(page)
    assert keep.workspaces() == []


def test_scope_broadcast_and_subscriptions_decide_who_is_reached(open_app, shop, blog):
    memory = blog.remember(HOSTILE, scope="global")
    for name in ("monday", HOSTILE):
        shop.session(name).configure(window_tokens=32_000)
    page = open_app("#/scopes")
    row = page.get_by_role("list", name="Memories")
    row.get_by_role("switch").press("Space")
    expect(row).to_contain_text("2 told of changes")
    fill(page, {"Subscribe monday": False})
    expect(row).to_contain_text("1 told of changes")
    press(page, "Unsubscribe all")
    expect(row).to_contain_text("0 told of changes")
    undo(page, "Saved")
    assert [session.state.subscribed for session in shop.sessions()] == [False, True]

    press(row, "Everywhere")
    submit(dialog(page, "Change the scope"), {"Scope": ["session"], "Session": ["monday"]})
    expect(row).to_contain_text("Reaches 1 session")
    expect(page.get_by_role("button", name="1 One session")).to_be_visible()
    assert [(m.id, m.broadcast) for m in shop.memories(session="monday")] == [(memory.id, True)]
    assert shop.memories(session=HOSTILE) == blog.memories() == []
    check_plain(page)


def test_a_slider_rescales_the_rest_a_trial_saves_nothing_and_versions_roll_back(open_app, shop):
    task = shop.tasks.new("Refunds")
    shop.remember(f"Refunds {HOSTILE}", title="Refunds", tags=["refunds"])
    shop.remember("Ask Mei about refunds", scope="task", targets=[task.id], weight=0)
    shop.tasks.bind(task.id, "monday")
    shop.session("monday").turn("1", "hello")
    page = open_app("#/weights")
    fill(page, {"Try a question": "refunds"})
    current, draft = (page.get_by_role("group", name=name) for name in ("Current", "Draft"))
    expect(draft.get_by_role("listitem")).to_contain_text([HOSTILE, "Ask Mei"])

    for value in ("100", "65"):
        fill(page, {"Task": value})
    for name, share in zip(SLIDERS, (21.4, 7.8, 65, 1.9, 1.9, 1.9), strict=True):
        slider = page.get_by_role("slider", name=name.title(), exact=True)
        expect(slider).to_have_attribute("aria-valuetext", f"{share}%")
    expect(draft.get_by_role("listitem").first).to_contain_text("up 1")
    expect(current.get_by_role("listitem")).to_contain_text([HOSTILE, "Ask Mei"])
    page.get_by_label("Try a question").press("Enter")
    check_plain(page)
    check_access(page)
    assert shop.settings.weight_history() == [Weights()]

    visit(page, "#/activity")
    visit(page, "#/weights")
    page.get_by_label("Half-life of recency").press("ArrowRight")
    press(page, "Save version")
    told(page, "Saved")
    assert shop.settings.weights() == Weights(task=65, half_life_days=90, revision=1).balanced(
        {"task"}
    )
    press(page, "Load as draft")
    expect(page.get_by_label("Task", exact=True)).to_have_value("10")
    press(page, "Discard")
    expect(page.get_by_label("Task", exact=True)).to_have_value("65")
    press(page, "Roll back")
    told(page, "Rolled back")
    assert shop.settings.weights() == Weights(revision=2)


def test_activity_shows_fences_held_input_cursors_and_changes(open_app, shop):
    memory, session = shop.remember("Refunds are stored in cents"), shop.session("monday")
    task = shop.tasks.new(HOSTILE)
    shop.tasks.bind(task.id, "monday")
    session.turn("1", "How are refunds stored?")
    page = open_app("#/activity", width=390)
    expect(page.get_by_text("All clear")).to_be_visible()
    expect(page.get_by_role("region", name="Cursors")).to_contain_text("Turns served1")

    shop.revoke(memory.id)
    session.turn("2", HOSTILE)
    fences, held = (page.get_by_role("region", name=name) for name in ("Fences", "Held input"))
    expect(fences).to_contain_text("Stopped, because it saw something that has been revoked")
    expect(page.get_by_role("region", name="Changes")).to_contain_text("Quarantined")
    press(held, "Copy")
    told(page, "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == HOSTILE
    check_plain(page)
    check_access(page)
    check_fits(page)
    press(held, "Discard")
    submit(dialog(page, "Discard this input?"), {}, "Discard")
    expect(held).to_have_count(0)
    assert session.held() == []

    press(fences, "Go on here")
    expect(fences).to_contain_text("Going on without memory")
    press(fences, "Start a clean conversation")
    told(page, "Handed off")
    states = [(each.state.task, bool(each.state.fence)) for each in shop.sessions()]
    assert states == [(task.id, True), (task.id, False)]


def test_the_form_sets_every_part_of_the_policy_and_loses_no_typing(open_app, shop):
    shop.create()
    page = open_app("#/budgets")
    for part in ("Budgets", "Capture", "Models", "Disk"):
        page.get_by_role("radio", name=part).check()
        settle(page)
        for field in page.locator("main form input[type=number]").all():
            field.press("ArrowUp")
        for field in page.locator("main form").get_by_role("switch").all():
            field.press("Space")
        for field in page.locator("main form select").all():
            field.select_option(index=1)
        for field in page.locator("main form textarea").all():
            field.fill(f"Bash\n{HOSTILE}")
    shop.settings.set_policy(max_writes=9)
    press(page.get_by_role("alert").filter(has_text="Writes a turn"), "Keep mine")
    check_access(page)
    press(page, "Save")
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    saved, usual = asdict(shop.settings.policy()), asdict(Policy())
    assert [name for name in usual if saved[name] == usual[name]] == []
    assert (saved["max_writes"], saved["tool_allowlist"]) == (4, ("Bash", HOSTILE))
    undo(page, "Saved")
    assert shop.settings.policy() == Policy(max_writes=9, revision=3)

    press(page, "Tidy now")
    submit(dialog(page, "Tidy now"), {}, "Tidy now")
    told(page, "Tidied")
    page.get_by_role("radio", name="Budgets").check()
    fill(page, {"Bytes, when no window is followed": "31000"})
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("must leave 2,000")
    expect(page.get_by_label("Bytes, when no window is followed")).to_have_value("31000")


def test_windows_tool_outputs_and_embeddings_are_shown_and_changed(open_app, shop, endpoint):  # noqa: F811
    shop.session("monday").configure(window_tokens=32_000)
    shop.record([Message("1", "monday", "tool", f"42 passed {HOSTILE}", NOW, tool=HOSTILE)])
    page = open_app("#/budgets", width=390)
    quotas = page.get_by_role("region", name="Windows and quotas")
    expect(quotas).to_contain_text("2,400 B")
    press(page, "Set the window of monday")
    submit(dialog(page, "Set the window"), {"The model’s window, in tokens": "384000"})
    expect(quotas).to_contain_text("57,580")
    told(page, "Saved")

    page.get_by_role("radio", name="Capture").check()
    press(page, "Promote")
    told(page, "1 memory made")
    assert [(m.text, m.unverified) for m in shop.memories()] == [(f"42 passed {HOSTILE}", True)]
    check_plain(page)
    check_fits(page)

    shop.remember("Refunds are stored in cents")
    shop.settings.set_policy(indexing_paused=True)
    page.get_by_role("radio", name="Models").check()
    embeddings = page.get_by_role("region", name="Embeddings")
    expect(embeddings.get_by_text("Paused", exact=True)).to_be_visible()
    expect(embeddings).to_contain_text("Characters sent today")
    check_access(page)
    fill(embeddings, {"Use embeddings in this workspace": False})
    press(page, "Save")
    expect(embeddings).to_contain_text("Off in this workspace")


@pytest.mark.usefixtures("clock")
def test_a_failing_endpoint_is_reported_and_tried_again_on_request(open_app, keep, shop, endpoint):  # noqa: F811
    endpoint.fail()
    shop.remember("Refunds are stored in cents")
    with pytest.raises(EmbeddingError):
        keep.embeddings.catch_up()
    page = open_app("#/budgets?part=models")
    embeddings = page.get_by_role("region", name="Embeddings")
    expect(embeddings).to_contain_text("Failing: searches go by words")
    press(page, "中文")
    expect(page.get_by_role("alert")).to_contain_text("接口返回了 HTTP 500")
    press(page, "English")
    endpoint.recover()
    press(embeddings, "Embed now")
    expect(embeddings.get_by_text("Ready", exact=True)).to_be_visible()
    assert "Refunds are stored in cents" in " ".join(endpoint.sent)

    fill(embeddings, {"Pause embedding new text": True})
    press(page, "Save")
    told(page, "Saved")
    assert shop.settings.policy().indexing_paused
