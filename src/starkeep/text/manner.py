"""What sort of thing a message says, by its cue words.

Most of a coding history is orders and reports of work done. What a later request needs is the rest:
rules, decisions, and the causes of failures. No cue settles it; the ranker and the gate weigh them.
"""

from starkeep.domain.startup import late_pattern
from starkeep.text.simplified import simplified

RULE, DENIAL, REASON, CHANGE, ROUTINE, AMOUNT, NAME = (1 << bit for bit in range(7))

_CUES = {
    RULE: (
        "must mustn't never always only every any anything cannot forbidden required requires "
        "mandatory avoid rule policy convention unless ever allowed important careful "
        "has_to have_to needs_to do_not don't dont no_longer at_most at_least",
        "必须 一律 统一 只 不能 不要 不许 不准 不得 不可以 禁止 务必 总是 永远 所有 全部 每 "
        "任何 一定 避免 规定 规则 规矩 约定 要求 千万 注意 最多 至少 才 都要 都得 都用 别用 "
        "别再 别在 别直接",
    ),
    DENIAL: (
        "not no nobody nothing without can't cant won't isn't aren't doesn't didn't wasn't",
        "不 没 无法 并非",
    ),
    REASON: (
        "because so otherwise since cause caused causes reason why but which culprit problem "
        "turns_out due_to or_else",
        "因为 所以 否则 不然 导致 原因 根因 问题在 问题是 其实 原来 由于 但 就会 结果 造成",
    ),
    CHANGE: (
        "instead actually now switch switched decided decision anymore rather stop let's lets "
        "agreed chose prefer going_forward go_with we'll",
        "改成 改用 改为 换成 换回 以后 今后 决定 算了 不再 现在 定了 就用 还是 不用",
    ),
}
_WORD_CUES = {
    cue: kind for kind, (english, _) in _CUES.items() for cue in english.split() if "_" not in cue
}
_PHRASE_CUES = [
    (cue.replace("_", " "), kind)
    for kind, (english, _) in _CUES.items()
    for cue in english.split()
    if "_" in cue
]
_CHINESE_CUES = {kind: chinese.split() for kind, (_, chinese) in _CUES.items()}

_FILLERS = frozenset("ok okay also now and then next please pls just can could would you".split())
_ORDERS = frozenset(
    "add build bump change check clean commit convert create delete explain extract find fix "
    "format generate give implement list look make move open print pull push refactor remove "
    "rename review run show sort split tidy try update write".split()
)
_REPORTS = frozenset("done ok okay sure understood got wrote ran made built split here".split())
_CHINESE_ORDERS = "帮我 帮忙 一下 加个 写个 做个 补个 建个 看看 看下 改下 跑下 查下 麻烦".split()
_CHINESE_REPORTS = "已 好 明白 收到 完成 搞定 加上了 加了 改了 改完 写完".split()
_OPENING_CHARS = 12

_WORD = late_pattern(r"[a-z']+")
_DIGIT = late_pattern(r"[0-9]")
_NAME = late_pattern(r'[a-z,] [A-Z][a-z]|《|"\w')


def particulars_in(text: str) -> int:
    """The only cues that count outside a chat with an assistant."""
    return AMOUNT * bool(_DIGIT.search(text)) | NAME * bool(_NAME.search(text))


def manner_of(text: str, *, by_assistant: bool) -> int:
    """The kinds of cue that it holds. `ROUTINE` is the person's order or the assistant's report."""
    lowered = text.lower().replace("’", "'")
    words = words_of(lowered)
    found = particulars_in(text)
    for cue in _WORD_CUES.keys() & words:
        found |= _WORD_CUES[cue]
    for cue, kind in _PHRASE_CUES if words else ():
        if cue in lowered:
            found |= kind
    if lowered.isascii():
        return found | ROUTINE * _opens_routinely(words, by_assistant)
    lowered = simplified(lowered)
    for kind, cues in _CHINESE_CUES.items():
        found |= kind * any(map(lowered.__contains__, cues))
    if by_assistant:
        routine = any(cue in lowered[:_OPENING_CHARS] for cue in _CHINESE_REPORTS)
    else:
        routine = any(cue in lowered for cue in _CHINESE_ORDERS)
    return found | ROUTINE * (routine or _opens_routinely(words, by_assistant))


def _opens_routinely(words: list[str], by_assistant: bool) -> bool:
    if by_assistant:
        first = next((word for word in words[:2] if word not in ("i", "i've")), "")
        return first in _REPORTS or first.endswith("ed")
    return gives_order(words)


def gives_order(words: list[str]) -> bool:
    return next((word for word in words[:5] if word not in _FILLERS), "") in _ORDERS


def words_of(lowered: str) -> list[str]:
    return _WORD.findall(lowered)
