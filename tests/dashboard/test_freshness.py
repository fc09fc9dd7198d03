"""Whatever the order of saves, answers and news, the page ends as the store is."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.dashboard.driving import settle
from tests.dashboard.forms import dialog, fill, outrun, press, told
from tests.embeddings.conftest import endpoint  # noqa: F401 (a fixture)


@contextmanager
def held(page, operation):
    """Until the block ends, the server does not get these requests."""
    waiting, is_held = [], True
    page.route(
        f"**/v1/admin/{operation}",
        lambda route: waiting.append(route) if is_held else route.fallback(),
    )
    yield
    is_held = False
    for route in waiting:
        route.fallback()


def save_policy(page):
    """Gives the status of the server's first answer."""
    with page.expect_response("**/policy/set") as answer:
        press(page, "Save")
    return answer.value.status


def test_a_save_works_before_the_page_has_heard_of_a_change_to_another_field(
    open_app,
    shop,
    endpoint,  # noqa: F811
):
    shop.create()
    page = open_app("#/budgets?part=models")
    embeddings = page.get_by_role("region", name="Embeddings")
    fill(embeddings, {"Use embeddings in this workspace": False})
    with held(page, "policy/get"):
        shop.settings.set_policy(indexing_paused=True)
        expect(embeddings.get_by_text("Paused", exact=True)).to_be_visible()
        assert save_policy(page) == 409
    expect(embeddings).to_contain_text("Off in this workspace")
    told(page, "Saved")
    policy = shop.settings.policy()
    assert (policy.embedding_enabled, policy.indexing_paused, policy.revision) == (False, True, 2)


def test_a_save_overwrites_no_change_that_the_page_has_not_heard_of(open_app, shop):
    shop.create()
    page = open_app("#/budgets")
    fill(page, {"Writes a turn": "5"})
    with held(page, "policy/get"):
        shop.settings.set_policy(max_writes=9)
        assert save_policy(page) == 409
    clash = page.get_by_role("alert").filter(has_text="Writes a turn")
    press(clash, "Keep mine")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert shop.settings.policy().max_writes == 9
    assert save_policy(page) == 200
    assert shop.settings.policy().max_writes == 5


def test_a_form_holds_what_was_saved_and_typed_until_it_has_been_read_back(open_app, shop):
    shop.create()
    page = open_app("#/budgets")
    writes = page.get_by_label("Writes a turn")
    usual = writes.input_value()
    writes.fill("5")
    with held(page, "policy/get"):
        with page.expect_request("**/policy/get"):
            press(page, "Save")
        settle(page)
        assert writes.input_value() == "5"
        writes.fill(usual)
    told(page, "Saved")
    assert save_policy(page) == 200
    assert shop.settings.policy().max_writes == int(usual)


def test_a_dialog_stays_open_on_what_was_typed_while_it_was_saving(open_app, shop):
    task = shop.tasks.new("Refunds")
    page = open_app("#/tasks")
    press(page, "Edit the progress")
    form = dialog(page, "Edit the progress")
    fill(form, {"Next action": "Ask"})
    with held(page, "tasks/update"):
        press(form, "Save")
        fill(form, {"Next action": "Ask Mei"})
    told(page, "Saved")
    assert shop.tasks.get(task.id).next_action == "Ask"
    press(form, "Save")
    expect(form).to_have_count(0)
    assert shop.tasks.get(task.id).next_action == "Ask Mei"


def test_an_agents_progress_does_not_stop_an_acceptance_but_a_new_criterion_does(open_app, shop):
    task = shop.tasks.new("Refunds", acceptance=["Tests pass"])
    page = open_app("#/tasks")
    press(page, "Complete")
    action = "Accept and complete"
    form = dialog(page, action)
    criteria = ["Tests pass", "Mei agrees"]
    outrun(page, "tasks/accept", lambda: shop.tasks.update(task.id, acceptance=criteria))
    press(form, action)
    expect(form.get_by_role("alert")).to_contain_text("Nothing you typed is lost")
    expect(form).to_contain_text("Mei agrees")
    assert shop.tasks.get(task.id).accepted == ()

    outrun(page, "tasks/accept", lambda: shop.tasks.update(task.id, next_action="Ask Mei"))
    press(form, action)
    told(page, "Completed")
    assert shop.tasks.get(task.id).status == "completed"


def test_a_switch_follows_a_change_that_took_its_own_back(open_app, shop):
    memory = shop.remember("Refunds are stored in cents")
    page = open_app("#/scopes")
    switch = page.get_by_role("list", name="Memories").get_by_role("switch")
    expect(switch).not_to_be_checked()
    with held(page, "memories/page"):
        with page.expect_response("**/memories/edit-many"):
            switch.press("Space")
        shop.edit(memory.id, broadcast=False)
        expect(switch).to_be_checked()
    expect(switch).not_to_be_checked()


def test_an_answer_from_before_a_change_is_not_the_last_word(open_app, shop):
    shop.create()
    page = open_app("#/review")
    settle(page)

    def overtake(route):
        old = route.fetch()
        with page.expect_request("**/tasks/list"):
            shop.tasks.new("Refunds")
        route.fulfill(response=old)

    page.route("**/tasks/list", overtake, times=1)
    page.get_by_role("link", name="Tasks").click()
    expect(page.get_by_role("heading", name="Refunds")).to_be_visible()


def test_a_reading_that_fails_says_that_the_page_is_out_of_date(open_app, shop):
    shop.remember("Refunds are stored in cents")
    page = open_app("#/memories")
    expect(page.locator("main")).to_contain_text("in cents")

    def refuse(route):
        route.abort()

    page.route("**/memories/page", refuse)
    shop.remember("Coupons never stack")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("Some of this page may be out of date")
    with held(page, "memories/page"), page.expect_request("**/memories/page"):
        page.unroute("**/memories/page", refuse)
        press(alert, "Try again")
    expect(page.locator("main")).to_contain_text("Coupons")
    expect(alert).to_have_count(0)


def test_embeddings_that_are_turned_on_elsewhere_show_though_no_change_is_logged(
    open_app,
    keep,
    shop,
    endpoint,  # noqa: F811
    monkeypatch,
):
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    shop.create()
    page = open_app("#/budgets?part=models")
    embeddings = page.get_by_role("region", name="Embeddings")
    expect(embeddings).to_contain_text("starkeep embeddings on")
    keep.embeddings.turn_on("toy", url=endpoint.url)
    expect(embeddings.get_by_text("Ready", exact=True)).to_be_visible()
