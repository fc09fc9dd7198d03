"""Commands that recall."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation, text_or_stdin
from starkeep.cli.options import AllWorkspaces, Kind, Layer, Limit
from starkeep.cli.screen import (
    DIM,
    ID,
    MATCH,
    WARNING,
    Line,
    Part,
    harmless,
    notify,
    one_line,
    print_json,
)
from starkeep.cli.wording import day, dotted, kind_name, marks
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.hits import Hit


def search(
    ctx: Context,
    words: Annotated[
        list[str] | None, Argument(metavar="QUERY", help="Any text. Quotes are optional.")
    ] = None,
    limit: Limit = 10,
    before: Annotated[str | None, Option(metavar="DATE", help="Such as 2026-10-01.")] = None,
    file: Annotated[str | None, Option(metavar="PATH", help="Only about this file.")] = None,
    everywhere: AllWorkspaces = False,
    kind: Kind = None,
    layer: Layer = None,
    session: Annotated[
        str | None, Option(metavar="ID", help="Include this session's own memories.")
    ] = None,
) -> None:
    """Find memories and messages, with the reason for each."""
    run = Invocation.of(ctx)
    hits = run.workspace.search(
        " ".join(words or ()), limit, before=before, kind=kind or "", layer=layer or "",
        file=file or "", session=session or "", everywhere=everywhere,
    )  # fmt: skip
    run.answer(hits, _search_lines(run, hits, everywhere))
    if problem := run.keep.library.embeddings.problem:
        notify("degraded", f"The search went by words alone. {problem}")


def context(
    ctx: Context,
    words: Annotated[
        list[str], Argument(metavar="PROMPT", help="Or - to read it from standard input.")
    ],
    session: Annotated[
        str | None, Option(metavar="ID", help="Make it a real turn of this session.")
    ] = None,
    turn: Annotated[
        str | None, Option(metavar="ID", help="The turn's id; a retry gets the same again.")
    ] = None,
) -> None:
    """Print what an agent would be given for a prompt."""
    if turn is not None and session is None:
        raise InvalidInputError("--turn goes with --session ID.")
    run, prompt = Invocation.of(ctx), text_or_stdin(" ".join(words))
    if session is None:
        given = run.workspace.preview(prompt)
    else:
        given = run.workspace.session(session).context(prompt, turn=turn or "")
    for warning in given.warnings:
        notify(warning.code, warning.message)
    if run.json:
        print_json(given)
    elif given.text:
        print(harmless(given.text))


def _search_lines(run: Invocation, hits: list[Hit], everywhere: bool) -> Iterator[Line]:
    if not hits:
        yield Line("Nothing found", "." if everywhere else " here. --all searches every workspace.")
    paths = {each.id: each.path for each in run.keep.workspaces()} if everywhere else {}
    for rank, hit in enumerate(hits, 1):
        if rank > 1:
            yield Line()
        yield from hit_lines(
            hit, f"{rank:>2}.", source=((hit.id, ID), paths.get(hit.workspace_id, ""))
        )


def hit_lines(hit: Hit, label: str, source: tuple[Part, ...] = ()) -> Iterator[Line]:
    """The text, where it is from, and why it was found."""
    indent = len(label) + 1
    title = one_line(hit.title) if hit.title not in hit.text else ""
    text = "\n".join(filter(None, (title, hit.text)))
    yield Line(*highlighted(text, hit), label=(label, DIM), indent=indent)
    yield Line(*dotted(*origin(hit), *source), indent=indent)
    yield Line((one_line(hit.why.summary), DIM), label=(" " * indent + "↳", DIM), indent=indent + 2)


def origin(hit: Hit) -> list[Part]:
    return [
        day(hit.time),
        hit.speaker or kind_name(hit.kind),
        *marks(scope=hit.scope, todo=hit.todo, pinned=hit.pinned, unverified=hit.unverified),
        ("earlier" * hit.earlier, WARNING),
        ("disputed" * bool(hit.conflicts), WARNING),
    ]


def highlighted(text: str, hit: Hit) -> list[Part]:
    from starkeep.text.passages import matching_spans
    from starkeep.text.terms import run_id, term_set

    terms: set[int] = set()
    for match in hit.why.matched:
        # A longer Chinese word is found by its pairs; its characters alone stand everywhere.
        characters = set(map(run_id, match.word)) if len(match.word) > 1 else set()
        terms |= term_set(match.word) - characters
    parts: list[Part] = []
    done = 0
    for start, stop in matching_spans(text, terms):
        parts += [text[done:start], (text[start:stop], MATCH)]
        done = stop
    return [*parts, text[done:]]
