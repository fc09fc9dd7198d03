"""Reading a query: which terms it holds, how much each says, and what times it names."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from starkeep.domain.startup import late_pattern, value_type
from starkeep.text import lexicon
from starkeep.text.dates import MAX_PERIODS, Period, asks_when, named_periods
from starkeep.text.ordering_work import orders_work
from starkeep.text.passages import byte_size, join_spans, split_passages
from starkeep.text.prose import own_sentences
from starkeep.text.simplified import simplified
from starkeep.text.terms import (
    UNSPACED_RUN,
    acronym,
    compounds,
    forms,
    normalise,
    run_id,
    stem,
    word_id,
)
from starkeep.text.wordlists import FUNCTION_CHARACTERS, REQUEST_WORDS, STOP_WORDS_CHINESE

# A request stands at the start or the end of what is pasted with it.
MAX_QUERY_CHARS = 24_000
READ_WHOLE_BYTES = 2400
_PIECE_BYTES = 240
# What kind of question it is shows at its start.
_OPENING_CHARS = 600

# Weights of the lesser terms, against 1 for a word. Chosen by `make fit`'s held-out figures.
PART_WEIGHT = 0.6
BRIDGE_WEIGHT = 0.4
CHARACTER_WEIGHT = 0.3
REQUEST_WEIGHT = 0.6
DATE_WEIGHT = 0.4
PASTED_WEIGHT = 0.5
_ACRONYM_RARITY = 0.5

_ASKING_AMOUNT = ("how many", "how much", "how long", "how old", "多少", "几")
_ASKING_NAME = ("which ", "where ", "who ", " name", "哪", "谁")
_BREAKS = frozenset("\n.!?:。！？：")
_ASKS_ASSISTANT = late_pattern(
    r"\byou(?:'ve| had| have| previously| once)? (?:said|told|gave|wrote|made|found|came up"
    r"|(?:suggest|recommend|mention|provid|list|explain|propos|describ|shar|creat|advis)e?d)\b"
    r"|\bdid you\b|\byour (?:suggestion|recommendation|advice|answer)"
    r"|你(?:之前|上次|刚才|当时|以前)?(?:说|提到|提过|建议|推荐|给的|给我的|写的|列的)",
    re.IGNORECASE,
)


class Term(NamedTuple):
    id: int
    text: str
    weight: float
    rarity: float
    """In the language at large; zero for a term that is no word."""
    leads: bool = True
    """Whether it can make a hit, or only adds to a score."""
    offset: int = -1
    """For a character or pair, its place in the query, so that neighbours rejoin into words."""
    part: bool = False
    """It is only a piece of an identifier or a path."""


class Piece(NamedTuple):
    start: int
    stop: int
    is_own: bool
    weight: float


Chooser = Callable[[str, list[Piece]], list[Piece]]


@value_type
class Query:
    terms: list[Term]
    sentences: list[set[int]]
    """The term ids in each of the person's own sentences."""
    periods: list[Period]
    asks_when: bool
    asks_amount: bool
    asks_name: bool
    asks_assistant: bool
    orders_work: bool
    read_share: float


def read_query(text: str, now: datetime, choose: Chooser | None = None) -> Query:
    """`choose` says which pieces of a long text to read."""
    if len(text) > MAX_QUERY_CHARS:
        text = text[: MAX_QUERY_CHARS // 2] + "\n" + text[-MAX_QUERY_CHARS // 2 :]
    # Half of a surrogate pair has no size in bytes.
    text = normalise(text.encode(errors="replace").decode())
    pieces, read_share = _pieces(text), 1.0
    if choose and byte_size(text) > READ_WHOLE_BYTES:
        pieces = choose(text, [part for piece in pieces for part in _split(text, piece)])
        read_share = max(1, sum(piece.stop - piece.start for piece in pieces)) / len(text)
    terms: dict[int, Term] = {}
    sentences, periods = [], []

    def add(start: int, stop: int, weight: float, rarity: float) -> set[int]:
        found = terms_of(text[start:stop], start)
        for term in found:
            if weight != 1:
                term = term._replace(weight=term.weight * weight, rarity=term.rarity * rarity)
            if term.id not in terms or term.weight > terms[term.id].weight:
                terms[term.id] = term
        return {term.id for term in found}

    for start, stop, is_own, weight in pieces:
        if not is_own:
            add(start, stop, weight, PASTED_WEIGHT)
            continue
        named = named_periods(text[start:stop], now)
        periods += named
        ids, done = set(), start
        for left, right in join_spans([period.span for period in named]):
            ids |= add(done, start + left, weight, 1)
            add(start + left, start + right, weight * DATE_WEIGHT, DATE_WEIGHT)
            done = start + right
        sentences.append(ids | add(done, stop, weight, 1))
    if not terms:
        # Beside other words, capitals are more often emphasis: "do NOT deploy".
        for form in (
            form for compound in compounds(text[:READ_WHOLE_BYTES]) for form in acronym(compound)
        ):
            terms[word_id(form)] = Term(word_id(form), form, 1.0, _ACRONYM_RARITY)
        sentences = [set(terms) for _ in sentences]
    opening = simplified(text[:_OPENING_CHARS])
    return Query(
        terms=list(terms.values()),
        sentences=sentences,
        periods=periods[:MAX_PERIODS],
        asks_when=asks_when(opening),
        asks_amount=any(cue in opening.lower() for cue in _ASKING_AMOUNT),
        asks_name=any(cue in opening.lower() for cue in _ASKING_NAME),
        orders_work=all(orders_work(text[p.start : p.stop]) for p in pieces if p.is_own),
        read_share=read_share,
        asks_assistant=("you" in opening.lower() or "你" in opening)
        and bool(_ASKS_ASSISTANT.search(opening)),
    )


def _pieces(text: str) -> list[Piece]:
    """The person's own sentences, and what is pasted between them."""
    # A lone sentence is one piece whoever wrote it, and a hook is spared compiling the grammar.
    if _BREAKS.isdisjoint(text.rstrip(".!?。！？ ")):
        return [Piece(0, len(text), True, 1.0)]
    pieces, done = [], 0
    for start, stop in [*(own_sentences(text) or [(0, len(text))]), (len(text), 0)]:
        if text[done:start].strip():
            pieces.append(Piece(done, start, False, PASTED_WEIGHT))
        if stop:
            pieces.append(Piece(start, stop, True, 1.0))
        done = stop
    return pieces


def _split(text: str, piece: Piece) -> list[Piece]:
    start, stop, is_own, weight = piece
    if stop - start < _PIECE_BYTES // 3:
        return [piece]
    spans = split_passages(text[start:stop], _PIECE_BYTES)
    return [Piece(start + left, start + right, is_own, weight) for left, right in spans]


def terms_of(text: str, offset: int = 0) -> list[Term]:
    """The terms of normalised text, in order."""
    terms: list[Term] = []
    for index, piece in enumerate([text] if text.isascii() else UNSPACED_RUN.split(text)):
        if index % 2:
            terms += _run_terms(piece, offset)
        else:
            for chunk in piece.split():
                terms += _chunk_terms(chunk)
        offset += len(piece)
    return terms


def readable(terms: list[Term]) -> list[str]:
    """The terms as words, with overlapping pairs rejoined and the parts of a whole left out."""
    words = [term.text for term in terms if term.offset < 0]
    if any(term.part for term in terms):
        parts = {part for word in words for part in list(forms(word).values())[1:]}
        words = [word for word in words if word not in parts]
    end = -2
    for term in sorted((term for term in terms if term.offset >= 0), key=lambda term: term.offset):
        if term.offset <= end:
            words[-1] += term.text[end - term.offset :]
        else:
            words.append(term.text)
        end = max(end, term.offset + len(term.text))
    return words


@cache
def _request_ids() -> frozenset[int]:
    return frozenset(word_id(stem(w)) if w.isascii() else run_id(w) for w in REQUEST_WORDS)


def _weigh(term_id: int, text: str) -> tuple[float, float]:
    if term_id in _request_ids():
        return REQUEST_WEIGHT, 0.01
    if text.isascii() and len(text) <= (3 if text.isdigit() else 1):
        return 1.0, 0.1 * len(text)
    return 1.0, max(0.05, lexicon.rarity(term_id))


@lru_cache(maxsize=20_000)
def _chunk_terms(chunk: str) -> tuple[Term, ...]:
    terms = []
    for compound in compounds(chunk):
        found = forms(compound)
        for form, piece in found.items():
            weight, rarity = _weigh(word_id(form), piece)
            part = len(found) > 1 and piece != compound
            share = PART_WEIGHT if part else 1.0
            terms.append(Term(word_id(form), piece, weight * share, rarity * share, part=part))
    return tuple(terms)


def _run_terms(run: str, offset: int) -> list[Term]:
    if (folded := simplified(run)) != run:
        # A reason names the words as the person wrote them.
        return [
            term._replace(text=run[term.offset - offset :][: len(term.text)])
            for term in _run_terms(folded, offset)
        ]
    terms: list[Term] = []
    after_word = False
    for word, listed in _run_words(run):
        # Alone, even a function character is what the person means to find.
        is_word = word not in STOP_WORDS_CHINESE and (
            word not in FUNCTION_CHARACTERS or len(run) == 1
        )
        if terms and is_word and after_word:
            bridge = terms[-1].text[-1] + word[0]
            terms.append(Term(run_id(bridge), bridge, BRIDGE_WEIGHT, 0.0, offset=offset - 1))
        if is_word:
            terms += _word_terms(word, listed, offset)
        after_word = is_word
        offset += len(word)
    return terms


def _run_words(run: str) -> list[tuple[str, bool]]:
    """Leftover characters side by side are most likely one word that the lexicon lacks."""
    words: list[tuple[str, bool]] = []
    for leftover, group in groupby(
        lexicon.segment(run), lambda word: len(word) == 1 and word not in FUNCTION_CHARACTERS
    ):
        pieces = list(group)
        words += [("".join(pieces), False)] if leftover else [(word, True) for word in pieces]
    if len(run) == 2 and run not in STOP_WORDS_CHINESE:
        return [(run, len(words) == 1 and words[0][1])]
    return words


def _word_terms(word: str, listed: bool, offset: int) -> list[Term]:
    weight, rarity = _weigh(run_id(word), word)
    if len(word) == 1:
        return [Term(run_id(word), word, weight, rarity / 2, offset=offset)]
    terms = [
        Term(run_id(c), c, CHARACTER_WEIGHT * weight, 0.0, False, offset + at)
        for at, c in enumerate(word)
        if c not in FUNCTION_CHARACTERS
    ]
    pairs = len(word) - 1
    share = (1 + 0.4 * (pairs - 1)) / pairs
    rarity *= share if listed else share * 0.7
    for at in range(pairs):
        pair = word[at : at + 2]
        terms.append(Term(run_id(pair), pair, weight * share, rarity, offset=offset + at))
    return terms
