import pytest


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("max_writes", "0", 0),
        ("fence_on_forget", "true", True),
        ("context_mode", "manual", "manual"),
        ("tool_allowlist", "bash,42", ["bash", "42"]),
    ],
)
def test_a_value_takes_the_type_of_its_setting(cli, key, text, value):
    assert "revision 1" in cli("config", "set", key, text, "--revision", "0")
    assert cli.json("config", "get", key) == cli.json("config")[key] == value
    assert cli("config", "get", key) == f"{text}\n"


def test_weights_are_tried_saved_and_restored(cli):
    cli.save("Tea is sold by the gram", "--pin")
    tried = cli.json("weights", "preview", "tea", "pinned", "50")
    now, then = (tried[side][0]["why"]["shares"]["pinned"] for side in ("current", "draft"))
    assert then > now
    assert f"pinned {then:.3f}" in cli("weights", "preview", "tea", "pinned", "50")
    assert cli.json("weights")["revision"] == 0
    assert cli.json("weights", "set", "words", "10")["meaning"] == 40
    assert cli.json("weights", "restore", "0")["words"] == 55
    assert [each["words"] for each in cli.json("weights", "history")] == [55, 10, 55]
