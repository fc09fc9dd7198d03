"""Whatever happens to the index between writes, searches give what the store holds."""

import random
import shutil
import sys

import pytest

from tests.faults import jobs
from tests.faults.rig import SEED, faults, rounds

pytestmark = [
    pytest.mark.sqlite,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows protects a mapped file"),
]


def delete_all(index, _old, _chance):
    shutil.rmtree(index)


def put_back_an_old_copy(index, old, _chance):
    shutil.rmtree(index)
    shutil.copytree(old, index)


def on_a_file(change):
    def harm(index, _old, chance):
        # Segments have random names, so the choice goes by what a file is.
        files = sorted((f for f in index.glob("*/*") if f.stat().st_size), key=lambda f: f.suffix)
        file = chance.choice(files)
        content = change(file.read_bytes(), chance.randrange(file.stat().st_size), chance)
        file.unlink()
        if content is not None:
            file.write_bytes(content)

    return harm


HARMS = [
    delete_all,
    put_back_an_old_copy,
    on_a_file(lambda *_: None),
    on_a_file(lambda content, at, _: content[:at]),
    on_a_file(lambda content, at, _: content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]),
    on_a_file(lambda content, _, chance: chance.randbytes(len(content))),
]


@pytest.mark.parametrize("number", range(rounds(2, 30)))
def test_a_deleted_stale_or_corrupt_index_changes_no_result(tmp_path, number):
    chance, acknowledged = random.Random(f"{SEED} {number}"), []
    (tmp_path / "shop").mkdir()
    keep, shop = jobs.opened(tmp_path)
    with keep:
        acknowledged += [jobs.save_one(shop, 0, step) for step in range(8)]
        shutil.copytree(keep.home / "index", tmp_path / "old")
        for run, harm in enumerate(chance.sample(HARMS, len(HARMS)), 1):
            acknowledged += [
                jobs.save_one(shop, run, step) for step in range(chance.randrange(1, 8))
            ]
            harm(keep.home / "index", tmp_path / "old", chance)
            # The open process meets it first, or a new one does.
            if chance.random() < 0.5:
                assert shop.search(jobs.word(0, 3, 5))
            jobs.check_indexing(tmp_path, acknowledged)
            assert faults(keep.home) == []
