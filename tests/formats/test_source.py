import json

import pytest

from starkeep.domain.errors import BadFileError
from starkeep.formats import source as source_module
from starkeep.formats.source import Source
from tests.samples import zstd_frames

RECORDS = [{"text": "记住：发布前通知 Đà Nẵng 团队 🚀"}, {"text": "one\u2028line"}, {"n": 3}]
LOG = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS).encode()


@pytest.fixture
def saved(tmp_path):
    def save(content: bytes) -> Source:
        path = tmp_path / "我的 log.jsonl"
        path.write_bytes(content)
        return Source(path)

    return save


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(LOG, id="clean"),
        pytest.param(LOG.rstrip(), id="no final newline"),
        pytest.param(b"\xef\xbb\xbf" + LOG.replace(b"\n", b"\r\n"), id="bom and crlf"),
        pytest.param(b"\xef\xbb\xbf\n" + LOG.replace(b"\n", b"\n \n"), id="blank lines"),
        pytest.param(zstd_frames(LOG), id="zstd frames"),
    ],
)
def test_every_way_of_saving_a_log_gives_the_same_records(saved, content):
    source = saved(content)
    assert source.head == RECORDS
    assert list(source.records()) == list(source.records(strict=True)) == RECORDS
    assert source.bytes_read == source.size == len(content)


@pytest.mark.parametrize("content", [LOG, zstd_frames(LOG)], ids=["plain", "zstd"])
def test_a_log_cut_anywhere_gives_its_whole_records(saved, content):
    start = len(content)
    for length in range(start + 1, 2 * start):
        records = list(saved((content * 2)[:length]).records())
        assert len(records) >= len(RECORDS)
        assert records == (RECORDS * 2)[: len(records)]


@pytest.mark.parametrize("broken", [b'{"a": ', b"[1]", b'{"a": "\xe8\xae', b'{"a": "\xe8{"b": 1}'])
def test_a_broken_line_in_the_middle_is_an_empty_record(saved, broken):
    source = saved(b'{"n": 1}\n\n' + broken + b'\n{"n": 2}\n')
    found = [(record, source.line_number) for record in source.records()]
    assert found == [({"n": 1}, 1), ({}, 3), ({"n": 2}, 4)]


def test_a_finished_last_line_that_is_broken_is_not_passed_over(saved):
    assert list(saved(LOG + b'{"a": 1,}\n').records()) == [*RECORDS, {}]


def test_strict_reading_names_the_file_and_the_broken_line(saved):
    with pytest.raises(BadFileError, match=r"我的 log\.jsonl .* line 4, column 7: it is cut off"):
        list(saved(LOG + b'{"a": "half').records(strict=True))


def test_damaged_compression_is_reported_after_the_sound_records(saved):
    records = saved(zstd_frames(LOG) + b"not a frame").records()
    assert [next(records) for _ in RECORDS] == RECORDS
    with pytest.raises(BadFileError, match="is damaged"):
        next(records)


def test_progress_advances_while_reading(saved):
    source = saved(LOG * 5000)
    next(records := source.records())
    assert 0 < source.bytes_read < source.size
    records.close()


def test_a_document_may_have_a_bom_and_crlf(saved):
    assert saved(b'\xef\xbb\xbf{\r\n"a": [1]\r\n}\r\n').document() == {"a": [1]}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        pytest.param(b'{\n  "a": 1 "b": 2}', "line 2, column 10", id="syntax"),
        pytest.param(b'{"a": [1, ', "cut off", id="cut off"),
        pytest.param(b" \r\n", "is empty", id="blank"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b"1" * 5000, "too many digits", id="long number"),
    ],
)
def test_a_bad_document_is_explained(saved, content, problem):
    with pytest.raises(BadFileError, match=problem):
        saved(content).document()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le", "utf-32"])
def test_another_encoding_is_named_as_the_cause(saved, encoding):
    source = saved('{"text": "记住这个"}\n'.encode(encoding))
    assert source.head == []
    for attempt in (source.check_text, source.document, lambda: list(source.records())):
        with pytest.raises(BadFileError, match="not UTF-8"):
            attempt()


def test_oversized_content_is_refused(saved, monkeypatch):
    monkeypatch.setattr(source_module, "MAX_VALUE_BYTES", 1024 * 1024)
    source = saved(zstd_frames(b"{}\n" + b" " * 2_000_000))
    with pytest.raises(BadFileError, match="over 1 MiB on line 2"):
        list(source.records())
    with pytest.raises(BadFileError, match="over 1 MiB"):
        source.document()


def test_a_path_with_nothing_to_read_is_explained(tmp_path, saved):
    with pytest.raises(BadFileError, match=r"gone\.json does not exist"):
        Source(tmp_path / "gone.json")
    with pytest.raises(BadFileError, match="is a folder"):
        Source(tmp_path)
    with pytest.raises(BadFileError, match="is empty"):
        saved(b"")
