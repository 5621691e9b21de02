"""The container gateway's tools, called from a real run, and its rules through `check`."""

import json
from pathlib import Path
from typing import Any

from .capped import MIB, Cap, CappedTest
from .constants import limit

RULES = ", ".join(f"{{match: {program}, verdict: allow}}" for program in ("cat", "out", "err"))


class GatewayTest(CappedTest):
    daemon_cap = Cap(512, 30)

    def setUp(self) -> None:
        self.policy = self.write(
            "policy.yaml", f"version: 1\ncontainers: {{names: ['c*'], rules: [{RULES}]}}\n"
        )
        self.write("bin/podman", Path(__file__).with_name("engine.sh").read_text()).chmod(0o755)
        self.environment["PATH"] = f"{self.home}/bin:/usr/bin:/bin"

    def reason(self, *words: str) -> str:
        """Empty where `cat` may get these words."""
        action = {"kind": "container", "container": "c1", "argv": ["cat", *words], "workdir": "/"}
        decision = json.loads(self.nodgate("check", "--policy", self.policy, stdin=json.dumps(action)).text)
        return "" if decision["verdict"] == "allow" else str(decision["reason"])

    def call(self, tool: str, **arguments: Any) -> Any:
        request = {"name": tool, "arguments": arguments}
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": request})
        script = 'echo "$0" | nodgate mcp serve'
        printed = self.works(self.nodgate("run", "--policy", self.policy, "--", "sh", "-c", script, line))
        return json.loads(printed)["result"]["structuredContent"]

    def execute(self, *words: object) -> Any:
        return self.call("container_exec", container="c1", argv=list(map(str, words)))

    def test_a_command(self) -> None:
        words = ["a"] * (limit("policy:mostContainerWords") - 1)
        word = "w" * (limit("policy:longestContainerCommand") - len("cat /"))
        self.assertEqual((self.reason(*words), self.reason(word)), ("", ""))
        for past in ([*words, "a"], [word + "w"], words * 100, [word * 100]):
            self.assertIn("more than 256 words or 16 KiB", self.reason(*past))

    def test_following_paths(self) -> None:
        def steps(count: int) -> list[str]:
            return [f"{start}" + "/a" * (min(32, count - start) - 1) for start in range(0, count, 32)]

        most = limit("policy:mostPathSteps")
        self.assertEqual(self.reason(*steps(most)), "")
        self.assertIn("too many paths", self.reason(*steps(most + 1)))
        # Each step counts with its whole path, so these take a little less and a little more than 1 MiB.
        self.assertEqual(self.reason("/a" * 1020), "")
        self.assertIn("too many paths", self.reason("/a" * 1024))

    def test_rounds_of_links(self) -> None:
        rounds = limit("proxy:mostLinkRounds")
        self.assertEqual(self.execute("cat", f"/app/l{rounds - 1}")["exit_code"], 0)
        self.assertIn("too many links", self.execute("cat", f"/app/l{rounds}")["error"])

    def test_output(self) -> None:
        most = limit("proxy:longestContainerOutput")
        for stream, size, cut, status in (
            ("out", most, False, 0),
            ("err", most + 1, True, 0),
            ("out", 8 * MIB, True, 0),
            ("out", 8 * MIB + 1, True, None),
        ):
            result = self.execute(stream, size)
            found = (len(result[f"std{stream}"]), result["truncated"], result["exit_code"])
            self.assertEqual(found, (most, cut, status))

    def test_logs_and_lists(self) -> None:
        most = limit("proxy:mostLogLines")
        log = self.call("container_logs", container="c1", lines=most)
        self.assertEqual(
            (len(log["text"]), log["text"][-11:], log["truncated"]), (65536, "line 10000\n", True)
        )
        self.assertIn("out of range", self.call("container_logs", container="c1", lines=most + 1)["error"])

        most = limit("proxy:mostListedContainers")
        for count in (most, most + 1):
            self.write("bin/count", str(count))
            listing = self.call("list_containers")
            self.assertEqual((len(listing["containers"]), listing["truncated"]), (most, count > most))
