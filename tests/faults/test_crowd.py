"""Many processes on one home at once."""

import time
from contextlib import ExitStack
from itertools import count

import pytest

from starkeep.text.terms import analyse
from tests.faults import jobs
from tests.faults.rig import Child, faults, holders, rounds, word
from tests.support import texts

PROCESSES = 16


def writing_and_searching(acknowledge, root, run, steps):
    # On a busy machine, sixteen writers can keep one waiting past the usual limit.
    keep, shop = jobs.opened(root, lock_timeout_s=240)
    with keep:
        for step in range(steps):
            acknowledge(jobs.save_one(shop, run, step))
            assert texts(shop.search(word(run, step, 9))) == [jobs.said(run, step)[9].text]
            assert word(run, step) in shop.session(f"asker{run}").context(word(run, step)).text
            if (run + step) % 11 == 0:
                keep.reindex()
            if run % 5 == 0:
                keep.sync_folder(root / "shared").add(shop)
                keep.sync_folder(root / "shared").sync()


def test_sixteen_processes_write_and_search_at_once(tmp_path):
    (tmp_path / "shop").mkdir()
    steps = rounds(3, 12)
    with ExitStack() as stack:
        crowd = [
            stack.enter_context(Child(writing_and_searching, tmp_path, run, steps))
            for run in range(PROCESSES)
        ]
        acknowledged = [saved for child in crowd for saved in child.finish()]
    assert len(acknowledged) == PROCESSES * steps
    assert faults(tmp_path / "home") == []
    jobs.check_syncing(tmp_path, acknowledged)


def holding_it_open(acknowledge, root, secret, is_busy):
    keep, shop = jobs.opened(root)
    with keep:
        acknowledge(bool(shop.search(secret)))
        for step in count():
            if (root / "erased").exists():
                break
            if is_busy:
                jobs.save_one(shop, 7, step % 5)
                shop.search("checked on the way")
            time.sleep(0.01)
        acknowledge(texts(shop.search(secret)))
        while not (root / "examined").exists():
            time.sleep(0.01)


@pytest.mark.sqlite
@pytest.mark.parametrize("how", ["memory", "text", "workspace"])
def test_an_erase_reaches_every_file_while_others_hold_the_store_open(tmp_path, how):
    (tmp_path / "shop").mkdir()
    keep, shop = jobs.opened(tmp_path)
    secret = word(1, 1)
    with keep, ExitStack() as stack:
        shop.record(jobs.said(1, 1, 300))
        [memory] = shop.memories()
        assert secret in shop.session("asker").context(f"is {secret} packed?").text
        shop.session("asker").call("export", {})
        keep.backup()
        keep.reindex()
        others = [
            stack.enter_context(Child(holding_it_open, tmp_path, secret, is_busy))
            for is_busy in (False, False, True)
        ]
        assert [child.next() for child in others] == [True] * 3
        assert len(holders(keep.home, secret)) > 2
        assert jobs.indexed(keep.home, secret)
        erased = {
            "memory": lambda: shop.erase(memory.id),
            "text": lambda: keep.erase_text(secret),
            "workspace": shop.erase_workspace,
        }[how]()
        (tmp_path / "erased").touch()
        assert [child.next() for child in others] == [[]] * 3
        # A writer that never pauses can keep the log from being emptied.
        assert not erased.pending or not keep.finish_erasing().pending
        assert holders(keep.home, secret) == []
        assert jobs.indexed(keep.home, secret) == 0
        assert not _analysed(keep, secret)
        assert faults(keep.home) == []
        (tmp_path / "examined").touch()
        assert [child.finish() for child in others] == [[]] * 3


def _analysed(keep, text):
    """The store's own form of an index, in which a search of the bytes finds no word."""
    terms = keep.library.db.column("SELECT terms FROM passages")
    return any(analyse(text) in bytes(each) for each in terms)
