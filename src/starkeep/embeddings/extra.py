"""Loading the libraries of the `embeddings` extra, with their telemetry off."""

import os
import warnings
from importlib import import_module
from typing import Any

from starkeep.embeddings.errors import EmbeddingError


def load(module: str) -> Any:
    # Each reads its switch as it is imported.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    try:
        with warnings.catch_warnings():
            # FAISS warns as it loads, and crashes the process if warnings are errors.
            warnings.simplefilter("ignore", DeprecationWarning)
            return import_module(module)
    except ImportError as error:
        raise EmbeddingError(
            f"Embeddings need {error.name or module} here. "
            "Install Starkeep again with its `embeddings` extra; in a clone: "
            'pip install ".[embeddings]"'
        ) from error
