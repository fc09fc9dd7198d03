"""The real Codex CLI, with a scripted model on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from starkeep.hosts.hook import LIMIT_VARIABLE
from starkeep.hosts.hook_events import CODEX, EVENTS, PYTHON_ARGUMENTS
from starkeep.hosts.setup_commands import hook_handler

TOOLS = Path(__file__).parents[2] / "tools" / "node_modules" / ".bin"
_CONFIG = """\
model = "mock"  # mine
model_provider = "mock"
check_for_update_on_startup = false
chatgpt_base_url = "{url}/unused/"
web_search = "disabled"
sandbox_mode = "danger-full-access"
model_auto_compact_token_limit = 50000
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
[features]
plugins = false
remote_plugin = false
apps = false
daemon_auto_start = false
daemon_updates = false
shell_snapshot = false
unbounded_connection_retries = false
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""
_MCP_SERVER = """\
[mcp_servers.starkeep]
command = {command}
args = {arguments}
env = {{ STARKEEP_HOME = {home} }}
required = true
startup_timeout_sec = 120
"""


def offline_config(port):
    return _CONFIG.format(url=f"http://127.0.0.1:{port}")


def says(text, *, fills_window=False):
    """With `fills_window`, Codex compacts before its next request, whose reply is the summary."""
    content = [{"type": "output_text", "text": text}]
    item = {"type": "message", "role": "assistant", "content": content}
    return item, 60_000 if fills_window else 1


def calls(name, call_id="call-1", namespace=None, **arguments):
    item = {"type": "function_call", "call_id": call_id, "name": name}
    item |= {"namespace": namespace} if namespace else {}
    return item | {"arguments": json.dumps(arguments)}, 1


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(json.loads(body))
        item, tokens = self.server.replies.pop(0) if self.server.replies else says("Noted.")
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        events = (
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response", "usage": usage}},
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())

    def log_message(self, *_):
        pass


class Codex:
    """A context manager. Its settings and rollouts are in `folder`."""

    def __init__(self, folder, home, *, mcp=False):
        self.folder, self.home = folder, home
        self._server = HTTPServer(("127.0.0.1", 0), _Model)
        folder.mkdir()
        config = offline_config(self._server.server_port)
        if mcp:
            config += _MCP_SERVER.format(
                command=json.dumps(sys.executable),
                arguments=json.dumps([*PYTHON_ARGUMENTS, "mcp"]),
                home=json.dumps(str(home)),
            )
        (folder / "config.toml").write_text(config, encoding="utf-8")
        self.register_hooks()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def register_hooks(self, *, without=()):
        words = [sys.executable, *PYTHON_ARGUMENTS, "hook", CODEX, "--home", str(self.home)]
        command = hook_handler(CODEX, words)["command"]
        hooks = {
            # A busy machine must not make Codex give up on a hook.
            each.event: [{"hooks": [{"type": "command", "command": command, "timeout": 60}]}]
            for each in EVENTS[CODEX]
            if each.event not in without
        }
        (self.folder / "hooks.json").write_text(json.dumps({"hooks": hooks}), encoding="utf-8")

    def run(self, project, prompt, *replies, resume=False):
        """Run one turn. Return what the model was sent in each request, as its `input` list."""
        self._server.requests, self._server.replies = [], list(replies)
        kept = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "COMSPEC", "PATHEXT")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        flags = ["--strict-config", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
        command = [shutil.which("codex", path=TOOLS), "exec", *flags]
        done = subprocess.run(
            [*command, *(("resume", "--last") if resume else ()), prompt],
            cwd=project,
            env=environment | {"CODEX_HOME": str(self.folder), LIMIT_VARIABLE: "50"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.shown = done.stderr
        assert done.returncode == 0, done.stderr
        return [request["input"] for request in self._server.requests]

    def rollouts(self):
        return sorted(self.folder.glob("sessions/**/*.jsonl"))


def injected(sent):
    """What the hooks added to one request."""
    blocks = [
        block for item in sent if item.get("role") == "developer" for block in item["content"]
    ]
    return "\n".join(block["text"] for block in blocks if "<starkeep-" in block["text"])
