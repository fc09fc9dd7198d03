"""Finds the sentences that a person wrote themself, and tells questions and small talk."""

from collections.abc import Iterator
from functools import lru_cache

from starkeep.text.cues import HAN, OPENERS, Pattern, fold, trim

BULLET = Pattern(
    r"[ \t]*(?:[-*+][ \t]+(?:\[[ xX]\] )?|[•·][ \t]*|\d{1,2}[.)](?!\d)[ \t]*"
    r"|[(（]?\d{1,2}[、）)][ \t]*|[一二三四五六七八九十]、)"
)

_FENCE = Pattern(r"""`{3,}(?!.*`)|~{3,}|"{3}(?!.*"{3})|'{3}(?!.*'{3})|-{3,}$|={3,}$""")
_TAG = Pattern(r"<(?P<name>[A-Za-z][\w:.-]{0,60})(?:\s[^<>]{0,500})?>")
_DIFF_START = Pattern(r"diff --git |@@ -\d|--- a/|\+\+\+ b/")
_ATTACHMENTS = Pattern(r"(?:\[(?:Image|Pasted text|图片)[^\]]{0,40}\] ?){1,9}")
_NOTICE = r"\[[^\]]{2,80}\](?!\()|【[^】]{1,40}】|Background (?:job|task|command|process) \S+ "
_LOG = (
    r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:\d\d"
    r"|(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|FAILED|PASSED|HINT|DETAIL)\b"
    r"|(?:error|warning|fatal|hint|help|remote|panic)(?:\[\w+\])?: |npm (?:ERR|WARN|warn|error)"
    r'|Traceback \(|File "|at [\w.$<>]+ ?\(|Caused by: |[\w.]{0,80}(?:Error|Exception|Warning): '
    r"|[\w./\\-]{1,200}\.\w{1,5}:\d+:|[$%❯] |E {3}"
)
_CODE = (
    r"""[{}\]|]|\[\s*(?:[{"\d]|$)|["'][^"']{1,80}["']\s*:|//|/\*|\*/|#|<[!?/]|-- """
    r"|(?:def|class|function|func|fn) \w+ ?[(:{]|(?:const|let|var) \w+ ?[=:]|from [\w.]+ import "
    r"|import [\w.]+;?$|[\w.\[\]]{1,60} ?[-+:]?= ?\S+$|[\w.]{1,60}\(.*\);?$|.*(?:\{|\);)$"
)
_OTHER_VOICE = r">|(?i:user|assistant|human|ai|system|claude|chatgpt|用户|助手|系统)[:：]"
_MATERIAL = Pattern(f"{_NOTICE}|{_LOG}|{_CODE}|{_OTHER_VOICE}")
_DOCUMENT_START = Pattern(r"#{1,4} \S|(?:From|Subject|发件人|主题)[:：]|Dear \w|尊敬的")
_DOCUMENT = (
    r"readme|docs?|document(?:ation)?|article|e-?mail|message|text|file|page|post|log|output|prompt"
    r"|transcript|guide(?:lines)?|issue|ticket|comment|review|paragraph|spec|policy|letter|passage"
)
_INTRODUCES_PASTE = Pattern(
    r"(?:\b(?:translate|summari[sz]e|proofread|rewrite|rephrase|paraphrase|pasted|copied)\b"
    r"|\b(?:says?|said|wrote|writes|reads|replied|sent me|told me)(?= ?(?:this)?:)"
    r"|\b(?:here's|here is|here are|heres|below is|this is|following|(?:review|read|check|at) th\w+"
    rf"|from (?:the|their|our))\b[^:.]{{0,40}}\b(?:{_DOCUMENT}|\w{{1,40}}\.(?:md|txt))\b"
    r"|翻译|润色|改写|总结(?:一下|下)?(?:这|以下|下面)|原文|"
    r"(?:他|她|他们|同事|客户|老板|文档|里|上)(?:说|写道|写着)(?=:)"
    r"|(?:以下|下面|这是|这篇|这段|这封|这份)[^:。]{0,20}"
    r"(?:文档|文章|邮件|文字|文本|日志|提示词|readme|话)"
    r"|(?:文档|文章|邮件|日志)(?:内容)?如下)[^:。]{0,40}:(?!//|\d)"
)
_AFTERWORD = Pattern(r"btw\b|by the way\b|anyway\b|对了|顺便")
_RUNS_ON = Pattern(r"(?:[,，、]|\b(?:the|a|an|of|to|and|or|that|is|are|with|for|by|from))\Z")

_NO_ABBREVIATION = "".join(
    rf"(?<!\b(?i:{word}))" for word in r"e\.g i\.e p\.s vs cf approx mr mrs dr".split()
)
_SENTENCE_PART = Pattern(
    # The first test alone rules out nearly every position.
    r'(?=[`“「":.!?。！？])(?:'
    r'`[^`]{1,300}`|“[^“”]{1,600}”|「[^「」]{1,600}」|(?<!\w)"[^"]{1,600}"'
    r"|://[!-~]{0,2000}[\w/=]|(?<=\betc)\.(?= [a-z])"
    r"|(?P<stop>[。！？]{1,9}[”’」）]?"
    rf"|(?<![ .]){_NO_ABBREVIATION}[.!?]{{1,9}}[\"')”’]?(?<!\.\.)(?=\s|\Z|{HAN})"
    rf"|(?<={HAN})[!?]{{1,9}}))"
)

_CLAUSE_BREAK = Pattern(r"[,，](?!\d{3})|[;；。!?！？\n]|\.(?=\s)| (?=(?:and|but|while) )")

_AUXILIARY = r"(?:is|are|was|were|does|did|has|can|could|would|will|should|shall)(?:n'?t)?"
_PERSON = r"(?:i|you|u|we|they|he|she)"
_QUESTION_EN = Pattern(
    rf"{OPENERS}(?:(?:what|why|how|where|who|which)(?:'?s|'re)?\b"
    rf"(?! (?:{_PERSON}|matters|a|an) )(?![-.])"
    rf"|when (?:{_AUXILIARY}|do)\b|(?:do|have|am|may|can't|won't) {_PERSON}\b|"
    r"(?:don'?t|haven'?t) you (?!ever|dare)|any (?:ideas?|thoughts|chance)\b"
    rf"|{_AUXILIARY} (?:{_PERSON}|it|this|that|these|those|there|the|my|our|your|any\w*)\b"
    r"|(?:is|does) (?!not\b|now\b)|(?:want to know|i wonder|i'm wondering) )"
)
_QUESTION_ZH = Pattern(
    r"(?:吗|(?<![什那这怎多要])么|(?<![着在])呢|了没有?)[\s。.!~]{0,9}\Z|吗[, ]"
    r"|是不是|要不要|能不能|可不可以|有没有|会不会|对不对|好不好|行不行|该不该|记不记得|用不用|是否"
    r"|请问"
    r"|为什么|为啥|(?<!不)怎么|怎样|如何|(?<![没有])什么(?!都|也|的)|哪(?!怕)|多少|多久|是谁|是啥"
    r"|用啥"
)
# "Whatever…" and "tell me why…" hold a question word and ask nothing.
_EMBEDS_QUESTION = Pattern(
    r"不管|无论|不论|哪[个里些].{0,6}都|(?:不要|别)[^,]{0,12}(?:什么|要不要|是否)|"
    r"(?:以后|今后|每次|从现在)(?!.{0,12}(?:要不要|是不是|能不能|用不用)).{0,30}(?:都|先|要|别)"
)

_PLEASANTRY = (
    r"ok(?:ay|ey)?|kk?|y(?:es|eah|ep|up|a)?|sure|alright|all right|right|fine|cool|nice|great|good"
    r"|perfect|awesome|excellent|lgtm|got it|gotcha|understood|noted|i see|makes sense|agreed"
    r"|(?:sounds|looks) (?:good|great|fine)(?: to me)?|(?:good|nice|great) (?:job|work)|well done"
    r"|(?:many )?thanks?(?: you| u)?(?: (?:so|very) much| a lot| again)?|thx|ty|cheers|please|pls"
    r"|hi|hello|hey|there|yo|(?:good )?(?:morning|afternoon|evening|night)|(?:good)?bye|see you"
    r"|how are you(?: doing| today)?|no (?:problem|worries|thanks)|np|oh|ah|hm+|lol|(?:ha){2,}|wow"
    r"|continue|go (?:on|ahead|for it)|keep going|carry on|proceed|next|do it|and|then|now"
)
_PLEASANTRY_ZH = (
    r"[你您]好|大家好|早上好|上午好|中午好|下午好|晚上好|早安?|晚安|嗨|哈喽|在吗|今天怎么样"
    r"|最近怎么样|再见|拜拜"
    r"|(?:非常|十分)?(?:谢谢|感谢|多谢)[你您]?|谢[了啦]|辛苦你?|没问题|没事|没错|可以|收到|明白"
    r"|了解|知道|懂|不错"
    r"|[很太真]?[好棒]|行|对|是|嗯|哦|噢|哈|请|继续|接着[来做说]|下一步|开始|就这样|那"
    r"|[的了吧啊呀啦哒滴嘞哇]"
)
_SMALL_TALK_WORD = Pattern(rf"(?:{_PLEASANTRY})\b|{_PLEASANTRY_ZH}")
_MAX_SMALL_TALK_CHARS = 60
# Enough of a line to tell what it is; a bound keeps every pattern's work constant.
_HEAD_CHARS = 400


@lru_cache(maxsize=1)
def own_sentences(text: str) -> tuple[tuple[int, int], ...]:
    """Spans of the person's own sentences: no code, quotations, logs or pasted documents."""
    spans = []
    for start, stop in _join_wrapped(text, _own_lines(text)):
        position = start
        for part in _SENTENCE_PART.finditer(text[start:stop]):
            if part["stop"]:
                spans.append(trim(text, position, start + part.end()))
                position = start + part.end()
        spans.append(trim(text, position, stop))
    return tuple((start, stop) for start, stop in spans if any(map(str.isalnum, text[start:stop])))


def clauses(text: str) -> list[str]:
    """Its sentences and their clauses, each of which may state a fact of its own."""
    edges = [0, *(at for found in _CLAUSE_BREAK.finditer(text) for at in found.span()), len(text)]
    pieces = (text[start:stop].strip() for start, stop in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in pieces if piece]


def is_question(sentence: str) -> bool:
    """Whether it asks something, with or without a question mark."""
    if sentence.rstrip(" \t\r\n!！.。)）").endswith(("?", "？")):
        return True
    folded = fold(sentence.strip())
    if _QUESTION_EN.match(folded):
        return True
    if folded.isascii() or not _QUESTION_ZH.search(folded):
        return False
    return not _EMBEDS_QUESTION.search(folded) or folded.rstrip("。.! ").endswith("吗")


def is_small_talk(text: str) -> bool:
    """Whether it is nothing but greeting, thanks, acknowledgement or "go on"."""
    if len(text) > _MAX_SMALL_TALK_CHARS:
        return False
    folded = fold(text)
    if any(map(_is_no_pleasantry, folded.split())):
        return False
    reached = {0}
    for position, character in enumerate(folded):
        if position not in reached:
            continue
        if not character.isalnum():
            reached.add(position + 1)
            continue
        # Any match may be the right one: "good" or "good job", "好" or "好的".
        for stop in range(position + 1, min(position + 24, len(folded)) + 1):
            splits_word = (
                folded[stop - 1 : stop + 1].isascii() and folded[stop : stop + 1].isalpha()
            )
            if not splits_word and _SMALL_TALK_WORD.fullmatch(folded[position:stop]):
                reached.add(stop)
    return len(folded) in reached


def _is_no_pleasantry(word: str) -> bool:
    """A long English word that none begins like. "hmmmm" and "hahaha" have too few letters."""
    is_long = word.isascii() and word.isalpha() and len(word) > 4 and len(set(word)) > 2
    return is_long and word[:4] not in _PLEASANTRY


def _own_lines(text: str) -> Iterator[tuple[int, int]]:
    """Spans of the lines that are prose, without their bullets."""
    closer = ""  # What ends the fence or element that we are in.
    in_diff = in_list = in_notice = in_document = expects_paste = after_blank = False
    offset = 0
    for raw in text.split("\n"):
        line_start, offset = offset, offset + len(raw) + 1
        start, stop = trim(text, line_start, offset - 1)
        head = text[start : min(stop, start + _HEAD_CHARS)]
        starts_paragraph, after_blank = after_blank, not head
        if closer:
            if closer in raw if closer[0] == "<" else head.startswith(closer):
                closer = ""
            continue
        if not head:
            in_notice = False
            continue
        if in_document:
            is_last = starts_paragraph and stop - start < _HEAD_CHARS and len(text) - stop < 9
            if is_last and (_AFTERWORD.match(fold(head)) or head[-1] in "?？"):
                yield start, stop
            continue
        in_diff = bool(_DIFF_START.match(head)) or (in_diff and raw[0] in "+- \\")
        if in_diff or in_notice:
            expects_paste = False
            continue
        bullet = BULLET.skip(head)
        indented = raw.startswith(("    ", "\t")) and not (in_list and bullet)
        closer = "" if indented else _closer(head, raw)
        skipped = bullet or _ATTACHMENTS.skip(head)
        if closer or indented or _is_element(head, raw):
            expects_paste = False
        elif _DOCUMENT_START.match(head):
            in_document = True
        elif _MATERIAL.match(head, skipped):
            expects_paste = False
            in_notice = head[0] in "[【" and head[-1] in "]】" and not head[1].isdigit()
        elif expects_paste:
            in_document = True
        else:
            in_list = bool(bullet)
            if (":" in head or "：" in head) and (intro := _INTRODUCES_PASTE.search(fold(head))):
                expects_paste = start + intro.end() == stop
                stop = start + intro.end()
            yield start + skipped, stop


def _closer(head: str, line: str) -> str:
    """What will close the fence or element that this line leaves open, if any."""
    if fence := _FENCE.match(head):
        return fence[0] if head[0] in "`~" else fence[0][:3]
    tag = _TAG.match(head)
    if not tag or tag[0].endswith("/>"):
        return ""
    end_tag = f"</{tag['name']}"
    return "" if end_tag in line else end_tag


def _is_element(head: str, line: str) -> bool:
    return bool(_TAG.match(head)) or head.startswith(("```", '"""')) or line.endswith("/>")


def _join_wrapped(text: str, lines: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
    """Joins a line to the next where it plainly stops in mid-sentence."""
    joined: list[tuple[int, int]] = []
    for start, stop in lines:
        if joined:
            first, last = joined[-1]
            adjacent = text[last:start].strip(" \r") == "\n"
            if adjacent and _RUNS_ON.search(text[max(first, last - 8) : last]):
                joined[-1] = first, stop
                continue
        joined.append((start, stop))
    return joined
