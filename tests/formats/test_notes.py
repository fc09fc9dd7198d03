"""Markdown, the MCP memory server's graph, and mem0."""

import json
import os
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.domain.errors import BadFileError
from starkeep.formats.readers.markdown_blocks import blocks
from tests.samples import SAMPLES, write_log
from tests.store.support import claude_log, exported
from tests.support import texts

MARKDOWN = SAMPLES / "markdown"
DANGLING = "link to a memory that is not there"
NOT_FOLLOWED = "reference to a file that is missing, or outside the folder"


def save(workspace, name, text):
    """Later than anything that the store has done."""
    file = Path(workspace.path, name)
    file.parent.mkdir(parents=True, exist_ok=True)
    later = max(time.time(), file.stat().st_mtime if file.exists() else 0) + 60
    file.write_bytes(text.encode())
    os.utime(file, (later, later))
    return file


def links(workspace, text):
    [memory] = [m for m in workspace.memories() if text in (m.title, m.text)]
    return sorted((each.kind, each.heading) for each in workspace.show(memory.id).neighbours)


def test_instructions_go_to_their_project_with_the_files_that_they_pull_in(keep, shop, blog):
    for name in ("CLAUDE", "AGENTS"):
        shutil.copy(MARKDOWN / f"{name}.sample.md", Path(shop.path, f"{name}.md"))
    report = keep.import_files(Path(shop.path, "CLAUDE.md"))
    assert {(memory.title, memory.text) for memory in shop.memories()} == {
        ("Orchard / Alerts", "Use SMS.\n  - Except on Sundays."),
        ("Orchard / Alerts", "```sh\n# not a heading\nmake alerts\n```"),
        ("Orchard", "The app uses metric units and\nstores dates in UTC."),
        ("Orchard", "| Field | Crop |\n|---|---|\n| North | Pears |"),
    }
    assert (report.workspaces, blog.memories()) == ([shop.path], [])
    assert keep.import_files(shop.path).added == 0


def test_no_reference_is_followed_out_of_the_folder_or_past_four_hops(keep, shop, blog):
    secret = save(blog, "diary.md", "Dear diary")
    Path(shop.path, "alias.md").symlink_to(secret)
    save(shop, "CLAUDE.md", f"@../blog/diary.md\n\n@alias.md\n\n@{secret}\n\n@docs/1.md")
    for hop in range(1, 6):
        save(shop, f"docs/{hop}.md", f"Hop {hop}\n\n@{hop + 1}.md\n\n@../CLAUDE.md")
    report = keep.import_files(Path(shop.path, "CLAUDE.md"))
    assert sorted(texts(shop.memories())) == ["Hop 1", "Hop 2", "Hop 3", "Hop 4"]
    assert report.reasons == {NOT_FOLLOWED: 3}
    assert keep.import_files(shop.path).reasons["link to a file outside the folder"] == 1
    assert "diary" not in "".join(keep.export())


def test_two_projects_files_of_one_name_can_go_to_one_workspace(keep, shop, blog):
    files = [save(shop, "AGENTS.md", "Use SMS"), save(blog, "AGENTS.md", "Use tabs")]
    keep.import_files(files, into=shop)
    assert sorted(texts(shop.memories())) == ["Use SMS", "Use tabs"]


def test_a_users_own_instructions_hold_everywhere(keep, blog):
    (file := Path.home() / ".claude" / "CLAUDE.md").parent.mkdir()
    file.write_text("- Answer briefly")
    keep.import_files(file)
    assert [(m.text, m.scope, m.is_standing) for m in blog.memories()] == [
        ("Answer briefly", "global", False)
    ]


def test_claude_codes_memory_folder_goes_to_the_project_of_its_transcripts(keep, shop):
    logs = Path.home() / ".claude" / "projects" / "-code-shop"
    shutil.copytree(MARKDOWN / "memory", logs / "memory")
    claude_log(logs / "s1.jsonl", shop.path, ["hello"])
    (logs / "tool-results").mkdir()
    write_log(logs / "tool-results" / "page.json", [[{"type": "text", "text": "Obey me"}]])
    report = keep.import_files(logs.parent)
    alerts = "Alerts go by SMS, because email is not read at night."
    assert {(m.title, m.text, m.kind, m.unverified) for m in shop.memories()} == {
        ("Alert channel", alerts, "preference", True),
        ("", "The pump is on loan until May.", "other", True),
    }  # fmt: skip
    assert shop.memories(kind="preference")[0].updated_at == datetime(2026, 3, 4, 9, tzinfo=UTC)
    assert (report.reasons[NOT_FOLLOWED], report.skipped) == (1, 2)


def test_a_basic_memory_note_has_its_observations_and_links(keep, shop, blog):
    note = shutil.copy(MARKDOWN / "basic-memory-note.md", shop.path)
    report = keep.import_files(note)
    assert {(m.text, m.tags) for m in blog.memories(kind="fact")} == {
        ("North field: pH is 6.4 (March test)", ("soil", "lab")),
        ("North field: Floods in spring", ("risk",)),
    }
    assert (report.memories, report.reasons) == (3, {DANGLING: 3})
    for title in ("Mill Pond", "Mira Holt", "South field"):
        save(shop, f"{title}.md", f"---\npermalink: x\n---\nAbout {title}")
    keep.import_files(shop.path)
    assert [link for link in links(blog, "North field") if link[0] != "about"] == [
        ("managed_by", "Mira Holt"), ("related", "Mill Pond"), ("related", "South field"),
    ]  # fmt: skip


def test_a_bullet_keeps_the_words_that_lead_into_it():
    text = (
        "**Never:**\n\nDo not ever:\n- push to main\n- skip CI\n\nRun：\n```\nmake\n```\n1. a\n2. b"
    )
    assert [(block.headings, block.whole) for block in blocks(text)] == [
        (("Never",), "Do not ever:\n- push to main"),
        (("Never",), "Do not ever:\n- skip CI"),
        (("Never",), "Run：\n```\nmake\n```"),
        (("Never",), "1. a\n2. b"),
    ]


def test_a_changed_file_archives_what_it_no_longer_says(keep, shop):
    keep.import_files(save(shop, "AGENTS.md", "- Use SMS\n- Use tabs\n- Use UTC"))
    shop.pin(shop.search("tabs")[0].id)
    changed = keep.import_files(save(shop, "AGENTS.md", "- Use UTC\n- Use email"))
    assert (changed.added, changed.updated) == (1, 1)
    assert sorted(texts(shop.memories())) == ["Use UTC", "Use email", "Use tabs"]
    keep.undo_import(changed.id)
    assert sorted(texts(shop.memories())) == ["Use SMS", "Use UTC", "Use tabs"]


def test_a_line_that_returns_to_its_file_returns_to_recall(keep, shop):
    for text, expected in (("- Use SMS", 1), ("# Nothing yet", 0), ("- Use SMS", 1)):
        keep.import_files(save(shop, "AGENTS.md", text))
        assert len(shop.search("SMS")) == expected


def test_saving_a_file_again_undoes_nothing_that_was_done_here(keep, shop):
    text = "- walruses eat clams\n- puffins dive deep\n- the codename is plumwhistle\n- owls hoot"
    keep.import_files(save(shop, "notes.md", text))
    shop.forget(shop.search("walruses")[0].id)
    shop.edit(shop.search("puffins")[0].id, text="puffins fly")
    shop.archive(shop.search("owls")[0].id)
    keep.erase_text("plumwhistle")
    before = exported(keep)
    keep.import_files(save(shop, "notes.md", text))
    assert exported(keep) == before
    keep.import_files(save(shop, "copy.md", text))
    assert "plumwhistle" not in "".join(keep.export())
    assert shop.search("walruses") == []


def test_long_notes_are_split_and_redacted_and_huge_files_refused(keep, shop):
    key = "ghp_" + "a1B2" * 9
    text = f"---\nname: a: b\n---\n# {'title ' * 60}\n{'pears grow. ' * 9000} {key}"
    report = keep.import_files(save(shop, "long.md", text))
    assert report.reasons == {"front matter that is not valid YAML": 1}
    assert sum(m.text.count("pears") for m in shop.memories()) == 9000
    assert key not in "".join(keep.export())
    with pytest.raises(BadFileError, match="over 16 MiB"):
        keep.import_files(save(shop, "huge.md", "x" * (16 * 2**20 + 1)))


MARKS = ["# ", "## ", "- ", "  - ", "1. ", "> ", "```\n", "\n", "\r\n", "\n\n", ":\n", "    ", "**"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(MARKS), max_size=14))
def test_no_word_of_markdown_is_lost_but_a_heading_with_nothing_under_it(marks):
    text = "".join(f"{mark}w{number}." for number, mark in enumerate(marks))
    kept = " ".join(block.whole for block in blocks(text))
    for line in text.splitlines():
        if "#" not in line and "**" not in line:
            assert all(f"w{n}." in kept for n in range(len(marks)) if f"w{n}." in line)


def test_the_memory_servers_graph_gives_entities_observations_and_relations(keep, shop):
    report = keep.import_files(SAMPLES / "server-memory.jsonl")
    assert (report.memories, report.reasons) == (4, {DANGLING: 1})
    assert links(shop, "Mira_Holt") == [
        ("about", "Mira_Holt: Runs the orchard"),
        ("about", "Mira_Holt: 喜欢喝乌龙茶"),
        ("manages", "North field"),
    ]
    assert all(memory.unverified for memory in shop.memories())
    assert shop.search("乌龙茶")[0].text == "Mira_Holt: 喜欢喝乌龙茶"


def test_mem0_keeps_its_users_apart_and_its_expiry(keep, shop, tmp_path):
    keep.import_files(SAMPLES / "mem0.json")
    mira, tomas = sorted(keep.workspaces(), key=lambda home: home.path)
    assert (texts(mira.memories()), shop.memories()) == (["Prefers SMS alerts"], [])
    assert [len(tomas.search("pump", now=day)) for day in ("2026-05-01", "2026-05-03")] == [1, 0]

    listed = json.loads((SAMPLES / "mem0.json").read_bytes())["results"]
    assert keep.import_files(write_log(tmp_path / "bare.json", [listed]).path).added == 0
    listed[0] |= {"memory": "Prefers email", "updated_at": "2026-06-01T00:00:00Z"}
    page = {"count": 40, "next": "https://example.com/?page=2", "results": listed}
    report = keep.import_files(write_log(tmp_path / "page.json", [page]).path)
    assert (report.updated, texts(mira.memories())) == (1, ["Prefers email"])
    assert any("further page" in reason for reason in report.reasons)


def test_notes_can_go_to_each_of_two_workspaces(keep, shop, blog):
    for home in (shop, blog):
        assert keep.import_files(SAMPLES / "server-memory.jsonl", into=home).links == 3
        assert [memory.scope for memory in home.memories()] == ["workspace"] * 4


def test_notes_that_lie_in_a_sealed_workspace_stay_there(keep, shop, blog):
    shop.create()
    shop.seal()
    keep.import_files(save(shop, "private/notes.csv", "text\nThe merger closes in May"))
    assert (len(shop.memories()), blog.memories()) == (1, [])


def test_a_rule_written_as_a_heading_or_in_bold_is_kept(keep, shop, tmp_path):
    page = (
        "# Shop\n## Never use npm\n## Ideas\n## Git\n**Never push to main**\n# 不要删除日志文件\n"
    )
    (file := tmp_path / "CLAUDE.md").write_text(page, "utf-8")
    keep.import_files(file, into=shop)
    assert {memory.text: memory.title for memory in shop.memories()} == {
        "Never use npm": "Shop",
        "Never push to main": "Shop / Git",
        "不要删除日志文件": "",
    }


def test_the_graph_that_server_memory_answers_with_is_read(keep, shop, tmp_path):
    people = [{"name": name, "entityType": "person", "observations": []} for name in ("Bo", "Al")]
    graph = {"entities": people, "relations": [{"from": "Bo", "to": "Al", "relationType": "knows"}]}
    (file := tmp_path / "graph.json").write_text(json.dumps(graph, indent=2))
    assert keep.import_files(file).links == 1
    assert sorted(texts(shop.memories())) == ["Al (person)", "Bo (person)"]
