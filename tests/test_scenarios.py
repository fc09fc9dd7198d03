"""What a model, or the owner, is told in whole situations."""

import subprocess
import sys
from datetime import timedelta

import pytest

from tests.support import NOW, chat


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("以后都用 pnpm", "以后都用 yarn"),
        ("Always reply in Chinese", "From now on reply in English"),
        ("Always run the linter on generated code", "Never run the linter on generated code"),
        ("Always use tabs for indentation", "From now on always use spaces for indentation"),
    ],
)
def test_of_two_opposed_rules_the_earlier_is_marked(shop, earlier, later):
    shop.record(chat("monday", earlier, start=NOW - timedelta(days=30)))
    shop.record(chat("tuesday", later, start=NOW - timedelta(days=29)))

    lines = shop.preview("hello", now=NOW).text.splitlines()

    assert "since changed" in lines[lines.index(f"> {earlier}") - 1]
    assert "since changed" not in lines[lines.index(f"> {later}") - 1]


@pytest.mark.parametrize(
    "rules",
    [
        ("Always use tabs for Makefiles", "Always use spaces for Python"),
        ("Always run the linter on new code", "Never run the linter on generated code"),
        ("以后都用 pnpm", "以后都用 pytest"),
    ],
)
def test_rules_that_can_both_hold_are_not_marked(shop, rules):
    shop.record(chat("monday", *rules, start=NOW - timedelta(days=30)))

    text = shop.preview("hello", now=NOW).text

    assert all(rule in text for rule in rules)
    assert "since changed" not in text


@pytest.mark.parametrize("opening", ["", "Remember that "])
def test_the_session_that_said_a_forgotten_thing_is_told_which_once(shop, opening):
    session = shop.session("monday")
    session.turn("1", "hello there", NOW)
    session.turn("2", f"{opening}the vendor contact is Dana Whitfield", NOW)
    shop.forget(shop.search("vendor contact")[0].id)

    told = session.turn("3", "explain quicksort", NOW).text

    assert "Withdrawn" in told
    assert "message 2 of this chat" in told
    assert "Whitfield" not in told
    assert session.turn("4", "explain mergesort", NOW).text == ""


def test_an_expired_fact_leaves_the_progress_that_repeats_it(shop):
    session = shop.session("monday")
    session.turn("1", "Ship the release", NOW)
    session.call("task", {"action": "start", "title": "Ship", "goal": "Ship the release"}, NOW)
    session.call("save", {"text": "The freeze code is heron42", "until": "2026-10-18"}, NOW)
    session.call("task_update", {"next_action": "Enter the freeze code heron42"}, NOW)
    later = NOW + timedelta(days=6)

    assert "heron42" in shop.preview("continue", now=NOW).text
    assert "heron42" not in shop.preview("continue", now=later).text
    assert "heron42" not in str(session.call("task", {}, later))


def test_an_erase_preview_shows_the_line_of_a_task_that_matched(keep, shop):
    shop.tasks.new("Close the deal", next_action="Then wait. " * 20 + "Ring plumwhistle's lawyer")

    [record] = keep.erase_text("plumwhistle", preview=True).records

    assert "Ring plumwhistle's lawyer" in record.excerpt


def test_an_unknown_criterion_is_refused_before_the_owner_is_asked(shop):
    task = shop.tasks.new("Export", acceptance=["Totals match"])
    command = [sys.executable, "-m", "starkeep", "task", "accept", task.id, "speed"]

    ended = subprocess.run(
        command, cwd=shop.path, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )

    assert ended.returncode
    assert b"has no criterion" in ended.stderr
