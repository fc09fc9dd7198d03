import json
import random
import string

import pytest

from starkeep import Keep, Message
from tests.samples import SAMPLES
from tests.store.support import claude_log, save_export
from tests.support import NOW, chat

_chance = random.Random(7)
TOKEN, PASSWORD, CHINESE, PRIVATE = SECRETS = [
    "".join(_chance.choices(string.ascii_letters + string.digits, k=size))
    for size in (40, 14, 16, 12)
]
SHORT = f"API_TOKEN={TOKEN}"
TEXT = (
    f"Remember that deploys need export BILLING_API_TOKEN={TOKEN} and "
    f"postgres://app:{PASSWORD}@db.example/shop 数据库密码是 {CHINESE} <private>{PRIVATE}</private>"
)


def assert_no_secret(keep):
    shown = list(keep.export())
    for home in keep.workspaces():
        shown.append(home.preview("what do deploys need?", NOW).text)
    files = [file.read_bytes() for file in keep.home.rglob("*") if file.is_file()]
    everything = b"".join([*files, "".join(shown).encode()]).lower()
    runs = {secret[at : at + 8] for secret in SECRETS for at in range(len(secret) - 7)}
    assert [run for run in runs if run.lower().encode() in everything] == []


def test_saving_keeps_the_sentence_and_no_secret(keep, shop):
    one = shop.remember(TEXT, title=SHORT, tags=[SHORT])
    other = shop.remember("Builds run at night")
    shop.edit(other.id, text=f"Builds use {SHORT}", title=f"b {SHORT}", tags=[SHORT])
    shop.link(one.id, other.id, kind=SHORT)
    shop.rename(SHORT)
    assert_no_secret(keep)
    assert "deploys need" in shop.search("deploys")[0].text


def test_recording_keeps_the_sentence_and_no_secret(keep, shop):
    shop.record(chat("monday", TEXT, ("assistant", TEXT), ("tool", TEXT), (SHORT, "hello")))
    shop.record([Message("t", "monday", "tool", "ok", tool=SHORT)])
    shop.session("monday").describe(host=SHORT, branch=SHORT, files=[SHORT])
    keep.reindex()
    assert_no_secret(keep)
    assert "deploys need" in shop.search("deploys")[0].text


def test_a_cut_cannot_leave_half_a_secret(keep, shop):
    shop.record(chat("monday", ("assistant", "a b " * 49_994 + SHORT)))
    assert_no_secret(keep)


def with_secrets(value):
    if isinstance(value, list):
        return [with_secrets(item) for item in value]
    if not isinstance(value, dict):
        return value
    added = dict.fromkeys(("text", "message", "body", "content", "aggregated_output"), TEXT)
    added |= dict.fromkeys(("title", "branch", "gitBranch", "command"), SHORT)
    return {
        key: f"{part} {added[key]}"
        if key in added and isinstance(part, str)
        else with_secrets(part)
        for key, part in value.items()
    }


@pytest.mark.parametrize(
    "name",
    [
        "claude-code-session.jsonl",
        "codex-rollout.jsonl",
        "codex-rollout-legacy.jsonl",
        "dsh-session.jsonl",
        "nebula-graph.json",
        "an export",
    ],
)
def test_no_importer_stores_a_secret(keep, tmp_path, name):
    source = SAMPLES / name
    if name == "an export":
        with Keep.open(tmp_path / "other") as other:
            other.import_files(SAMPLES)
            source = save_export(other, tmp_path / "export.jsonl")
    content = source.read_text("utf-8")
    lines = [content] if source.suffix == ".json" else content.split("\n")[:-1]
    edited = "".join(json.dumps(with_secrets(json.loads(line))) + "\n" for line in lines)
    assert TOKEN in edited
    (tmp_path / "edited").write_text(edited, "utf-8")
    assert keep.import_files(tmp_path / "edited").added
    assert_no_secret(keep)


@pytest.mark.parametrize(
    "url",
    [
        "https://me:{}@git.example/shop.git",
        "https://me:a/b@{}@git.example:8443/shop",
        "https://me:{}@git.example",
        "https://git.example/shop?token={}",
        "gcrypt::https://me:{}@git.example/shop",
        "persistent-https://me:{}@git.example/shop",
        "ssh://me:{}@[::1]/shop",
        "me:{}@git.example:shop",
    ],
)
def test_a_remotes_password_is_not_stored(keep, tmp_path, url):
    git = tmp_path / "project" / ".git"
    git.mkdir(parents=True)
    (git / "HEAD").write_text("ref: refs/heads/main\n")
    (git / "config").write_text(f'[remote "origin"]\n\turl = {url.format(PASSWORD)}\n')
    keep.workspace(git.parent).remember("Builds run at night")
    assert "remote:" in "".join(keep.export())
    assert_no_secret(keep)


def test_a_private_passage_is_left_out_of_an_import(keep, shop, tmp_path):
    turns = [f"penguins <private>{PRIVATE}</private> waddle", f"<private>Remember {PRIVATE}"]
    keep.import_files(claude_log(tmp_path / "log.jsonl", shop.path, turns))
    assert_no_secret(keep)
    assert "waddle" in shop.search("penguins")[0].text
    assert shop.memories() == []
