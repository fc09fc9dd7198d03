"""Tells whether a sentence forbids something, or reports work as done or not done."""

from starkeep.text.cues import Pattern, fold
from starkeep.text.prose import is_question

_NEGATION = Pattern(
    r"\b(?:not(?! only| just)|never(?! mind)|cannot|no(?![,.-]| problem| worries)|avoid|forbidden"
    r"|prohibited|disallowed|stop \w+ing|(?:do|does|did|is|are|was|wo|ca|should|must|has"
    r"|have)n'?t)\b(?! forget)"
    r"|不(?![错过仅但管论同断少久然]|要忘)|(?<![特分区级类识性个告差辨判鉴])别(?![的人名处忘])|禁止"
    r"|严禁|禁用|勿|避免|没有|无需|无须"
)
# "Use tabs, not spaces" says what to do; what follows the comma does not turn it around.
_CONTRAST = Pattern(r", ?(?:and |but )?not\b|,? ?而不是|, ?不是")
_UNFINISHED = Pattern(
    r"\b(?:fail(?:s|ed|ing|ure)?|unable|unsuccessful(?:ly)?|cannot|not|never|yet to|still|pending"
    r"|(?:could|did|has|have|is|was|ca|wo|does|are)n'?t|postponed?|deferred|delayed|put off|on hold"
    r"|blocked|stuck|in progress|wip|to-?do|working on|"
    r"(?:needs?|have|has|going|about|plan|forgot) to"
    r"|will|should|must|tried|trying|almost|nearly|partly|partially|half(?:way)?|started|later"
    r"|tomorrow|next (?:week|month)|timed out|aborted|cancell?ed|rejected|rolled back|unfinished)\b"
    r"|\b(?:needs|requires)\b"
    r"|\b(?:expired|overdue|crashed|broken?|\d+ (?:out )?of \d+|except)\b|过期|到期|逾期|超时了"
    r"|挂了|部分|除了"
    r"|失败|未(?!来)|没(?!问题|错)|无法|不了|不成|不行|不能|不通|报错|出错|推迟|延期|延后|搁置|暂缓"
    r"|暂停|取消|待(?!会)|正在"
    r"|进行中|处理中|还[要得需在差]|需要|打算|计划|准备(?!好|完)|明天|下周|稍后|回头|以后|卡[住在]"
    r"|一半|差点|快要|尝试|开始|被拒"
)
# "Fixed the failing test" names a failure and reports none.
_REPAIRED = Pattern(
    r"\b(?:fixed|resolved|repaired)\b[^,;.]{0,60}?\bfail\w*|\bno longer fail\w*|\bwithout "
    r"(?:any )?fail\w*"
    r"|(?:修复|解决|修好)了[^,;。]{0,20}?(?:失败|报错)|(?:失败|报错)的?(?:问题)?已经?(?:修复|解决)"
    r"|不再(?:失败|报错)"
)
_DONE = Pattern(
    r"\b(?:done|finished|completed?(?! the| a)|succeeded|successful(?:ly)?|fixed|resolved|merged"
    r"|shipped"
    r"|deployed|released|renewed|closed|sent|paid|submitted|published|implemented|migrated|upgraded"
    r"|taken care of|sorted|wrapped up)\b"
    r"|\A(?:(?:i|we)(?:'ve| have)? )?(?:just |already |finally )?"
    r"(?!check|look|review|investigat|discuss|ask|open|notic|mention|consider|schedul|plann|skipp)"
    r"(?:[a-z]{2,}[a-df-z]ed|wrote|bought|built) "
    r"(?:the|a|an|my|our|all|it)\b|\b(?:has|have) been \w+ed\b"
    r"|完成|完毕|搞定|成功|已(?!知|经?(?:安排|了解|看|问|联系|提醒))|[好完妥]了|"
    r"(?:解决|修复|上线|发布|合并|提交|部署|续费|通过|处理|更新|升级)了"
)
_CONDITION = Pattern(
    r"\b(?:if|once|when|until|unless|after it)\b|如果|等到?.{1,20}再|(?:完成|好了|完了)[之以]?后"
)


def is_negated(sentence: str) -> bool:
    """Whether its main claim is a denial or a prohibition."""
    folded = fold(sentence)
    contrast = _CONTRAST.search(folded)
    return bool(_NEGATION.search(folded[: contrast.start()] if contrast else folded))


def reports_unfinished(text: str) -> bool:
    """Whether it says that something failed, is put off, is under way or is still to do."""
    folded = fold(text)
    if repaired := _REPAIRED.search(folded):
        folded = f"{folded[: repaired.start()]} {folded[repaired.end() :]}"
    return bool(_UNFINISHED.search(folded))


def reports_done(text: str) -> bool:
    """Whether it says that something is done, and nothing in it says otherwise."""
    folded = fold(text)
    if not _DONE.search(folded) or _CONDITION.search(folded):
        return False
    return not reports_unfinished(text) and not is_question(text)
