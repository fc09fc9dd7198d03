"""The tools that write memories. `memory/trust.py` has the last word on each."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from starkeep.api.tools.call import Call, Result, brief, only_set
from starkeep.domain.errors import InvalidEvidenceError, InvalidInputError
from starkeep.domain.memories import CONFLICTS, Claim, Link, Memory, Quote, Saved
from starkeep.forgetting.forget import FORGOTTEN, set_status
from starkeep.memory import merging, saving, todos, trust
from starkeep.memory.evidence import cite
from starkeep.memory.writing import Writing
from starkeep.store import links
from starkeep.text.dates import mentions_time

_PASSED_ON = ("title", "kind", "layer", "weight", "todo")


def save(call: Call) -> Result:
    if call.get("id") and call.get("replaces"):
        raise InvalidInputError("Give `id` to edit or `replaces` to correct, not both.")
    old = call.memory(named) if (named := call.get("id") or call.get("replaces")) else None
    writing = call.if_requested("edit", [old]) if old and trust.is_protected(old) else call.writing
    given = saving.given(
        **{name: call.get(name) for name in _PASSED_ON},
        tags=call.get("tags") or None,
        pinned=call.get("pin") or None,
        scope="global" if call.get("everywhere") else None,
        claims=_claims(call),
        valid_to=call.get("until"),
    )
    if "valid_to" in given and given["valid_to"] <= writing.now:
        raise InvalidInputError("`until` has passed. Give a later date, or leave it out.")
    text, quotes, in_own_words = _words(call, given, old)
    if in_own_words:
        # A title is shown with the text, so it would be the model's way to add to it.
        given |= {"title": ""} if old else {}
        given = {name: value for name, value in given.items() if name != "title" or not value}
    if old and call.get("id"):
        wording = {"text": text, "unverified": not in_own_words} if text else {}
        edited = saving.edit(writing, old, given | wording, quotes=quotes)
        return Result(
            {"id": edited.id, "created": False, "revision": edited.revision}, glimpsed=[edited.id]
        )
    if not text:
        raise InvalidInputError("Give `text`, or a `quote` of the user's words.")
    guessed = {"source": "tool", "unverified": not in_own_words, "scope": "workspace"}
    saved = _save_and_close(
        call, writing, saving.Draft(text, given, guessed, quotes, old.id if old else None)
    )
    data = {"id": saved.id, "created": saved.created, "scope": saved.scope} | only_set(
        text=saved.text if in_own_words else "",
        duplicate=saved.duplicate,
        replaced=saved.replaced,
        closed=saved.closed,
        conflicts=saved.conflicts,
        linked=len(saved.linked),
        similar=[brief(memory) for memory in saved.similar],
    )
    return Result(data, [saved.id], [memory.id for memory in saved.similar], "similar")


def _save_and_close(call: Call, writing: Writing, draft: saving.Draft) -> Saved:
    todo = todos.named(writing, name) if (name := call.get("closes")) else None
    if not todo or not trust.goes_far(todo):
        return saving.save(writing, replace(draft, closes=name))
    # The person's report is leave to close that todo, and for no other change.
    closing = call.if_requested("close", [todo])
    saved = saving.save(writing, draft)
    todos.close(closing, call.memory(todo.id), saved, asked=True)
    return replace(saved, closed=(*saved.closed, todo.id))


def _claims(call: Call) -> list[Claim] | None:
    if (parts := call.get("claim")) is None or parts == []:
        return None
    if len(parts) != 3:
        raise InvalidInputError("Send `claim` as three strings: subject, predicate and value.")
    return [Claim(*parts)]


def _words(
    call: Call, given: dict[str, Any], old: Memory | None
) -> tuple[str, tuple[Quote, ...], bool]:
    """The text to keep, its evidence, and whether that text is the person's own."""
    text = call.get("text", "")
    is_rule = (given.get("kind"), given.get("layer")) == ("rule", "core")
    binding = is_rule or any(given.get(name) for name in ("pinned", "scope", "claims"))
    if not call.get("quote"):
        if binding and not old and not call.reader.owner:
            raise InvalidEvidenceError(
                "A pin, core rule, global memory or claim is kept in the user's own words. Give "
                "their sentence as `quote`, or save it as a plain memory."
            )
        return text, (), False
    citation = cite(call.db, call.reader, call.get("quote"), call.get("message", ""))
    if call.get("id") and not text:
        # The quote only asks for a change of other fields.
        return "", (), False
    # When a memory expires, the words that it quotes go too.
    if "valid_to" in given and not mentions_time(citation.whole_sentences().text):
        raise InvalidEvidenceError("The quoted sentence names no time. Leave out `until`.")
    if binding or not text or (old and trust.goes_far(old)):
        citation = citation.whole_sentences()
        return citation.text, (citation.quote,), True
    return text, (citation.quote,), False


def _without_quote(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key not in ("quote", "message")}


def unquoted(tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """For a session in which nothing can be quoted: a quote is only more of the model's text."""
    kept = _without_quote(arguments)
    if tool == "save" and not (kept.get("id") or kept.get("text")):
        kept["text"] = arguments.get("quote")
    return kept


def as_proposed(call: Call, tool: str) -> dict[str, Any]:
    """The call's arguments, such that they mean the same later and outside this session."""
    kept = _without_quote(call.arguments)
    if tool == "pin":
        kept.setdefault("pinned", not call.memory(call.get("id")).pinned)
    if tool == "save" and "id" not in kept and "text" not in kept:
        citation = cite(call.db, call.reader, call.get("quote"), call.get("message", ""))
        kept["text"] = citation.whole_sentences().text
    return kept


def link(call: Call) -> Result:
    source, target = (call.memory(call.get(end)).id for end in ("source", "target"))
    wanted = Link(source, target, call.get("kind", "related"))
    had = links.between(call.db, source, target)
    if CONFLICTS in (wanted.kind.strip(), had and had.kind):
        raise InvalidInputError("Conflicts are the user's to settle. Ask them which one holds.")
    return Result({"link": call.writing.link(wanted)})


def forget(call: Call) -> Result:
    memory = call.memory(call.get("id"))
    return Result(
        {"forgotten": set_status(call.if_requested("forget", [memory]), [memory.id], FORGOTTEN)}
    )


def pin(call: Call) -> Result:
    memory = call.memory(call.get("id"))
    pinned = call.get("pinned", not memory.pinned)
    writing = call.if_requested("pin" if pinned else "unpin", [memory])
    memory = saving.edit(writing, memory, {"pinned": pinned})
    return Result({"id": memory.id, "pinned": memory.pinned})


def merge(call: Call) -> Result:
    group = [call.memory(given) for given in call.get("ids")]
    kept = merging.merge(call.if_requested("merge", group), [memory.id for memory in group])
    return Result({"kept": kept.id, "merged": [m.id for m in group if m.id != kept.id]})
