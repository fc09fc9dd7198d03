"""The four interfaces. Each makes a call as its users do, and gives the answer as text."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.interfaces.stores import Site

Client = Callable[[object, str], object]
"""Takes the interface's part of a `Call`, and the session's name."""

_WHOLE_STORE_ROUTES = ("workspaces/list", "problems", "erase/text", "tidy", "reindex")


def _started(site: Site, *arguments: str) -> subprocess.Popen:
    environment = os.environ | {"STARKEEP_HOME": str(site.home)}
    environment |= dict.fromkeys(("HOME", "USERPROFILE"), str(site.folder))
    # An installed package has its bytecode, and this machine's own agents play no part.
    for name in list(environment):
        if name.startswith(("PYTHONDONTWRITEBYTECODE", "CLAUDE_", "CODEX_", "DSH_", "XDG_")):
            del environment[name]
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=site.project,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def run(site: Site, *arguments: str) -> str:
    with _started(site, *arguments) as process:
        output, _ = process.communicate()
    assert not process.returncode, output[-2000:]
    return output.decode()


@contextmanager
def python(site: Site) -> Iterator[Client]:
    yield lambda call, _: call()


@contextmanager
def cli(site: Site) -> Iterator[Client]:
    yield lambda arguments, _: run(site, "-m", "starkeep", *arguments)


@contextmanager
def http(site: Site) -> Iterator[Client]:
    def post(call: tuple[str, dict], _: str) -> str:
        route, body = call
        if not route.endswith(_WHOLE_STORE_ROUTES):
            body = {"workspace": str(site.project)} | body
        token = tokens[route.partition("/")[0]]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        connection.request("POST", f"/v1/{route}", json.dumps(body).encode(), headers)
        response = connection.getresponse()
        answer = response.read().decode()
        assert response.status == 200, answer
        return answer

    with _started(site, "-m", "starkeep", "serve", "--port", "0", "--until-stdin-closes") as server:
        ready = json.loads(server.stdout.readline())
        tokens = json.loads(Path(ready["token_file"]).read_bytes())
        with closing(HTTPConnection(urlsplit(ready["url"]).netloc)) as connection:
            yield post
        server.communicate()


@contextmanager
def mcp(site: Site) -> Iterator[Client]:
    """Bare JSON-RPC, so that no client's time counts. It names its session as Codex does."""

    def send(**message: object) -> None:
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()

    def ask(method: str, **params: object) -> dict:
        send(id=next(numbers), method=method, params=params)
        return json.loads(server.stdout.readline())["result"]

    def call_tool(call: tuple[str, dict], session: str) -> str:
        tool, arguments = call
        meta = {"sessionId": session, "threadId": session}
        result = ask("tools/call", name=f"starkeep_{tool}", arguments=arguments, _meta=meta)
        assert not result["isError"], result
        return result["content"][0]["text"]

    with _started(site, "-m", "starkeep", "mcp") as server:
        numbers, client = count(), {"name": "benchmark", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        assert ask("tools/list")["tools"]
        yield call_tool
        server.communicate()


CLIENTS = {"python": python, "http": http, "mcp": mcp, "cli": cli}
