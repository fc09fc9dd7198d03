"""Running a tool call within its turn's limits, with a receipt for what it showed."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from starkeep.api.tools import files, memories, reading, tasks
from starkeep.api.tools.call import Call, Result, json_bytes
from starkeep.api.tools.definitions import PREFIX, TOOLS
from starkeep.domain.errors import (
    BudgetExhaustedError,
    FencedError,
    ForbiddenError,
    InvalidEvidenceError,
    NeedsRequestError,
    NotFoundError,
    StarkeepError,
    StoreError,
)
from starkeep.domain.ids import derived_id, new_id
from starkeep.domain.plain import to_json, to_plain
from starkeep.domain.policy import Policy
from starkeep.domain.receipts import Receipt
from starkeep.domain.sessions import Proposal
from starkeep.domain.workspaces import Reader
from starkeep.memory.cleaning import clean
from starkeep.memory.exposure import note_receipt
from starkeep.memory.sessions import change_state, served_in
from starkeep.memory.writing import Writing
from starkeep.recall.library import Library
from starkeep.store import proposals, settings
from starkeep.store.states import Served

if TYPE_CHECKING:
    from starkeep.api.workspace import Workspace

HANDLERS: dict[str, Callable[[Call], Result]] = {
    "save": memories.save,
    "link": memories.link,
    "forget": memories.forget,
    "pin": memories.pin,
    "merge": memories.merge,
    "search": reading.search,
    "read": reading.read,
    "stats": reading.stats,
    "transcript": reading.transcript,
    "export": files.export,
    "import": files.import_file,
    "task": tasks.task,
    "task_update": tasks.task_update,
    "checkpoint": tasks.checkpoint,
}
# A client that reports no turns would otherwise use its limits up for good.
_PAUSE_BETWEEN_TURNS = timedelta(seconds=60)
_SMALLEST_RESULT_BYTES = 400
_MOST_PROPOSALS = 100
# For `ok` and `receipt`.
_FRAME_BYTES = 64
_ERROR_END_CHARS = 250
_UNHEARD = "This client does not show Starkeep the user's own words."


def call(
    workspace: "Workspace",
    begin_writing: Callable[[], AbstractContextManager[Writing]],
    tool: str,
    arguments: object,
    *,
    can_quote: bool,
) -> dict[str, Any]:
    name = str(tool).removeprefix(PREFIX)
    arguments = {} if arguments is None else arguments
    if not can_quote and isinstance(arguments, Mapping):
        arguments = memories.unquoted(name, arguments)
    try:
        try:
            with begin_writing() as writing:
                return _run(writing, name, arguments, workspace.branch)
        except StoreError:
            raise
        except StarkeepError as error:
            # The call was rolled back whole. It still counts.
            with begin_writing() as writing:
                _count(writing, _is_write(name, arguments))
                lacks_quote = isinstance(error, InvalidEvidenceError) and name in ("save", "task")
                if isinstance(error, NeedsRequestError) or (lacks_quote and not can_quote):
                    reason = _UNHEARD if lacks_quote else str(error)
                    checked = TOOLS[name].checked(arguments)
                    return _propose(writing, name, checked, reason, can_quote=can_quote)
            raise
    except StarkeepError as error:
        return {"ok": False, "error": {"code": error.code, "message": _shortened(str(error))}}


def embed_query(library: Library, reader: Reader, tool: str, arguments: object) -> None:
    """A call runs under the write lock, so a search's query is embedded before it."""
    from starkeep.recall.meaning_neighbours import embed_ahead

    query = arguments.get("query") if isinstance(arguments, Mapping) else None
    if str(tool).removeprefix(PREFIX) == "search" and isinstance(query, str):
        embed_ahead(library, reader, query)


def _shortened(message: str) -> str:
    """An error can repeat a huge argument. Its start says what is wrong, its end what to do."""
    if len(message) <= 2 * _ERROR_END_CHARS:
        return message
    return f"{message[:_ERROR_END_CHARS]}…{message[-_ERROR_END_CHARS:]}"


def _is_write(name: str, arguments: object) -> bool:
    # Looking at a task or taking one up changes no record.
    action = arguments.get("action") if isinstance(arguments, Mapping) else None
    return (
        name in TOOLS
        and TOOLS[name].writes
        and (name != "task" or action in ("start", "constrain"))
    )


def _count(writing: Writing, is_write: bool) -> Served:
    served = served_in(writing)
    state = served.state
    if (
        not state.turn_number
        and state.called_at
        and writing.now - state.called_at > _PAUSE_BETWEEN_TURNS
    ):
        state = replace(state, calls=0, writes=0, spent_bytes=0)
    counts = {
        "calls": state.calls + 1,
        "writes": state.writes + is_write,
        "spent_bytes": state.spent_bytes,
    }
    return change_state(writing, served, "", called_at=writing.now, **counts)


def _run(writing: Writing, name: str, arguments: object, branch: str) -> dict[str, Any]:
    if name not in TOOLS:
        raise NotFoundError(
            f"There is no tool {name!r:.40}. Use: {', '.join(PREFIX + n for n in TOOLS)}."
        )
    is_write = _is_write(name, arguments)
    served = _count(writing, is_write)
    checked = TOOLS[name].checked(arguments)
    only_contract = name == "task" and checked.get("action", "get") == "get"
    room = _admit(writing, served, is_write, only_contract=only_contract)
    writing = replace(writing, reader=replace(writing.reader, now=writing.now))
    result = HANDLERS[name](Call(writing, checked, room - _FRAME_BYTES, branch))
    result.fit(room - _FRAME_BYTES)
    data = {"ok": True, **to_plain(result.data), "receipt": new_id("r")}
    served, size = served_in(writing), json_bytes(data)
    receipt = Receipt(
        id=data["receipt"],
        time=writing.now,
        turn=served.state.turn,
        epoch=served.state.epoch,
        size_bytes=size,
        given=tuple(result.given),
        glimpsed=tuple(result.glimpsed),
        tool=name,
    )
    note_receipt(writing.db, served.number, receipt)
    change_state(writing, served, "", spent_bytes=served.state.spent_bytes + size)
    return data


def _admit(writing: Writing, served: Served, is_write: bool, *, only_contract: bool) -> int:
    """Raise unless the call may run. Returns the bytes left for its result."""
    state = served.state
    if state.fence and not only_contract:
        raise FencedError(
            f"Memory is off here, because {state.fence}. Ask the user to hand off to a new session."
        )
    policy = settings.current(writing.db, served.workspace_id, Policy)
    room = policy.budget(state).total - state.spent_bytes
    for exceeded, what in (
        (state.calls > policy.max_tool_calls, f"{policy.max_tool_calls} memory calls"),
        (is_write and state.writes > policy.max_writes, f"{policy.max_writes} memory writes"),
        (not is_write and room < _SMALLEST_RESULT_BYTES, "bytes for memory"),
    ):
        if exceeded:
            raise BudgetExhaustedError(
                f"This turn's {what} are used up. Go on with what you have; the next turn has more."
            )
    return room


def _propose(
    writing: Writing, name: str, arguments: dict[str, Any], reason: str, *, can_quote: bool
) -> dict[str, Any]:
    reader = writing.reader
    if len(proposals.of_workspace(writing.db, reader.workspace_id)) >= _MOST_PROPOSALS:
        raise ForbiddenError(
            f"{reason} Too many proposals wait already. Ask the user to run: starkeep review"
        )
    wish = Call(writing, arguments, 0, "")
    settled = tasks.as_proposed(wish) if name == "task" else memories.as_proposed(wish, name)
    kept = to_json({key: _cleaned(value) for key, value in settled.items()})
    proposal_id = derived_id("p", reader.workspace_id, name, kept)
    proposals.add(
        writing.db,
        Proposal(proposal_id, reader.workspace_id, reader.session, name, kept, reason, writing.now),
    )
    step = (
        "If they asked for it, call again with their request as `quote`."
        if can_quote
        else "Tell them to approve it there, or in the dashboard."
    )
    message = f"Nothing was changed. {reason} It waits for the user in `starkeep review`. {step}"
    return {"ok": False, "proposal": proposal_id, "error": {"code": "proposed", "message": message}}


def _cleaned(value: Any) -> Any:
    if isinstance(value, list):
        return [clean(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def carry_out(workspace: "Workspace", writing: Writing, proposal: Proposal) -> dict[str, Any]:
    """Run a proposal as the owner. What the model wrote stays labelled unverified."""
    arguments = TOOLS[proposal.tool].checked(json.loads(proposal.arguments))
    approved = Call(writing, arguments, sys.maxsize, workspace.branch)
    if proposal.tool == "task":
        result = tasks.carry_out(approved, proposal.session)
    else:
        result = HANDLERS[proposal.tool](approved)
    return {"ok": True, **to_plain(result.data)}
