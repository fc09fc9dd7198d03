"""How embeddings stand. Choosing a model or an endpoint is left to the command line."""

from starkeep.api.keep import Keep
from starkeep.recall.meaning_status import EmbeddingStatus
from starkeep.server.bodies import InWorkspace
from starkeep.server.channels import ADMIN, operation

_CATCH_UP_S = 5


@operation("/embeddings/status", ADMIN)
def embedding_status(keep: Keep, body: InWorkspace) -> EmbeddingStatus:
    return keep.embeddings.status(body.place(keep))


@operation("/embeddings/catch-up", ADMIN)
def catch_up(keep: Keep, body: InWorkspace) -> EmbeddingStatus:
    """Work for a few seconds, without waiting for a retry's time."""
    workspace = body.place(keep)
    keep.embeddings.catch_up(seconds=_CATCH_UP_S)
    return keep.embeddings.status(workspace)
