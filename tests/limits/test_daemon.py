"""Options of runs, what the daemon keeps count of, the control socket and the REST API."""

import json
import socket
import sqlite3
import struct
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import takewhile
from typing import Any

from support.stage import PATIENCE, until

from .capped import LARGE, MIB, Cap, CappedTest, Outcome, Row, each
from .constants import limit


def frame(head: bytes, body: bytes = b"") -> bytes:
    return struct.pack(">II", len(head), len(body)) + head + body


class Client:
    """Of the control socket."""

    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(path)
        self.replies = self.socket.makefile("rb")
        self.call("hello", protocol=1, client="cli")

    def close(self) -> None:
        self.replies.close()
        self.socket.close()

    def call(self, method: str, body: bytes = b"", **params: Any) -> Outcome:
        self.socket.sendall(frame(json.dumps({"id": 1, "method": method, "params": params}).encode(), body))
        return self.reply()

    def head(self) -> Any:
        head_size, body_size = struct.unpack(">II", self.replies.read(8))
        return json.loads(self.replies.read(head_size + body_size)[:head_size])

    def reply(self) -> Outcome:
        """Events that come before it are dropped."""
        while "event" in (head := self.head()):
            pass
        error = head.get("error")
        return Outcome(error["status"], error["message"]) if error else Outcome(0, json.dumps(head["result"]))

    def ask_without_reading(self, mebibytes: int) -> None:
        """A reply repeats the id of its request."""
        sent = frame(json.dumps({"id": "i" * (MIB - 1000), "method": "key"}).encode())
        for _ in range(mebibytes):
            self.socket.sendall(sent)

    def is_dropped_for(self, sent: bytes) -> bool:
        with suppress(ConnectionError):
            self.socket.sendall(sent)
            return self.replies.read(1) == b""
        return True


class ConnectingTest(CappedTest):
    def connect(self) -> Client:
        client = Client(f"{self.home}/state/daemon.sock")
        self.addCleanup(client.close)
        return client


class DaemonTest(ConnectingTest):
    daemon_cap = Cap(768, 60)

    def start(self, **params: Any) -> Outcome:
        usual = {"command": ["true"], "cwd": f"{self.home}/project", "env": self.environment}
        return self.connect().call("run.start", b"", **usual | params)

    def test_options_of_a_run(self) -> None:
        def repositories(count: int) -> Outcome:
            for number in range(min(count, 20)):
                self.write(f"many/r{number}/file", "")
            return self.start(runtime="host", repos=[f"{self.home}/many/r{n}" for n in range(count)])

        self.go_through(
            Row("name", limit("daemon:longestName"), lambda n: self.start(name="n" * n), "200 bytes"),
            Row("task", limit("daemon:longestTask"), lambda n: self.start(task="t" * n), "120000 bytes"),
            Row(
                "ports",
                limit("runtime:mostPorts"),
                lambda n: self.start(publish=[f"0:{10_000 + port}" for port in range(n)]),
                "64 ports",
            ),
            Row("repositories", limit("daemon:mostRepositories"), repositories, "16 repositories"),
            Row(
                "an argument",
                128 * 1024 - 1,
                lambda n: self.start(command=["true", "a" * n]),
                "too long|limit",
            ),
        )
        self.refuses(self.start(skills=[f"s{n}" for n in range(33)]), "32 skills")

    def test_a_long_task_and_heredoc_reach_the_agent(self) -> None:
        script = "printf %s \"$NODGATE_TASK\" | wc -c; wc -c <<'END'\n" + "123456789\n" * 11_000 + "END"
        shown = self.works(self.nodgate("run", "--task", "t" * 120_000, "--", "sh", "-c", script))
        self.assertEqual(shown.split(), ["120000", "110000"])

    def test_unread_input(self) -> None:
        run = json.loads(
            self.works(self.start(command=["sh", "-c", "stty raw -echo; echo ready; sleep 600"]))
        )
        self.addCleanup(self.nodgate, "stop", run["id"])
        until(lambda: "ready" in self.nodgate("transcript", run["id"]).text, "the agent")
        client = self.connect()
        taken = [client.call("terminal.write", b"x" * MIB, run=run["id"]) for _ in range(100)]
        self.assertIn(sum(outcome.status == 0 for outcome in taken), (16, 17))
        self.refuses(taken[-1], "16 MiB of input")

    def test_identities(self) -> None:
        key = self.works(self.nodgate("key")).strip()
        other = self.query("identity", "create", "link1")["key"]
        self.assertNotEqual(key, other)
        self.go_through(
            Row(
                "name",
                limit("identity:longestName"),
                lambda n: self.nodgate("identity", "create", "n" * n),
                r"\b64\b",
            ),
            Row(
                "days",
                limit("identity:longestCertificateDays") // 86400,
                lambda n: self.nodgate("identity", "certify", other, "--days", n),
                "825",
            ),
        )
        most = limit("identity:longestChain")
        made = [self.nodgate("identity", "delegate", f"link{n}", f"link{n + 1}") for n in range(1, most + 1)]
        self.works(made[-2])
        self.refuses(made[-1], rf"\b{most}\b")

    def test_names_and_values(self) -> None:
        key = self.query("identity", "create", "signer")["key"]
        self.works(self.nodgate("run", "--name", "changed", "--", "touch", "new"))
        self.go_through(
            Row(
                "a signer's name",
                limit("receipts:longestSignerName"),
                lambda n: self.nodgate("signer", "add", key, "--name", "n" * n),
                r"\b100\b",
            ),
            Row(
                "a branch",
                limit("review:maxBranchBytes"),
                lambda n: self.nodgate("land", "changed", "--branch", "b" * n),
                "250",
            ),
        )

    def test_webhooks(self) -> None:
        own = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        start = f"http://127.0.0.1:{own.getsockname()[1]}/"
        self.addCleanup(
            lambda: [self.nodgate("webhook", "rm", hook["id"]) for hook in self.query("webhook", "ls")]
        )
        self.go_through(
            Row(
                "URL",
                limit("webhooks:longestUrl"),
                lambda n: self.nodgate("webhook", "add", start.ljust(n, "u")),
                "4096 bytes",
                far=25,
            )
        )
        added = [self.nodgate("webhook", "add", f"{start}{n}") for n in range(limit("webhooks:mostWebhooks"))]
        self.works(added[-2])
        self.refuses(added[-1], "16 webhooks")

    def test_frames_past_a_limit_close_only_their_connection(self) -> None:
        head, body = limit("rpc:maxHeadBytes"), limit("rpc:maxBodyBytes")
        for name, sent in {
            "head": struct.pack(">II", head + 1, 0),
            "body": struct.pack(">II", 2, body + 1),
            "both": b"\xff" * 8,
            "nesting": frame(b"[" * 10 * MIB),
            "values": frame(b"[" + b"0," * 4 * limit("base:mostJsonValues") + b"0]"),
        }.items():
            with self.subTest(name):
                self.assertTrue(self.connect().is_dropped_for(sent))
        log = (self.home / "state/daemon.log").read_text()
        for words in ("limit of 128 MiB of JSON and 512 MiB", "deeper than 64", "more than 4000000 values"):
            self.assertIn(words, log)

    def test_the_largest_head(self) -> None:
        client = self.connect()
        client.socket.sendall(frame(b'{"id":1,"method":"key"}'.ljust(limit("rpc:maxHeadBytes"))))
        self.assertIn("ed25519:", self.works(client.reply()))

    def test_sizes_that_are_only_announced_take_no_memory(self) -> None:
        for _ in range(50):
            self.connect().socket.sendall(struct.pack(">II", 2, limit("rpc:maxBodyBytes")) + b"{}")
        self.works(self.connect().call("key"))

    def test_a_client_that_reads_slowly_skips_frames(self) -> None:
        def frames_behind(mebibytes: int) -> int:
            client = self.connect()
            client.call("terminal.watch", run=run)
            client.head()
            client.ask_without_reading(mebibytes)
            for _ in range(20):
                self.works(quick.call("terminal.write", b"x", run=run))
                while quick.head().get("event") != "terminal.frame":
                    pass
            client.socket.sendall(frame(b'{"id":2,"method":"key"}'))
            quick.call("key")
            heads: Iterable[Any] = iter(client.head, None)
            return sum("event" in head for head in takewhile(lambda head: head.get("id") != 2, heads))

        run = json.loads(self.works(self.start(command=["cat"])))["id"]
        self.addCleanup(self.nodgate, "stop", run)
        quick, most = self.connect(), limit("daemon:slowClientBacklog") // MIB
        quick.call("terminal.watch", run=run)
        quick.head()
        self.assertGreaterEqual(frames_behind(most), 20)
        self.assertLessEqual(frames_behind(most + 8), 1)

    def store_receipts(self, lines: Iterable[str]) -> str:
        """For a new run, in place of its own. Nothing that pages through them checks a signature."""
        run: str = json.loads(self.works(self.start()))["id"]
        self.works(self.nodgate("wait", run))
        with closing(sqlite3.connect(self.home / "state/nodgate.db", timeout=PATIENCE)) as store, store:
            store.execute("DELETE FROM receipts WHERE run = ?", [run])
            rows = ((run, seq, line) for seq, line in enumerate(lines, 1))
            store.executemany("INSERT INTO receipts VALUES (?, ?, ?)", rows)
        return run

    def test_a_page_of_receipts(self) -> None:
        def pages(lines: list[str]) -> list[int]:
            run, sizes = self.store_receipts(lines), [0]
            while sum(sizes) < len(lines):
                page = self.connect().call("run.receipts", run=run, after=sum(sizes), limit=10**6)
                sizes.append(len(json.loads(self.works(page))["receipts"]))
                self.assertTrue(sizes[-1])
            return sizes[1:]

        self.assertEqual(pages(["{}"] * 5001), [5000, 1])
        fitting = limit("daemon:receiptPageBytes") // MIB
        self.assertEqual(pages(["{}".ljust(MIB)] * fitting + ["{}"]), [fitting, 1])

    def test_a_page_of_answers(self) -> None:
        most = limit("daemon:mostAnswers")
        self.store_receipts(f'{{"detail":{{"approval":"a{n}","scope":"once"}}}}' for n in range(most + 1))
        first = json.loads(self.works(self.connect().call("approval.history", limit=10**6)))
        rest = json.loads(self.works(self.connect().call("approval.history", before=first["next"])))
        self.assertEqual(len(first["answers"]), most)
        self.assertEqual(([answer["approval"] for answer in rest["answers"]], rest["next"]), (["a0"], None))

    def test_connections_to_the_rest_api(self) -> None:
        def dial() -> socket.socket:
            return self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE))

        def get(connection: socket.socket, path: str) -> str:
            lines = f"Host: 127.0.0.1:{port}\r\nAuthorization: Bearer {token}\r\n"
            connection.sendall(f"GET /v1/{path} HTTP/1.1\r\n{lines}\r\n".encode())
            return connection.recv(65536).decode()

        (port, token), streams = self.start_api(), 32
        for _ in range(streams):
            self.assertIn(" 200 ", get(dial(), "events"))
        others = [dial() for _ in range(limit("api:mostConnections") - streams)]
        self.assertRegex(dial().recv(65536).decode(), "(?s) 503 .*64 connections")
        self.assertIn(" 200 ", get(others.pop(), "key"))
        self.assertRegex(get(others.pop(), "events"), "(?s) 503 .*32 event streams")

    def start_api(self) -> tuple[int, str]:
        self.addCleanup(self.nodgate, "api", "stop")
        port = json.loads(self.works(self.nodgate("api", "start", "--json", cap=LARGE)))["port"]
        return port, self.works(self.nodgate("api", "token")).strip()

    def test_the_rest_api(self) -> None:
        port, token = self.start_api()

        def ask(line: str, more: str = "", body: bytes = b"") -> Outcome:
            head = f"{line} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {token}\r\n"
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                with suppress(ConnectionError):
                    connection.sendall(f"{head}Connection: close\r\n{more}\r\n".encode() + body)
                reply = b""
                with suppress(ConnectionError):
                    while piece := connection.recv(65536):
                        reply += piece
            return Outcome(0 if reply.startswith(b"HTTP/1.1 200") else 1, reply.decode())

        def check(body: bytes, size: int = 0) -> Outcome:
            return ask("POST /v1/check", f"Content-Length: {size or len(body)}\r\n", body)

        action, most = b'{"action":{"kind":"command","command":"ls"}}', limit("api:largestBody")
        self.go_through(
            Row("body", most, lambda n: check(action.ljust(n) if n <= most else b"", n), "(?s) 413 .*4 MiB"),
            Row(
                "headers",
                limit("http:maxHeaders"),
                lambda n: ask("GET /v1/grants", each("X-#: a\r\n", n - 3, "")),
                "(?s) 431 .*256",
            ),
        )
        chunks = (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 80
        self.refuses(ask("POST /v1/check", "Transfer-Encoding: chunked\r\n", chunks), "(?s) 413 .*4 MiB")
        self.refuses(ask("GET /v1/" + "a" * 70_000), "(?s) 431 .*64 KiB")
        self.works(ask("GET /v1/grants", each(f"X-#: {'a' * 1000}\r\n", 64, "")))
        self.refuses(check(b"[" * most), "deeper than 64")
        self.refuses(ask("GET /v1/runs/none/wait?seconds=601"), "600 seconds")


class LargestBuffersTest(ConnectingTest):
    # A buffer that grows past 512 MiB has twice that reserved, and its old place until it has moved.
    daemon_cap = Cap(2048, 30)

    def test_the_largest_body(self) -> None:
        client, most = self.connect(), limit("rpc:maxBodyBytes")
        head = b'{"id":1,"method":"key"}'
        client.socket.sendall(struct.pack(">II", len(head), most) + head)
        for _ in range(most // MIB):
            client.socket.sendall(bytes(MIB))
        self.assertIn("ed25519:", self.works(client.reply()))

    def test_a_client_that_never_reads_is_dropped(self) -> None:
        client = self.connect()
        client.ask_without_reading(limit("daemon:stuckClientBacklog") // MIB)
        with self.assertRaises(ConnectionError):
            client.ask_without_reading(32)
