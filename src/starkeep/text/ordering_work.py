"""Whether a sentence asks for something to be done, or for something to be recalled."""

from starkeep.text.manner import gives_order, words_of
from starkeep.text.simplified import simplified

_WH_WORDS = frozenset("what what's which who who's whom whose why how how's where's when's".split())
_AUXILIARIES = frozenset("is are was were do does did has have had will would should".split())
_PERSONS = frozenset("i we you he she they it there".split())
_MODALS = frozenset("can could would will".split())
_TELLING = frozenset(
    "tell list walk describe explain suggest recommend show say give provide help".split()
)
_LOOKING_BACK = frozenset(
    "mentioned told discussed remember recall remind earlier previously summarize summarise recap "
    "conversations".split()
)
_CHINESE_LOOKING_BACK = (
    "上次 记得 当时 总结 回顾 之前说 之前定 之前提 之前的 之前我 我之前 们之前".split()
)
_CHINESE_ASKING = "什么 哪 多少 谁 几月 怎样 如何 为何 是否 吗".split()
_CHINESE_TELLING = "请问 问下 问一下 告诉我 想知道 回忆 是多少 是什么 是哪".split()
# A word of asking inside an order is about the thing to be made: "显示还差多少".
_CHINESE_ORDERING = (
    "能不能 能否 可不可以 帮我 麻烦你 麻烦帮 写一 写个 写上 写清 加个 加上 要显示".split()
)


def orders_work(sentence: str) -> bool:
    lowered = simplified(sentence.lower()).rstrip()
    words = words_of(lowered)
    if not _LOOKING_BACK.isdisjoint(words) or _holds(lowered, _CHINESE_LOOKING_BACK):
        return False
    if _holds(lowered, _CHINESE_ORDERING) or lowered.startswith(("麻烦", "帮忙")):
        return not _holds(lowered, _CHINESE_TELLING)
    if _holds(lowered, _CHINESE_ASKING):
        return False
    # A name such as is_active asks nothing.
    opening = [] if "_" in lowered.lstrip().partition(" ")[0] else words
    first, second, third, fourth = [*opening, "", "", "", ""][:4]
    if first in _MODALS and second == "you":
        return third not in _TELLING and fourth not in _WH_WORDS
    if first in ("can", "could") and second != "i":
        return True
    if lowered.endswith("?"):
        return first not in _AUXILIARIES and gives_order(words)
    # With no question mark, "when it fails, retry" and "have it retry" are orders.
    if first in ("when", "where"):
        return second not in _AUXILIARIES
    if first in ("do", "have"):
        return second not in _PERSONS - {"it"}
    return first not in _WH_WORDS and first not in _AUXILIARIES


def _holds(text: str, cues: list[str]) -> bool:
    return not text.isascii() and any(cue in text for cue in cues)
