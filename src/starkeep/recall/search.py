"""The one path from a query to ranked hits."""

from dataclasses import replace
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.hits import Hit
from starkeep.domain.startup import value_type
from starkeep.domain.weights import Weights
from starkeep.domain.workspaces import Reader
from starkeep.recall import layout, ordering
from starkeep.recall.candidate import Candidate
from starkeep.recall.explain import explain
from starkeep.recall.later import later_first
from starkeep.recall.library import Library
from starkeep.recall.memories import find_memories
from starkeep.recall.messages import rank_messages
from starkeep.recall.quoting import reconcile
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Filters, Survey
from starkeep.recall.turns import gather_turns
from starkeep.store import links, states
from starkeep.store.sessions import SESSION_SHIFT

# Extra candidates, to take the places of those that repeat a better one.
_SPARE = 4


@value_type
class Search:
    """A query, set against the shelves that its reader may use."""

    library: Library
    text: str
    survey: Survey
    message_shelf: Shelf | None
    memory_shelves: list[Shelf]

    @classmethod
    def begin(
        cls, library: Library, reader: Reader, text: str, now: datetime, filters: Filters
    ) -> "Search":
        if not isinstance(text, str):
            raise InvalidInputError(f"A query is text, not {text!r:.60}.")
        said, *noted = layout.shelves_read_in(reader.workspace_id)
        if reader.sealed:
            noted.remove(layout.SHARED_SHELF)
        if filters.only_said:
            noted = []
        only_memories = filters.kind or filters.layer or filters.only_memories
        shelves = library.shelves(noted if only_memories else [said, *noted])
        reader = replace(reader, now=now)
        survey = Survey(text, list(shelves.values()), reader, filters, now)
        memory_shelves = [shelves[name] for name in noted if name in shelves]
        return cls(library, text, survey, shelves.get(said), memory_shelves)

    def hits(self, limit: int, weights: Weights) -> list[Hit]:
        return explain(self.library.db, self.candidates(limit, weights)[:limit], self.survey)

    def add_meaning(self, weights: Weights) -> None:
        if self.library.embeddings.may_be_on:
            from starkeep.recall.meaning import begin

            shelves = [shelf for shelf in (self.message_shelf, *self.memory_shelves) if shelf]
            self.survey.meaning = begin(self.library, shelves, self.survey, self.text, weights)

    def candidates(self, limit: int, weights: Weights) -> list[Candidate]:
        """Best first. Later words that were put in may take it past the limit."""
        db, survey = self.library.db, self.survey
        self.add_meaning(weights)
        found = find_memories(db, self.memory_shelves, survey, limit)
        noted = {candidate.record.id: candidate for candidate in found}
        said: list[Candidate] = []
        if self.message_shelf and (turns := gather_turns(self.message_shelf, survey, limit)):
            for batch in rank_messages(
                db, turns, survey, self.library.model.ranker, limit + _SPARE
            ):
                sifted = survey.meaning.sift(batch, noted) if survey.meaning else batch
                said += reconcile(db, sifted, noted, survey)
                if len(said) >= limit:
                    break
        candidates = ordering.relevant([*noted.values(), *said])
        task = survey.reader.task
        task_sessions = states.numbers_of_task(db, task) if task else []
        for candidate in candidates:
            memory = candidate.memory
            of_task = (
                task and task in (memory.task, *memory.targets)
                if memory
                else candidate.key >> SESSION_SHIFT in task_sessions
            )
            ordering.weigh(candidate, weights, bool(of_task), survey.now)
        picked = ordering.pick(candidates, weights.redundancy, limit)
        if survey.meaning:
            survey.meaning.explain(picked)
        touching = links.touching(db, [c.record.id for c in picked if c.memory])
        for candidate in picked:
            candidate.links = touching.get(candidate.record.id, [])
        return later_first(db, self.message_shelf, survey, picked)
