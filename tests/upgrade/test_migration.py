"""The database's upgrade, where it works and where it really fails."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from support.stage import PROGRAM, until

from upgrade.user import SAMPLES, UserTest


def content(file: Path) -> list[object]:
    with closing(sqlite3.connect(file)) as database:
        queries = ("PRAGMA user_version", "PRAGMA integrity_check", "SELECT rowid, * FROM receipts")
        return [*(database.execute(query).fetchall() for query in queries), list(database.iterdump())]


class MigrationTest(UserTest):
    def setUp(self) -> None:
        super().setUp()
        self.user.state.mkdir(mode=0o700)
        for name in ("nodgate.db", "signing.key"):
            Path(shutil.copy(SAMPLES / "database-1" / name, self.user.state)).chmod(0o600)
        self.backup = self.user.state / "nodgate.db.v1.backup"

    def grow(self, receipts: int) -> None:
        """Adds receipts that the upgrade must index."""
        self.user.sql(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            "INSERT INTO receipts SELECT 'gone', i, '{\"scope\":\"once\"}' FROM n",
            receipts,
        )

    def is_upgraded(self) -> None:
        self.assertEqual(len(self.user.json("ls")), 2)
        self.assertGreater(self.user.sql("PRAGMA user_version")[0][0], 1)

    def test_a_backup_comes_first_and_leads_back(self) -> None:
        user = self.user
        before = content(user.database)
        user.cli("daemon", "start", umask=0)
        self.is_upgraded()
        user.cli("daemon", "stop")
        self.assertEqual([path.name for path in user.state.glob("nodgate.db.*")], [self.backup.name])
        self.assertEqual(self.backup.stat().st_mode & 0o777, 0o600)
        self.backup.replace(user.database)
        self.assertEqual(content(user.database), before)

    def test_a_new_database_needs_no_backup(self) -> None:
        self.user.database.unlink()
        self.user.cli("ls")
        self.assertEqual(list(self.user.state.glob("nodgate.db.*")), [])

    def test_content_that_is_in_the_way(self) -> None:
        self.user.sql("CREATE TABLE answers (mine)")
        before = content(self.user.database)
        complaint = self.user.cli("ls", status=1)
        self.assertIn("stays at version 1", complaint)
        self.assertIn("release that wrote it", complaint)
        self.assertEqual(content(self.user.database), before)

    def test_no_room_for_the_backup(self) -> None:
        self.grow(5000)
        before = content(self.user.database)
        limit = self.user.database.stat().st_size // 2
        complaint = self.user.cli(
            "ls", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        )
        self.assertIn("Free some disk space", complaint)
        self.assertEqual(list(self.user.state.glob("nodgate.db.*")), [])
        self.assertEqual(content(self.user.database), before)
        self.is_upgraded()

    def test_a_disk_that_fills_after_the_backup(self) -> None:
        user = self.user
        self.grow(50_000)
        before = content(user.database)
        disk, after = user.root / "disk", user.root / "after"
        disk.mkdir()
        size = 2 * user.database.stat().st_size + 200_000
        script = 'cp -a "$1/." "$2" && NODGATE_HOME=$2 "$0" daemon start; NODGATE_HOME=$2 "$0" daemon stop'
        small = ["bwrap", "--dev-bind", "/", "/", "--size", str(size), "--tmpfs", str(disk)]
        command = [*small, "sh", "-c", script + '; cp -a "$2" "$3"', PROGRAM, user.state, disk, after]
        complaint = subprocess.run(list(map(str, command)), capture_output=True, text=True).stderr
        self.assertIn("stays at version 1", complaint)
        self.assertIn("disk is full", complaint)
        self.assertEqual(content(after / "nodgate.db"), before)
        self.assertEqual(content(after / self.backup.name), before)

    def test_a_kill_in_the_middle(self) -> None:
        user = self.user
        self.grow(100_000)
        count = user.sql("SELECT count(*) FROM receipts")
        for sign in (Path(f"{self.backup}.part"), self.backup):
            # A kill that comes too late proves nothing, and is tried again.
            until(lambda: self.kill_at(sign), f"a kill while {sign.name} is new")  # noqa: B023
            self.assertEqual(user.sql("PRAGMA integrity_check"), [("ok",)])
            self.assertEqual(user.sql("SELECT count(*) FROM receipts"), count)
        self.is_upgraded()
        self.assertEqual([path.name for path in user.state.glob("nodgate.db.*")], [self.backup.name])

    def kill_at(self, sign: Path) -> bool:
        """Returns whether the database is still of version 1."""
        user = self.user
        self.backup.unlink(missing_ok=True)
        start = ["sh", "-c", 'exec "$0" "$1" "$1" 3</dev/null', str(PROGRAM) + "-daemon", str(user.state)]
        with subprocess.Popen(start) as daemon:
            while not sign.exists() and not self.backup.exists() and daemon.poll() is None:
                os.sched_yield()
            daemon.send_signal(signal.SIGKILL)
        if user.sql("PRAGMA user_version") == [(1,)]:
            return True
        self.backup.replace(user.database)
        return False

    def test_a_newer_database_is_left_alone(self) -> None:
        self.user.sql("PRAGMA user_version = 99")
        before = self.user.database.read_bytes()
        complaint = self.user.cli("ls", status=1)
        for part in ("has version 99", "Use the newer nodgate", ".backup"):
            self.assertIn(part, complaint)
        self.assertEqual(self.user.database.read_bytes(), before)
