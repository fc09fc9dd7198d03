"""Real-job stores of a given size: a cut of the written history, or all of it amid routine talk.

job/routine.LANGUAGE.txt holds the routine talk as lines of `name: text`. In a text, {a|b} is one
of its choices, <name> is any line of that name, and <thing>, <file>, <function> and <field> come
from the project's vocabulary and hold for a whole exchange.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import NamedTuple

from benchmarks.job_data import DATA, TURN_GAP, Entry, Project, Request

_SLOT = re.compile(r"<(\w+)>|\{([^{}]*\|[^{}]*)\}")


class Store(NamedTuple):
    entries: list[Entry]
    requests: list[Request]


@cache
def _grammar(language: str) -> dict[str, list[str]]:
    rules = defaultdict(list)
    for line in (DATA / f"routine.{language}.txt").read_text(encoding="utf-8").splitlines():
        name, _, text = line.replace("\\n", "\n").partition(": ")
        rules[name].append(text)
    return dict(rules)


def _exchange(project: Project, rng: random.Random) -> list[str]:
    """A request and its answer."""
    rules, words = _grammar(project.language), project.vocabulary["words"]
    verb = rng.choice("get build parse load format find map check make list merge to".split())
    tail = rng.choice("id name count list state label info item key type index ref".split())
    joined = "_".join if "_" in "".join(project.vocabulary["files"]) else _camel_case
    held = {
        "thing": rng.choice(project.vocabulary["things"]),
        "file": rng.choice(project.vocabulary["files"]),
        "function": joined([verb, *rng.sample(words, rng.randint(1, 2))]),
        "field": joined([rng.choice(words), tail]),
    }

    def fill(slot: re.Match[str]) -> str:
        match slot[1]:
            case None:
                return _SLOT.sub(fill, rng.choice(slot[2].split("|")))
            case "n":
                return str(rng.randint(2, 9))
            case "number":
                return str(rng.randint(11, 480))
            case "hash":
                return f"{rng.getrandbits(28):07x}"
            case name:
                return held.get(name) or _SLOT.sub(fill, rng.choice(rules[name]))

    return [turn.strip() for turn in _SLOT.sub(fill, rng.choice(rules["exchange"])).split(" => ")]


def _camel_case(words: list[str]) -> str:
    return words[0] + "".join(word.title() for word in words[1:])


def routine_talk(project: Project) -> Iterator[Entry]:
    """Endless sessions over the project's life, the same on every run."""
    rng = random.Random(project.name)
    first = project.entries[0].time
    for session in count():
        start = first + (project.now - first - 30 * TURN_GAP) * rng.random()
        turns = [turn for _ in range(rng.randint(2, 12)) for turn in _exchange(project, rng)]
        for number, text in enumerate(turns):
            speaker = "assistant" if number % 2 else "user"
            yield Entry(
                f"r{session}.{number}", f"r{session}", speaker, text, start + number * TURN_GAP
            )


def _cut(project: Project, fact: str, size: int) -> list[Entry]:
    """Everything about the fact, old and new, and a draw of the rest."""
    rng = random.Random(f"{project.name} {fact}")
    shuffled = rng.sample(project.entries, len(project.entries))
    return sorted(shuffled, key=lambda entry: entry.fact != fact)[:size]


def stores(project: Project, size: int) -> Iterator[Store]:
    """Stores of `size` entries, oldest first, among which each request is made once."""
    if size >= len(project.entries):
        padding = islice(routine_talk(project), size - len(project.entries))
        drawn = [([*project.entries, *padding], project.requests)]
    else:
        facts = sorted({request.needed for request in project.requests} - {""})
        negatives = [request for request in project.requests if not request.needed]
        drawn = [
            (
                _cut(project, fact, size),
                [r for r in project.requests if r.needed == fact] + negatives[turn :: len(facts)],
            )
            for turn, fact in enumerate(facts)
        ]
    for entries, requests in drawn:
        yield Store(sorted(entries, key=lambda entry: entry.time), requests)
