"""Time expressions in Chinese.

There are no spaces to lean on, so look-arounds rule out the words that overlap by accident:
目前天气 holds 前天, and 以上周期 holds 上周.
"""

from collections.abc import Iterator
from datetime import datetime

from starkeep.text import dates_calendar as calendar
from starkeep.text.dates_calendar import Interval
from starkeep.text.dates_rules import (
    Match,
    Mention,
    Modifier,
    Rule,
    day,
    fixed,
    listed,
    months,
    relative,
)

_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_UNITS = {"分钟": "minute", "小时": "hour", "天": "day", "日": "day", "周末": "weekend"}
_UNITS |= {
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "季度": "quarter",
    "年": "year",
}
_OFFSETS = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_OFFSETS |= {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_THIRDS = {"初": 0, "上旬": 0, "中": 1, "中旬": 1, "底": 2, "末": 2, "下旬": 2}
_SEASONS = {"春": 3, "夏": 6, "秋": 9, "冬": 12}

# The commonest expressions. Each branch starts with a character, so that `re` can skip ahead.
SURE_PATTERN = r"昨[天晚]|今(?<![如至]今)[天晚年]|月(?<=\d月)\d|年(?<=20\d\d年)"

_NUMERALS = "0-9一二两三四五六七八九十"
_NUMBER = r"(\d\d?|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_FIRST = rf"(?<![{_NUMERALS}.第])"
_COUNT = rf"(?P<count>[{_NUMERALS}]{{1,3}}|半|好?几) ?个?多?"
_UNIT = r"(?P<unit>分钟|小时|天|日|周|星期|礼拜|月|季度|年)"
_JOINER = r" ?[、,，和与及或到至~～—–-] ?"
_DAYS = rf"(?P<days>(?:{_NUMBER} ?[日号]?{_JOINER}){{0,7}}{_NUMBER} ?[日号])"
_WHICH = (
    r"(?P<which>上上|下下|(?<![以马晚早线网加])上|(?<![一以线剩])下|这|(?<![成版基日脚样])本)一?个?"
)
_WEEK = r"(?:周|星期|礼拜)"
_WEEKDAY = r"(?P<weekday>[一二三四五六日天1-7])(?![次个些直共起般定样\d]|天(?!气))"


def _number(numeral: str) -> int:
    tens, ten, ones = numeral.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)


def _count(match: Match) -> float:
    word = match["count"] or "一"
    return 0.5 if word == "半" else 5 if "几" in word else _number(word)


def _weekday(name: str) -> int:
    return 6 if name in "日天" else _number(name) - 1


def _read_year(match: Match, now: datetime) -> Iterator[Mention]:
    year = _number(match[1])
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    yield fixed(match.span(), calendar.months(year, 1, 12))


def _read_months(match: Match, now: datetime) -> Iterator[Mention]:
    for span, number in listed(match, "months", _NUMBER):
        yield months(span, _number(number))


def _read_days(match: Match, now: datetime) -> Iterator[Mention]:
    for span, number in listed(match, "days", rf"{_NUMBER} ?[日号]?"):
        if match["which"]:
            start = calendar.containing(now, "month", _OFFSETS[match["which"]]).start
            yield day(span, start.month, _number(number), start.year)
        else:
            yield day(span, _number(match["month"]), _number(number))


def _read_weekdays(match: Match, now: datetime) -> Iterator[Mention]:
    if not match["which"]:
        yield fixed(match.span(), calendar.latest_weekday(now, _weekday(match["weekday"])))
        return
    offset = _OFFSETS[match["which"]]
    first = calendar.weekday_of_week(now, _weekday(match["weekday"]), offset)
    last = first
    if match["last"]:
        last = calendar.weekday_of_week(now, _weekday(match["last"]), offset)
    yield fixed(match.span(), Interval(first.start, max(first.stop, last.stop)))


def _ago(match: Match, now: datetime) -> Interval:
    if "几" in match["count"]:
        return calendar.several_ago(now, _UNITS[match["unit"]])
    return calendar.away(now, _UNITS[match["unit"]], -_count(match))


def _next_to(match: Match, anchor: Interval, now: datetime) -> Interval:
    unit, count = _UNITS[match["unit"]], _count(match)
    if match["side"] == "前":
        return Interval(calendar.shift(anchor.start, unit, -count), anchor.start)
    return Interval(anchor.stop, calendar.shift(anchor.stop, unit, count))


RULES = (
    Rule(
        "年",
        r"(?<![\d.])((?:19|20)\d\d|(?:一九|二[〇零])[〇零一二三四五六七八九]{2}"
        rf"|\d\d(?= ?年 ?{_NUMBER} ?月)) ?年度?",
        _read_year,
    ),
    Rule(
        "月",
        rf"{_FIRST}(?<![统每唯这上下])(?P<months>(?:{_NUMBER}{_JOINER}){{0,7}}{_NUMBER}) ?"
        r"月(?![度饼亮薪租球])份?",
        _read_months,
    ),
    Rule(
        "日 号",
        rf"(?:{_FIRST}(?P<month>{_NUMBER}) ?|{_WHICH})月 ?{_DAYS}(?![线楼志])",
        _read_days,
        hint=f"月 ?[{_NUMERALS}]",
    ),
    # 5月20, with nothing after the day to say that it is one.
    Rule(
        "月",
        rf"{_FIRST}{_NUMBER}月(\d\d?)(?![\d.%个次天万元块人篇条件台点])",
        lambda match, _: [day(match.span(), _number(match[1]), int(match[2]))],
    ),
    Rule(
        "季",
        r"(?<![上下这每])第? ?([一二三四1-4]) ?季度",
        lambda match, _: [months(match.span(), 3 * _number(match[1]) - 2, 3)],
    ),
    Rule(
        "半",
        r"([上下])半年",
        lambda match, _: [months(match.span(), 1 if match[1] == "上" else 7, 6)],
    ),
    Rule(
        " ".join(_SEASONS),
        r"([春夏秋冬])[天季]",
        lambda match, _: [months(match.span(), _SEASONS[match[1]], 3)],
    ),
    Rule(
        "年",
        r"(?<![\d每老中青少成新])年(初|底|末)",
        lambda match, _: [months(match.span(), 1 if match[1] == "初" else 11, 2)],
    ),
    Rule(
        "周 期 拜",
        rf"(?:{_WHICH}|(?<![每{_NUMERALS}])(?<!每个)){_WEEK}{_WEEKDAY}"
        rf"(?:[到至~-]{_WEEK}(?P<last>[一二三四五六日天]))?",
        _read_weekdays,
        hint="[周期拜][一二三四五六日天1-7]",
    ),
    relative("昨", r"昨天?(?:晚上?|夜里?)", lambda _, now: calendar.night_before(now)),
    relative(
        "昨 今 明 前 后 去",
        r"(大前|大后|昨|(?<![如至])今|(?<![说证表声聪发文透])明|(?<![目当以之提眼先])前"
        r"|(?<![然最以之今随])后|(?<![过失])去(?=年))(天|年|(?<=[昨今明])[日早晚])",
        lambda match, now: calendar.containing(
            now, _UNITS.get(match[2], "day"), _OFFSETS[match[1]]
        ),
        hint="[昨今明前后去][天年日早晚]",
    ),
    relative(
        "周 期 拜 月 季",
        rf"{_WHICH}(?P<unit>周末|{_WEEK}|月|季度)(?![期围边])",
        lambda match, now: calendar.containing(
            now, _UNITS[match["unit"]], _OFFSETS[match["which"]]
        ),
        hint="[上下这本]一?个?[周星礼月季]",
    ),
    relative("末", r"(?<!每)(?<!每个)周末", lambda _, now: calendar.latest_weekend(now)),
    relative(
        "前",
        rf"{_FIRST}{_COUNT}(?<![\d一二三四五六七八九十](?=[月日])){_UNIT}多?[以之]?前",
        _ago,
        hint="前(?<=[钟时天日周期拜月度年多以之]前)",
    ),
    relative(
        "近 去 这 前",
        rf"(?:最近|过去|(?<![将接附])近|这(?=[两几半])|(?<![提目之以])前(?=[两几]))"
        rf"的?这? ?{_COUNT}{_UNIT}",
        lambda match, now: calendar.trailing(now, _UNITS[match["unit"]], _count(match)),
        hint=f"[近去这前]的?这? ?[{_NUMERALS}半好几]",
    ),
)

# Each pattern starts where the mention ends. The cue is the first character after the mention.
SUFFIXES = (
    Modifier(
        "的 初 上 中 下 底 末",
        r"的?([上中下]旬|初(?![步始次中])|中(?![国文午心间奖])|底(?![层下])|末)",
        lambda match, whole, _: calendar.third(whole, _THIRDS[match[1]]),
    ),
    Modifier(
        "的 上 下",
        r"的?([上下])半个?月",
        lambda match, whole, _: calendar.nth(whole, "half", int(match[1] == "下")),
    ),
    Modifier(
        "的 第 最",
        rf"的?(?:第{_NUMBER}|最后一)个?(周末|{_WEEK}|天|月)",
        lambda match, whole, _: calendar.nth(
            whole, _UNITS[match[2]], _number(match[1]) - 1 if match[1] else -1
        ),
    ),
    Modifier("的 之 前 后", rf"[的之]?(?P<side>[前后])的?那?{_COUNT}{_UNIT}", _next_to),
    Modifier(
        "那 所",
        rf"(?:那一?个?|所在的?){_WEEK}",
        lambda _, whole, now: calendar.containing(whole.start, "week"),
    ),
    Modifier(
        "( （ , ， 周 星 礼", rf"[(（,，]?{_WEEK}{_WEEKDAY}[)）]?", lambda _, whole, now: whole
    ),
    Modifier(
        "以 至 到",
        r"以来|至今|到现在",
        lambda _, whole, now: calendar.since(now, whole),
    ),
)
