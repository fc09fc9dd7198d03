"""How people word a choice, a change of mind or an objection. `changes` reads with these."""

from starkeep.text.cues import HAN, OPENERS, Cues, Pattern
from starkeep.text.values import COLOUR, DAY, NUMBER

CHANGE_CUES = Cues(
    "switch, switched, switching, change, changed, changing, moved, moving, move, no make, "
    "migrate, migrated, migrating, renamed, upgraded, bump, bumped, update, pushed to, "
    "rescheduled, postponed, now, no longer, anymore, any more, instead, rather than, replace, "
    "replaced, replacing, swap, swapped, actually, scratch that, never mind, nevermind, nvm, "
    "thought, thoughts, back to, revert, reverted, correction, not, make it, make that, "
    "stop using, stopped using, drop, dropped, ditch, ditched, i meant, after all, forget, wait, "
    "scrap, take that back, take it back, reflection, nah, "
    "sorry, nope, no use, no let, no lets, no it, no its, no the, no we, t use, dont use",
    "改 换 迁 切到 切回 转用 用回 调到 调成 调整 升级到 变成 变为 变更 算了 还是 现在 不再 不用 "
    "别用 别再 不要用 不是 更正 纠正 说错 不对 错了 弃用 放弃 代替 替代 取代 推迟到 提前到 "
    "想了想 想了一下 反悔 有变 不算 收回 不不 等等",
)
CHOICE_CUES = Cues(
    "use, using, go with, going with, went with, go for, stick, set, pick, picked, choose, "
    "chose, decided, settled, keep, should be, make the, host, store, send",
    "用 选 定 设 走 存到 部署在 部署到",
)

# These take a decision back. The other retractions may only hesitate.
_TAKES_BACK = (
    r"(?:(?:scratch|scrap) (?:that|it)|(?:on )?second thoughts?|on reflection|correction|i meant"
    r"|(?:i(?:'ve| have)? )?changed my mind(?: again)?|change of plans?|i take (?:that|it) back)\b"
    r"|算了吧?|(?:更正|纠正)(?:一下|(?=[,: ]))|我?说错了|我?又?(?:改主意|反悔)了|计划有变"
    r"|刚才说?的不算|收回刚才的话"
)
_RETRACTION = (
    rf"{_TAKES_BACK}|(?:actually|forget (?:that|it)|never ?mind|nvm|wait|no(?! need| longer)|nope"
    r"|nah|sorry)\b|不对|不不+|错了|等等|我?想了(?:想|一下)"
)
_REMEMBER = (
    r"(?:remember|note)(?: that)?\b|update(?=:)|from now on\b|记住|记一下|以后|今后|从现在起"
)
# A request, though it is worded as a question.
_POLITE = r"can you (?:please )?(?=(?:switch|change) )"
ASKS_POLITELY = Pattern(OPENERS + _POLITE)
LEAD = Pattern(
    rf"{OPENERS}(?:{_POLITE})?"
    rf"(?:(?:(?P<retraction>{_RETRACTION})|{_REMEMBER})[\s,:.!—–-]{{0,4}}{OPENERS}){{0,3}}"
)
CLAUSE_BREAK = Pattern(r"[,;](?!\d)\s*|: | [-—–]{1,2} | (?=(?:so|but|and) (?:we|i|let))")

# One clause's worth of text: a comma within a number does not end it.
_WORDS = r"(?:[^,;。!?]|,(?=\d))"
_SUBJECT = rf"(?P<subject>{_WORDS}{{1,60}}?)"
_ANY_SUBJECT = rf"(?P<subject>{_WORDS}{{0,40}}?)"
_NEW = rf"(?P<new>{_WORDS}{{1,80}}?)"
_OLD = rf"(?P<old>{_WORDS}{{1,80}}?)"
_END = (
    r"(?=[;。!?]|,(?!\d)|\.?\s*\Z|\. | [-—–(]| (?:because|since|so|as|but|and "
    r"(?:then|it|i|we|update|run)"
    r"|instead|rather than|which|not)\b|因为|而不是)"
)
_FOR = rf"(?: (?:for|as) (?!now){_SUBJECT})?"
_WE = (
    r"(?:(?:we|i)(?:'ve|'re|'ll|'m|'d| have| are| will| am)? |let'?s |let us )?"
    r"(?:(?:just|now|finally|already|recently|also|actually|(?:decided|going|need|want) to"
    r"|gonna) ){0,2}"
)
_USE = r"(?:use|using|go with|going with|stick (?:with|to)|go for)"
_SWITCH = (
    r"(?:switch(?:ed|ing)?|chang(?:e|ed|ing)|migrat(?:e|ed|ing)|moved|renamed|upgraded|bump(?:ed)?)"
)
_USE_ZH = r"(?:使用|采用|用(?![户于例途法来]))"
# Guards keep out longer words: 转换成 (convert), 兑换成功, 修改用户, 调到位.
_SWITCH_ZH = (
    r"(?:[改换转]用(?![户例])|修?改[成为回到叫](?!功)|[改更]名为|"
    r"(?<![转兑交变])[更替切]?换[成为回到](?!功)|切[到成回]"
    r"|迁移?[到至回]|(?<![备调作])用回(?![调路车归滚收])|调整?[到成为](?!位)|(?:升级|推迟|提前)到"
    r"(?![场达])|变更为)"
)
_SWITCHES = "switch chang migrat mov renamed upgraded bump back revert"
_SWITCHES_ZH = "改 换 用 切 迁 调 到 变 更"
_IS = r"(?: is| are|'s| should be|(?<=\bit)s)"
_IS_ZH = r"(?<![不还但就总老可只正算于像])是"
_TOPIC = rf"(?: for (?!now)(?P<topic>{_WORDS}{{1,60}}?))?"
_PLAIN_VALUE = rf"(?P<new>(?:{COLOUR}|{DAY}|{NUMBER}){_WORDS}{{0,12}}?)"
_LATIN = r"[a-z\d`][\w .+#`/-]{0,30}?"

# Verbs that settle where or how a thing is done, unlike "look", "check" or "comment".
_SETTLE = (
    r"(?:host|deploy|store|run|build|write|send|serve|put|keep|stay|release|ship|launch|publish"
    r"|bill|take|do|go|cache|sav|manag|handl|stor|mov|runn|putt|writ|serv|shipp)(?:e|es|s|ing)?"
)
_BY_WAY_OF = r"(?:on|onto|in|to|with|at|via|through|by|for(?= (?!now)))"
_SETTLE_ZH = (
    r"(?:部署|托管|发布|保存|存|放|跑|定|设|做)[在到成为]|交给|选择?|继续用"
    r"|[走接放定拿上](?= ?[a-z])|走"
)


class _Form:
    """One way to word a change. It is compiled only once a sentence holds one of `needs`."""

    def __init__(
        self, needs: str, source: str, *, is_state: bool = False, of_named: bool = False
    ) -> None:
        self.needs = needs.split() or [""]
        self.pattern = Pattern(source + _END)
        # "X is now Y" and "it's X, not Y" are as often remarks as corrections.
        self.is_state = is_state
        # The wording is as often an errand's, so the value must be a name, a number or the like.
        self.of_named = of_named


FORMS = (
    _Form(
        "from",
        rf"{_WE}(?:{_SWITCH}|move|moving)(?: {_SUBJECT})?? (?:over |away )?from {_OLD} "
        rf"(?:back )?to {_NEW}{_TOPIC}",
    ),
    _Form(
        _SWITCHES,
        rf"{_WE}(?:{_SWITCH}|(?<=re )moving|(?<=s )move|(?:go|going|went|roll)(?= back)|revert"
        rf"(?:ed)?)(?: back| over)? to {_NEW}(?: from {_OLD})?{_FOR}",
    ),
    _Form(
        _SWITCHES,
        rf"{_WE}(?:{_SWITCH}|revert) (?!statements?|cases?|is |was ){_SUBJECT}"
        rf"(?: back| over)? to {_NEW}",
    ),
    _Form("mov", rf"{_WE}mov(?:e|ing) (?!the \w+ \d){_SUBJECT}(?: back)? to {_PLAIN_VALUE}"),
    _Form(
        "moving",
        rf"we(?:'re| are) moving (?!on |to ){_SUBJECT}(?: back| over)? to {_NEW}",
        is_state=True,
    ),
    _Form("move", rf"{_WE}move {_SUBJECT}(?: back| over)? to {_NEW}", of_named=True),
    _Form("instead", rf"{_WE}set {_SUBJECT} to {_NEW}(?= instead)"),
    _Form(
        "dropped ditched",
        rf"we(?:'ve| have)? (?:dropped|ditched) (?!the |a |.* (?:and|in favou?r)){_OLD}",
    ),
    _Form("now", rf"we(?:'re| are) (?:on|using) {_NEW} now", is_state=True),
    _Form("update", rf"{_WE}update {_SUBJECT} to (?=v?\d){_NEW}"),
    _Form(
        "replac swap",
        rf"{_WE}(?:replac(?:e|ed|ing)|swap(?:ped)?(?: out)?) {_OLD} (?:with|by|for) {_NEW}{_FOR}",
    ),
    _Form(
        "drop ditch forget don't dont",
        rf"{_WE}(?:drop(?:ped)?|ditch(?:ed)?|forget(?! that| it)|don'?t use) {_OLD}"
        rf"(?: any ?more)?(?: in favou?r of|(?:,|,? and) {_WE}{_USE}) {_NEW}{_FOR}",
    ),
    _Form(
        "instead rather not",
        rf"{_WE}{_USE} {_NEW}{_FOR},? (?:instead of|rather than|not) {_OLD}{_TOPIC}",
    ),
    _Form("instead", rf"instead of {_OLD},? {_WE}{_USE} {_NEW}{_FOR}"),
    _Form(
        "instead now after",
        rf"{_WE}{_USE} {_NEW}{_FOR} (?:instead|(?<!for )now(?: on)?|after all){_TOPIC}",
    ),
    _Form("now", rf"(?:we(?:'re| are)? now|i now|now we(?:'re)?) (?:use|using) {_NEW}{_FOR}"),
    _Form(
        "longer stop",
        rf"(?:{_WE}|{_SUBJECT} )(?:no longer (?:uses?|using|runs? on)|stop"
        rf"(?:ped)? using) {_OLD}{_TOPIC}",
    ),
    _Form("anymore more", rf"{_WE}(?:don'?t|do not|not) (?:use|using) {_OLD}{_FOR} any ?more"),
    _Form(
        "ed",
        rf"{_SUBJECT} (?:(?:has|have|was|were|got|is|ha(?:s|ve) been) )?"
        r"(?:changed|moved|switched|renamed"
        rf"|migrated|rescheduled|postponed|(?<=been )pushed)(?: from {_OLD})? to {_NEW}",
        is_state=True,
    ),
    _Form(
        "now",
        rf"{_SUBJECT}(?:(?: is| are|'s) now(?: (?:called|named|set to|using|on|at|in"
        r"|(?:running|listening|hosted|stored|located|due) (?:on|in|at)))?"
        rf"| now (?:uses|(?:runs|lives|listens) (?:on|in|at))) {_NEW}",
        is_state=True,
    ),
    _Form(
        "now",
        rf"{_SUBJECT}(?: is| are|'s| uses) {_NEW} (?<!right )(?<!for )(?<!by )now",
        is_state=True,
    ),
    _Form("not", rf"{_SUBJECT}{_IS} (?:actually )?(?!not){_NEW},? not {_OLD}", is_state=True),
    _Form("not", rf"{_SUBJECT}{_IS} not {_OLD}(?:, it'?s|,? but) {_NEW}", is_state=True),
    _Form("make", rf"{_WE}make (?:it|that) {_PLAIN_VALUE}"),
    _Form("make", rf"{_WE}make (?:it|that) {_NEW}", is_state=True),
    _Form("从 由", rf"{_ANY_SUBJECT}(?:从|由){_OLD}(?:{_SWITCH_ZH}|变[成为](?= ?[a-z\d])){_NEW}"),
    _Form(
        "不 别",
        rf"{_ANY_SUBJECT}(?:不再|不|别再?|不要再?){_USE_ZH} ?"
        rf"(?P<old>{_LATIN}|{_WORDS}{{1,12}}?(?=了))"
        rf"(?: ?了[, ]?|[, ])(?:我们)?(?:现在|还是|就|直接)?(?:{_SWITCH_ZH}|{_USE_ZH}|换){_NEW}",
    ),
    _Form(
        "不要", rf"{_ANY_SUBJECT}不要(?P<old>{COLOUR})了[, ]?(?:{_SWITCH_ZH}|[改换]){_PLAIN_VALUE}"
    ),
    _Form("不用了", rf"(?P<old>{_LATIN}) ?不用了[, ]?(?:{_SWITCH_ZH}|{_USE_ZH}|换){_NEW}"),
    _Form(
        "代 替 不",
        rf"{_ANY_SUBJECT}(?<![改换转]){_USE_ZH}{_NEW}来?"
        rf"(?:代替|替代|取代|替换掉?|,? ?而不是|, ?不用(?= ?[a-z])|, ?不是){_OLD}",
    ),
    _Form(
        _SWITCHES_ZH,
        rf"{_ANY_SUBJECT}(?:{_SWITCH_ZH}|(?<![转兑交变替])[换改]"
        rf"(?= ?[a-z\d]+ ?(?:秒|分钟|天|度)?[吧了]?\Z)){_NEW}",
    ),
    _Form("不再 弃", rf"{_ANY_SUBJECT}(?:不再{_USE_ZH}|弃用了?|放弃使用){_OLD}"),
    _Form("不用", rf"{_ANY_SUBJECT}不用 ?(?P<old>{_LATIN}) ?了"),
    _Form("还是", rf"{_ANY_SUBJECT}还是(?:{_USE_ZH}|选)(?![不得]){_NEW}"),
    _Form("还是", rf"{_ANY_SUBJECT}还是 ?(?P<new>{_LATIN}) ?吧"),
    _Form("还是", rf"{_ANY_SUBJECT}还是(?:保留|设为|设成|定在)? ?{_PLAIN_VALUE}吧"),
    _Form("不是", rf"{_ANY_SUBJECT}不是{_OLD}[, ]{{0,2}}(?:而|应该)?{_IS_ZH}{_NEW}", is_state=True),
    _Form("不是", rf"{_ANY_SUBJECT}{_IS_ZH}{_NEW}[, ]{{0,2}}而?不是{_OLD}", is_state=True),
    _Form(
        "现在",
        rf"{_ANY_SUBJECT}现在(?P<topic>{_WORDS}{{0,12}}?)"
        rf"(?:用的是|{_IS_ZH}|(?<![不能可没作应调]){_USE_ZH}|叫){_NEW}",
        is_state=True,
    ),
)
# After "scratch that" or "算了", a plain choice is a change too.
RETRACTED_FORMS = (
    *FORMS,
    _Form("us go stick keep do", rf"{_WE}(?:{_USE}|keep(?! going)|(?<=s )do) {_NEW}{_FOR}"),
    _Form("don", rf"{_WE}don'?t use {_OLD}{_FOR}"),
    _Form("用", rf"(?:不|别|不要){_USE_ZH} ?(?P<old>{_LATIN}) ?了?"),
    _Form("set", rf"{_WE}set {_SUBJECT} to {_NEW}"),
    _Form("make", rf"{_WE}make (?=the ){_SUBJECT} {_PLAIN_VALUE}"),
    _Form("还是", rf"{_ANY_SUBJECT}还是 ?{_PLAIN_VALUE}"),
    _Form("", rf"{_WE}{_SETTLE} (?:it |that )?{_BY_WAY_OF} {_NEW}", of_named=True),
    _Form("", rf"{_WE}{_SETTLE} {_SUBJECT} {_BY_WAY_OF} {_NEW}", of_named=True),
    _Form(
        "",
        rf"{_SUBJECT} (?:will )?(?:go(?:es)?|runs?|stays?|lives?) {_BY_WAY_OF} {_NEW}",
        of_named=True,
    ),
    _Form(
        "",
        rf"(?=we|i\b|let){_WE}(?:take|want|prefer|pick|choose|do(?:ing)?|(?:rather )?have(?: it)?"
        rf"|rather use) (?!to |an? |the |you |it\b){_NEW}{_FOR}",
        of_named=True,
    ),
    _Form("is", rf"{_NEW} (?:it is|is (?:enough|the one))", of_named=True),
    _Form("", rf"{_ANY_SUBJECT}(?:{_SETTLE_ZH}){_NEW}(?: ?[上里写])?", of_named=True),
    _Form("就", rf"就? ?{_NEW} ?(?:就(?:够|行|好|可以)了?|(?<=[a-z] )了)", of_named=True),
    _Form("", rf"(?P<new>{DAY})再?(?P<subject>发布|上线|交付|开会)", of_named=True),
    _Form("s are", rf"{_SUBJECT}{_IS} {_NEW}", is_state=True),
    _Form("用 换", rf"{_ANY_SUBJECT}(?:(?<!不){_USE_ZH}|换(?!个)){_NEW}"),
    _Form("是", rf"{_ANY_SUBJECT}(?<!不)(?:还是|应该是|是){_NEW}", is_state=True),
)
# "For the queue, …", "消息队列的话，…": a clause that only names the subject.
NAMED_TOPIC = Pattern(
    r"(?:(?:as )?for|about|regarding|re:?|关于|至于) ?(?P<subject>[^,:]{1,40}?)[,:] ?\Z"
    rf"|(?P<topic>(?:{HAN}(?<![了不没太很是在有我你慢错])| ?[a-z]{{1,12}} ?(?={HAN})){{2,8}}?)"
    r"(?:的话|方面|这块)?[,:] ?\Z"
)
BARE_VALUE = Pattern(
    r"(?P<new>[\w.+#/-]{1,30}(?: (?!it is)[\w.+#/-]{1,30})?)(?: please| then| it is| ?吧)?[.。!]?\Z"
)
WITHDRAWAL = Pattern(_TAKES_BACK)
CORRECTION = Pattern(r"correction|change of plan|更正|纠正")
GIVEN_UP = Pattern(rf",? ?(?:not |instead of |rather than |而?不是|不用|不要){_OLD}{_END}")
SUCCESSOR = Pattern(rf"[,;] ?{_WE}(?:{_USE}|it'?s|{_SWITCH} to) {_NEW}{_END}")

UNREAL = Pattern(
    r"\b(?:if|unless|whether|maybe|perhaps|might|could|would|suppose|supposing|in case|wonder\w*"
    r"|consider\w*|thinking (?:of|about)|should (?:we|i)|when(?:ever)?|every time|tried|trying"
    r"|how to|temporarily|(?:last|previous|old) (?:job|company)|for this \w+ only|this once)\b"
    r"|临时|暂时|[这本]次[^,。]{0,6}先|上一?家公司"
    r"|如果|假如|假设|要是|万一|若|也许|可能|或许|考虑|要不|的话(?=[,。]?\Z)|是否|一旦|试过|每次"
    r"|的时候|建议|计划(?!有变)|打算|期待|比如|例如"
)
NO_SUBJECT = Pattern(
    r"n't\b|\b(?:dont|not|never|nothing|need|that \w+|since|because|said|says|who|and|to|i|you)\b|:"
    r"|(?<![特分区级类识性])别|不|没|勿|禁止|无需|无法|"
    r"(?:(?<![例周晨早年大])会|(?<![性功智技])能|可以)(?:把|将|\s*\Z)|能够|我[会能]"
)
STATUS = Pattern(
    r"(?:[a-z]{2,}(?:ing|[a-df-z]ed)|not|no|so|too|very|much|more|less|still|also|all|just|only"
    r"|really"
    r"|an? (?:bit|lot|little|mess|bug|problem)|done|fine|ok(?:ay)?|good|great|bad|better|worse"
    r"|green|red"
    r"|broken|ready|up|down|live|over|gone|empty|blank|clean|clear|complete|correct|wrong|right"
    r"|stable|flaky"
    r"|away|sick|ill|(?:on )?(?:holiday|vacation|leave|call|hold|track)|in (?:review|progress|a )"
    r"|slow(?:er)?|fast(?:er)?|able|available|possible|open|stuck|free|busy|happy|sure|about|time"
    r"|[a-z]{3,}(?:ly|ful|ous|ive|able|ible)|there|here|back|out|off|the same|what|how|why)\b"
    r"|不|没|很|太|挺|这|那|有|在|对的|错的|好的|空的|正常|可以|时候|失败|报错|一样|因为|为了|想|要"
    r"|说|[我你他她]"
)
OBSERVED = Pattern(
    r"\b(?:errors?|output|results?|build|tests?|ci|problem|issue|bug|question|point|goal|there|here"
    r"|what|which|life|coverage|response|status|file|function|page)\Z|"
    r"(?:报错|错误|问题|输出|结果|情况|状态|时间|现象)\Z"
)
NO_VALUE = Pattern(
    r"(?:the |my |our |your )?(?:previous|last|first|earlier|original|next) "
    r"(?:question|topic|step|point"
    r"|task|page|message)|(?:work|sleep|bed|school|step \d|it|that|this|them|me|you)\Z"
    r"|(?:what|where|your|it) |the .*\b(?:bug|issue|task|question|topic|problem|plan)\Z|.* or |.*"
    r"(?:你说的|那个|这个|不上)"
    r"|(?:be|make|use a|see|do|get|have|handle|support|accept|return|include) "
    r"|.* (?:is|was|broke|breaks|caused|made|fixed|helped|will|would|takes|means|did|does"
    r"|after the)"
    r"(?:n't)?\b|.*(?:一下|帮我|试试)"
    r"|不[了行]|.{0,20}(?:之后|以后|后|时)(?:\Z|就|还|报|又)|.{0,30}(?:报错|失败|不行|不了)"
)
# Going somewhere decides nothing.
PLACE = Pattern(r"\b(?:branch|directory|folder|worktree|window|main|master)\Z|(?:分支|目录|窗口)\Z")
IN_CODE = Pattern(
    r"\w[./]\w*[a-z]|\b(?:lines?|top|bottom|end|file|function|class|module|loop|step|look|break|lunch"
    r"|home|parallel|background|rest|tests?)\b|[\d一]+ ?行|文件|函数|[前后上下外里]面"
    r"|一边|一遍|一下"
)
PLAIN = Pattern(_PLAIN_VALUE)
NAME_LIKE = Pattern(r"[A-Z\d`_/]|\w\.\w")
LATIN_START = Pattern(r".{0,3}[A-Za-z\d]")
NO_NAMES = frozenset("sorry thanks stop continue nevermind nvm wait then undo revert skip".split())
SUBJECT_FILLER = Pattern(
    r"(?:(?:the|our|my|for|it|that|this|we|they|everything)\b ?|我们的?|咱们的?|我的?|你|把|将"
    r"|那就?|就|先|还是|现在|已经|决定|帮我|请|这个|它|其实|应该|直接|都|的| ){0,6}"
)
SUBJECT_TAIL = Pattern(
    r"(?:这块|方面|我们|咱们|现在|已经?|还是|决定|以后|今后|统一|全部|直接|其实|应该|需要"
    r"|[就也都先要再又的得请给被]| ){1,6}\Z"
)
VALUE_FILLER = Pattern(r"(?:了|是|用(?!户)|使用|using |use |actually | ){0,3}")
VALUE_TAIL = Pattern(
    r"(?: (?:please|pls|now|then|again|instead|too|for now|from now on|going forward|after all"
    r"|any ?more|actually"
    r"|today|yesterday|last (?:week|month|year)|thanks)|好了|就行|就好|即可|算了|比较好"
    r"|[吧了啦啊哈呀哦]|[ .~]){1,5}\Z"
)

CHOICE = Pattern(
    # "Using X is slow" and "I'm using X and…" set a scene and pick nothing.
    rf"(?:for {_WORDS}{{1,40}}? )?(?!using |i'?m using |i am using |go for it){_WE}"
    rf"(?:should |always |only )?(?:{_USE}(?! cases?\b| of\b)|went with|pick(?:ed)?(?! up)"
    r"|cho(?:o)?se|decided on|settled on|set (?!up)\S.{0,60}? (?:to|at|=)|keep using) \S"
    rf"|{_WE}make the {_WORDS}{{1,40}} (?:{COLOUR}|\d)"
    rf"|(?=we|let){_WE}(?:host|store) {_WORDS}{{1,40}} (?:on|in) \S"
    rf"|{_WE}send \w+s (?:by|via|through) \S"
    rf"|.{{1,40}} should be \d|(?P<subject>{_WORDS}{{0,16}}?)"
    rf"(?:(?<![作应调引费信通常有好实适专复试占启禁停备耐利运享使采]){_USE_ZH}"
    r"(?![不得了过完着心力时的品餐])|选用|选择|就选|选(?= ?[a-z\d])"
    r"|定为|定在|就定|设置?[为成]|(?<=\S\S)(?:存到|部署[在到])(?= ?[a-z]))"
    # What follows is a value, and not a whole request: "用 Java 写一个…".
    rf"(?!.{{0,20}}(?:写一?个|实现|一下|帮我)){_WORDS}{{2,30}}(?:[,;。!]|\Z)"
)
SETTINGS = (
    Pattern(rf"{_WE}set {_SUBJECT} to {_NEW}{_END}"),
    Pattern(rf"{_SUBJECT}(?:设置?[为成]|定为|定在|{_USE_ZH}(?!的)){_NEW}{_END}"),
    Pattern(
        rf"{_SUBJECT}(?:{_IS} |(?: uses| runs on| lives in) |用的是|{_IS_ZH}|叫|在){_NEW}{_END}"
    ),
)
BARE_NO = Pattern(r"(?:no+|nope|nah)\b[\s,.!—–-]*|不是?(?:[,。!]|\Z)")
CONTRADICTS = Pattern(r"it'?s (?!fine|ok|good|all|enough|not)|i (?:said|meant)|应该是|是")
# Every English objection holds one of these.
OBJECTION_NEEDS = "no nah n't isnt didnt never wrong correct false mistaken date".split()
OBJECTION = Pattern(
    r"(?:(?:hm+|um+|uh|wait|sorry|actually|well|oh|but|嗯|呃|哎|等等)[\s,.!。]{0,4}){0,2}"
    r"(?:(?:no+|nope|nah)(?:[\s,.!—–-]*\Z|\s?[,.!—–]+ ?"
    r"(?!\s|thank|thx|need|problem|worries|go ahead|do the|leave|skip|later"
    r"|(?:that'?s|it'?s|that is|i'?m) (?:fine|ok|all|it\b|good|enough))"
    r"| (?:no\b|it'?s|it is|that'?s|the|we|i said|i meant|you|not)(?! fine| ok))"
    r"|(?:(?:that|this|it)(?:'?s| is| was)|you(?:'re| are)|youre) "
    r"(?:just |all |completely |totally )?"
    r"(?:wrong|incorrect|false|mistaken|outdated|out of date|not (?:true|right|correct|it|what i))"
    r"|(?:that|this) isn'?t (?:true|right|correct|what i)|you got (?:it|that|this) wrong"
    r"|(?:wrong|incorrect|not (?:true|quite|right|correct|exactly))"
    r"(?=\s?[,.!:—–-]|\s*\Z| it| \w+, it)"
    r"|i (?:never said|didn'?t say)|correction ?:|it'?s \S+,? not \d"
    r"|不对(?![称齐外应等比])|(?:你|这|那)?(?:说|记|搞|弄|理解)?错了(?![一两三几\d好很])|"
    r"(?:你说[的得]|这个?|那)不对|不正确|不是(?:这样|的|这个|那个)"
    r"|不是?[,。!](?! ?(?:用了|谢))|不是\Z|不是(?![很太]).{1,30}(?<![不但可还就])是"
    r"|我没说|我不是这个意思|并不是|(?:更正|纠正)(?:一下|[,: ]))"
)
