"""How people word a request to remember, or a standing rule. `statements` reads with these."""

from starkeep.text.cues import HAN, OPENERS, Cues, Pattern

CUES = Cues(
    "remember, memorize, memorise, note, in mind, forget, future reference, for the record, "
    "save this, save that, memory, this down, that down, remind me, todo, to do list, now on, "
    "going forward, moving forward, in future, the future, henceforth, here on, always, never, "
    "ever, rule, every time, whenever, call me, i go by, prefer, i usually, i normally, "
    "i generally, i mostly, i typically, i mainly, i speak, only speak, as my, name is, my name, "
    "nickname, pronouns, editor, my ide, ide is, shell is, terminal is, os is, system is, "
    "browser is, timezone, zone is, language is, tongue, layout is, birthday is, handle is, "
    "username is, of choice, i use, starting today, colorblind, colourblind, blind, left handed, "
    "dyslexic, all my, all of my, all projects, every project",
    "记住 记一 记下 记着 记好 记得 牢记 切记 记录一下 记录下 记到 记忆 别忘 不要忘 提醒我 待办 "
    "备忘 以后 今后 往后 从现在 从今 从此 一律 永远 始终 总是 每次 严禁 禁止 任何时候 规则 规矩 "
    "约定 我叫 叫我 称呼我 名字 姓名 昵称 英文名 母语 编辑器 我的 时区 生日 习惯 偏好 偏爱 喜欢 "
    "我平时 我一般 我通常 我一向 我向来 我从 我用 项目都 项目里都",
)

LEAD = Pattern(rf"[*_]{{0,2}}{OPENERS}")
CLAUSE_BREAK = Pattern(
    r"[,;:](?![\d/])\s*| [-—–]{1,2} |—| (?=(?:and|but|btw|also|pls|please) )"
    # People who type no punctuation leave a space.
    rf"|(?<={HAN}) (?=记|以后|别忘|请记|帮我记)| (?=(?:帮我)?记(?:一下|住|下来)[。.!]?\Z)"
    r"|(?<=\d) (?=remember th(?:at|is)[.!]?\Z)"
)
REPORTED = Pattern(
    r"(?:\b(?:says?|said|wrote|told me|e\.g\.|example|like|label|checkbox|button|text|message)"
    r"|[^来话如]说|写着|比如|例如|文案|提示)\Z"
)
QUOTED = Pattern(r'`[^`]{1,300}`|"[^"]{1,600}"|「[^「」]{1,600}」')
_POLITE = r"(?:can|could|would|will) (?:you|u) (?:please |pls |also )?"
_ASKING = (
    rf"(?:(?P<polite>{_POLITE})|i (?:want|need|would like) you to |i'd like you to |you should )?"
)
_ASKING_ZH = (
    r"(?P<polite_zh>你?(?:能不能|能否|可以|能))?(?:全局)?(?:你(?=[要得给帮记]))?"
    r"(?:帮我|帮忙|给我|一定要|务必|千万|要|得|先|再|也){0,2}"
)
_THIS = (
    r"(?:all (?:of )?)?(?:this|that|these|it|the (?:following|above))"
    r"(?: (?:one|rules?|facts?|things))?"
)
_FOR_LATER = (
    r"(?: (?:for (?:me|later|next time|(?:the )?future(?: reference)?)|globally|too|as well"
    r"|(?:for|in|across) (?:all|every|this)(?: my)? (?:projects?|repos?)))?"
)
_THIS_ZH = (
    r"(?:(?:这|那|以下|下面|上面|以上|刚才)(?:说?的|[一几两三]?[个点条些句]|件事)?"
    r"(?:内容|规则|话|结论)?|它)"
)
_NOTE_ZH = (
    r"(?:记住|记一下|记下来?|记一笔|记着|记好|牢记|记录一?下来?|(?:记|存|保存|加)[到进入]记忆里?)"
)
_PLEASE = r"(?:[, ]{1,2}(?:please|pls|plz|thanks|thx|ok(?:ay)?|谢谢|好吗))?"
# "…, ok?" softens an order and asks nothing.
TAG_QUESTION = Pattern(
    r"(?:, ?(?:ok(?:ay)?|alright|will you|got it)\?|,? ?(?:好|可以|行|知道了?)吗\??)\Z"
)
_END = r"[\s.。!?~*]*\Z"

_POINTING = (
    rf"(?:{_ASKING}(?:(?:remember|memori[sz]e|don'?t forget) {_THIS}|save (?:this|that)"
    rf"|(?:note|write|jot) {_THIS} down|note (?:down )?(?:this|that)|keep {_THIS} in mind"
    rf"|(?:make|take) a note(?: of {_THIS})?|(?:save|add|commit) {_THIS} (?:to|in) "
    rf"(?:your )?memory){_FOR_LATER}"
    rf"|{_ASKING_ZH}(?:把?{_THIS_ZH}你?(?:帮我|给我|要|也)?)?{_NOTE_ZH}{_THIS_ZH}?"
    r"(?:[吧哈啊哦]|吗(?=.?\Z))?)"
)
POINTER = Pattern(rf"{_POINTING}{_PLEASE}(?:{_END}|\s*(?P<more>[:,]|[-—–]{{1,2}} )\s*)")
MARKER = Pattern(
    rf"(?:{_ASKING}(?:(?P<errand>(?:remember|don'?t forget|do not forget) (?=(?:not |never )?to ))"
    r"|(?P<todo>remind me (?=(?:tomorrow|tonight|next \w+|on \w+day) to )|remind me to |to-?do"
    r"(?= ?:)|add (?:this )?to my to-?do list(?= ?:))"
    r"|(?:(?:always )?remember|memori[sz]e)(?: globally)?(?: that\b|(?= ?[:,]| [-—–])|(?P<bare> ))"
    r"|for future reference\b|note to self\b|(?:make|take) a note(?: that\b|(?= ?:))"
    r"|(?:note|write|jot) down that\b|(?:save|add) to memory(?= ?:)"
    r"|(?P<aside>(?:note|n\.b\.)(?: that\b|(?= ?:))|for the record\b"
    r"|(?:(?:keep|bear) in mind|(?:don'?t|do not|never) forget)"
    r"(?: that\b|(?= ?[:,])|(?P<bare2> ))))"
    rf"|{_ASKING_ZH}(?:(?P<todo_zh>提醒我|(?=(?:明天|后天|明早|下周|下个?月|月底|周).{{0,6}}提醒我)"
    r"|(?:记个|加个)?待办(?:事项)?(?= ?:))|备忘(?= ?:)"
    rf"|{_NOTE_ZH}(?:[了啊哈哦](?=[:,]))?(?P<bare_zh>(?![:, ]))?"
    r"|(?P<errand_zh>别忘了|别忘记|不要忘了|不要忘记|记得|切记)))[*_]{0,2}[\s:,—–]*(?:- |\*\* )?"
)
ASKS_TO_RECALL = Pattern(r"(?:when|how|what|where|why|who|if|whether|me|about)\b(?!.{1,200}, )")
RECOLLECTION = Pattern(
    r"(?:the |that |our )?(?:\w+ )?(?:time|day|bug|thing|issue|one|error|problem|script|chat|guy)"
    r" (?:we|i|you|when|where|from|that)\b"
    r"|[了的吗没]|(?:密码|我|账号|登录状态|用户名)[」 ]?(?:的|这个|那个)?"
    r"(?:功能|选项|按钮|[复多单]?选框|开关|勾选|这个|的?逻辑|不|没|失效|[。.!]?\Z)"
    r"|(?:i|you) (?:just |already )?(?:asked|told|said|promised)\b"
    r"|上次|那次|当时|之前|以前|小时候|一下(?:这|那)|用户(?:的|上次)"
)
CLAUSE = Pattern(
    r"(?:i|we|you|my|our)\b|.{1,80}?\b(?:is|are|uses?|runs?|needs?|lives?|has|have|must|should"
    r"|always|never|go(?:es)?|requires?|listens?|expires?|owns|handles|prefers|likes|takes|means"
    r"|stays|depends|works|only|can'?t|cannot|doesn'?t|isn'?t)\b."
)
CLAUSE_ZH = Pattern(
    r"我|咱|.{1,40}?(?:是|用(?!户)|在|要|都|叫|为|必须|不能|只能|走|放|改成|换成)|不要|别"
)
FACT_ZH = Pattern(r"我(?:们|的|喜欢|习惯|不|对)|.{1,40}?(?:是|只能|不支持|必须)")
# "测试环境要连 VPN" says what something needs; "把…" and "加上…" are errands.
NEED_ZH = Pattern(
    r"(?![把将给帮先再还也要加改写跑删去]|更新|提交|检查|运行|安装|处理|修)"
    r"[^,]{2,16}?(?:(?<![重主摘纪概必想])要(?![求点素])|得先|依赖|不能|不可以|跑在|部署在)[^,]{2}"
)

_HENCEFORTH = (
    r"from (?:now|here|today) on(?:wards?| out)?|(?:going|moving) forward(?! with| to| is)"
    r"|henceforth|starting today"
)
_VERB = (
    r"(?:use|run|write|add|ask|answer|reply|respond|speak|talk|call|check|commit|push|pull|merge"
    r"|rebase|squash|force|deploy|release|test|lint|format|keep|put|make|include|prefer|avoid"
    r"|follow"
    r"|start|end|begin|stop|show|tell|give|explain|create|delete|remove|drop|edit|modify|change"
    r"|touch"
    r"|update|upgrade|install|import|export|log|print|store|save|send|share|expose|hard-?code|set"
    r"|pin|name|prefix|wrap|quote|escape|validate|verify|confirm|document|comment|mention|cite|link"
    r"|sign|tag|bump|build|open|close|read|review|return|raise|throw|catch|handle|mock|skip|disable"
    r"|enable"
    r"|ignore|assume|guess|apologi[sz]e|suggest|treat|default|indent|sort|pass|leave|let|do|be|back"
    r"|overwrite|rewrite|amend|reset|rename|move|copy|wait|work|try|look|search|provide|specify"
    r"|type"
    r"|annotate|summari[sz]e|translate|address|refer|stick|generate|publish|ship|restart|execute"
    r"|branch|trust|rely|allow|apply|clean|fix|notify|output|place|prioriti[sz]e|ensure"
    r"|double-check"
    r"|list|split|activate|encrypt|saniti[sz]e|swallow|round|convert|define|declare|consult|say|go"
    r"|lowercase|uppercase|capitali[sz]e|spell|mark|flag|warn|remind|propose|offer|attach|append"
    r"|fetch|choose|pick|omit|strip|cast|compile|present|display|highlight|note|state|stage|upload"
    r"|paste)\b"
)
_ADDRESSED = (
    rf"(?:{_POLITE}|(?:you|we) (?:should|must) |(?:make sure|be sure|remember) (?:to |you )"
    r"|i (?:want|need) you to |i'd like you to |let'?s )?"
)
_IDIOM = (
    r"run into|give up|say never|let me down|work(?:s|ed)? (?:for me|fine|out)|be the same"
    r"|(?:read|set|put|run) (?:it|that|this)(?: up)?(?: before)?[.!]?\Z|returns? \w+[.!]?\Z"
    r"|be \w+ing|(?:(?!if |that |when|what|whether|sure|unless|until)\w+ ){2,3}is "
)
IMPERATIVE = Pattern(
    rf"{_ADDRESSED}(?:always|never(?: ever)?|(?:don'?t|do not) ever) (?!{_IDIOM})(?:{_VERB}[ -]\S"
    r"|[^\x00-\u33ff])"
    r"|(?:永远|任何时候|无论何时)都?(?:不要|别|不许|不准|不得|要|用|使用|先)|始终"
    r"(?:要|用|使用|保持|先)|总是使用"
    r"|(?:严禁|禁止) ?(?:使用|用(?!户)|提交|推送|直接|修改|改动|删除|在|把|向|往|force|push)."
)
SETTING = Pattern(
    r"(?:in|for|on|when(?:ever)?|if|before|after|while|as a rule|important|rule|note)\b"
    r"|在|对于|如果|注意|重要|.{1,20}(?:时|的时候|之前|之后|里|中)[,:]"
)
_ORDER = rf"(?:(?:please|pls|just|only|always) )?(?:{_VERB}|don'?t\b|do not\b|never\b|no\b)"
JOINS_ORDER = Pattern(
    rf"(?:\A{OPENERS}{_ORDER}.*\b(?:and|but)|, (?:and|also)|btw,?|please|pls|请) ?\Z"
)
_LATER_ZH = r"(?:以后|今后|往后|从今以后|从今往后|从此以后)"
_ORDER_ZH = (
    r"(?:都|一律|统一|全部|别|不要|不许|不准|不用|不再|不能|禁止|请|必须|务必|只用|默认|记得|一定"
    r"|尽量|优先|叫我)"
)
_EVERY_PROJECT = r"(?:in|for|across) (?:all (?:of )?(?:my )?projects|every project)"
# Not "in all my projects, find the old logger", which is a job for today.
_WAY_OF_WORKING = r"(?:please )?(?:use|prefer|write|keep|follow|avoid|don'?t|do not) "
STANDING = Pattern(
    rf"{_ADDRESSED}(?:{_HENCEFORTH})\b(?=[ ,:]*(?:\S|\Z))"
    rf"|{_EVERY_PROJECT}[,: ]+{_WAY_OF_WORKING}"
    rf"|{_WAY_OF_WORKING}.{{1,100}} {_EVERY_PROJECT}{_PLEASE}{_END}"
    r"|我?的?(?:所有|每个|任何)的?项目里?都(?:要|必须)?(?:用|使用|写|不要|别)(?![不了过到])."
    rf"|in (?:the )?future[, ]+(?:you should |we should )?{_ORDER}"
    rf"|{_ADDRESSED}(?:{_ORDER}|(?:we|i)(?:'ll| will| use| want)\b|.{{1,60}} "
    rf"(?:should|must|go(?:es)?) ).{{0,200}}\b(?:{_HENCEFORTH}){_PLEASE}{_END}"
    rf"|(?:whenever|every time) (?:you|i (?:say|ask))\b[^,]{{1,100}}, {_ORDER}"
    r"|(?:new|house|standing|ground|team|project) rule ?:|新?(?:规矩|约定):|新规则:"
    r"|从(?:现在|今天)(?:起|开始)(?=.{4})|从今(?:以后|往后)"
    rf"|(?:我希望)?(?:你|我们|咱们|[这本]个?项目|所有项目)?里?{_LATER_ZH}(?!的(?:版本|事|日子))"
    rf"(?:.{{0,30}}?{_ORDER_ZH}"
    r"|[, ]?你?就?(?:用|使用|改用|先|直接|按|回答|回复|解释|写代码|写注释|提交|输出|[跟给]我|少)"
    r"|[^,]{1,12}(?:用|要|先)(?![户到得]))."
    r"|[^,]{1,16}(?:(?<![了完好级装动行新改录束钟天月年点岁\d])以后|今后)(?:都|一律|统一)"
    r"(?:用|要|不要|别|放|写|走)|.{0,30}(?<!千篇)一律(?!都?(?:是|返回|报|失败|显示|被))."
    r"|每次.{1,24}(?:都要|都必须|都得|务必|记得|请|都先)(?!等|重新|手动|花|报|很久)."
)
NO_RULE = Pattern(
    r"\b(?:maybe|perhaps|(?:i|we) might|probably|what should|i think|i guess|act as|pretend"
    r"|role-?play|you are (?:a|an|now)"
    r"|(?:i|we)(?:'ll| will) (?:be|try)|i(?:'m| am)(?! using))\b"
    r"|(?:以后|今后)[^,]{0,6}(?:再|可能|也许|或许|有空|有机会|会)(?<!不再)(?<!别再)(?<!不要再)|可能"
    r"|也许|扮演|你就?是一[个名位]|不能用了|用不[了上到着]|用得[上到着]|[不没]了[。.!]?\Z|才行|要是"
    # Out of its conversation, "never do that again" forbids nothing.
    r"|\b(?:do (?:that|this|it)(?: again)?|let me know|or only .*)[.!]?\Z|(?:别|不要)再?"
    r"(?:这样|这么|那样).{0,3}\Z"
)
ONE_OFF = Pattern(
    r"\b(?:this (?:function|method|file|test|case|loop|class|line|time|task|pr|script|one|chat"
    r"|session|conversation|answer|problem|endpoint|component|is)|for now|right now|just now|"
    r"(?<!starting )today(?! on))\b"
    r"|这个(?:函数|方法|文件|循环|脚本|任务|对话)|这次|本次|这段|这道|暂时|(?<!从)今天"
)
LASTING = Pattern(
    r"\b(?:always|never|every|each time|whenever|(?:before|after|when) (?:\w+ing|you|each|any)"
    rf"|{_HENCEFORTH})\b|以后|今后|每次|每天|每周|一律|永远|始终|从现在"
)
PASSING = Pattern(
    r"\b(?:this|these|missing|currently|i (?:only )?have \d+ (?:min|hour)\w*)\b(?! project| repo)"
)
CODE_COMMENT = Pattern(r"\bthis (?:hack|line|function|method|block)\b|\bhere[.!]?\Z")
OURS = Pattern(r"\b(?:we|our|my|i|team|project|repo|staging|prod(?:uction)?)\b")
DUE = Pattern(
    r"\b(?:tomorrow|tonight|next (?:week|month|year)|(?:on|by|before|next) (?:mon|tues|wednes|thurs"
    r"|fri|satur|sun)day)\b|明天|后天|明早|下周|下个?月|月底|周[一二三四五六日末]|\d[号日]"
)
# A brief for one piece of work: its "always" and "note that" describe that piece.
BRIEF = Pattern(
    rf"{OPENERS}(?:{_POLITE}|help me |i need (?:you )?to )?"
    r"(?:(?:write|create|implement|generate|build"
    r"|design|make|develop|solve)\b(?! sure)|given |you are |you're an? |act as |your task)"
    r"|.{0,6}(?:写一?[个段篇]|编写|实现一?个|生成一|设计一|给定|你是一|扮演)"
)

KINDS = (
    (
        "decision",
        Pattern(r"\b(?:decided|decision|chose|agreed|settled on|went with)\b|决定|选定|敲定|定了"),
    ),
    (
        "preference",
        Pattern(
            r"\bi (?:\w+ly |don'?t )?(?:prefer|like|love|hate|dislike|always|usually|never)\b"
            r"|\bmy (?:favou?rite|preferred|editor|shell)\b|我.{0,3}(?:喜欢|习惯|偏好|讨厌|编辑器)"
        ),
    ),
    ("person", Pattern(r"\bmy name\b|\bcall me\b|我叫|我的名字|叫我")),
    (
        "rule",
        Pattern(
            rf"\b(?:always|never|must|{_HENCEFORTH})\b|\A(?:to |not to |don'?t |do not |no )"
            r"|\A(?:use|run|write|keep|avoid|ask|answer|reply|prefer|put|add|make)\b(?!s)"
            r"|以后|今后|一律|永远|必须|禁止|严禁|不要|不许|不准|每次|都[要用]|统一|(?:\A|,)别|\A用"
            r"(?!户)|用.{1,8}(?:写|回答|回复)(?!的)|前要?(?:先|通知|跑|运行)"
        ),
    ),
)

_BLANK = " \t\r\n\u3000"
JOINERS = _BLANK + ",，;；:：—–"
CODE_BLOCK = Pattern(r"(?s)\s*(?P<fence>```|~~~).*?(?:(?P=fence)|\Z)")
PARAGRAPH = Pattern(r"\s*(?:[^\n]*\S[^\n]*(?:\n|\Z))+")
NESTED_LINES = Pattern(r"(?:[ \r]*\n[ \t]+\S[^\n]*)+")
QUALIFIES = Pattern(
    r"(?:it|its|they|except|unless|the only exception|otherwise)\b|它|除非|除了|否则"
)
REQUEST = Pattern(
    rf"{OPENERS}(?:now |then )?(?:fix|add|write|run|check|show|explain|open|help|look|continue"
    r"|let'?s"
    r"|帮我|现在帮|看看|看一下|继续|修复|接下来)"
)
