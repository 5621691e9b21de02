"""What the Python suites share: the program, a home with a repository, a web server, and waiting."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

PROGRAM = Path(os.environ.get("NODGATE_PROGRAM") or Path(__file__).parents[2] / "build/bin/nodgate")
PATIENCE = 300


def until(look: Callable[[], Any], what: str, pause: float = 0.02) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(pause)
    return found


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def environment_of(home: Path) -> dict[str, str]:
    return {"HOME": str(home), "NODGATE_HOME": str(home / "state"), "PATH": "/usr/bin:/bin"}


def git(home: Path, *words: str) -> str:
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", *words]
    return subprocess.check_output(command, cwd=home / "project", env=environment_of(home), text=True)


def make_project(home: Path, *init_options: str) -> Path:
    """A repository with one commit, in home/project."""
    project = write(home / "project/README.md", "# Project\n").parent
    for words in (["init", "-b", "main", *init_options], ["add", "."], ["commit", "-m", "Start"]):
        git(home, *words)
    return project


class Request(NamedTuple):
    path: str
    headers: Message
    body: bytes


class Site(ThreadingHTTPServer):
    """Keeps each request, and answers "served" with `status`. It ends with its `with` block, or the test."""

    def __init__(self) -> None:
        self.status = 200
        self.received = list[Request]()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                site.received.append(Request(self.path, self.headers, body))
                self.send_response(site.status)
                self.send_header("Content-Length", "7")
                self.end_headers()
                self.wfile.write(b"served\n")

            do_GET = do_POST

            def log_message(self, *_: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: Any) -> None:
        self.shutdown()
        self.server_close()
