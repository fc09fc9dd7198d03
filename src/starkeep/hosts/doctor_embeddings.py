"""Checking embeddings. An endpoint is not called: its last failure speaks for it."""

from collections.abc import Iterator

from starkeep.domain.errors import SettingError
from starkeep.embeddings.errors import EmbeddingError
from starkeep.hosts.doctor_findings import FAULT, NOTE, OK, Finding
from starkeep.recall.library import Library
from starkeep.recall.meaning_status import status

_CATCH_UP = "starkeep embeddings catch-up"


def check_embeddings(library: Library) -> Iterator[Finding]:
    """Nothing, while they are off."""
    if not library.embeddings.may_be_on or not (found := status(library, None)).on:
        return
    if problem := found.problem or _local_problem(library):
        message = f"Embedding is failing, so searches go by words alone. {problem}"
        yield Finding("embeddings", FAULT, EmbeddingError.code, message, f"Then run: {_CATCH_UP}")
    elif found.pending:
        message = f"{found.model}, with {found.pending:,} to embed. {found.summary}"
        yield Finding("embeddings", NOTE, "embedding_behind", message, f"Run: {_CATCH_UP}")
    else:
        yield Finding("embeddings", OK, "embedded", f"{found.model} has embedded everything.")


def _local_problem(library: Library) -> str:
    try:
        if (embedder := library.embeddings.embedder()) and not embedder.source.url:
            embedder.embed([])
    except (EmbeddingError, SettingError) as error:
        return str(error)
    return ""
