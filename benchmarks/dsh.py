"""What the plugin adds to a turn of the real DSH, with a large store and a mock model."""

import random
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.datasets import Store
from starkeep import Keep
from tests.dsh.harness import Chat, Dsh, MockModel, seen

MAX_ADDED_MS = 30
CHATS, TURNS_PER_CHAT = 20, 10
# A person reads the answer, and meanwhile each DSH finishes what it does after a turn.
_PAUSE_S = 0.05


def _timed(chat: Chat, prompt: str) -> tuple[float, str]:
    """Milliseconds from sending the prompt to the turn's end, and what the model was sent."""
    session = chat.dsh.sdk.start_session(chat.id)
    start = perf_counter()
    session.run(prompt)
    elapsed_ms = (perf_counter() - start) * 1e3
    sleep(_PAUSE_S)
    return elapsed_ms, seen(chat.dsh.model.requests.pop())


def _run(store: Store) -> list[tuple[float, float, bool]]:
    """For each turn: its time with the plugin, without it, and whether the recall was right."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory()))
        for name in ("project", "with", "without"):
            (root / name).mkdir()
        ours, bare = (
            stack.enter_context(Dsh(root / name, stack.enter_context(MockModel())))
            for name in ("with", "without")
        )
        keep = stack.enter_context(Keep.open(ours.root / "home"))
        workspace = keep.workspace(root / "project")
        workspace.record(store.messages)
        ours.link()
        ours.configure(pythonCommand=sys.executable)
        for dsh in (ours, bare):
            dsh.start(root / "project").chat().say("hello")

        questions = random.Random(0).sample(store.questions, CHATS * TURNS_PER_CHAT)
        turns = []
        for number, question in enumerate(questions):
            if number % TURNS_PER_CHAT == 0:
                chats = ours.chat(), bare.chat()
            (with_ms, sent), (without_ms, _) = (_timed(chat, question.text) for chat in chats)
            receipts = workspace.session(chats[0].id).receipts(1)
            right = any(
                hit.id in sent and question.evidence.intersection(hit.message_ids)
                for receipt in receipts
                for hit in receipt.context.hits
            )
            turns.append((with_ms, without_ms, right))
        return turns


def report(store: Store) -> bool:
    """Print the turns' times with and without the plugin, and return whether it adds little."""
    turns = _run(store)
    pairs = [(with_ms, without_ms) for with_ms, without_ms, right in turns if right]
    added = [with_ms - without_ms for with_ms, without_ms in pairs]
    met = median(added) <= MAX_ADDED_MS
    ours, bare = map(median, zip(*pairs, strict=True))
    print(f"\n{'DSH turns, ' + store.set:42}{'plugin':>10}{'without':>10}{'ratio':>8}  target")
    print(f"{'turns with the right recall':42}{len(pairs) / len(turns):10.2f}")
    print(f"{'median turn, ms':42}{ours:10.2f}{bare:10.2f}{ours / bare:8.2f}")
    target = f"<= {MAX_ADDED_MS}{'' if met else ' MISSED'}"
    print(f"{'median added, ms':42}{median(added):10.2f}{'':18}  {target}")
    print(f"{'95th percentile added, ms':42}{quantiles(added, n=20)[-1]:10.2f}")
    return met
