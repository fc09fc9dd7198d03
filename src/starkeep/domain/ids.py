"""Ids are a letter for the kind of record and 80 bits, so that two stores never share one."""

import os
from hashlib import sha256

_ID_BYTES = 10


def new_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(_ID_BYTES).hex()}"


def derived_id(prefix: str, *parts: str) -> str:
    """The same parts always give the same id, which makes reading a log twice harmless."""
    return f"{prefix}_{digest(chr(0).join(parts))[: 2 * _ID_BYTES]}"


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
