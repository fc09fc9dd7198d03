"""What waits for the owner's word."""

from typing import TYPE_CHECKING, Any

from starkeep.api.tools.calling import carry_out
from starkeep.domain.clock import When, moment
from starkeep.domain.errors import NotFoundError
from starkeep.domain.memories import Memory
from starkeep.domain.sessions import Proposal
from starkeep.domain.tasks import TASK_CONFLICT
from starkeep.forgetting import review
from starkeep.forgetting.review import Waiting
from starkeep.store import proposals

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace


class Review:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._db = workspace.library.db

    def waiting(self, *, now: When | None = None) -> Waiting:
        return review.waiting(self._db, self._workspace.reader(), moment(now))

    def resolve(self, kept_id: str, other_id: str, *, keep_both: bool = False) -> Memory:
        """End a conflict: the first supersedes the second, unless both are to stay."""
        with self._workspace.writing() as writing:
            return review.resolve(writing, kept_id, other_id, keep_both=keep_both)

    def approve(self, proposal_id: str) -> dict[str, Any]:
        """Carry out the model's call, and return the tool's result."""
        with self._workspace.writing() as writing:
            proposal = self._proposal(proposal_id)
            proposals.delete(self._db, proposal, "approved")
            if proposal.tool == TASK_CONFLICT:
                return {"ok": True, "id": review.take_other_side(writing, proposal).id}
            return carry_out(self._workspace, writing, proposal)

    def reject(self, proposal_id: str) -> None:
        with self._workspace.writing():
            proposals.delete(self._db, self._proposal(proposal_id), "rejected")

    def _proposal(self, proposal_id: str) -> Proposal:
        for proposal in proposals.of_workspace(self._db, self._workspace.id):
            if proposal.id == proposal_id:
                return proposal
        raise NotFoundError(f"No proposal in this workspace has the id {proposal_id!r}.")
