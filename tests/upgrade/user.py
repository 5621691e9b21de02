"""A user of nodgate, with a repository and a state folder."""

import json
import re
import shutil
import sqlite3
import subprocess
import tarfile
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from typing import Any

from support import stage
from support.stage import PATIENCE, PROGRAM, Site

SAMPLES = Path(__file__).parent / "samples"
RELEASES = [path.parent for path in SAMPLES.glob("*/home.tar.gz")]
RELEASES.sort(key=lambda release: [int(number) for number in release.name.split(".")])
SAMPLE_ROOT = Path("/srv/sample")  # Where the samples are recorded.


class User:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.site = Site()
        self.repo = root / "project"
        self.state = root / "state"
        self.database = self.state / "nodgate.db"
        self.program = PROGRAM
        self.environment = stage.environment_of(root)
        stage.make_project(root, "--template=")

    def write(self, name: str | Path, text: str) -> Path:
        return stage.write(self.root / name, text)

    def git(self, *words: str) -> str:
        return stage.git(self.root, *words)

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
            holds_paths = path.suffix in (".json", ".yaml") or path.name in ("alternates", "config")
            # A skill's files are read-only, and name no path.
            if holds_paths and (text := self.relocated(path.read_text())) != path.read_text():
                path.write_text(text)
        self.sql("UPDATE runs SET record = replace(record, ?, ?)", str(SAMPLE_ROOT), str(self.root))


class UserTest(unittest.TestCase):
    def setUp(self) -> None:
        self.user = User(Path(self.enterContext(tempfile.TemporaryDirectory())).resolve())
        self.enterContext(self.user.site)
        self.addCleanup(self.user.attempt, "daemon", "stop")
