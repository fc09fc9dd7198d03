"""A tour on an invented project's history, in a temporary home. Every result is real."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from typer import Context

import starkeep
from starkeep.cli.invocation import Invocation
from starkeep.cli.recall import highlighted, origin
from starkeep.cli.screen import BOLD, DIM, GOOD, ID, Line
from starkeep.cli.wording import counted, dotted
from starkeep.domain.clock import moment
from starkeep.domain.hits import Hit
from starkeep.domain.messages import Message

if TYPE_CHECKING:
    from starkeep import Workspace
    from starkeep.memory.browsing import Stats

SHOP, BLOG = "tea-shop", "blog"
SESSION = "today"


class Scene(NamedTuple):
    heading: str
    """Empty where the scene before goes on."""
    command: str
    query: str
    limit: int = 1
    project: str = SHOP
    after_compaction: bool = False


class Outcome(NamedTuple):
    scene: Scene
    hits: list[Hit]
    block: str = ""


SCENES = (
    Scene("What nobody saved is still found", "search", "what caused the double shipping?"),
    Scene("", "search", "订单缓存多久过期？"),
    Scene("A decision changed twice: the latest comes first", "search", "message queue", 3),
    Scene("Your habits follow you; a project's facts stay", "search", "我的编辑器", project=BLOG),
    Scene("", "search", "message queue", project=BLOG),
    Scene("A prompt gets what bears on it, or nothing", "context", "how do I release to prod?"),
    Scene("", "context", "explain quicksort"),
    Scene(
        "The chat is compacted, and the task's hard constraints come back",
        "context",
        "now write the handler",
        after_compaction=True,
    ),
)
_NEXT_STEPS = (
    "starkeep setup",
    'starkeep remember "Deploys go out on Tuesdays"',
    "starkeep ui",
)


def demo(ctx: Context) -> None:
    """See recall and a task at work on a sample project."""
    from tempfile import TemporaryDirectory

    with (
        TemporaryDirectory(prefix="starkeep-demo-", ignore_cleanup_errors=True) as folder,
        starkeep.Keep.open(Path(folder, "home"), database="") as keep,
    ):
        projects = {name: keep.workspace(Path(folder, name)) for name in (SHOP, BLOG)}
        load_history(projects[SHOP], moment())
        outcomes = [_play(scene, projects[scene.project]) for scene in SCENES]
        totals = keep.stats()
    plain = [{**scene._asdict(), "hits": hits, "text": block} for scene, hits, block in outcomes]
    Invocation.of(ctx).answer(plain, _lines(totals, outcomes))


def load_history(shop: "Workspace", now: datetime) -> None:
    history = json.loads(Path(__file__).with_name("demo.json").read_text("utf-8"))
    for session in history["sessions"]:
        name, start = session["name"], now - timedelta(days=session["days_ago"])
        shop.record(
            Message(str(turn), name, speaker, text, start + timedelta(minutes=turn))
            for turn, (speaker, text) in enumerate(session["messages"])
        )
        shop.session(name).describe(
            host=session["host"], branch=session["branch"], files=session["files"]
        )
    for note in history["notes"]:
        shop.remember(pin=note.pop("pinned"), now=now, **note)
    task = shop.tasks.new(now=now, **history["task"])
    shop.tasks.bind(task.id, SESSION)
    # The tour joins the session after its first turn, which is given the standing block.
    shop.session(SESSION).context(now=now)


def _play(scene: Scene, workspace: "Workspace") -> Outcome:
    if scene.command == "search":
        return Outcome(scene, workspace.search(scene.query, scene.limit))
    session = workspace.session(SESSION)
    if scene.after_compaction:
        session.compact()
    context = session.context(scene.query)
    return Outcome(scene, context.hits, context.text)


def _lines(totals: "Stats", outcomes: list[Outcome]) -> Iterator[Line]:
    yield Line(("✦ Starkeep", f"{BOLD} {ID}"), " remembers five weeks of work on a tea shop")
    yield Line(
        (
            f"{counted(totals.messages, 'message')} in {counted(totals.sessions, 'session')} and "
            f"{counted(totals.memories, 'memory')}, in a temporary store. No model, no network.",
            DIM,
        ),
        indent=2,
    )
    for scene, hits, block in outcomes:
        if scene.heading:
            yield from _heading(scene.heading)
        if scene.after_compaction:
            yield _typed(f"starkeep session compact {SESSION}", scene.project)
        option = f" --session {SESSION}" * (scene.command == "context")
        yield _typed(f'starkeep {scene.command} "{scene.query}"{option}', scene.project)
        if block:
            yield from (
                Line((row, "" if row.startswith(">") else DIM), indent=4)
                for row in block.split("\n")
            )
        elif not hits:
            yield Line(("(nothing)", DIM), indent=4)
        for hit in () if block else hits:
            yield Line(*highlighted(hit.text, hit), label=("  •", DIM), indent=4)
            yield Line(*dotted(*origin(hit), hit.why.summary), indent=4)
    yield from _heading("Now try it on your own work")
    yield from (_typed(command) for command in _NEXT_STEPS)


def _heading(text: str) -> Iterator[Line]:
    yield Line()
    yield Line((text, BOLD))


def _typed(command: str, project: str = "") -> Line:
    prompt = f"{project} $".lstrip()
    return Line((command, ID), label=(f"  {prompt}", GOOD), indent=len(prompt) + 3)
