"""The PostgreSQL page's examples, run."""

from starkeep import Keep
from starkeep.store.location import URL_VARIABLE
from tests.manual import ROOT, examples, readers_machine, run_commands, with_stand_ins

PAGE = ROOT / "docs" / "postgres.md"


def test_the_steps_move_a_store_and_save_its_url(postgres, tmp_path, monkeypatch, capsys):
    machine = readers_machine(tmp_path, monkeypatch, capsys)
    own = {
        "DATABASE starkeep": "DATABASE manual",
        "db.example.com/starkeep": f"127.0.0.1:{postgres.port}/manual",
        "verify-full": "prefer",
    }
    [sql], [commands] = examples(PAGE, "sql"), examples(PAGE, "sh")
    for statement in with_stand_ins(sql, own).splitlines():
        postgres.administer(statement)
    run_commands(with_stand_ins(commands, own), machine, monkeypatch)

    monkeypatch.delenv(URL_VARIABLE)
    with Keep.open() as keep:
        assert keep.library.db.is_shared
        assert keep.workspace().search("invoices rounding")
