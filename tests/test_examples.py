"""The manual's examples, run. Those for PostgreSQL are in postgres/test_manual.py."""

import json
import shlex
import shutil
import subprocess

import pytest

from starkeep import Keep
from starkeep.embeddings import extra
from starkeep.hosts import background
from tests.embeddings.conftest import endpoint  # noqa: F401 (a fixture)
from tests.embeddings.test_local import SMALL
from tests.manual import (
    DOCS,
    READMES,
    ROOT,
    each,
    examples,
    readers_machine,
    run_commands,
    run_python,
    with_stand_ins,
)
from tests.server.serving import serving

CURL = shutil.which("curl")
EMBEDDINGS, HTTP, POSTGRES = (ROOT / "docs" / f"{n}.md" for n in ("embeddings", "http", "postgres"))
PLAIN = [page for page in READMES + DOCS if page not in (EMBEDDINGS, HTTP, POSTGRES)]


@pytest.fixture
def reader(tmp_path, monkeypatch, capsys):
    return readers_machine(tmp_path, monkeypatch, capsys)


@each([page for page in PLAIN if "starkeep " in "".join(examples(page, "sh"))])
def test_the_commands_run(page, reader, monkeypatch):
    for code in examples(page, "sh"):
        run_commands(code, reader, monkeypatch)


@each([page for page in PLAIN if examples(page, "python")])
def test_the_python_examples_run(page, reader):
    run_python(page)


def test_curl_gets_a_turns_context_from_the_server(reader):
    reader.run("remember", "Refunds are stored in cents")
    [code] = examples(HTTP, "sh")
    with serving(reader.home) as server:
        tokens = json.loads((reader.home / "server" / "tokens.json").read_bytes())
        own = {"$URL": server.url, "$TOKEN": tokens["host"]}
        own["/home/ana/shop"] = json.dumps(str(reader.user / "code" / "shop"))[1:-1]
        _, *words = shlex.split(with_stand_ins(code, own).replace("\\\n", ""))
        answer = subprocess.check_output([CURL, "--noproxy", "*", "--silent", *words])
    assert "Refunds are stored in cents" in json.loads(answer)["text"]


def test_the_embeddings_page_runs_with_a_small_model_and_an_endpoint(
    reader,
    endpoint,  # noqa: F811
    monkeypatch,
):
    monkeypatch.delenv("STARKEEP_EMBEDDING_URL")
    monkeypatch.setattr("starkeep.api.embeddings.DEFAULT_MODEL", SMALL)
    # It would outlive the test.
    monkeypatch.setattr(background, "start", lambda *_: None)
    hub = extra.load("huggingface_hub")
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(hub.hf_hub_download(SMALL, name), reader.write(f"models/mine/{name}", ""))

    own = {"https://api.example.com/v1": endpoint.url}
    first, local, remote = (
        run_commands(with_stand_ins(code, own), reader, monkeypatch)
        for code in examples(EMBEDDINGS, "sh")
    )
    assert "2 embedded, 0 waiting" in first[-1]
    assert "mine" in "".join(local[-1].split())
    assert "some-embedding-model" in remote[-1]
    run_python(EMBEDDINGS)
    assert "where do profile pictures go?" in endpoint.sent
    assert endpoint.keys == {"Bearer ..."}
    with Keep.open() as keep:
        assert not keep.embeddings.status().on
