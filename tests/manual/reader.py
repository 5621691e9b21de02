"""Someone who types the manual's examples, in a home of their own."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["NODGATE_BIN"])
# It plays each agent that an example names, and reaches no host.
STAND_IN = '#!/bin/sh\necho "$NODGATE_TASK" >> NOTES.md\n'
AGENTS = ("claude", "codex", "aider")
KEYS = {"ANTHROPIC_API_KEY": "example-0123456789", "OPENAI_API_KEY": "example-9876543210"}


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
            timeout=200,
            check=False,
        )
        self.folder = Path(place.read_text().rstrip("\n"))
        return done.returncode, done.stdout

    def type(self, script: str) -> str:
        # `-e` lets the first of `a && b` fail.
        status, output = self.attempt(script.replace(" && ", "; "))
        self.assertEqual(status, 0, f"{script}\n{output}")
        return output
