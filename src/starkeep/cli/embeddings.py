"""The commands that turn embeddings on and off, and keep them up with the store."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option, Typer

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import Line, progress_bar
from starkeep.cli.wording import counted, field, minute
from starkeep.embeddings.sources import BATCH, DEFAULT_MODEL

if TYPE_CHECKING:
    from starkeep.recall.meaning_status import EmbeddingStatus

app = Typer(help="Find things by meaning too, with a local model or an endpoint.")

_MODEL_HELP = (
    f"A Hugging Face name or a folder, or the endpoint's model. By default, {DEFAULT_MODEL}."
)


@app.callback(invoke_without_command=True)
def _embeddings(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        status(ctx)


@app.command()
def status(ctx: Context) -> None:
    """Show the model, what it has embedded here, and today's quota."""
    run = Invocation.of(ctx)
    found = run.keep.embeddings.status(run.workspace)
    run.answer(found, _status_lines(found))


@app.command()
def on(
    ctx: Context,
    model: Annotated[str | None, Option(metavar="NAME", help=_MODEL_HELP)] = None,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="An OpenAI-compatible endpoint.")
    ] = None,
    revision: Annotated[str, Option(metavar="TEXT", help="Change it to embed afresh.")] = "1",
    dimensions: Annotated[int, Option(metavar="N", help="Ask the endpoint for this many.")] = 0,
    batch: Annotated[int, Option(metavar="N", help="The most texts in one call.")] = BATCH,
) -> None:
    """Turn them on. A local model is downloaded the first time."""
    Invocation.of(ctx).keep.embeddings.turn_on(
        model, url=url, revision=revision, dimensions=dimensions, batch=batch
    )
    status(ctx)


@app.command()
def off(ctx: Context) -> None:
    """Turn them off. The vectors are kept."""
    Invocation.of(ctx).keep.embeddings.turn_off()
    status(ctx)


@app.command("catch-up")
def catch_up(
    ctx: Context,
    background: Annotated[
        bool, Option("--background", help="Keep to retry times, and print nothing.")
    ] = False,
) -> None:
    """Embed all that waits, now."""
    run, embedded = Invocation.of(ctx), 0
    run.starts_embedding = False
    if background:
        run.keep.embeddings.work()
        return
    pending = run.keep.embeddings.status().pending
    with progress_bar(quiet=run.json) as progress:

        def advance(passages: int) -> None:
            nonlocal embedded
            embedded += passages
            progress(f"Embedded {counted(embedded, 'passage')}", embedded, max(pending, embedded))

        run.keep.embeddings.catch_up(advance)
    status(ctx)


@app.command()
def prune(ctx: Context) -> None:
    """Delete the vectors and files of every model but the one in use."""
    run = Invocation.of(ctx)
    count = run.keep.embeddings.prune()
    run.answer({"deleted": count}, [Line(f"Deleted {counted(count, 'vector')}.")])


def _status_lines(found: "EmbeddingStatus") -> Iterator[Line]:
    yield Line(found.summary)
    if found.model:
        size = f", {found.dimensions:,} dimensions" * bool(found.dimensions)
        yield field(
            "Model", f"{found.model}, {f'at {found.host}' if found.host else 'local'}{size}"
        )
        yield field("Passages", f"{found.embedded:,} embedded, {found.pending:,} waiting")
    if found.host:
        yield field("Quota", f"{found.used_chars:,} of {found.daily_chars:,} characters today")
    if found.retry_at:
        yield field("Next try", minute(found.retry_at))
    if found.stale:
        yield field("Unused", counted(found.stale, "vector"), "; see: starkeep embeddings prune")
