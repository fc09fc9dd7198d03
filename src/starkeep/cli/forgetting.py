"""Commands that take things out of recall, or out of the store."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from starkeep.cli.invocation import Invocation, text_or_stdin
from starkeep.cli.options import Id, Ids, Yes
from starkeep.cli.screen import GOOD, ID, WARNING, Line, Part, one_line
from starkeep.cli.wording import (
    counted,
    done,
    dotted,
    field,
    fields,
    memory_lines,
    message_lines,
)
from starkeep.domain.errors import InvalidInputError, StarkeepError
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import to_plain

if TYPE_CHECKING:
    from starkeep.forgetting.erase import Erased

_PREVIEWED = 20
_NOTHING = Line("Nothing in the store matches, so nothing was erased.")


class ErasePendingError(StarkeepError):
    code = "erase_pending"


def forget(
    ctx: Context,
    ids: Ids,
    archive: Annotated[bool, Option("--archive", help="Let an import bring it again.")] = False,
    erase: Annotated[bool, Option("--erase", help="Remove it from every file.")] = False,
    undo: Annotated[bool, Option("--undo", help="Bring them back.")] = False,
    yes: Yes = False,
) -> None:
    """Take memories or messages out of recall."""
    if archive + erase + undo > 1:
        raise InvalidInputError("Give only one of --archive, --erase and --undo.")
    run = Invocation.of(ctx)
    if erase:
        erase_after_preview(run, partial(run.workspace.erase, *ids), yes=yes)
        return
    if undo:
        verb, key, changed = "Restored", "restored", run.workspace.unforget(*ids)
    elif archive:
        verb, key, changed = "Archived", "archived", run.workspace.archive(*ids)
    else:
        verb, key, changed = "Forgot", "forgotten", run.workspace.forget(*ids)
    lines = [done(verb, each) for each in changed]
    if not changed:
        lines = [Line("Nothing changed: ", "not forgotten." if undo else f"already {key}.")]
    elif not undo:
        lines.append(
            Line("The text stays in the store: --undo brings it back, --erase removes it.")
        )
    run.answer({key: changed}, lines)


def erase_text(
    ctx: Context,
    text: Annotated[
        str | None,
        Argument(metavar="TEXT", help="Or - to read it from standard input, past shell history."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Erase a text from every record. With none, finish a pending erase."""
    run = Invocation.of(ctx)
    if text is not None:
        wanted = text_or_stdin(text).strip()
        erase_after_preview(run, partial(run.keep.erase_text, wanted), yes=yes)
        return
    erased = run.keep.finish_erasing()
    _report(run, erased, Line("No erase is pending. To start one: starkeep erase TEXT"))


def erase_after_preview(run: Invocation, erase: Callable[..., "Erased"], *, yes: bool) -> None:
    if not yes:
        preview = erase(preview=True)
        if not (preview.records or preview.files):
            run.answer(_plain(preview, preview=True), [_NOTHING, *_traces(preview)])
            return
        lines = list(_preview_lines(run, preview))
        if not run.can_ask:
            run.answer(_plain(preview, preview=True), lines)
        run.confirm("Erase? This cannot be undone.", yes=False, about=lines)
    erased = erase()
    heading = Line(("Erased.", GOOD), f" It reached {_tally(erased)}.")
    _report(run, erased, heading if erased.records or erased.files else _NOTHING)


def revoke(ctx: Context, record_id: Id, yes: Yes = False) -> None:
    """Disown a message for good, with all that rests on it."""
    run = Invocation.of(ctx)
    found = run.workspace.show(record_id)
    about = message_lines(found) if isinstance(found, StoredMessage) else memory_lines(found.memory)
    effect = Line("What cites it is quarantined, and the sessions that saw it are fenced.")
    run.confirm("Revoke it? This cannot be undone.", yes=yes, about=[*about, effect])
    revoked = run.workspace.revoke(record_id)
    lines = [
        done("Revoked", revoked.id),
        *fields("Quarantined", ([(each, ID)] for each in revoked.quarantined)),
        *fields("Tasks", ([(each, ID), " must be verified again"] for each in revoked.tasks)),
        *_fenced_lines(revoked.fenced),
    ]
    run.answer(revoked, lines)


def _plain(erased: "Erased", *, preview: bool) -> dict[str, object]:
    return {"preview": preview, **to_plain(erased)}


def _tally(erased: "Erased") -> str:
    types = Counter(record.type for record in erased.records)
    types.update(file=len(erased.files))
    return ", ".join(counted(number, name) for name, number in types.items() if number)


def _preview_lines(run: Invocation, preview: "Erased") -> Iterator[Line]:
    paths = {each.id: each.path for each in run.keep.workspaces() if each.id != run.workspace.id}
    yield Line(("Erasing would reach", WARNING), f" {_tally(preview)}.")
    for record in preview.records[:_PREVIEWED]:
        where = dotted((record.id, ID), paths.get(record.workspace_id, ""))
        excerpt = f"\n{one_line(record.excerpt)}" * (record.excerpt not in ("", record.id))
        yield field(record.type.capitalize(), *where, excerpt)
    if (unshown := len(preview.records) - _PREVIEWED) > 0:
        yield field("", f"and {unshown:,} more; --json lists them all")
    yield from fields("Fences", _fenced_rows(preview.fenced, "would get"))
    yield from _traces(preview)


def _traces(erased: "Erased") -> Iterator[Line]:
    yield from fields("Files", ([path] for path in erased.files))
    if erased.backup:
        yield field("Backup", "A clean one replaces the older backups: ", erased.backup)
    yours = (" may still hold it, and is yours to delete", WARNING)
    outside = list(erased.outside)
    if any(record.type == "message" for record in erased.records):
        outside.append("Your agent's own log of the chat")
    yield from fields("Outside", ([place, yours] for place in outside))
    later = (" and your other machines hold it until each has run starkeep sync", WARNING)
    yield from fields("Synced", ([path, later] for path in erased.sync_folders))


def _report(run: Invocation, erased: "Erased", heading: Line) -> None:
    lines = [*_traces(erased), *_fenced_lines(erased.fenced)]
    # A script must not take a half-done erase for a whole one.
    if erased.pending:
        run.answer(_plain(erased, preview=False), [Line("It can no longer be read."), *lines])
        raise ErasePendingError(
            "A file may still hold its bytes. Close other programs that use the store, "
            "see that the disk has room, then run: starkeep erase"
        )
    run.answer(_plain(erased, preview=False), [heading, *lines])


def _fenced_lines(sessions: list[str]) -> Iterator[Line]:
    yield from fields("Fenced", _fenced_rows(sessions, "gets"))
    if sessions:
        yield field("To go on", "Start a new chat in your agent.")


def _fenced_rows(sessions: list[str], gets: str) -> Iterator[list[Part]]:
    return ([(name, ID), f" saw it, and {gets} no more memory"] for name in sessions)
