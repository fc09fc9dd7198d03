"""The real DSH in a throwaway home, talking to a mock model on loopback.

In a prompt, `CALL <tool> <json>` makes the model call that tool.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
import uuid
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from deepseek_harness import DeepSeekHarness
from deepseek_harness_runtime import bundled_runtime_path

ROOT = Path(__file__).parents[2]
PROBE = Path(__file__).with_name("probe")
PATIENCE_S = 60
_CALL = re.compile(r"CALL (\S+) (\{.*\})", re.DOTALL)


def eventually(check, what="the condition"):
    """Wait until `check()` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := check()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return found


def texts_of(content):
    """Every text in a list of blocks, those inside tool results included."""
    if isinstance(content, str):
        return [content]
    return [t for b in content for t in texts_of(b.get("text", b.get("content", [])))]


def seen(request):
    """All the text of a request's messages."""
    return "\n".join(t for message in request["messages"] for t in texts_of(message["content"]))


class Refusal(Exception):  # noqa: N818
    """Raised by a `reply` to answer with HTTP 400 and this message."""


class MockModel(ThreadingHTTPServer):
    """Speaks Anthropic's Messages API, as DSH's own provider does, and keeps every request.

    Set `reply` to a function of the request that gives a text, `(tool, arguments)` or None.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.reply = lambda request: None
        self.input_tokens = 10
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def answer(self, request):
        if (reply := self.reply(request)) is not None:
            return reply
        last = [block.get("text", "") for block in request["messages"][-1]["content"]]
        call = next(filter(None, map(_CALL.fullmatch, last)), None)
        return (call[1], json.loads(call[2])) if call and request.get("tools") else "ok"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        try:
            status, kind = 200, "text/event-stream"
            events = _events(self.server.answer(request), self.server.input_tokens)
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        except Refusal as refusal:
            status, kind = 400, "application/json"
            body = json.dumps({"error": {"type": "invalid_request_error", "message": str(refusal)}})
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def _events(reply, input_tokens):
    if isinstance(reply, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    else:
        block = {"type": "tool_use", "id": uuid.uuid4().hex, "name": reply[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}
    usage = {"input_tokens": input_tokens, "output_tokens": 1}
    reason = "end_turn" if isinstance(reply, str) else "tool_use"
    return [
        {"type": "message_start", "message": {"role": "assistant", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


class Dsh:
    """One DSH home under `root`. Starkeep's home is `root / "home"`, as in the `keep` fixture."""

    def __init__(self, root, model, profile="sdk"):
        self.root, self.model, self.profile = root, model, profile
        self.home = root / "dsh"
        self.folder = self.home / "profiles" / profile
        (root / "user").mkdir(exist_ok=True)
        self.env = {
            "HOME": str(root / "user"),
            "USERPROFILE": str(root / "user"),
            "STARKEEP_HOME": str(root / "home"),
            "DSH_HOME": str(self.home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": model.url,
            "DEEPSEEK_API_KEY": "mock",
            "NO_PROXY": "127.0.0.1",
            "PROBE_PORT_FILE": str(root / "probe-port"),
        }
        self.sdk = None
        self.chats = []
        self._cwd = root

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def cli(self, *arguments, **options):
        """Run `dsh` to its end."""
        return subprocess.run(
            [str(bundled_runtime_path()), *arguments],
            env=os.environ | self.env,
            capture_output=True,
            encoding="utf-8",
            **{"check": True, "cwd": self.root, "stdin": subprocess.DEVNULL} | options,
        )

    def link(self, package=ROOT):
        """What `dsh plugin add FOLDER` does, without pnpm."""
        if not (self.folder / "package.json").exists():
            self.cli("--profile", self.profile, "--dump-config")
        name = _name_of(package)
        (self.folder / "node_modules").mkdir(exist_ok=True)
        (self.folder / "node_modules" / name).symlink_to(package, target_is_directory=True)
        manifest = self._manifest()
        manifest["dependencies"][name] = f"link:{package}"
        manifest["dsh"]["profile"]["bundles"].append(name)
        self._write("package.json", manifest)

    def unlink(self, package=ROOT):
        name, manifest = _name_of(package), self._manifest()
        (self.folder / "node_modules" / name).unlink()
        del manifest["dependencies"][name]
        manifest["dsh"]["profile"]["bundles"].remove(name)
        self._write("package.json", manifest)

    def configure(self, *rows, **config):
        """Set the plugin's config, and any other rows of the profile's patch. JSON is YAML."""
        self._write("cordis.patch.yml", [{"id": "starkeep", "config": config}, *rows])

    def _manifest(self):
        return json.loads((self.folder / "package.json").read_text("utf-8"))

    def _write(self, name, value):
        (self.folder / name).write_text(json.dumps(value), "utf-8")

    def start(self, cwd=None):
        self._cwd = cwd or self._cwd
        (self.root / "probe-port").unlink(missing_ok=True)
        self.sdk = DeepSeekHarness(
            cwd=str(self._cwd),
            env=self.env,
            profile=self.profile,
            initialize_timeout_seconds=PATIENCE_S,
            request_timeout_seconds=PATIENCE_S,
            shutdown_timeout_seconds=20,
        )
        self.sdk.start()
        return self

    def stop(self):
        if self.sdk:
            process = self.sdk.client._proc
            self.sdk.close()
            # The SDK leaves these open.
            for pipe in (process.stdout, process.stderr) if process else ():
                pipe.close()
        self.sdk = None

    def restart(self, *chats):
        """The chats are resumed from disk, which is where a bad event shows."""
        self.stop()
        self.start()
        for chat in chats:
            self.sdk.resume_session(chat.id)

    def chat(self, cwd=None):
        """A new conversation. Another folder than DSH's own needs the probe."""
        chat = Chat(self, f"session-{uuid.uuid4().hex}")
        if cwd:
            self.probe("create", session=chat.id, cwd=str(cwd))
        return chat

    def probe(self, action, **arguments):
        """Have the plugin in `probe/` do what DSH's SDK has no call for."""
        file = self.root / "probe-port"
        port = int(eventually(lambda: file.exists() and file.read_text(), "the probe"))
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
            connection.request("POST", f"/{action}", json.dumps(arguments))
            answer = json.load(connection.getresponse())
        assert "error" not in answer, answer["error"]
        return answer.get("value")


class Chat:
    def __init__(self, dsh, session_id):
        self.dsh, self.id = dsh, session_id
        dsh.chats.append(self)

    def run(self, text):
        """One turn. Returns how it ended."""
        # The SDK knows only the sessions that it opened itself.
        has_probe = (self.dsh.folder / "node_modules" / _name_of(PROBE)).exists()
        if has_probe and (reason := self.probe("say", text=text)):
            return reason
        return self.dsh.sdk.start_session(self.id).run(text).finish_reason

    def say(self, text):
        """One turn that must complete. Returns the model's last request."""
        assert self.run(text) == "completed"
        return next(r for r in reversed(self.dsh.model.requests) if r.get("tools"))

    def call(self, tool, **arguments):
        """Have the model call a tool. Returns the text that it then receives."""
        request = self.say(f"CALL {tool} {json.dumps(arguments, ensure_ascii=False)}")
        blocks = [block for message in request["messages"] for block in message["content"]]
        return "".join(texts_of([b for b in blocks if b["type"] == "tool_result"][-1:]))

    def probe(self, action, **arguments):
        return self.dsh.probe(action, session=self.id, **arguments)

    def command(self, line):
        return self.probe("command", line=line)["text"]

    def fork(self, turns=None):
        """At its end, or after that many turns."""
        return Chat(self.dsh, self.probe("fork", turns=turns))

    def shown(self):
        """What commands have shown to the person."""
        return [event["data"].get("text") for event in self.probe("events", type="command/done")]


def _name_of(package):
    return json.loads((package / "package.json").read_text("utf-8"))["name"]
