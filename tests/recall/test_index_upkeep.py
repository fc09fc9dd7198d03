import random
import shutil
import sys

import pytest

from starkeep import Keep
from starkeep.store.schema import STORE_FILE
from tests.store.support import chatter, start
from tests.support import NOW, chat, texts

QUERIES = ["invoice batch7", "退款流程", "item299", "cache warmup item14"]


def results(keep, folder):
    shop = keep.workspace(folder)
    return [[(hit.id, hit.score) for hit in shop.search(q, now=NOW)] for q in QUERIES]


def index_files(home):
    return sorted(file for file in home.glob("index/*/*") if file.stat().st_size)


def flip(file, chance):
    content = bytearray(file.read_bytes())
    content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
    file.write_bytes(content)


DAMAGE = {
    "deleted": lambda file, _: file.unlink(),
    "emptied": lambda file, _: file.write_bytes(b""),
    "truncated": lambda file, _: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "flipped": flip,
}


@pytest.fixture
def before(tmp_path):
    with Keep.open() as keep:
        keep.workspace(tmp_path).record(chatter(300))
        found = results(keep, tmp_path)
    assert all(found)
    return found


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_heals_with_the_same_results(tmp_path, before, damage):
    home, chance = tmp_path / "home", random.Random(1)
    for suffix in sorted({file.suffix for file in index_files(home)}):
        for file in index_files(home):
            if file.suffix == suffix:
                DAMAGE[damage](file, chance)
        with Keep.open() as keep:
            assert results(keep, tmp_path) == before, suffix
        assert len(list(home.glob("index/*/meta.json"))) == 1


def test_no_flipped_bit_in_the_list_of_segments_changes_a_result(tmp_path, before):
    chance = random.Random(2)
    for _ in range(25):
        flip(next(tmp_path.glob("home/index/*/meta.json")), chance)
        with Keep.open() as keep:
            assert results(keep, tmp_path) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects a mapped file")
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_under_an_open_keep_heals_too(tmp_path, before, damage):
    with Keep.open() as keep:
        assert results(keep, tmp_path) == before
        for file in index_files(keep.home):
            DAMAGE[damage](file, random.Random(3))
        assert results(keep, tmp_path) == before


def test_a_deleted_index_is_built_again(tmp_path, before):
    shutil.rmtree(tmp_path / "home" / "index")
    with Keep.open() as keep:
        assert results(keep, tmp_path) == before
        assert index_files(keep.home)


def test_search_works_while_the_index_can_be_neither_read_nor_repaired(tmp_path, before):
    for file in index_files(tmp_path / "home"):
        file.write_bytes(b"")
    with Keep.open() as other, other.library.db.writing(), Keep.open(lock_timeout_s=0.01) as keep:
        assert results(keep, tmp_path) == before


@pytest.mark.sqlite
def test_a_store_put_back_to_an_older_copy_finds_what_it_holds(tmp_path, before):
    file = tmp_path / "home" / STORE_FILE
    older = file.read_bytes()
    with Keep.open() as keep:
        keep.workspace(tmp_path).record(chatter(300, "lost"))
    file.write_bytes(older)
    with Keep.open() as keep:
        shop = keep.workspace(tmp_path)
        assert results(keep, tmp_path) == before
        shop.record(chat("new", *(f"penguin number{n}" for n in range(400))))
        assert shop.search("number17")[0].text == "penguin number17"
        assert keep.problems() == []


def test_rebuilding_keeps_the_results_and_leaves_one_folder(tmp_path, before):
    with Keep.open() as keep:
        [old] = keep.home.glob("index/*")
        keep.reindex()
        [new] = keep.home.glob("index/*")
        assert new != old
        assert results(keep, tmp_path) == before


def test_a_write_is_searchable_at_once_from_another_process(shop):
    shop.record(chatter(300))
    assert shop.search("penguins") == []
    script = "shop.record([Message('1', 's', 'assistant', 'Penguins waddle')])"
    assert start(script, shop.path).communicate()[0] == ""
    assert texts(shop.search("penguins")) == ["Penguins waddle"]


def test_indexing_works_in_a_python_that_was_built_without_ctypes(keep, shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctypes", None)
    assert shop.record(chatter(300)).messages == 300
    assert index_files(keep.home)
