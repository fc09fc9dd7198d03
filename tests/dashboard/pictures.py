"""Screenshots of the dashboard on one sheet: `python -m tests.dashboard.pictures --help`."""

import argparse
import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.dashboard import stores
from tests.dashboard.driving import launched, opened, settle, visit
from tests.server.serving import serving

_GAP = 12


def take(browser, server, look, options):
    theme, language, width = look.split("-")
    link = server.login_link(str(stores.SHOP))
    first = options.addresses[0]
    with opened(browser, link, first, theme=theme, language=language, width=int(width)) as page:
        for address in options.addresses:
            visit(page, address)
            for selector in options.click:
                page.locator(selector).first.click()
                settle(page)
            page.wait_for_timeout(options.wait)
            yield Image.open(io.BytesIO(page.screenshot()))


def sheet(rows):
    width = max(sum(picture.width + _GAP for picture in row) for row in rows) - _GAP
    height = max(picture.height for row in rows for picture in row) + _GAP
    whole = Image.new("RGB", (width, height * len(rows) - _GAP), "gray")
    for number, row in enumerate(rows):
        left = 0
        for picture in row:
            whole.paste(picture, (left, number * height))
            left += picture.width + _GAP
    return whole


def main():
    parser = argparse.ArgumentParser(description="A row for each address, a column for each look.")
    parser.add_argument("file")
    parser.add_argument("addresses", nargs="+")
    parser.add_argument("--size", type=int, default=100, help="how many memories")
    parser.add_argument("--looks", default="ink-en-1440,paper-zh-390")
    parser.add_argument("--click", action="append", default=[], help="a selector, on each page")
    parser.add_argument("--wait", type=int, default=300, help="milliseconds before each picture")
    options = parser.parse_intermixed_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(stores.copy(options.size, Path(folder, "home"))) as server,
        launched() as browser,
    ):
        columns = [list(take(browser, server, look, options)) for look in options.looks.split(",")]
    sheet(list(zip(*columns, strict=True))).save(options.file)


if __name__ == "__main__":
    main()
