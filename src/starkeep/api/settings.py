"""A workspace's policy and weights."""

from typing import TYPE_CHECKING, Any

from starkeep.domain.clock import When, moment
from starkeep.domain.hits import Hit
from starkeep.domain.policy import Policy
from starkeep.domain.startup import value_type
from starkeep.domain.weights import Weights
from starkeep.memory import settings
from starkeep.recall.asking import ask
from starkeep.recall.survey import Filters
from starkeep.store import settings as stored

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace


@value_type
class Comparison:
    weights: Weights
    """The draft."""
    current: list[Hit]
    draft: list[Hit]


class Settings:
    """With `expected_revision`, a change fails if another came first."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._db = workspace.library.db

    def policy(self) -> Policy:
        return stored.current(self._db, self._workspace.id, Policy)

    def set_policy(self, *, expected_revision: int | None = None, **changes: Any) -> Policy:
        with self._workspace.writing(create=True) as writing:
            return settings.save(writing, Policy, changes, expected_revision)

    def weights(self) -> Weights:
        return stored.current(self._db, self._workspace.id, Weights)

    def set_weights(self, *, expected_revision: int | None = None, **changes: Any) -> Weights:
        """The sliders that are not named rescale in proportion."""
        with self._workspace.writing(create=True) as writing:
            return settings.save(writing, Weights, changes, expected_revision)

    def weight_history(self) -> list[Weights]:
        return stored.versions(self._db, self._workspace.id, Weights)

    def restore_weights(self, revision: int) -> Weights:
        with self._workspace.writing(create=True) as writing:
            return settings.restore(writing, Weights, revision)

    def try_weights(
        self,
        query: str,
        *,
        limit: int = 10,
        session: str = "",
        now: When | None = None,
        **changes: Any,
    ) -> Comparison:
        """One query under the current weights and under a draft. Nothing is saved.

        With a `session`, it is ranked for that session and its task.
        """
        draft, at = settings.drafted(self.weights(), changes), moment(now)
        library, readers = self._workspace.library, [self._workspace.reader(session)]
        current, drafted = (
            ask(library, readers, query, limit, at, Filters(), weights=w) for w in (None, draft)
        )
        return Comparison(draft, current, drafted)
