"""What the ranker and the gate learn from: each prompt's candidates, with their features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.datasets import Loaded, Question
from starkeep.context.recall_block import CANDIDATES
from starkeep.domain.clock import moment
from starkeep.domain.weights import Weights
from starkeep.recall import gate
from starkeep.recall.candidate import Candidate
from starkeep.recall.features import WORK
from starkeep.recall.messages import load_messages
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.recall.turns import gather_turns


@dataclass(frozen=True)
class Example:
    """One prompt: a column of features for each candidate, and which of those are evidence."""

    store: str
    group: str
    names: list[str]
    table: np.ndarray
    evidence: np.ndarray
    half: int = 0


def begin(store: Loaded, text: str, now) -> Search:
    return Search.begin(store.keep.library, store.workspace.reader(), text, moment(now), Filters())


def ranker_examples(store: Loaded) -> Iterator[Example]:
    for question in (question for question in store.store.questions if question.evidence):
        search = begin(store, question.text, question.time)
        search.add_meaning(Weights())
        if search.message_shelf and (
            turns := gather_turns(search.message_shelf, search.survey, 10)
        ):
            found = load_messages(store.keep.library.db, turns.pool, turns.keys, search.survey)
            evidence = np.array([c.record.message_id in question.evidence for c in found])
            if evidence.any():
                meaning = search.survey.meaning
                names, table = (
                    meaning.turn_features(turns) if meaning else (turns.names, turns.table)
                )
                table = np.nan_to_num(table)
                yield Example(question.origin, store.store.set, names, table, evidence)


def data_ids(store: Loaded, candidate: Candidate) -> set[str]:
    record = candidate.record
    if not candidate.memory:
        return {record.message_id}
    quoted = {store.workspace.show(quote.message).message_id for quote in record.quotes}
    return quoted | {store.note_ids.get(record.id, "")}


def gate_examples(store: Loaded) -> Iterator[Example]:
    data = store.store
    origin = data.questions[0].origin if data.questions else data.name
    groups = {"on topic": data.questions} | {
        name: [Question(prompt, frozenset(), data.now, origin) for prompt in prompts]
        for name, prompts in data.off_topic.items()
    }
    for name, questions in groups.items():
        for index, question in enumerate(questions):
            search = begin(store, question.text, question.time)
            candidates = search.candidates(CANDIDATES, Weights())
            if candidates and search.survey.query.terms:
                ids = [data_ids(store, candidate) for candidate in candidates]
                names, table = gate.describe(candidates, search.survey)
                if meaning := search.survey.meaning:
                    names, table = meaning.hit_features(candidates, names, table)
                    table = np.nan_to_num(table)
                for group, rows, evidence in judgements(name, question, ids):
                    columns = table[:, rows].reshape(len(names), -1)
                    wanted = np.full(columns.shape[1], evidence)
                    group = f"{data.set} {group}"
                    example = Example(question.origin, group, names, columns, wanted, index % 2)
                    yield example
                    if data.set == "Projects" and (asked := as_question(example)):
                        yield asked


def as_question(order: Example) -> Example | None:
    """The projects have few questions, and a question about the same thing needs the same hits."""
    plain = [row for row, name in enumerate(order.names) if not name.startswith(WORK)]
    if len(plain) == len(order.names):
        return None
    names = [order.names[row] for row in plain]
    return replace(order, group=f"{order.group}, asked", names=names, table=order.table[plain])


def judgements(
    group: str, question: Question, ids: list[set[str]]
) -> Iterator[tuple[str, list[int], bool]]:
    """Sets of candidates of which one should pass, or of which none should."""
    judged = range(min(len(ids), gate.JUDGED))
    # Where the labels say all that bears on a request, each hit is judged by itself.
    if question.relevant is not None:
        for row, own in enumerate(ids):
            if own & question.evidence:
                yield "on topic", [row], True
            elif not own & question.relevant:
                yield "irrelevant hit", [row], False
    elif not question.evidence:
        yield group, list(judged), False
    # A question whose evidence was not found says nothing about when to speak up.
    elif rows := [row for row in judged if ids[row] & question.evidence]:
        yield group, rows, True
