from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.text.dates import MAX_PERIODS, asks_when, mentions_time, named_periods

ZONE = timezone(timedelta(hours=8))
NOW = datetime(2025, 10, 17, 15, 30, tzinfo=ZONE)  # a Friday


def days_named(query):
    """Each period as its only day, or as its first and last."""
    periods = named_periods(query, NOW)
    edges = [(each.start.date(), (each.stop - timedelta(seconds=1)).date()) for each in periods]
    return " ".join(f"{first}" if first == last else f"{first}..{last}" for first, last in edges)


def table(rows):
    pairs = [[cell.strip() for cell in row.split("|")] for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("query", "days"), pairs)


@table("""
    What happened on 16 August, 2023?  | 2023-08-16
    Aug 16th 2023                      | 2023-08-16
    the 16th of August 2023            | 2023-08-16
    Wednesday, Aug. 16, 2023           | 2023-08-16
    16-Aug-2023                        | 2023-08-16
    logs of 2023-08-16T10:00:00        | 2023-08-16
    2023/8/16                          | 2023-08-16
    16.08.2023                         | 2023-08-16
    8/16/23                            | 2023-08-16
    01/02/2024                         | 2024-01-02 2024-02-01
    我2025年10月15日做了什么           | 2025-10-15
    ２０２５年１０月１５日             | 2025-10-15
    2025 年 10 月 15 日（周三）        | 2025-10-15
    二〇二三年十月十五号               | 2023-10-15
    23年5月6号                         | 2023-05-06
    在2023-08-16那天                   | 2023-08-16
""")
def test_full_dates_are_read_in_the_usual_orders(query, days):
    assert days_named(query) == days


@table("""
    May 20                             | 2025-05-20
    on December 25                     | 2024-12-25
    February 29                        | 2024-02-29
    on 8/16                            | 2025-08-16
    what did we ship in May?           | 2025-05-01..2025-05-31
    in november                        | 2024-11-01..2024-11-30
    十月十五号                         | 2025-10-15
    5月20去了哪                        | 2025-05-20
    12月份                             | 2024-12-01..2024-12-31
    In 2022, what did I do in March?   | 2022-03-01..2022-03-31
    May 3 and June 9, 2023             | 2023-05-03 2023-06-09
    2023年我在5月去了哪                | 2023-05-01..2023-05-31
    yesterday I asked about December 3 | 2025-10-16 2024-12-03
""")
def test_a_missing_year_is_borrowed_or_is_the_latest(query, days):
    assert days_named(query) == days


@table("""
    May 2023                           | 2023-05-01..2023-05-31
    2023-05                            | 2023-05-01..2023-05-31
    in 2022                            | 2022-01-01..2022-12-31
    2025年                             | 2025-01-01..2025-12-31
    early June                         | 2025-06-01..2025-06-10
    mid-May                            | 2025-05-11..2025-05-20
    end of March                       | 2025-03-21..2025-03-31
    late 2023                          | 2023-09-01..2023-12-31
    the first week of May 2023         | 2023-05-01..2023-05-07
    last week of October 2024          | 2024-10-25..2024-10-31
    the last two weeks of August       | 2025-08-18..2025-08-31
    first weekend of August 2023       | 2023-08-05..2023-08-06
    the second half of 2024            | 2024-07-01..2024-12-31
    Q3                                 | 2025-07-01..2025-09-30
    2024 Q1                            | 2024-01-01..2024-03-31
    summer of 2022                     | 2022-06-01..2022-08-31
    last winter                        | 2024-12-01..2025-02-28
    一月初                             | 2025-01-01..2025-01-10
    5月中旬                            | 2025-05-11..2025-05-20
    8月底                              | 2025-08-21..2025-08-31
    3月的第二周                        | 2025-03-08..2025-03-14
    上半年                             | 2025-01-01..2025-06-30
    2024年第三季度                     | 2024-07-01..2024-09-30
    去年夏天                           | 2024-06-01..2024-08-31
    去年年底                           | 2024-11-01..2024-12-31
""")
def test_months_years_and_their_parts(query, days):
    assert days_named(query) == days


@table("""
    between August 11 and August 15 2023 | 2023-08-11..2023-08-15
    from March to May                  | 2025-03-01..2025-05-31
    November to February 2024          | 2023-11-01..2024-02-29
    May 6-8, 2023                      | 2023-05-06..2023-05-08
    6, 8 and 21 May                    | 2025-05-06 2025-05-08 2025-05-21
    from 2019 to 2021                  | 2019-01-01..2021-12-31
    since March                        | 2025-03-01..2025-10-17
    the week before 9 June 2023        | 2023-06-02..2023-06-08
    the Friday before 9 June 2023      | 2023-06-02
    two days after June 9              | 2025-06-11
    3月到5月                           | 2025-03-01..2025-05-31
    3到5月                             | 2025-03-01..2025-05-31
    2024年12月至2月                    | 2024-12-01..2025-02-28
    5月6日、8日和21日                  | 2025-05-06 2025-05-08 2025-05-21
    2024年10月1日至7日                 | 2024-10-01..2024-10-07
    9月28日到10月3日                   | 2025-09-28..2025-10-03
    6月9日前一周                       | 2025-06-02..2025-06-08
    上周一到周三                       | 2025-10-06..2025-10-08
""")
def test_ranges_lists_and_offsets(query, days):
    assert days_named(query) == days


@table("""
    today                              | 2025-10-17
    what did we do yesterday?          | 2025-10-16
    the day before yesterday           | 2025-10-15
    last night                         | 2025-10-16..2025-10-17
    last week                          | 2025-10-06..2025-10-12
    last weekend                       | 2025-10-11..2025-10-12
    this month                         | 2025-10-01..2025-10-31
    May last year                      | 2024-05-01..2024-05-31
    3 days ago                         | 2025-10-14
    two weeks ago                      | 2025-09-30..2025-10-06
    a couple of months ago             | 2025-08-01..2025-08-31
    last Wednesday                     | 2025-10-15
    last Friday                        | 2025-10-10
    on Monday                          | 2025-10-13
    Tuesday last week                  | 2025-10-07
    past 3 days                        | 2025-10-14..2025-10-17
    in the last month                  | 2025-09-17..2025-10-17
    继续昨天的                         | 2025-10-16
    前天                               | 2025-10-15
    昨晚                               | 2025-10-16..2025-10-17
    上周                               | 2025-10-06..2025-10-12
    上周三                             | 2025-10-08
    上上个星期天                       | 2025-10-05
    上个月                             | 2025-09-01..2025-09-30
    上个月15号                         | 2025-09-15
    上月底                             | 2025-09-21..2025-09-30
    去年                               | 2024-01-01..2024-12-31
    去年5月                            | 2024-05-01..2024-05-31
    三天前                             | 2025-10-14
    两个月前                           | 2025-08-01..2025-08-31
    最近两周                           | 2025-10-03..2025-10-17
""")
def test_relative_times_count_from_now(query, days):
    assert days_named(query) == days


@pytest.mark.parametrize(
    "text",
    [
        "upgrade to 3.11.2 or 1.2.2024.5",
        "listen on port 2022, see issue #2019",
        "a key of 2048 bits in 2048",
        "it answers in 2000 ms",
        "CVE-2021-44228",
        "a 16/9 screen, 3/4 done",
        "it ran for 2 weeks",
        "May I ask? This may fail, and step 2 may hang",
        "they march on; the cat sat in the sun",
        "it is written in Spring Boot, so fall back",
        "the last day of the trip",
        "用了3个月，一共两周",
        "目前天气接口的以上周期",
        "每周三次，坐3号线",
        "",
    ],
)
def test_other_numbers_and_words_are_not_times(text):
    assert named_periods(text, NOW) == []
    assert not mentions_time(text)


@pytest.mark.parametrize("query", ["30 February 2023", "2023-13-45", "2月30日"])
def test_impossible_dates_are_ignored(query):
    assert named_periods(query, NOW) == []


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("İİ met in early June 2023, right?", "early June 2023"),
        ("我去年5月中旬去了哪", "去年5月中旬"),
    ],
)
def test_the_span_is_the_words_that_name_the_period(query, words):
    (period,) = named_periods(query, NOW)
    assert query[slice(*period.span)] == words


def test_periods_are_in_the_zone_of_now():
    (period,) = named_periods("yesterday", NOW)
    assert period.start.isoformat() == "2025-10-16T00:00:00+08:00"
    assert period.stop.isoformat() == "2025-10-17T00:00:00+08:00"


def test_only_the_first_periods_are_returned():
    query = "; ".join(f"2024-03-{number:02}" for number in range(1, 29))
    assert [each.start.day for each in named_periods(query, NOW)] == [1, 2, 3, 4, 5, 6, 7, 8]


PIECES = (
    "May|feb|29|31|0|99|2024|last|next|week|year|of|the|end|first|to|between|and|ago|since|Friday"
    "|before|winter|Q4|/|-|,| | | |年|月|日|十|三|半|几|上|周|前|到|初|第|最近|个|去年|İ|\ud800"
).split("|")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=12),
    gap=st.sampled_from(["", " "]),
    now=st.datetimes(timezones=st.sampled_from([UTC, ZONE, None]))
    | st.sampled_from([datetime.min, datetime.max]),
)
def test_any_text_and_clock_give_well_formed_periods(pieces, gap, now):
    query = gap.join(pieces)
    periods = named_periods(query, now)
    assert len(periods) <= MAX_PERIODS
    for period in periods:
        assert period.start.astimezone(UTC) < period.stop
        assert 0 <= period.span[0] < period.span[1] <= len(query)
    assert mentions_time(query) in (True, False)


@pytest.mark.parametrize(
    "text",
    "I went yesterday|last Friday|due next month|in 2019|May 20|late May|明天见|上周|3月5日".split(
        "|"
    ),
)
def test_messages_that_mention_a_time(text):
    assert mentions_time(text)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("When did we move to NATS?", True),
        ("do you remember when we moved?", True),
        ("On what date was the launch?", True),
        ("how long ago was that", True),
        ("我们什么时候换的数据库", True),
        ("哪天上线的", True),
        ("When I run it, it fails", False),
        ("What happens when the cache is full?", False),
        ("任何时候都不要删库", False),
    ],
)
def test_questions_that_ask_for_a_time(query, expected):
    assert asks_when(query) is expected
