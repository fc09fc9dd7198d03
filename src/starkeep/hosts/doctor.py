"""A health check that can fail, and the repairs that lose nothing."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from starkeep.api.keep import Keep
from starkeep.hosts import health
from starkeep.hosts.doctor_findings import FAULT, Finding
from starkeep.hosts.doctor_hosts import check_captures, check_hosts
from starkeep.hosts.doctor_store import check_store


@dataclass(frozen=True, slots=True)
class Report:
    healthy: bool
    findings: list[Finding]
    last_capture: dict[str, datetime | None]
    repaired: list[str]
    """The codes of the faults that are gone."""


def examine(home: Path, folder: str = ".", *, repair: bool = False) -> Report:
    """Only reads, unless asked to repair. `folder` is where to ask whether Starkeep is off."""
    findings, repaired = list(check_store(home, folder)), []
    faults = _faults(findings)
    if repair and any(fault.subject in ("index", "erase") for fault in faults):
        with Keep.open(home) as keep:
            if any(fault.subject == "index" for fault in faults):
                keep.reindex()
            keep.finish_erasing()
        findings = list(check_store(home, folder))
        left = {fault.code for fault in _faults(findings)}
        repaired = [fault.code for fault in faults if fault.code not in left]
    notes = health.read(home)
    findings += [*check_hosts(home), *check_captures(home, notes)]
    last_capture = {host: note.last_capture for host, note in notes.items()}
    return Report(not _faults(findings), findings, last_capture, repaired)


def _faults(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.status == FAULT]
