"""A user of nodgate, with a repository, a running API, and a web server for runs to call."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import unittest
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from unittest import mock

from nodgate import Approval, Client

PROGRAM = os.environ["NODGATE_PROGRAM"]
PATIENCE = 60


class Site(ThreadingHTTPServer):
    """Answers "served", and keeps the headers and body of each request."""

    def __init__(self) -> None:
        received = self.received = queue.Queue[tuple[Message, bytes]]()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                received.put((self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))))
                self.send_response(200)
                self.send_header("Content-Length", "7")
                self.end_headers()
                self.wfile.write(b"served\n")

            do_GET = do_POST

            def log_message(self, *_: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class HomeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        variables = {
            "HOME": str(self.home),
            "NODGATE_HOME": str(self.home / "state"),
            "PATH": "/usr/bin:/bin",
        }
        self.enterContext(mock.patch.dict(os.environ, variables, clear=True))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.write("project/README.md", "# Project\n").parent)
        for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
            subprocess.run(["git", *identity, *words], check=True, capture_output=True)

        self.site = self.enterContext(Site())
        self.addCleanup(self.site.shutdown)
        route = {"site.test:80": f"127.0.0.1:{self.site.server_port}"}
        self.asking = self.policy("asking", network={"default": "ask", "resolve": route})

        self.addCleanup(self.cli, "daemon", "stop")
        self.port: int = json.loads(self.cli("api", "start", "--json"))["port"]
        self.token = self.cli("api", "token").strip()
        self.client = Client.local(PROGRAM)

    def write(self, name: str, text: str) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def policy(self, name: str, **sections: Any) -> Path:
        return self.write(f"{name}.yaml", json.dumps({"version": 1, **sections}))

    def cli(self, *words: str | Path, status: int = 0) -> str:
        done = subprocess.run([PROGRAM, *words], capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def http(
        self, method: str, target: str, body: str | None = None, **headers: str
    ) -> tuple[int, Message, bytes]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, target, body, {"Authorization": f"Bearer {self.token}", **headers})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def output_of(self, script: str, **options: Any) -> str:
        run = self.client.start(["sh", "-c", script], **options)
        self.client.wait(run["id"], PATIENCE)
        return self.client.transcript(run["id"])

    def waiting_request(self) -> Approval:
        """Starts a run that calls the site, and returns its approval as the event stream tells of it."""
        with self.client.events() as events:
            run = self.client.start(["curl", "-s", "http://site.test/"], policy=self.asking)
            for event in events:
                waiting: list[Approval] = event.data.get("approvals", [])
                for approval in waiting:
                    if approval["run"] == run["id"]:
                        return approval
        raise AssertionError("the stream has ended")
