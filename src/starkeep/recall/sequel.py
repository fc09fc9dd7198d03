"""What was said after a search's hits, loaded only when it may bear on them."""

from starkeep.domain.messages import StoredMessage
from starkeep.recall.candidate import Candidate
from starkeep.recall.messages import load_messages
from starkeep.recall.pool import Pool
from starkeep.recall.shelf import Shelf
from starkeep.recall.survey import Survey
from starkeep.recall.withheld import Withheld
from starkeep.store.database import Database, Row
from starkeep.text.passages import best_sentence


class Sequel:
    def __init__(
        self, db: Database, shelf: Shelf | None, survey: Survey, hits: list[Candidate]
    ) -> None:
        self.db, self.shelf, self.survey = db, shelf, survey
        self.known = {hit.message_key: hit for hit in hits if hit.message_key}
        self._weights = survey.term_worths()
        self._sentences: dict[Candidate, str] = {}

    def sentence(self, hit: Candidate) -> str:
        """What the hit says about the query."""
        if hit not in self._sentences:
            title = f"{hit.memory.title} " if hit.memory else ""
            self._sentences[hit] = title + best_sentence(hit.passage, self._weights)
        return self._sentences[hit]

    def load(self, rows: list[Row]) -> list[Candidate]:
        """Candidates for passages, each message once, as the reader may see them."""
        if not rows:
            return []
        survey, pool = self.survey, Pool(rows)
        before = survey.filters.before
        loaded = [c for c in load_messages(self.db, pool, pool.keys, survey) if c]
        withheld = Withheld(self.db, survey.reader, [c.message_key for c in loaded])
        for candidate in loaded:
            assert isinstance(candidate.record, StoredMessage)
            candidate.text = withheld.text(candidate.message_key, candidate.record)
        shown = [c for c in loaded if c.text.strip("\0 ") and not (before and c.time >= before)]
        return list({self.known.setdefault(c.message_key, c): None for c in shown})
