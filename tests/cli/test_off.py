from datetime import datetime, timedelta

import pytest


def is_on(cli, *where):
    return cli.json("off", "--status", *where)["on"]


def test_off_everywhere_but_in_chosen_workspaces(cli, tmp_path):
    blog = ("--workspace", tmp_path / "blog")
    assert "Off everywhere but in" in cli("off", "--except", tmp_path / "blog")
    assert (is_on(cli), is_on(cli, *blog)) == (False, True)
    cli("on")
    assert is_on(cli)
    cli("off", "--everywhere")
    assert (is_on(cli), is_on(cli, *blog)) == (False, False)
    assert "Off" not in cli("on", "--everywhere")


def test_a_session_is_switched_alone_and_an_unknown_one_is_pointed_out(cli):
    cli("context", "add refunds", "--session", "monday")
    said = cli("off", "--session", "monday")
    assert "starkeep on --session monday" in said
    assert "No such session" not in said
    assert (is_on(cli), is_on(cli, "--session", "monday")) == (True, False)
    assert "No such session" in cli("off", "--session", "mnoday")
    assert cli.json("on", "--session", "monday")["on"]


def test_a_period_has_its_end(cli):
    def length(*how):
        [off] = cli.json("off", *how)["off"]
        cli("on")
        return datetime.fromisoformat(off["until"]) - datetime.fromisoformat(off["since"])

    assert timedelta(minutes=89) < length("--for", "1h30m") <= timedelta(minutes=90)
    assert timedelta() < length("--until", "9:00") <= timedelta(hours=25)


@pytest.mark.parametrize(
    "how",
    [
        *("--for 2", "--for 0m", "--until 2001-01-01", "--until 25:00", "--for 1h --until 9:00"),
        *("--session s --everywhere", "--except nowhere", "--status --for 1h", "--session="),
    ],
)
def test_a_bad_request_switches_nothing(cli, how):
    cli.error("off", *how.split())
    assert cli.json("off", "--status")["off"] == []
