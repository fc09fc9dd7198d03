from datetime import timedelta

import pytest

from starkeep import Keep
from starkeep.domain.errors import InvalidInputError
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts

TURNS = ["penguins waddle", "Remember that walruses eat clams", "puffins dive"]


def minute(number):
    return NOW + timedelta(minutes=number)


@pytest.mark.parametrize("where", ["shop", "keep"])
def test_no_import_brings_in_what_was_said_while_off(request, keep, shop, tmp_path, where):
    switched = request.getfixturevalue(where)
    switched.switch(on=False, now=minute(1))
    switched.switch(on=True, now=minute(2))
    log = claude_log(tmp_path / "log.jsonl", shop.path, TURNS)
    with Keep.open(tmp_path / "other") as other:
        assert other.import_files(log).memories == 1
        export = save_export(other, tmp_path / "export.jsonl")
    assert keep.import_files(log).reasons == {"said while Starkeep was off": 1}
    assert keep.import_files(export).added == 0
    assert shop.stats().messages == 2
    assert "walrus" not in str(exported(keep))


def test_off_stops_capture_and_recall_in_one_workspace_only(shop, blog):
    shop.remember("Refunds are stored in cents")
    shop.switch(on=False, now=NOW)
    assert shop.record(chat("monday", *TURNS)).added == 0
    assert shop.recent() == []
    assert shop.preview("how are refunds stored?", minute(5)).text == ""
    assert blog.record(chat("monday", *TURNS)).messages == 3
    shop.switch(on=True, now=minute(10))
    assert texts(shop.preview("how are refunds stored?", minute(11)).hits) == [
        "Refunds are stored in cents"
    ]


def test_the_last_switch_holds_on_a_coarse_clock(shop):
    for on in (False, True, False):
        shop.switch(on=on, now=NOW)
    assert shop.record(chat("monday", *TURNS)).added == 0


def test_one_workspace_cannot_undo_off_everywhere(keep, shop):
    keep.switch(on=False)
    with pytest.raises(InvalidInputError, match="everywhere"):
        shop.switch(on=True)


def test_two_merged_workspaces_that_were_off_come_on_together(shop, blog):
    shop.switch(on=False, now=minute(-9))
    blog.switch(on=False, now=minute(-8))
    shop.absorb(blog)
    shop.switch(on=True, now=NOW)
    assert shop.record(chat("monday", *TURNS)).messages == 3
