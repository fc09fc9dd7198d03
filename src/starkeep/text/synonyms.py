"""Words that developers use for one another, within and across the two languages."""

from functools import cache

from starkeep.text.terms import UNSPACED_RUN, run_id, stem, word_id

_GROUPS = """
plugin extension 插件 扩展|install 安装|error exception 报错 错误 异常
config configuration 配置 设置|database db 数据库|deploy deployment 部署 上线|release 发布 发版
backup 备份|cache 缓存|queue 队列|port 端口|password 密码|login signin 登录|log 日志|test 测试
document docs 文档|editor 编辑器|commit 提交|branch 分支|repository repo 仓库|dependency deps 依赖
timeout 超时|refund 退款|order 订单|payment 支付 付款|certificate cert 证书|domain 域名
server 服务器|script 脚本|preference 偏好 喜好|todo 待办|rule 规矩 规则|migration 迁移
permission 权限|image picture 图片|desktop 桌面|postgres postgresql pg|kubernetes k8s|javascript js
typescript ts|authentication auth 认证 鉴权|production prod 生产|environment env 环境
directory folder 目录|retry 重试|version 版本
"""


def _id(word: str) -> int:
    # A longer word is known by its last pair: 据库 can only be 数据库, and 数据 cannot.
    return run_id(word[-2:]) if UNSPACED_RUN.fullmatch(word) else word_id(stem(word))


@cache
def _table() -> dict[int, dict[int, str]]:
    table = {}
    for group in _GROUPS.strip().replace("\n", "|").split("|"):
        words = {_id(word): word for word in group.split()}
        table.update({one: {i: w for i, w in words.items() if i != one} for one in words})
    return table


def synonyms(term_id: int) -> dict[int, str]:
    """Other words for a term, by their ids."""
    return _table().get(term_id, {})
