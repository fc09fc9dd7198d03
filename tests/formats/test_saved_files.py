"""What holds for every reader of JSON: how a file was saved does not matter, nor does nonsense."""

import io
import json
import random
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import BadFileError
from starkeep.formats import spread
from starkeep.formats.finding import find_files
from tests.samples import SAMPLES, with_one_wrong_value

LOGS = "claude-code-session codex-rollout codex-rollout-legacy dsh-session server-memory".split()
DOCUMENTS = "chatgpt/conversations claude-ai/conversations claude-ai/memories mem0 nebula-graph"
NAMES = [f"{name}.jsonl" for name in LOGS] + [f"{name}.json" for name in DOCUMENTS.split()]


def records_of(name):
    text = (SAMPLES / name).read_text("utf-8")
    if name.endswith(".json"):
        return [json.loads(text)]
    return [json.loads(line) for line in text.splitlines() if line.endswith("}")]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (file := tmp_path / "saved").write_bytes(content.encode())
        [found], _ = find_files([file], lambda *_: None)
        source = found.open()
        source.modified = source.modified.replace(2026, 1, 1, 0, 0, 0, 0)
        return found.format, list(found.format.read(source))

    return read


@pytest.mark.parametrize("name", NAMES)
def test_every_way_of_saving_a_sample_gives_the_same(read, name):
    records = records_of(name)
    lines = "".join(json.dumps(record) + "\n" for record in records)
    indented = "".join(json.dumps(each, indent=2, ensure_ascii=False) + "\n" for each in records)
    ways = [lines.replace("\n", "\r"), indented, "\ufeff\r\n" + indented.replace("\n", "\r\n\r\n")]
    if name.endswith(".jsonl"):
        ways += [json.dumps(records), json.dumps(records, indent="\t")]
    expected = read(lines)
    assert len(expected[1]) > 1
    assert [read(way) for way in ways] == [expected] * len(ways)


@pytest.mark.parametrize("name", NAMES)
def test_a_wrong_value_anywhere_is_skipped_or_refused_and_never_crashes(read, name):
    spoiled = [each for each in with_one_wrong_value(records_of(name)) if isinstance(each, list)]
    survived = 0
    for records in random.Random(0).sample(spoiled, min(len(spoiled), 40)):
        with suppress(BadFileError):
            survived += bool(read("\n".join(map(json.dumps, records))))
    assert survived


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats(allow_nan=False)
    | st.text('a"\\\n记🚀\ud83d', max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=80)
@given(st.lists(VALUES, max_size=5), st.sampled_from([None, 1]), st.integers(1, 30), st.data())
def test_a_list_read_in_any_chunks_is_what_json_itself_reads(values, indent, chunk, data):
    text = json.dumps(values, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spread, "_CHUNK_CHARS", chunk)
        assert list(spread.Values(io.StringIO(text), 10**6)) == json.loads(text)
        cut = text[: data.draw(st.integers(1, len(text) - 1))]
        with pytest.raises(json.JSONDecodeError) as expected:
            json.loads(cut)
        with pytest.raises(json.JSONDecodeError) as error:
            list(reader := spread.Values(io.StringIO(cut), 10**6))
    place = (reader.line + error.value.lineno - 1, error.value.colno)
    assert place == (expected.value.lineno, expected.value.colno)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('```json\n[{"text": "a"}]\n```', "wrapped in a Markdown fence"),
        ("[]", "is an empty list"),
        ('[{"a": 1} {"a": 2}]', 'no format that Starkeep knows, and has no "text"'),
        ('[\n{"text": "a"},\n{"text": "b" "c"}]', "line 3, column 14: expecting ','"),
        ("{'text': 'a'}\n", "line 1, column 2: expecting property name"),
        ("[" * 200_000, "nested too deeply"),
        ('[{"text": "a"}, {"text": "' + "a" * 2**21 + '"}]', "record of over 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_refused_with_its_cause(read, monkeypatch, content, problem):
    monkeypatch.setattr("starkeep.formats.source.MAX_VALUE_BYTES", 2**20)
    with pytest.raises(BadFileError, match=problem):
        read(content)


def test_json_under_a_comment_is_not_taken_for_a_table(keep, tmp_path):
    (file := tmp_path / "a.json").write_text('// mine\n[\n{\n"text": "a",\n"role": "user"}]')
    with pytest.raises(BadFileError, match="not valid JSON at line 1"):
        keep.import_files(file)


def test_nesting_within_the_limit_is_read(read):
    assert read('[{"text": "a", "more": ' + "[" * 500 + "]" * 500 + "}]")[1][-1].text == "a"


def test_a_compressed_bomb_is_refused(keep, tmp_path):
    log = (SAMPLES / "dsh-session.jsonl").read_bytes() + b"\n" * 2**26
    (bomb := tmp_path / "session.jsonl.zstd").write_bytes(zstandard.compress(log))
    with pytest.raises(BadFileError, match="unpacks to over 200 times its size"):
        keep.import_files(bomb)
