"""What would matter weeks later is told from routine talk."""

import random

import pytest

from benchmarks import fit_remarks
from starkeep.text.lasting import LASTING_PATH, STEPS, lasting
from starkeep.text.manner import manner_of
from starkeep.text.terms import analyse, run_id, stem, word_id
from starkeep.text.usual import USUAL_PATH, unusualness


def odds(text, by_assistant=False):
    manner = manner_of(text, by_assistant=by_assistant)
    return lasting(text, analyse(text), manner, by_assistant=by_assistant) / STEPS


@pytest.mark.parametrize(
    ("text", "by_assistant", "lasts"),
    [
        ("Sessions must never be kept in the URL", False, True),
        ("refunds over 500 go to Dana, finance's call", False, True),
        ("The lock is per process, so every job has to take it in Redis.", True, True),
        ("密钥一律不能进仓库", False, True),
        ("密鑰必須輪換", False, True),
        ("财务那边按自然月结算，25 号截止", False, True),
        ("please add a footer", False, False),
        ("the footer is not showing on the settings page", False, False),
        ("Added it, so the footer shows", True, False),
        ("帮我加个页脚", False, False),
        ("变量名拼错了，已修，测试通过。", True, False),
    ],
)
def test_rules_and_lessons_last_and_orders_and_reports_do_not(text, by_assistant, lasts):
    assert (odds(text, by_assistant) > 0) is lasts


def test_any_text_gets_bounded_odds():
    rng = random.Random(0)
    pieces = ["", " ", "\n", "must ", "never ", "必须", "一律", "😀", "’", "9", "é", "```"]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=rng.choice([0, 1, 5, 200])))
        assert abs(odds(text, rng.random() < 0.5)) <= 6


def test_a_word_of_every_coding_chat_is_less_unusual_than_a_subject():
    assert unusualness(word_id(stem("test"))) < 0.2 < 0.7 < unusualness(word_id(stem("embargo")))
    assert unusualness(run_id("接口")) < 0.2 < 0.7 < unusualness(run_id("布草"))


def test_the_shipped_tables_are_those_of_the_remarks():
    remarks = fit_remarks.remarks()
    assert USUAL_PATH.read_bytes() == fit_remarks.usual_table(remarks)
    # Where the optimiser stops differs a little between machines.
    tables = (LASTING_PATH.read_bytes(), fit_remarks.lasting_table(remarks))
    shipped, fitted = (memoryview(table).cast("b") for table in tables)
    assert max(abs(one - other) for one, other in zip(shipped, fitted, strict=True)) <= 2
