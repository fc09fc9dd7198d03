"""Plain CSV and JSON, as people and spreadsheets save them."""

import csv
import json
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.formats.finding import find_files
from starkeep.formats.readers import plain_json
from starkeep.formats.readers.written_times import Times
from starkeep.formats.text_file import Spelling
from tests.samples import messages, write_log
from tests.support import texts

CHAT = (
    "session,speaker,time,text\n"
    'monday,user,2026-03-04 09:00,"退款用分存储\nand never floats"\n'
    "monday,assistant,2026-03-25 21:30,Noted\n"
)
SAID = [
    ("monday", "user", datetime(2026, 3, 4, 9).astimezone(), "退款用分存储\nand never floats"),
    ("monday", "assistant", datetime(2026, 3, 25, 21, 30).astimezone(), "Noted"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="chat.csv", encoding="UTF-8", dates=""):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        [found], _ = find_files([file], lambda *_: None, Spelling(encoding, dates))
        items = messages(found.format.read(found.open()))
        return [(each.session, each.speaker, each.time, each.text) for each in items]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CHAT,
        "\ufeff" + CHAT.replace("\n", "\r\n"),
        CHAT.replace("\n", "\r"),
        "sep=;\n" + CHAT.replace(",", ";"),
        CHAT.replace(",", "\t"),
        CHAT.replace(",", ", "),
        "Message,,,\nExported in March\n\n" + CHAT + ",,,\n\n",
        CHAT.replace("session,speaker,time,text", " Conversation ID,ROLE,Created_At,Content "),
        CHAT.replace("session,speaker,time,text", "会话,发言人,时间,内容").replace("user", "用户"),
        CHAT.replace("user", "Human").replace("assistant", "AI"),
        CHAT.replace(",time,", ",Date,Time,").replace("04 ", "04,").replace("25 ", "25,"),
        CHAT.replace("2026-03-04", "04/03/2026").replace("2026-03-25", "25/03/2026"),
        CHAT.replace("2026-03-04", "3/4/26").replace("2026-03-25 21:30", "3/25/26 9:30 PM"),
        CHAT + "session,speaker,time,text\n",
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_messages(read, content):
    assert read(content) == read(content, "chat.txt") == SAID


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named_as_the_cause_and_can_be_given(read, encoding):
    with pytest.raises(BadFileError, match=r"not UTF-8 text.*--encoding"):
        read(CHAT.encode(encoding))
    assert read(CHAT, encoding=encoding) == SAID
    line = json.dumps({"role": "user", "content": "退款"}, ensure_ascii=False)
    assert read(f"{line}\r\n{line}", "a.jsonl", encoding)[1][3] == "退款"


def test_a_date_that_could_be_two_is_never_guessed(read):
    table = "speaker,date,text\nuser,01/02/2026,hello\n"
    with pytest.raises(BadFileError, match=r"line 2\. '01/02/2026' may be day first .* --dates"):
        read(table)
    assert [read(table, dates=order)[0][2].month for order in ("day-first", "month-first")] == [
        2,
        1,
    ]
    with pytest.raises(BadFileError, match="has both"):
        read(table + "user,13/01/2026,a\nuser,01/13/2026,b\n")


@pytest.mark.parametrize(
    "written",
    [
        *("2026/3/4 21:30", "2026.03.04 21:30:00", "04.03.2026 21:30", "20260304T2130"),
        *("2026年3月4日 星期三 下午9:30", "２０２６-０３-０４ ２１：３０", "4 March 2026, 9:30 pm"),
        *("Mar 4, 2026 at 21:30", "46085.8958333", "2026-03-04 9:30 PM"),
    ],
)
def test_local_times_are_read_however_they_are_spelled(written):
    assert Times(None, lambda: [written]).read(written) == datetime(2026, 3, 4, 21, 30).astimezone()


@pytest.mark.parametrize(
    "written",
    [
        "1772614800",
        "1772614800000",
        "2026-03-04 09:00 UTC",
        "Wed Mar 04 2026 17:00:00 GMT+0800 (CST)",
    ],
)
def test_times_with_a_zone_keep_it(written):
    assert Times(None, list).read(written).timestamp() == 1772614800


@pytest.mark.parametrize(
    "written", ["March 4", "09:00", "42", "1.77E+12", "2026-02-30", "soon", "2026-03-04 09:00 IST"]
)
def test_what_is_not_one_whole_time_is_refused(written):
    with pytest.raises(InvalidInputError, match="Write it like"):
        Times(None, list).read(written)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("a,b\n1,2\n", 'no header .* "text"'),
        ("speaker,text\nuser,one, two\n", "more cells on line 2"),
        ('speaker,text\nuser,"one\nuser,two\n', "stray quote in the row that starts on line 2"),
        ("speaker,text\nuser,one\n,two\n", "line 3. It names no speaker"),
        ("speaker,text,time\nuser,one,soon\n", "line 2. 'soon' is not a whole date"),
    ],
)
def test_a_bad_table_names_the_line_and_the_cause(read, content, problem):
    with pytest.raises(BadFileError, match=problem):
        read(content)


def test_rows_without_a_speaker_are_notes(keep, shop, tmp_path):
    file = tmp_path / "notes.csv"
    file.write_bytes("Title,Note,Tags,Kind\nRefunds,In cents,billing; money,规矩\n,,x,\n".encode())
    assert keep.import_files(file, into=shop).reasons == {"row without text": 1}
    [note] = shop.memories()
    assert (note.title, note.text, note.kind) == ("Refunds", "In cents", "rule")
    assert (note.tags, note.is_standing) == (("billing", "money"), False)
    same = [{"title": "Refunds", "text": "In cents", "tags": ["billing", "money"], "kind": "rule"}]
    again = keep.import_files(write_log(tmp_path / "notes.jsonl", same).path, into=shop)
    assert (again.added, again.updated) == (0, 0)


def test_a_table_that_grows_or_is_sorted_adds_only_its_new_rows(keep, shop, tmp_path):
    rows = [{"role": "user", "content": text} for text in ("go on", "pears", "go on")]
    for listed, added in ((rows, 3), ([*rows[1:], rows[0], rows[0]], 1)):
        file = write_log(tmp_path / "chat.jsonl", listed).path
        assert keep.import_files(file, into=shop).added == added


def test_chats_in_the_shape_that_models_take_are_sessions(keep, shop, tmp_path):
    def chat(text):
        blocks = [{"type": "text", "text": text}, {"type": "image_url", "name": "a.png"}]
        system = {"role": "system", "content": "Be kind"}
        return {"messages": [system, {"role": "user", "content": blocks}]}

    file = write_log(tmp_path / "chats.jsonl", [chat("pears"), chat("plums")]).path
    assert keep.import_files(file, into=shop).reasons == {"system prompt": 2}
    assert (len(shop.recent()), texts(shop.search("pears"))) == (2, ["pears"])


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text(',;\t|"\n\\ a记🚀\u2028=', max_size=9), min_size=1), st.sampled_from(",;\t|")
)
def test_any_text_survives_a_table_and_json_alike(read, tmp_path, cells, separator):
    rows = [{"speaker": "Mira", "text": f"<{cell}>"} for cell in cells]
    with (tmp_path / "written.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["speaker", "text"], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    for content in ((tmp_path / "written.csv").read_bytes(), json.dumps(rows, indent=1)):
        assert [said[3] for said in read(content, "chat")] == [row["text"] for row in rows]


def test_a_messengers_export_keeps_its_speakers_and_its_styled_words(tmp_path):
    styled = ["see ", {"type": "bold", "text": "the walrus"}, "!"]
    rows = [{"from": "Ann", "text": styled}, {"user": "U1", "text": "ok", "ts": "1772600000.01"}]
    items = list(plain_json.read(write_log(tmp_path / "chat.jsonl", rows)))
    first, second = messages(items)
    assert (first.text, second.speaker, second.time.year) == ("see the walrus!", "U1", 2026)


def test_columns_that_are_left_out_are_named(keep, tmp_path):
    (table := tmp_path / "kit.csv").write_text("text,Where,\nHP 4000,third floor,\n")
    assert keep.import_files(table).reasons == {"column 'Where'": 1}
