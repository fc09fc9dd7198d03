import subprocess
import sys
from dataclasses import replace

import pytest

from starkeep import Claim, Keep, Message
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.recall.index import Index
from starkeep.text.terms import analyse, term_set
from tests.support import chat, texts

FACT = "The acquisition codename is plumwhistle."
SAID = chat(
    "s1",
    "Remember that the acquisition codename is plumwhistle. Remember that invoices go out Friday.",
    ("assistant", "Noted, plumwhistle it is. Invoices on Friday."),
    "Remember that the office wifi is slow.",
)


def holders(keep, text):
    files = (path for path in keep.home.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes().lower()]


def indexed(keep, word):
    folders = [f for f in (keep.home / "index").glob("*") if Index.exists(f)]
    return sum(sum(Index(f).frequencies(list(term_set(word)))) for f in folders)


def codename(shop):
    return next(memory for memory in shop.memories() if "plumwhistle" in memory.text)


def export(keep, path):
    path.write_text("".join(keep.export()), encoding="utf-8")
    return path


def test_an_erased_memory_leaves_every_file_and_takes_nothing_else(keep, shop, tmp_path):
    shop.record(SAID)
    task = shop.tasks.new("Close the deal", next_action="Draft the Plumwhistle press release")
    reader = shop.session("s2")
    assert "plumwhistle" in reader.turn("1", "What is the acquisition codename?").text
    shop.record([Message("2", "s2", "assistant", "It is plumwhistle. Lunch is at noon.")])
    shop.record([Message("3", "s2", "tool", "a.md\nplumwhistle.md", tool="ls")])
    reader.describe(branch="feat/plumwhistle", files=["plumwhistle.md", "a.md"])
    reader.hold("4", "is plumwhistle ready")
    new = shop.remember(
        "The merger codename is plumwhistle.",
        replaces=codename(shop).id,
        claims=[Claim("merger", "codename", "plumwhistle")],
    )
    for folder in ("exports", "backups", "dry-run-1"):
        (keep.home / folder).mkdir()
        keep.library.db.copy_to(keep.home / folder / "copy")
    (keep.home / "exports" / "other.jsonl").write_text("{}")
    keep.note_copy(export(keep, tmp_path / "out.jsonl"))
    keep.note_copy(tmp_path / "deleted.jsonl")
    keep.reindex()
    assert indexed(keep, "plumwhistle")

    erased = shop.erase(new.id)

    assert (holders(keep, "plumwhistle"), indexed(keep, "plumwhistle")) == ([], 0)
    assert not erased.pending
    assert sorted(erased.fenced) == ["s1", "s2"]
    assert erased.outside == [str((tmp_path / "out.jsonl").resolve())]
    assert len(erased.files) == 3
    assert (keep.home / "exports" / "other.jsonl").exists()
    assert shop.tasks.get(task.id).next_action == "Draft the [erased] press release"
    assert len(shop.memories()) == 2
    [quote] = next(m for m in shop.memories() if "Friday" in m.text).quotes
    assert "invoices go out Friday" in shop.read(quote.message).text[quote.start : quote.stop]
    assert any("Lunch is at noon" in text for text in texts(shop.search("lunch")))
    assert keep.problems() == []


def test_a_word_of_other_facts_stays(shop):
    gone = shop.remember("Zorblatt pays us late every quarter.")
    shop.remember("The Zorblatt office is in Leeds.")
    task = shop.tasks.new("Visit", next_action="Book a train to see Zorblatt")
    assert [record.id for record in shop.erase(gone.id).records] == [gone.id]
    assert "Zorblatt" in shop.tasks.get(task.id).next_action


@pytest.mark.sqlite
def test_chinese_leaves_the_passages_too(keep, shop):
    shop.record(chat("s1", "记住：收购代号是青鸾", ("assistant", "好的，青鸾。"), "今天天气不错"))
    shop.tasks.new("发布", next_action="起草青鸾的新闻稿")
    shop.erase(shop.memories()[0].id)
    assert holders(keep, "青鸾") == []
    assert analyse("青鸾") not in (keep.home / "starkeep.sqlite3").read_bytes()
    assert texts(shop.search("天气")) == ["今天天气不错"]


def test_text_goes_everywhere_whatever_its_case_and_width(keep, shop, blog):
    shop.record(chat("s1", "Ship ＰＬＵＭ whistle today", "Plum\nwhistle " * 300 + "at dusk"))
    whole, part = blog.remember("Plum whistle."), blog.remember("Order plum whistle cake")
    blog.link(part.id, blog.remember("Bins go out Monday").id, kind="plum whistle")
    assert all(r.excerpt for r in keep.erase_text("plum whistle", preview=True).records)
    assert blog.show(whole.id)

    assert not any(record.excerpt for record in keep.erase_text("plum whistle").records)

    assert holders(keep, "whistle") == []
    assert texts(shop.search("ship")) == ["Ship [erased] today"]
    assert shop.search("dusk")
    assert texts(blog.search("cake"))[0] == "Order [erased] cake"
    with pytest.raises(NotFoundError):
        blog.show(whole.id)


@pytest.mark.parametrize("text", ["", " a ", "that", "的", "....", None])
def test_too_little_text_is_refused(keep, text):
    with pytest.raises(InvalidInputError):
        keep.erase_text(text)


@pytest.mark.parametrize("how", ["memory", "text", "workspace"])
def test_nothing_old_brings_it_back(keep, shop, tmp_path, how):
    shop.record(SAID)
    memory = shop.remember("The merger codename is plumwhistle.", replaces=codename(shop).id)
    shop.tasks.new("Close the deal", next_action="Draft the plumwhistle release")
    shop.session("s1").hold("9", "is plumwhistle ready?")
    old = export(keep, tmp_path / "old.jsonl")
    {
        "memory": lambda: shop.erase(memory.id),
        "text": lambda: keep.erase_text("plumwhistle"),
        "workspace": shop.erase_workspace,
    }[how]()

    assert keep.import_files(old).skipped
    assert shop.record(SAID).added == 0
    shop.record([replace(message, session="resumed") for message in SAID])
    shop.record(chat("unseen", "We spoke of Plumwhistle."))
    assert holders(keep, "plumwhistle") == []

    with Keep.open(tmp_path / "second") as second:
        second.import_files(export(keep, tmp_path / "new.jsonl"))
        second.import_files(old)
        assert holders(second, "plumwhistle") == []

    shop.remember(FACT)
    shop.record([Message("1", "later", "user", "plumwhistle is public now")])
    assert {FACT, "plumwhistle is public now"} <= set(texts(shop.search("plumwhistle")))


def test_a_workspace_goes_with_its_global_memories(keep, shop, blog):
    shop.record(SAID)
    shop.tasks.new("Sell gooseberries")
    shop.remember("My cardiologist is Quillfeather.", scope="global")
    blog.remember("Posts go out on Monday.")
    blog.session("b").turn("1", "Who is my cardiologist?")
    blog.record([Message("2", "b", "assistant", "It is Quillfeather.")])
    assert shop.erase_workspace().fenced == ["b"]
    for word in ("plumwhistle", "gooseberries", "quillfeather", "wifi"):
        assert holders(keep, word) == []
    assert [w.id for w in keep.workspaces()] == [blog.id]
    assert texts(blog.memories()) == ["Posts go out on Monday."]
    assert shop.session("s1").turn("9", "hello again").stopped
    assert keep.problems() == []


def test_a_task_loses_an_erased_message_and_can_be_erased_itself(keep, shop):
    task = shop.tasks.new("Sell gooseberries")
    shop.tasks.bind(task.id, "s1")
    shop.session("s1").turn("1", "The supplier in Fife went bankrupt")
    [hit] = shop.search("supplier")
    shop.tasks.update(task.id, evidence=[hit.id])
    shop.erase(hit.id)
    assert (shop.tasks.get(task.id).evidence, holders(keep, "bankrupt")) == ((), [])
    shop.erase(task.id)
    assert (shop.session("s1").task(), holders(keep, "gooseberries")) == (None, [])


def test_a_speakers_name_can_be_erased(keep, shop):
    shop.record(chat("s1", ("Quillfeather", "The boiler is fixed")))
    keep.erase_text("quillfeather")
    assert (holders(keep, "quillfeather"), shop.search("Quillfeather")) == ([], [])
    assert shop.search("boiler")


def test_an_unknown_id_erases_nothing(shop):
    memory = shop.remember(FACT)
    with pytest.raises(NotFoundError):
        shop.erase(memory.id, "m_nothing")
    assert texts(shop.memories()) == [FACT]


def test_another_open_keep_stops_returning_it(keep, shop):
    shop.record(SAID)
    keep.reindex()
    with Keep.open(keep.home) as other:
        there = other.workspace(shop.path)
        assert there.search("plumwhistle")
        shop.erase(codename(shop).id)
        assert there.search("plumwhistle") == []


def test_a_reader_keeps_it_pending(keep, shop):
    shop.record(SAID)
    with Keep.open(keep.home, lock_timeout_s=0.05) as hasty:
        with keep.library.db.snapshot():
            assert hasty.erase_text("plumwhistle").pending
        assert not hasty.finish_erasing().pending
    assert holders(keep, "plumwhistle") == []


@pytest.mark.sqlite
def test_it_resumes_after_a_kill(keep, shop):
    shop.record(SAID)
    keep.reindex()
    script = "import sys, starkeep; starkeep.Keep.open(sys.argv[1]).erase_text('plumwhistle')"
    # The open snapshot holds the child between its commit and the end.
    command = [sys.executable, "-c", script, str(keep.home)]
    with keep.library.db.snapshot(), subprocess.Popen(command) as child:
        while "plumwhistle" in " ".join(texts(shop.memories())):
            assert child.poll() is None
        child.kill()
    assert holders(keep, "plumwhistle")
    Keep.open(keep.home).close()
    assert (holders(keep, "plumwhistle"), indexed(keep, "plumwhistle")) == ([], 0)


def test_a_text_with_half_a_character_is_erased_as_it_was_stored(keep, shop):
    shop.record([Message("1", "monday", "user", "The vault opens to plum\udcffwhistle today")])

    keep.erase_text("plum\udcffwhistle")

    assert "whistle" not in "".join(keep.export())


@pytest.mark.parametrize("spelt", ['the "plum\\whistle" deal', 'The\n"ＰＬＵＭ\\whistle"\tDeal'])
def test_a_phrase_is_found_in_any_spelling_and_in_any_part_of_a_memory(keep, shop, spelt):
    shop.record(chat("s1", f"we signed {spelt} today"))
    kept = [
        shop.remember("Lawyers bill by the hour", tags=[spelt]),
        shop.remember("The merger has a name", claims=[Claim("merger", "is called", spelt)]),
        shop.remember("Contracts are in the safe", title=f"About {spelt}"),
    ]
    # As after a sync, in which a memory's present state need be in no revision here.
    keep.library.db.run("DELETE FROM memory_revisions")
    keep.erase_text('the "plum\\whistle" deal')
    assert holders(keep, "whistle") == []
    assert {memory.id for memory in shop.memories()} == {memory.id for memory in kept}
