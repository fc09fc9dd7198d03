"""Made-up memories by the thousand, in the uneven proportions of a store in use."""

import random
from datetime import UTC, datetime, timedelta

from starkeep.domain.ids import derived_id
from starkeep.domain.memories import Link, Memory

_BATCH = 2000
_LAYERS = {"memory": 38, "core": 10, "command": 12, "capability": 14, "service": 13, "data": 13}
_ENGLISH = {
    "billing": ["refunds", "invoices", "the tax report", "gift cards", "payouts"],
    "search": ["the product index", "autocomplete", "synonym lists", "result ranking"],
    "deploy": ["staging", "the canary release", "rollbacks", "the build cache"],
    "storage": ["nightly backups", "the orders table", "image uploads", "read replicas"],
    "mobile": ["push notices", "offline carts", "the login screen", "deep links"],
}
_CHINESE = {
    "订单": ["预售订单", "退货流程", "库存扣减", "发票抬头"],
    "物流": ["快递面单", "运费模板", "冷链配送", "到货提醒"],
    "运营": ["会员积分", "春茶活动", "优惠券", "周报"],
}
_FORMS = {
    "fact": (26, "{} moved to {tool}", "{}已迁到 {tool}"),
    "decision": (18, "Use {tool} for {}", "{}改用 {tool}"),
    "preference": (10, "Keep {} simple", "{}越简单越好"),
    "rule": (9, "Test {} before merging", "改{}前先跑测试"),
    "todo": (9, "Speed up {}", "优化{}"),
    "event": (9, "Outage in {}", "{}出过故障"),
    "person": (5, "{person} owns {}", "{}由 {person} 负责"),
    "project": (5, "Rebuild {} by spring", "春节前重做{}"),
    "skill": (6, "How to debug {}", "如何排查{}"),
    "other": (3, "Notes on {}", "{}备忘"),
}
_TOOLS = ["Redis", "Postgres", "NATS", "SQLite", "Caddy", "DuckDB", "Vite", "MinIO"]
_PEOPLE = ["Mara", "Lan", "Tomas", "Wei", "Priya"]
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def code_word(number):
    """A word that only this memory has."""
    base = len(_SYLLABLES)
    return "".join(_SYLLABLES[number // base**place % base] for place in range(3)) + "x"


def _memory(number, home, rng, now, chinese_share):
    chinese = rng.random() < chinese_share
    topic, subjects = rng.choice(list((_CHINESE if chinese else _ENGLISH).items()))
    [layer] = rng.choices(list(_LAYERS), list(_LAYERS.values()))
    # Each layer has kinds of its own.
    turn = list(_LAYERS).index(layer) * 3
    kinds = (list(_FORMS) * 3)[turn : turn + 5]
    [kind] = rng.choices(kinds, [_FORMS[kind][0] for kind in kinds])
    tool = rng.choice(_TOOLS)
    title = _FORMS[kind][1 + chinese].format(
        rng.choice(subjects), tool=tool, person=rng.choice(_PEOPLE)
    )
    title = title[0].upper() + title[1:]
    # Work comes in bursts.
    created = now - timedelta(days=int(14 * rng.random() ** 1.4) * 26 + rng.expovariate(1 / 9))
    used = rng.random() < 0.07
    return Memory(
        id=derived_id("m", home, str(number)),
        workspace_id=home,
        title=title,
        text=f"{title}。详见工单 {code_word(number)}。"
        if chinese
        else f"{title}. The reasons are in ticket {code_word(number)}.",
        layer=layer,
        kind=kind,
        tags=(topic, tool.lower())[: rng.randint(1, 2)],
        weight=round(rng.triangular(0.1, 1, 0.45), 2),
        pinned=rng.random() < 3 / (number + 30),
        todo=rng.choice(["open", "parked", "done", "done"]) if kind == "todo" else "",
        created_at=created,
        updated_at=created,
        hits=used * rng.randint(1, 20),
        activation=used * rng.random(),
        last_hit_at=now - timedelta(hours=rng.expovariate(1 / (6 + number / 80))) if used else None,
    )


def fill(workspace, count, chinese_share=0.35):
    """Stores `count` memories and links some of those on one topic. Returns them."""
    rng, now, home = random.Random(count), datetime.now(UTC), workspace.create()
    made = [_memory(number, home, rng, now, chinese_share) for number in range(count)]
    last_like = {}
    for start in range(0, count, _BATCH):
        with workspace.writing() as writing:
            for memory in made[start : start + _BATCH]:
                writing.put(memory, "created")
                other = last_like.setdefault(like := (memory.layer, memory.tags[0]), memory)
                if other is not memory and rng.random() < 0.8:
                    writing.link(Link(memory.id, other.id))
                if rng.random() < 0.25:
                    last_like[like] = memory
    return made
