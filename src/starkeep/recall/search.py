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
from starkeep.recall.later import LaterWords
from starkeep.recall.library import Library
from starkeep.recall.memories import find_memories
from starkeep.recall.messages import rank_messages
from starkeep.recall.quoting import reconcile
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Filters, Survey
from starkeep.recall.turns import gather_turns
from starkeep.store import links, states
from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.query import read_query

# Extra candidates, to take the places of those that repeat a better one.
_SPARE = 4


@value_type
class Search:
    """A query, set against the shelves that its reader may use."""

    library: Library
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
        only_memories = filters.kind or filters.layer or filters.only_memories
        shelves = library.shelves(noted if only_memories else [said, *noted])
        reader = replace(reader, now=now)
        survey = Survey(read_query(text, now), list(shelves.values()), reader, filters, now)
        return cls(library, survey, shelves.get(said), [shelves[n] for n in noted if n in shelves])

    def hits(self, limit: int, weights: Weights) -> list[Hit]:
        return explain(self.library.db, self.candidates(limit, weights)[:limit], self.survey)

    def candidates(self, limit: int, weights: Weights) -> list[Candidate]:
        """Best first. Later words that were put in may take it past the limit."""
        db, survey = self.library.db, self.survey
        found = find_memories(db, self.memory_shelves, survey, limit)
        noted = {candidate.record.id: candidate for candidate in found}
        said: list[Candidate] = []
        if self.message_shelf and (turns := gather_turns(self.message_shelf, survey, limit)):
            for batch in rank_messages(
                db, turns, survey, self.library.model.ranker, limit + _SPARE
            ):
                said += reconcile(db, batch, noted, survey)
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
        touching = links.touching(db, [c.record.id for c in picked if c.memory])
        for candidate in picked:
            candidate.links = touching.get(candidate.record.id, [])
        return LaterWords(db, self.message_shelf, survey).reorder(picked)
