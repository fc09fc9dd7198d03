"""A task's life, as its owner leads it in the dashboard."""

from playwright.sync_api import expect

from tests.dashboard.driving import HOSTILE, check_access, check_fits
from tests.dashboard.forms import check_plain, dialog, fill, press, submit, told, undo


def test_a_task_is_written_bound_checkpointed_accepted_and_completed(open_app, shop):
    shop.session("monday").turn("1", "hello")
    page = open_app("#/tasks", width=390)
    press(page, "New task")
    typed = dict.fromkeys(["Title", "Goal", "Hard constraints", "Next action"], HOSTILE)
    submit(dialog(page, "New task"), {**typed, "Acceptance criteria": f"Tests pass\n\n{HOSTILE}"})
    [task] = shop.tasks.list()
    assert (task.title, task.goal, task.next_action) == (HOSTILE,) * 3
    assert (task.constraints, task.acceptance) == ((HOSTILE,), ("Tests pass", HOSTILE))
    told(page, "Saved")

    press(page, "Bind a session")
    press(dialog(page, "Bind a session").get_by_role("listitem"), "Bind")
    told(page, "Bound")
    assert shop.session("monday").task().id == task.id
    press(page, "Unbind")
    expect(page.get_by_text("No session is working on it")).to_be_visible()
    undo(page, "Unbound")
    assert shop.session("monday").task().id == task.id
    press(page, "Checkpoint")
    told(page, "Checkpoint saved")

    press(page, "Accept: Tests pass")
    submit(dialog(page, "Accept"), {"Your note": f"Green {HOSTILE}"}, "Accept")
    expect(page.get_by_role("link", name=f"Green {HOSTILE}")).to_be_visible()
    assert shop.tasks.get(task.id).unaccepted == [HOSTILE]
    told(page, "Accepted")
    press(page, "Complete")
    submit(dialog(page, "Accept and complete"), {}, "Accept and complete")
    expect(page.get_by_label("Status", exact=True)).to_have_value("completed")
    actions = [revision.action for revision in shop.tasks.history(task.id)]
    assert actions == ["created", "checkpoint", "accepted", "accepted", "updated"]
    expect(page.get_by_role("region", name="History").get_by_role("listitem")).to_have_count(5)
    check_plain(page)
    check_access(page)
    check_fits(page)

    press(page, "Edit the contract")
    form = dialog(page, "Edit the contract")
    fill(form, {"Goal": "Another goal"})
    expect(form.get_by_role("alert")).to_contain_text("accepted again")
    submit(form, {})
    assert [(t.status, t.accepted) for t in shop.tasks.list()] == [("verifying", ())]


def test_the_owners_typing_and_an_agents_progress_both_survive(open_app, shop):
    task = shop.tasks.new("Refunds")
    page = open_app("#/tasks")
    press(page, "Edit the progress")
    form = dialog(page, "Edit the progress")
    fill(form, {"Next action": "Mine", "Blockers": HOSTILE, "Tried, and did not work": HOSTILE})
    shop.tasks.update(task.id, next_action="Theirs", decisions=[HOSTILE])
    press(form.get_by_role("alert").filter(has_text="Theirs"), "Keep mine")
    submit(form, {})
    stored = shop.tasks.get(task.id)
    assert (stored.next_action, stored.blockers, stored.decisions) == ("Mine", *[(HOSTILE,)] * 2)
    expect(page.get_by_role("group", name="Blockers")).to_contain_text(HOSTILE)
    check_plain(page)
    undo(page, "Saved")
    assert [(t.next_action, t.failed) for t in shop.tasks.list()] == [("Theirs", ())]


def test_tasks_are_cancelled_together_moved_and_erased(open_app, shop, blog):
    blog.create()
    for title in ("Labels", "Refunds"):
        shop.tasks.new(title)
    page = open_app("#/tasks")
    fill(page, {"Select Labels": True, "Select Refunds": True, "Set the status…": ["cancelled"]})
    expect(page.get_by_role("radio", name="Closed · 2")).to_be_visible()
    undo(page, "2 tasks changed")
    assert [task.status for task in shop.tasks.list()] == ["planned"] * 2

    press(page, "Move")
    submit(dialog(page, "Move"), {}, "Move")
    assert [task.title for task in blog.tasks.list()] == ["Refunds"]
    expect(page.get_by_role("heading", name="Labels")).to_be_visible()
    press(page, "Erase")
    submit(dialog(page, "Erase for good?"), {}, "Erase")
    expect(page.get_by_text("No task yet")).to_be_visible()
    assert not shop.tasks.list(closed=True)
