"""The text that an embedding model is given, for a passage and for a query."""

from typing import NamedTuple

from starkeep.domain.messages import ASSISTANT, USER
from starkeep.domain.workspaces import Reader
from starkeep.recall.pool import Pool, keys_at
from starkeep.recall.withheld import Withheld
from starkeep.store import memories, messages
from starkeep.store.database import Database
from starkeep.store.vectors import Waiting
from starkeep.text.passages import excerpt, split_passages
from starkeep.text.redaction import redact

# A long prompt says what it wants at its start or its end, and pastes the rest between.
_PARTS_AT_EACH_END = 2


class Text(NamedTuple):
    workspace_id: str
    """Whose quota pays for it."""
    text: str
    """Empty if all of it is withheld."""


def of_query(query: str) -> list[str]:
    """Redacted like all that is stored, as it may leave the machine."""
    text = redact(query.encode(errors="replace").decode())
    spans = split_passages(text)
    if len(spans) > 2 * _PARTS_AT_EACH_END:
        spans = spans[:_PARTS_AT_EACH_END] + spans[-_PARTS_AT_EACH_END:]
    return [part for start, stop in spans if (part := text[start:stop].strip())]


def of_passages(db: Database, waiting: list[Waiting], owner: Reader) -> list[Text]:
    """All are of one shelf, and `owner` stands in its workspace."""
    pool = Pool([(each.key, each.traits, b"") for each in waiting])
    traits = pool.traits
    spans = traits[["start", "stop"]].tolist()
    if waiting[0].memory_id:
        noted = memories.by_ids(db, [each.memory_id or "" for each in waiting])
        found = [noted.get(each.memory_id or "") for each in waiting]
        return [
            Text(m.workspace_id, f"{m.title}\n{m.text[start:stop]}".strip()) if m else Text("", "")
            for m, (start, stop) in zip(found, spans, strict=True)
        ]
    keys, asked = (keys_at(pool.keys, traits[name]).tolist() for name in ("position", "asked"))
    said, withheld = messages.at(db, keys), _kept_back(db, owner, keys + asked)
    texts = []
    for key, request, (start, stop) in zip(keys, asked, spans, strict=True):
        text = ""
        if message := said.get(key):
            shown = withheld.text(key, message, request)[start:stop]
            name = "" if message.speaker in (USER, ASSISTANT) else f"{message.speaker}: "
            text = name + excerpt(shown).strip() if shown.replace("\0", "").strip() else ""
        texts.append(Text(owner.workspace_id, text))
    return texts


def may_send(db: Database, reader: Reader, keys: list[int]) -> bool:
    """Whether these messages can serve as a query, with nothing in them kept from the model."""
    asked = {key: messages.asked(db, key) for key in keys}
    withheld = _kept_back(db, reader, [*keys, *filter(None, asked.values())])
    said = messages.at(db, keys)
    return all(withheld.text(key, said[key], asked[key]) == said[key].text for key in said)


def _kept_back(db: Database, reader: Reader, keys: list[int]) -> Withheld:
    withheld = Withheld(db, reader, keys)
    # What a memory keeps from the model must not reach it as the message that it quotes.
    for key, quotes in withheld.current.items():
        withheld.hidden[key] += [span for memory, span in quotes if not memory.embed]
    return withheld
