"""Keep a small store in today's format, and its export, for every later version to open."""

import gzip
import tempfile
from datetime import timedelta
from pathlib import Path

from starkeep import Keep, Message
from starkeep.domain.memories import Claim
from starkeep.store.schema import MIGRATIONS
from tests.support import NOW, chat

FOLDER = Path(__file__).with_name("formats")
SHOP, BLOG = "/projects/shop", "/projects/blog"


def files_of(version):
    return FOLDER / f"{version:03}.sqlite3.gz", FOLDER / f"{version:03}.jsonl.gz"


def fill(keep):
    """Something of every kind that a store holds."""
    shop, blog = keep.workspace(SHOP), keep.workspace(BLOG)
    shop.record(
        [
            *chat("monday", "Remember that refunds are stored in cents", ("assistant", "Noted.")),
            *chat("周二", "库存每小时同步一次", ("assistant", "好的，已经改了 sync.py")),
            Message("t1", "monday", "tool", "3 tests failed", NOW, "Bash", True),
        ]
    )
    shop.session("monday").describe(branch="main", files=["refunds.py"])
    port = shop.remember("The staging port is 5433", tags=["staging", "端口"], now=NOW)
    owner = Claim("billing", "owner", "Mei")
    team = shop.remember("Mei looks after billing", claims=[owner], pin=True, now=NOW)
    shop.link(port.id, team.id)
    shop.remember("Answer in British English", scope="global", now=NOW)
    shop.settings.set_policy(recall_bytes=3000)
    task = shop.tasks.new("CSV export", constraints=["Do not change the public API"])
    shop.tasks.bind(task.id, "wednesday")
    shop.tasks.update(task.id, next_action="quote newlines")
    shop.session("wednesday").turn("w1", "which port does staging use?")
    shop.edit(port.id, text="The staging port is 6432")
    shop.forget(shop.remember("Invoices go out on Fridays", now=NOW).id)
    blog.remember("Drafts live in the plumwhistle folder", now=NOW - timedelta(days=1))
    keep.erase_text("plumwhistle")
    blog.seal()
    blog.switch(on=False)


def main():
    store, export = files_of(len(MIGRATIONS))
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Keep.open(home, database="") as keep:
        fill(keep)
        store.write_bytes(gzip.compress(keep.backup().read_bytes(), mtime=0))
        export.write_bytes(gzip.compress("".join(keep.export()).encode(), mtime=0))
    print(f"Wrote {store}")


if __name__ == "__main__":
    main()
