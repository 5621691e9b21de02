"""Someone who types the manual's examples, in a home of their own."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

BIN = Path(os.environ["NODGATE_BIN"])
BUILD = BIN.parent
PATIENCE = 200
# It plays each agent that an example names, and reaches no host.
STAND_IN = '#!/bin/sh\necho "$NODGATE_TASK" >> NOTES.md\n'
AGENTS = ("claude", "codex", "aider")
KEYS = {"ANTHROPIC_API_KEY": "example-0123456789", "OPENAI_API_KEY": "example-9876543210"}
Found = TypeVar("Found")


def end(process: "subprocess.Popen[str]") -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def line_of(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return process.stdout.readline()


class Reader(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="manual-"))
        self.addCleanup(shutil.rmtree, self.home)
        self.folder = self.home / "project"
        self.environment = {
            "HOME": str(self.home),
            "NODGATE_HOME": str(self.home / "state"),
            "PATH": f"{BIN}:{self.home}/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            **KEYS,
        }
        for agent in AGENTS:
            self.write(f"bin/{agent}", STAND_IN).chmod(0o755)
        self.write(
            ".gitconfig", "[user]\nname = Reader\nemail = reader@example.test\n[init]\ndefaultBranch = main\n"
        )
        self.write("project/README.md", "A project\n")
        self.addCleanup(self.attempt, "nodgate daemon stop")
        self.type("git init -q; git add .; git commit -qm Start")

    def write(self, name: str, text: str) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def agent_does(self, script: str) -> None:
        self.write("bin/claude", f"#!/bin/sh -e\n{script}\n")

    def installed(self, name: str) -> Path:
        """A file in the build folder, without which the test is skipped."""
        if not (BUILD / name).exists():
            self.skipTest(f"{BUILD / name} is missing; `installers/quickstart.sh test` installs it")
        return (BUILD / name).resolve()

    def until(self, look: Callable[[], Found], what: str) -> Found:
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            self.assertLess(time.monotonic(), deadline, f"waited in vain for {what}")
            time.sleep(0.05)
        return found

    def start(self, command: str) -> "subprocess.Popen[str]":
        """Leaves a command going, with pipes for input and output. It ends with the test."""
        process = subprocess.Popen(
            ["bash", "-e", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.enterContext(process)
        self.addCleanup(end, process)
        return process

    def ask(self, command: str) -> Any:
        return json.loads(self.type(f"nodgate {command} --json 2>/dev/null"))

    def card(self) -> str:
        """The id of what waits for an answer, once something does."""
        waiting = self.until(partial(self.ask, "approvals"), "an approval")
        return str(waiting[0]["id"])

    def exit_codes(self) -> list[int]:
        return [run["exit_code"] for run in self.ask("ls")]

    def attempt(self, script: str) -> tuple[int, str]:
        """The script's status and all its output. It ends at the first command that fails; a `cd` lasts."""
        place = self.home / "place"
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", f"trap 'pwd >{place}' EXIT\n{script}"],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.folder = Path(place.read_text().rstrip("\n"))
        return done.returncode, done.stdout

    def type(self, script: str) -> str:
        # `-e` lets the first of `a && b` fail.
        status, output = self.attempt(script.replace(" && ", "; "))
        self.assertEqual(status, 0, f"{script}\n{output}")
        return output
