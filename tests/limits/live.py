"""A run that waits on the host, so that a test can be both its agent and the servers that it asks."""

import json
import resource
import shlex
import socket
import subprocess
from base64 import b64encode
from contextlib import suppress
from http.client import HTTPResponse
from typing import Any
from urllib.parse import urlsplit

from support.stage import PATIENCE, PROGRAM, until

from .capped import LARGE, CappedTest

# A test may hold more than the usual 1,024 connections.
MOST_FILES = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (min(MOST_FILES, 4096), MOST_FILES))


def response(connection: socket.socket) -> str:
    """Its status, and the start of its body."""
    with HTTPResponse(connection) as reply:
        reply.begin()
        return f"{reply.status} {reply.read(2000).decode()}"


def read_head(connection: socket.socket) -> bytes:
    head = b""
    while b"\r\n\r\n" not in head and (piece := connection.recv(65536)):
        head += piece
    return head


def head_of(start: str, size: int = 0, headers: int = 0) -> bytes:
    """`start` with its lines, filled up to so many bytes or headers."""
    head = start + "".join(f"X-{number}: a\r\n" for number in range(headers + 1 - start.count("\n")))
    while (room := size - len(head) - 2) > 0:
        head += "X-More:".ljust(room - 2 if room < 2000 else 1000) + "\r\n"
    return (head + "\r\n").encode()


class Lines:
    """A program that speaks JSON-RPC on its standard input and output."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, *messages: dict[str, Any] | str) -> None:
        lines = (each if isinstance(each, str) else json.dumps(each) for each in messages)
        self.input.write("".join(line + "\n" for line in lines).encode())
        self.input.flush()

    def receive(self) -> Any:
        return json.loads(self.output.readline())

    def ask(self, message: dict[str, Any] | str) -> Any:
        self.send(message)
        return self.receive()


class LiveTest(CappedTest):
    """`run_id` and `inside`, its environment, are those of the run that was last started."""

    def start(self, *options: object, **policy: Any) -> str:
        file = self.home / "inside.env"
        file.unlink(missing_ok=True)
        script = "env -0 >{0}.new; mv {0}.new {0}; exec sleep 900".format(shlex.quote(str(file)))
        options += ("--policy", self.write("live.yaml", json.dumps({"version": 1} | policy)))
        self.detach("--runtime", "host", *options, "--", "sh", "-c", script)
        until(file.exists, "the agent")
        self.inside = dict(entry.split("=", 1) for entry in file.read_text().split("\0")[:-1])
        return self.run_id

    def detach(self, *words: object) -> str:
        self.run_id = self.works(self.nodgate("run", "--detach", *words)).split()[-1]
        self.addCleanup(self.nodgate, "stop", self.run_id)
        return self.run_id

    def receipts(self, kind: str) -> list[Any]:
        lines = self.works(self.nodgate("events", self.run_id, "--json")).splitlines()
        return [receipt for receipt in map(json.loads, lines) if receipt["kind"] == kind]

    def await_approvals(self, count: int = 1) -> list[Any]:
        until(lambda: len(self.query("approvals")) >= count, f"{count} approvals")
        return list(self.query("approvals"))

    def listen(self) -> tuple[socket.socket, str]:
        server = self.enterContext(socket.create_server(("127.0.0.1", 0), backlog=1024))
        server.settimeout(PATIENCE)
        return server, f"127.0.0.1:{server.getsockname()[1]}"

    def accept(self, server: socket.socket) -> socket.socket:
        connection = self.enterContext(server.accept()[0])
        connection.settimeout(PATIENCE)
        return connection

    def dial(self, port: int = 0, sent: bytes = b"") -> socket.socket:
        """By default, the gate."""
        port = port or urlsplit(self.inside["HTTP_PROXY"]).port or 0
        connection = self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE))
        with suppress(ConnectionError):
            connection.sendall(sent)
        return connection

    def request_start(self, method: str, url: str) -> str:
        gate = urlsplit(self.inside["HTTP_PROXY"])
        login = b64encode(f"{gate.username}:{gate.password}".encode()).decode()
        host = urlsplit(url).netloc
        return f"{method} {url} HTTP/1.1\r\nHost: {host}\r\nProxy-Authorization: Basic {login}\r\n"

    def request(self, url: str, body: str = "", more: str = "") -> socket.socket:
        more += f"Content-Length: {len(body)}\r\n" if body else ""
        return self.dial(
            sent=f"{self.request_start('POST' if more else 'GET', url)}{more}\r\n{body}".encode()
        )

    def speak_to(self, *words: object, inside: bool = False) -> Lines:
        process = subprocess.Popen(
            ["nodgate" if inside else PROGRAM, *map(str, words)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.home / "project",
            env=self.inside if inside else self.environment,
            preexec_fn=LARGE.apply,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return Lines(process)
