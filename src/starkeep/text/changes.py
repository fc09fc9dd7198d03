"""Finds where a person picks something, changes their mind, or objects."""

import re
from dataclasses import dataclass

from starkeep.text.cues import OPENERS, Cues, Pattern, fold, trim
from starkeep.text.outcomes import is_negated, reports_done, reports_unfinished
from starkeep.text.prose import is_question, own_sentences

__all__ = [
    "Change",
    "find_changes",
    "is_negated",
    "is_objection",
    "reports_done",
    "reports_unfinished",
    "states_choice",
]


@dataclass(frozen=True, slots=True)
class Change:
    """The sentence `start:stop`, and verbatim pieces of it, empty where it does not say."""

    start: int
    stop: int
    subject: str
    new: str
    old: str


_CHANGE_CUES = Cues(
    "switch, switched, switching, change, changed, changing, moved, moving, move from, migrate,"
    "migrated, migrating, renamed, upgraded, bump, bumped, now, no longer, anymore, any more, instead,"
    "rather than, replace, replaced, replacing, swap, swapped, actually, scratch that, never mind,"
    "nevermind, nvm, second thought, second thoughts, back to, revert, correction, not, make it,"
    "make that, stop using, stopped using, drop, dropped, ditch, ditched, i meant, after all, forget,"
    "wait, no use, no let, no it",
    "改 换 迁 切到 切回 转用 用回 调到 调成 调整 升级到 变成 变为 算了 还是 现在 不再 不用 别用 不是 更正 纠正 说错 "
    "不对 错了 弃用 放弃 代替 替代 取代",
)
_CHOICE_CUES = Cues(
    "use, using, go with, going with, went with, go for, stick, set, pick, picked, choose, chose,"
    "decided, settled, keep, should be",
    "用 选 定 设 走",
)

_RETRACTION = (
    r"(?:actually|(?:scratch|forget) (?:that|it)|never ?mind|nvm|on second thoughts?|correction|wait"
    r"|(?:i )?changed my mind|change of plans?|i meant|no|nope|sorry)\b"
    r"|算了吧?|更正(?:一下)?|纠正(?:一下)?|我?说错了|不对|错了|等等|我?想了想|我?改主意了"
)
_REMEMBER = (
    r"(?:remember|note)(?: that)?\b|update(?=:)|from now on\b|记住|记一下|以后|今后|从现在起"
)
_LEAD = Pattern(
    rf"{OPENERS}(?:(?:(?P<retraction>{_RETRACTION})|{_REMEMBER})[\s,:.!—–-]{{0,4}}{OPENERS}){{0,3}}"
)
_CLAUSE_BREAK = Pattern(r"[,;](?!\d)\s*|: | [-—–]{1,2} | (?=(?:so|but|and) (?:we|i|let))")

# One clause's worth of text: a comma within a number does not end it.
_WORDS = r"(?:[^,;。!?]|,(?=\d))"
_SUBJECT = rf"(?P<subject>{_WORDS}{{1,60}}?)"
_ANY_SUBJECT = rf"(?P<subject>{_WORDS}{{0,40}}?)"
_NEW = rf"(?P<new>{_WORDS}{{1,80}}?)"
_OLD = rf"(?P<old>{_WORDS}{{1,80}}?)"
_END = (
    r"(?=[;。!?]|,(?!\d)|\.?\s*\Z|\. | [-—–(]| (?:because|since|so|as|but|and (?:then|it|i|we|update|run)"
    r"|instead|rather than|which|not)\b|因为|而不是)"
)
_FOR = rf"(?: (?:for|as) (?!now){_SUBJECT})?"
_WE = (
    r"(?:(?:we|i)(?:'ve|'re|'ll|'m|'d| have| are| will| am)? |let'?s |let us )?"
    r"(?:(?:just|now|finally|already|recently|also|actually|(?:decided|going|need|want) to|gonna) ){0,2}"
)
_USE = r"(?:use|using|go with|going with|stick (?:with|to)|go for)"
_SWITCH = (
    r"(?:switch(?:ed|ing)?|chang(?:e|ed|ing)|migrat(?:e|ed|ing)|moved|renamed|upgraded|bump(?:ed)?)"
)
_USE_ZH = r"(?:使用|采用|用(?![户于例途法来]))"
_SWITCH_ZH = r"(?:改用|换用|转用|改[成为回到叫]|[更替]?换[成为回到]|切换?[到成回为]|迁移?[到至回]|用回|调整?[到成为]|升级到|变更为)"

_FORMS = tuple(
    Pattern(form + _END)
    for form in (
        rf"{_WE}(?:{_SWITCH}|move|moving)(?: {_SUBJECT})?? (?:over |away )?from {_OLD} (?:back )?to {_NEW}",
        rf"{_WE}(?:{_SWITCH}|go(?:ing)?(?= back)|went(?= back)|revert(?:ed)?|roll(?= back))"
        rf"(?: back| over)? to {_NEW}(?: from {_OLD})?{_FOR}",
        rf"{_WE}(?:{_SWITCH}|revert) (?!statements?|cases?|is |was ){_SUBJECT}(?: back| over)? to {_NEW}",
        rf"{_WE}(?:replac(?:e|ed|ing)|swap(?:ped)?(?: out)?) {_OLD} (?:with|by|for) {_NEW}{_FOR}",
        rf"{_WE}(?:drop(?:ped)?|ditch(?:ed)?) {_OLD}(?: in favou?r of|(?:,| and) {_USE}) {_NEW}",
        rf"{_WE}{_USE} {_NEW}{_FOR},? (?:instead of|rather than|not) {_OLD}"
        rf"(?: for (?P<topic>{_WORDS}{{1,60}}?))?",
        rf"instead of {_OLD},? {_WE}{_USE} {_NEW}{_FOR}",
        rf"{_WE}{_USE} {_NEW}{_FOR} (?:instead|now|after all)(?: for (?P<topic>{_WORDS}{{1,60}}?))?",
        rf"(?:we(?:'re| are)? now|i now|now we(?:'re)?) (?:use|using) {_NEW}{_FOR}",
        rf"(?:{_WE}|{_SUBJECT} )(?:no longer (?:uses?|using|needs?|runs? on)|stop(?:ped)? using) {_OLD}"
        rf"(?: for (?P<topic>{_WORDS}{{1,60}}?))?",
        rf"{_WE}(?:don'?t|do not|not) (?:use|using) {_OLD}{_FOR} any ?more",
        rf"{_SUBJECT} (?:(?:has|have|was|were|got|has been) )?(?:changed|moved|switched|renamed|migrated)"
        rf"(?: from {_OLD})? to {_NEW}",
        rf"(?P<state>){_SUBJECT}(?:(?: is| are|'s) now(?: (?:called|named|set to|using|on|at|in"
        rf"|(?:running|listening|hosted|stored|located|due) (?:on|in|at)))?"
        rf"| now (?:uses|(?:runs|lives|listens) (?:on|in|at))) {_NEW}",
        rf"(?P<state>){_SUBJECT}(?: is| are|'s| uses) {_NEW} (?<!right )(?<!for )(?<!by )now",
        rf"(?P<state>){_SUBJECT}(?: is| are|'s| should be|(?<=it)s) (?:actually )?(?!not){_NEW},? not {_OLD}",
        rf"(?P<state>){_SUBJECT}(?: is|'s) not {_OLD}(?:, it'?s|,? but) {_NEW}",
        rf"(?:{_WE})make (?:it|that) (?P<new>\d{_WORDS}{{0,40}}?)",
        rf"{_ANY_SUBJECT}(?:从|由){_OLD}(?:{_SWITCH_ZH}|变[成为]){_NEW}",
        rf"{_ANY_SUBJECT}(?:不再|不|别再?|不要再?){_USE_ZH}{_OLD}(?:了[, ]?|[, ])(?:我们)?(?:现在|还是|就|直接)?"
        rf"(?:{_SWITCH_ZH}|{_USE_ZH}|换){_NEW}",
        rf"{_ANY_SUBJECT}{_USE_ZH}{_NEW}来?(?:代替|替代|取代|替换掉?|,? ?而不是|, ?不用|, ?不是){_OLD}",
        rf"{_ANY_SUBJECT}{_SWITCH_ZH}{_NEW}",
        rf"{_ANY_SUBJECT}(?:不再{_USE_ZH}|弃用了?|放弃使用){_OLD}",
        rf"{_ANY_SUBJECT}不用 ?(?P<old>[a-z][\w .+#-]{{0,30}}?) ?了",
        rf"{_ANY_SUBJECT}还是(?:{_USE_ZH}|选){_NEW}",
        rf"{_ANY_SUBJECT}还是 ?(?P<new>[a-z\d]{_WORDS}{{0,30}}?)吧",
        rf"(?P<state>){_ANY_SUBJECT}不是{_OLD}[, ]{{0,2}}(?:而|应该)?(?<![不还但就])是{_NEW}",
        rf"(?P<state>){_ANY_SUBJECT}(?<![不还但就])是{_NEW}[, ]{{0,2}}而?不是{_OLD}",
        rf"(?P<state>){_ANY_SUBJECT}现在(?P<topic>{_WORDS}{{0,20}}?)(?:用的是|(?<![不还但就总老可])是|(?<![不能可没作应调])"
        rf"{_USE_ZH}|叫){_NEW}",
    )
)
# After "scratch that" or "算了", a plain choice is a change.
_RETRACTED_FORMS = tuple(
    Pattern(form + _END)
    for form in (
        rf"{_WE}(?:{_USE}|make (?:it|that)) {_NEW}{_FOR}",
        rf"{_WE}set {_SUBJECT} to {_NEW}",
        rf"(?P<state>){_SUBJECT}(?: is| are|'s| should be|(?<=it)s) {_NEW}",
        rf"{_ANY_SUBJECT}(?:(?<!不){_USE_ZH}|换){_NEW}",
        rf"(?P<state>){_ANY_SUBJECT}(?<!不)(?:还是|应该是|是){_NEW}",
    )
)
_BARE_VALUE = Pattern(
    r"(?P<new>[\w.+#/-]{1,30}(?: [\w.+#/-]{1,30})?)(?: please| then| ?吧)?[.。!]?\Z"
)
_WITHDRAWAL = Pattern(
    r"scratch that|second thought|correction|changed my mind|i meant|更正|纠正|说错|算了"
)
_CORRECTION = Pattern(r"correction|更正|纠正")
_GIVEN_UP = Pattern(rf",? ?(?:not |instead of |rather than |而?不是|不用|不要){_OLD}{_END}")
_SUCCESSOR = Pattern(rf"[,;] ?{_WE}(?:{_USE}|it'?s|{_SWITCH} to) {_NEW}{_END}")

_UNREAL = Pattern(
    r"\b(?:if|unless|whether|maybe|perhaps|might|could|would|suppose|supposing|in case|wonder\w*"
    r"|consider\w*|thinking (?:of|about)|should (?:we|i)|when(?:ever)?|every time|tried|trying|how to)\b"
    r"|如果|假如|假设|要是|万一|若|也许|可能|或许|考虑|要不|的话|是否|一旦|试过|每次|的时候"
)
_NO_SUBJECT = Pattern(
    r"\b(?:don'?t|do not|not|never|won'?t|can'?t|didn'?t|shouldn'?t|no need|that \w+|who|and|to|i|you)\b"
    r"|(?<![特分区级类识性])别|不|没|勿|禁止|无需|无法|会|能|可以"
)
_STATUS = Pattern(
    r"(?:[a-z]{2,}(?:ing|[a-df-z]ed)|not|no|so|too|very|much|more|less|still|also|all|just|only|really"
    r"|an? (?:bit|lot|little|mess|bug|problem)|done|fine|ok(?:ay)?|good|great|bad|better|worse|green|red"
    r"|broken|ready|up|down|live|over|gone|empty|clean|clear|complete|correct|wrong|right|stable|flaky"
    r"|slow(?:er)?|fast(?:er)?|able|available|possible|open|stuck|free|busy|happy|sure|about|time"
    r"|[a-z]{3,}(?:ly|ful|ous|ive|able|ible)|there|here|back|out|off|the same|what|how|why)\b"
    r"|不|没|很|太|挺|这|那|有|在|对的|错的|好的|空的|正常|可以|时候|失败|报错|一样|因为|为了|想|要|说|[我你他她]"
)
_OBSERVED = Pattern(
    r"\b(?:errors?|output|results?|build|tests?|ci|problem|issue|bug|question|point|goal|there|here"
    r"|what|which|life)\Z|(?:报错|错误|问题|输出|结果|情况|状态|时间|现象)\Z"
)
_NO_VALUE = Pattern(
    r"(?:the |my |our |your )?(?:previous|last|first|earlier|original|next) (?:question|topic|step|point"
    r"|task|page|message)|(?:work|sleep|bed|school|step \d|it|that|this|them|me|you)\Z"
    r"|(?:be|make|use a|see|do|get|have|handle|support|accept|return|include) "
    r"|不[了行]|.{0,20}(?:之后|以后|后|时)(?:\Z|就|还|报|又)|.{0,30}(?:报错|失败|不行|不了)"
)
_NAME_LIKE = Pattern(r"[A-Z\d`_/]|\w\.\w")
_SUBJECT_FILLER = Pattern(
    r"(?:(?:the|our|my|for|it|that|this|we|they|everything)\b ?|我们的?|咱们的?|我的?|你|把|将|那就?|就|先|还是|现在"
    r"|已经|决定|帮我|请|这个|它|其实|应该|直接|都|的| ){0,6}"
)
_SUBJECT_TAIL = Pattern(
    r"(?:我们|咱们|现在|已经?|还是|决定|以后|今后|统一|全部|直接|其实|应该|需要|[就也都先要再又的得请给被]| ){1,6}\Z"
)
_VALUE_FILLER = Pattern(r"(?:了|是|用(?!户)|使用|using |use | ){0,3}")
_VALUE_TAIL = Pattern(
    r"(?: (?:please|pls|now|then|again|instead|too|for now|from now on|going forward|after all|any ?more"
    r"|today|yesterday|last (?:week|month|year)|thanks)|好了|就行|就好|即可|算了|比较好|[吧了啦啊哈呀哦]|[ .~]){1,5}\Z"
)

_CHOICE = Pattern(
    rf"(?:for {_WORDS}{{1,40}}? )?{_WE}(?:should |always |only )?(?:{_USE}(?! cases?\b| of\b)|went with"
    r"|pick(?:ed)?(?! up)|cho(?:o)?se|decided on|settled on|set (?!up)\S.{0,60}? (?:to|at|=)"
    r"|keep using) \S(?<!\Ausing \S)"
    r"|.{1,40} should be \d"
    rf"|(?P<subject>{_WORDS}{{0,20}}?)(?:(?<![作应调引费信通常有好实适专复试占启禁停备耐])(?:{_USE_ZH})"
    r"(?![不得了过完着心力时])|选用|选择|就选|定为|定在|就定|设置?[为成]).{2}"
)
_OBJECTION = Pattern(
    r"(?:(?:hm+|um+|uh|wait|sorry|actually|well|oh|but|嗯|呃|哎|等等)[\s,.!。]{0,4}){0,2}"
    r"(?:(?:no+|nope|nah)(?:[\s,.!—–-]*\Z|\s?[,.!—–]+ ?(?!\s|thank|thx|need|problem|worries|go ahead"
    r"|(?:that'?s|it'?s|that is|i'?m) (?:fine|ok|all|it\b|good|enough))"
    r"| (?:no\b|it'?s|it is|that'?s|the|we|i said|i meant|you|not)(?! fine| ok))"
    r"|(?:(?:that|this|it)(?:'?s| is| was)|you(?:'re| are)|youre) (?:just |all |completely |totally )?"
    r"(?:wrong|incorrect|false|mistaken|outdated|out of date|not (?:true|right|correct|it|what i))"
    r"|(?:that|this) isn'?t (?:true|right|correct|what i)|you got (?:it|that|this) wrong"
    r"|(?:wrong|incorrect|not (?:true|quite|right|correct|exactly))(?=\s?[,.!:—–-]|\s*\Z| it)"
    r"|i (?:never said|didn'?t say)|correction ?:|it'?s \S+,? not \d"
    r"|不对(?![称齐外应等比])|(?:你|这|那)?(?:说|记|搞|弄|理解)?错了|(?:你说[的得]|这个?|那)不对|不正确|不是(?:这样|的|这个|那个)"
    r"|不是?[,。!]\s*(?!用|谢)|不是\Z|不是.{1,30}(?<!不)是|我没说|我不是这个意思|并不是|更正|纠正)"
)

_MAX_SENTENCE_CHARS = 400
_MAX_CLAUSES = 5


def find_changes(text: str) -> list[Change]:
    """The person's own sentences that replace one value with another, at most one change each."""
    if not _CHANGE_CUES.occur_in(text):
        return []
    changes = []
    retraction = ""
    for start, stop in own_sentences(text):
        sentence = text[start:stop]
        carried, retraction = retraction, ""
        if len(sentence) > _MAX_SENTENCE_CHARS or not (carried or _CHANGE_CUES.occur_in(sentence)):
            continue
        folded = fold(sentence)
        lead = _LEAD.match(folded)
        if lead and not folded[lead.end() :].strip("。"):
            retraction = lead["retraction"] or ""  # "Scratch that. Use Redis."
        elif not is_question(sentence) and (pieces := _read(sentence, folded, carried)):
            changes.append(Change(start, stop, *pieces))
    return changes


def states_choice(text: str) -> bool:
    """Whether the person picks or sets something: "use RabbitMQ for the queue", "就用 X 吧"."""
    if not _CHOICE_CUES.occur_in(text):
        return False
    for start, stop in own_sentences(text):
        folded = fold(text[start:stop]) if stop - start <= _MAX_SENTENCE_CHARS else ""
        for lead in _clauses(folded):
            choice = _CHOICE.match(folded, lead.end())
            if not choice or _NO_SUBJECT.search(choice["subject"] or ""):
                continue
            if not _UNREAL.search(folded[: choice.end()]) and not is_question(folded):
                return True
    return False


def is_objection(text: str) -> bool:
    """Whether the message opens by rejecting what was just claimed."""
    opening = fold(text.lstrip()[:80])
    return bool(_OBJECTION.match(opening)) and not opening.startswith(
        ("不是吗", "不是说", "不对吗")
    )


def _clauses(folded: str) -> list[re.Match[str]]:
    """The filler that leads each clause; its end is the clause's first real word."""
    leads: list[re.Match[str]] = []
    for start in (0, *(found.end() for found in _CLAUSE_BREAK.finditer(folded))):
        if (not leads or start > leads[-1].end()) and (lead := _LEAD.match(folded, start)):
            leads.append(lead)
            if len(leads) == _MAX_CLAUSES:
                break
    return leads


def _read(sentence: str, folded: str, retraction: str) -> tuple[str, str, str] | None:
    """The subject, new value and old value of the sentence's first change."""
    for lead in _clauses(folded):
        at = lead.end()
        retraction = lead["retraction"] or retraction
        for form in _FORMS + _RETRACTED_FORMS if retraction else _FORMS:
            found = form.match(folded, at)
            if not found:
                continue
            if _UNREAL.search(folded[: found.end()]) or folded.startswith(" if", found.end()):
                return None
            if pieces := _pieces(sentence, folded, found):
                return pieces
        if _WITHDRAWAL.search(retraction):
            bare = _BARE_VALUE.match(folded, at)
            if bare and _NAME_LIKE.search(new := _value(sentence, folded, bare, "new")):
                return "", new, ""
            if bare and " " not in new and not _STATUS.match(folded, at) and new not in _NO_NAMES:
                return "", new, ""
            if _CORRECTION.match(retraction):
                return "", sentence[at:].rstrip(".。!！"), ""
    return None


_NO_NAMES = frozenset(
    {"", "sorry", "thanks", "stop", "continue", "nevermind", "nvm", "wait", "then"}
)


def _pieces(sentence: str, folded: str, found: re.Match[str]) -> tuple[str, str, str] | None:
    groups = found.groupdict()
    if _NO_SUBJECT.search((groups.get("subject") or "").removeprefix("i ")):
        return None
    subject = _subject(sentence, folded, found, "topic") or _subject(
        sentence, folded, found, "subject"
    )
    new, old = _value(sentence, folded, found, "new"), _value(sentence, folded, found, "old")
    if not new and (successor := _SUCCESSOR.match(folded, found.end())):
        new = _value(sentence, folded, successor, "new")
    if not old and (given_up := _GIVEN_UP.match(folded, found.end())):
        old = _value(sentence, folded, given_up, "old")
    if not (new or old) or _NO_VALUE.match(fold(new)):
        return None
    if "state" in groups:
        # "X is now Y" and "it's X, not Y" are as often remarks as corrections.
        if _STATUS.match(fold(new)) or _OBSERVED.search(fold(subject)):
            return None
        is_named = _NAME_LIKE.search(new + old) or any(map(_is_latin_in_chinese(sentence), new))
        if not is_named and (len(new.split()) > 2 or len(new) > 20 or not (subject or old)):
            return None
    return subject, new, old


def _is_latin_in_chinese(sentence: str):  # type: ignore[no-untyped-def]
    return lambda character: character.isascii() and not sentence.isascii()


def _subject(sentence: str, folded: str, found: re.Match[str], group: str) -> str:
    return _piece(sentence, folded, found, group, _SUBJECT_FILLER, _SUBJECT_TAIL)


def _value(sentence: str, folded: str, found: re.Match[str], group: str) -> str:
    return _piece(sentence, folded, found, group, _VALUE_FILLER, _VALUE_TAIL)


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
