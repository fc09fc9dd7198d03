"""A workspace for the few milliseconds of one event."""

from starkeep.api.workspace import Workspace
from starkeep.domain.workspaces import WorkspaceRecord


class EventWorkspace(Workspace):
    """It is looked up once, and again in each transaction, which must see a seal or a merge."""

    _record: WorkspaceRecord | None = None
    _found_in: object = None
    _ensured_in: object = None

    def stored(self) -> WorkspaceRecord | None:
        transaction = self.library.db.transaction
        if self._record is None or (transaction and transaction is not self._found_in):
            self._record, self._found_in = super().stored(), transaction
        return self._record

    def _ensured(self) -> WorkspaceRecord:
        transaction = self.library.db.transaction
        if self._record is None or transaction is not self._ensured_in:
            self._record = super()._ensured()
            self._found_in = self._ensured_in = transaction
        return self._record
