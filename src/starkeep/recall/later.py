"""Later words first: where the person has since changed their word, that leads."""

from itertools import islice, pairwise

import numpy as np

from starkeep.domain.clock import to_micros
from starkeep.domain.memories import CONFLICTS
from starkeep.domain.messages import ASSISTANT, StoredMessage
from starkeep.recall import layout
from starkeep.recall.candidate import Candidate
from starkeep.recall.layout import DECISION_LABEL, PART_BITS
from starkeep.recall.messages import load_messages
from starkeep.recall.pool import Pool
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import LATEST, Survey
from starkeep.recall.withheld import Withheld
from starkeep.store import memories, messages
from starkeep.store.database import Database, Row
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.changes import states_choice
from starkeep.text.passages import best_sentence
from starkeep.text.prose import is_question
from starkeep.text.subjects import Decision, Subject, read_decisions, telling_words
from starkeep.text.terms import CHARACTER_IDS, term_set

# The best few hits lead the search for changes; any hit can then be marked by what it finds.
ANCHORS = 3
GATHERED = 8
ROUNDS = 3
# How many messages back a change with no subject may find one, and a claim its objection.
LOOK_BACK = 6
LOOK_AHEAD = 3
_ANCHOR_TERMS = 24
_SAME_CLAIM = 0.6


class Thread:
    """A hit, and the person's later decisions on its subject."""

    def __init__(self, first: Candidate, sentence: str) -> None:
        self.members = [first]
        self.subject = Subject(sentence)

    def holds(self, message_key: int) -> bool:
        return any(member.message_key == message_key for member in self.members)

    def in_session_of(self, candidate: Candidate) -> bool:
        session = candidate.key >> SESSION_SHIFT
        return session > 0 and any(m.key >> SESSION_SHIFT == session for m in self.members)


class LaterWords:
    def __init__(self, db: Database, shelf: Shelf | None, survey: Survey) -> None:
        self._db, self._shelf, self._survey = db, shelf, survey
        self._weights = survey.term_worths()
        self._known: dict[int, Candidate] = {}
        self._sentences: dict[Candidate, str] = {}

    def reorder(self, hits: list[Candidate]) -> list[Candidate]:
        self._known = {hit.message_key: hit for hit in hits if hit.message_key}
        self._mark_changes(hits)
        self._mark_objections(hits)
        self._mark_corrections(hits)
        ordered: list[Candidate] = []
        for hit in hits:
            latest = hit
            while latest.later:
                latest = latest.later
            if latest is not hit:
                hit.later = latest
                if latest not in ordered:
                    _lift(latest, hit)
                    ordered.append(latest)
            if hit not in ordered:
                ordered.append(hit)
        return ordered

    def _sentence(self, hit: Candidate) -> str:
        """What the hit says about the query."""
        if hit not in self._sentences:
            title = f"{hit.memory.title} " if hit.memory else ""
            self._sentences[hit] = title + best_sentence(hit.passage, self._weights)
        return self._sentences[hit]

    def _mark_changes(self, hits: list[Candidate]) -> None:
        shelf = self._shelf
        searchable = shelf is not None and shelf.frequencies([DECISION_LABEL])[0] > 0
        decisions = [hit for hit in hits if hit.memory and read_decisions(hit.passage)]
        if not searchable and not decisions:
            return
        decisions += [hit for hit in hits if hit.flags & layout.DECIDES]
        stating = (hit for hit in hits if hit.fields.any() and not is_question(self._sentence(hit)))
        threads = [Thread(hit, self._sentence(hit)) for hit in islice(stating, ANCHORS)]
        for _ in range(ROUNDS):
            if threads and shelf and searchable:
                decisions += self._gather(shelf, threads, decisions)
            decisions.sort(key=lambda candidate: candidate.order)
            # A decision just found may lead on to one that shares nothing with the hit.
            if not sum(self._follow(thread, decisions) for thread in threads):
                break
        changed = [thread for thread in threads if len(thread.members) > 1]
        if changed:
            decisions = [c for c in decisions if any(c in t.members for t in changed)]
            for hit in stating:
                changed.append(Thread(hit, self._sentence(hit)))
                self._follow(changed[-1], decisions)
        for thread in changed:
            for member, following in pairwise(thread.members):
                member.later = member.later or following

    def _gather(self, shelf: Shelf, threads: list[Thread], had: list[Candidate]) -> list[Candidate]:
        weights: dict[int, int] = {}
        for thread in threads:
            terms = sorted(term for term in thread.subject.terms if term >= CHARACTER_IDS)
            weights |= dict.fromkeys(terms[:_ANCHOR_TERMS], 1)
            weights |= {layout.label("family", family): 4 for family in thread.subject.families}
            for member in thread.members:
                weights[layout.label("session", member.key >> SESSION_SHIFT)] = 3
        weights |= {term.id: 3 for term in self._survey.terms[:_ANCHOR_TERMS] if term.rarity}
        since = min(to_micros(thread.members[0].time) for thread in threads)
        request = self._survey.request(
            weights, (DECISION_LABEL,), tuple(weights), times=(since, LATEST)
        )
        rows = shelf.gather(request, GATHERED, self._survey.reader.reaches)
        return [candidate for candidate in self._load(rows) if candidate not in had]

    def _follow(self, thread: Thread, decisions: list[Candidate]) -> bool:
        size = len(thread.members)
        for candidate in decisions:
            if candidate.order > thread.members[-1].order:
                for decision in read_decisions(candidate.passage):
                    if self._continues(thread, candidate, decision):
                        thread.members.append(candidate)
                        thread.subject.add(decision)
                        break
        return len(thread.members) > size

    def _continues(self, thread: Thread, candidate: Candidate, decision: Decision) -> bool:
        subject = thread.subject
        if subject.is_changed_by(decision, same_session=thread.in_session_of(candidate)):
            return True
        if decision.subject or not decision.cued or candidate.memory:
            return False
        if subject.already_says(decision) or subject.differs_in_family(decision):
            return False
        # With no subject of its own, it is about what the conversation was last deciding.
        preceding = messages.before(self._db, candidate.message_key, LOOK_BACK)
        for distance, (key, message) in enumerate(preceding.items()):
            by_person = message.speaker != ASSISTANT
            decides = by_person and bool(
                read_decisions(message.text) or states_choice(message.text)
            )
            if thread.holds(key) and (decides or distance < 2):
                return True
            if decides:
                return subject.mentions(telling_words(message.text[:200]))
        return subject.shares_family(decision) or (
            len(thread.members) > 1 and subject.mentions(decision.new)
        )

    def _mark_objections(self, hits: list[Candidate]) -> None:
        claims = [hit for hit in hits if hit.flags & layout.BY_ASSISTANT]
        if not claims or not self._shelf:
            return
        steps = range(1, LOOK_AHEAD + 1)
        ahead = {c: [(c.key >> PART_BITS) + step << PART_BITS for step in steps] for c in claims}
        keys = np.array([key for following in ahead.values() for key in following])
        rows = {row[0]: row for row in self._shelf.fetch(keys, self._survey.reader.reaches)}
        flags = {key: layout.unpack_traits(row[1])[-1] for key, row in rows.items()}
        for claim, following in ahead.items():
            answer = next((k for k in following if not flags.get(k, 0) & layout.BY_ASSISTANT), 0)
            if not flags.get(answer, 0) & layout.OBJECTS:
                continue
            for objection in self._load([rows[answer]]):
                words = telling_words(self._sentence(claim))
                for other in claims:
                    repeated = words.keys() & term_set(self._sentence(other))
                    alike = sum(map(words.__getitem__, repeated)) > _SAME_CLAIM * sum(
                        words.values()
                    )
                    # The assistant's own acceptance of the objection shares the claim's words.
                    if other is claim or (alike and other.order < objection.order):
                        other.later = other.later or objection

    def _mark_corrections(self, hits: list[Candidate]) -> None:
        """A corrected memory's old value may stand in messages that it never quoted."""
        noted = {hit.record.id: hit for hit in hits if hit.memory}
        for hit in noted.values():
            for link in hit.links:
                rival = noted.get(link.other(hit.record.id))
                if link.kind == CONFLICTS and rival and rival.order > hit.order:
                    hit.later = hit.later or rival
        if not noted or not self._known:
            return
        for old in memories.predecessors(self._db, list(noted)):
            current = noted[old.successor]
            words, now = telling_words(old.text[:400]), term_set(current.passage)
            given_up, kept = words.keys() - now, words.keys() & now
            for hit in self._known.values() if old.status == "superseded" else ():
                said = set(hit.terms.tolist())
                if hit.order < current.order and said & given_up and said & kept:
                    hit.later = hit.later or current

    def _load(self, rows: list[Row]) -> list[Candidate]:
        """Candidates for passages, each message once, as the reader may see them."""
        if not rows:
            return []
        survey, pool = self._survey, Pool(rows)
        before = survey.filters.before
        loaded = [c for c in load_messages(self._db, pool, pool.keys, survey) if c]
        withheld = Withheld(self._db, survey.reader, [c.message_key for c in loaded])
        for candidate in loaded:
            assert isinstance(candidate.record, StoredMessage)
            candidate.text = withheld.text(candidate.message_key, candidate.record)
        shown = [c for c in loaded if c.text.strip("\0 ") and not (before and c.time >= before)]
        return list({self._known.setdefault(c.message_key, c): None for c in shown})


def _lift(latest: Candidate, earlier: Candidate) -> None:
    """The later word answers the query as well as the hit that it replaces."""
    latest.signals.append("the latest word on this")
    latest.via = earlier.record.id
    latest.relevance = max(latest.relevance, earlier.relevance)
    latest.credit = np.maximum(latest.credit, earlier.credit)
    latest.shares["later"] = max(0.0, earlier.score - latest.score)
    latest.score = max(latest.score, earlier.score)
