"""A real run's gate. agent.py asks from inside the sandbox, and a server on the loopback answers."""

import hashlib
import json
import struct
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from support.stage import until

from .actions import gzip_bomb
from .capped import MIB, Cap, CappedTest, Row


class Upstream(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def begin(self, status: int, **headers: str) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.close_connection = True

    def do_POST(self) -> None:
        size = int(self.headers["Content-Length"])
        count = sum(len(self.rfile.read(min(MIB, size - at))) for at in range(0, size, MIB))
        self.begin(200, Connection="close")
        self.wfile.write(f"got {count}".encode())

    def do_GET(self) -> None:
        with suppress(ConnectionError):
            if self.path == "/socket":
                self.count_a_message()
            elif self.path == "/bomb":
                self.begin(200, Content_Type="text/plain", Content_Encoding="gzip")
                self.wfile.write(gzip_bomb(10_000))
            else:
                self.begin(200, Content_Type=self.path[1:])
                self.wfile.write(b"data: ")
                while True:
                    self.wfile.write(b"more words " * 10_000)

    def count_a_message(self) -> None:
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = b64encode(hashlib.sha1(key.encode()).digest()).decode()
        self.begin(101, Upgrade="websocket", Connection="Upgrade", Sec_WebSocket_Accept=accept)
        if self.rfile.read(2) == b"\x81\xff":
            [size] = struct.unpack(">Q4x", self.rfile.read(12))
            reply = f"got {len(self.rfile.read(size))}".encode()
            self.wfile.write(bytes([0x81, len(reply)]) + reply)

    def log_message(self, *_: Any) -> None:
        pass


class GateTest(CappedTest):
    daemon_cap = Cap(1024, 30)
    upstream: ThreadingHTTPServer

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.upstream = cls.enterClassContext(ThreadingHTTPServer(("127.0.0.1", 0), Upstream))
        threading.Thread(target=cls.upstream.serve_forever, args=(0.02,), daemon=True).start()
        cls.addClassCleanup(cls.upstream.shutdown)

    def arguments(self, *words: object, **sections: Any) -> list[object]:
        network = {"default": "allow", "resolve": {"up.test:80": f"127.0.0.1:{self.upstream.server_port}"}}
        policy = self.write("policy.yaml", json.dumps({"network": network} | sections))
        agent = Path(__file__).with_name("agent.py").read_text()
        return ["--policy", policy, "--", "python3", "-c", agent, *words]

    def agent(self, *words: object, **sections: Any) -> str:
        shown = self.works(self.nodgate("run", "--unattended", *self.arguments(*words, **sections)))
        events = self.works(self.nodgate("events", self.query("ls")[-1]["id"]))
        self.assertNotRegex(events, "restart|bad_alloc")
        return shown

    def test_a_push_that_is_too_large_to_scan(self) -> None:
        self.assertRegex(
            self.agent("post", 512 * MIB, inspect={"secrets": "off"}), f"(?s) 200 .*got {512 * MIB}"
        )
        self.assertRegex(self.agent("post", 64 * MIB), f"(?s) 200 .*got {64 * MIB}")
        self.assertRegex(self.agent("post", 64 * MIB + 1), "(?s) 403 .*64 MiB")

    def test_the_largest_body_is_announced(self) -> None:
        for size, words in [(512 * MIB, " 100 "), (512 * MIB + 1, "(?s) 413 .*512 MiB"), (2**62, " 413 ")]:
            with self.subTest(size):
                self.assertRegex(self.agent("announce", size), words)

    def test_a_body_that_never_ends(self) -> None:
        self.assertRegex(self.agent("endless"), "(?s) 413 .*limit.body")

    def test_websocket_messages(self) -> None:
        off = {"secrets": "off"}
        self.assertIn(f"got {64 * MIB}", self.agent("message", 64 * MIB, 64 * MIB, inspect=off))
        for size in (64 * MIB + 1, 2**62):
            with self.subTest(size):
                self.assertIn("limit.message", self.agent("message", size, 0))

    def test_replies_that_never_end(self) -> None:
        held = {"injection": "deny"}
        for path in ("/text/plain", "/bomb"):
            with self.subTest(path):
                self.assertRegex(self.agent("get", path, inspect=held), "(?s) 403 .*(64 MiB|unscannable)")
        self.agent("get", "/text/event-stream")
        self.assertIn("limit.reply", self.works(self.nodgate("events", self.query("ls")[-1]["id"], "--json")))

    def test_approvals_that_wait_and_a_note(self) -> None:
        arguments = self.arguments("hosts", 150, network={"default": "ask"})
        run = self.works(self.nodgate("run", "--detach", *arguments)).strip()
        self.addCleanup(self.nodgate, "stop", run)
        until(lambda: self.nodgate("transcript", run).text.count("Too many") == 50, "50 denials")
        waiting = self.query("approvals")
        self.assertEqual(len(waiting), 100)
        self.go_through(
            Row(
                "note",
                4000,
                lambda n: self.nodgate("deny", waiting.pop()["id"], "--note", "n" * n),
                "4000 bytes",
                far=25,
            )
        )
