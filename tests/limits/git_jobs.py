"""Single jobs of the real git worker, each under a cap, on a repository of the test's own."""

import hashlib
import json
import os
import socket
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

from support.stage import PATIENCE, PROGRAM

from .capped import MIB, Cap

USUAL = Cap(512, 20)
AUTHOR = "Agent <agent@example.test> 1000000000 +0000"


def sparse(path: Path, size: int, start: bytes = b"") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(start)
    os.truncate(path, size)
    return path


def fill(folder: Path, count: int, suffix: str = "", size: int = 0) -> Path:
    """With so many names for one file."""
    first = sparse(folder / f"0{suffix}", size)
    for number in range(1, count):
        os.link(first, f"{folder}/{number}{suffix}")
    return folder


def id_of_zeros(size: int) -> str:
    digest = hashlib.sha1(b"blob %d\0" % size)
    for at in range(0, size, MIB):
        digest.update(bytes(min(MIB, size - at)))
    return digest.hexdigest()


class Repository:
    """It also writes objects that git would take long over, or whose content is missing."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def git(self, *words: str, stdin: str = "") -> str:
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", *words]
        environment = {"PATH": "/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.check_output(
            command, cwd=self.root, env=environment, input=stdin, text=True
        ).strip()

    def commit_all(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change")

    def add(self, kind: str, content: bytes) -> str:
        whole = b"%s %d\0%s" % (kind.encode(), len(content), content)
        name = hashlib.sha1(whole).hexdigest()
        file = self.root / ".git/objects" / name[:2] / name[2:]
        file.parent.mkdir(exist_ok=True)
        if not file.exists():
            file.write_bytes(zlib.compress(whole, 1))
        return name

    def tree(self, blobs: dict[str, str]) -> str:
        entries = (b"100644 %s\0%s" % (name.encode(), bytes.fromhex(blobs[name])) for name in sorted(blobs))
        return self.add("tree", b"".join(entries))

    def commit(self, tree: str, parent: str, size: int = 0) -> str:
        """With `size`, its message fills it up to that."""
        text = f"tree {tree}\nparent {parent}\nauthor {AUTHOR}\ncommitter {AUTHOR}\n\nWork"
        return self.add("commit", f"{text.ljust(size - 1, 'k')}\n".encode())

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def move_head(self, commit: str) -> None:
        (self.root / ".git/refs/heads/main").write_text(f"{commit}\n")


class GitJobsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.repo = self.folder / "repo"
        self.repo.mkdir()
        self.user = Repository(self.repo)
        self.user.git("init", "--quiet", "--initial-branch=main")
        self.user.commit_all()
        self.mounts: list[str] = []
        self.runs = 0

    def repeat(self, folder: Path, *places: Path) -> None:
        """Later jobs see `folder` at these places too. Millions of names would take minutes to make."""
        for place in places:
            place.mkdir(parents=True)
            self.mounts += ["--bind", str(folder), str(place)]

    def ask(self, kind: str, cap: Cap = USUAL, **members: Any) -> Any:
        """The head of the reply, with the size of its body as `bytes`."""
        command = [str(Path(PROGRAM).with_name("nodgate-git"))]
        if self.mounts:
            command = ["bwrap", "--dev-bind", "/", "/", *self.mounts, *command]
        environment = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        ours, theirs = socket.socketpair()
        with ours, theirs, ours.makefile("rb") as replies:
            ours.settimeout(PATIENCE)
            worker = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh", *command],
                stdin=theirs.fileno(),
                env=environment | {"HOME": str(self.folder), "PATH": "/usr/bin:/bin"},
                preexec_fn=cap.apply,
            )
            theirs.close()
            job = json.dumps({"type": kind} | members).encode()
            ours.sendall(struct.pack(">II", len(job), 0) + job)
            sizes = replies.read(8)
            self.assertTrue(sizes, "the worker has passed its cap")
            head_size, body_size = struct.unpack(">II", sizes)
            head = json.loads(replies.read(head_size))
            received = sum(map(len, iter(lambda: replies.read(MIB), b"")))
        self.assertEqual((worker.wait(), received), (0, body_size))
        return head | {"bytes": body_size}

    def done(self, kind: str, cap: Cap = USUAL, **members: Any) -> Any:
        reply = self.ask(kind, cap, **members)
        self.assertEqual(reply["type"], "done", reply.get("error"))
        return reply

    def refuses(self, reply: Any, words: str) -> None:
        self.assertEqual(reply["type"], "failed")
        self.assertIn(words, reply["error"]["message"])

    def prepare(self, mode: str = "clone", **members: Any) -> Path:
        """Returns the agent's tree."""
        self.runs += 1
        directory = f"{self.folder}/run{self.runs}"
        reply = self.done("prepare", source=str(self.repo), mode=mode, directory=directory, **members)
        self.workspace = reply["workspace"]
        self.agent = Repository(Path(self.workspace["root"]))
        return self.agent.root

    def diff(self) -> Any:
        return self.done("diff", workspace=self.workspace)

    def changed(self) -> list[str]:
        return [file["path"] for file in self.diff()["files"]]

    def checkpoint(self) -> Any:
        return self.done("checkpoint", workspace=self.workspace)

    def preflight(self, **members: Any) -> Any:
        return self.ask("preflight", source=str(self.repo), mode="clone", **members)
