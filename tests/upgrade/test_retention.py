"""What `prune` and the settings remove, and what they never do."""

import json
import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from support.stage import until

from upgrade import busy
from upgrade.user import UserTest


def reasons(result: Any) -> dict[str, str]:
    return {each["name"]: each["reason"] for each in result["kept"]}


def removed(result: Any, kind: str = "run") -> set[str]:
    return {each["name"] for each in result["removed"] if each["kind"] == kind}


class RetentionTest(UserTest):
    def test_only_what_nothing_needs_is_removed(self) -> None:
        user = self.user
        user.run("idle", "true")
        user.run("unlanded", "echo a > a")
        user.run("landed", "echo a > a")
        user.cli("land", "landed")
        user.run("partly", "echo a > a; echo b > b")
        user.cli("land", "partly", "--file", "a")
        user.run("stashed", "echo a >> README.md; git -c user.name=A -c user.email=a@example.test stash -q")
        edited = user.run("edited", "true")
        user.write(f"{user.json('show', edited)['workspace']}/by-hand", "mine")
        user.run("parent", "true")
        user.start("live fork", "sleep 600", "--fork", "parent")
        user.run("forked", "true")
        user.run("idle fork", "true", "--fork", "forked")
        user.cli("workflow", "run", user.write("flow.yaml", busy.FLOW))
        everything, identities = user.names(), user.json("identity", "ls")

        self.assertIn("kept forever", user.cli("prune"))
        self.assertIn("Nothing to remove", user.cli("prune", "--older-than", "1h"))
        planned = user.json("prune", "--older-than", "0", "--dry-run")
        self.assertEqual(user.names(), everything)
        done = user.json("prune", "--older-than", "0")
        self.assertEqual(done, planned)
        self.assertEqual(removed(done), {"idle", "landed", "forked", "idle fork"})
        self.assertEqual(user.names(), everything - removed(done))
        why = dict.fromkeys(("unlanded", "partly", "stashed", "edited"), "unlanded work")
        why |= {"parent": "is a fork of it", "publish/write": "workflow", "publish/review": "workflow"}
        self.assertEqual(reasons(done).keys(), why.keys())
        for name, reason in why.items():
            self.assertIn(reason, reasons(done)[name])
        self.assertEqual(
            {path.name for path in user.state.glob("runs/*")}, {r["id"] for r in user.json("ls")}
        )

        user.cli("daemon", "stop")
        after = {each["name"]: each for each in user.json("identity", "ls")}
        self.assertEqual([after["reviewer"]], [each for each in identities if each["name"] == "reviewer"])
        # The stop has sealed the live fork.
        self.assertEqual(after["command"]["conduct"]["runs"], identities[0]["conduct"]["runs"] + 1)

    def test_a_workflow_goes_whole_or_not_at_all(self) -> None:
        user = self.user
        user.cli("workflow", "run", user.write("flow.yaml", busy.FLOW))
        coding = {"version": 1, "nodes": {"look": {"command": "true"}, "edit": {"command": "echo a > a"}}}
        user.cli("workflow", "run", user.write("coding.yaml", json.dumps(coding)))
        planned = user.json("prune", "--older-than", "0", "--workflows", "--dry-run")
        done = user.json("prune", "--older-than", "0", "--workflows")
        self.assertEqual(done, planned)
        self.assertEqual(removed(done, "workflow"), {"publish"})
        self.assertIn("unlanded work", reasons(done)["coding"])
        self.assertEqual(user.names(), {"coding/look", "coding/edit"})
        self.assertEqual(len(list(user.state.glob("workflows/*"))), 1)

    def test_only_a_workflow_that_never_started_loses_its_folder(self) -> None:
        user = self.user
        flow = user.write("flow.yaml", busy.FLOW)
        user.cli("workflow", "run", flow)
        (forgotten,) = user.state.glob("workflows/*")
        daemon = user.json("daemon", "status")["pid"]
        with closing(sqlite3.connect(user.database)) as database, ThreadPoolExecutor() as pool:
            database.execute("BEGIN IMMEDIATE")  # Its first receipt waits for this lock.
            pool.submit(user.attempt, "workflow", "run", "--detach", flow)
            until(lambda: len([*user.state.glob("workflows/*/workflow.yaml")]) == 2, "its folder")
            os.kill(daemon, signal.SIGKILL)
        user.sql("DELETE FROM runs WHERE id = ?", forgotten.name)

        self.assertEqual(user.json("workflow", "ls"), [])
        until(lambda: [*user.state.glob("workflows/*")] == [forgotten], "the half-made folder to go")
        self.assertIn(f"{forgotten} belongs to no workflow", (user.state / "daemon.log").read_text())

    def test_the_settings_apply_by_themselves(self) -> None:
        user = self.user
        user.run("unlanded", "echo a > a", "--cache", "npm")
        user.cli("demo")
        user.cli("land", user.json("ls")[-1]["id"])
        user.cli("daemon", "stop")
        user.write("state/storage.yaml", "version: 1\nkeep: {runs: 1s, caches: 1s}\n")
        user.cli("daemon", "start")
        user.start("later", "true")
        until(lambda: not [*user.state.glob("demo/*"), *user.state.glob("caches/*")], "the folders to go")
        until(lambda: user.names() == {"unlanded"}, "the runs to go")
        self.assertIn("retention: removed", (user.state / "daemon.log").read_text())

    def test_a_landing_starts_the_time_anew(self) -> None:
        user = self.user
        user.run("old", "echo a > a")
        user.cli("land", "old")
        user.cli("daemon", "stop")
        user.sql("UPDATE runs SET record = json_set(record, '$.ended_ms', 1000)")
        self.assertIn("used after it ended", reasons(user.json("prune", "--older-than", "1d"))["old"])

    def test_receipts_stay_for_a_day_until_they_are_delivered(self) -> None:
        user = self.user
        user.run("before the webhook", "true")
        user.site.status = 503
        user.cli("webhook", "add", f"http://{user.site.address}/", "--events", "all")
        user.run("fresh", "true")
        stale = user.run("stale", "true")
        user.cli("workflow", "run", user.write("flow.yaml", busy.FLOW))
        user.cli("daemon", "stop")
        age = "json_set(CAST(line AS TEXT), '$.time', strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-25 hours'))"
        user.sql(f"UPDATE receipts SET line = {age} WHERE run = ?", stale)

        done = user.json("prune", "--older-than", "0", "--workflows")
        self.assertEqual(removed(done), {"before the webhook", "stale"})
        for name in ("fresh", "publish"):
            self.assertIn("has yet to take its receipts", reasons(done)[name])

        user.site.status = 200
        user.cli("telemetry", "flush")
        until(lambda: user.json("webhook", "ls")[0]["backlog"] == 0, "the events to be taken")
        user.cli("prune", "--older-than", "0", "--workflows")
        self.assertEqual((user.names(), user.json("workflow", "ls")), (set(), []))

    def test_a_cache_stays_while_a_run_has_it(self) -> None:
        user = self.user
        outside = user.write("outside/file", "mine")
        fill = f"mkdir ~/.npm/a; ln -s {outside.parent} ~/.npm/a/link; chmod 500 ~/.npm/a"
        user.start("live", f"{fill}; echo Filled; sleep 600", "--cache", "npm")
        until(lambda: "Filled" in user.cli("transcript", "live"), "the cache")
        self.assertIn("a live run may use it", user.cli("prune", "--caches"))
        user.cli("stop", "live")
        self.assertIn("Nothing to remove", user.cli("prune", "--caches", "--older-than", "1h"))
        self.assertIn("freed", user.cli("prune", "--caches"))
        self.assertEqual((list(user.state.glob("caches/*")), user.names()), ([], {"live"}))
        self.assertEqual(outside.read_text(), "mine")

    def test_the_database_shrinks_and_keeps_its_positions(self) -> None:
        user = self.user
        user.run("loud", "head -c 2000000 /dev/urandom | base64")
        kept = user.run("unlanded", "echo a > a")
        positions = user.sql("SELECT rowid FROM receipts WHERE run = ?", kept)
        self.assertGreater(user.json("prune", "--older-than", "0")["compacted"], 2_000_000)
        self.assertLess(user.database.stat().st_size, 500_000)
        self.assertEqual(user.sql("SELECT rowid FROM receipts WHERE run = ?", kept), positions)
        user.cli("land", kept)
        user.cli("export", kept, "-o", user.root / "run.zip")
        user.cli("verify", user.root / "run.zip")

    def test_the_log_of_a_running_daemon_is_cut(self) -> None:
        self.user.cli("daemon", "start")
        log, older = self.user.state / "daemon.log", self.user.state / "daemon.log.1"
        with log.open("a") as stream:
            stream.write("x" * 3_000_000 + "last")
        until(lambda: older.exists() and older.read_text().endswith("last"), "the log to be cut")
        self.assertEqual((log.stat().st_size, older.stat().st_size), (0, 1 << 20))
