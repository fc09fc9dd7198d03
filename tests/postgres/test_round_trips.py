"""Each is a wait on the network, and under the write lock it is everyone's."""

from contextlib import contextmanager

import pytest

from starkeep.domain.errors import InvalidInputError
from starkeep.store import location
from starkeep.store.postgres import PostgresDatabase
from tests.hosts.hook_support import Claude
from tests.store.support import chatter


def test_a_prompt_hook_asks_little_and_holds_the_lock_for_less(keep, shop, proxy, url, monkeypatch):
    shop.record(chatter(300))
    shop.remember("The invoice export runs nightly")
    location.write_note(keep.home, location.URL_FILE, proxy.carrying(url))
    claude, writing, held = Claude(shop), PostgresDatabase.writing, []
    claude.turn("hello there")

    @contextmanager
    def counting(db, **options):
        is_outermost, before = not db.in_transaction, proxy.round_trips
        with writing(db, **options):
            yield
        if is_outermost:
            held.append(proxy.round_trips - before)

    monkeypatch.setattr(PostgresDatabase, "writing", counting)
    before = proxy.round_trips
    assert "nightly" in claude.prompt("when does the invoice export run?")
    assert proxy.round_trips - before <= 75
    assert sum(held) <= 27, held


def test_a_write_that_is_refused_later_undoes_its_transaction_and_says_why(keep):
    db = keep.library.db

    def refused():
        with db.writing():
            db.run("INSERT INTO copies VALUES ('first')")
            db.run("INSERT INTO copies VALUES (CAST(1 / ? AS TEXT))", 0)
            db.run("INSERT INTO copies VALUES ('last')")

    # Often enough for the statements to be prepared.
    for _ in range(12):
        with pytest.raises(InvalidInputError, match="division by zero"):
            refused()
    db.run("INSERT INTO copies VALUES ('last')")
    assert db.column("SELECT path FROM copies") == ["last"]


@pytest.mark.parametrize("bad", ["\0", "\ud800"])
def test_text_that_cannot_be_sent_is_refused_at_once_and_spoils_nothing(keep, bad):
    db = keep.library.db
    with db.writing():
        db.run("INSERT INTO copies VALUES (?)", "kept")
        with pytest.raises(InvalidInputError):
            db.run("INSERT INTO copies VALUES (?)", bad)
    assert db.column("SELECT path FROM copies") == ["kept"]
