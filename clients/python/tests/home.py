"""A user of nodgate, with a repository, a running API, and a web server for runs to call."""

import json
import os
import subprocess
import tempfile
import unittest
from email.message import Message
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from unittest import mock

from support import stage
from support.stage import PATIENCE, PROGRAM, Site

from nodgate import Approval, Client


class HomeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, stage.environment_of(self.home), clear=True))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(stage.make_project(self.home))

        self.site = self.enterContext(Site())
        route = {"site.test:80": self.site.address}
        self.asking = self.policy("asking", network={"default": "ask", "resolve": route})

        self.addCleanup(self.cli, "daemon", "stop")
        self.port: int = json.loads(self.cli("api", "start", "--json"))["port"]
        self.token = self.cli("api", "token").strip()
        self.client = Client.local(PROGRAM)

    def write(self, name: str, text: str) -> Path:
        return stage.write(self.home / name, text)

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
