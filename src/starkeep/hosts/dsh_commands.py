"""The `/starkeep` command of a DSH chat. The person types it, so it acts as the owner."""

from dataclasses import dataclass
from pathlib import Path

from starkeep.api.keep import Keep
from starkeep.api.session import Session
from starkeep.context.quoting import day, start_of
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.messages import StoredMessage
from starkeep.domain.receipts import Receipt
from starkeep.domain.sessions import HeldInput
from starkeep.hosts.dsh_wording import say
from starkeep.hosts.history import memory_framework_file
from starkeep.store import receipts

_SHOWN_BYTES = 300
_CHINESE = {
    "为什么": "why",
    "不对": "wrong",
    "关闭": "off",
    "开启": "on",
    "交接": "handoff",
    "继续": "go-on",
    "导入": "import",
}


@dataclass(frozen=True, slots=True)
class Recalled:
    id: str
    text: str
    """As it is now. Empty once it is out of recall."""
    date: str
    why: str


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    hand_off: bool = False
    """Only the plugin can open a chat. It is to do so, and then report the handoff."""
    resend: tuple[HeldInput, ...] = ()
    """Input that is to go out with the person's next message."""


def last_recall(session: Session, delivered: list[str], language: str) -> list[Recalled]:
    """What the latest of these receipts that showed anything did show: its hits, then the rest."""
    db = session.workspace.library.db
    for found in filter(None, (receipts.get(db, receipt) for receipt in reversed(delivered))):
        if reasons := _reasons(found[1], language):
            return [_recalled(session, *pair) for pair in reasons.items()]
    return []


def _reasons(receipt: Receipt, language: str) -> dict[str, str]:
    reasons = {}
    for hit in receipt.context.hits if receipt.context else ():
        words = ", ".join(dict.fromkeys(match.word for match in hit.why.matched))
        reasons[hit.id] = say(language, "matched" if words else "related", words=words)
    return reasons | {i: say(language, "standing") for i in receipt.given if i not in reasons}


def _recalled(session: Session, record_id: str, why: str) -> Recalled:
    """One that is gone keeps its place, so that the numbers of the others stay true."""
    try:
        shown = session.workspace.show(record_id)
    except NotFoundError:
        return Recalled(record_id, "", "", why)
    record, time = (
        (shown, shown.time)
        if isinstance(shown, StoredMessage)
        else (shown.memory, shown.memory.updated_at)
    )
    text = start_of(record.text, _SHOWN_BYTES) if record.status == "active" else ""
    return Recalled(record_id, text, day(time, None), why)


def run(
    keep: Keep, session: Session, line: str, delivered: list[str], language: str, nebula_file: str
) -> Reply:
    word, rest = _first_word(line)
    workspace = session.workspace
    match _CHINESE.get(word, word.lower()), rest:
        case "why", _:
            return Reply(_why(last_recall(session, delivered, language), language))
        case "wrong", _:
            return Reply(_wrong(session, last_recall(session, delivered, language), rest, language))
        case "off", "":
            workspace.switch(on=False)
            return Reply(say(language, "off"))
        case "off", "here" | "这里":
            session.switch(on=False)
            return Reply(say(language, "off here"))
        case "on", "" | "here" | "这里":
            if not rest:
                workspace.switch(on=True)
            session.switch(on=True)
            return Reply(say(language, "on" if session.is_on else "still off"))
        case "go-on", "":
            was_stopped = session.status().state.is_stopped
            session.go_on()
            text = say(language, "going on" if was_stopped else "not stopped")
            return Reply(text, resend=tuple(session.held()) if was_stopped else ())
        case "handoff", "":
            return Reply(hand_off=True)
        case "import", "" if nebula_file:
            return Reply(_import_predecessors(keep, Path(nebula_file), language))
    return Reply(say(language, "help"))


def hand_off(session: Session, name: str, language: str) -> Reply:
    session.hand_off(name)
    held = [held.text for held in session.held()]
    lines = [say(language, "handed off", id=name), *([say(language, "held"), *held] * bool(held))]
    return Reply("\n".join(lines))


def _import_predecessors(keep: Keep, nebula_file: Path, language: str) -> str:
    usual = [nebula_file, memory_framework_file()]
    found = [str(file) for file in usual if file.is_file()]
    if not found:
        raise NotFoundError(say(language, "nothing to import", path="\n".join(map(str, usual))))
    report = keep.import_files(found)
    counts = {name: getattr(report, name) for name in ("added", "updated", "skipped")}
    return say(language, "imported", path="\n".join([*found, *report.problems]), **counts)


def _first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(maxsplit=1), "", ""
    return word, rest.strip()


def _why(recalled: list[Recalled], language: str) -> str:
    lines = [
        f"{number}. [{one.date}] {one.text}\n   {one.why}"
        for number, one in enumerate(recalled, 1)
        if one.text
    ]
    return "\n".join([say(language, "recalled" if lines else "nothing recalled"), *lines])


def _wrong(session: Session, recalled: list[Recalled], rest: str, language: str) -> str:
    which, right = _first_word(rest)
    names = {str(n): one for n, one in enumerate(recalled, 1)} | {one.id: one for one in recalled}
    wrong = recalled[0] if not which and len(recalled) == 1 else names.get(which)
    if wrong is None or not wrong.text:
        raise InvalidInputError(say(language, "which"))
    workspace = session.workspace
    if not right:
        workspace.forget(wrong.id)
        return say(language, "forgotten", id=wrong.id)
    is_message = isinstance(workspace.show(wrong.id), StoredMessage)
    with workspace.writing():
        if is_message:
            workspace.forget(wrong.id)
        saved = workspace.remember(right, replaces=None if is_message else wrong.id)
    return say(language, "corrected", id=saved.id)
