"""The real-job benchmark's labels hold together, and its scorer can fail."""

from collections import Counter

import pytest

from benchmarks import job_run
from benchmarks.job_data import REQUEST_KINDS, projects, read_project
from benchmarks.job_run import Given, Result, figures
from benchmarks.job_stores import stores
from starkeep import Keep

each_project = pytest.mark.parametrize("project", projects(), ids=lambda project: project.name)

SMALL = """language: en
# 2026-01-01
U ~port: the staging port is «5433»
U: lunch was good
# 2026-01-09
U port: the staging port is now «6432»
A port: Updated.
M tabs: Makefiles are indented with «tabs»
names port: connect to the staging port
across port: 连一下预发端口
none: draw a logo
"""


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "tune" / "small.txt"
    path.parent.mkdir()
    path.write_text(SMALL, encoding="utf-8")
    return read_project(path)


def result(project, request, *numbers, text=None):
    hits = [project.entries[number] for number in numbers]
    text = "\n".join(entry.text for entry in hits) if text is None else text
    return Result(project, 10, project.requests[request], Given(text, [[hit] for hit in hits]))


@each_project
def test_every_fact_is_stated_and_asked_for_and_changes_come_last(project):
    facts = {entry.fact for entry in project.entries} - {""}
    assert {request.needed for request in project.requests} - {""} == facts
    assert {fact for request in project.requests for fact in request.relevant} <= facts
    assert {request.kind for request in project.requests} == set(REQUEST_KINDS)
    assert sum(bool(project.keys(fact, outdated=True)) for fact in facts) >= 3
    assert project.entries == sorted(project.entries, key=lambda entry: entry.time)
    for fact in facts:
        ages = [entry.outdated for entry in project.entries if entry.fact == fact]
        assert project.keys(fact), fact
        assert ages == sorted(ages, reverse=True), fact
        assert ages[0] == bool(project.keys(fact, outdated=True)), fact


@each_project
def test_a_facts_words_stand_nowhere_else_even_in_the_padding(project):
    [store] = stores(project, 1_000)
    assert len(store.entries) == 1_000
    assert len({entry.text for entry in store.entries}) > 700
    for stated in (entry for entry in project.entries if entry.key):
        holders = {(e.fact, e.outdated) for e in store.entries if stated.key in e.text}
        # A change may name the value that it gives up.
        assert holders <= {(stated.fact, False), (stated.fact, stated.outdated)}, stated.key


@each_project
def test_the_smallest_stores_hold_what_their_requests_need(project):
    small_stores = list(stores(project, 10))
    assert Counter(r for store in small_stores for r in store.requests) == Counter(project.requests)
    for entries, requests in small_stores:
        needed = {request.needed for request in requests} - {""}
        assert len(entries) == 10
        assert {entry for entry in project.entries if entry.fact in needed} <= set(entries)


def test_stores_are_the_same_on_every_run():
    project = projects(["tune"])[0]
    assert list(stores(project, 100)) == list(stores(project, 100))


@pytest.mark.parametrize(
    ("numbers", "given", "relevant", "outdated"),
    [((2,), 1, 1, 0), ((2, 0), 1, 1, 0), ((0,), 0, 0, 1), ((2, 1), 1, 0.5, 0), ((3,), 0, 1, 0)],
)
def test_the_scorer_tells_good_contexts_from_bad(small, numbers, given, relevant, outdated):
    shares = figures([result(small, 0, *numbers)])
    assert (shares["given"], shares["relevant"], shares["outdated"]) == (given, relevant, outdated)


def test_only_the_facts_words_count_as_giving_it(small):
    assert figures([result(small, 0, 2, text="the staging port is…")])["given"] == 0
    assert figures([result(small, 1, text="a standing rule: 6432")])["across"] == 1


def test_a_hit_for_a_negative_counts_against(small):
    assert figures([result(small, 2)]) == {"silent": 1}
    shares = figures([result(small, 0, 2), result(small, 2, 1)])
    assert (shares["silent"], shares["relevant"]) == (0, 0.5)


def test_the_report_fails_when_a_target_is_missed(small):
    good = [result(small, 0, 2), result(small, 1, 2)]
    assert job_run.report(good, good)
    assert not job_run.report([*good, result(small, 0, 0)], good)


def test_misses_of_the_held_back_part_are_not_listed(small, capsys):
    job_run.list_misses([result(small, 0, 0)])
    assert "only outdated" in capsys.readouterr().out
    small.part = "held"
    job_run.list_misses([result(small, 0, 0)])
    assert capsys.readouterr().out == ""


def test_a_real_store_is_filled_then_settled_then_asked(small):
    [store] = stores(small, len(small.entries))
    settled = []
    answers = job_run.ask_starkeep(
        small, store, Keep.open, lambda keep: settled.append(len(keep.workspaces()))
    )
    asked, _, negative = answers
    assert settled == [1]
    assert [small.entries[2]] in asked.hits
    assert negative.hits == []
