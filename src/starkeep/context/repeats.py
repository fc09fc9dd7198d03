"""Injected bytes are paid for on every later request, so a hit has to add something."""

from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import BY_ASSISTANT, ENDS_ASKING
from starkeep.recall.survey import Survey
from starkeep.text.subjects import telling_words
from starkeep.text.terms import fold

_NEARLY_ALL = 0.8
# An echo wraps the fact in a few words: "As noted before, ...".
_WRAPPING_WORDS = 3
_COMPARED_CHARS = 300


def informative(candidates: list[Candidate], survey: Survey) -> list[Candidate]:
    """Leave out copies, the assistant's echoes of a fact shown, and this same question."""
    prompt = {term.id for term in survey.query.terms}
    words = {
        candidate: set(telling_words(candidate.passage))
        for candidate in candidates
        if len(candidate.passage) <= _COMPARED_CHARS
    }
    facts = [own for c, own in words.items() if not c.flags & (BY_ASSISTANT | ENDS_ASKING)]

    def repeats(candidate: Candidate) -> bool:
        own = words.get(candidate)
        if not own:
            return False
        if candidate.flags & BY_ASSISTANT:
            return any(
                len(own & fact) >= _NEARLY_ALL * len(fact) > 0
                and len(own - fact) <= min(_WRAPPING_WORDS, len(fact) - 1)
                for fact in facts
            )
        return bool(candidate.flags & ENDS_ASKING) and own <= prompt

    distinct = {fold(c.passage): c for c in reversed(candidates) if not repeats(c)}
    return [candidate for candidate in candidates if candidate in distinct.values()]
