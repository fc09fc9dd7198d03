"""A local model in a process of its own, for a caller that has a deadline.

ONNX Runtime holds the interpreter while it loads a model, so no thread could stop waiting for it.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.vectors import Array

_TOLD_WHY = 3


def embed(folder: Path, texts: list[str], timeout_s: float) -> Array:
    try:
        done = subprocess.run(
            # Without -P, a module in the current folder could stand in for one of ours.
            [sys.executable, "-P", "-m", __name__, str(folder)],
            input=json.dumps(texts).encode(),
            capture_output=True,
            timeout=timeout_s,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise EmbeddingError("The local model gave no answer in time.") from None
    except OSError as error:
        raise EmbeddingError(f"The local model could not be started: {error.strerror}.") from error
    if done.returncode:
        told = done.stdout.decode() if done.returncode == _TOLD_WHY else ""
        raise EmbeddingError(told or f"The local model crashed (status {done.returncode}).")
    return np.frombuffer(done.stdout, np.float32).reshape(len(texts), -1)


def _main() -> int:
    from starkeep.embeddings.local import LocalModel

    texts = json.load(sys.stdin)
    try:
        answer, status = LocalModel(Path(sys.argv[1])).embed(texts).tobytes(), 0
    except EmbeddingError as error:
        answer, status = str(error).encode(), _TOLD_WHY
    sys.stdout.buffer.write(answer)
    return status


if __name__ == "__main__":
    sys.exit(_main())
