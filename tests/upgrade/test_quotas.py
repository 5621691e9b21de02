"""`nodgate storage`, its settings and the quotas."""

import subprocess
from typing import Any

from support.stage import PATIENCE, until

from upgrade import busy
from upgrade.user import UserTest

MIB = 1 << 20


def fill(name: str, mebibytes: int) -> str:
    return f"head -c {mebibytes * MIB} /dev/urandom > ~/{name}"


class QuotasTest(UserTest):
    def test_the_report_says_what_takes_the_room(self) -> None:
        user = self.user
        user.write("elsewhere", "x" * 4 * MIB)
        links = f"ln ~/a ~/b; ln -s {user.root}/elsewhere ~/c; truncate -s 1G ~/sparse"
        large = user.run("large", f"{fill('a', 3)}; {links}")
        loud = user.run("loud", "head -c 750000 /dev/urandom | base64")
        user.write("state/runs/forgotten/work", "x" * MIB)
        report = user.json("storage")
        self.assertEqual([run["id"] for run in report["runs"]], [large, loud])
        self.assertEqual(report["runs"][0]["files"] // MIB, 3)
        self.assertEqual(report["runs"][1]["evidence"] // 1_000_000, 1)
        self.assertEqual(report["parts"]["unlisted"] // MIB, 1)
        self.assertEqual(report["total"], sum(report["parts"].values()))
        self.assertEqual(set(report["settings"].values()), {None})
        self.assertIn("ended runs forever", user.cli("storage"))

    def test_at_the_total_quota_nothing_starts(self) -> None:
        user = self.user
        user.cli("storage", "set", "--quota-total", "4MiB")
        user.run("large", fill("a", 5))
        for start in (["--", "true"], ["--resume", "large"], ["--fork", "large"]):
            complaint = user.cli("run", *start, status=125)
            self.assertIn("its quota is 4.0 MiB", complaint)
            self.assertIn("nodgate prune", complaint)
        workflow = user.attempt("workflow", "run", user.write("flow.yaml", busy.FLOW))
        self.assertEqual(workflow.returncode, 1)
        self.assertIn("its quota is", workflow.stdout + workflow.stderr)
        user.cli("daemon", "stop")
        user.cli("run", "--", "true", status=125)
        self.assertEqual(user.names(), {"large"})
        user.cli("prune", "--older-than", "0")
        user.cli("workflow", "resume", "publish")

    def test_a_run_that_outgrows_its_quota_is_paused_or_stopped(self) -> None:
        user = self.user
        user.cli("storage", "set", "--quota-run", "2MiB")
        small = user.start("small", "sleep 600")
        # It prints nothing, so only the disk tells.
        script = f"read -r go; {fill('a', 16)}; read -r go; rm ~/a"
        watched, alone = user.start("watched", script), user.start("alone", script, "--unattended")
        for run in (watched, alone):
            user.cli("send", run, "go")
        until(lambda: user.json("show", watched)["state"] == "paused", "the pause")
        self.assertNotEqual(user.attempt("wait", alone).returncode, 0)
        for run, kind in ((watched, "pause"), (alone, "stop")):
            receipt = next(each for each in user.events(run) if each["kind"] == kind)
            self.assertEqual(receipt["by"], "nodgate")
            self.assertIn("past its disk quota of 2.0 MiB", receipt["summary"])
            self.assertIn("--quota-run", user.json("show", run)["warnings"][-1])
        self.assertEqual(user.json("show", small)["state"], "running")
        user.cli("storage", "set", "--quota-run", "off")
        user.cli("resume", watched)
        user.cli("send", watched, "go")
        user.cli("wait", watched)

    def test_an_attached_user_hears_of_the_pause_and_can_tidy_up(self) -> None:
        user = self.user
        user.cli("storage", "set", "--quota-run", "10MiB")
        script = "echo Ready; read -r go; fallocate -l 12M ~/a; read -r go; rm ~/a"
        command = [str(user.program), "run", "--name", "large", "--", "sh", "-c", script]
        pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=user.repo, env=user.environment, text=True, **pipes) as run:
            assert run.stdout and run.stderr
            self.assertEqual(run.stdout.readline(), "Ready\n")
            user.cli("send", "large", "go")
            self.assertIn("the run is paused", run.stderr.readline())
            user.cli("resume", "large")
            # Another run's pause shows that the quota has been looked at since.
            other = user.start("other", "fallocate -l 12M ~/a; sleep 600")
            until(lambda: user.json("show", other)["state"] == "paused", "the other's pause")
            self.assertEqual(user.json("show", "large")["state"], "running")
            run.communicate("go\n", PATIENCE)
        self.assertEqual(run.returncode, 0)

    def test_settings_are_read_as_people_save_them(self) -> None:
        user = self.user
        text = "version: 1  # mine\nkeep:\n  runs: 2 Weeks\n  caches: Off\nquota:\n  total: 1.5 gb\n"
        file = user.write("state/storage.yaml", "")
        for encoding in ("utf-16", "utf-8-sig"):
            file.write_text(text, encoding, newline="\r\n")
            settings = user.json("storage")["settings"]
            self.assertEqual((settings["keep_runs_ms"], settings["quota_total"]), (14 * 86_400_000, 1.5e9))
        self.assertEqual(user.json("storage", "set", "--quota-run", "2G"), settings | {"quota_run": 2 << 30})
        self.assertIn("# mine", file.read_text())

    def test_doubtful_amounts_are_refused(self) -> None:
        user = self.user
        for age in ("6m", "30", "0", "-1d", "1y", "1,5d", "1.000d", "9" * 30 + "d"):
            user.cli("storage", "set", "--keep-runs", age, status=2)
        for size in ("500", "0GB", "1kB", "1e9B", "GB"):
            self.assertIn("like 500MB", user.cli("storage", "set", "--quota-total", size, status=2))
        self.assertFalse((user.state / "storage.yaml").exists())

    def test_a_bad_file_starts_and_removes_nothing(self) -> None:
        user = self.user
        user.run("idle", "true")
        user.write("state/storage.yaml", "keep:\n  runs: 1s\nquota:\n  totl: 1GB\n")
        self.assertIn("storage.yaml:4", user.cli("run", "--", "true", status=125))
        for command in (["prune"], ["storage"], ["storage", "set", "--keep-runs", "1d"]):
            self.assertIn('"total"', user.cli(*command, status=2))
        self.assertEqual(user.names(), {"idle"})
