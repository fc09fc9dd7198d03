"""A credential given bare, in answer to a question that asks for it."""

from starkeep.domain.startup import compiled
from starkeep.text.prose import is_small_talk
from starkeep.text.redaction import REDACTED
from starkeep.text.redaction_values import is_reference, is_stand_in

_LONGEST_ANSWER = 600
_MOST_WORDS = 5
_END_OF_QUESTION_CHARS = 300
_ANSWER = (
    r"(?i)\s*(?:(?:sure|ok|okay|yes)[,:] +|好的?[，,]\s*)?"
    r"(?:(?:it['’]?s|it is|use|try|here(?: it is| you go)?):? +|(?:就是|是|用)[:：]?\s*)?"
    r"[`\"'“「]*([!-~]{4,}?)[`\"'”」]*[.。]?\s*"
)
_NO_ANSWER = r"(?i)(?:none|nope|skip|later|unknown|dunno|same|done|stop|wait|why|what|cancel)\W*"
_QUESTION = (
    r"(?i)\b(?:what(?:['’]s| is| was)|enter|provide|paste|give me|send|share|tell me|need|have)\b"
    r"[^.?!\n]{0,60}(?:\b|_)(?:pass(?:word|phrase|code)|pin|token|secret|credentials?"
    r"|(?:api|access|secret|private|license)[ _-]?key)"
    r"`?(?: ?[?:.,!]|\s*$| (?:for|of|to|on|so|here|please|you|that)\b)"
    r"|(?:密码|密碼|口令|密钥|秘钥|令牌|授权码|token|api[ _]?key) ?"
    r"(?:是?(?:多少|什么|什麼|啥)|[发给告][^。？?]{0,3}我)"
    r"|(?:输入|提供|告诉我|发我|给我)[^。？?\n]{0,20}"
    r"(?:密码|密碼|口令|密钥|秘钥|令牌|授权码|token|api[ _]?key) ?(?:[。？?：:，,吗]|$)"
)


def masked_answer(text: str) -> str:
    """The text without its value, if it is only a value; else nothing."""
    is_short = len(text) <= _LONGEST_ANSWER and len(text.split()) <= _MOST_WORDS
    answer = compiled(_ANSWER).fullmatch(text) if is_short else None
    if not answer:
        return ""
    value = answer[1]
    if is_stand_in(value) or is_reference(value, True) or compiled(_NO_ANSWER).fullmatch(value):
        return ""
    if value.rstrip("!").isalpha() and is_small_talk(value):
        return ""
    return text[: answer.start(1)] + REDACTED + text[answer.end(1) :]


def asks_for_secret(text: str) -> bool:
    return compiled(_QUESTION).search(text[-_END_OF_QUESTION_CHARS:]) is not None
