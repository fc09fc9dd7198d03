"""Text to token ids, without loading a whole multilingual vocabulary.

Compiling 250,000 Unigram pieces takes 0.9 s and 400 MB, which a hook does not have. Only the pieces
that occur in a text bear on how it is split, so those are looked up on disk and compiled alone.
"""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np

from starkeep.embeddings import extra

_TOKENIZER, _PIECES = "tokenizer.json", "pieces.npy"
_WORD_START = "▁"
_BETWEEN_WORDS = re.compile(r"[\s\0-\x1f\u200b-\u200f\ufeff\ufffd▁]+")
_LONGEST_PIECE = 16


def save(source: Path, folder: Path) -> None:
    """Put a `tokenizer.json` into the form that `Tokens` reads."""
    spec = json.loads(source.read_bytes())
    if _can_be_trimmed(spec):
        vocabulary = spec["model"]["vocab"]
        texts = np.array([text.encode() for text, _ in vocabulary])
        pieces = np.empty(len(texts), [("text", texts.dtype), ("id", "<i4"), ("score", "<f8")])
        pieces["text"], pieces["id"] = texts, np.arange(len(texts))
        pieces["score"] = [score for _, score in vocabulary]
        np.save(folder / _PIECES, pieces[texts.argsort()])
        # The special tokens come first, and keep their ids.
        spec["model"]["vocab"] = vocabulary[: spec["model"]["unk_id"] + 1]
        spec["added_tokens"] = []
    (folder / _TOKENIZER).write_text(json.dumps(spec), encoding="utf-8")


def _can_be_trimmed(spec: dict[str, Any]) -> bool:
    """XLM-RoBERTa's kind, whose normalising is NFKC and whose pieces lie within words."""
    model, normalizer = spec["model"], spec["normalizer"] or {}
    steps = {step.get("type") for step in normalizer.get("normalizers", [normalizer])}
    return (
        model.get("type") == "Unigram"
        and steps <= {"Precompiled", "Replace", "Strip"}
        and [text for text, _ in model["vocab"][:4]] == ["<s>", "<pad>", "</s>", "<unk>"]
        and all(len(text) <= _LONGEST_PIECE for text, _ in model["vocab"])
    )


class Tokens:
    def __init__(self, folder: Path, most: int) -> None:
        self._library = extra.load("tokenizers")
        self._truncation = self._library.Truncation(most)
        self._spec = json.loads((folder / _TOKENIZER).read_bytes())
        self._pieces = self._whole = None
        if (folder / _PIECES).exists():
            self._pieces = np.load(folder / _PIECES, mmap_mode="r")
        else:
            self._whole = self._compile(self._spec)

    def encode(self, texts: list[str]) -> list[list[int]]:
        if self._pieces is None:
            return [self._encode(self._whole, text) for text in texts]
        found, model = _pieces_in(texts, self._pieces), self._spec["model"]
        vocabulary = [[text.decode(), score] for text, _, score in found]
        ids = [*range(len(model["vocab"])), *(piece_id for _, piece_id, _ in found)]
        small = self._compile(
            self._spec | {"model": model | {"vocab": model["vocab"] + vocabulary}}
        )
        return [[ids[own] for own in self._encode(small, text)] for text in texts]

    def _compile(self, spec: dict[str, Any]) -> Any:
        return self._library.Tokenizer.from_str(json.dumps(spec)).compile()

    def _encode(self, tokenizer: Any, text: str) -> list[int]:
        # "[SEP]" in someone's text is text.
        options = {"encode_special_tokens": True, "padding": None, "truncation": self._truncation}
        return list(tokenizer.encode(text, **options).ids)


def _pieces_in(texts: list[str], pieces: Any) -> list[tuple[bytes, int, float]]:
    """With the special tokens left out."""
    words = _BETWEEN_WORDS.split(unicodedata.normalize("NFKC", " ".join(texts)))
    parts = {
        word[start:stop].encode()
        for word in {_WORD_START + word for word in words}
        for start in range(len(word))
        for stop in range(start + 1, min(start + _LONGEST_PIECE, len(word)) + 1)
    }
    known = pieces["text"]
    wanted = np.array(sorted(part for part in parts if len(part) <= known.itemsize), known.dtype)
    near = pieces[known.searchsorted(wanted).clip(max=len(pieces) - 1)]
    found: list[tuple[bytes, int, float]] = near[
        (near["text"] == wanted) & (near["id"] > 3)
    ].tolist()
    return found
