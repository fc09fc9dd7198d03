"""Whether a change of mind is about something said earlier."""

import json
from dataclasses import replace
from functools import cached_property, lru_cache

from starkeep.domain.startup import late_pattern, value_type
from starkeep.text.alternatives import families_in, families_meant, family_names
from starkeep.text.changes import Change, find_changes, find_setting, states_choice
from starkeep.text.cues import Pattern
from starkeep.text.glossary import synonyms
from starkeep.text.outcomes import is_negated
from starkeep.text.prose import clauses, is_question, own_sentences
from starkeep.text.query import terms_of
from starkeep.text.terms import normalise, term_set
from starkeep.text.values import sorts_in

_CACHED_CHARS = 1000
# Above request words, which `query` gives almost no rarity.
_TELLING = 0.02
# A value this rare, or a subject this specific, is not shared by chance.
_DISTINCTIVE = 0.6
# A word this rare may be the name of a tool that we do not know.
_COINED = 0.95
_PLAIN_CHARS = 60
# What follows a value to say where it holds: "5 seconds for health checks".
_QUALIFIER = Pattern(
    r"(?i) (?:for (?!now\b)|(?:in|on) (?=(?:the )?(?:prod|staging|dev|ci\b|test|local|mobile)))"
)
# A letter that tells two things apart is too short to be a term: "worker A".
_LETTER = Pattern(r"(?:(?<=\w )|(?<=[^\x00-\x7f]))[A-HJ-Z]\b")
_DIGITS = late_pattern(r"\d+(?:\.\d+)?")
_OWN = Pattern(r"(?i)\bmy\b|我")


def telling_words(text: str) -> dict[int, float]:
    """The rarity of each whole word that can name a subject."""
    return _read_telling(text) if len(text) > _CACHED_CHARS else dict(_cached_telling(text))


def _read_telling(text: str) -> dict[int, float]:
    return {
        term.id: term.rarity
        for term in terms_of(normalise(text))
        if term.rarity > _TELLING and not term.part
    }


# A save compares one text with several others, and would segment it anew for each.
_cached_telling = lru_cache(maxsize=512)(_read_telling)


@value_type
class Decision:
    """A sentence that sets something, as the telling words of its parts."""

    span: tuple[int, int]
    subject: dict[int, float]
    new: dict[int, float]
    old: dict[int, float]
    families: dict[int, set[int]]
    sentence: str
    sorts: frozenset[str] = frozenset()
    cued: bool = True
    """It says that this is a change, rather than only naming a choice."""

    @property
    def words(self) -> set[int]:
        return term_set(self.sentence)

    def may_answer(self, request: str) -> bool:
        """Whether it could as well be about this: "show 10 commits", "make it 20"."""
        if self.sorts:
            return not self.sorts.isdisjoint(sorts_in(request))
        return not self.families and not _has_coined(self.new)


def packed(decisions: tuple[Decision, ...]) -> bytes:
    """What was read of a text, to keep beside it, as compiling the grammar would slow a hook."""
    plain = [
        (
            *(d.span, d.sentence, sorted(d.sorts), d.cued),
            [(family, sorted(members)) for family, members in d.families.items()],
            [list(words.items()) for words in (d.subject, d.new, d.old)],
        )
        for d in decisions
    ]
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode()


@lru_cache(maxsize=1024)
def unpacked(reading: bytes) -> tuple[Decision, ...]:
    return tuple(
        Decision(
            *((start, stop), dict(subject), dict(new), dict(old)),
            *({family: set(members) for family, members in families}, sentence),
            *(frozenset(sorts), cued),
        )
        for (start, stop), sentence, sorts, cued, families, (subject, new, old) in json.loads(
            reading
        )
    )


def may_decide(text: str) -> bool:
    """Cheap enough to ask of every message."""
    return bool(find_changes(text)) or states_choice(text) or _gives_value(text)


def _gives_value(text: str) -> bool:
    """A short, plain "the port is 6432". Said of a subject again, it changes it."""
    if len(text) > _PLAIN_CHARS or is_question(text) or not (setting := find_setting(text)):
        return False
    return bool(sorts_in(setting.new) or families_in(setting.new))


@lru_cache(maxsize=1024)
def read_decisions(text: str) -> tuple[Decision, ...]:
    if changes := find_changes(text):
        return tuple(_changed(change, text) for change in changes)
    spans = own_sentences(text) if states_choice(text) or _gives_value(text) else ()
    return tuple(filter(None, (_chosen(text[start:stop], (start, stop)) for start, stop in spans)))


def _changed(change: Change, text: str) -> Decision:
    value, where = _split_qualifier(change.new)
    return Decision(
        (change.start, change.stop),
        _naming_words(change.subject) | _naming_words(where),
        telling_words(value),
        telling_words(change.old),
        families_in(value or change.old),
        text[change.start : change.stop],
        sorts_in(value),
    )


def _chosen(sentence: str, span: tuple[int, int]) -> Decision | None:
    """A choice that does not say it is a change: of a known tool, or of a value for a subject."""
    if not states_choice(sentence) and not _gives_value(sentence):
        return None
    # "RabbitMQ is too heavy, use NATS": the reason is neither the subject nor the choice.
    choice = ", ".join(c for c in clauses(sentence) if states_choice(c) or not families_in(c))
    if families := families_in(choice):
        members = set().union(*families.values())
        subject = {word: r for word, r in telling_words(choice).items() if word not in members}
        subject = subject or _naming_words(_split_qualifier(choice)[1])
        new = dict.fromkeys(members, 1.0)
        return Decision(span, subject, new, {}, families, choice, cued=False)
    setting = find_setting(sentence)
    return replace(_changed(setting, sentence), span=span, cued=False) if setting else None


def _split_qualifier(text: str) -> tuple[str, str]:
    found = _QUALIFIER.search(text)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def _naming_words(text: str) -> dict[int, float]:
    """In a subject even a request word counts: the test port is not the staging port."""
    return {t.id: t.rarity for t in terms_of(normalise(text)) if t.rarity and not t.part}


class Subject:
    """What has been said about one thing so far."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._has_changed = False
        self.terms = term_set(text)
        self.families = families_meant(text)

    @cached_property
    def _current(self) -> set[int]:
        chosen = [decision.new for decision in read_decisions(self._text) if decision.new]
        return set(chosen[-1]) if chosen else self.terms

    @cached_property
    def _sorts(self) -> frozenset[str]:
        return sorts_in(self._text)

    @cached_property
    def _is_set(self) -> bool:
        """It gives its subject a value, and is no mere remark about it."""
        return bool(self._named or read_decisions(self._text)) or states_choice(self._text)

    @cached_property
    def _named(self) -> list[int]:
        """The words of what it gives a value to, where its grammar shows that."""
        last_line = self._text.strip().rpartition("\n")[2]
        said = next(iter(find_changes(last_line)), None) or find_setting(last_line)
        return list(_naming_words(said.subject)) if said else []

    @cached_property
    def _is_own(self) -> bool:
        return self._text.lstrip().lower().startswith(("my ", "我的"))

    @cached_property
    def _forbids(self) -> bool:
        return is_negated(self._text) and not self._is_set

    def add(self, decision: Decision) -> None:
        self.terms = self.terms | {*decision.subject, *decision.new, *decision.old}
        self.families = self.families | decision.families
        self._current = set(decision.new)
        self._sorts |= decision.sorts
        self._is_set = self._has_changed = True

    def already_says(self, decision: Decision) -> bool:
        new = decision.new.keys()
        return bool(new) and new <= self.terms and new <= self._current

    def shares_family(self, decision: Decision) -> bool:
        return not self.families.keys().isdisjoint(decision.families)

    def _differs_in_family(self, decision: Decision) -> bool:
        return bool(self.families and decision.families) and not self.shares_family(decision)

    def could_take(self, decision: Decision) -> bool:
        """Whether the new value is of the sort that stands here, for a change with no subject."""
        return self._is_alike(decision) and not self.already_says(decision)

    def _is_alike(self, decision: Decision) -> bool:
        if self._differs_in_family(decision):
            return False
        if self.shares_family(decision):
            return True
        if decision.sorts:
            return not self._sorts.isdisjoint(decision.sorts)
        if self.families:
            return _has_coined(decision.new)
        if decision.families:
            return _has_coined(telling_words(self._text))
        return not self._sorts

    def mentions(self, words: dict[int, float]) -> bool:
        """Whether something distinctive among the words has been said here."""
        return sum(words[word] for word in words.keys() & self.terms) >= _DISTINCTIVE

    def held_before(self, decision: Decision) -> bool:
        """Whether it goes back to an earlier value: a name, or a number with its unit."""
        whole = len(decision.new) > 1 and decision.new.keys() <= self.terms
        return self._has_changed and (whole or self.mentions(decision.new))

    def is_changed_by(self, decision: Decision, *, same_session: bool = False) -> bool:
        """Judged by the decision's own words; one with no subject may need its context too."""
        # In this order, most decisions are ruled out before the subject's grammar is read.
        return self._is_addressed_by(decision, same_session) and not (
            self.already_says(decision) or self._stands_apart(decision)
        )

    def _is_addressed_by(self, decision: Decision, same_session: bool) -> bool:
        shared = self.families.keys() & decision.families.keys()
        names = set().union(*map(family_names, shared))
        found = {word for word in decision.subject if self._has(word)}
        # Going back to a value that stood here before needs only a part of the subject.
        if decision.cued and found and self.held_before(decision):
            return True
        # One word of difference is another subject: the production port is not the staging port.
        if decision.subject.keys() - found - names:
            return False
        if not decision.cued:
            if decision.families:
                return bool(shared) and bool(found or same_session)
            return bool(found) and found == set(self._named) and self.could_take(decision)
        if decision.old and decision.old.keys() <= self.terms:
            # Giving npm up does not change where "the npm token" is.
            if decision.old.keys() < set(self._named):
                return False
            return bool(found) or same_session or self.mentions(decision.old)
        # A unit may be put another way, or in the other language: "below 2 C", "不是 2 度".
        numbers = decision.old.keys() & term_set(" ".join(_DIGITS.findall(decision.sentence)))
        if same_session and not decision.subject and numbers and numbers <= self.terms:
            return True
        # The very same subject, whatever families the two values belong to.
        if len(decision.subject) > 1 and any(
            decision.subject.keys() == chosen.subject.keys()
            for chosen in read_decisions(self._text)
        ):
            return True
        if not decision.subject or self._differs_in_family(decision):
            return False
        if shared:
            # "Redis for sessions" is not the cache, though Redis can be one.
            purposes = {word for d in read_decisions(self._text) for word in d.subject}
            return bool(found) or (self._is_set and purposes <= names)
        # A name ends with what it names: "staging" is not "the staging admin".
        if self._named and decision.words.isdisjoint({self._named[-1], *synonyms(self._named[-1])}):
            return False
        has_value = not self._sorts.isdisjoint(decision.sorts) if decision.sorts else self._is_set
        return has_value and (same_session or self._is_mostly(found, decision))

    def is_replaced_by(self, decision: Decision) -> bool:
        """Changed, and surely so: the old value was all that it said, and the new is its like."""
        if not self.is_changed_by(decision):
            return False
        words = decision.words
        # "The title" need not be "the blog title".
        if len(decision.subject) == 1 and not words.issuperset(self._named):
            return False
        if not self._sorts.isdisjoint(decision.sorts) and not decision.families:
            return self._is_set or len(telling_words(self._text).keys() - words) <= 1
        alike = bool(self.families) == bool(decision.families) and bool(self._sorts) <= bool(
            decision.sorts or decision.families
        )
        return self._is_set and (alike or self.mentions(decision.old))

    def _stands_apart(self, decision: Decision) -> bool:
        """It is about another thing of the same name, or a prohibition that a choice leaves be."""
        ours, theirs = (
            {m[0] for m in _LETTER.finditer(t)} for t in (self._text, decision.sentence)
        )
        if ours and theirs and ours.isdisjoint(theirs):
            return True
        if decision.subject and self._is_own and not _OWN.search(decision.sentence):
            return True
        return self._forbids

    def _has(self, word: int) -> bool:
        return word in self.terms or not self.terms.isdisjoint(synonyms(word))

    def _is_mostly(self, found: set[int], decision: Decision) -> bool:
        words = telling_words(self._text)
        common = len(found | (words.keys() & decision.words))
        return common >= 3 or 3 * common >= len(words)


def _has_coined(words: dict[int, float]) -> bool:
    return max(words.values(), default=0) >= _COINED
