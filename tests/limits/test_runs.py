"""What a run starts from, what it may start, and how often its workers may end."""

import json
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from support.stage import until

from .capped import MIB, Cap, Outcome, Row
from .constants import limit
from .live import LiveTest

HOOKS = {
    "input": {"tool": "tool", "arguments": "with", "cwd": "cwd"},
    "shell": {"sh": {"command": "line"}},
    "edit": {"patch": {"patch": "text"}},
    "isolated": {"environment": {"HOOK": "{command}"}},
}


class RunsTest(LiveTest):
    daemon_cap = Cap(768, 30)

    def profile(self, **members: object) -> Path:
        return self.write("agent.yaml", json.dumps({"program": "sh"} | members))

    def with_own_files(self, script: str, **user: object) -> str:
        self.addCleanup(shutil.rmtree, self.home / "own", ignore_errors=True)
        return self.works(self.nodgate("run", "--agent", self.profile(user=user), "--", "-c", script))

    def test_one_of_an_agents_own_files(self) -> None:
        for name, most in [("notes", "dotfiles:largestFile"), ("settings", "dotfiles:largestSettings")]:
            self.write(f"own/{name}.json", '{"a": 1}'.ljust(limit(most)))
            self.write(f"own/more_{name}.json", '{"a": 1}'.ljust(limit(most) + 1))
        shown = self.with_own_files(
            "echo has $(ls ~/own).",
            copy=["own/notes.json", "own/more_notes.json"],
            settings={"own/settings.json": {}, "own/more_settings.json": {}},
        )
        self.assertIn("has notes.json settings.json.", shown)
        for name in ("notes", "settings"):
            self.assertRegex(shown, f"more_{name}.json was left out.*larger than the limit")

    def test_all_of_an_agents_own_files(self) -> None:
        def brought() -> tuple[int, bool]:
            shown = self.with_own_files("echo has $(ls ~/own | wc -l)", copy=["own"])
            return int(shown.split("has ")[1].split()[0]), "some were left out" in shown

        # The folder is an entry too.
        for count, size in [
            (limit("dotfiles:mostEntries") - 1, 0),
            (limit("dotfiles:mostBytes") // MIB, MIB),
        ]:
            with self.subTest(count):
                shutil.rmtree(self.home / "own", ignore_errors=True)
                for number in range(count):
                    self.write(f"own/{number}", " " * size)
                self.assertEqual(brought(), (count, False))
                self.write("own/more", " " * size)
                self.assertEqual(brought(), (count, True))

    def test_a_login_file(self) -> None:
        login = {"name": "TOY", "files": ["~/login.json"], "token": "token", "hosts": ["a.test"]}
        agent = self.profile(logins=[login | {"headers": ["authorization"]}])

        def attempt(size: int) -> Outcome:
            self.write("login.json", '{"token": "a-value-for-the-test"}'.ljust(size))
            return self.nodgate("run", "--agent", agent, "--", "-c", 'test -n "$TOY"')

        self.go_through(Row("login", limit("broker:largestLoginFile"), attempt, "larger than the limit", 1))

    def test_a_devcontainer_and_the_engines_answer(self) -> None:
        def attempt(file_size: int, answer_size: int) -> Outcome:
            self.write("project/.devcontainer.json", '{"image": "wanted"}'.ljust(file_size))
            self.write("engine/answer", "[" + "]".rjust(answer_size - 1))
            with patch.dict(self.environment, PATH=f"{engine.parent}:/usr/bin:/bin"):
                return self.nodgate("run", "--runtime", "container", "--", "true")

        engine = self.write("engine/podman", f"#!/bin/sh\nexec cat {self.home}/engine/answer\n")
        engine.chmod(0o700)
        self.addCleanup((self.home / "project/.devcontainer.json").unlink)
        file, answer = limit("container:largestDevContainer"), limit("container:longestAnswer")
        self.refuses(attempt(file, answer), "the image wanted is not on this machine")
        self.refuses(attempt(file + 1, answer), "larger than the limit")
        self.refuses(attempt(file, answer + 1), "cannot read the answer of podman")

    def workers(self, name: str) -> set[int]:
        """Those that this class's daemon has started."""
        found = set()
        for children in Path(f"/proc/{self.daemon}/task").glob("*/children"):
            with suppress(OSError):
                pids = children.read_text().split()
                found |= {int(pid) for pid in pids if Path(f"/proc/{pid}/comm").read_text().strip() == name}
        return found

    def end_again_and_again(self, name: str, restarts: int) -> None:
        ended: set[int] = set()
        for _ in range(restarts + 1):
            until(lambda: len(self.receipts("worker")) == len(ended), "its receipt")
            until(lambda: len(self.workers(name) - ended) == 1, name)
            self.assertEqual(self.query("show", self.run_id)["state"], "running")
            self.works(self.nodgate("screen", self.run_id))
            [worker] = self.workers(name) - ended
            os.kill(worker, signal.SIGKILL)
            ended.add(worker)

    def test_restarts_of_the_gate(self) -> None:
        run = self.start()
        self.end_again_and_again("nodgate-gate", limit("daemon:mostGateRestarts"))
        self.nodgate("wait", run)
        self.assertIn("does not stay up", self.query("show", run)["error"])

    def test_restarts_of_the_screen(self) -> None:
        run, most = self.start(), limit("daemon:mostScreenRestarts")
        self.end_again_and_again("nodgate-screen", most)
        until(lambda: self.nodgate("screen", run).status != 0, "the screen to stay away")
        self.assertEqual(self.query("show", run)["state"], "running")
        self.assertEqual(len(self.receipts("worker")), most)

    def test_arguments_at_execve(self) -> None:
        script = """
import os, resource, sys
# Linux allows a quarter of the stack.
resource.setrlimit(resource.RLIMIT_STACK, (16 << 20,) * 2)
words, room = ["true"], int(sys.argv[1]) - 13
while room:
    words.append(" " * (min(room, 100_000) - 9))  # Each has a NUL and a pointer.
    room -= len(words[-1]) + 9
try:
    os.execv("/bin/true", words)
except OSError as error:
    sys.exit(str(error))
"""
        self.go_through(
            Row(
                "arguments",
                limit("helper:mostArgumentBytes"),
                lambda n: self.nodgate("run", "--", "python3", "-c", script, n),
                "(?s)2 MiB.*Argument list too long",
            )
        )

    def hooked(self, call: str, then: str = "", **policy: object) -> str:
        """Starts an agent that reports `call` to its hook."""
        file = self.write("calls/call.json", call)
        script = f'sh -c "$HOOK" <{file} || exit; {then}'
        rules = self.write("policy.yaml", json.dumps({"version": 1} | policy))
        agent = self.profile(hooks=HOOKS)
        return self.detach("--agent", agent, "--policy", rules, "--read", file.parent, "--", "-c", script)

    def reported(self, tool: str, size: int = 0, /, **arguments: str) -> Outcome:
        run = self.hooked(json.dumps({"tool": tool, "with": arguments}).ljust(size))
        return Outcome(self.nodgate("wait", run).status, self.nodgate("transcript", run).text)

    def test_a_tool_call_at_a_hook(self) -> None:
        self.go_through(
            Row(
                "call", limit("hooks:maxInputBytes"), lambda n: self.reported("sh", n, line="ls"), "16 MiB", 2
            )
        )

    def test_what_a_receipt_keeps(self) -> None:
        def receipt(kind: str, tool: str, **arguments: str) -> dict[str, str]:
            self.works(self.reported(tool, **arguments))
            [only] = (each for each in self.receipts(kind) if each["detail"]["via"] == "hook")
            return {"summary": only["summary"], **only["detail"]}

        most = limit("proxy:receiptCommandBytes") - len("…".encode())
        line = "echo ".ljust(most, "a")
        self.assertEqual(receipt("command", "sh", line=line)["command"], line)
        cut = receipt("command", "sh", line=line + "a" * 100_000)
        self.assertEqual(cut["command"], line + "…")
        self.assertEqual(cut["summary"], line[: limit("daemon:longestSummary")] + "…")

        paths = [f"f{number}" for number in range(limit("proxy:mostPathsNamed") + 1)]
        edit = receipt("edit", "patch", text="".join(f"*** Update File: {path}\n" for path in paths))
        self.assertEqual(edit["paths"], paths[:-1])

    def test_the_commands_of_approved_lines(self) -> None:
        line = "; ".join(f"touch f{number}" for number in range(limit("proxy:mostPasses") + 1))
        asking = {"default": "allow", "rules": [{"match": "touch", "verdict": "ask"}]}
        self.hooked(json.dumps({"tool": "sh", "with": {"line": line}}), "touch f1; touch f0", commands=asking)
        self.works(self.nodgate("approve", self.await_approvals()[0]["id"]))
        [again] = self.await_approvals()
        self.assertEqual((again["via"], again["summary"]), ("exec", "touch f0"))
