"""How embedding fails. No message repeats a key, a URL, or anything that an endpoint sent."""

from starkeep.domain.errors import StarkeepError


class EmbeddingError(StarkeepError):
    code = "embedding_failed"


class RefusedTextError(EmbeddingError):
    """The model works, but not on these texts."""


class QuotaSpentError(EmbeddingError):
    code = "embedding_quota_spent"
