"""Finds where a person picks something, changes their mind, or objects."""

import re

from starkeep.domain.startup import value_type
from starkeep.text import changes_grammar as grammar
from starkeep.text.alternatives import families_in
from starkeep.text.cues import Pattern, fold, trim
from starkeep.text.prose import is_question, own_sentences
from starkeep.text.values import sorts_in


@value_type
class Change:
    """The sentence `start:stop`, and verbatim pieces of it, empty where it does not say."""

    start: int
    stop: int
    subject: str
    new: str
    old: str


_MAX_SENTENCE_CHARS = 400
_MAX_CLAUSES = 5


def find_changes(text: str) -> list[Change]:
    """The person's own sentences that replace one value with another, at most one change each."""
    if not grammar.CHANGE_CUES.occur_in(text):
        return []
    changes = []
    retraction = ""
    for start, stop in own_sentences(text):
        sentence = text[start:stop]
        carried, retraction = retraction, ""
        if len(sentence) > _MAX_SENTENCE_CHARS or not (
            carried or grammar.CHANGE_CUES.occur_in(sentence)
        ):
            continue
        folded = fold(sentence)
        lead = grammar.LEAD.match(folded)
        if lead and not folded[lead.end() :].strip("。"):
            retraction = lead["retraction"] or ""  # "Scratch that. Use Redis."
        elif (grammar.ASKS_POLITELY.match(folded) or not is_question(sentence)) and (
            pieces := _read(sentence, folded, carried)
        ):
            changes.append(Change(start, stop, *pieces))
    return changes


def states_choice(text: str) -> bool:
    """Whether the person picks or sets something: "use RabbitMQ for the queue", "就用 X 吧"."""
    if not grammar.CHOICE_CUES.occur_in(text):
        return False
    for start, stop in own_sentences(text):
        folded = fold(text[start:stop]) if stop - start <= _MAX_SENTENCE_CHARS else ""
        for lead in _clauses(folded):
            choice = grammar.CHOICE.match(folded, lead.end())
            if not choice or grammar.NO_SUBJECT.search(choice["subject"] or ""):
                continue
            if not grammar.UNREAL.search(folded[: choice.end()]) and not is_question(folded):
                return True
    return False


def find_setting(sentence: str) -> Change | None:
    """The value that it gives something, with no sign of a change: "the lead is Priya"."""
    folded = fold(sentence[:_MAX_SENTENCE_CHARS])
    for pattern in grammar.SETTINGS:
        if found := pattern.match(folded, grammar.LEAD.skip(folded)):
            pieces = _pieces(sentence, folded, found, is_state=True)
            return Change(0, len(sentence), *pieces) if pieces else None
    return None


def is_objection(text: str, *, after_question: bool = False) -> bool:
    """Whether the message opens by rejecting what was just claimed.

    After a question a plain "no" only answers it, so what follows must object too.
    """
    opening = fold(text.lstrip()[:80])
    if opening.isascii() and not any(map(opening.__contains__, grammar.OBJECTION_NEEDS)):
        return False
    if after_question and (no := grammar.BARE_NO.match(opening)):
        rest = opening[no.end() :]
        return bool(grammar.CONTRADICTS.match(rest)) or is_objection(rest, after_question=True)
    return bool(grammar.OBJECTION.match(opening)) and not opening.startswith(
        ("不是吗", "不是说", "不对吗")
    )


def _clauses(folded: str) -> list[re.Match[str]]:
    """The filler that leads each clause; its end is the clause's first real word."""
    leads: list[re.Match[str]] = []
    for start in (0, *(found.end() for found in grammar.CLAUSE_BREAK.finditer(folded))):
        if (not leads or start > leads[-1].end()) and (lead := grammar.LEAD.match(folded, start)):
            leads.append(lead)
            if len(leads) == _MAX_CLAUSES:
                break
    return leads


def _read(sentence: str, folded: str, retraction: str) -> tuple[str, str, str] | None:
    """The subject, new value and old value of the sentence's first change."""
    previous = None
    for lead in _clauses(folded):
        at = lead.end()
        retraction = lead[0] if lead["retraction"] else retraction
        for form in grammar.RETRACTED_FORMS if retraction else grammar.FORMS:
            found = any(map(folded.__contains__, form.needs)) and form.pattern.match(folded, at)
            if not found:
                continue
            if grammar.UNREAL.search(folded[: found.end()]) or " if " in found[0]:
                return None
            if pieces := _pieces(sentence, folded, found, is_state=form.is_state):
                subject, new, old = pieces
                if form.of_named and not _is_named(
                    new, grammar.WITHDRAWAL.search(retraction) is not None
                ):
                    continue
                if not subject and previous is not None:
                    subject = _named_topic(sentence, folded[: lead.start()], previous)
                return subject, new, old
        if grammar.WITHDRAWAL.search(retraction) and (
            new := _replacement(sentence, folded, at, retraction)
        ):
            return "", new, ""
        previous = at
    return None


def _is_named(value: str, is_withdrawn: bool) -> bool:
    """A known tool or a plain value; once a decision is taken back, any short name."""
    if len(value.split()) > 3 or (grammar.STATUS.match(fold(value)) and not sorts_in(value)):
        return False
    if grammar.IN_CODE.search(fold(value)):
        return False
    is_short = value.isascii() or len(value) <= 4
    return bool(families_in(value)) or (is_withdrawn and is_short) or _is_plain(value)


def _is_plain(value: str) -> bool:
    return grammar.PLAIN.fullmatch(fold(value)) is not None


def _named_topic(sentence: str, folded: str, at: int) -> str:
    found = grammar.NAMED_TOPIC.match(folded, at)
    return _subject(sentence, folded, found) if found else ""


def _replacement(sentence: str, folded: str, at: int, retraction: str) -> str:
    """What follows "scratch that" or "correction:" when it has no verb that we know."""
    if bare := grammar.BARE_VALUE.match(folded, at):
        new = _value(sentence, folded, bare, "new")
        is_word = " " not in new and not grammar.STATUS.match(folded, at)
        if fold(new) not in grammar.NO_NAMES and (is_word or grammar.NAME_LIKE.search(new)):
            return new
    return sentence[at:].rstrip(".。!！") if grammar.CORRECTION.search(retraction) else ""


def _pieces(
    sentence: str, folded: str, found: re.Match[str], *, is_state: bool
) -> tuple[str, str, str] | None:
    groups = found.groupdict()
    if grammar.NO_SUBJECT.search(f"{groups.get('subject') or ''} {groups.get('topic') or ''}"):
        return None
    subject = _subject(sentence, folded, found)
    new, old = _value(sentence, folded, found, "new"), _value(sentence, folded, found, "old")
    if not new and (successor := grammar.SUCCESSOR.match(folded, found.end())):
        new = _value(sentence, folded, successor, "new")
    if not old and (given_up := grammar.GIVEN_UP.match(folded, found.end())):
        old = _value(sentence, folded, given_up, "old")
    if not (new or old) or grammar.NO_VALUE.match(fold(new)):
        return None
    if not (subject or old) and grammar.PLACE.search(fold(new)):
        return None
    if is_state and not _is_setting(subject, new, old, in_chinese=not found[0].isascii()):
        return None
    return subject, new, old


def _is_setting(subject: str, new: str, old: str, *, in_chinese: bool) -> bool:
    """Whether "X is Y" gives a value, such as a name or a number, rather than an impression."""
    if (
        grammar.STATUS.match(fold(new))
        or grammar.OBSERVED.search(fold(subject))
        or len(new.split()) > 5
    ):
        return False
    if new.startswith(("a ", "an ")) or old.startswith(("a ", "an ")):
        return False
    if in_chinese:
        return bool(grammar.LATIN_START.match(new)) or (len(new) <= 4 and bool(subject or old))
    return bool(grammar.NAME_LIKE.search(new + old)) or (
        len(new.split()) <= 2 and bool(subject or old)
    )


def _subject(sentence: str, folded: str, found: re.Match[str]) -> str:
    topic, subject = (
        _piece(sentence, folded, found, group, grammar.SUBJECT_FILLER, grammar.SUBJECT_TAIL)
        for group in ("topic", "subject")
    )
    return topic or subject


def _value(sentence: str, folded: str, found: re.Match[str], group: str) -> str:
    return _piece(sentence, folded, found, group, grammar.VALUE_FILLER, grammar.VALUE_TAIL)


def _piece(
    sentence: str, folded: str, found: re.Match[str], group: str, filler: Pattern, tail: Pattern
) -> str:
    """The group's text as it was written, without filler at either end."""
    if not found.groupdict().get(group):
        return ""
    start, stop = found.span(group)
    start = filler.skip(folded[:stop], start)
    if ending := tail.search(folded[:stop], start):
        stop = ending.start()
    start, stop = trim(folded, start, stop, " \t\r\n:")
    return sentence[start:stop]
