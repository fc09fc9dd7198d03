"""ChatGPT's and Claude.ai's exports, as files, shards and archives."""

import json
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import BadFileError
from starkeep.formats.readers import chatgpt, claude_ai
from starkeep.formats.source import Source
from tests.samples import SAMPLES, messages, outputs, said, sample, skipped, write_log
from tests.store.support import exported
from tests.support import texts

CHATGPT = (SAMPLES / "chatgpt/conversations.json").read_bytes()


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def node(parent, role, text, time=1772614800, **more):
    content = {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "create_time": time, "content": content, **more}
    return {"parent": parent, "message": message}


def test_chatgpt_gives_the_current_branch_a_saved_memory_and_the_profile(keep, shop):
    report = keep.import_files(SAMPLES / "chatgpt")
    [chats] = keep.workspaces()
    assert [r["text"] for r in exported(keep) if r["type"] == "message"] == [
        "I have 14 pear trees.", "Expect about 420 kg.", "我对花生过敏。", "记住了。",
    ]  # fmt: skip
    assert report.reasons == {"message that was edited or regenerated": 2}
    [saved] = [memory for memory in chats.memories() if memory.unverified]
    assert (saved.text, saved.scope) == ("Has 14 pear trees.", "workspace")
    assert {"I run a small orchard.", "Be brief."} <= set(texts(shop.memories()))
    assert not any(memory.is_standing for memory in shop.memories() if "Be brief" in memory.text)
    assert "420 kg" in chats.search("how many kg?")[0].text
    assert keep.import_files(SAMPLES / "chatgpt").added == 0


def test_claude_gives_the_newest_branch_an_attachment_and_its_memories(keep, shop):
    items = list(claude_ai.read(sample("claude-ai/conversations.json")))
    assert said(items, "user") == ["Is this soil fine for pears?", "Then we plant in November."]
    assert said(items, "assistant") == ["Yes, pH 6.4 suits pears."]
    assert outputs(items) == [("attachment", False, "soil.txt\nNorth field pH 6.4")]
    assert skipped(items) == ["message that was edited or regenerated", "empty conversation"]

    keep.import_files(SAMPLES / "claude-ai")
    [chats] = keep.workspaces()
    assert {(m.title, m.text, m.scope, m.unverified) for m in chats.memories()} == {
        ("Work", "Mira runs a pear orchard.", "global", True),
        ("", "Alerts go out by SMS.", "workspace", True),
    }
    assert keep.import_files(SAMPLES / "claude-ai").added == 0


def test_an_archive_of_shards_gives_what_the_plain_file_does(keep, tmp_path):
    first, second = json.loads(CHATGPT)
    files = {
        "导出/conversations-000.json": json.dumps([first]),
        "导出/conversations-001.json": json.dumps([second]),
        "导出/user.json": '{"email": "mira@example.com"}',
        "导出/message_feedback.json": '[{"content": "{}", "rating": "thumbsUp"}]',
        "__MACOSX/导出/._conversations-000.json": "\0\5",
        "../file-1.png": b"\x89PNG",
    }
    archive = zipped(tmp_path / "export.zip", files)
    before = set(tmp_path.rglob("*.json")), archive.read_bytes()
    report = keep.import_files(archive)
    assert (report.messages, report.files, report.problems) == (4, {"ChatGPT export": 2}, [])
    assert keep.import_files(SAMPLES / "chatgpt").added == 0
    assert (set(tmp_path.rglob("*.json")), archive.read_bytes()) == before


def with_flag(content, flag):
    at = content.index(b"PK\1\2") + 8
    return content[:at] + bytes([content[at] | flag]) + content[at + 1 :]


@pytest.mark.parametrize(
    ("files", "spoil", "problem"),
    [
        ({"conversations.json": CHATGPT}, lambda z: z[:-40], "damaged or cut off"),
        ({"conversations.json": CHATGPT}, lambda z: z[:400] + b"\0" * 20 + z[420:], "is damaged"),
        ({"conversations.json": CHATGPT}, lambda z: with_flag(z, 1), "needs a password"),
        ({"conversations.json": CHATGPT[:3000]}, bytes, r"conversations\.json .* cut off"),
        ({"inner.zip": b"PK\3\4"}, bytes, "inner.zip is a ZIP file inside"),
        ({"photo.png": b"\x89PNG"}, bytes, "holds nothing to import"),
        ({"[Content_Types].xml": "<Types/>"}, bytes, "Save it as CSV"),
    ],
)
def test_a_bad_archive_is_explained_and_changes_nothing(keep, tmp_path, files, spoil, problem):
    archive = zipped(tmp_path / "export.zip", files)
    archive.write_bytes(spoil(archive.read_bytes()))
    with pytest.raises(BadFileError, match=problem):
        keep.import_files(archive)
    assert keep.workspaces() == []


def test_a_bomb_is_refused_unread_even_in_small_parts(keep, tmp_path):
    parts = {f"conversations-{n}.json": CHATGPT + b" " * 2**20 for n in range(40)}
    with pytest.raises(BadFileError, match="unpacks to over 200 times its size"):
        keep.import_files(zipped(tmp_path / "bomb.zip", parts))
    with pytest.raises(BadFileError, match="unusual method"):
        keep.import_files(zipped(tmp_path / "bz.zip", {"a.json": CHATGPT}, zipfile.ZIP_BZIP2))


def test_citations_go_speech_stays_and_only_the_latest_profile_counts(keep, shop, tmp_path):
    def chat(name, time, profile):
        wrapped = f"The user provided the following information about themselves:\n```{profile}```"
        context = {"content_type": "user_editable_context", "user_profile": wrapped}
        spoken = {"content_type": "multimodal_text", "parts": [{"text": "Where to? \ud83d"}]}
        cited = (
            'Go to \ue200entity\ue202["city","Oslo",0]\ue201. \ue200cite\ue202turn0search1\ue201'
        )
        tree = {
            "c": node(None, "user", "", time, content=context),
            "u": node("c", "user", "", time, content=spoken),
            "a": node("u", "assistant", cited, time),
        }
        return {"id": name, "mapping": tree}

    chats = [chat("new", 1772614900, "I keep bees."), chat("old", 1772614800, "I keep goats.")]
    source = write_log(tmp_path / "conversations.json", [chats])
    assert texts(messages(chatgpt.read(source)))[:2] == ["Where to? \ufffd", "Go to Oslo."]
    keep.import_files(source.path)
    assert texts(shop.memories()) == ["I keep bees."]


def test_a_long_export_is_never_held_whole(tmp_path):
    tree = {"u": node(None, "user", "pears " * 2000)}
    source = write_log(
        tmp_path / "c.json", [[{"id": f"c{n}", "mapping": tree} for n in range(800)]]
    )
    tracemalloc.start()
    count = sum(len(messages([item])) for item in chatgpt.read(source))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < source.size / 4) == (800, True)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 9), min_size=1, max_size=8), st.integers(0, 9))
def test_any_tangle_of_parents_gives_one_chain_and_counts_the_rest(tmp_path, parents, current):
    tree = {str(n): node(str(parent), "user", str(n)) for n, parent in enumerate(parents)}
    listed = [
        {"uuid": str(n), "parent_message_uuid": str(parent), "sender": "human", "text": str(n)}
        for n, parent in enumerate(parents)
    ]
    chat = {"id": "c", "current_node": str(current), "mapping": tree}
    for reader, record in ((chatgpt, chat), (claude_ai, {"uuid": "c", "chat_messages": listed})):
        write_log(tmp_path / "c.json", [[record]])
        items = list(reader.read(Source(tmp_path / "c.json")))
        chain = list(map(int, said(items, "user")))
        assert len(set(chain)) + len(skipped(items)) == len(parents)
        if reader is chatgpt or min(parents) < len(parents):
            assert [parents[child] for child in chain[1:]] == chain[:-1]


def saved(path, value):
    path.write_text(json.dumps(value), "utf-8")
    return path


def test_claudes_projects_memory_files_and_artifacts_are_found(keep, shop, tmp_path):
    (folder := tmp_path / "export" / "projects").mkdir(parents=True)
    doc = {"uuid": "d", "filename": "outline.md", "content": "Chapter two covers lichens"}
    thesis = {"uuid": "p", "name": "Thesis", "prompt_template": "Cite in APA", "docs": [doc]}
    saved(folder / "p.json", thesis)
    saved(folder.parent / "projects.json", [thesis | {"uuid": "q", "is_starter_project": True}])
    files = [{"path": "/topics/bread.md", "content": "Bakes with spelt"}]
    saved(folder.parent / "memories.json", [{"memory_files": files}])
    made = {"type": "tool_use", "name": "artifacts", "input": {"content": "Autolyse for an hour"}}
    reply = {"uuid": "m", "sender": "assistant", "content": [made]}
    saved(folder.parent / "conversations.json", [{"uuid": "c", "chat_messages": [reply]}])
    keep.import_files(folder.parent)

    [chats] = keep.workspaces()
    assert {m.text: (m.title, m.unverified) for m in chats.memories()} == {
        "Cite in APA": ("Thesis / Instructions", False),
        "Chapter two covers lichens": ("Thesis / outline.md", True),
        "Bakes with spelt": ("", True),
    }
    assert texts(chats.search("autolyse")) == ["Autolyse for an hour"]
    assert not shop.search("APA lichens")
    assert keep.import_files(folder.parent).added == 0


def test_a_canvas_is_a_part_of_chatgpts_answer(tmp_path):
    call = json.dumps({"name": "Itinerary", "type": "document", "content": "Day one: Inari"})
    message = {"author": {"role": "assistant"}, "recipient": "canmore.create_textdoc"}
    contents = [{"content_type": "code", "text": call}, {"parts": [call]}, {"text": call[:-9]}]
    chats = [{"mapping": {"a": {"message": message | {"content": c}}}} for c in contents]
    items = list(chatgpt.read(Source(saved(tmp_path / "conversations.json", chats))))
    assert texts(messages(items)) == ["Day one: Inari"] * 2
