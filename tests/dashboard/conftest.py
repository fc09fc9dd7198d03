from contextlib import ExitStack

import pytest

from starkeep import Keep
from tests.dashboard import stores
from tests.dashboard.driving import launched, opened
from tests.server.serving import serving


# Not for the whole run: Playwright keeps an event loop going, and other tests start their own.
@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def seeded(tmp_path):
    """Gives an open copy of a believable store with so many memories."""
    with ExitStack() as stack:
        yield lambda size: stack.enter_context(
            Keep.open(stores.copy(size, tmp_path / f"seeded-{size}"))
        )


@pytest.fixture
def open_app(browser, keep, shop, seeded):
    """Gives a page on the usual store and its shop, or on a seeded one and its tea shop."""
    usual = keep
    with ExitStack() as stack:

        def open_page(address="#/", *, keep=usual, **look):
            server = stack.enter_context(serving(keep.home))
            link = server.login_link(shop.path if keep is usual else str(stores.SHOP))
            return stack.enter_context(opened(browser, link, address, **look))

        yield open_page
