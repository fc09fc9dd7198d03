import pytest

from tests.samples.nebula import with_graph
from tests.support import NOW, chat


def test_a_hit_names_its_words_field_place_and_links(keep, shop):
    hit = with_graph(keep, shop).search("桌面端插件", now=NOW)[0]
    assert hit.id == "m_deci01"
    assert [(match.word, match.field) for match in hit.why.matched] == [("桌面端插件", "title")]
    assert hit.belongs_to == "记忆 · 决定"
    assert len(hit.links) == 2


@pytest.mark.parametrize(
    "query",
    [
        "备份",
        "database port",
        "queue",
        "RabbitMQ",
        "exporter retries",
        "猫",
        "yesterday",
        "",
        "插件",
    ],
)
def test_every_hit_has_a_reason_and_shares_that_sum_to_its_score(keep, shop, query):
    with_graph(keep, shop).record(
        chat(
            "a",
            "Use RabbitMQ for the queue",
            ("assistant", "Done."),
            "switch to NATS",
            "how many retries does the exporter make?",
            ("assistant", "It makes five."),
            "That's wrong, it's three",
            "Remember, the staging database port is now 6432",
        )
    )
    hits = shop.search(query, now=NOW.replace(day=16))
    assert hits
    for hit in hits + shop.preview(query, now=NOW).hits:
        assert hit.why.summary
        assert sum(hit.why.shares.values()) == pytest.approx(hit.score, abs=1e-5)


def test_a_later_word_says_why_it_is_there(shop):
    shop.record(chat("a", "Use RabbitMQ for the queue", "switch to NATS"))
    latest, earlier = shop.search("queue", now=NOW)
    assert "latest word" in latest.why.summary
    assert "earlier" in earlier.why.summary
    assert earlier.later == latest.id
