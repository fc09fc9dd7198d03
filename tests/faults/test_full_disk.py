"""A limit on the size of files makes the system refuse writes, as a full disk does."""

import random
import sys
from contextlib import contextmanager

import pytest

from starkeep.domain.errors import StarkeepError
from tests.faults import jobs
from tests.faults.rig import SEED, Child, faults, holders, rounds, word
from tests.store.support import claude_log
from tests.support import texts

pytestmark = [
    pytest.mark.sqlite,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size"),
]


@contextmanager
def room_for(size_bytes):
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def filling_the_disk(acknowledge, root, seed):
    chance, (keep, shop) = random.Random(seed), jobs.opened(root)
    shared = keep.sync_folder(root / "shared")
    shared.add(shop)
    acknowledge(("saved", jobs.save_one(shop, 0, 0)))
    for step in range(1, 9):
        secret = shop.remember(f"Secret {word(9, step)}")
        turns = [message.text for message in jobs.said(1, step)]
        log = claude_log(root / f"{step}.jsonl", root / "shop", turns, f"s1.{step}")
        work = {
            "saved": lambda step=step: jobs.save_one(shop, 0, step),
            "imported": lambda log=log, step=step: keep.import_files(log) and (1, step),
            "erased": lambda secret=secret: shop.erase(secret.id) and secret.text.split()[1],
            "indexed": keep.reindex,
            "backed up": lambda: bool(keep.backup()),
            "synced": lambda: bool(shared.sync()),
            "tidied": keep.tidy,
        }
        for name in chance.sample(list(work), len(work)):
            if chance.random() < 0.7:
                keep.library.db.truncate_log()
            with room_for(
                chance.choice([0, 2_000, 30_000, 100_000, 400_000]) + chance.randrange(9_000)
            ):
                try:
                    acknowledge((name, work[name]()))
                except StarkeepError as error:
                    acknowledge(("refused", str(error)))
                assert texts(shop.search(word(0, 0, 5))) == [jobs.said(0, 0)[5].text]
    acknowledge(("saved", jobs.save_one(shop, 0, 99)))
    assert not shared.sync().pending
    keep.close()


@pytest.mark.parametrize("number", range(rounds(2, 25)))
def test_a_full_disk_refuses_clearly_and_all_is_well_once_there_is_room(tmp_path, number):
    (tmp_path / "shop").mkdir()
    with Child(filling_the_disk, tmp_path, f"{SEED} {number}") as child:
        said = child.finish()
    refusals = [text for name, text in said if name == "refused"]
    assert refusals
    assert [text for text in refusals if "\n" in text or "damaged" in text] == []
    assert faults(tmp_path / "home") == []
    jobs.check_saving(tmp_path, [what for name, what in said if name in ("saved", "imported")])
    erased = [what for name, what in said if name == "erased"]
    assert [secret for secret in erased if holders(tmp_path, secret)] == []
    other, twin = jobs.opened(tmp_path, "other")
    with other:
        other.sync_folder(tmp_path / "shared").add(twin)
        assert other.sync_folder(tmp_path / "shared").sync().waiting == []
        assert twin.search(word(0, 99, 5))
