"""Someone who types the manual's examples, in a home of their own."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from support import stage
from support.stage import PATIENCE, PROGRAM, until

BIN = PROGRAM.parent
BUILD = BIN.parent
# It plays each agent that an example names, and reaches no host.
STAND_IN = '#!/bin/sh\necho "$NODGATE_TASK" >> NOTES.md\n'
AGENTS = ("claude", "codex", "aider")
KEYS = {"ANTHROPIC_API_KEY": "example-0123456789", "OPENAI_API_KEY": "example-9876543210"}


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
        path = f"{BIN}:{self.home}/bin:/usr/bin:/bin"
        self.environment = stage.environment_of(self.home) | {"PATH": path, "LANG": "C.UTF-8", **KEYS}
        for agent in AGENTS:
            self.write(f"bin/{agent}", STAND_IN).chmod(0o755)
        self.write(
            ".gitconfig", "[user]\nname = Reader\nemail = reader@example.test\n[init]\ndefaultBranch = main\n"
        )
        stage.make_project(self.home)
        self.addCleanup(self.attempt, "nodgate daemon stop")

    def write(self, name: str, text: str) -> Path:
        return stage.write(self.home / name, text)

    def agent_does(self, script: str) -> None:
        self.write("bin/claude", f"#!/bin/sh -e\n{script}\n")

    def installed(self, name: str) -> Path:
        """A file in the build folder, without which the test is skipped."""
        if not (BUILD / name).exists():
            self.skipTest(f"{BUILD / name} is missing; `installers/quickstart.sh test` installs it")
        return (BUILD / name).resolve()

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
        waiting = until(partial(self.ask, "approvals"), "an approval")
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
