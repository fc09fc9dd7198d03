"""The glossary's words for a query's own: translations, synonyms and members of a kind."""

from typing import NamedTuple

import numpy as np

from starkeep.recall.pool import Array
from starkeep.text import glossary
from starkeep.text.glossary import Word
from starkeep.text.query import Term

# What each is worth, against 1 for the word itself.
TRANSLATION, SURE_SYNONYM, SYNONYM = 0.9, 0.7, 0.5


class StandIn(NamedTuple):
    word: Word
    through: str
    """The query's word that it stands for."""
    rows: list[int]
    """Of that word's terms in the query, a Chinese word's characters included."""
    weight: float


def propose(terms: list[Term]) -> list[StandIn]:
    rows = {term.id: row for row, term in enumerate(terms)}
    found = []
    for term in terms:
        for word, others, section in glossary.entries(term.id) if term.leads else ():
            own = [rows[one] for one in word.ids if one in rows]
            # A pair that bridges two words only looks like a third.
            if len(own) < len(word.ids) or not (term.rarity or len(own) > 1):
                continue
            through = term.text if len(own) == 1 else word.text
            is_english = word.text.isascii()
            if not is_english:
                characters = (rows.get(ord(character)) for character in word.text)
                own += [row for row in characters if row is not None and not terms[row].leads]
            synonym = SURE_SYNONYM if section == glossary.SAME else SYNONYM
            for other in others:
                if not all(one in rows for one in other.ids):
                    translates = other.text.isascii() != is_english and section != glossary.KINDS
                    found.append(
                        StandIn(other, through, own, TRANSLATION if translates else synonym)
                    )
    return found


class StandIns:
    """Works out, for many passages at once, how far stand-ins answer each searched term."""

    def __init__(self, found: list[StandIn], columns: dict[int, int], ids: list[int]) -> None:
        """`columns` places the query's rows among the searched terms, whose ids are `ids`."""
        self.found = found
        self.sought = list(dict.fromkeys([*ids, *(one for s in found for one in s.word.ids)]))
        """The searched terms, and then the stand-ins' own."""
        self._searched = len(ids)
        if not found:
            return
        places = {term: place for place, term in enumerate(self.sought)}
        longest = max(len(stand_in.word.ids) for stand_in in found)
        uses = sorted(
            (columns[row], s.weight, [places[one] for one in (s.word.ids * longest)[:longest]])
            for s in found
            for row in s.rows
            if row in columns
        )
        answered, weights, needed = zip(*uses, strict=True)
        self._weights, self._needed = np.array(weights), np.array(needed).T
        self._columns = list(dict.fromkeys(answered))
        self._starts = [answered.index(column) for column in self._columns]

    def fold(self, strength: Array) -> Array:
        """From a value for each sought term (the last axis) to one for each searched term."""
        own = strength[..., : self._searched].astype(float)
        if self.found:
            standing = strength[..., self._needed[0]]
            for needed in self._needed[1:]:
                standing = np.minimum(standing, strength[..., needed])
            best = np.maximum.reduceat(standing * self._weights, self._starts, axis=-1)
            own[..., self._columns] = np.maximum(own[..., self._columns], best)
        return own
