"""An OpenAI-compatible embedding endpoint on loopback, with a toy model behind it."""

import json
import re
import threading
import zlib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from starkeep.embeddings.calibration import PROBES

# Made-up words, so that only the model knows what they mean.
MEANINGS = {"zorbax": "refunds", "quillet": "port", "frindle": "avatars", "wuzzle": "hideout"}


@cache
def _direction(word, seed, dimensions):
    return np.random.default_rng([zlib.crc32(word.encode()), seed]).normal(size=dimensions)


def toy_model(dimensions=768, seed=0):
    """The sum of a random direction for each word."""

    def embed(text):
        words = [MEANINGS.get(word, word) for word in re.findall(r"[a-z]+|\S", text.lower())]
        if text in PROBES[1:]:
            # It must know that a request and its note belong together, as a real model does.
            words = [text, text[::-1], f"pair {(PROBES.index(text) - 1) // 4}"]
        return sum(_direction(word, seed, dimensions) for word in words).round(2).tolist()

    return embed


class Endpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.model, self.requests, self.keys = toy_model(), [], set()
        self.meddle = lambda texts: None
        """Runs in each call. It may return a status and a body, to answer with instead."""
        self.closing = threading.Event()

    def handle_error(self, request, address):
        """A client that gave up has closed its end."""

    @property
    def sent(self):
        """The texts, without Starkeep's own fixed ones."""
        return [t for request in self.requests for t in request["input"] if t not in PROBES]

    def fail(self, status=500, body=b"{}"):
        self.meddle = lambda texts: (status, body)

    def hang(self):
        self.meddle = lambda texts: self.closing.wait() and None

    def recover(self):
        self.meddle = lambda texts: None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.add(self.headers["Authorization"])
        answer = server.meddle(request["input"]) if self.path == "/v1/embeddings" else (404, b"")
        if answer is None:
            data = [
                {"index": i, "embedding": server.model(t)} for i, t in enumerate(request["input"])
            ]
            # The index, and not the order, says which is which.
            answer = 200, json.dumps({"data": data[::-1]}).encode()
        self.send_response(answer[0])
        self.send_header("Content-Length", str(len(answer[1])))
        self.end_headers()
        self.wfile.write(answer[1])

    def log_message(self, *_):
        pass
