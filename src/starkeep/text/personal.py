"""Tells what a person says about themself from what they say about a project."""

from starkeep.text.cues import HAN, OPENERS, Pattern, fold
from starkeep.text.prose import clauses

_LANGUAGE = (
    r"(?:(?:simplified |traditional |british |american |plain )?(?:english|chinese)|mandarin"
    r"|cantonese|japanese|korean|german|french|spanish|portuguese|italian|russian|vietnamese|dutch)"
)
_LANGUAGE_ZH = r"(?:(?:简体|繁体)?中文|英文|英语|汉语|日语|日文|粤语|普通话)"
_TRAIT = (
    r"(?:(?:preferred|favou?rite|main|default|usual|native|first|full|daily|code|text) ){0,2}"
    r"(?:name|nickname|pronouns|editor|ide|shell|terminal|os|operating system|browser|time ?zone"
    r"|(?:programming )?language|mother tongue|keyboard layout|birthday|github (?:handle|username))"
)
_TRAIT_ZH = (
    r"(?:常用|默认|主力|最喜欢|惯用)?的? ?(?:名字|姓名|昵称|英文名|母语|编辑器|ide|shell|终端"
    r"|操作系统|浏览器|时区|生日|输入法|编程语言) ?"
)
_OFTEN = r"(?:always|usually|normally|generally|mostly|typically|mainly|never)"
_WORK = r"(?:use|write|code|work|develop|indent|prefer|program|commit|rebase|squash|deploy)"
_NO_NAME = (
    r"(?:back|later|when|if|at|on|in|after|before|a|an|the|now|tomorrow|tonight|asap|maybe|crazy"
    r"|old|lazy|paranoid|stupid|picky|out|not|missing|wrong|once|anytime|please|sometime)\b"
)
_OWN_TOOL = (
    r"(?:n?vim|neovim|emacs|helix|zed|vs ?code|zsh|fish|bash|tabs|macos|linux|windows|(?:a )?mac)"
)
_CLAUSE_END = r"(?=[,.。!;~]|\s*\Z)"

_NAME = (
    rf"(?:(?:you can )?call me|i go by) (?!{_NO_NAME})[^\s\d,.]{{1,30}}(?: [a-z]{{2,20}})?"
    rf"(?: from now on)?{_CLAUSE_END}"
    r"|(?:我叫|我的?名字叫|(?:你可以|以后|就)?(?:叫|称呼)我) ?"
    r"(?![了他她你它个的过不人车去来做一这那起外]|醒|们)"
    rf"(?:{HAN}{{1,4}}?|[a-z]{{2,20}}(?: [a-z]{{2,20}})?) ?"
    rf"(?:就行|就好|就可以|即可|吧)?了?{_CLAUSE_END}"
)
_SETUP = (
    rf"my {_TRAIT}(?: of choice)?(?: is| are|'s) (?P<value>\S.*)"
    rf"|我的?{_TRAIT_ZH}(?:现在|一直)?(?:用的是|是|用|叫)(?P<value_zh>.+)"
    rf"|i (?:only )?speak {_LANGUAGE}|i(?:'m| am) (?:colou?r-?blind|left-handed|dyslexic)"
)
_HABIT = (
    rf"i {_OFTEN} {_WORK} |i (?:personally |much |really |strongly )?prefer "
    rf"(?!(?:not )?to (?!{_WORK}))|i use \S+ as my (?:editor|shell|ide|terminal|browser)"
    rf"|(?:i use |我(?:用的是|用) ?){_OWN_TOOL}[.。]?\Z"
    r"|我(?:个人|一直|一向|平时|一般|通常|比较|更){0,2}(?:习惯(?![了性])|偏好|偏爱|喜欢(?=用|使用))"
    r"|我(?:平时|一般|通常|一向|向来|从来不|从不)(?:都|只|是)?(?:用|使用)"
)
_SELF = Pattern(rf"{OPENERS}(?:personally,? )?(?:(?P<name>{_NAME})|{_SETUP}|(?P<habit>{_HABIT}))")
# Words that tie a sentence to what is on the screen, or make it a complaint.
_OF_THE_MOMENT = Pattern(
    r"\b(?:th(?:is|at|ese|ose)(?! project| repo)|it|them|yours?|option|ones?|former|latter|here"
    r"|prefer (?:the|[a-d]\b(?! \w)|\d\W*$)|but|today|right now|for now|error|wrong)\b"
    r"|这(?!个?项目)|那[个种样]|第[一二三]|方案|前者|后者|你的|但|可是|今天|暂时|报错|的时候"
)
_STATE = Pattern(
    # A participle has a vowel before its ending, unlike Zed, Fred and Ming.
    r"(?:[^\Waeiouy]*[aeiouy]\w*(?:ing|ed)|red"
    r"|not|so|too|very|really|still|being|all|an? (?:mess|bit)|broken|frozen|slow"
    r"|stuck|dead|down|off|open|full|blank|empty|weird|fine|ok|in|on fire|out|up|laggy|tomorrow)\b"
    r"|不|坏|卡|空|黑|错|乱|开着|最新|明天"
)
# "My browser is Chrome and the page is blank" is a bug report.
_GOES_ON = Pattern(
    r"\b(?:and|so|when) (?!i (?:use|prefer|like))(?:\S+ ){1,9}\S|[,;].{0,9}[^\x00-\x7f]{5}"
)

_PROJECTS = r"(?:projects?|repos?|repositor(?:y|ies)|workspaces?|codebases?)"
_ALL_PROJECTS = Pattern(
    r"(?:(?:\b(?:in|for|on|to|across) |\A\W{0,3})(?:all|every|any|each)(?: of)?"
    r"(?: my| our| the)?(?: \w{1,20})?|across(?: my)?|whatever(?: the)?"
    rf"|(?:regardless of|no matter)(?: the| which| what)?) {_PROJECTS}\b"
    r"(?! (?:files?|settings?|members?|dependenc|root|folder|in (?:this|the)))"
    r"|(?:所有|任何|每一?个|全部|一切|哪个|什么|各个)的?(?:项目|仓库|工程|工作区|专案)"
    r"(?!文件|成员|依赖)|跨项目"
    r"|全局(?:记住|记一下|生效|适用|规则|偏好)|\bremember (?:this |that )?globally"
)
_EXCEPTION = Pattern(r"\bexcept\b|\bnot (?:in |for )?(?:all|every)\b|除了|不是所有|并非所有")
_THIS_PROJECT = Pattern(
    rf"\b(?:(?:this|that|the|my|current)(?: [\w-]+)? (?:{_PROJECTS}|app|service|team|branch|package"
    r"|module|client|monorepo|backend|frontend|api|task)|we|our|us|here|at work)\b"
    r"|项目|仓库|工程(?!师)|专案|代码库|团队|我们|咱们|这里|这边|分支|这个(?:服务|应用|模块|任务)"
)
_ABOUT_PERSON = Pattern(
    rf"\bmy (?:{_TRAIT}|e-?mail(?: address)?|laptop|wife|husband|partner|son|daughter|dog|cat)"
    r"(?: of choice)?(?: is| are|'s| runs)\b"
    rf"|\bi(?:'ve| have)? (?:switched|changed) my {_TRAIT} (?:from \S+ )?to\b"
    rf"|\b(?:call|address) me\b|\bi go by\b|\bi {_OFTEN} {_WORK}\b|\bi (?:only )?speak\b"
    r"|\bi (?:\w+ly |much |don'?t |do not )?(?:prefer|like|love|hate|dislike|live in|work "
    r"(?:as|at|in utc))\b"
    rf"|\bi use (?:\S+ as my|{_OWN_TOOL})\b|我(?:用的是|用) ?{_OWN_TOOL}\b"
    r"|\bi(?:'m| am) (?:an? (?!.* (?:on|of|for|in) the )|allergic|"
    r"vegan|vegetarian|based in|colou?r|left-handed|dyslexic)"
    r"|\b(?:answer|reply|respond|talk|speak|chat|explain things|write to me)(?: (?:to |with )?me)?"
    rf"(?: only)? in {_LANGUAGE}|\b(?:answer|talk to|speak to|reply to) me\b"
    rf"|我的?(?:{_TRAIT_ZH}|邮箱|电脑)(?:现在|一直)?(?:是|用|叫|改|换)|我叫|(?:叫|称呼)我|我姓"
    rf"|我住在|我对.{{1,8}}过敏"
    r"|我(?:个人|一直|一向|平时|一般|通常|比较|更|不|最){0,2}(?:习惯|喜欢|偏好|偏爱|讨厌)|我是"
    r"(?:一名|一个|个|名)|我(?:平时|一般|通常|一向|向来|从来不|从不)(?:都|只|是)?(?:用|使用)"
    rf"|{_LANGUAGE_ZH}来?(?:回答|回复|[跟和与]我|交流|沟通|对话)|(?:回答|回复|[跟和]我\S\S)我?时?"
    rf"(?:都|一律|请|要)*[用说]{_LANGUAGE_ZH}"
)
_FIRST_PERSON = Pattern(r"\b(?:i|me|my)\b|我")
_PARTICULAR = Pattern(r"\d|\w[./_]\w|\A(?:and |but )?the |[^现][是在]")
_MAX_SELF_CHARS = 120
_MAX_SHARED_CHARS = 400
_MAX_ASIDE_BYTES = 30


def holds_everywhere(sentence: str) -> bool:
    """Whether it is about the person themself, or is said to hold in all their projects."""
    if len(sentence) > _MAX_SHARED_CHARS:
        return False
    folded = fold(sentence)
    if _ALL_PROJECTS.search(folded):
        return not _EXCEPTION.search(folded)
    if not _ABOUT_PERSON.search(folded) or _THIS_PROJECT.search(folded):
        return False
    # A project's fact must not travel with a personal one.
    return not any(map(_is_another_fact, clauses(folded)))


def _is_another_fact(clause: str) -> bool:
    if _FIRST_PERSON.search(clause) or _ABOUT_PERSON.search(clause):
        return False
    return len(clause.encode(errors="replace")) > _MAX_ASIDE_BYTES or bool(
        _PARTICULAR.search(clause)
    )


def self_description_kind(folded: str) -> str:
    """The kind of memory, if the folded sentence says something lasting about the speaker."""
    found = _SELF.match(folded) if len(folded) <= _MAX_SELF_CHARS else None
    if not found or _OF_THE_MOMENT.search(folded):
        return ""
    value = (found["value"] or found["value_zh"] or "").lstrip()
    if _STATE.match(value) or _GOES_ON.search(value):
        return ""
    is_name = found["name"] or any(word in found[0][:24] for word in ("name", "名"))
    return "person" if is_name else "preference"
