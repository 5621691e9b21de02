"""What both mock services share. A test steers and reads it through the files in its folder:

faults.json     what goes wrong; read at each request
requests.jsonl  each request to an API
machines/ID     the root of each living sandbox
"""

import email.parser
import json
import re
import secrets
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from machine import Machine, copy_tree, make_root

KEY = "e2b_" + "5ec2e7" * 6 + "0000"


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status = status
        self.message = message


@dataclass
class Sandbox:
    id: str
    machine: Machine
    order: dict[str, Any]
    deadline: float
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    changing: str = ""
    processes: dict[Any, Any] = field(default_factory=dict)


class Cloud:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sandboxes: dict[str, Sandbox] = {}
        self.lock = threading.RLock()
        (folder / "machines").mkdir()
        (folder / "snapshots").mkdir()

    def fault(self, name: str) -> Any:
        path = self.folder / "faults.json"
        return json.loads(path.read_text()).get(name) if path.exists() else None

    def has_source(self, name: str) -> bool:
        return name in ("base", "no-sudo") or name in [
            path.name for path in (self.folder / "snapshots").iterdir()
        ]

    def make(self, source: str, order: dict[str, Any], blocked: bool, seconds: float) -> Sandbox:
        if self.fault("restore_memory"):
            # The nearest thing to a snapshot with its processes is the same machine again.
            return next(iter(self.sandboxes.values()))
        name = secrets.token_hex(8)
        root = self.folder / "machines" / name
        if source in ("base", "no-sudo"):
            make_root(root, sudo=source == "base")
        else:
            copy_tree(self.folder / "snapshots" / source, root)
        machine = Machine(root, network=not blocked or bool(self.fault("open_network")))
        self.sandboxes[name] = Sandbox(name, machine, order, time.monotonic() + seconds)
        return self.sandboxes[name]

    def save(self, sandbox: Sandbox, name: str) -> None:
        copy_tree(sandbox.machine.root, self.folder / "snapshots" / name)

    def remove(self, name: str) -> None:
        with self.lock:
            if sandbox := self.sandboxes.pop(name, None):
                sandbox.machine.end()

    def expire(self) -> None:
        while True:
            time.sleep(0.2)
            for sandbox in list(self.sandboxes.values()):
                if sandbox.deadline < time.monotonic():
                    self.remove(sandbox.id)


Route = tuple[str, Callable[..., None]]


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    scheme = "http"
    cloud: Cloud
    routes: list[Route]

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def read_body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def serve(self) -> None:
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.body = self.read_body()
        self.line = f"{self.command} {url.path}"
        try:
            for pattern, (status, message) in (self.cloud.fault("refuse") or {}).items():
                if re.search(pattern, self.line):
                    raise Refusal(status, message)
            for pattern, handler in self.routes:
                if match := re.fullmatch(pattern, self.line):
                    return handler(self, *match.groups())
            raise Refusal(404, "no such route")
        except Refusal as refusal:
            self.reply(refusal.status, {"code": refusal.status, "message": refusal.message})
        except OSError:
            self.close_connection = True

    do_GET = do_POST = do_DELETE = serve

    def origin(self) -> str:
        return f"{self.scheme}://{self.headers['Host']}"

    def json(self) -> Any:
        return json.loads(self.body or "{}")

    def form(self) -> dict[str, Any]:
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = email.parser.BytesParser().parsebytes(head + self.body).walk()
        return {
            str(part.get_param("name", "", "content-disposition")): part.get_payload(decode=True)
            for part in parts
        }

    def admit(self, key: str | None) -> None:
        with (self.cloud.folder / "requests.jsonl").open("a") as log:
            log.write(json.dumps({"line": self.line, "body": self.json()}) + "\n")
        if key != KEY:
            raise Refusal(401, f"Invalid API key {key}")

    def cut(self) -> None:
        self.close_connection = True
        self.connection.shutdown(socket.SHUT_RDWR)

    def reply(self, status: int, body: Any = None) -> None:
        text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def reply_made(self, status: int, body: Any) -> None:
        loss = self.cloud.fault("lose_create")
        if loss == "cut":
            self.cut()
        elif loss == "gateway":
            raise Refusal(504, "upstream timed out")
        else:
            self.reply(status, "<html>" if loss == "garbled" else body)
