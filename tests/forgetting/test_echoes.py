import json
from datetime import datetime, timedelta

import pytest

from tests.support import chat
from tests.tools.support import done, hear, message_id, say

ENGLISH = {
    "fact": "The staging database port is 5433",
    "new": "The staging database port is 6432",
    "question": "Which port does the staging database use?",
    "reply": "The staging database listens on port 5433. Tomatoes ripen in August.",
    "rest": "Tomatoes",
}
CHINESE = {
    "fact": "测试环境的数据库端口是 5433",
    "new": "测试环境的数据库端口是 6432",
    "question": "测试环境的数据库端口是多少？",
    "reply": "测试环境数据库用的端口是 5433。西红柿八月成熟。",
    "rest": "西红柿",
}


def ago(**period):
    return datetime.now().astimezone() - timedelta(**period)


def roads(shop, words, reply_id, task_id, name):
    reader, heir = shop.session(f"reader {name}"), shop.session(f"heir {name}")
    shop.tasks.bind(task_id, heir.name)
    results = {
        "search": [done(reader, "search", query=words[q])["hits"] for q in ("question", "rest")],
        "read": done(reader, "read", id=reply_id)["text"],
        "transcript": done(reader, "transcript", session="echoing")["latest_first"],
        "handoff": heir.context().text,
        "left off": shop.preview("continue").text,
    }
    return {road: json.dumps(result, ensure_ascii=False) for road, result in results.items()}


@pytest.mark.parametrize("words", [ENGLISH, CHINESE], ids=["English", "Chinese"])
@pytest.mark.parametrize("how", ["forgotten", "corrected", "edited", "expired", "narrowed"])
def test_an_echo_goes_with_its_fact_and_the_rest_of_the_reply_stays(shop, words, how):
    memory, session = shop.remember(words["fact"], now=ago(hours=3)), shop.session("echoing")
    task = shop.tasks.new("Chores")
    shop.tasks.bind(task.id, "echoing")
    assert say(session, words["question"], ago(hours=2)).hits
    hear(session, "assistant", words["reply"], ago(hours=2))
    reply = message_id(session, "5433")
    if how == "forgotten":
        shop.forget(memory.id)
    elif how == "corrected":
        shop.remember(words["new"], replaces=memory.id)
    elif how == "edited":
        shop.edit(memory.id, text=words["new"])
    elif how == "expired":
        shop.edit(memory.id, valid_to=ago(hours=1))
    else:
        shop.edit(memory.id, scope="session", targets=["echoing"])
    for road, shown in roads(shop, words, reply, task.id, "after").items():
        assert "port 5433" not in shown, road
        assert "是 5433" not in shown, road
        assert words["rest"] in shown, road


def test_an_echo_returns_when_its_fact_is_extended_or_restored(shop):
    memory = shop.remember(ENGLISH["fact"], valid_to=ago(hours=1), now=ago(hours=3))
    session, reader = shop.session("echoing"), shop.session("reader")
    assert say(session, ENGLISH["question"], ago(hours=2)).hits
    hear(session, "assistant", ENGLISH["reply"], ago(hours=2))
    reply = message_id(session, "Tomatoes")
    assert "port 5433" not in done(reader, "read", id=reply)["text"]
    shop.edit(memory.id, valid_to=ago(hours=-1))
    assert "port 5433" in done(reader, "read", id=reply)["text"]
    shop.forget(memory.id)
    shop.unforget(memory.id)
    assert "port 5433" in done(reader, "read", id=reply)["text"]


@pytest.mark.parametrize("expires", [False, True])
def test_the_list_of_sessions_does_not_bring_a_fact_back(shop, expires):
    request = "Remember: the staging port is 5433. Then water the tomatoes."
    said = chat("s", request, ("assistant", "Noted, port 5433."), start=ago(hours=2))
    shop.record(said)
    [memory] = shop.memories()
    shop.edit(memory.id, valid_to=ago(hours=1)) if expires else shop.forget(memory.id)
    [summary] = shop.recent()
    assert "5433" not in summary.first_request
    assert "tomatoes" in summary.first_request
    assert shop.search("port 5433") == []


def test_restoring_a_narrow_memory_does_not_publish_its_echo(shop):
    memory = shop.remember(ENGLISH["fact"], scope="session", targets=["echoing"])
    session = shop.session("echoing")
    assert say(session, ENGLISH["question"]).hits
    hear(session, "assistant", ENGLISH["reply"])
    shop.archive(memory.id)
    shop.unforget(memory.id)
    assert not any("5433" in hit.text for hit in shop.search("staging port", session="other"))


@pytest.mark.parametrize(
    ("question", "claim", "correction", "wrong"),
    [
        (
            "What is the invoice API rate limit?",
            "The invoice API rate limit is 500 requests per minute.",
            objection,
            "500",
        )
        for objection in ("No, that's wrong. The invoice API rate limit is 60.", "No, it's 60.")
    ]
    + [
        (
            "发票接口的限流是多少？",
            "发票接口的限流是每分钟 500 次。",
            "不对，是每分钟 60 次。",
            "500",
        )
    ],
)
@pytest.mark.parametrize("corrected_in", [0, 1, 2])
def test_one_correction_outranks_a_claim_repeated_in_three_sessions(
    shop, question, claim, correction, wrong, corrected_in
):
    for day in range(3):
        turns = [question, ("assistant", claim), *[correction] * (day == corrected_in)]
        shop.record(chat(f"day {day}", *turns, start=ago(days=5 - day)))
    found = [shop.search(question, limit) for limit in (1, 2, 10)]
    for hits in (*found, shop.session("new").context(question).hits):
        stating = [hit for hit in hits if hit.text != question]
        assert not stating or stating[0].text == correction
        assert all(hit.earlier for hit in stating if wrong in hit.text)
    assert correction in [hit.text for hit in hits]
