"""Sorts of value. A number is replaced by a number, and a colour by a colour."""

from starkeep.text.cues import Pattern, fold

COLOUR = (
    r"\b(?:red|orange|yellow|green|blue|purple|pink|brown|black|white|gr[ae]y|teal|cyan|navy"
    r"|violet|indigo|amber|magenta)\b|#[\da-f]{6}\b|[深浅]?[红橙黄绿青蓝紫粉棕黑白灰金]色"
)
DAY = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|(?:周|星期|礼拜)[一二三四五六日天]"
NUMBER = (
    r"(?<![\w#])v?\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty"
    r"|sixty|hundred|noon|midnight)\b"
    r"|[一二两三四五六七八九十百千半](?:个?(?:小时|月)|分钟?|[秒天周年点次条位元倍度号])"
)
_LANGUAGE = (
    r"\b(?:english|chinese|japanese|korean|german|french|spanish|russian)\b"
    r"|[中英日韩德法俄][文语]|汉语"
)
_SORTS = {
    "colour": Pattern(COLOUR),
    "day": Pattern(DAY),
    "language": Pattern(_LANGUAGE),
    "number": Pattern(NUMBER),
}
# Not numbers, which as often tell two subjects apart: "worker 1", "worker 2".
_CHOSEN = Pattern(f"{COLOUR}|{DAY}|{_LANGUAGE}")


def differ_in_one_choice(one: str, other: str) -> bool:
    """Whether they are the same sentence with another colour, day or language."""
    one, other = fold(one), fold(other)
    ours, theirs = _CHOSEN.search(one), _CHOSEN.search(other)
    if not ours or not theirs or ours[0] == theirs[0] or not ours.start():
        return False
    return one.replace(ours[0], theirs[0]).rstrip(".。") == other.rstrip(".。")


def sorts_in(text: str) -> frozenset[str]:
    folded = fold(text)
    return frozenset(name for name, sign in _SORTS.items() if sign.search(folded))
