"""What a provider takes in. Scripts stand in for ssh and kubectl, and a loopback server for E2B."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from support.stage import PATIENCE, PROGRAM

from .capped import LARGE, Cap, CappedTest, Outcome, Row
from .constants import limit


class PaddedList(BaseHTTPRequestHandler):
    """Answers with an empty list of as many bytes as the path starts with."""

    def do_GET(self) -> None:
        size = int(self.path.split("/")[1])
        self.send_response(200)
        self.send_header("Content-Length", str(size))
        self.end_headers()
        self.wfile.write(b"[]".rjust(size))

    def log_message(self, *_: object) -> None:
        pass


class ProvidersTest(CappedTest):
    def setUp(self) -> None:
        self.environment["PATH"] = f"{self.home}/bin:/usr/bin:/bin"

    def script(self, name: str, text: str) -> None:
        self.write(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)

    def provider(self, *words: str, size: int = 0, cap: Cap = LARGE, **variables: str) -> Outcome:
        """It gets `size` zeros as its input."""
        with self.write("input", "", size).open() as zeros:
            done = subprocess.run(
                [Path(PROGRAM).with_name("nodgate-provider"), *words],
                stdin=zeros,
                capture_output=True,
                text=True,
                env=self.environment | variables,
                preexec_fn=cap.apply,
                timeout=PATIENCE,
            )
        return Outcome(done.returncode, done.stdout + done.stderr)

    def test_a_target_and_a_message(self) -> None:
        def check(target: str, size: int) -> Outcome:
            answer = json.dumps({"checks": [{"name": "size", "ok": True, "detail": "It was read."}]})
            self.script("nodgate-provider-lab", f"cat {self.write('answer', answer.rjust(size))}")
            outcome = self.nodgate("doctor", "--remote", target, cap=LARGE)
            said = [line for line in outcome.text.splitlines() if "lab" in line or "target" in line]
            return Outcome(0 if "It was read." in outcome.text else 1, "\n".join(said))

        self.go_through(
            Row(
                "target",
                limit("provider:longestTarget"),
                lambda n: check("lab://".ljust(n, "x"), 0),
                "1024",
                1,
            ),
            Row(
                "message", limit("provider:largestMessage"), lambda n: check("lab://", n), "cannot be read", 1
            ),
        )

    def test_copies(self) -> None:
        self.script("ssh", "exit 0")
        self.script("kubectl", "echo copied")

        def copy(target: str, size: int) -> Outcome:
            words = ("copy", target, "r1", "in", "/file", "600")
            return self.provider(*words, size=size, cap=Cap(1024, 15), NODGATE_HANDLE="nodgate-r1-pod")

        self.refuses(copy("ssh://far.test", limit("ssh:largestCopy") + 1), "larger than 1 GiB")
        self.go_through(Row("pod", limit("kube:largestCopy"), lambda n: copy("k8s://c/n", n), "256 MiB", 1))

    def test_answers(self) -> None:
        def from_cluster(size: int) -> Outcome:
            self.script("kubectl", f"cat {self.write('answer', '{}'.rjust(size))}")
            return self.provider("destroy", "k8s://c/n", "r1")

        server = self.enterContext(HTTPServer(("127.0.0.1", 0), PaddedList))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)

        def from_service(size: int) -> Outcome:
            address = f"http://127.0.0.1:{server.server_port}/{size}"
            return self.provider("destroy", "e2b://", "r1", E2B_API_KEY="key", E2B_API_URL=address)

        self.go_through(
            Row("cluster", limit("kube:longestAnswer"), from_cluster, "larger than 32 MiB", 1),
            Row("service", limit("hosted:largestReply"), from_service, "larger than 8 MiB", 1),
        )
