"""Tools that developers choose between.

"Switch to NATS" shares no word with "use RabbitMQ", yet anyone in the field knows that it replaces
it. Each line gives what a family is called, then its members.
"""

from functools import cache

from starkeep.text.terms import stem, term_set, word_id

_FAMILIES = """
queue message broker mq bus 消息 队列 中间件: rabbitmq nats kafka redis sqs
    pulsar rocketmq activemq nsq
database db storage store 数据库 存储: postgres postgresql mysql mariadb sqlite mongodb mongo duckdb
    dynamodb clickhouse cassandra tidb oceanbase cockroachdb mssql
cache 缓存: redis memcached valkey dragonfly
search engine 搜索 引擎: elasticsearch opensearch meilisearch typesense solr algolia
package manager 包管理器 依赖: npm pnpm yarn bun
package manager environment 包管理器 依赖: pip poetry uv pipenv pdm conda
bundler build tool 打包 构建 工具: webpack vite rollup esbuild parcel turbopack rspack
build tool system 构建 工具: maven gradle bazel cmake meson
test framework runner 测试 框架: jest vitest mocha jasmine
test framework runner 测试 框架: pytest unittest
browser e2e test 端到端 测试: playwright cypress selenium puppeteer
frontend ui framework 前端 框架: react vue svelte angular solidjs preact
backend web framework 后端 框架: django flask fastapi litestar
backend web framework 后端 框架: expressjs fastify koa nestjs hono
orm: prisma drizzle typeorm sequelize sqlalchemy peewee mybatis hibernate
linter formatter 格式化: eslint biome oxlint prettier
linter formatter 格式化: ruff flake8 pylint
proxy server gateway 反向 代理 网关: nginx caddy traefik haproxy envoy
ci pipeline 流水线: jenkins circleci travis buildkite
cloud hosting 部署 托管: aws gcp azure aliyun vercel netlify heroku cloudflare
object storage bucket 对象 存储: s3 minio gcs oss r2
api protocol 接口 协议: grpc graphql trpc thrift
payment provider 支付: stripe paypal adyen braintree
editor ide 编辑器: vim neovim emacs helix vscode zed intellij pycharm
scheduler 调度: airflow dagster prefect
indent indentation 缩进: tabs spaces
"""


@cache
def _table() -> list[tuple[str, dict[int, str]]]:
    lines = _FAMILIES.strip().replace("\n    ", " ").splitlines()
    return [
        (names, {word_id(stem(member)): member for member in members.split()})
        for names, _, members in (line.partition(":") for line in lines)
    ]


@cache
def _members() -> frozenset[int]:
    return frozenset(member for _, members in _table() for member in members)


def families_in(text: str) -> dict[int, set[int]]:
    """For each family that the text names members of, their term ids."""
    terms = _members().intersection(term_set(text))
    return {
        family: named
        for family, (_, members) in enumerate(_table() if terms else ())
        if (named := members.keys() & terms)
    }


def families_meant(text: str) -> dict[int, set[int]]:
    """Of a tool's families, those that the text calls by name, if any: Redis "for the cache"."""
    families = families_in(text)
    terms = term_set(text) if len(families) > 1 else set()
    called = {family for family in families if not terms.isdisjoint(family_names(family))}
    placed = set().union(*(families[family] for family in called))
    return {f: members for f, members in families.items() if f in called or members - placed}


@cache
def family_names(family: int) -> set[int]:
    return term_set(_table()[family][0])


def relatives(text: str) -> list[str]:
    """Every member of the families that the text names."""
    return [member for family in families_in(text) for member in _table()[family][1].values()]
