"""Getting a model, from Hugging Face by name or from a folder, and making it ready to run."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from starkeep.embeddings import converting, extra, tokens
from starkeep.embeddings.errors import EmbeddingError
from starkeep.embeddings.local import GRAPH, MANUAL, MOST_TOKENS, LocalModel, Manual
from starkeep.system.files import FOLDER_MODE, replace

Files = Callable[[str], Path | None]
"""Gives one of the model's files, if it has that one."""

_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)


def full_name(name: str) -> str:
    """A folder's absolute path, or else a Hugging Face name."""
    if os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112 (Path's can raise)
        return str(Path(folder).absolute())
    if not _HUB_NAME.fullmatch(name):
        raise EmbeddingError(
            f"{name!r:.80} is neither a folder nor a Hugging Face name, such as owner/model."
        )
    return name


def is_whole(folder: Path) -> bool:
    return folder.is_dir() and _print_of(folder) == folder.name


def prepare(name: str, models: Path) -> Path:
    """Return a folder in `models`, named for its content. Nothing else here downloads."""
    source = Path(full_name(name))
    files = partial(_in_folder, source) if source.is_absolute() else _on_hub(name)
    models.mkdir(mode=FOLDER_MODE, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=models, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        try:
            _assemble(files, draft)
        except (EmbeddingError, OSError):
            raise
        # The errors of the libraries that read a model share no other base.
        except Exception as error:
            raise EmbeddingError(
                f"The model's files cannot be read ({type(error).__name__}). Choose another."
            ) from error
        try:
            LocalModel(draft).embed(["ready"])
        except EmbeddingError as error:
            raise EmbeddingError("It does not run as a sentence model. Choose another.") from error
        folder = models / _print_of(draft)
        if not is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            replace(draft, folder)
    return folder


def _assemble(files: Files, folder: Path) -> None:
    if not (tokenizer := files("tokenizer.json")):
        raise EmbeddingError("The model has no tokenizer.json. Choose another.")
    config = _settings(files, "config.json")
    if graph := files("onnx/model_quantized.onnx"):
        shutil.copyfile(graph, folder / GRAPH)
    elif converting.can_convert(config) and (weights := files("model.safetensors")):
        converting.convert(weights, config, folder / GRAPH)
    elif graph := files("onnx/model.onnx") or files("model.onnx"):
        shutil.copyfile(graph, folder / GRAPH)
    else:
        raise EmbeddingError(
            "The model has no model.onnx, and no model.safetensors of a BERT or XLM-RoBERTa. "
            "Choose another, or serve it from an endpoint."
        )
    tokens.save(tokenizer, folder)
    modes = _settings(files, "1_Pooling/config.json")
    pooling = "first" if modes.get("pooling_mode_cls_token") else "mean"
    pooling = "last" if modes.get("pooling_mode_lasttoken") else pooling
    trained = _settings(files, "sentence_bert_config.json").get("max_seq_length") or MOST_TOKENS
    manual = Manual(pooling, min(trained, MOST_TOKENS))
    (folder / MANUAL).write_text(json.dumps(manual._asdict()), encoding="utf-8")


def _settings(files: Files, name: str) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if (file := files(name)) else {}


def _in_folder(folder: Path, name: str) -> Path | None:
    return folder / name if (folder / name).is_file() else None


def _on_hub(model: str) -> Files:
    hub = extra.load("huggingface_hub")

    def asked(call: Callable[..., Any], *arguments: str) -> Any:
        try:
            return call(model, *arguments)
        # The client passes on the errors of its own HTTP library, whichever that is.
        except Exception as error:
            raise EmbeddingError(
                f"{model} could not be fetched from Hugging Face ({type(error).__name__}). "
                "Check the name and the network, set HF_ENDPOINT to a mirror, or give a folder."
            ) from error

    listed = asked(hub.list_repo_files)
    return lambda name: Path(asked(hub.hf_hub_download, name)) if name in listed else None


def _print_of(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:20]
