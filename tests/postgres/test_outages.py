import json
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.cli import main
from starkeep.domain.errors import StoreUnavailableError
from starkeep.hosts.hook import LIMIT_VARIABLE
from starkeep.store import location, postgres
from tests.hosts.hook_support import Claude, run_hook
from tests.postgres.server import PASSWORD
from tests.support import chat, texts

REFUNDS, INVOICES = "Refunds are stored in cents", "Invoices go out monthly"


@pytest.fixture
def far(keep, shop, proxy, url, tmp_path):
    """The same workspace, through the proxy."""
    with Keep.open(tmp_path / "far", database=proxy.carrying(url)) as opened:
        yield opened.workspace(shop.path)


def test_a_restart_goes_unnoticed(shop, postgres):
    shop.remember(REFUNDS)
    for action in (lambda: shop.search("refunds"), lambda: shop.remember(INVOICES).created):
        postgres.stop("immediate")
        postgres.start()
        assert action()


def test_a_transaction_does_not_go_on_over_a_new_connection(keep, shop, postgres):
    def interrupted():
        with keep.library.db.writing():
            shop.remember(REFUNDS)
            postgres.administer(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                " WHERE usename = 'keeper'"
            )
            with pytest.raises(StoreUnavailableError):
                shop.remember(INVOICES)

    with pytest.raises(StoreUnavailableError):
        interrupted()
    assert shop.memories() == []


def test_a_failed_statement_cannot_be_followed_by_a_commit(keep, shop):
    def swallowing():
        with keep.library.db.writing():
            shop.remember(REFUNDS)
            with pytest.raises(Exception, match="nowhere"):
                keep.library.db.run("DELETE FROM nowhere")

    with pytest.raises(StoreUnavailableError):
        swallowing()
    assert shop.memories() == []


def test_a_commit_whose_answer_is_lost_is_acknowledged(far, shop, proxy):
    proxy.lose_commit = "answer"
    assert far.remember(REFUNDS).created
    assert (proxy.lose_commit, texts(shop.memories())) == ("", [REFUNDS])


@pytest.mark.parametrize("write", ["memory", "message", "task"])
def test_a_write_is_acknowledged_though_the_server_goes_after_its_commit(
    far, shop, proxy, monkeypatch, write
):
    task, commit = shop.tasks.new("Refunds"), postgres.PostgresDatabase._commit

    def commit_and_go(db, connection):
        commit(db, connection)
        proxy.go_away()

    monkeypatch.setattr(postgres.PostgresDatabase, "_commit", commit_and_go)
    if write == "memory":
        assert [far.remember(REFUNDS).id] == [memory.id for memory in shop.memories()]
    elif write == "message":
        assert far.record(chat("monday", ("assistant", REFUNDS))).messages == 1
        assert shop.stats().messages == 1
    else:
        assert far.tasks.update(task.id, next_action="Ask Mei") == shop.tasks.get(task.id)
    assert proxy.refusing


def test_a_commit_that_never_arrives_is_not(far, shop, proxy):
    proxy.lose_commit = "request"
    with pytest.raises(StoreUnavailableError, match="Cannot use"):
        far.remember(REFUNDS)
    assert shop.memories() == []


def test_a_commit_that_cannot_be_looked_up_is_called_uncertain(shop, proxy, url, tmp_path):
    shop.create()
    with Keep.open(tmp_path / "far", database=proxy.carrying(url), lock_timeout_s=1) as far:
        proxy.lose_commit, proxy.on_loss = "answer", lambda: setattr(proxy, "refusing", True)
        with pytest.raises(StoreUnavailableError, match="may or may not"):
            far.workspace(shop.path).remember(REFUNDS)


def test_a_silent_server_is_given_up_on_and_used_again_later(shop, proxy, url, tmp_path):
    shop.remember(REFUNDS)
    with Keep.open(tmp_path / "far", database=proxy.carrying(url), lock_timeout_s=1) as far:
        there = far.workspace(shop.path)
        proxy.stalled = True
        with pytest.raises(StoreUnavailableError, match="no answer"):
            there.search("refunds")
        with pytest.raises(StoreUnavailableError, match="Cannot reach"):
            there.search("refunds")
        proxy.stalled = False
        assert texts(there.search("refunds")) == [REFUNDS]


def test_a_writer_that_falls_silent_loses_the_lock(keep, shop, laptop, monkeypatch):
    def asleep():
        with monkeypatch.context() as patch, closing(keep.library.db.hasty()) as db:
            patch.setattr(postgres, "SILENT_WRITER_S", 0.2)
            with db.writing():
                patch.undo()
                db.run("INSERT INTO copies VALUES ('never')")
                assert laptop.workspace(shop.path).remember(REFUNDS).created

    with pytest.raises(StoreUnavailableError):
        asleep()
    assert keep.library.db.rows("SELECT * FROM copies") == []


@pytest.mark.parametrize("trouble", ["refusing", "stalled"])
def test_a_hook_carries_on_and_a_later_one_catches_up(keep, shop, proxy, url, trouble):
    location.write_note(keep.home, location.URL_FILE, proxy.carrying(url))
    ended, next_day = Claude(shop), Claude(shop)
    setattr(proxy, trouble, True)
    limit = {LIMIT_VARIABLE: "3"} if trouble == "stalled" else {}
    answer = run_hook(ended.payload("UserPromptSubmit", prompt=REFUNDS), **limit)
    assert list(answer) == ["systemMessage"]
    ended.log("user", REFUNDS)
    ended.log("assistant", "Understood.")
    assert ended.said() == []
    setattr(proxy, trouble, False)
    next_day.start()
    assert ended.said() == [REFUNDS, "Understood."]
    assert list(keep.home.rglob("*.missed")) == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda url: url,
        lambda url: url.replace("keeper", "stranger"),
        lambda url: url.replace("/starkeep", "/absent"),
        lambda url: url.replace("%40", "@"),
        lambda url: url.replace("%2F", "/"),
        lambda url: url.replace("%20", "%"),
        lambda url: url + "&colour=blue",
        lambda url: url.replace("postgresql", "mysql"),
        lambda url: url.replace("search_path%3Dstore", "search_path%3Dabsent"),
    ],
)
def test_the_password_is_shown_and_stored_nowhere(shop, url, spoil, tmp_path, monkeypatch, capsys):
    shop.remember(f"The database is at {url}")
    home = tmp_path / "other"
    monkeypatch.setenv("STARKEEP_HOME", str(home))
    monkeypatch.setenv(location.URL_VARIABLE, spoil(url))
    commands = (["stats"], ["export"], ["doctor"], ["backup"], ["move", spoil(url)])
    statuses = [main([*command, "--json"]) for command in commands]
    assert bool(statuses[0]) == (spoil(url) != url)
    answer = run_hook(Claude(shop).payload("UserPromptSubmit", prompt="hello there"))
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    everything = str([capsys.readouterr(), json.dumps(answer), files])
    assert not any(part in everything for part in (PASSWORD[:6], "0jam", " jam", "%jam"))
