"""Whether a person's sentence asks for a change to what is remembered."""

import re

from starkeep.text.changes import find_changes, is_objection
from starkeep.text.subjects import telling_words
from starkeep.text.terms import fold, term_set

# "Drop the tables" is about the work. It takes one of these to make it about a memory.
_RECORD = (
    r"\b(?:memor(?:y|ies)|notes?|rules?|pins?|entry|entries|m_\w+)\b"
    r"|记忆|记录|规则|规矩|笔记|[那这两几]条"
)
_OUTDATED = r"no longer|not true|out of date|outdated|obsolete|过时|作废|不算数|不再适用"
_ALONE = {
    "forget": rf"\bforget\b|忘[掉了记]|{_OUTDATED}",
    "unpin": rf"\bunpin\b|\bforget\b|取消(?:置顶|固定)|不用置顶|{_OUTDATED}",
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
_DECLINED = re.compile(
    r"(?:\b(?:don't|do not|never|not to|i|shouldn't)|别|不要|不能|不许|不会|我)\s?把?\Z"
)
_FILLER = term_set(
    "forget unpin pin delete remove drop discard archive merge combine duplicate update change "
    "correct edit rewrite replace wrong outdated obsolete longer true memory note rule entry "
    "anymore 忘掉 忘了 忘记 删除 删掉 去掉 移除 取消置顶 固定 合并 重复 "
    "更新 更正 记忆 记录 规则 规矩 笔记 那条 这条 两条 过时 作废"
)


def asks_to(action: str, sentence: str) -> bool:
    """`action` is `forget`, `pin`, `unpin`, `merge` or `edit`."""
    folded = fold(sentence)
    if action == "edit" and (find_changes(sentence) or is_objection(sentence)):
        return True
    patterns = [_ALONE[action], *([_WITH_RECORD[action]] if re.search(_RECORD, folded) else [])]
    return any(
        not _DECLINED.search(folded[: found.start()])
        for pattern in patterns
        for found in re.finditer(pattern, folded)
    )


def named_subject(sentence: str) -> set[int]:
    """Its telling words, less those that only make it a request. Empty for "forget that"."""
    return telling_words(sentence).keys() - _FILLER
