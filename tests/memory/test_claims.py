from datetime import timedelta

from starkeep import Claim
from tests.support import NOW
from tests.tools.support import done, refused, say


def test_rival_claims_list_each_other_until_the_owner_settles_it(shop):
    session, ids = shop.session("a"), []
    for sentence, unit in (("账单金额的单位是分。", "cents"), ("报表里的金额按元显示。", "yuan")):
        say(session, sentence)
        ids.append(done(session, "save", quote=sentence, claim=["a", "money_unit", unit])["id"])
    hits = done(session, "search", query="金额")["hits"]
    assert {h["id"]: h["conflicts"] for h in hits} == {ids[0]: [ids[1]], ids[1]: [ids[0]]}
    assert len(shop.review.waiting().conflicts) == 1
    shop.review.resolve(ids[1], ids[0])
    assert [hit.id for hit in shop.search("金额")] == [ids[1]]
    assert not shop.review.waiting().conflicts


def test_a_claim_needs_the_persons_words(shop):
    assert refused(shop.session("a"), "save", text="x", claim=["a", "b", "c"]) == "invalid_evidence"


def test_claims_for_different_periods_do_not_conflict_and_expire(shop):
    week = NOW + timedelta(days=7)
    away = shop.remember("Working in Chengdu", claims=[Claim("me", "city", "成都", valid_to=week)])
    home = shop.remember("Back at home", claims=[Claim("me", "city", "北京", valid_from=week)])
    assert not home.conflicts
    assert [hit.id for hit in shop.search("Chengdu", now=NOW)] == [away.id]
    assert shop.search("Chengdu", now=week) == []
    assert [memory.id for memory in shop.review.waiting(now=week).expired] == [away.id]


def test_a_model_can_date_a_sentence_that_names_a_time(shop):
    session = shop.session("a")
    say(session, "我这周在成都出差。", NOW)
    done(session, "save", NOW, quote="我这周在成都出差", until="2026-10-20")
    assert shop.search("成都", now=NOW)
    assert shop.search("成都", now="2026-10-21") == []


def test_an_expiry_date_can_be_cleared(shop):
    memory = shop.remember("The freeze covers the ledger", valid_to="2026-01-01", now=NOW)
    assert shop.search("freeze", now=NOW) == []
    shop.edit(memory.id, valid_to="")
    assert [hit.id for hit in shop.search("freeze", now=NOW)] == [memory.id]
