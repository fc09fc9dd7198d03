"""Putting any model's cosines on one scale.

Unrelated texts score about 0.05 under one model and 0.75 under another. So each model first embeds
the fixed pairs below, and a cosine is read against them: 0 is a request and an unrelated note, and
1 is a request and the note that bears on it.
"""

import numpy as np

from starkeep.embeddings.vectors import Array, from_bytes, unit
from starkeep.store.embeddings import ModelRow

# Sent with every call to an endpoint, to tell when another model answers under the same name.
CANARY = "memory"
_SAME_MODEL = 0.98
# For a model that tells the pairs apart hardly at all.
_LEAST_SPAN = 0.02

# A request and its note in English, then both in Chinese.
_PAIRS = (
    ("Add a way to give customers their money back", "Refund amounts are stored in cents.",
     "加一个给客户退钱的功能", "退款金额一律以分为单位存储。"),
    ("Ship the new version tonight", "We never deploy without running the smoke tests first.",
     "今晚把新版本发出去", "上线之前必须先跑冒烟测试。"),
    ("Why do users keep getting signed out?", "The login token expires after fifteen minutes.",
     "用户为什么总是被踢下线？", "登录令牌十五分钟后过期。"),
    ("Make the report page load faster", "The monthly summary query is slow: it has no index.",
     "让报表页面打开得快一点", "月度汇总的查询没有索引，所以很慢。"),
    ("Change the colour of the buttons", "The design uses dark green for everything clickable.",
     "把按钮的颜色换一下", "设计稿里可点击的元素都用深绿色。"),
    ("Write a script to clear out old logs", "Log files are kept for 30 days, then deleted.",
     "写个脚本清理旧日志", "日志文件保留三十天，之后删除。"),
    ("What should I cook for my sister?", "My sister is vegetarian and allergic to peanuts.",
     "给我妹妹做什么菜好？", "我妹妹吃素，而且对花生过敏。"),
    ("Where did she go on holiday?", "I just got back from two weeks in Portugal!",
     "她去哪里度假了？", "我刚从葡萄牙玩了两周回来！"),
    ("What exercise does he do?", "I run along the river every morning before work.",
     "他平时做什么运动？", "我每天上班前都沿着河边跑步。"),
    ("When is the doctor's appointment?", "The clinic moved my check-up to Thursday at ten.",
     "什么时候去看医生？", "诊所把我的体检改到了周四十点。"),
    ("Does she have any pets?", "We adopted a grey kitten from the shelter.",
     "她养宠物吗？", "我们从救助站领养了一只灰色的小猫。"),
    ("How much am I paying for the flat?", "The landlord raised the rent to 1,200 a month.",
     "我的房子每月要花多少钱？", "房东把房租涨到了每月一千二。"),
)  # fmt: skip
PROBES = [CANARY, *(text for texts in _PAIRS for text in texts)]


class Model:
    """One model, as the store knows it."""

    def __init__(self, row: ModelRow) -> None:
        self.fingerprint, self.dimensions = row.fingerprint, row.dimensions
        probes = from_bytes([row.probes], row.dimensions)
        self._canary = probes[0]
        # By pair, language and side.
        texts = probes[1:].reshape(len(_PAIRS), 2, 2, -1)
        self._language = unit((texts[:, 0] - texts[:, 1]).mean(axis=(0, 1)))
        self.notes = texts[:, :, 1].reshape(-1, row.dimensions)
        requests = self.in_no_language(texts[:, :, 0])
        cosines = np.einsum("ald,bld->lab", requests, texts[:, :, 1])
        is_own = np.eye(len(_PAIRS), dtype=bool)
        self._unrelated = float(cosines[:, ~is_own].mean())
        self._span = max(float(cosines[:, is_own].mean()) - self._unrelated, _LEAST_SPAN)

    def gave(self, canary: Array) -> bool:
        return len(canary) == self.dimensions and canary @ self._canary > _SAME_MODEL

    def in_no_language(self, vectors: Array) -> Array:
        """Or a text would be nearer to any other in its language than to its own translation."""
        plain: Array = vectors - (vectors @ self._language)[..., None] * self._language
        return plain

    def scaled(self, cosines: Array) -> Array:
        scaled: Array = (cosines - self._unrelated) / self._span
        return scaled
