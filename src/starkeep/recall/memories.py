"""Finding memories: by their fields, by companions of the words, and along links."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from starkeep.domain.hits import Match
from starkeep.domain.memories import Link, Memory
from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import BODY, HEAD, TAGS
from starkeep.recall.pool import Array, Pool
from starkeep.recall.shelf import Ask, Shelf
from starkeep.recall.survey import Survey, whole
from starkeep.store import links, memories, passages
from starkeep.store.database import Database
from starkeep.text.passages import matching_spans, split_passages
from starkeep.text.terms import CHARACTER_IDS, analyse, term_set
from starkeep.text.wordlists import FUNCTION_CHARACTERS

GATHERED = 60
FIELD_WEIGHTS = {HEAD: 6.0, TAGS: 4.0, BODY: 1.5}
SATURATION = 1.2
COMPANION_WEIGHT = 0.45
COMPANIONS = 2
SEEDS = 6
HOPS = 3
FAINTEST_SPREAD = 0.04
_EXPANDED_TERMS = 8
_FUNCTION_IDS = frozenset(map(ord, FUNCTION_CHARACTERS))


class Companion(NamedTuple):
    id: int
    column: int
    """Of the query's term that it stands in for."""


def find_memories(
    db: Database, shelves: list[Shelf], survey: Survey, limit: int
) -> list[Candidate]:
    found = match_memories(db, shelves, survey, limit)
    if survey.meaning:
        found = survey.meaning.with_memories(found, shelves, limit)
    return _spread(db, found, survey) if found else []


def match_memories(
    db: Database, shelves: list[Shelf], survey: Survey, limit: int
) -> list[Candidate]:
    """By words alone, best first."""
    if not shelves:
        return []
    weights, rarest = survey.gathering
    pool = _gather(shelves, survey, weights, rarest, limit) if rarest else Pool([])
    companions = _companions(pool, survey)
    if companions:
        extra = {e.id: whole(COMPANION_WEIGHT * survey.all_worth[e.column]) for e in companions}
        more = _gather(shelves, survey, weights | extra, tuple(extra), limit // 2)
        pool = Pool(sorted({row[0]: row for row in pool.rows + more.rows}.values()))
    return _score(db, pool, survey, companions, limit) if pool else []


def _gather(
    shelves: list[Shelf], survey: Survey, weights: dict[int, int], lead: tuple[int, ...], limit: int
) -> Pool:
    request = survey.request(weights, lead, *survey.filters.facets)
    size, reaches = max(GATHERED, 2 * limit), survey.reader.reaches
    return Pool([row for shelf in shelves for row in shelf.gather(reaches, Ask(request, size))])


def _companions(pool: Pool, survey: Survey) -> list[Companion]:
    """The words that most often share a title or tags with each of the query's."""
    sizes = pool.traits["head_terms"].astype(int) + pool.traits["tag_terms"]
    rows = ((sizes > 0) & (pool.traits["start"] == 0)).nonzero()[0].tolist()
    headings = [set(pool.terms(row)[: sizes[row]].tolist()) for row in rows]
    asked = {term.id for term in survey.query.terms}
    found = []
    for index in np.argsort(-survey.worth, kind="stable")[:_EXPANDED_TERMS].tolist():
        term = survey.terms[index]
        holding = [heading for heading in headings if term.id in heading]
        if not term.rarity or len(holding) < 2:
            continue
        together = Counter(other for heading in holding for other in heading)
        others = [
            other
            for other, count in together.most_common(8 * _EXPANDED_TERMS)
            if count >= 2 and other not in asked and _may_be_word(other)
        ]
        # Of equally common companions, the one seen least elsewhere says most.
        elsewhere = dict(zip(others, survey.frequencies(others).tolist(), strict=True))
        others.sort(key=lambda other: (-together[other], elsewhere[other], other))
        column = int(survey.columns[index])
        found += [Companion(other, column) for other in others[:COMPANIONS]]
    return found


def _may_be_word(term: int) -> bool:
    return term >= CHARACTER_IDS and _FUNCTION_IDS.isdisjoint(divmod(term, CHARACTER_IDS))


def _score(
    db: Database, pool: Pool, survey: Survey, companions: list[Companion], limit: int
) -> list[Candidate]:
    sought = list(dict.fromkeys([*survey.stand_ins.sought, *(each.id for each in companions)]))
    counts = pool.field_counts(np.array(sought, np.uint32))
    brevity = 1 / (1 + 0.08 * np.log2(1 + pool.traits["bytes"] / 100))
    weighted = FIELD_WEIGHTS[HEAD] * (counts[HEAD] > 0) + FIELD_WEIGHTS[TAGS] * (counts[TAGS] > 0)
    weighted = (
        weighted + FIELD_WEIGHTS[BODY] * np.minimum(counts[BODY], 2) ** 0.5 * brevity[:, None]
    )
    strength = weighted / (weighted + SATURATION)
    answered = np.zeros((len(pool), len(survey.query.terms)))
    answered[:, survey.columns] = survey.stand_ins.fold(strength)
    for companion in companions:
        at, covered = sought.index(companion.id), _with_characters(companion.column, survey)
        # A companion is evidence only where a memory is filed under it.
        standing_in = COMPANION_WEIGHT * strength[:, at] * counts[:BODY, :, at].any(axis=0)
        answered[:, covered] = np.maximum(answered[:, covered], standing_in[:, None])
    leads = [term.leads for term in survey.query.terms]
    relevance = survey.share_of_query(answered) * answered[:, leads].any(axis=1)

    best = np.lexsort((-pool.traits["time"], -relevance))[: 2 * limit + 10]
    rows = best[relevance[best] > 0.2 * relevance.max()].tolist()
    owners = passages.memory_ids(db, pool.keys[rows].tolist())
    loaded = memories.by_ids(db, list(owners.values()))
    fields = survey.stand_ins.fold(counts[:, rows] > 0)
    credit = np.zeros((len(rows), len(survey.query.terms)))
    credit[:, survey.columns] = fields.max(axis=0)
    found = []
    for index, row in enumerate(rows):
        memory = loaded.pop(owners.get(int(pool.keys[row]), ""), None)
        if memory and passes_filters(memory, survey):
            span = (int(pool.traits["start"][row]), int(pool.traits["stop"][row]))
            candidate = Candidate(
                *(memory, float(relevance[row]), memory.text, span, pool.terms(row)),
                *(fields[:, index], credit[index]),
            )
            for companion in companions:
                filed = counts[:BODY, row, sought.index(companion.id)] > 0
                if filed.any() and not credit[index, companion.column]:
                    candidate.expansions.append(_companion_match(memory, companion, filed, survey))
            found.append(candidate)
    return found


def _with_characters(column: int, survey: Survey) -> list[int]:
    """What stands in for a Chinese word stands in for its characters too."""
    terms = survey.query.terms
    word = terms[column].text
    return [column, *(at for at, term in enumerate(terms) if not term.leads and term.text in word)]


def _companion_match(memory: Memory, companion: Companion, fields: Array, survey: Survey) -> Match:
    heading = " ".join((memory.title, *memory.tags))
    word = "".join(heading[a:b] for a, b in matching_spans(heading, {companion.id})[:1])
    field = layout.FIELD_NAMES[int(fields.argmax())]
    return Match(word, field, through=survey.query.terms[companion.column].text)


def passes_filters(memory: Memory, survey: Survey) -> bool:
    filters = survey.filters
    return (
        survey.reader.may_read(memory)
        and filters.kind in ("", memory.kind)
        and filters.layer in ("", memory.layer)
        and (filters.before is None or memory.created_at < filters.before)
        and not (
            filters.about and term_set(f"{memory.title} {memory.text}").isdisjoint(filters.about)
        )
    )


def _spread(db: Database, found: list[Candidate], survey: Survey) -> list[Candidate]:
    """Pass relevance from the best hits along their links. The best path counts."""
    by_id = {candidate.record.id: candidate for candidate in found}
    top = found[0].relevance
    reached: dict[str, tuple[float, Memory]] = {}
    front = {c.record.id: (c.relevance, c.record.id, c.memory) for c in found[:SEEDS]}
    for _ in range(HOPS):
        fans = links.touching(db, list(front))
        offers: dict[str, tuple[float, str, Memory]] = {}
        for start, (value, seed, origin) in front.items():
            for link in fans[start][:SEEDS]:
                passed, end = value * _conductance(link, len(fans[start])), link.other(start)
                best = max(reached.get(end, (0.0,))[0], offers.get(end, (0.0,))[0])
                if origin and end != seed and passed > max(best, FAINTEST_SPREAD * top):
                    offers[end] = (passed, seed, origin)
        strongest = sorted(offers, key=lambda end: -offers[end][0])[: 2 * SEEDS]
        loaded = memories.by_ids(db, [end for end in strongest if end not in by_id])
        front = {}
        for end in strongest:
            memory = by_id[end].memory if end in by_id else loaded[end]
            # Nothing passes through a memory that the reader may not see.
            if memory and passes_filters(memory, survey):
                passed, seed, origin = offers[end]
                reached[end], front[end] = (passed, origin), (passed, seed, memory)
                by_id.setdefault(end, unmatched(memory, survey))
    for end, (passed, origin) in reached.items():
        candidate = by_id[end]
        if passed > candidate.relevance:
            candidate.via = origin.id
            candidate.signals.append(
                f"linked from “{origin.heading}”" + " (unverified)" * origin.unverified
            )
        low, high = sorted((passed, candidate.relevance))
        candidate.relevance = high + 0.05 * low
    return list(by_id.values())


def _conductance(link: Link, fan: int) -> float:
    """A lone deliberate link brings its far end past the cut; a hub's or a guessed one cannot."""
    return float(0.62 * (0.4 + 0.6 * link.weight) * fan**-0.2 * (0.7 if link.automatic else 1))


def unmatched(memory: Memory, survey: Survey) -> Candidate:
    """A memory that comes in by another road than its words."""
    span = split_passages(memory.text)[0]
    terms = np.frombuffer(analyse(memory.text[: span[1]]), "<u4")
    fields = np.zeros((3, len(survey.terms)))
    return Candidate(memory, 0.0, memory.text, span, terms, fields, np.zeros(len(survey.all_worth)))
