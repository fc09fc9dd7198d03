"""Believable stores in both languages: the demo's tea shop, and invented notes around it."""

import os
import random
import shutil
import tempfile
import zlib
from datetime import date, timedelta
from pathlib import Path

from starkeep import Keep, Message
from starkeep.cli.demo import load_history
from starkeep.domain.clock import moment
from starkeep.domain.ids import digest, new_id
from starkeep.domain.memories import CONFLICTS, Link, Memory
from tests.dashboard.driving import ROOT

# No such folder is needed: a workspace can outlive its own.
SHOP = Path("/code/tea-shop").absolute()
SESSION = "today"

SUBJECTS = {
    "checkout": "结账", "refunds": "退款", "inventory": "库存", "shipping": "发货",
    "search": "搜索", "coupons": "优惠券", "invoices": "发票", "reviews": "评价",
    "accounts": "账户", "backups": "备份", "presale": "预售", "subscriptions": "订阅",
    "payments": "支付", "catalogue": "商品目录", "analytics": "统计", "gift cards": "礼品卡",
}  # fmt: skip
PARTS = {
    "worker": "队列", "cache": "缓存", "webhook": "回调", "report": "报表", "page": "页面",
    "export": "导出", "API": "接口", "nightly job": "夜间任务", "alert": "告警", "form": "表单",
}  # fmt: skip
# Layer, kind, how common, English, Chinese.
NOTES = [
    ("core", "preference", 2, "Keep {0} changes under {1} lines", "{0}的改动尽量不超过 {1} 行"),
    ("core", "person", 1, "Mei reviews the {0}, within {1} hours", "{0}由小梅审核，{1} 小时内回复"),
    ("memory", "decision", 5, "The {0} keeps {1} days of history", "决定{0}只保留 {1} 天的记录"),
    ("memory", "event", 3, "The {0} was down for {1} minutes", "{0}曾中断 {1} 分钟，因为证书过期"),
    ("memory", "project", 2, "Rewriting the {0} will take {1} days", "重写{0}预计需要 {1} 天"),
    ("memory", "todo", 1, "Cover the {0} with {1} more tests", "给{0}补 {1} 个测试"),
    ("command", "skill", 3, "Restart the {0}, then wait {1} seconds", "重启{0}后要等 {1} 秒再验证"),
    ("command", "rule", 1, "Roll the {0} out to {1} shops first", "{0}先对 {1} 家门店灰度发布"),
    ("capability", "skill", 2, "Replay the {0} with {1} samples", "可以用 {1} 条样本在本地回放{0}"),
    ("capability", "fact", 2, "The {0} handles {1} orders a second", "{0}每秒能处理 {1} 个订单"),
    ("service", "fact", 4, "The {0} times out after {1} seconds", "{0}的超时时间是 {1} 秒"),
    ("data", "fact", 4, "The {0} reads {1} rows at a time", "{0}每批读取 {1} 行数据"),
    ("data", "other", 1, "About {1} old {0} records lack a date", "{0}有 {1} 条旧记录缺少日期"),
]  # fmt: skip
TURNS = [
    ("How do I release to prod?", "Run the tests, release to staging and place a test order."),
    ("explain quicksort", "Pick a pivot, split the rest around it, and sort both sides."),
    ("订单缓存多久过期？退款金额是怎么存的？", "缓存的设置见之前的记录；退款金额按分存成整数。"),
    ("Remember that gift cards never expire.", "Noted."),
    ("Which message queue do we use for refund events?", "The one that you chose last."),
]


def copy(size, home):
    """Made once a day for each state of the code, and kept among the temporary files."""
    files = [Path(__file__), *sorted(ROOT.glob("src/starkeep/**/*.*"))]
    sources = (file for file in files if file.suffix in (".py", ".sql", ".json", ".bin"))
    version = digest(f"{date.today()} {[zlib.crc32(file.read_bytes()) for file in sources]}")
    cached = Path(tempfile.gettempdir(), "starkeep-test-stores", f"{size}-{version[:12]}")
    if not cached.exists():
        draft = cached.with_suffix(f".{os.getpid()}")
        with Keep.open(draft) as keep:
            fill(keep, SHOP, size)
        try:
            draft.rename(cached)
        except OSError:  # Another process was quicker.
            shutil.rmtree(draft)
    return shutil.copytree(cached, home)


def fill(keep, folder, size):
    """About `size` memories, with conversations, tasks, turns and things to review."""
    if not size:
        return
    shop, now = keep.workspace(folder), moment()
    load_history(shop, now - timedelta(hours=1))
    keep.workspace(folder.with_name("blog")).remember("Posts are written in Markdown")
    _wait_for_review(shop, now)
    _invent(shop, size - len(shop.memories()) - 1, now)
    session = shop.session(SESSION)
    session.configure(window_tokens=384_000)
    for number, (prompt, answer) in enumerate(TURNS):
        time = now - timedelta(minutes=7 * (len(TURNS) - number))
        session.turn(f"q{number}", prompt, time)
        shop.record([Message(f"a{number}", SESSION, "assistant", answer, time)])
    session.describe(host="claude-code", branch="feat/refunds")
    session.call("forget", {"id": shop.remember("Never deploy on a Friday", pin=True).id})
    keep.reindex()


def _wait_for_review(shop, now):
    long_ago = now - timedelta(days=40)
    older = shop.remember("Free shipping starts at 199 yuan", layer="service", now=long_ago)
    newer = shop.remember(
        "满 249 元包邮，偏远地区除外", layer="service", now=now - timedelta(days=2)
    )
    shop.link(older.id, newer.id, kind=CONFLICTS)
    shop.remember("给普洱详情页补上仓储年份", kind="todo", todo="open", now=long_ago)
    shop.remember("The autumn sale runs for a week", valid_to=now - timedelta(9), now=long_ago)
    shop.tasks.new("Move product photos to the CDN", goal="Pages load in a second", now=long_ago)


def _invent(shop, count, now):
    """Straight to the store: looking for each note's kin would take minutes."""
    dice, by_subject = random.Random(6), {subject: [] for subject in SUBJECTS}
    with shop.writing(now) as writing:
        for layer, kind, _, *texts in dice.choices(NOTES, [note[2] for note in NOTES], k=count):
            subject, part = dice.choice(list(SUBJECTS)), dice.choice(list(PARTS))
            chinese = dice.random() < 0.45
            words = (SUBJECTS[subject], PARTS[part]) if chinese else (subject, part)
            made = now - timedelta(days=1 + 360 * dice.random() ** 1.6)
            hits = int(dice.expovariate(0.5))
            memory = Memory(
                id=new_id("m"),
                text=texts[chinese].format(" "[chinese:].join(words), dice.randint(3, 400)),
                created_at=made, updated_at=made, layer=layer, kind=kind, tags=words,
                todo=dice.choice(["parked", "done", "done"]) if kind == "todo" else "",
                weight=round(dice.betavariate(2, 3), 2), workspace_id=writing.reader.workspace_id,
                hits=hits, activation=dice.random() * bool(hits),
                last_hit_at=now - (now - made) * dice.random() ** 3 if hits else None,
                unverified=dice.random() < 0.1,
            )  # fmt: skip
            writing.put(memory, "created")
            kin = by_subject[subject]
            for other in dice.sample(kin, min(len(kin), dice.choice([0, 1, 1, 2]))):
                writing.link(Link(memory.id, other, automatic=True))
            kin.append(memory.id)
