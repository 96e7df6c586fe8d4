"""A web server on loopback whose answers a test writes.

with Site({"/a": "<p>A page", "/api": lambda asked: Reply.json({"q": asked.query["q"]})}) as site:
    fetch(site.url("/a"))
    assert site.paths == ["/robots.txt", "/a"]
"""

import json
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote


@dataclass(frozen=True)
class Asked:
    method: str
    target: str
    """The path and the query, as they were sent."""
    headers: Message
    body: bytes
    time: float

    @property
    def path(self):
        return unquote(self.target.partition("?")[0])

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    def json(self):
        return json.loads(self.body)


@dataclass(frozen=True)
class Reply:
    body: bytes | str | Iterable[bytes] = b""
    """An iterable is sent piece by piece, and may be endless."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"

    @classmethod
    def json(cls, value, status=200, headers=None):
        return cls(json.dumps(value), status, headers or {}, "application/json")

    @classmethod
    def redirect(cls, location, status=302):
        return cls(status=status, headers={"Location": location})


def in_turn(*replies):
    """A route that gives these replies one after another, and then keeps to the last."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class Site:
    """`routes` maps a path, or a prefix ending in `*`, to a Reply, a body, or a function from Asked to either."""

    def __init__(self, routes=None, *, host="127.0.0.1", delay=0.0):
        self.routes = {} if routes is None else routes
        self.delay = delay
        self.asked = []
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.host, self.port = self._server.server_address
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path=""):
        return f"http://{self.host}:{self.port}{path}"

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    def reply_to(self, asked):
        self.asked.append(asked)
        time.sleep(self.delay)
        route = self.routes.get(asked.path)
        if route is None:
            prefixes = [key for key in self.routes if key.endswith("*") and asked.path.startswith(key[:-1])]
            route = self.routes[max(prefixes, key=len)] if prefixes else Reply("Not found", 404)
        reply = route(asked) if callable(route) else route
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        # The base class looks up the host's name, which would ask a name server.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(ConnectionError):  # the client may hang up on a body that it finds too long
            super().handle()

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.site.reply_to(Asked(self.command, self.path, self.headers, sent, time.monotonic()))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
