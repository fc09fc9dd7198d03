"""A decision changed twice in plain chat: a search leads with the last word."""

from datetime import timedelta

import pytest

from starkeep.text.changes import find_changes
from tests.support import NOW, chat

CHANGES = """
where do we host the site | We'll host the site on Netlify | We're moving the site to Vercel | Changed my mind, we'll host on Cloudflare Pages
which database do we use | Let's use MySQL for the database | Switch the database to Postgres | On second thought, we'll stay with SQLite
where are uploads stored | We'll store uploads in S3 | Move the uploads to MinIO | Scratch that, we'll store uploads on local disk
which test runner | Use Jest as the test runner | We're switching to Vitest | Never mind, let's run the tests with Mocha
what queue do we use | We're going with Kafka for the queue | Kafka is overkill, use RabbitMQ instead | I changed my mind. We'll take NATS
when is the release | The release is on Monday | The release has been moved to Wednesday | Change of plans, we'll release on Friday
request timeout | Set the request timeout to 10 seconds | Bump the request timeout to 30 seconds | Actually, 20 seconds is enough
which package manager | We use npm as the package manager | Replace npm with yarn | Forget that, I'd rather have pnpm
payment provider | We'll take payments with Stripe | We're switching payments to Adyen | Second thoughts: PayPal it is
which frontend framework | We'll build the frontend in React | Let's go with Vue instead of React | Wait, no, we'll build it in Svelte
how are alerts sent | Send alerts by email | Change the alerts to SMS | Changed my mind, send alerts through Slack
which reverse proxy | We picked nginx as the reverse proxy | We migrated from nginx to Caddy | I've changed my mind, we're going for Traefik
where does the API deploy | We'll deploy the API on Heroku | We moved the API to AWS | Scrap that, we'll deploy to Azure
which linter | Use flake8 as the linter | Drop flake8 in favour of pylint | Actually no, I want ruff
button colour | Make the button blue | Change the button to green | Hmm, on second thought let's have it red
which ORM | We chose Prisma for the ORM | Swap Prisma for Drizzle | I take that back, we'll stay on Prisma
search engine | Search will run on Elasticsearch | Let's switch search to Meilisearch | Change of plan: we're doing Typesense
cache backend | Use Redis for the cache | The cache is now Memcached | Nah, scratch that, Valkey is the one
which CI do we use | We'll run CI on Jenkins | We're moving CI to CircleCI | Changed my mind again, CI goes on Buildkite
docs language | We'll write the docs in English | Switch the docs to German | On reflection, we'll write the docs in French
网站部署在哪 | 网站部署在 Netlify | 网站迁到 Vercel | 我改主意了，部署到 Cloudflare Pages
数据库用什么 | 数据库用 MySQL | 数据库换成 Postgres | 想了想，就选 SQLite 吧
上传的文件存哪 | 上传文件存到 S3 | 上传文件改用 MinIO | 算了，上传文件放在 OSS 上
测试框架是哪个 | 测试框架用 Jest | 换成 Vitest 吧 | 不对，我们上 Mocha
消息队列用哪个 | 消息队列选 Kafka | Kafka 太重了，改用 RabbitMQ | 改主意了，走 NATS
什么时候发布 | 发布定在周一 | 发布推迟到周三 | 计划有变，周五发布
请求超时多久 | 请求超时设为 10 秒 | 请求超时改成 30 秒 | 算了，20 秒就够了
包管理器用什么 | 包管理器用 npm | 不用 npm 了，用 yarn | 我反悔了，pnpm 吧
支付接哪家 | 支付接 Stripe | 支付切到 Adyen | 算了，支付接 PayPal
前端框架 | 前端用 React | 前端改用 Vue | 等等，前端拿 Svelte 写
告警怎么发 | 告警用邮件 | 告警改成短信 | 算了，告警走钉钉
反向代理用什么 | 反向代理选用 nginx | 从 nginx 迁移到 Caddy | 我又改主意了，就 Traefik 了
接口部署在哪 | 接口部署到 Heroku | 接口迁移到 AWS | 刚才说的不算，接口部署到 Azure
格式化工具 | 格式化用 eslint | 用 prettier 代替 eslint | 想了一下，还是上 biome
按钮什么颜色 | 按钮用蓝色 | 按钮改成绿色 | 算了，按钮做成红色
ORM 用哪个 | ORM 就用 Prisma | 把 Prisma 换成 Drizzle | 收回刚才的话，继续用 Prisma
搜索引擎 | 搜索引擎用 Elasticsearch | 搜索换到 Meilisearch | 改主意了。搜索交给 Typesense
缓存用什么 | 缓存用 Redis | 缓存现在用 Memcached | 不不，缓存定 Valkey
流水线跑在哪 | 流水线跑在 Jenkins 上 | 流水线迁到 CircleCI | 算了算了，流水线放 Buildkite
服务端口 | 服务端口是 8080 | 服务端口改为 9090 | 说错了，服务端口定成 7070
"""  # noqa: E501


@pytest.mark.parametrize("hours_apart", [0, 24])
@pytest.mark.parametrize("case", CHANGES.strip().splitlines(), ids=lambda case: case[:24])
def test_the_last_word_leads(shop, case, hours_apart):
    query, first, second, last = case.split(" | ")
    reply = ("assistant", "OK.")
    shop.record(chat("one", first, reply))
    later = NOW + timedelta(hours=hours_apart, minutes=5)
    if hours_apart:
        shop.record(chat("two", second, reply, last, reply, start=later))
    else:
        shop.record(chat("one", first, reply, second, reply, last, reply))
    assert shop.search(query)[0].text == last


@pytest.mark.parametrize(
    "errand",
    [
        "Actually, put the import at the top",
        "Scratch that, write the tests in utils.py",
        "Wait, go to line 40",
        "Sorry, I want to see the diff",
        "Never mind, let's take a break",
        "Scratch that, run it in the background",
        "Move the helper to line 12",
        "We're moving on to the next task",
        "算了，放在一边",
        "算了，先走了",
        "等等，把日志放到文件里",
        "不对，这段放在第 3 行",
    ],
)
def test_an_errand_after_a_retraction_changes_no_decision(errand):
    assert find_changes(errand) == []
