"""Words that say little about a subject, and forms that a stemmer cannot connect."""

STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any are aren't as at be because been before being
    below between both but by can can't cannot could couldn't did didn't do does doesn't doing
    don't during each either else ever few for from further had hadn't has hasn't have haven't
    having he he'd he'll her here hers herself him himself his how however i i'd i'll i'm i've if
    in into is isn't it it'll its itself just let me might more most much must my myself neither no
    nor not of on once only onto or other our ours ourselves over own really same shall she she'd
    she'll should shouldn't so some such than that the their theirs them themselves then there
    these they they'd they'll they're they've this those though through to too under until upon us
    very was wasn't we we'd we'll we're we've were weren't what when where whether which while who
    whom whose why with won't would wouldn't you you'd you'll you're you've your yours yourself
    yourselves im ive dont doesnt didnt cant isnt pls plz please ok okay yes yeah yep hey hi hello
    thanks thx oh
    """.split()
)

# These shape a request without naming its subject, however rare they are in print.
REQUEST_WORDS = """
    add actually already another anything ask back bit break bug change check code continue create
    current currently describe detail different done easy error example explain fail file find fine
    first fix follow function get give go good great help idea implement improve instead issue keep
    kind kinda know last like little look lot make many maybe mean mention move need new next now
    off one out problem put question quick quickly recall refactor remember remind remove right run
    say see seem set show simple something sort specific start still stuff suggest sure take talk
    tell test thing think time try type two up update use want way well will work write wrong yet
    一下 一个 一些 不要 东西 为啥 主要 之前 之后 了解 事情 介绍 代码 以后 任何 使用 修复 修改 具体
    内容 写个 几个 出现 函数 分别 创建 删除 加个 加上 功能 包含 包括 发生 告诉 哪天 处理 如下 完成
    实现 帮忙 帮我 应该 开始 当前 情况 意思 所有 报错 提到 提供 支持 改成 改一改 文件 新增 方式
    方法 时候 更新 最近 期间 检查 测试 添加 现在 直接 相关 看下 看看 知道 继续 编写 给我 要求 觉得
    解释 记得 记住 请问 输入 输出 运行 返回 进行 通常 通过 那天 里面 错误 问题 需要 顺便 麻烦 能否
    来着
    修 改 写 查 加 删 跑 试 弄 搞 帮 修好 改下 再试 重试 接着
""".split()

FUNCTION_CHARACTERS = frozenset(
    "的了是在和与及或把被给对从向为于之其这那哪些个么吗呢吧啊呀哦嗯嘛啦我你您他她它们咱"
    "也都就还又再很太不没有要会能可得地着过来去而但并且如若则所以因此该啥谁怎几多请让"
    "好到用做说看想里上下中后前时一等么样"
)

STOP_WORDS_CHINESE = frozenset(
    """
    什么 怎么 怎样 怎么样 如何 为什么 为何 哪里 哪儿 哪个 哪些 哪家 哪位 哪种 哪项 多少 多久 是否
    是不是 有没有 能不能 可不可以 我们 你们 他们 她们 它们 咱们 自己 这个 那个 这些 那些 这里 那里
    这样 那样 这么 那么 这种 那种 这次 那次 可以 可能 已经 还是 还有 或者 以及 而且 并且 但是 不过
    因为 所以 如果 然后 就是 不是 没有 关于 对于 为了 其中 其他 你好 您好 好的 谢谢 好吧 是的 的话
    什么样
    """.split()
)

# Each line is a base form, then its irregular forms.
IRREGULAR_FORMS = {
    form: base
    for base, *forms in map(
        str.split,
        """
        become became|begin began begun|break broke broken|bring brought|build built|buy bought
        catch caught|child children|choose chose chosen|come came|draw drew drawn|drink drank
        drive drove driven|eat ate eaten|fall fell fallen|feel felt|fight fought|find found
        fly flew flown|foot feet|forget forgot forgotten|freeze froze frozen|get got gotten
        give gave given|go went gone goes|grow grew grown|hear heard|hide hid hidden|hold held
        index indices|keep kept|know knew known|lead led|learn learnt|lose lost|make made|man men
        mean meant|meet met|mouse mice|pay paid|person people|ride rode ridden|run ran|say said
        see saw seen|sell sold|send sent|shoot shot|sing sang sung|sit sat|sleep slept
        speak spoke spoken|spend spent|stand stood|steal stole stolen|swim swam|take took taken
        teach taught|tell told|think thought|throw threw thrown|tooth teeth|understand understood
        wake woke|wear wore worn|win won|woman women|write wrote written
        """.strip()
        .replace("\n", "|")
        .split("|"),
    )
    for form in forms
}
