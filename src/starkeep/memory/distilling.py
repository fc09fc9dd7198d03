"""Distilling: a model reads a finished turn and proposes memories. The host makes the call."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from starkeep.domain.clock import ALL_TIME
from starkeep.domain.errors import InvalidInputError, NeedsRequestError, NotFoundError
from starkeep.domain.ids import digest, new_id
from starkeep.domain.memories import Quote, Saved
from starkeep.domain.messages import ASSISTANT, USER, StoredMessage, check_name
from starkeep.domain.policy import Policy
from starkeep.domain.startup import value_type
from starkeep.domain.workspaces import Reader
from starkeep.memory import distilling_prompt, saving
from starkeep.memory.distilling_prompt import Candidate
from starkeep.memory.tombstones import Tombstones
from starkeep.memory.workspaces import is_off
from starkeep.memory.writing import Writing
from starkeep.recall.withheld import as_shown
from starkeep.store import changes, distillations, exclusions, memories, messages, settings, states
from starkeep.store.database import Database
from starkeep.store.distillations import Distillation
from starkeep.store.states import Served
from starkeep.text.passages import Span, excerpt
from starkeep.text.prose import is_small_talk

UNANSWERED, ANSWERED, MALFORMED, OUTDATED = "unanswered", "answered", "malformed", "outdated"

_REQUEST_CHARS = 4000
_ANSWER_CHARS = 2000
# In a long turn, the conclusions come last.
_LAST_ANSWERS = 2


@value_type
class DistilRequest:
    id: str
    system: str
    prompt: str
    max_tokens: int


@value_type
class DistilUsage:
    on: bool
    calls: int
    """Since local midnight, whatever came of them."""
    failed: int
    """Those of them with no usable answer, so far."""
    daily_calls: int


class _Said(NamedTuple):
    key: int
    message: StoredMessage
    shown: str
    """Its start, with what is withheld blanked."""


def usage(db: Database, workspace_id: str, now: datetime) -> DistilUsage:
    policy = settings.current(db, workspace_id, Policy)
    midnight = now.astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
    outcomes = distillations.outcomes_since(db, workspace_id, midnight)
    failed = sum(outcome in (UNANSWERED, MALFORMED) for outcome in outcomes)
    return DistilUsage(policy.distil, len(outcomes), failed, policy.distil_daily_calls)


def request(writing: Writing, *, endpoint: bool) -> DistilRequest | None:
    """The call is charged here, in the transaction that checks the cap."""
    db, reader = writing.db, writing.reader
    served = states.get(db, reader.workspace_id, reader.session)
    spent = usage(db, reader.workspace_id, writing.now)
    if not _is_allowed(writing, served) or spent.calls >= spent.daily_calls:
        return None
    if endpoint and reader.sealed:
        return None
    last = messages.by_speaker(db, served.number, ASSISTANT, 1, last=True, times=ALL_TIME)
    answered = max(last, default=0)
    asked = messages.asked(db, answered)
    if not asked or distillations.of_turn(db, asked):
        return None
    if not (turn := _turn(writing, asked, answered)):
        return None
    text = _prompt(turn)
    call = Distillation(
        new_id("d"), served.number, asked, answered, _print(text), writing.now, UNANSWERED
    )
    _note(writing, call)
    return DistilRequest(call.id, distilling_prompt.SYSTEM, text, distilling_prompt.MAX_TOKENS)


def answer(writing: Writing, request_id: str, text: str) -> list[Saved]:
    """Save what holds up. Only a request's first answer counts."""
    db, reader = writing.db, writing.reader
    if not isinstance(text, str):
        raise InvalidInputError(f"A model's answer is text, not {text!r:.60}.")
    served = states.get(db, reader.workspace_id, reader.session)
    call = distillations.get(db, check_name("A request's id", request_id))
    if call is None or call.session != served.number:
        raise NotFoundError(f"This session made no distilling request {request_id!r}.")
    if call.outcome != UNANSWERED:
        return []
    turn, found = _turn(writing, call.asked, call.answered), distilling_prompt.candidates(text)
    if not _is_allowed(writing, served) or _print(_prompt(turn)) != call.print:
        # The model read something that has been taken back since.
        outcome, saved = OUTDATED, []
    else:
        outcome, saved = MALFORMED if found is None else ANSWERED, _save(writing, turn, found or [])
    _note(writing, call._replace(outcome=outcome, saved=tuple(memory.id for memory in saved)))
    return saved


def _is_allowed(writing: Writing, served: Served) -> bool:
    db, home = writing.db, served.workspace_id
    is_wanted = settings.current(db, home, Policy).distil
    return is_wanted and not served.state.fence and not is_off(db, home, writing.now, served.name)


def _note(writing: Writing, call: Distillation) -> None:
    db, reader = writing.db, writing.reader
    distillations.put(db, call)
    changes.log(
        db, reader.workspace_id, "session", str(call.session), "distilled", 0, reader.session
    )


def _turn(writing: Writing, asked: int, answered: int) -> list[_Said]:
    """The person's message and the last answers to it. Nothing, if that is small talk."""
    db = writing.db
    said = messages.at(db, [asked]) | {
        key: message
        for key, message in messages.before(db, answered + 1, _LAST_ANSWERS).items()
        if key > asked
    }
    # What comes of it is for the whole workspace, so it is read as the whole workspace may.
    public = Reader(writing.reader.workspace_id, writing.reader.sealed, owner=False)
    shown = as_shown(db, replace(public, now=writing.now), said)
    if asked not in shown or said[asked].speaker != USER or is_small_talk(shown[asked]):
        return []
    return [
        _Said(key, said[key], text[: _REQUEST_CHARS if key == asked else _ANSWER_CHARS])
        for key, text in sorted(shown.items())
    ]


def _prompt(turn: list[_Said]) -> str:
    return distilling_prompt.prompt((said.message.speaker, excerpt(said.shown)) for said in turn)


def _print(prompt: str) -> str:
    return digest(prompt)[:16]


def _save(writing: Writing, turn: list[_Said], found: list[Candidate]) -> list[Saved]:
    taken = memories.quoting(writing.db, [said.key for said in turn])
    saved = []
    for candidate in found:
        if not (place := _place(turn, candidate.quote)) or _is_buried(writing, candidate):
            continue
        said, (start, stop) = place
        # A rule or the save tool has kept these words already.
        if any(q.message == said.key and q.start <= start and stop <= q.stop for q in taken):
            continue
        guessed = {"kind": candidate.kind, "tags": candidate.keywords, "scope": "workspace"}
        # With this source it is trusted as little as what a model saves by its tool.
        guessed_by_model = {**guessed, "source": "tool", "unverified": True}
        quotes = (Quote(said.message.id, start, stop),)
        try:
            memory = saving.save(
                replace(writing, now=said.message.time),
                saving.Draft(candidate.text, {}, guessed_by_model, quotes),
            )
        except NeedsRequestError:
            continue
        saved += [memory] * memory.created
    return saved


def _place(turn: list[_Said], quote: str) -> tuple[_Said, Span] | None:
    for said in turn if "\0" not in quote else ():
        if (start := said.shown.find(quote)) >= 0:
            return said, (start, start + len(quote))
    return None


def _is_buried(writing: Writing, candidate: Candidate) -> bool:
    """Only the person brings back what was forgotten or erased."""
    db, home = writing.db, writing.reader.workspace_id
    erased = Tombstones(db, home)
    return (
        exclusions.buried_at(db, home, memories.fingerprint(candidate.text)) is not None
        or erased.has_said(candidate.text)
        or any(erased.scrub(text) != text for text in (candidate.text, *candidate.keywords))
    )
