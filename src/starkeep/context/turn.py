"""The turn being served: whose it is, when, and what that session has in view."""

from datetime import datetime

from starkeep.domain.sessions import SessionState
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.recall.library import Library
from starkeep.store import messages, receipts
from starkeep.store.database import Database
from starkeep.store.states import Served


@value_type
class Turn:
    library: Library
    reader: Reader
    served: Served
    now: datetime

    @property
    def db(self) -> Database:
        return self.library.db

    @property
    def state(self) -> SessionState:
        return self.served.state

    @property
    def own_keys(self) -> range:
        """Of the session's messages since its last compaction."""
        first = messages.key_of(self.served.number, self.state.compacted_at + 1)
        return range(first, self.served.next_key)

    def in_view(self, ids: list[str]) -> set[str]:
        """Those that it was given, or whose words were said in it, since its last compaction."""
        seen = receipts.exposures(self.db, self.served.number, ids)
        given = {record_id for record_id, epoch in seen.items() if epoch == self.state.epoch}
        return given | receipts.quoting_within(self.db, ids, self.own_keys, withdrawn=False)
