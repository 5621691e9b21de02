"""A user of nodgate, with a repository and a state folder."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import tarfile
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PROGRAM = Path(os.environ["NODGATE_PROGRAM"])
SAMPLES = Path(__file__).parent / "samples"
RELEASES = sorted(path.parent for path in SAMPLES.glob("*/home.tar.gz"))
SAMPLE_ROOT = Path("/srv/sample")  # Where the samples are recorded.
PATIENCE = 60


def until(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return found


class Site(ThreadingHTTPServer):
    """Answers every request with `status`, and keeps its body."""

    def __init__(self) -> None:
        self.status = 204
        site = self
        bodies = self.bodies = list[bytes]()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                bodies.append(self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(site.status)
                self.end_headers()

            do_GET = do_POST

            def log_message(self, *_: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(None,), daemon=True).start()


class User:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.site = Site()
        self.repo = root / "project"
        self.state = root / "state"
        self.database = self.state / "nodgate.db"
        self.program = PROGRAM
        self.environment = {"HOME": str(root), "NODGATE_HOME": str(self.state), "PATH": "/usr/bin:/bin"}
        self.write("project/README.md", "# Project\n")
        for words in (["init", "--template=", "-b", "main"], ["add", "."], ["commit", "-m", "Start"]):
            self.git(*words)

    def write(self, name: str | Path, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def git(self, *words: str) -> str:
        command = ["git", "-c", "user.name=Sample", "-c", "user.email=sample@example.test", *words]
        return subprocess.check_output(command, cwd=self.repo, env=self.environment, text=True)

    def attempt(self, *words: str | Path, text: str = "", **more: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *words],
            input=text,
            cwd=self.repo,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            **more,
        )

    def cli(self, *words: str | Path, status: int = 0, text: str = "", **more: Any) -> str:
        """Its output, or with a `status` its complaint."""
        done = self.attempt(*words, text=text, **more)
        if done.returncode != status:
            raise AssertionError(f"{words} gave {done.returncode}: {done.stdout}{done.stderr}")
        return (done.stderr if status else done.stdout).strip()

    def json(self, *words: str | Path) -> Any:
        return json.loads(self.cli(*words, "--json"))

    def start(self, name: str, script: str, *options: str | Path) -> str:
        return self.cli("run", "--detach", "--name", name, *options, "--", "sh", "-c", script)

    def run(self, name: str, script: str, *options: str | Path) -> str:
        run = self.start(name, script, *options)
        self.cli("wait", run)
        return run

    def names(self) -> set[str]:
        return {run["name"] for run in self.json("ls")}

    def events(self, run: str) -> list[Any]:
        return [json.loads(line) for line in self.cli("events", run, "--json").splitlines()]

    def sql(self, statement: str, *values: Any) -> list[Any]:
        with closing(sqlite3.connect(self.database)) as database, database:
            return database.execute(statement, values).fetchall()

    def relocated(self, text: str) -> str:
        """With this user's folder and site in place of a sample's."""
        return re.sub(r"127\.0\.0\.1:\d+", self.site.address, text.replace(str(SAMPLE_ROOT), str(self.root)))

    def restore(self, release: Path) -> None:
        """Takes a release's whole home, and points the paths in it here. Signed evidence stays as it is."""
        self.cli("daemon", "stop")
        for folder in (self.repo, self.state, self.root / "notes"):
            shutil.rmtree(folder, ignore_errors=True)
        with tarfile.open(release / "home.tar.gz") as archive:
            archive.extractall(self.root, [each for each in archive if not each.issym()])
        for path in self.root.rglob("*"):
            if path.suffix in (".json", ".yaml") or path.name in ("alternates", "config"):
                path.write_text(self.relocated(path.read_text()))
        self.sql("UPDATE runs SET record = replace(record, ?, ?)", str(SAMPLE_ROOT), str(self.root))


class UserTest(unittest.TestCase):
    def setUp(self) -> None:
        self.user = User(Path(self.enterContext(tempfile.TemporaryDirectory())).resolve())
        self.addCleanup(self.user.attempt, "daemon", "stop")
