"""The files that nodgate keeps, grown to their limits."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from support.stage import until

from .capped import LARGE, MIB, Cap, CappedTest, Outcome, Row
from .constants import limit, values


class StateTest(CappedTest):
    def setUp(self) -> None:
        self.state = self.home / self.id()[-30:]
        self.environment["NODGATE_HOME"] = str(self.state)
        self.addCleanup(self.nodgate, "daemon", "stop")
        self.works(self.nodgate("daemon", "start", cap=LARGE))

    def padded(self, file: Path, size: int, *words: str) -> Outcome:
        """Runs a command with a new daemon, while white space fills the file up to `size`."""
        self.nodgate("daemon", "stop")
        before = file.read_bytes()
        file.write_bytes(before.ljust(size))
        file.chmod(0o600)
        outcome = self.nodgate(*words, cap=LARGE)
        file.write_bytes(before)
        return outcome

    def test_files(self) -> None:
        self.works(self.nodgate("identity", "create", "ann"))
        [papers] = self.state.glob("identities/*/ann/papers.json")
        (self.state / "grants.json").write_text('{"version": 1, "grants": []}')
        for name in ("signers.json", "skill-trust.json"):
            (self.state / name).write_text('{"version": 1, "signers": []}')

        def row(file: Path, key: str, *words: str) -> Row:
            most = int(max(values(key)))
            return Row(file.name, most, lambda n: self.padded(file, n, *words), f"limit of {most} bytes", 1)

        self.go_through(
            row(self.state / "grants.json", "grants:largestBook", "grants"),
            row(self.state / "signers.json", "receipts:largestSignersFile", "signer", "ls"),
            row(self.state / "skill-trust.json", "receipts:largestSignersFile", "skill", "signers"),
            row(papers, "identity:maxPapersBytes", "identity", "show", "ann"),
            row(self.state / "signing.key", "receipts:maxKeyFileBytes", "key"),
        )

    def test_removed_runs(self) -> None:
        def start(size: int) -> Outcome:
            self.nodgate("daemon", "stop")
            self.write(f"{self.state.name}/removed-runs.jsonl", "", size)
            return self.nodgate("daemon", "start", cap=Cap(1280, 15))

        self.go_through(Row("file", limit("trust:maxRemovedBytes"), start, "removed-runs.jsonl is larger"))

    def test_rotations(self) -> None:
        self.works(self.nodgate("key", "rotate"))
        self.nodgate("daemon", "stop")
        file = self.state / "signing.key"
        keys = json.loads(file.read_text())
        file.write_text(json.dumps(keys | {"past": keys["past"] * (limit("receipts:mostPastKeys") - 1)}))
        self.works(self.nodgate("key", "rotate", cap=LARGE))
        self.refuses(self.nodgate("key", "rotate", cap=LARGE), "rotated 255 times")

    def test_the_log(self) -> None:
        log, older = self.state / "daemon.log", self.state / "daemon.log.1"
        most = limit("daemon:largestLog")
        for size in (most + 1, 1000 * most):
            older.unlink(missing_ok=True)
            os.truncate(log, size)
            until(lambda: older.exists() and older.stat().st_size == most, "the log's end to move")
            self.assertLess(log.stat().st_size, most)

    def test_deep_folders(self) -> None:
        deepest = "d/" * limit("storage:deepest")
        for path in (f"{deepest}counted", f"{deepest}d/not-counted"):
            self.write(f"{self.state.name}/runs/{path}", "x" * 4 * MIB)
        report = self.query("storage")
        self.assertEqual((report["parts"]["unlisted"] // (4 * MIB), report["unread"]), (1, 1))

    def test_a_large_database_is_not_compacted(self) -> None:
        self.nodgate("daemon", "stop")
        [file] = self.state.glob("*.db")
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF"
            )
            for name, mebibytes in (("kept", 512), ("freed", 140)):
                database.execute("INSERT INTO files VALUES ('r', ?, zeroblob(?))", (name, mebibytes * MIB))
            database.execute("DELETE FROM files WHERE name = 'freed'")
        self.assertEqual(self.query("prune", "--older-than", "0")["compacted"], 0)
        self.assertGreater(file.stat().st_size, 652 * MIB)

    def test_a_browser_profiles_name(self) -> None:
        def forget(size: int) -> Outcome:
            (self.state / "browser-profiles/1" / ("p" * min(size, 255))).mkdir(parents=True)
            return self.nodgate("browser", "forget", "p" * size)

        self.go_through(Row("name", limit("browser:longestProfileName"), forget, "up to 64 letters"))
