"""What holds on both drivers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import InvalidInputError, StarkeepError, StoreUnavailableError
from starkeep.store import changes
from tests.support import chat, texts

WHOLE = st.integers(-(2**63), 2**63 - 1)
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
AWKWARD = st.sampled_from(["NULL", "{a,b}", "'", '"', "\\", "?", "$1", "%s", "B", "a", "~", " "])


@pytest.fixture
def db(keep):
    sql = "CREATE TABLE things (name TEXT PRIMARY KEY, n INTEGER, x DOUBLE PRECISION, b BYTEA)"
    keep.library.db.run(sql)
    return keep.library.db


def add(db, name):
    db.run("INSERT INTO things (name) VALUES (?)", name)


def names(db):
    return db.column("SELECT name FROM things ORDER BY name")


def elsewhere(work, *arguments):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(TEXT | AWKWARD, WHOLE | st.none(), st.floats(allow_nan=False), st.binary()),
        unique_by=lambda row: row[0],
    )
)
def test_values_come_back_as_they_went_in_and_sort_by_code_point(db, rows):
    with db.writing(commit=False):
        db.run_many("INSERT INTO things VALUES (?, ?, ?, ?)", rows[::2])
        db.load("things", db.columns("things"), rows[1::2])
        wanted = [row[0] for row in rows]
        sql = "SELECT * FROM things WHERE name = ANY(?) ORDER BY name"
        assert db.rows(sql, wanted) == sorted(db.scan("things", db.columns("things")))
        assert db.rows(sql, wanted) == sorted(rows)
        numbers = [row[1] for row in rows if row[1] is not None]
        assert db.value("SELECT COUNT(*) FROM things WHERE n = ANY(?)", numbers) == len(numbers)


def test_case_is_folded_alike_on_both_sides_of_a_comparison(db):
    add(db, "Ärger LOG")
    assert db.column("SELECT name FROM things WHERE name ILIKE ?", "ÄRGER LOG%")


def test_flags_and_sums_are_whole_numbers(db):
    db.run_many("INSERT INTO things (name, n) VALUES (?, ?)", [("a", True), ("b?", 2**40)])
    total = db.value("SELECT SUM(n) FROM things WHERE name <> '?' AND n > ?", 0)
    assert (total, type(total)) == (2**40 + 1, int)


@pytest.mark.parametrize("bad", ["m_\0" + "0" * 20, "m_\ud800" + "0" * 20])
def test_text_that_cannot_be_stored_gets_a_plain_error(shop, bad):
    shop.remember("Refunds are stored in cents")
    with pytest.raises(StarkeepError):
        shop.show(bad)
    with pytest.raises(InvalidInputError):
        shop.session(bad)
    assert shop.remember(f"Odd {bad}").text.startswith("Odd m_\ufffd")
    assert texts(shop.search(f"refunds {bad}"))


def test_a_transaction_is_unseen_until_it_commits_and_undone_by_an_error(db):
    with db.writing():
        add(db, "kept")
        assert elsewhere(names, db) == []

    def fail():
        with db.writing():
            add(db, "dropped")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert elsewhere(names, db) == ["kept"]


def test_a_transaction_reads_its_own_writes(db):
    db.run("CREATE TABLE parts (thing TEXT REFERENCES things ON DELETE CASCADE)")
    with db.writing():
        assert (names(db), db.column("SELECT * FROM parts")) == ([], [])
        add(db, "a")
        db.run_many("INSERT INTO parts(thing) VALUES (?)", [("a",), ("a",)])
        assert (names(db), db.column("SELECT * FROM parts")) == (["a"], ["a", "a"])
        db.run("DELETE FROM things")
        assert (names(db), db.column("SELECT * FROM parts")) == ([], [])


def test_a_snapshot_stays_as_it_began(db):
    add(db, "a")
    with db.snapshot() as view:
        add(db, "b")
        assert names(view) == elsewhere(names, view) == ["a"]


def test_no_change_is_numbered_while_an_earlier_one_is_uncommitted(db):
    """Otherwise a follower could read the later one first, and never come back for this."""
    with closing(db.hasty()) as other:
        with db.writing():
            changes.log(db, "", "memory", "first", "created")
            with pytest.raises(StoreUnavailableError, match="locked"):
                changes.log(other, "", "memory", "second", "created")
        changes.log(other, "", "memory", "second", "created")
    assert [change.object_id for change in changes.since(db, 0)] == ["first", "second"]


def test_a_closed_keep_says_so(keep, shop):
    keep.close()
    with pytest.raises(StoreUnavailableError, match="closed"):
        shop.search("refunds")


def test_every_change_is_logged_once_and_without_content(keep, shop):
    memory = shop.remember("Refunds are stored in cents")
    for _ in range(2):
        shop.record(chat("monday", "hello there"))
        shop.session("monday").describe(branch="main", files=["a.py"])
        shop.search("refunds")
    shop.forget(memory.id)
    logged = changes.since(keep.library.db, 0)
    assert [change.type for change in logged] == [
        *("workspace", "memory", "session", "session", "memory")
    ]
    assert (logged[-1].object_id, logged[-1].revision) == (memory.id, 2)
    assert changes.since(keep.library.db, logged[-2].sequence) == logged[-1:]
    assert "cents" not in repr(logged)
