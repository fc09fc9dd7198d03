import random

import pytest

from starkeep.domain.weights import Weights
from starkeep.recall import gate
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from tests.support import NOW, chat, texts

FACTS = {
    "why does the ledger webhook fire twice?": "The ledger webhook fires twice on gateway retries",
    "对账单为什么会重复生成？": "对账单重复生成是因为定时任务跑了两份",
}
FILLER = {
    True: "river mountain violin orchard lantern harbour meadow glacier saddle pepper".split(),
    False: "河流 山脉 提琴 果园 灯笼 港口 草地 冰川 马鞍 胡椒".split(),
}


def long_text(english, sentences=200):
    rng, glue, stop = random.Random(1), " " * english, ". " if english else "。"
    return [glue.join(rng.choices(FILLER[english], k=9)) + stop for _ in range(sentences)]


@pytest.mark.parametrize("place", [0, 100, 200])
@pytest.mark.parametrize("question", FACTS)
def test_a_question_is_found_wherever_it_stands(shop, question, place):
    shop.record(
        [message for n, fact in enumerate(FACTS.values()) for message in chat(f"{n}", fact)]
    )
    sentences = long_text(question.isascii())
    sentences.insert(place, f"{question} ")
    assert texts(shop.search("".join(sentences))) == [FACTS[question]]


def test_a_paste_that_the_store_knows_well_does_not_drown_the_question(shop):
    rng = random.Random(2)
    words = [first + second for first in FILLER[True] for second in FILLER[True]]
    pasted = [" ".join(rng.sample(words, 60)) for _ in range(20)]
    shop.record([message for n, line in enumerate(pasted) for message in chat(f"{n}", line)])
    note = shop.remember("The zephyr gateway listens on port 5433.")
    prompt = "\n".join(["Which port does the zephyr gateway listen on?", "~~~", *pasted, "~~~"])
    assert note.text in texts(shop.search(prompt))


def test_the_gate_also_reads_a_prompt_without_its_paste(shop):
    shop.remember("The zephyr gateway listens on port 5433.")
    asked = "Which port does the zephyr gateway listen on?"

    def evidence(prompt):
        search = Search.begin(shop.library, shop.reader(), prompt, NOW, Filters())
        names, table = gate.describe(search.candidates(1, Weights()), search.survey)
        wholes = table[names.index("part"), 0] == 0
        return table[names.index("rare_coverage"), 0, wholes].tolist()

    pasted = (first + second for first in FILLER[True] for second in FILLER[True])
    with_paste, without = evidence("\n".join([asked, "~~~", *pasted, "~~~"]))
    assert with_paste < without
    assert [without] == pytest.approx(evidence(asked))


def test_an_error_in_the_middle_of_a_pasted_log_is_found(shop):
    fact = "ERR_LEDGER_LOCKED means that the nightly close is still running"
    shop.record(chat("s", fact))
    lines = [f"INFO 12:00:00 {sentence}" for sentence in long_text(True)]
    lines.insert(120, "ERROR 12:00:01 ERR_LEDGER_LOCKED")
    assert texts(shop.search("what went wrong?\n" + "\n".join(lines))) == [fact]


@pytest.mark.parametrize("text", ["!" * 5000, "的" * 5000, "a " * 5000, "😀" * 5000, "x" * 50_000])
def test_a_long_prompt_with_no_words_finds_nothing(shop, text):
    shop.record(chat("s", "Refunds are stored in cents"))
    assert shop.search(text) == []
