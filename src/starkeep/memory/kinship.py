"""How a new memory stands to those already stored: correcting, contradicting or merely related."""

from starkeep.domain.memories import Claim, Link, Memory
from starkeep.domain.startup import late_pattern
from starkeep.memory.writing import Writing
from starkeep.recall.memories import match_memories
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.store.memories import fingerprint, topic
from starkeep.text.alternatives import relatives
from starkeep.text.outcomes import is_negated
from starkeep.text.prose import clauses
from starkeep.text.subjects import Decision, Subject, read_decisions, telling_words
from starkeep.text.terms import UNSPACED_RUN, compounds, fold, term_set
from starkeep.text.values import differ_in_one_choice

MAX_AUTOMATIC_LINKS = 3
LEAST_AFFINITY = 0.3
_COMPARED = 5
_COMPARED_CHARS = 400
_SIMILAR = 0.3
# How a rule opens is no part of what it orders.
_RULE_OPENING = late_pattern(
    r"(?i)\A(?:(?:from now on|going forward|please|always)\b|以后|今后|永远|一律|都|请|[\s,，])+"
)
_NEVER = late_pattern(r"(?i)\Anever\b")
_CHOOSING = ("use", "prefer", "用")


def neighbours(writing: Writing, memory: Memory) -> list[Memory]:
    """The current memories that share most with this one, most alike first."""
    text = memory.text[:_COMPARED_CHARS]
    query = " ".join((memory.title, *memory.tags, text))
    filters = Filters(only_memories=True)
    search = Search.begin(writing.library, writing.reader, query, writing.now, filters)
    found = match_memories(writing.db, search.memory_shelves, search.survey, _COMPARED)
    return [c.memory for c in found if c.memory and c.memory.id != memory.id][:_COMPARED]


def corrects(new: Memory, old: Memory) -> bool:
    """Whether `new` has a change cue, and its subject is that of `old`."""
    changes = _changes(new)
    return bool(changes) and not old.todo and any(map(_subject(old).is_changed_by, changes))


def may_replace(new: Memory, old: Memory) -> bool:
    """Replacing unasked must lose no other fact, and no project may speak for the others."""
    # A memory imported from no workspace is at home in each.
    if old.scope in ("global", "selected") and new.scope != "global" and old.workspace_id:
        return False
    if len(old.text) > _COMPARED_CHARS:
        return False
    facts = sum(len(telling_words(clause)) > 1 for clause in clauses(old.text))
    return facts <= 1 and any(map(_subject(old).is_replaced_by, _changes(new)))


def _changes(memory: Memory) -> list[Decision]:
    decisions = () if memory.todo else read_decisions(memory.text[:_COMPARED_CHARS])
    return [decision for decision in decisions if decision.cued]


def _subject(memory: Memory) -> Subject:
    return Subject(f"{memory.title}\n{memory.text[:_COMPARED_CHARS]}")


def contradicts(new: Memory, old: Memory) -> bool:
    """The same words with the opposite sense, or the same sentence with another value."""
    one, other = _gist(new), _gist(old)
    if is_negated(one) != is_negated(other):
        return overlap(one, other) >= 0.75
    if differ_in_one_choice(one, other):
        return True
    ours, theirs = (compounds(_spaced(fold(text))) for text in (one, other))
    if len(ours) != len(theirs):
        return False
    differing = [at for at, word in enumerate(ours) if word != theirs[at]]
    at = differing[0] if len(differing) == 1 else 0
    if at and ours[at - 1] in _CHOOSING and theirs[at] in relatives(ours[at]):
        return True
    if len(ours) < 3:
        return False
    # A sentence ends with its value. A difference before that is another subject.
    numbers = [at for at, word in enumerate(ours) if word[0].isdigit()]
    if len(differing) != 1 or (differing[0] != len(ours) - 1 and differing != numbers[-1:]):
        return False
    ours_word, theirs_word = ours[differing[0]], theirs[differing[0]]
    both_numbers = ours_word[0].isdigit() and theirs_word[0].isdigit()
    late = differing[0] >= len(ours) - 3
    return (both_numbers and late) or theirs_word in relatives(ours_word)


def _gist(memory: Memory) -> str:
    return _NEVER.sub("do not", _RULE_OPENING.sub("", memory.text[:_COMPARED_CHARS]))


def _spaced(text: str) -> str:
    return " ".join(UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).split())


def overlap(one: str, other: str) -> float:
    ours, theirs = telling_words(one).keys(), telling_words(other).keys()
    return len(ours & theirs) / (len(ours | theirs) or 1)


def similar(memory: Memory, others: list[Memory]) -> tuple[Memory, ...]:
    words = telling_words(f"{memory.title} {memory.text[:_COMPARED_CHARS]}").keys()
    return tuple(
        other
        for other in others
        if len(words & term_set(f"{other.title} {other.text[:_COMPARED_CHARS]}"))
        > _SIMILAR * len(words)
    )[:3]


def automatic_links(memory: Memory, others: list[Memory]) -> list[Link]:
    """By shared heading words and tags. Bodies never count."""
    words = telling_words(memory.heading)
    tags = {tag.casefold() for tag in memory.tags}
    found = []
    for other in others:
        shared_words = sum(words[word] for word in words.keys() & term_set(other.heading))
        shared_tags = sum(tag.casefold() in tags for tag in other.tags)
        affinity = min(1.0, 0.3 * shared_words) + min(0.5, 0.25 * shared_tags)
        if affinity >= LEAST_AFFINITY:
            weight = round(min(0.9, 0.3 + affinity), 3)
            found.append(Link(memory.id, other.id, "related", weight, automatic=True))
    return sorted(found, key=lambda link: -link.weight)[:MAX_AUTOMATIC_LINKS]


def title_survives(old: Memory, new: Memory) -> bool:
    """Whether the old title holds no word that the correction dropped from the text."""
    dropped = term_set(old.text[:_COMPARED_CHARS]) - term_set(new.text)
    given_up = {
        word for decision in read_decisions(new.text[:_COMPARED_CHARS]) for word in decision.old
    }
    words = telling_words(old.title).keys()
    return words.isdisjoint(dropped | given_up) and not words.isdisjoint(term_set(new.text))


def claims_disagree(one: Memory, other: Memory) -> bool:
    """The same subject and predicate with different values, at some same time."""
    return any(
        topic(ours) == topic(theirs)
        and fingerprint(ours.value) != fingerprint(theirs.value)
        and not _ends_before(ours, theirs)
        and not _ends_before(theirs, ours)
        for ours in one.claims
        for theirs in other.claims
    )


def _ends_before(one: Claim, other: Claim) -> bool:
    return bool(one.valid_to and other.valid_from and one.valid_to <= other.valid_from)
