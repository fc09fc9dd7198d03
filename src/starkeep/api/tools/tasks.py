"""The tools for this session's task."""

from dataclasses import replace
from typing import Any

from starkeep.api.tools.call import Call, Result, json_bytes, only_set
from starkeep.context import task_lines
from starkeep.context.quoting import dated
from starkeep.domain.errors import InvalidInputError, NotFoundError, RevisionConflictError
from starkeep.domain.tasks import Task
from starkeep.memory.sessions import change_state, served_in
from starkeep.store import tasks
from starkeep.tasks import binding, checkpoints, quoting, revising

_MOST_LISTED = 20
_MOST_KEPT = 100


def _own(call: Call) -> Task:
    if own := tasks.get(call.db, call.reader.task):
        return own
    raise NotFoundError("This session has no task. Use starkeep_task to start or bind one.")


def task(call: Call) -> Result:
    writing, action = call.writing, call.get("action", "get")
    constraints = call.get("constraints", [])
    if action == "start":
        if not call.get("goal"):
            raise InvalidInputError("Give the user's request, in their exact words, as `goal`.")
        title, goal = call.get("title", ""), call.get("goal")
        return _state(call, quoting.start(writing, title, goal, constraints, call.branch))
    if action == "constrain":
        if not constraints:
            raise InvalidInputError("Give the user's exact sentences as `constraints`.")
        return _state(call, quoting.constrain(writing, _own(call), constraints))
    if action == "bind":
        if not call.get("id"):
            raise InvalidInputError("Give the task's `id`. The action get lists the open ones.")
        chosen = revising.find(call.db, call.reader, call.get("id"))
        binding.bind(writing, call.reader.session, chosen)
        return _state(call, chosen)
    if call.reader.task or served_in(writing).state.fence:
        return _state(call, _own(call))
    found = tasks.of_workspace(call.db, call.reader.workspace_id, closed=False, limit=_MOST_LISTED)
    listed = [
        _summary(call, task_lines.without_echoes(call.db, call.reader, other)) for other in found
    ]
    return Result({"task": None, "open_tasks": listed}, droppable="open_tasks")


def as_proposed(call: Call) -> dict[str, Any]:
    """A start or a constraint, such that it means the same later and outside this session."""
    constraints = only_set(constraints=call.get("constraints"))
    if call.get("action") == "constrain":
        return {"action": "constrain", "id": _own(call).id} | constraints
    return (
        {"action": "start", "goal": call.get("goal")}
        | only_set(title=call.get("title"))
        | constraints
    )


def carry_out(call: Call, session: str) -> Result:
    """The owner has read the proposed words, and so made them their own."""
    constraints = call.get("constraints", [])
    if call.get("action") == "constrain":
        own = revising.find(call.db, call.reader, call.get("id", ""))
        own = revising.update(call.writing, own, {"constraints": [*own.constraints, *constraints]})
    else:
        goal = call.get("goal", "")
        values = quoting.opening(call.get("title", ""), goal, constraints, call.branch)
        own = revising.create(call.writing, values)
        if not binding.open_task(call.db, served_in(call.writing, session).state.task):
            binding.bind(call.writing, session, own)
    return _outcome(own)


def task_update(call: Call) -> Result:
    own = _own(call)
    values = {name: call.get(name) for name in ("status", "next_action", "blockers")}
    for name in ("decisions", "failed", "evidence"):
        # The oldest give way, and stay in the task's history.
        values[name] = (
            [*getattr(own, name), *call.get(name)][-_MOST_KEPT:] if call.get(name) else None
        )
    if own.status == "planned":
        values["status"] = values["status"] or "active"
    values["branch"] = call.branch or None
    return _written(call, revising.update(call.writing, own, values, _expected_revision(call, own)))


def checkpoint(call: Call) -> Result:
    own = _own(call)
    own = revising.update(
        call.writing, own, {"next_action": call.get("next_action")}, _expected_revision(call, own)
    )
    return _written(call, checkpoints.checkpoint(call.writing, own, call.branch))


def _expected_revision(call: Call, own: Task) -> int | None:
    """Without one, the call must at least rest on the progress as it stands."""
    told = served_in(call.writing).state.told
    expected: int | None = call.get("expected_revision")
    if expected is None and told and told.progress not in ("", task_lines.progress_print(own)):
        raise RevisionConflictError(
            "The task has moved on elsewhere. Read it with starkeep_task, then call again."
        )
    return expected


def _note_seen(call: Call, own: Task) -> None:
    """So that the next turn does not tell the model what it has just read or written."""
    served = served_in(call.writing)
    told = served.state.told
    if told and not served.state.fence:
        seen = replace(told, progress=task_lines.progress_print(own), revision=own.revision)
        change_state(call.writing, served, "", told=seen)


def _written(call: Call, own: Task) -> Result:
    _note_seen(call, own)
    return _outcome(own)


def _outcome(own: Task) -> Result:
    return Result({"id": own.id, "revision": own.revision, "status": own.status})


def _summary(call: Call, own: Task) -> dict[str, Any]:
    worked_on = dated(own.updated_at, call.writing.now)
    return {
        "id": own.id,
        "title": own.title,
        "status": own.status,
        "last_worked_on": worked_on,
    } | only_set(
        title_unverified=own.named_by_model,
        branch=own.branch,
        next_action=own.next_action,
        progress_unverified=own.unverified,
    )


def _state(call: Call, own: Task) -> Result:
    _note_seen(call, own)
    contract = {"revision": own.revision} | only_set(
        goal=own.goal, constraints=own.constraints, acceptance=own.acceptance
    )
    cited = [line.message for line in own.quoted]
    if served_in(call.writing).state.fence:
        return Result({"task": {"id": own.id, "title": own.title} | contract}, glimpsed=cited)
    shown = task_lines.without_echoes(call.db, call.reader, own)
    progress = only_set(
        accepted=[line.text for line in own.accepted],
        blockers=shown.blockers,
        failed=list(shown.failed),
        decisions=list(shown.decisions),
        evidence=own.evidence,
    )
    data: dict[str, Any] = {"task": _summary(call, shown) | contract | progress}
    # The contract is never cut; the oldest progress is.
    for name in ("decisions", "failed"):
        while progress.get(name) and json_bytes(data) > call.room_bytes:
            progress[name].pop(0)
            data["truncated"] = True
    return Result(data, glimpsed=cited)
