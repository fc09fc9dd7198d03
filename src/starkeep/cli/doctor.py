"""The health check's command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from starkeep.cli.invocation import Invocation
from starkeep.cli.screen import BOLD, GOOD, WARNING, Line
from starkeep.cli.wording import counted
from starkeep.domain.errors import NotFoundError
from starkeep.hosts.doctor_findings import FAULT, NOTE, OK

if TYPE_CHECKING:
    from starkeep.hosts.doctor import Report

_STYLES = {OK: GOOD, NOTE: WARNING, FAULT: "bold red"}
_LABEL_COLUMNS = 22


def doctor(
    ctx: Context,
    repair: Annotated[
        bool, Option("--repair", help="Rebuild a faulty index, and finish a pending erase.")
    ] = False,
) -> None:
    """Check the store, its index, the hosts and the last capture."""
    from starkeep.api.keep import default_home
    from starkeep.hosts.doctor import examine

    run = Invocation.of(ctx)
    folder = run.named_workspace or "."
    if not Path(folder).expanduser().is_dir():
        raise NotFoundError(f"{folder!r} is not a folder. Give doctor a project's folder.")
    report = examine(default_home().absolute(), folder, repair=repair)
    run.answer(report, _lines(report))
    if not report.healthy:
        raise Exit(1)


def _lines(report: "Report") -> Iterator[Line]:
    for found in report.findings:
        label = (f"{found.status:6}{found.subject}", _STYLES[found.status])
        yield Line(found.message, label=label, indent=_LABEL_COLUMNS)
        if found.next_step:
            yield Line((found.next_step, BOLD), indent=_LABEL_COLUMNS)
    yield Line()
    if report.repaired:
        yield Line(("Repaired ", GOOD), ", ".join(report.repaired), ".")
    faults = sum(found.status == FAULT for found in report.findings)
    yield Line((f"Found {counted(faults, 'fault')}.", WARNING) if faults else ("Healthy.", GOOD))
