import os

import pytest

from starkeep.recall import checksums
from tests.support import chat


@pytest.fixture
def postings(keep, shop, monkeypatch):
    """A file of an index, which counts as large and has been checked once."""
    monkeypatch.setattr(checksums, "LARGE_BYTES", 1)
    shop.record(chat("s", "Refunds are stored in cents"))
    keep.reindex()
    keep.library.close()
    [file] = keep.home.glob("index/*/*.idx")
    checksums.verify(file.parent, {})
    return file


def damage(file, *, unnoticed):
    before, content = file.stat(), file.read_bytes()
    file.write_bytes(bytes([content[0] ^ 1]) + content[1:])
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns + (0 if unnoticed else 10**9)))


def test_a_large_file_is_checked_again_once_it_changes(postings):
    damage(postings, unnoticed=False)
    with pytest.raises(ValueError, match="checksum"):
        checksums.verify(postings.parent, {})


def test_an_unchanged_large_file_is_read_again_only_after_a_week(postings, monkeypatch):
    damage(postings, unnoticed=True)
    assert str(postings) in checksums.verify(postings.parent, {})
    next_week = checksums.time.time() + 8 * 24 * 3600
    monkeypatch.setattr(checksums.time, "time", lambda: next_week)
    with pytest.raises(ValueError, match="checksum"):
        checksums.verify(postings.parent, {})


@pytest.mark.parametrize("notes", ["", "[1]", '{"a": "b"}'])
def test_unreadable_notes_only_cost_another_check(postings, notes):
    damage(postings, unnoticed=True)
    (postings.parent / "checked.json").write_text(notes)
    with pytest.raises(ValueError, match="checksum"):
        checksums.verify(postings.parent, {})
