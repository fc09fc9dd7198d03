"""The knowledge graph of the MCP memory server: entities, their observations, and relations."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from starkeep.domain.memories import KINDS, MAX_TAG_CHARS, Link
from starkeep.formats.fields import as_records, as_text
from starkeep.formats.notes import Notebook, Noted, label, notes
from starkeep.formats.reading import MALFORMED_LINK, MALFORMED_RECORD, SELF_LINK, Item
from starkeep.formats.source import Record, Source

NAME = "MCP server-memory"

_TELLING_FIELD = {"entity": "entityType", "relation": "relationType"}


def recognises(source: Source) -> bool:
    first = next(_records_in(source.first), {})
    return _TELLING_FIELD.get(as_text(first.get("type"))) in first


def _records_in(record: Record) -> Iterator[Record]:
    """The server's file has one on each line, and its `read_graph` answers with them all."""
    if "entities" not in record:
        yield record
    for name, type in (("entities", "entity"), ("relations", "relation")):
        yield from (each | {"type": type} for each in as_records(record.get(name)))


def read(source: Source) -> Iterator[Item | Noted]:
    yield Notebook()
    relations = []
    for record in chain.from_iterable(map(_records_in, source.records(strict=True))):
        if record.get("type") == "relation":
            relations.append(_relation(record))
        elif record.get("type") == "entity" and as_text(record.get("name")).strip():
            yield from _entity(record, source)
        else:
            yield MALFORMED_RECORD
    yield from relations


def _key(name: object) -> str:
    return f"{NAME}\n{as_text(name).strip()}"


def _entity(record: Record, source: Source) -> Iterator[Item | Noted]:
    key, name = _key(record["name"]), as_text(record["name"]).strip()
    sort, facts = as_text(record.get("entityType")).strip(), record.get("observations") or []
    # A model wrote all of it, and the file has no times.
    shared: dict[str, Any] = {"tags": [sort], "source": "tool", "unverified": True, "dated": False}
    kind = sort.lower() if sort.lower() in KINDS.keys() - {"todo"} else "other"
    text = f"{name} ({sort})" if sort else name
    yield from notes(key, text, source.modified, title=name, kind=kind, **shared)
    for fact in facts if isinstance(facts, list) else [facts]:
        if words := as_text(fact).strip():
            own = f"{key}\n{words}"
            yield from notes(own, f"{name}: {words}", source.modified, kind="fact", **shared)
            yield Link(own, key, "about")
        else:
            yield MALFORMED_RECORD


def _relation(record: Record) -> Item:
    source, target = _key(record.get("from")), _key(record.get("to"))
    if _key("") in (source, target):
        return MALFORMED_LINK
    kind = label(as_text(record.get("relationType")), MAX_TAG_CHARS) or "related"
    return SELF_LINK if source == target else Link(source, target, kind)
