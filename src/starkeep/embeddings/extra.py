"""Loading the libraries that a local model needs, with their telemetry off."""

import os
from importlib import import_module
from typing import Any

from starkeep.embeddings.errors import EmbeddingError


def load(module: str) -> Any:
    # Each reads its switch as it is imported.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    try:
        return import_module(module)
    except ImportError as error:
        raise EmbeddingError(
            f"A local model needs {error.name or module}. "
            'Install it with: pip install "starkeep[embeddings]"'
        ) from error
