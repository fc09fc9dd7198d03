"""Real models, fetched from Hugging Face by name."""

import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

from starkeep.embeddings import extra, fetching, sources, vectors
from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.local import GRAPH, LocalModel
from starkeep.embeddings.tokens import Tokens
from starkeep.hosts.doctor import examine
from tests.hosts.hook_support import Claude, run_hook
from tests.support import chat, texts

SMALL = "Xenova/all-MiniLM-L6-v2"
PET = "We adopted a beagle puppy from the rescue shelter"
NOTES = [
    PET,
    "Invoices are numbered by fiscal year",
    "The staging cluster restarts every Sunday night",
    "Thumbnails are resized to 400 pixels on upload",
    "Translations live in one YAML file for each locale",
    "The team does code review before merging",
]
BY_MEANING = "Which dog breed did they bring home?"
OFF_TOPIC = [
    "Prove that there are infinitely many primes",
    "Write a haiku about autumn rain",
    "Who won the battle of Hastings?",
    "Explain how a jet engine works",
    "给我讲讲唐朝的历史",
]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The prepared model's folder."""
    folder = tmp_path_factory.mktemp("models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(folder / "hub"))
        yield fetching.prepare(SMALL, folder)


@pytest.fixture
def local(keep, shop, small):
    """The model's folder in the home, where it is on and has embedded the notes."""
    folder = shutil.copytree(small, keep.home / sources.MODELS_FOLDER / small.name)
    sources.save(keep.home, sources.Source(SMALL, small.name), on=True)
    for note in NOTES:
        shop.remember(note)
    keep.embeddings.catch_up()
    return folder


def test_the_gate_passes_a_hit_by_meaning_and_stays_silent_off_topic(keep, shop, local):
    assert texts(shop.preview(BY_MEANING).hits) == [PET]
    assert [prompt for prompt in OFF_TOPIC if shop.preview(prompt).hits] == []
    keep.embeddings.turn_off()
    assert shop.preview(BY_MEANING).hits == []


def test_the_gate_holds_for_a_model_whose_cosines_are_all_high(keep, shop, endpoint, small):
    def crowded(text):
        return [*vectors.unit(model.embed([text]))[0].tolist(), *[0.15] * 400]

    model, endpoint.model = LocalModel(small), crowded
    assert (
        vectors.unit(np.array(crowded(PET))) @ vectors.unit(np.array(crowded(OFF_TOPIC[0]))) > 0.85
    )
    for note in NOTES:
        shop.remember(note)
    keep.embeddings.catch_up()
    assert texts(shop.preview(BY_MEANING).hits) == [PET]
    assert [prompt for prompt in OFF_TOPIC if shop.preview(prompt).hits] == []


def test_a_write_is_found_by_meaning_at_once_even_when_sealed(keep, shop, local):
    shop.seal()
    shop.record(chat("monday", "I pedal to the office on my new bike"))
    assert "bike" in shop.search("cycling commute")[0].text
    assert keep.embeddings.status(shop).used_chars == 0


def test_a_hook_recalls_by_meaning(shop, local):
    answer = run_hook(Claude(shop).payload("UserPromptSubmit", prompt=BY_MEANING))
    assert PET in answer["hookSpecificOutput"]["additionalContext"]


def test_a_hook_outlasts_a_model_that_never_loads(shop, local, tmp_path):
    # Like the real one, this keeps the interpreter's lock.
    (tmp_path / "onnxruntime.py").write_text("sum(range(10**12))")
    event = Claude(shop).payload("UserPromptSubmit", prompt="how are invoices numbered?")
    answer = run_hook(event, PYTHONPATH=str(tmp_path), STARKEEP_HOOK_SECONDS="6")
    assert "fiscal year" in answer["hookSpecificOutput"]["additionalContext"]
    assert "words alone" in answer["systemMessage"]


def test_a_damaged_model_is_reported_and_fetched_again(keep, shop, local):
    (local / GRAPH).write_bytes(b"junk")
    report = subprocess.run(
        [sys.executable, "-m", "starkeep", "doctor", "--json"], capture_output=True
    )
    [finding] = [f for f in json.loads(report.stdout)["findings"] if f["subject"] == "embeddings"]
    assert (finding["status"], report.returncode) == ("fault", 1)
    assert "starkeep embeddings on" in finding["message"]

    keep.embeddings.turn_on()
    assert (local / GRAPH).stat().st_size > 1_000_000
    assert [f.code for f in examine(keep.home).findings if f.subject == "embeddings"] == [
        "embedded"
    ]
    assert keep.embeddings.status().stale == 0


def test_a_folder_serves_as_the_model(keep, shop, small, tmp_path):
    folder = tmp_path / "模型"
    folder.mkdir()
    for name, message in (("tokenizer.json", "tokenizer.json"), (GRAPH, GRAPH)):
        with pytest.raises(EmbeddingError, match=f"no {message}"):
            keep.embeddings.turn_on(str(folder))
        (folder / name).write_text("{}" if name == GRAPH else (small / name).read_text("utf-8"))
    with pytest.raises(EmbeddingError, match="does not run"):
        keep.embeddings.turn_on(str(folder))
    assert not keep.embeddings.status().on

    shutil.copy(small / GRAPH, folder)
    keep.embeddings.turn_on(str(folder))
    shop.remember(PET)
    assert texts(shop.search(BY_MEANING)) == [PET]
    keep.embeddings.turn_off()
    assert keep.embeddings.prune() == 1
    assert list((keep.home / sources.MODELS_FOLDER).iterdir()) == []


def test_without_the_extra_the_error_names_it(keep, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(EmbeddingError, match="with its `embeddings` extra"):
        keep.embeddings.turn_on()


def test_telemetry_is_off_before_a_library_loads(tmp_path, monkeypatch):
    (tmp_path / "nosy.py").write_text("import os\nSEEN = dict(os.environ)")
    monkeypatch.syspath_prepend(tmp_path)
    for name in (names := ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")):
        monkeypatch.setenv(name, "0")
    assert [extra.load("nosy").SEEN[name] for name in names] == ["1", "1"]


def test_converted_weights_agree_with_the_published_graph(small, tmp_path):
    converted = fetching.prepare("sentence-transformers/all-MiniLM-L6-v2", tmp_path)
    said = [*NOTES, "long " * 400]
    ours, theirs = (vectors.unit(LocalModel(folder).embed(said)) for folder in (converted, small))
    assert (ours * theirs).sum(axis=1).min() > 0.95


def test_the_default_model_matches_across_languages(keep, shop, small):
    chinese = "我女儿对海鲜过敏，一吃虾就起疹子"
    for note in [*NOTES, chinese, "周报每周五下班前提交"]:
        shop.remember(note)
    keep.embeddings.turn_on()
    assert keep.embeddings.status().model == sources.DEFAULT_MODEL
    assert shop.search("Does my kid have a shellfish allergy?")[0].text == chinese
    assert texts(shop.preview("我们从收容所领养的是什么狗？").hits) == [PET]

    # Its vocabulary is looked up piece by piece, which must split text as the whole one does.
    [folder] = (keep.home / sources.MODELS_FOLDER).iterdir()
    file = extra.load("huggingface_hub").hf_hub_download(sources.DEFAULT_MODEL, "tokenizer.json")
    whole = extra.load("tokenizers").Tokenizer.from_file(file).compile()
    rng, trimmed = random.Random(0), Tokens(folder, 256)
    parts = [
        *" ".join([*NOTES, chinese]).split(),
        *chinese,
        *" \n\t，？①ｆé😀𠀀_/",
        "getUserById",
        "<s>",
    ]
    for _ in range(60):
        text = "".join(rng.choices(parts, k=rng.randint(1, 25)))
        assert trimmed.encode([text]) == [whole.encode(text, encode_special_tokens=True).ids]


def test_the_index_and_the_model_can_share_a_process():
    program = "from starkeep.embeddings.extra import load; load('faiss'); load('onnxruntime')"
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True)
