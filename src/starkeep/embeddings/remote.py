"""A model behind an OpenAI-compatible endpoint."""

import json

import numpy as np

from starkeep.embeddings.errors import EmbeddingError, RefusedTextError
from starkeep.embeddings.sources import Source
from starkeep.embeddings.switch import URL, VARIABLES
from starkeep.embeddings.vectors import Array
from starkeep.endpoint import Endpoint

# A full batch at 16,384 dimensions, with every digit written out.
_LARGEST_RESPONSE_BYTES = 20_000_000
_ABOUT_THE_TEXTS = (400, 413, 422)


class RemoteModel:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.endpoint = Endpoint(source.url, "/embeddings", VARIABLES, EmbeddingError)

    def embed(self, texts: list[str], timeout_s: float) -> Array:
        source = self._source
        payload = {"model": source.model, "input": texts, "encoding_format": "float"}
        # Servers that cannot shorten a vector refuse the field.
        asked = {"dimensions": source.dimensions} if source.dimensions else {}
        try:
            reply = self.endpoint.post(payload | asked, timeout_s, _LARGEST_RESPONSE_BYTES)
        except TimeoutError:
            raise EmbeddingError("The endpoint gave no answer in time.") from None
        if not reply.is_success:
            failure = RefusedTextError if reply.status in _ABOUT_THE_TEXTS else EmbeddingError
            raise failure(self.endpoint.refusal(reply))
        try:
            items = sorted(json.loads(reply.body)["data"], key=lambda item: item.get("index") or 0)
            vectors = np.array([item["embedding"] for item in items], np.float64)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            vectors = np.empty(0)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise EmbeddingError(f"The endpoint's answer is not a vector a text. Check {URL}.")
        if source.dimensions not in (0, vectors.shape[1]):
            raise EmbeddingError(
                f"The endpoint gave {vectors.shape[1]} dimensions, not {source.dimensions}. "
                f"Check {VARIABLES}_DIMENSIONS."
            )
        return vectors
