"""A client of the real server."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

PATIENCE_S = 120


class Client:
    def __init__(self, url, token_file):
        self.port = int(url.rpartition(":")[2])
        self.tokens = json.loads(Path(token_file).read_text())

    @contextmanager
    def sent(self, method, path, body=None, headers=None):
        """With the token of the path's channel, unless the headers say otherwise."""
        token = self.tokens.get([*path.split("/"), ""][2], "")
        usual = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            connection.request(method, path, content, usual | (headers or {}))
            yield connection

    @contextmanager
    def open(self, *request, **options):
        with self.sent(*request, **options) as connection, connection.getresponse() as response:
            yield response

    def outcome(self, *request, **options):
        """The status, and the error's code if there is one."""
        with self.open(*request, **options) as response:
            failed = response.status != 200
            return response.status, json.load(response)["error"]["code"] if failed else ""

    def post(self, route, **body):
        with self.open("POST", f"/v1/{route}", body) as response:
            answer = json.load(response)
        assert response.status == 200, (route, answer)
        return answer


def next_event(stream):
    lines = iter(lambda: stream.readline().decode().rstrip("\n"), "")
    event = dict(line.split(": ", 1) for line in lines)
    return event | {"data": json.loads(event["data"])}
