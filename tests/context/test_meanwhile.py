"""What other sessions do between a turn's search and its receipt."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from starkeep.context import serving
from starkeep.memory import recording
from tests.hosts.hook_support import Claude

PORT, ASKED = "The staging port is 5433", "which port does staging use?"


@pytest.fixture
def meanwhile(keep, monkeypatch):
    """Runs one job after each search. Returns, for each search, whether it held the lock."""

    def arrange(*jobs):
        assemble, waiting, locked = serving.assemble, list(jobs), []

        def interrupted(turn, prompt):
            draft = assemble(turn, prompt)
            locked.append(turn.db.in_transaction)
            if waiting:
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(waiting.pop(0)).result()
            return draft

        monkeypatch.setattr(serving, "assemble", interrupted)
        return locked

    return arrange


def test_others_saving_costs_no_second_search_and_is_told_next_turn(shop, blog, meanwhile):
    def saving():
        shop.remember("Never deploy on Fridays", pin=True)
        shop.tasks.bind(shop.tasks.new("Refunds").id, "other")
        shop.session("other").compact()
        blog.remember("Posts go out on Mondays")

    shop.remember(PORT)
    session, locked = shop.session("monday"), meanwhile(saving)
    assert "5433" in session.turn("m1", ASKED).text
    assert locked == [False]
    assert "Fridays" in session.turn("m2", "thanks").text


@pytest.mark.parametrize("way", ["forget", "erase", "edit", "seal"])
def test_what_is_taken_back_is_not_given_and_no_one_waits(shop, blog, meanwhile, way):
    memory = blog.remember(PORT, scope="global")
    job = {
        "forget": lambda: blog.forget(memory.id),
        "erase": lambda: blog.erase(memory.id),
        "edit": lambda: blog.edit(memory.id, text="The staging port is 6432"),
        "seal": shop.seal,
    }[way]
    locked = meanwhile(job)
    assert "5433" not in shop.session("monday").turn("m1", ASKED).text
    assert set(locked) == {False}


def test_a_change_to_its_own_task_is_given_at_once(shop, meanwhile):
    task = shop.tasks.new("Refunds")
    shop.tasks.bind(task.id, "monday")
    meanwhile(lambda: shop.tasks.update(task.id, next_action="Round the cents"))
    assert "Round the cents" in shop.session("monday").turn("m1", ASKED).text


def test_a_turn_that_keeps_being_upset_ends_under_the_lock(shop, meanwhile):
    memory = shop.remember(PORT)
    locked = meanwhile(
        lambda: shop.edit(memory.id, text="The staging port is 6432"),
        lambda: shop.edit(memory.id, text="The staging port is 7432"),
    )
    assert "7432" in shop.session("monday").turn("m1", ASKED).text
    assert locked == [False, False, True]


def test_a_hook_heeds_a_seal_made_after_it_found_its_workspace(shop, blog, monkeypatch):
    blog.remember(PORT, scope="global")
    shop.create()
    serve = serving.serve

    def sealed_first(*arguments, **options):
        monkeypatch.setattr(serving, "serve", serve)
        shop.seal()
        return serve(*arguments, **options)

    monkeypatch.setattr(serving, "serve", sealed_first)
    assert "5433" not in Claude(shop).prompt(ASKED)


def test_a_hook_analyses_what_was_said_before_it_takes_the_lock(shop, monkeypatch):
    prepare, analysed = recording.prepare, []

    def writing_meanwhile(message, now):
        with closing(shop.library.db.hasty()) as other, other.writing():
            analysed.append(message.speaker)
        return prepare(message, now)

    monkeypatch.setattr(recording, "prepare", writing_meanwhile)
    claude = Claude(shop)
    claude.prompt(ASKED)
    claude.tool("Bash", {"command": "make"}, {"stdout": "2 failed"})
    claude.stop("It is 5433.")
    assert analysed == ["user", "tool", "assistant"]
