"""Whether a person's sentence asks for a change to what is remembered."""

import re

from starkeep.domain.startup import late_pattern
from starkeep.text.changes import find_changes, is_objection
from starkeep.text.outcomes import reports_done
from starkeep.text.prose import is_question
from starkeep.text.subjects import Subject, read_decisions, telling_words
from starkeep.text.terms import fold, term_set

# "Drop the tables" is about the work. It takes one of these to make it about a memory.
_RECORD = (
    r"\b(?:memor(?:y|ies)|notes?|rules?|pins?|entry|entries|m_\w+)\b"
    r"|记忆|记录|规则|规矩|笔记|[那这两几]条"
)
_OUTDATED = (
    r"no longer (?:true|valid|right|needed|applies|holds)|not true|out of date|outdated|obsolete"
    r"|过时|作废|不算数|不再适用"
)
# "Forget it" only drops a subject.
_FORGET = r"\bforget\b(?! (?:about )?it\b)"
_ALONE = {
    "forget": rf"{_FORGET}|忘[掉了记]|{_OUTDATED}",
    "unpin": rf"\bunpin\b|{_FORGET}|取消(?:置顶|固定)|不用置顶|{_OUTDATED}",
    "pin": r"\bpin\b|(?<!取消)置顶|钉住",
    "merge": r"(?!)",
    "edit": r"(?!)",
}
_WITH_RECORD = {
    "forget": r"\b(?:delete|remove|drop|discard|archive|wrong)\b|删|去掉|移除|不要了|错",
    "unpin": r"\b(?:remove|drop)\b|去掉|取消",
    "pin": r"\balways\b|固定",
    "merge": r"\b(?:merge|combine|duplicates?|same)\b|合并|重复",
    "edit": r"\b(?:update|change|correct|edit|fix|rewrite|replace|wrong)\b|改|更新|更正|纠正|错",
}
# Before the verb, in its clause: a denial, a condition, or a report of who forgets.
_DECLINED = late_pattern(
    r"(?:n't\b|\b(?:not|never|dont|cannot|if|unless|whether|says?|said|tells?|told)\b"
    r"|(?<![特分区识级类])别|不[要能许会准可用得必]|没|勿|如果|要是|[说写][着道要])[^,;:]*\Z"
    r"|(?:\b(?:i|we|you|they)(?: \w+ly| always| often| still| keep)?"
    r"|[我你]们?[又总老都也给是]*)\s?\Z"
)
_POLITE = late_pattern(
    r"\b(?:can|could|would|will) you\b|\byou can\b"
    r"|(?:能不能|可不可以|可以|能)?(?:帮|给|替)我|能不能|请你"
)
_MOST_OF_IT = 0.5
_FILLER = term_set(
    "forget unpin pin delete remove drop discard archive merge combine duplicate update change "
    "correct edit rewrite replace wrong outdated obsolete longer true memory note rule entry "
    "anymore please valid applies holds needed date two both "
    "置顶 一下 忘掉 忘了 忘记 删除 删掉 去掉 移除 取消置顶 固定 合并 重复 "
    "更新 更正 记忆 记录 规则 规矩 笔记 那条 这条 两条 过时 作废"
)


def asks_to(action: str, sentence: str) -> bool:
    """`action` is `forget`, `pin`, `unpin`, `merge`, `edit` or, for a todo, `close`."""
    if action == "close":
        return reports_done(sentence)
    folded, polite = _POLITE.subn("", fold(sentence))
    if is_question(sentence) and not polite:
        return False
    if action == "edit" and (find_changes(sentence) or is_objection(sentence)):
        return True
    patterns = [_ALONE[action], *([_WITH_RECORD[action]] if re.search(_RECORD, folded) else [])]
    return any(
        not _DECLINED.search(folded[: found.start()])
        for pattern in patterns
        for found in re.finditer(pattern, folded)
    )


def is_about(sentence: str, fact: str, said_before: str) -> bool:
    """One shared word is not enough. "Forget that" is about what was said just before."""
    named = _named(sentence)
    if not named:
        return _mostly_in(telling_words(fact), said_before)
    changes = (decision for decision in read_decisions(sentence) if decision.cued)
    return (
        _mostly_in(named, fact)
        # A new value says nothing against the subject being the same.
        or _mostly_in(_named(re.sub(r"\d+", " ", sentence)), fact)
        or _mostly_in(telling_words(fact), sentence)
        or any(map(Subject(fact).is_replaced_by, changes))
    )


def _named(sentence: str) -> dict[int, float]:
    return {word: rarity for word, rarity in telling_words(sentence).items() if word not in _FILLER}


def _mostly_in(words: dict[int, float], text: str) -> bool:
    shared = words.keys() & term_set(text)
    return sum(words[word] for word in shared) > _MOST_OF_IT * sum(words.values())
