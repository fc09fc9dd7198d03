"""Merging two versions of one record. Nothing here reads the store or a clock."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from starkeep.store.syncing import Entry
from starkeep.sync import parts
from starkeep.sync.lines import Line
from starkeep.sync.parts import HISTORY, Parts, Plain
from starkeep.text.erasing import ERASED, is_nothing
from starkeep.text.passages import Span

_TOKEN = re.compile(rf"{re.escape(ERASED)}|[A-Za-z0-9]+|.", re.DOTALL)


class Merge:
    """Each part takes the value with the higher stamp. It updates the entry as it goes."""

    def __init__(self, entry: Entry, mine: Parts, line: Line, theirs: Parts) -> None:
        self.entry, self.line, self.mine, self.theirs = entry, line, mine, theirs
        self.my_stamps, version = {p: entry.stamps[p] for p in mine}, line.version
        self.won = {p for p in theirs if version.stamps[p] > self.my_stamps.get(p, "")}
        self.values = mine | {part: value for part, value in theirs.items() if part in self.won}
        self.is_cut = bool(set(version.cuts) - set(entry.cuts))
        """Whether an erasure has changed it that this store has not heard of."""
        self.is_news = bool(self.won or self.is_cut)
        self.is_theirs = set(entry.cuts) <= set(version.cuts) and all(
            version.stamps.get(part, "") >= stamp for part, stamp in self.my_stamps.items()
        )
        """Whether the line holds all that this store knows."""
        self.was_unsent = entry.unsent
        self.widened: set[str] = set()
        entry.stamps |= {part: version.stamps[part] for part in self.won}
        entry.cuts += [tag for tag in version.cuts if tag not in entry.cuts]
        if version.salt not in entry.salts:
            entry.salts.insert(0, version.salt)
        if self.is_cut and mine:
            entry.renew_salt()

    def overrule(self, part: str, value: Any, knew: tuple[str, ...]) -> None:
        """An edit of this machine's, made in answer to the merge."""
        if value != self.values[part]:
            self.values[part] = value
            self.restamp(part, knew)

    def widen(self, part: str, value: Any) -> None:
        """Add the loser's items to a list. That is an edit only if the store can hold them."""
        if value != self.values[part]:
            self.values[part] = value
            self.widened.add(part)

    def stamp_widened(self, knew: tuple[str, ...]) -> None:
        """Or two machines that each refuse an item of the other's would answer without end."""
        for part in sorted(self.widened):
            if self.was_unsent or self.entry.prints[part] != parts.print_of(self.mine[part]):
                self.restamp(part, knew)

    @property
    def needs_storing(self) -> bool:
        return self.is_news or bool(self.widened)

    def restamp(self, part: str, knew: tuple[str, ...]) -> None:
        entry = self.entry
        entry.stamps[part] = parts.next_stamp(
            entry.type, entry.stamps[part], self.values[part], knew
        )
        self.is_news, self.is_theirs = True, False

    def sides(self, part: str) -> tuple[Parts, Parts]:
        """The winner of a part, and the loser."""
        return (self.theirs, self.mine) if part in self.won else (self.mine, self.theirs)

    def stamp_of(self, side: Parts, part: str) -> str:
        return (self.my_stamps if side is self.mine else self.line.version.stamps)[part]

    def known_versions(self, side: Parts) -> Iterator[Plain]:
        """Those in one side's history that the other side has too.

        They go by name and are read from the one side, so erasing on the other changes nothing.
        """
        other = self.theirs if side is self.mine else self.mine
        for part, entry in side.items():
            if part.startswith(HISTORY) and part in other:
                yield entry[self.entry.type]

    def is_unseen(self, side: Parts, part: str, of: Callable[[Plain], object]) -> bool:
        """Whether the other side never had that value, so that it made no choice against it."""
        return all(of(side[part]) != of(version) for version in self.known_versions(side))

    def united(self, name: str) -> Plain:
        """The part that is this list, with what its loser added unseen."""
        (winner, loser), kept = self.sides(name), self.values[name][name]
        # Two machines can each make a kept side's first version, one of them with fewer items.
        witness = loser if self.entry.cuts else winner
        seen = [item for version in self.known_versions(witness) for item in version[name]]
        items = loser[name][name] if loser else []
        return {name: kept + [item for item in items if item not in seen and item not in kept]}

    @property
    def rewrites_history(self) -> bool:
        """Only erasing does that."""
        changed = (p for p in self.won & self.mine.keys() if self.mine[p] != self.values[p])
        return bool(self.entry.cuts) and any(part.startswith(HISTORY) for part in changed)


def lost_spans(text: str, cut: str) -> list[Span]:
    """What the first has and erasing took from the second, both being cuts of one original."""
    if text == cut or ERASED not in cut:
        return []
    spans = _gaps(text, cut.split(ERASED))
    if spans is None:
        mine, theirs = _TOKEN.findall(text), _TOKEN.findall(cut)
        offsets = list(accumulate(map(len, mine), initial=0))
        edits = SequenceMatcher(None, mine, theirs).get_opcodes()
        spans = [
            (offsets[start], offsets[stop])
            for kind, start, stop, first, last in edits
            if kind != "equal" and ERASED in theirs[max(0, first - 1) : last + 1]
        ]
    return [(start, stop) for start, stop in spans if not is_nothing(text[start:stop])]


def is_cut_of(cut: str, text: str) -> bool:
    return ERASED in cut and _gaps(text, cut.split(ERASED)) is not None


def _gaps(text: str, pieces: list[str]) -> list[Span] | None:
    """What lies between the pieces, if they stand in the text in order, from end to end."""
    if not (text.startswith(pieces[0]) and text.endswith(pieces[-1])):
        return None
    at, end, gaps = len(pieces[0]), len(text) - len(pieces[-1]), []
    for piece in pieces[1:-1]:
        if (found := text.find(piece, at + 1, end)) < 0:
            return None
        gaps.append((at, found))
        at = found + len(piece)
    return [*gaps, (at, end)] if at < end else None
