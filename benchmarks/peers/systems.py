"""Each system behind the same two calls. This file runs in the system's own environment.

`record` takes turns as dicts. `search` returns the ids of at most ten turns. A peer is given one
`speaker: text` entry for each turn, with default settings and no language model.
"""

import asyncio
import os
import shutil
from collections.abc import Callable
from pathlib import Path

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
LIMIT = 10

Turn = dict[str, str]
Calls = tuple[Callable[[list[Turn]], object], Callable[[str, str], list[str]]]


def starkeep(home: Path) -> Calls:
    from starkeep import Keep, Message

    workspace = Keep.open(home / "store").workspace(home / "project")

    def search(query: str, now: str) -> list[str]:
        return [hit.message_ids[0] for hit in workspace.search(query, LIMIT, now)]

    return lambda turns: workspace.record([Message(**turn) for turn in turns]), search


def mem0(home: Path) -> Calls:
    from fastembed import SparseTextEmbedding
    from mem0 import Memory
    from spacy.lang.en.stop_words import STOP_WORDS

    _teach_fastembed()
    vectors = {"path": str(home / "qdrant"), "on_disk": True, "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
            "vector_store": {"provider": "qdrant", "config": vectors},
            "llm": {"provider": "openai", "config": {"api_key": "never used"}},
        }
    )
    # Its BM25 "model" is a list of stop words. Without one it would search by vectors alone.
    memory.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", specific_model_path=str(home), stopwords=set(STOP_WORDS)
    )

    def record(turns: list[Turn]) -> None:
        for turn in turns:
            memory.add(_entry(turn), user_id="owner", metadata={"turn": turn["id"]}, infer=False)

    def search(query: str, _: str) -> list[str]:
        found = memory.search(query, top_k=LIMIT, filters={"user_id": "owner"})
        return [hit["metadata"]["turn"] for hit in found["results"]]

    return record, search


def mempalace(home: Path) -> Calls:
    os.environ["MEMPALACE_PALACE_PATH"] = str(home / "palace")
    # Chroma reads the model from here, and would otherwise download its own copy.
    model = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    if not model.exists():
        model.mkdir(parents=True)
        for file in Path(os.environ["PEER_MODEL"]).rglob("*.*"):
            shutil.copy(file, model)
    from mempalace.mcp_server import tool_add_drawer, tool_search

    def record(turns: list[Turn]) -> None:
        for turn in turns:
            answer = tool_add_drawer("chats", "all", _entry(turn), source_file=_file_name(turn))
            assert answer["success"], answer

    def search(query: str, _: str) -> list[str]:
        return [_turn_id(hit["source_file"]) for hit in tool_search(query, LIMIT)["results"]]

    return record, search


def basic_memory(home: Path) -> Calls:
    os.environ["BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL"] = MODEL
    os.environ["BASIC_MEMORY_SEMANTIC_EMBEDDING_CACHE_DIR"] = os.environ["FASTEMBED_CACHE_PATH"]
    _teach_fastembed()
    from basic_memory.mcp.server import mcp
    from basic_memory.mcp.tools import search_notes, write_note
    from fastmcp import Client

    run = asyncio.new_event_loop().run_until_complete
    # Its server sets the store up as a client connects.
    run(Client(mcp).__aenter__())

    def record(turns: list[Turn]) -> None:
        for turn in turns:
            run(write_note(_file_name(turn), _entry(turn), "chats"))

    def search(query: str, _: str) -> list[str]:
        found = run(search_notes(query, page_size=LIMIT, output_format="json"))
        # It answers a query that it cannot parse with advice.
        return [] if isinstance(found, str) else [_turn_id(r["title"]) for r in found["results"]]

    return record, search


SYSTEMS = {"Starkeep": starkeep, "mem0": mem0, "MemPalace": mempalace, "basic-memory": basic_memory}


def _entry(turn: Turn) -> str:
    return f"{turn['speaker']}: {turn['text']}"


def _file_name(turn: Turn) -> str:
    return turn["id"].encode().hex()


def _turn_id(file_name: str) -> str:
    return bytes.fromhex(file_name).decode()


def _teach_fastembed() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS, "onnx/model.onnx"
    )
