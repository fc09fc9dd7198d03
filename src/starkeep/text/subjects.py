"""Whether a change of mind is about something said earlier."""

from dataclasses import dataclass
from functools import lru_cache

from starkeep.text.alternatives import families_in, family_names
from starkeep.text.changes import find_changes, states_choice
from starkeep.text.prose import own_sentences
from starkeep.text.query import terms_of
from starkeep.text.synonyms import synonyms
from starkeep.text.terms import normalise, term_set

# Above request words, which `query` gives almost no rarity.
_TELLING = 0.02
# A value this rare, or a subject this specific, is not shared by chance.
_DISTINCTIVE = 0.6


def telling_words(text: str) -> dict[int, float]:
    """The rarity of each whole word that can name a subject."""
    return {
        term.id: term.rarity
        for term in terms_of(normalise(text))
        if term.rarity > _TELLING and not term.part
    }


@dataclass(frozen=True, slots=True)
class Decision:
    """A sentence that sets something, as the telling words of its parts."""

    span: tuple[int, int]
    subject: dict[int, float]
    new: dict[int, float]
    old: dict[int, float]
    families: dict[int, set[int]]
    cued: bool = True
    """It says that this is a change, rather than only naming a choice."""


@lru_cache(maxsize=1024)
def read_decisions(text: str) -> tuple[Decision, ...]:
    decisions = [
        Decision(
            (change.start, change.stop),
            telling_words(change.subject),
            telling_words(change.new),
            telling_words(change.old),
            families_in(change.new or change.old),
        )
        for change in find_changes(text)
    ]
    for start, stop in own_sentences(text) if not decisions and families_in(text) else ():
        sentence = text[start:stop]
        if (families := families_in(sentence)) and states_choice(sentence):
            members = set().union(*families.values())
            words = telling_words(sentence)
            subject = {word: rarity for word, rarity in words.items() if word not in members}
            new = dict.fromkeys(members, 1.0)
            decisions.append(Decision((start, stop), subject, new, {}, families, cued=False))
    return tuple(decisions)


class Subject:
    """What has been said about one thing so far."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.terms = term_set(text)
        self.families = families_in(text)
        chosen = [decision.new for decision in read_decisions(text) if decision.new]
        self._current = set(chosen[-1]) if chosen else self.terms

    def add(self, decision: Decision) -> None:
        self.terms = self.terms | {*decision.subject, *decision.new, *decision.old}
        self.families = self.families | decision.families
        self._current = set(decision.new)

    def already_says(self, decision: Decision) -> bool:
        return bool(decision.new) and decision.new.keys() <= self._current

    def shares_family(self, decision: Decision) -> bool:
        return not self.families.keys().isdisjoint(decision.families)

    def differs_in_family(self, decision: Decision) -> bool:
        return bool(self.families and decision.families) and not self.shares_family(decision)

    def mentions(self, words: dict[int, float]) -> bool:
        """Whether something distinctive among the words has been said here."""
        return sum(words[word] for word in words.keys() & self.terms) >= _DISTINCTIVE

    def is_changed_by(self, decision: Decision, *, same_session: bool = False) -> bool:
        """Judged by the decision's own words; one with no subject may need its context too."""
        if self.already_says(decision):
            return False
        shared = self.families.keys() & decision.families.keys()
        names = set().union(*map(family_names, shared))
        found = {word for word in decision.subject if self._has(word)}
        # One word of difference is another subject: the production port is not the staging port.
        if decision.subject.keys() - found - names:
            return False
        if not decision.cued:
            return bool(shared) and bool(found or same_session)
        if decision.old and decision.old.keys() <= self.terms:
            return bool(found) or same_session or self.mentions(decision.old)
        if not decision.subject or self.differs_in_family(decision):
            return False
        return bool(shared) or same_session or self._is_mostly(found)

    def _has(self, word: int) -> bool:
        return word in self.terms or not self.terms.isdisjoint(synonyms(word))

    def _is_mostly(self, found: set[int]) -> bool:
        words = telling_words(self._text)
        return len(found) >= 3 or 3 * len(found) >= len(words)
