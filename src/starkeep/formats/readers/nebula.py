"""The `graph.json` and the exports of dsh-memory-nebula. Any field of a node may be missing."""

import hashlib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.memories import KINDS, LAYERS, SOURCES, Link, Memory
from starkeep.domain.messages import check_name
from starkeep.formats.fields import as_number, as_record, as_text, as_time
from starkeep.formats.notes import NO_TEXT
from starkeep.formats.reading import MALFORMED_LINK, SELF_LINK, Item, Skipped
from starkeep.formats.source import Record, Source

NAME = "nebula memory graph"

_VERSIONS = (1, 2)
# Matched as text, so that a file that is cut off is still recognised and reported as such.
_LAYOUT = re.compile(
    r"""\s*\{
    (?: \s*"[^"]*"\s*:\s*(?:[\w.+-]+|"[^"]*")\s*, | \s*"data"\s*:\s*\{ )*
    \s*"(?:nodes|edges)"\s*:""",
    re.VERBOSE,
)
# Many programs write nodes and edges.
_OWN_FIELD = re.compile(r'"(?:updatedAt|exportedAt|title|body)"\s*:|"nodes"\s*:\s*\[\s*\]|"[me]_')
_TAG_SEPARATOR = re.compile(r"[,，、\s]+")
_MAX_HITS = 2**31 - 1


def recognises(source: Source) -> bool:
    return bool(_LAYOUT.match(source.opening) and _OWN_FIELD.search(source.opening))


def read(source: Source) -> Iterator[Item]:
    graph = _graph(source)
    saved = as_time(graph.get("updatedAt")) or as_time(graph.get("exportedAt")) or source.modified
    memories: dict[str, Memory] = {}
    links: dict[frozenset[str], Link] = {}
    skipped = []
    for node in graph["nodes"]:
        memory = _memory(as_record(node), saved)
        if isinstance(memory, Skipped):
            skipped.append(memory)
            continue
        # As in nebula's own import, a later node replaces an earlier one with its id.
        if memory.id in memories:
            skipped.append(Skipped("memory listed twice"))
        memories[memory.id] = memory
    for edge in graph.get("edges") or []:
        link = _link(as_record(edge))
        if isinstance(link, Skipped):
            skipped.append(link)
            continue
        pair = frozenset((link.source, link.target))
        if pair not in links or link.weight > links[pair].weight:
            links[pair] = link
    yield from memories.values()
    yield from links.values()
    yield from skipped


def _graph(source: Source) -> Record:
    document = as_record(source.document())
    graph = document if "nodes" in document else as_record(document.get("data"))
    version = graph.get("version")
    if version is not None and as_number(version) not in _VERSIONS:
        raise source.error(
            f"is a nebula file of version {version!r:.40}; this Starkeep reads 1 and 2. "
            "Upgrade Starkeep to import it."
        )
    if not isinstance(graph.get("nodes"), list):
        raise source.error('is not a nebula graph: "nodes" must be a list.')
    if not isinstance(graph.get("edges"), list | None):
        raise source.error('is not a nebula graph: "edges" must be a list.')
    return graph


def _memory(node: Record, saved: datetime) -> Memory | Skipped:
    if any(isinstance(node.get(field), dict | list) for field in ("id", "title", "body")):
        return Skipped("malformed memory")
    title, body = _scalar_text(node.get("title")), _scalar_text(node.get("body"))
    if not title and not body:
        return NO_TEXT
    digest = hashlib.sha256(f"{title}\n{body}".encode()).hexdigest()
    try:
        memory_id = check_name("An id", _scalar_text(node.get("id")) or f"m_{digest[:24]}")
    except InvalidInputError:
        return Skipped("malformed memory")
    kind = _choice(node.get("kind"), KINDS, "other")
    created, updated = as_time(node.get("createdAt")), as_time(node.get("updatedAt"))
    return Memory(
        id=memory_id,
        text=body or title,
        title=title,
        created_at=created or updated or saved,
        updated_at=updated or created or saved,
        kind=kind,
        layer=_choice(node.get("layer"), LAYERS, "memory"),
        tags=_tags(node.get("tags")),
        weight=_bounded(node.get("weight"), default=0.5, most=1),
        pinned=node.get("pinned") in (True, "true"),
        todo=_choice(node.get("status"), ("done", "parked"), "open" if kind == "todo" else ""),
        scope="global",
        source=_choice(node.get("source"), SOURCES, "manual"),
        unverified=node.get("source") in ("tool", "auto"),
        hits=int(_bounded(node.get("hits"), default=0, most=_MAX_HITS)),
        last_hit_at=as_time(node.get("lastHitAt")),
        activation=_bounded(node.get("act"), default=0, most=1.5),
        strength=_bounded(node.get("strength"), default=1, most=6),
    )


def _link(edge: Record) -> Link | Skipped:
    source, target = _scalar_text(edge.get("from")), _scalar_text(edge.get("to"))
    if not source or not target:
        return MALFORMED_LINK
    if source == target:
        return SELF_LINK
    kind = _scalar_text(edge.get("kind")) or "related"
    return Link(source, target, kind, _bounded(edge.get("weight"), default=0.5, most=1))


def _scalar_text(value: object) -> str:
    """JavaScript takes a number wherever it wants a string."""
    return str(value) if type(value) in (int, float) else as_text(value).strip()


def _choice(value: object, choices: Collection[str], default: str) -> str:
    text = as_text(value).strip().lower()
    return text if text in choices else default


def _bounded(value: object, *, default: float, most: float) -> float:
    number = as_number(value)
    return float(default if number is None else min(max(number, 0), most))


def _tags(value: object) -> tuple[str, ...]:
    tags = value if isinstance(value, list) else _TAG_SEPARATOR.split(_scalar_text(value))
    return tuple(dict.fromkeys(filter(None, map(_scalar_text, tags))))
