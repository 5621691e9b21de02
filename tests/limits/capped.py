"""A user of nodgate whose programs, the daemon and its workers included, run under caps."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from support import stage
from support.stage import PATIENCE, PROGRAM

MIB = 2**20
FAR = 100

SANITIZED = any(mark in PROGRAM.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))
if SANITIZED:
    print("A sanitizer reserves terabytes: no cap on memory, and ten times the time.", file=sys.stderr)


@dataclass(frozen=True)
class Cap:
    """For each process. Time is the processor's, so a busy machine does not use it up."""

    mebibytes: int
    seconds: int
    stack_mebibytes: int | None = None
    """Of each thread, for a program that starts hundreds."""

    def apply(self) -> None:
        # A thread's stack counts as data, and some programs start one for each core.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:4])
        seconds = self.seconds * (10 if SANITIZED else 1)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (self.mebibytes * MIB,) * 2)
        if not SANITIZED and self.stack_mebibytes:
            resource.setrlimit(resource.RLIMIT_STACK, (self.stack_mebibytes * MIB,) * 2)


SMALL = Cap(128, 5)
LARGE = Cap(768, 15)


@dataclass(frozen=True)
class Row:
    """A limit, and how to bring that many or that much to a program."""

    name: str
    limit: int
    attempt: Callable[[int], "Outcome"]
    refusal: str
    far: int = FAR
    """How many times the limit is far past it. Less than FAR where no more can be brought."""


@dataclass(frozen=True)
class Outcome:
    status: int
    text: str


class CappedTest(unittest.TestCase):
    """The tests of a class share a home, and a daemon if the class gives a cap for one."""

    daemon_cap: ClassVar[Cap | None] = None
    home: ClassVar[Path]
    environment: ClassVar[dict[str, str]]
    daemon: ClassVar[int]

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.environment = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        cls.environment |= stage.environment_of(cls.home)
        stage.make_project(cls.home)
        cls.addClassCleanup(cls.nodgate, "daemon", "stop")
        if cls.daemon_cap:
            cls.start_daemon()

    @classmethod
    def start_daemon(cls) -> None:
        assert cls.daemon_cap
        cls.nodgate("daemon", "start", cap=cls.daemon_cap)
        cls.daemon = cls.query("daemon", "status")["pid"]

    def tearDown(self) -> None:
        if self.daemon_cap:
            self.assertEqual(self.query("daemon", "status")["pid"], self.daemon, "the daemon has died")

    @classmethod
    def write(cls, name: str, content: str | bytes, size: int | None = None) -> Path:
        """With `size`, zeros follow that take no room."""
        path = stage.write(cls.home / name, content)
        if size is not None:
            os.truncate(path, size)
        return path

    @classmethod
    def nodgate(cls, *words: object, stdin: str | bytes = b"", cap: Cap = SMALL) -> Outcome:
        done = subprocess.run(
            [PROGRAM, *map(str, words)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=cls.home / "project",
            env=cls.environment,
            preexec_fn=cap.apply,
            timeout=PATIENCE,
        )
        return Outcome(done.returncode, done.stdout.decode(errors="replace"))

    @classmethod
    def query(cls, *words: object) -> Any:
        outcome = cls.nodgate(*words, "--json", cap=LARGE)
        assert outcome.status == 0, outcome
        return json.loads(outcome.text)

    def works(self, outcome: Outcome) -> str:
        self.assertEqual(outcome.status, 0, outcome.text[:1000])
        return outcome.text

    def refuses(self, outcome: Outcome, words: str) -> None:
        """A program that passes a cap ends by a signal, or says bad_alloc instead of `words`."""
        self.assertIn(outcome.status, (1, 2, 125), outcome.text[:1000])
        self.assertRegex(outcome.text[:2000], words)
        self.assertLess(len(outcome.text), 2000, "a refusal does not repeat its input")

    def go_through(self, *rows: Row) -> None:
        for row in rows:
            with self.subTest(row.name, size="at the limit"):
                self.works(row.attempt(row.limit))
            with self.subTest(row.name, size="past it"):
                self.refuses(row.attempt(row.limit + 1), row.refusal)
            if row.far > 1:
                with self.subTest(row.name, size="far past it"):
                    self.refuses(row.attempt(row.limit * row.far), row.refusal + "|larger than the limit")


def each(pattern: str, count: int, separator: str = ", ") -> str:
    """`pattern` so many times, with a new number for each #."""
    return separator.join(pattern.replace("#", str(number)) for number in range(count))
