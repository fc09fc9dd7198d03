"""Steps that the tests of the working views share."""

from playwright.sync_api import expect


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def dialog(page, title):
    return page.get_by_role("dialog", name=title)


def fill(form, values):
    """Each by its label: text is typed, a flag is set, and a list names an option."""
    for label, value in values.items():
        field = form.get_by_label(label, exact=True)
        if isinstance(value, bool):
            field.set_checked(value)
        elif isinstance(value, list):
            field.select_option(value)
        else:
            field.fill(value)


def submit(form, values, action="Save"):
    fill(form, values)
    press(form, action)
    expect(form).to_have_count(0)


def outrun(page, operation, change):
    """The next such request reaches the server just after this change."""

    def let_through(route):
        change()
        route.fallback()

    page.route(f"**/v1/admin/{operation}", let_through, times=1)


def _toast(page, said):
    return page.get_by_role("status").locator("> div", has_text=said).last


def told(page, said):
    """Wait for a toast, and close it."""
    press(_toast(page, said), "Close")


def undo(page, said):
    press(_toast(page, said), "Undo")
    told(page, "Undone")


def check_plain(page):
    """No stored text has become markup."""
    expect(page.locator("main img, main b, main script")).to_have_count(0)
