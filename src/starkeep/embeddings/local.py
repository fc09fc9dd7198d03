"""A sentence model on this machine, run by ONNX Runtime from a folder that `fetching` prepared."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from starkeep.embeddings import extra
from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.tokens import Tokens
from starkeep.embeddings.vectors import Array

GRAPH, MANUAL = "model.onnx", "starkeep.json"
# A passage is about 200 tokens, and attention costs the square of the length.
MOST_TOKENS = 256


class Manual(NamedTuple):
    """How the model is meant to be used."""

    pooling: str
    """`first`, `mean` or `last`: which tokens' vectors stand for the text."""
    most_tokens: int


class LocalModel:
    def __init__(self, folder: Path) -> None:
        runtime = extra.load("onnxruntime")
        options = runtime.SessionOptions()
        # It works in the background of someone's real job.
        options.intra_op_num_threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        try:
            self._manual = Manual(**json.loads((folder / MANUAL).read_bytes()))
            self._tokens = Tokens(folder, self._manual.most_tokens)
            self._session = runtime.InferenceSession(
                folder / GRAPH, options, providers=["CPUExecutionProvider"]
            )
        except EmbeddingError:
            raise
        # The errors of these libraries share no other base.
        except Exception as error:
            raise _unusable(error) from error
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, texts: list[str]) -> Array:
        try:
            return np.array([self._embed(ids) for ids in self._tokens.encode(texts)], np.float32)
        except Exception as error:
            raise _unusable(error) from error

    def _embed(self, ids: list[int]) -> Any:
        """Alone, as an int8 model scales a batch together: its neighbours would move a vector."""
        tokens = np.array([ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
            "position_ids": np.arange(len(ids), dtype=np.int64)[None],
        }
        [vectors] = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        if vectors.ndim == 1:
            return vectors
        pooling = self._manual.pooling
        return vectors.mean(axis=0) if pooling == "mean" else vectors[-(pooling == "last")]


@lru_cache(maxsize=1)
def loaded(folder: Path) -> LocalModel:
    """Kept for the process, as the MCP server opens the store afresh for each call."""
    return LocalModel(folder)


def _unusable(error: Exception) -> EmbeddingError:
    return EmbeddingError(
        f"The local model cannot be run ({type(error).__name__}). "
        "To fetch it again, run: starkeep embeddings on"
    )
