import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from starkeep.cli import main
from starkeep.hosts import distilling, health
from tests.hosts.hook_support import run_hook
from tests.support import chat, texts

KEY = "made-up-key-for-the-mock"
FACT = "Invoice totals use half-up rounding"
MEMORY = {"text": FACT, "kind": "fact", "keywords": ["舍入"], "quote": "rounded half-up"}


def completion(text):
    return json.dumps({"choices": [{"message": {"content": text}}]}).encode()


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append((self.path, self.headers["Authorization"], body))
        mock.may_answer.wait(60)
        if body["model"] == "reasoning" and "max_tokens" in body:
            self.send_error(400, "Use 'max_completion_tokens' instead.")
            return
        with suppress(OSError):
            self.send_response(mock.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            while not mock.has_finished.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(mock.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(shop, monkeypatch):
    shop.settings.set_policy(distil=True)
    shop.record(chat("-s", "Our invoices are rounded half-up", ("assistant", "Understood.")))
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.status = [], 200
        server.body = completion(json.dumps({"memories": [MEMORY]}))
        server.may_answer, server.has_finished = threading.Event(), threading.Event()
        server.may_answer.set()
        server.has_finished.set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(distilling.URL, f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv(distilling.MODEL, "small")
        monkeypatch.setenv(distilling.KEY, KEY)
        yield server
        server.may_answer.set()
        server.has_finished.set()
        server.shutdown()


def wait_for_distilling(keep):
    deadline = time.monotonic() + 90
    while distilling.HEALTH_NAME not in health.read(keep.home) and time.monotonic() < deadline:
        time.sleep(0.05)


def by_hand(shop):
    return main(["distil", "--session=-s", "--workspace", shop.path])


def test_a_turn_is_sent_once_and_its_memory_saved(shop, mock, capsys):
    assert (by_hand(shop), by_hand(shop)) == (0, 0)
    [(path, authorization, body)] = mock.requests
    assert (path, authorization, body["model"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
        "small",
    )
    assert "rounded half-up" in body["messages"][1]["content"]
    assert texts(shop.memories()) == [FACT]
    assert "1 of 50 calls used today" in capsys.readouterr().out


def test_a_model_that_refuses_the_older_limit_is_given_the_newer(shop, mock, monkeypatch):
    monkeypatch.setenv(distilling.MODEL, "reasoning")
    assert by_hand(shop) == 0
    assert mock.requests[-1][2]["max_completion_tokens"] == 1000
    assert (texts(shop.memories()), shop.distil_usage().calls) == ([FACT], 1)


def test_the_stop_hook_starts_distilling(keep, shop, mock):
    common = {"session_id": "s", "cwd": shop.path}
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "Totals get rounded half-up here"}
    run_hook(common | prompt)
    run_hook(common | {"hook_event_name": "Stop", "last_assistant_message": "Understood."})
    wait_for_distilling(keep)
    assert FACT in texts(shop.memories())


def test_the_caller_is_gone_before_the_model_answers(keep, shop, mock):
    mock.may_answer.clear()
    script = "import sys, starkeep.hosts.distilling as d; d.start_in_background(*sys.argv[1:])"
    # Reading its pipes to their end shows that the process left behind holds none of them.
    caller = subprocess.run(
        [sys.executable, "-c", script, keep.home, shop.path, "-s"], capture_output=True, check=True
    )
    assert (caller.stdout, caller.stderr, shop.memories()) == (b"", b"", [])
    mock.may_answer.set()
    wait_for_distilling(keep)
    assert texts(shop.memories()) == [FACT]


def test_without_an_endpoint_no_process_starts(keep, shop, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(keep.home / "missing"))
    distilling.start_in_background(keep.home, shop.path, "s")
    assert health.read(keep.home) == {}


@pytest.mark.parametrize(
    ("status", "body", "problem"),
    [
        (401, f"Wrong key {KEY}".encode(), "HTTP 401"),
        (307, b"", "HTTP 307"),
        (200, f"<html>{KEY}".encode(), "no chat completion"),
        (200, completion(None), "no chat completion"),
        (200, completion("Nothing."), "did not answer in the JSON"),
        (200, b" " * 2_000_000, "too long"),
        (200, None, "no answer in 1 s"),
    ],
    ids=["refused", "redirect", "page", "empty", "prose", "huge", "trickle"],
)
def test_a_failure_is_counted_and_noted_without_the_key(
    keep, shop, mock, capsys, monkeypatch, status, body, problem
):
    mock.status, mock.body = status, body or b""
    if body is None:
        mock.has_finished.clear()
        monkeypatch.setenv(distilling.TIMEOUT, "1")
    assert by_hand(shop) == 1
    [failure] = health.read(keep.home)["distil"].failures
    assert problem in failure.problem
    assert len(mock.requests) <= shop.distil_usage().failed == 1
    assert KEY not in "".join(capsys.readouterr())
    assert not any(KEY.encode() in f.read_bytes() for f in (keep.home / "health").iterdir())


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", "localhost"), ("MODEL", ""), ("KEY", f"{KEY}\nx"), ("TIMEOUT_S", "soon")],
)
def test_a_bad_setting_is_named_and_costs_no_call(shop, mock, capsys, monkeypatch, name, value):
    monkeypatch.setenv(f"STARKEEP_DISTIL_{name}", value)
    assert by_hand(shop) == 1
    error = capsys.readouterr().err
    assert f"STARKEEP_DISTIL_{name}" in error
    assert KEY not in error
    assert shop.distil_usage().calls == 0


def test_a_sealed_workspace_sends_nothing(shop, mock):
    shop.seal()
    assert (by_hand(shop), mock.requests) == (0, [])
