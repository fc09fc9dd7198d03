"""What kind of prompt it is, as far as recall cares."""

import re
from datetime import datetime
from functools import cache, cached_property

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.ids import digest
from starkeep.domain.startup import late_pattern
from starkeep.text.dates import Period, named_periods
from starkeep.text.passages import without_spans
from starkeep.text.prose import is_small_talk
from starkeep.text.subjects import telling_words
from starkeep.text.terms import term_set

_TERSE_CHARS = 80
_GO_ON = late_pattern(
    r"continu|resum|go on|carry on|keep going|pick up|le(?:ave|ft) off|where were|继续|接着|到哪",
    re.I,
)
_HOW = late_pattern(r"\b(?:how|which|what command)\b|怎么|怎样|如何|用什么", re.I)
# What is left around a time or a verb would otherwise join into pairs that look like a subject.
_GLUE = late_pattern(
    r"\0+(?:['’]s|的)?|继续|接着|[做干搞弄聊说]?到哪[儿里]?(?:一步)?|[做干搞弄](?!\w)"
)
# Words that ask about earlier work without saying which.
_ABOUT_WORK = (
    "resume carry pick left leave recap summarize summarise summary happen finish discuss progress "
    "session task chat conversation again status far"
)
_ABOUT_WORK_CHINESE = "干了 干啥 工作 任务 进度 总结 回顾 聊了 讨论 会话 对话 上次 刚才 活 事"


class Prompt:
    def __init__(self, text: str, now: datetime) -> None:
        if not isinstance(text, str):
            raise InvalidInputError(f"A prompt is text, not {text!r:.60}.")
        self.text, self.now = text, now

    @cached_property
    def print(self) -> str:
        """By which a retry is known."""
        return digest(self.text)[:16]

    @cached_property
    def is_idle(self) -> bool:
        """Nothing, or nothing but "ok" and the like."""
        return not self.text.strip() or is_small_talk(self.text)

    @cached_property
    def is_terse(self) -> bool:
        """It names no subject: "fix it"."""
        return len(self.text) <= _TERSE_CHARS and _names_nothing(self.text)

    @property
    def is_resuming(self) -> bool:
        return self.is_terse and bool(_GO_ON.search(self.text))

    @property
    def asks_how(self) -> bool:
        """Common words may then be the subject: "how do I run the tests?"."""
        return bool(_HOW.search(self.text))

    @cached_property
    def only_periods(self) -> list[Period]:
        """The times that it names, if it names nothing else: "what did we do yesterday?"."""
        periods = named_periods(self.text, self.now) if len(self.text) <= _TERSE_CHARS else []
        rest = without_spans(self.text, [period.span for period in periods])
        return periods if periods and _names_nothing(rest) else []


def _names_nothing(text: str) -> bool:
    general = _about_work(chinese=not text.isascii())
    readings = [text] if text.isascii() and "\0" not in text else [text, _GLUE.sub(" ", text)]
    return any(telling_words(reading).keys() <= general for reading in readings)


@cache
def _about_work(*, chinese: bool) -> set[int]:
    return term_set(f"{_ABOUT_WORK} {_ABOUT_WORK_CHINESE * chinese}")
