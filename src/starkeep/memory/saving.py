"""Saving a memory: as a repeat, a revision, a correction or something new."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError, NotFoundError, check_revision
from starkeep.domain.ids import new_id
from starkeep.domain.memories import CONFLICTS, Claim, Link, Memory, Quote, Saved
from starkeep.domain.messages import check_name
from starkeep.domain.plain import from_plain, to_plain
from starkeep.domain.startup import value_type
from starkeep.memory import kinship, todos, trust
from starkeep.memory.cleaning import clean_memory, clean_tags
from starkeep.memory.lookup import current_memory
from starkeep.memory.notes import owner_note
from starkeep.memory.writing import Writing
from starkeep.store import links, memories, workspaces
from starkeep.store.memories import label_print
from starkeep.text.personal import holds_everywhere

_INHERITED = (
    "title",
    "kind",
    "layer",
    "tags",
    "weight",
    "pinned",
    "todo",
    "scope",
    "targets",
    "broadcast",
    "embed",
)
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "pinned": bool,
    "broadcast": bool,
    "embed": bool,
    "claims": lambda claims: tuple(from_plain(Claim, to_plain(claim)) for claim in claims),
    # None is "not given", so an empty string is what clears a date.
    "valid_from": lambda when: moment(when) if when else None,
    "valid_to": lambda when: moment(when) if when else None,
}


@value_type
class Draft:
    text: str
    given: dict[str, Any]
    """The fields that the caller chose. The rest take defaults, or stay as they were."""
    guessed: dict[str, Any]
    """Fields for a new memory only."""
    quotes: tuple[Quote, ...] = ()
    replaces: str | None = None
    closes: str | None = None
    overrules: bool = True
    """Whether its change cue may supersede a memory. A bystander's only flags a conflict."""


def given(**values: Any) -> dict[str, Any]:
    """The fields that a caller chose, as a memory holds them."""
    chosen = {name: value for name, value in values.items() if value is not None}
    if unknown := chosen.keys() - {"text", "claims", "valid_from", "valid_to", *_INHERITED}:
        raise InvalidInputError(f"A memory has no field {min(unknown)!r} that can be set.")
    if "tags" in chosen:
        chosen["tags"] = clean_tags(chosen["tags"])
    if "targets" in chosen:
        targets = [chosen["targets"]] if isinstance(chosen["targets"], str) else chosen["targets"]
        chosen["targets"] = tuple(dict.fromkeys(check_name("A target", t) for t in targets))
    for name, convert in _CONVERSIONS.items():
        chosen |= {name: convert(chosen[name])} if name in chosen else {}
    return chosen


def save(writing: Writing, draft: Draft) -> Saved:
    memory = compose(writing, draft)
    old = (
        current_memory(writing.db, writing.reader, draft.replaces)
        if draft.replaces is not None
        else None
    )
    todo = todos.named(writing, draft.closes) if draft.closes is not None else None
    outcome: dict[str, Any] = {}
    if same := _same_text(writing, memory, draft, old):
        memory = _repeat(writing, _whole(writing, same), memory, draft)
        outcome = {"created": False, "duplicate": True}
        if old and old.id != memory.id:
            supersede(writing, old, memory)
            outcome["replaced"] = (old.id,)
    elif not old and (same := _same_title(writing, memory, draft)):
        given = {name: value for name, value in draft.given.items() if name != "title"}
        given |= {"text": memory.text, "unverified": memory.unverified}
        memory = edit(writing, same, given, quotes=draft.quotes)
        outcome = {"created": False}
    else:
        others = kinship.neighbours(writing, memory)
        memory, outcome = _create(writing, memory, draft, old, others)
        closable = [m for m in others if writing.reader.owner or not trust.goes_far(m)]
        todo = todo or todos.finished_by(memory, closable)
    if rivals := _flag_rival_claims(writing, memory):
        outcome["conflicts"] = tuple(dict.fromkeys(outcome.get("conflicts", ()) + rivals))
    if todo:
        todo = current_memory(writing.db, writing.reader, todo.id)
        todos.close(writing, todo, memory, asked=draft.closes is not None)
        outcome["closed"] = (todo.id,)
    return Saved(**memory.values(), **outcome)


def save_heard(writing: Writing, draft: Draft) -> bool:
    """Save words of a new message, and say if a memory is new. A repeat takes constant time."""
    memory = compose(writing, draft)
    same = _same_text(writing, memory, draft, None)
    if same and same.unverified == memory.unverified and memory.todo in ("", same.todo):
        writing.repeat(same, draft.quotes, max(same.updated_at, writing.now))
        return False
    return save(writing, draft).created


def _whole(writing: Writing, memory: Memory) -> Memory:
    return memories.by_ids(writing.db, [memory.id])[memory.id]


def compose(writing: Writing, draft: Draft) -> Memory:
    """The draft as a new memory: cleaned and checked, not yet stored."""
    memory = Memory(
        id=new_id("m"),
        text=draft.text,
        created_at=writing.now,
        updated_at=writing.now,
        workspace_id=writing.reader.workspace_id,
        quotes=draft.quotes,
        task=writing.reader.task,
    )
    memory = _settled(writing, replace(memory, **draft.guessed | draft.given), draft.given)
    if "scope" not in draft.guessed | draft.given and holds_everywhere(memory.text):
        memory = replace(memory, scope="global")
    if writing.reader.sealed and memory.scope == "global":
        memory = replace(memory, scope="workspace")
    return memory


def _settled(writing: Writing, memory: Memory, given: dict[str, Any]) -> Memory:
    memory = clean_memory(memory)
    memory = replace(memory, text=memory.text.strip(), title=" ".join(memory.title.split()))
    if "todo" not in given:
        memory = replace(memory, todo=(memory.todo or "open") if memory.kind == "todo" else "")
    if memory.scope in ("workspace", "global"):
        memory = replace(memory, targets=())
    if writing.reader.sealed and given.get("scope") in ("global", "selected"):
        raise InvalidInputError("This workspace is sealed, so it shares nothing. Unseal it first.")
    for target in memory.targets if memory.scope == "selected" and "targets" in given else ():
        if not workspaces.get(writing.db, target):
            raise NotFoundError(f"No workspace has the id {target!r}.")
    memory.check()
    return memory


def edit(
    writing: Writing,
    memory: Memory,
    given: dict[str, Any],
    expected_revision: int | None = None,
    quotes: tuple[Quote, ...] = (),
) -> Memory:
    """Change the given fields and no others."""
    check_revision(memory.id, memory.revision, expected_revision)
    edited = _settled(writing, replace(memory, **given), given)
    if edited.text != memory.text:
        # Old evidence is never credited with new words.
        withdrawn = tuple(replace(quote, withdrawn=True) for quote in memory.quotes)
        if memory.quotes and not quotes and writing.reader.owner:
            note = owner_note(writing, "edit", edited.text)
            quotes = (Quote(note.id, 0, len(note.text)),)
        edited = replace(edited, quotes=withdrawn + quotes, updated_at=writing.now)
        edited = replace(edited, claims=given.get("claims", ()))
        edited = replace(edited, unverified=given.get("unverified", False))
    if edited.scope != memory.scope and edited.scope != "global":
        edited = replace(edited, workspace_id=writing.reader.workspace_id)
    edited = writing.revise(memory, action_for(memory, edited), **edited.values())
    _flag_rival_claims(writing, edited)
    return edited


def action_for(before: Memory, after: Memory) -> str:
    """Sessions that saw the memory are told of these four."""
    if after.text != before.text:
        return "edited"
    if after.pinned != before.pinned:
        return "pinned" if after.pinned else "unpinned"
    return "closed" if after.todo == "done" != before.todo else "updated"


def _flag_rival_claims(writing: Writing, memory: Memory) -> tuple[str, ...]:
    others = (
        _current(writing, memories.claiming(writing.db, memory.claims)) if memory.claims else []
    )
    rivals = [o for o in others if o.id != memory.id and kinship.claims_disagree(memory, o)]
    for rival in rivals:
        writing.link(Link(memory.id, rival.id, CONFLICTS, 0.9))
    return tuple(rival.id for rival in rivals)


def supersede(writing: Writing, old: Memory, new: Memory) -> None:
    """The old memory becomes history, and its deliberate links pass to the new one."""
    writing.revise(old, "superseded", status="superseded", successor=new.id)
    for link in links.touching(writing.db, [old.id])[old.id]:
        if not link.automatic and link.kind != CONFLICTS and link.other(old.id) != new.id:
            writing.link(link.moved(old.id, new.id))


def _same_scope(stored: Memory, memory: Memory) -> bool:
    return (stored.scope, stored.targets) == (memory.scope, memory.targets)


def _current(writing: Writing, found: list[Memory]) -> list[Memory]:
    """Those in reach, this workspace's own first."""
    kept = [m for m in found if m.status == "active" and writing.reader.may_manage(m)]
    return sorted(kept, key=lambda memory: memory.scope == "global")


def _same_text(writing: Writing, memory: Memory, draft: Draft, old: Memory | None) -> Memory | None:
    """Found without its quotes."""
    for stored in _current(writing, memories.with_text(writing.db, memory.text, bare=True)):
        titles = {label_print(stored.title), label_print(memory.title)} - {""}
        covers = stored.scope == "global" and "scope" not in draft.given
        is_named = old and old.id == stored.id
        if len(titles) < 2 and (_same_scope(stored, memory) or covers or is_named):
            return stored
    return None


def _same_title(writing: Writing, memory: Memory, draft: Draft) -> Memory | None:
    for stored in _current(writing, memories.with_title(writing.db, memory.title)):
        # A memory imported from no workspace is at home in each.
        homeless = not stored.workspace_id and "scope" not in draft.given
        if _same_scope(stored, memory) or homeless:
            return stored
    return None


def _repeat(writing: Writing, stored: Memory, memory: Memory, draft: Draft) -> Memory:
    given = dict(draft.given)
    if trust.is_protected(stored):
        if memory.unverified and memory.source == "tool":
            return stored
        if not writing.reader.owner:
            # With the user's sentence a model may add what it could give a new memory, no more.
            given = {
                n: given[n] for n in ("pinned", "claims") if n in given and not getattr(stored, n)
            }
            writing = replace(writing, requested=True)
    if memory.unverified and not stored.unverified:
        return stored
    if stored.unverified and not memory.unverified:
        # The model's title must not pass for the user's.
        given["title"] = memory.title
    given["tags"] = clean_tags(stored.tags + memory.tags)
    given["unverified"] = stored.unverified and memory.unverified
    # Asking again for something already done is a new request.
    if memory.todo and writing.now >= stored.updated_at and not writing.requested:
        given["todo"] = memory.todo
    merged = _settled(writing, replace(stored, **given), given)
    quotes = tuple(quote for quote in draft.quotes if quote not in stored.quotes)
    time = max(stored.updated_at, writing.now)
    if merged == stored:
        writing.repeat(stored, quotes, time)
        return _whole(writing, stored)
    merged = replace(merged, quotes=stored.quotes + quotes, updated_at=time)
    return writing.revise(stored, "repeated", **merged.values())


def _create(
    writing: Writing, memory: Memory, draft: Draft, old: Memory | None, others: list[Memory]
) -> tuple[Memory, dict[str, Any]]:
    others = [other for other in others if not old or other.id != old.id]
    corrected = [] if old else corrected_by(memory, others)
    if (
        draft.overrules
        and len(corrected) == 1
        and (memory.source != "tool" or not trust.is_protected(corrected[0]))
        and kinship.may_replace(memory, corrected[0])
        and ("scope" not in draft.given or _same_scope(corrected[0], memory))
    ):
        old = corrected.pop()
        others.remove(old)
    if old:
        kept = {name: getattr(old, name) for name in _INHERITED if name not in draft.given}
        # A title that names the old value must not outlive it, nor a model's pass for the user's.
        borrowed = old.unverified and not memory.unverified
        if "title" in kept and (borrowed or not kinship.title_survives(old, memory)):
            del kept["title"]
        if "scope" not in draft.given:
            kept["workspace_id"] = old.workspace_id
        memory = _settled(writing, replace(memory, **kept), draft.given)
    memory = writing.put(memory, "created")
    if old:
        supersede(writing, old, memory)
    # Logs are not always read in order, so the correction may be here first.
    newer = [m for m in others if m.updated_at > memory.updated_at and not m.unverified]
    later = [m for m in newer if kinship.corrects(m, memory)]
    if len(later) == 1 and kinship.may_replace(later[0], memory):
        memory = writing.revise(memory, "superseded", status="superseded", successor=later[0].id)
        return memory, {}
    rivals = [m for m in others if m in corrected + later or kinship.contradicts(memory, m)]
    for rival in rivals[: kinship.MAX_AUTOMATIC_LINKS]:
        writing.link(Link(memory.id, rival.id, CONFLICTS, 0.9, automatic=True))
    related = kinship.automatic_links(memory, [m for m in others if m not in rivals])
    return memory, {
        "replaced": (old.id,) if old else (),
        "conflicts": tuple(rival.id for rival in rivals[: kinship.MAX_AUTOMATIC_LINKS]),
        "linked": tuple(writing.link(link).other(memory.id) for link in related),
        "similar": kinship.similar(memory, others),
    }


def corrected_by(memory: Memory, others: list[Memory]) -> list[Memory]:
    return [m for m in others if m.updated_at <= memory.updated_at and kinship.corrects(memory, m)]
