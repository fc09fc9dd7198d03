import json
import shutil
from datetime import timedelta

import pytest

from starkeep import Keep, Message
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.sync import sending
from tests.samples import SAMPLES
from tests.store.support import chatter, claude_log, exported
from tests.support import NOW, chat, texts
from tests.sync.machines import assert_same, deliver, holders, settle


def clone_of(project, url):
    (project / ".git").mkdir(parents=True)
    (project / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    (project / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {url}\n')
    return project


def test_messages_memories_links_and_tasks_travel_with_their_history(desk, laptop):
    desk.shop.record(chat("monday", "Remember that walruses eat clams", ("tool", "12 passed")))
    desk.shop.session("monday").describe(host="codex", branch="main", files=["a.py"])
    frost = desk.shop.remember("Frost alert at 2 C", tags=["天气"], pin=True)
    desk.shop.edit(frost.id, text="Frost alert at 1 C")
    desk.shop.link(frost.id, desk.shop.remember("回答用中文", scope="global").id, kind="causes")
    task = desk.shop.tasks.new(
        "Ship refunds", constraints=["Never round"], acceptance=["CI passes"]
    )
    desk.shop.tasks.accept(task.id, note="Seen on staging")
    settle(desk, laptop)
    assert_same(desk, laptop)
    shown = laptop.shop.show(frost.id)
    assert [r.memory.text for r in shown.history] == ["Frost alert at 2 C", "Frost alert at 1 C"]
    assert "causes" in [neighbour.kind for neighbour in shown.neighbours]
    [hit] = laptop.shop.search("walruses")
    assert laptop.shop.show(hit.id).evidence[0].message_id == "monday-1"
    [note] = laptop.shop.tasks.get(task.id).accepted
    assert "Seen on staging" in laptop.shop.show(note.message).text
    assert [(s.host, s.files) for s in laptop.shop.recent()] == [("codex", ("a.py",))]


def test_each_machine_writes_only_its_own_files_and_only_when_it_has_news(desk, laptop, folder):
    desk.shop.record(chatter(50))
    settle(desk, laptop)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*.jsonl")}
    assert set(before) == set(desk.own_files())
    laptop.shop.remember("Otters float")
    assert laptop.sync().sent == 1
    settle(desk, laptop)
    after = {path: path.stat().st_mtime_ns for path in folder.rglob("*.jsonl")}
    assert after.items() > before.items()
    assert list(after.keys() - before.keys()) == laptop.own_files()


def test_a_sync_with_little_new_reads_little(desk, laptop, monkeypatch):
    def rows_read(count):
        for n in range(count // 10):
            desk.shop.remember(f"crate{count}x{n}")
        desk.shop.record(chatter(count, f"bulk{count}"))
        settle(desk, laptop)
        desk.shop.record(chat(f"s{count}", "One more thing"))
        read, rows = [], type(desk.keep.library.db).rows
        with monkeypatch.context() as patch:
            spy = lambda *given: read.extend(found := rows(*given)) or found  # noqa: E731
            patch.setattr(type(desk.keep.library.db), "rows", spy)
            assert (desk.sync().sent, laptop.sync().received) == (2, 2)
        return len(read)

    assert rows_read(1000) < rows_read(20) + 50


def test_a_file_is_an_export(desk, laptop, keep):
    desk.shop.record(chat("monday", "Remember that walruses eat clams"))
    desk.shop.tasks.new("Ship refunds")
    desk.sync()
    desk.shop.erase(desk.shop.remember("Otters float on the tide").id)
    desk.sync()
    report = keep.import_files(desk.own_files())
    assert (report.messages, report.memories, report.tasks) == (1, 1, 1)


def test_clones_of_one_repository_meet_though_neither_saw_the_other(machine, tmp_path):
    pair = [machine(name, joined=False, folder=tmp_path / f"{name}-folder") for name in "ab"]
    for each, url in zip(pair, ("git@example.com:me/shop.git", "https://example.com/me/shop")):  # noqa: B905
        each.shop = each.keep.workspace(clone_of(each.root / f"clone-{each.root.name}", url))
        each.shop.remember(f"Saved on {each.root.name}")
        each.shared.add(each.shop)
        each.sync()
    deliver(*pair), deliver(*reversed(pair))
    settle(*pair)
    assert pair[0].current() == pair[1].current() == ["Saved on a", "Saved on b"]


def test_a_folders_name_joins_nothing(desk, machine):
    desk.shop.remember("Otters float")
    desk.sync()
    other = machine("other", joined=False)
    with pytest.raises(InvalidInputError, match="--join"):
        other.shared.add(other.shop, apart=False)
    other.shared.add(other.shop)
    assert [offer.name for offer in other.sync().offered] == ["shop"]
    assert other.current() == []


def test_only_chosen_workspaces_leave_and_never_a_sealed_one(desk, machine, folder):
    secret, other = (desk.keep.workspace(desk.root / name) for name in ("secret", "other"))
    secret.remember("Plumwhistle is the codename")
    secret.seal()
    own = desk.shop.remember("Otters float")
    desk.shop.link(own.id, other.remember("Quokkas smile", scope="global").id)
    task = other.tasks.new("Quokkas first")
    other.tasks.update(task.id, title="Ship refunds")
    other.tasks.move(task.id, desk.shop)
    desk.sync()
    assert holders(folder, "ship refunds")
    assert holders(folder, "quokkas") == holders(folder, desk.shop.id) == []
    with pytest.raises(InvalidInputError, match="sealed"):
        desk.shared.add(secret)
    desk.shared.add_all()
    desk.sync()
    assert holders(folder, "plumwhistle") == holders(folder, "secret") == []
    new = machine("new", joined=False)
    new.shared.add_all()
    new.sync()
    assert sorted(each.stored().name for each in new.keep.workspaces()) == ["other", "shop"]
    assert new.keep.stats().links == 1


def test_sealing_takes_the_files_back_and_lets_nothing_in(desk, laptop):
    desk.shop.remember("Otters float")
    settle(desk, laptop)
    desk.shop.seal()
    desk.shop.remember("Plumwhistle is the codename")
    laptop.shop.remember("Quokkas smile")
    assert desk.sync().withheld == [desk.shop.path]
    settle(desk, laptop)
    assert desk.own_files() == []
    assert laptop.current() == ["Otters float", "Quokkas smile"]
    assert "Quokkas smile" not in desk.current()
    desk.shop.seal(False)
    settle(desk, laptop)
    assert_same(desk, laptop)


def test_late_and_partial_files_wait_and_keep_a_conversation_in_order(desk, machine, tmp_path):
    shutil.copytree(desk.folder, tmp_path / "slow")
    slow = machine("slow-machine", folder=tmp_path / "slow")
    for message in chat("monday", "first", "second", "third"):
        desk.shop.record([message])
        desk.sync()
    first, *later = sorted(desk.own_files())[1:]
    there = slow.folder / first.parent.relative_to(desk.folder)
    for path in later:
        (there / path.name).write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (len(slow.sync().waiting), slow.shop.stats().messages) == (2, 0)
    (there / first.name).write_bytes(first.read_bytes()[:-20])
    assert (len(slow.sync().waiting), slow.shop.stats().messages) == (3, 0)
    shutil.copy(first, there)
    assert slow.sync().waiting == []
    said = [r["text"] for r in exported(slow.keep) if r["type"] == "message"]
    assert said == ["first", "second", "third"]


@pytest.mark.parametrize("is_noticed", [True, False])
def test_a_copied_home_is_a_second_machine(desk, machine, tmp_path, monkeypatch, is_noticed):
    if not is_noticed:
        monkeypatch.setattr("starkeep.sync.choosing._home_print", lambda _: "an image of one disk")
        monkeypatch.setattr(sending, "SMALL_FILES", 3)
    memory = desk.shop.remember("Frost alert at 2 C")
    desk.sync()
    desk.shop.remember("Saved before the copy")
    (tmp_path / "copy" / "home").mkdir(parents=True)
    desk.keep.library.db.copy_to(tmp_path / "copy" / "home" / "starkeep.sqlite3")
    copy = machine("copy", joined=False)
    copy.shop = copy.keep.workspace_by_id(desk.shop.id)
    for number in range(4):
        for each in (desk, copy):
            each.shop.remember(f"{each.root.name}{number}")
            each.shop.edit(memory.id, weight=number / 10)
            each.sync()
    settle(desk, copy)
    assert len(copy.current()) == 10
    assert set(desk.own_files()).isdisjoint(copy.own_files()) == is_noticed
    assert_same(desk, copy, machine("third"))


def test_a_later_edit_wins_whatever_the_clocks_say(desk, laptop):
    memory = desk.shop.remember("Frost alert at 2 C", now=NOW + timedelta(days=3000))
    settle(desk, laptop)
    laptop.shop.edit(memory.id, text="Frost alert at 1 C", now=NOW - timedelta(days=3000))
    settle(desk, laptop)
    assert desk.current() == ["Frost alert at 1 C"]
    assert desk.shop.review.waiting().conflicts == []


def test_one_log_read_on_two_machines_is_stored_once(desk, laptop):
    for each in (desk, laptop):
        turns = ["Remember that walruses eat clams", "penguins waddle"]
        each.keep.import_files(claude_log(each.root / "log.jsonl", each.project, turns))
    settle(desk, laptop)
    assert_same(desk, laptop)
    assert (laptop.shop.stats().messages, laptop.current()) == (2, ["walruses eat clams"])


def test_two_messages_under_one_id_both_stay(desk, laptop, machine):
    desk.shop.record(chat("monday", "penguins waddle"))
    laptop.shop.record(chat("monday", "penguins dive"))
    settle(desk, laptop)
    assert sorted(texts(desk.shop.search("penguins"))) == ["penguins dive", "penguins waddle"]
    assert_same(desk, laptop, machine("new"))


def test_what_was_said_while_this_machine_was_off_stays_out(desk, laptop):
    laptop.shop.switch(on=False, now=NOW)
    laptop.shop.switch(on=True, now=NOW + timedelta(hours=1))
    desk.shop.record(chat("monday", "Remember that walruses eat clams"))
    desk.shop.record([Message("1", "later", "user", "penguins waddle", NOW + timedelta(days=1))])
    desk.sync()
    report = laptop.sync()
    assert (report.skipped.total(), report.waiting) == (2, [])
    settle(desk, laptop)
    assert holders(laptop.root, "walruses") == []
    assert laptop.shop.search("penguins")


def test_lost_files_are_written_again_by_their_machine_or_its_heirs(desk, laptop, machine):
    desk.shop.record(chat("monday", "Remember that walruses eat clams"))
    settle(desk, laptop)
    first, second = sorted(desk.own_files())
    first.unlink()
    second.write_bytes(b"damaged")
    desk.sync()
    assert_same(desk, machine("second"))
    shutil.rmtree(first.parent)
    laptop.sync()
    assert_same(laptop, machine("third"))


def test_many_small_syncs_leave_few_files(desk, laptop, monkeypatch):
    monkeypatch.setattr(sending, "SMALL_FILES", 4)
    for number in range(12):
        desk.shop.remember(f"crate{number}")
        desk.sync()
    assert len(desk.own_files()) < 4
    assert laptop.sync().received >= 12
    assert_same(desk, laptop)


def test_a_bad_file_is_named_and_holds_up_no_other_machine(desk, laptop):
    from starkeep.sync.folder import ShareFolder, share_ids

    desk.shop.remember("Otters float")
    desk.sync()
    lines = sorted(desk.own_files())[-1].read_text("utf-8").splitlines(keepends=True)
    place = ShareFolder(desk.folder, *share_ids(desk.folder))
    for number, edit in enumerate(({"weight": 7}, {"sync": {}}, {"id": "m_other"}, {"type": 3})):
        line = json.dumps(json.loads(lines[2]) | edit) + "\n"
        place.write(f"odd-0000000{number}", 1, 1, [*lines[:2], line, *lines[3:]])
    place.write("newer-00000000", 1, 1, [lines[0].replace('"version": 1', '"version": 2')])
    problems = laptop.shared.sync().problems
    assert len(problems) == 5
    assert any("Upgrade" in problem for problem in problems)
    assert laptop.current() == ["Otters float"]


def test_a_folder_that_is_not_there_is_refused_and_one_that_moved_is_followed(desk, tmp_path):
    desk.folder.rename(tmp_path / "moved")
    with pytest.raises(BadFileError, match="no folder"):
        desk.sync()
    desk.folder = tmp_path / "moved"
    desk.shop.remember("Otters float")
    assert desk.sync().sent == 1
    with Keep.open(tmp_path / "empty") as empty, pytest.raises(InvalidInputError, match="chosen"):
        empty.sync_folder(desk.folder).sync()


def test_a_store_restored_from_a_backup_gets_its_own_later_work_back(
    desk, laptop, machine, tmp_path
):
    secret = desk.shop.remember("The acquisition codename is plumwhistle")
    desk.sync()
    backup = desk.keep.backup(tmp_path / "old.sqlite3")
    desk.shop.remember("Otters float")
    desk.shop.erase(secret.id)
    settle(desk, laptop)
    desk.keep.close()
    Keep.restore(backup, home=desk.keep.home)
    backup.unlink()
    again = machine("desk", joined=False)
    again.shop.remember("Quokkas smile")
    settle(again, laptop)
    assert again.current() == ["Otters float", "Quokkas smile"]
    assert holders(tmp_path, "plumwhistle") == []
    assert_same(again, laptop, machine("new"))


def test_memories_of_no_workspace_go_with_all_and_a_moved_task_follows(desk, laptop):
    desk.keep.import_files(SAMPLES / "nebula-graph.json")
    blog = desk.keep.workspace(desk.root / "blog")
    blog.create()
    task = desk.shop.tasks.new("Ship refunds")
    for each in (desk, laptop):
        each.shared.add_all()
        each.sync()
    desk.shop.tasks.move(task.id, blog)
    settle(desk, laptop)
    assert_same(desk, laptop)
    assert laptop.keep.stats().links == desk.keep.stats().links > 0
    assert [t.id for t in laptop.keep.workspace(blog.path).tasks.list()] == [task.id]
