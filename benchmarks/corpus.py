"""Large stores of varied text: real conversations among many generated ones.

The filler comes from a Markov chain over real messages, so it has their words at their frequencies
and no message twice. One word in thirty is invented, as a real store's vocabulary keeps growing.
Past 100,000 messages, each further 50,000 are about other people and things: their speakers, and
half of their longer words, are replaced by invented ones.
"""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache

from benchmarks.datasets import CODING_STORES, Store
from starkeep import Message

SESSION_MESSAGES = 30
ERA_MESSAGES = 50_000
_TOKEN = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\s\u4e00-\u9fff]+\s?")
_SYLLABLES = [a + b for a in "bcdfgklmnprstvz" for b in "aeiou"]


def varied(
    stores: list[Store], sources: list[Store], size: int, seed: int = 0
) -> Iterator[Message]:
    """`size` messages: those of `stores`, spread among filler made from `sources`."""
    rng = random.Random(seed)
    models = [message for store in sources for message in store.messages]
    following = defaultdict(list)
    for message in models:
        tokens = _TOKEN.findall(message.text[:2000])
        for token, after in zip(["", *tokens], [*tokens, ""], strict=True):
            following[token].append(after)
    real = [
        replace(m, id=f"{store.name}/{m.id}", session=f"{store.name}/{m.session}")
        for store in stores
        for m in store.messages
    ][:size]
    done = 0
    for number in range(size - len(real)):
        if number % SESSION_MESSAGES == 0:
            start = rng.randrange(len(models) - SESSION_MESSAGES)
            time = rng.choice(real).time + timedelta(days=rng.uniform(-200, 200))
            due = len(real) * number // (size - len(real))
            yield from real[done:due]
            done = due
        era = max(0, number // ERA_MESSAGES - 1)
        model, token, text = models[start + number % SESSION_MESSAGES], "", ""
        while len(text) < min(max(len(model.text), 30), 600):
            token = rng.choice(following[token])
            text += _in_era(token, era) if era else token
            if rng.random() < 1 / 30:
                text += " " + "".join(rng.choices(_SYLLABLES, k=3)) + " "
        is_named = model.speaker not in ("user", "assistant")
        session = f"filler-{number // SESSION_MESSAGES}"
        yield Message(
            str(number),
            session,
            f"person{era}x{zlib.crc32(model.speaker.encode())}"
            if era and is_named
            else model.speaker,
            text,
            time + timedelta(seconds=number % SESSION_MESSAGES),
        )
    yield from real[done:]


@lru_cache(maxsize=100_000)
def _in_era(token: str, era: int) -> str:
    rng = random.Random(f"{era} {token.lower().strip(' ,.!?')}")
    if len(token.encode()) < 6 or rng.random() < 0.5:
        return token
    if token.isascii():
        return "".join(rng.choices(_SYLLABLES, k=4)) + " "
    return "".join(chr(rng.randrange(0x4E00, 0x6000)) for _ in token)


def grown(stores: list[Store], set_name: str, size: int) -> Store:
    """A store of `size` messages that holds a whole set, with its questions."""
    chosen = [store for store in stores if store.set == set_name]
    # BEAM's everyday conversations widen the English vocabulary without bringing coding on topic.
    everyday = [s for s in stores if s.set == "BEAM" and s.name not in CODING_STORES]
    sources = chosen + everyday * (set_name == "LoCoMo")
    questions = [
        replace(q, evidence=frozenset(f"{store.name}/{i}" for i in q.evidence))
        for store in chosen
        for q in store.questions
    ]
    messages = list(varied(chosen, sources, size))
    now = max(store.now for store in chosen)
    return Store(f"{set_name} in {size:,}", "grown", messages, questions, chosen[0].off_topic, now)
