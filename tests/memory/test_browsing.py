import random
from datetime import timedelta

import pytest

from starkeep import Message
from tests.support import NOW, texts


def test_a_long_list_is_whole_and_in_order_across_own_and_shared_memories(shop, blog):
    rng, seen = random.Random(0), []
    for number in range(90):
        place, scope = rng.choice([shop, blog]), rng.choice(["workspace", "global"])
        time = NOW + timedelta(minutes=rng.randrange(10))
        saved = place.remember(f"{number}x{rng.random()}", scope=scope, now=time)
        seen += [saved] * (place is shop or scope == "global")
    seen.sort(key=lambda memory: (NOW - memory.updated_at, memory.id))
    assert texts(shop.memories()) == texts(seen)
    assert texts(shop.memories(limit=3)) == texts(seen[:3])
    assert shop.stats().memories == len(seen) > 50


@pytest.mark.parametrize("limit", [1, 3, 10, 100])
def test_the_latest_tool_output_is_found_among_sessions_that_overlap(shop, limit):
    rng = random.Random(limit)
    said = [
        Message(str(n), f"s{rng.randrange(20)}", speaker, f"line {n}", NOW + timedelta(minutes=n))
        for n, speaker in enumerate(rng.choices(["user", "user", "tool"], k=150))
    ]
    shop.record(said)
    outputs = [message for message in reversed(said) if message.speaker == "tool"]
    assert texts(shop.tool_outputs(limit)) == texts(outputs[:limit])
