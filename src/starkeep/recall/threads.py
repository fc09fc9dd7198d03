"""Following a hit through the person's later changes of mind on its subject."""

from itertools import accumulate, islice, pairwise

from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.messages import ASSISTANT
from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import DECISION_LABEL
from starkeep.recall.sequel import Sequel
from starkeep.recall.shelf import Ask, Shelf
from starkeep.store import messages
from starkeep.store.database import Row
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.changes import states_choice
from starkeep.text.glossary import synonyms
from starkeep.text.prose import is_question, is_small_talk
from starkeep.text.subjects import Decision, Subject, read_decisions, telling_words, unpacked
from starkeep.text.terms import CHARACTER_IDS

# The best few hits lead the search for changes; any hit can then be marked by what it finds.
ANCHORS = 3
GATHERED = 8
ROUNDS = 3
# How many messages back a change with no subject may find one.
LOOK_BACK = 6
_ANCHOR_TERMS = 64
_POSTINGS = 3000
_READ_CHARS = 200


class Thread:
    """A hit, and the person's later decisions on its subject."""

    def __init__(self, first: Candidate, sentence: str) -> None:
        self.members = [first]
        self.subject = Subject(sentence)

    def holds(self, message_id: str) -> bool:
        """Whether the message is a member, or a member quotes it."""
        quotes = (quote for m in self.members if m.memory for quote in m.memory.quotes)
        return message_id in {*(m.record.id for m in self.members), *(q.message for q in quotes)}

    def in_session_of(self, key: int) -> bool:
        session = key >> SESSION_SHIFT
        return session > 0 and any(m.key >> SESSION_SHIFT == session for m in self.members)


def mark_changes(sequel: Sequel, hits: list[Candidate]) -> None:
    shelf = sequel.shelf
    searchable = shelf is not None and shelf.frequencies([DECISION_LABEL])[0] > 0
    # Only the person can change their word.
    noted = [hit for hit in hits if hit.memory and not hit.memory.unverified]
    decisions = [hit for hit in noted if hit.decisions]
    if not searchable and not decisions:
        return
    decisions += [hit for hit in hits if hit.flags & layout.DECIDES]
    stating = (hit for hit in hits if hit.fields.any() and not is_question(sequel.sentence(hit)))
    threads = [Thread(hit, sequel.sentence(hit)) for hit in islice(stating, ANCHORS)]
    for _ in range(ROUNDS):
        if threads and shelf and searchable:
            decisions += _gather(sequel, shelf, threads, decisions)
        decisions.sort(key=lambda candidate: candidate.order)
        # A decision just found may lead on to one that shares nothing with the hit.
        if not sum(_follow(sequel, thread, decisions) for thread in threads):
            break
    changed = [thread for thread in threads if len(thread.members) > 1]
    if changed:
        decisions = [c for c in decisions if any(c in t.members for t in changed)]
        for hit in stating:
            changed.append(Thread(hit, sequel.sentence(hit)))
            _follow(sequel, changed[-1], decisions)
    for thread in changed:
        for member, following in pairwise(thread.members):
            member.later = member.later or following


def _gather(
    sequel: Sequel, shelf: Shelf, threads: list[Thread], had: list[Candidate]
) -> list[Candidate]:
    weights: dict[int, int] = {}
    for thread in threads:
        terms = sorted(term for term in thread.subject.terms if term >= CHARACTER_IDS)
        for term in terms[:_ANCHOR_TERMS]:
            weights |= dict.fromkeys((term, *synonyms(term)), 1)
        weights |= {layout.label("family", family): 4 for family in thread.subject.families}
        for member in thread.members:
            weights[layout.label("session", member.key >> SESSION_SHIFT)] = 3
    weights |= {term.id: 3 for term in sequel.survey.terms[:_ANCHOR_TERMS] if term.rarity}
    weights = _rarest(shelf, {layout.decided(term): weight for term, weight in weights.items()})
    if not weights:
        return []
    since = min(to_micros(thread.members[0].time) for thread in threads)
    request = sequel.survey.request(weights, tuple(weights), times=(since, ALL_TIME[1]))
    rows = shelf.gather(sequel.survey.reader.reaches, Ask(request, GATHERED))
    # Seldom does any bear on a thread, which shows without loading their messages.
    if not any(_may_continue(thread, row) for row in rows for thread in threads):
        return []
    return [candidate for candidate in sequel.load(rows) if candidate not in had]


def _rarest(shelf: Shelf, weights: dict[int, int]) -> dict[int, int]:
    """Of the terms that some decision has, as many as a budget of postings allows."""
    counts = zip(shelf.frequencies(list(weights)).tolist(), weights, strict=True)
    held = sorted(pair for pair in counts if pair[0])
    spent = accumulate((count for count, _ in held), initial=0)
    return {t: weights[t] for (_, t), total in zip(held, spent, strict=False) if total < _POSTINGS}


def _may_continue(thread: Thread, row: Row) -> bool:
    subject, same_session = thread.subject, thread.in_session_of(row[0])
    return any(
        subject.is_changed_by(decision, same_session=same_session)
        or (_lacks_subject(decision) and subject.could_take(decision))
        for decision in unpacked(layout.reading_of(row[1]))
    )


def _lacks_subject(decision: Decision) -> bool:
    return decision.cued and not (decision.subject or decision.old)


def _follow(sequel: Sequel, thread: Thread, decisions: list[Candidate]) -> bool:
    size = len(thread.members)
    for candidate in decisions:
        if candidate.order > thread.members[-1].order and not thread.holds(candidate.record.id):
            for decision in candidate.decisions:
                if _continues(sequel, thread, candidate, decision):
                    thread.members.append(candidate)
                    thread.subject.add(decision)
                    break
    return len(thread.members) > size


def _continues(sequel: Sequel, thread: Thread, candidate: Candidate, decision: Decision) -> bool:
    subject = thread.subject
    if subject.is_changed_by(decision, same_session=thread.in_session_of(candidate.key)):
        return True
    if candidate.memory or not _lacks_subject(decision) or not subject.could_take(decision):
        return False
    # With no subject of its own, it is about what the conversation was last deciding.
    preceding = messages.before(sequel.db, candidate.message_key, LOOK_BACK)
    for distance, message in enumerate(preceding.values()):
        by_person = message.speaker != ASSISTANT
        decides = by_person and bool(read_decisions(message.text) or states_choice(message.text))
        if thread.holds(message.id) and (decides or distance < 2):
            return True
        said = message.text[:_READ_CHARS]
        if decides:
            is_nearer = Subject(said).could_take(decision)
        else:
            is_nearer = by_person and not is_small_talk(said) and decision.may_answer(said)
        if is_nearer:
            return subject.mentions(telling_words(said))
    return subject.shares_family(decision) or subject.held_before(decision)
