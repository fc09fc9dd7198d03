"""How passages are keyed, labelled and described, for those who write and those who rank them."""

import struct

import numpy as np

from starkeep.store.sessions import SESSION_SHIFT
from starkeep.text.terms import TERM_BYTES, word_id

SHARED_SHELF = "memories/global"

# A message's passage is keyed by session, turn and part, so its neighbours' keys can be computed.
PART_BITS = 11
TURN_BITS = SESSION_SHIFT - PART_BITS

# Flags.
BY_USER = 1
BY_ASSISTANT = 2
ENDS_ASKING = 4
MENTIONS_TIME = 8
FIRST_PERSON = 16
DECIDES = 32
OBJECTS = 64
# Above those, the bits of `text.manner`.
MANNER_SHIFT = 7

# Terms come in three fields: `head` (a memory's title, a speaker's name), tags, then the body.
# Labels follow those `text_terms`.
HEAD, TAGS, BODY = range(3)
FIELD_NAMES = ("title", "tag", "body")

_TRAITS = {
    "time": "q",
    "position": "I",
    "asked": "I",
    "start": "I",
    "stop": "I",
    "bytes": "I",
    "whole_bytes": "I",
    "speaker": "I",
    "head_terms": "H",
    "tag_terms": "H",
    "text_terms": "H",
    "lasting": "h",
    "flags": "H",
}
TRAITS = np.dtype([(name, "<" + code) for name, code in _TRAITS.items()])
_PLACES = {name: place for place, name in enumerate(_TRAITS)}
_STRUCT = struct.Struct("<" + "".join(_TRAITS.values()))
# After its traits, a passage that decides something has its decisions, packed.
pack_traits, unpack_traits = _STRUCT.pack, _STRUCT.unpack_from


def reading_of(traits: bytes) -> bytes:
    return bytes(traits[_STRUCT.size :])


def trait(traits: bytes, name: str) -> int:
    return int(unpack_traits(traits)[_PLACES[name]])


def message_shelf(workspace_id: str) -> str:
    return f"messages/{workspace_id}"


def memory_shelf(workspace_id: str) -> str:
    return f"memories/{workspace_id}"


def shelves_read_in(workspace_id: str) -> list[str]:
    return [message_shelf(workspace_id), memory_shelf(workspace_id), SHARED_SHELF]


def passage_key(session: int, turn: int, part: int = 0) -> int:
    return session << SESSION_SHIFT | turn << PART_BITS | part


def label(facet: str, value: object = "") -> int:
    """A term that no text can produce, by which searches filter."""
    return word_id(f"\0{facet}\0{value}")


def packed_labels(*labels: int) -> bytes:
    return b"".join(label.to_bytes(TERM_BYTES, "little") for label in labels)


def decided(term: int) -> int:
    """A term or label as only decisions have it, so that searching those skips all the rest."""
    return term ^ DECISION_LABEL


DECISION_LABEL = label("decision")
LASTING_LABEL = label("lasting")
