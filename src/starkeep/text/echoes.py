"""Recognising a fact when it is repeated in other words."""

from collections.abc import Iterable

from starkeep.domain.receipts import FactPrint, Withdrawal
from starkeep.text.lexicon import zipf
from starkeep.text.passages import Span, sentence_spans
from starkeep.text.query import terms_of
from starkeep.text.subjects import telling_words
from starkeep.text.terms import normalise, term_set

_READ_CHARS = 4000
_MOST_SENTENCES = 30
_MOST_OF_IT = 0.6
# With the old value in it, less of the subject is enough.
_SOME_OF_IT = 0.3
_SHORTEST_COINED = 4
_BARE_ANSWER_CHARS = 60


def coined_words(text: str) -> dict[int, str]:
    """Names and numbers that the lexicon does not list, by their ids."""
    return {
        term.id: term.text
        for term in terms_of(normalise(text))
        if term.offset < 0 and not term.part
        if len(term.text) >= _SHORTEST_COINED and not zipf(term.id)
    }


def withdrawal(object_id: str, print: str, text: str, replacement: str = "") -> Withdrawal:
    """With a replacement, only what that no longer says is withdrawn."""
    text, kept = text[:_READ_CHARS], term_set(replacement)
    sentences = []
    for start, stop in sentence_spans(text)[:_MOST_SENTENCES]:
        words = telling_words(text[start:stop])
        given_up = tuple(word for word in words if word not in kept)
        coined = tuple(word for word in coined_words(text[start:stop]) if word not in kept)
        if given_up and (len(words) > 1 or coined):
            marks = given_up if replacement else ()
            sentences.append(FactPrint(tuple(words), tuple(words.values()), marks, coined))
    new = telling_words(replacement[:_READ_CHARS]).keys() - term_set(text)
    return Withdrawal(object_id, print, tuple(sentences), tuple(sorted(new)))


def echo_spans(text: str, withdrawals: Iterable[Withdrawal]) -> list[Span]:
    """The sentences that repeat any of the facts."""
    anywhere, withdrawals = term_set(text), list(withdrawals)
    # A bare answer ("It is 771.") has no subject to be known by.
    words = telling_words(text).keys() if len(text) <= _BARE_ANSWER_CHARS else None
    for fact in (fact for withdrawn in withdrawals for fact in withdrawn.sentences):
        if words and words <= set(fact.marks or fact.words):
            return [(0, len(text))]
    near = [w for w in withdrawals if any(_repeats(anywhere, fact) for fact in w.sentences)]
    spans = []
    for start, stop in sentence_spans(text) if near else ():
        terms = term_set(text[start:stop])
        if any(
            _repeats(terms, fact)
            for withdrawn in near
            if not (withdrawn.replacement and terms.issuperset(withdrawn.replacement))
            for fact in withdrawn.sentences
        ):
            spans.append((start, stop))
    return spans


def _repeats(terms: set[int], fact: FactPrint) -> bool:
    if not terms.isdisjoint(fact.coined):
        return True
    found = [r for word, r in zip(fact.words, fact.rarities, strict=True) if word in terms]
    if len(found) < 2 or (fact.marks and terms.isdisjoint(fact.marks)):
        return False
    return sum(found) >= (_SOME_OF_IT if fact.marks else _MOST_OF_IT) * sum(fact.rarities)


def reply_spans(reply: str, fact: str) -> list[Span]:
    """In the reply to a statement, any word of its subject or value makes an echo."""
    words = telling_words(fact[:_READ_CHARS]).keys()
    return [
        (start, stop)
        for start, stop in sentence_spans(reply)
        if not words.isdisjoint(term_set(reply[start:stop]))
    ]
