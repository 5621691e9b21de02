"""What each release wrote, this build must open. The samples are never made again."""

import json
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.stage import until

from upgrade import busy
from upgrade.user import RELEASES, SAMPLES, UserTest
from upgrade.wire import Wire


def members(value: Any, path: str) -> Iterator[str]:
    """Every member's path, and with its type unless it is null. A list's items share one path."""
    yield path
    if isinstance(value, dict):
        for key, member in value.items():
            yield from members(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from members(item, f"{path}[]")
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def shape(name: str, head: Any, body: str | bytes) -> set[str]:
    # What `subscribe` finds depends on the moment. Its runs and workflows are as in the other replies.
    found = set(head["result"]) if name == "subscribe" else set(members(head.get("result", head), name))
    return found | ({f"{name} has a body"} if body else set())


def learn_ids(recorded: Any, live: Any, ids: dict[str, str]) -> None:
    if isinstance(recorded, dict) and isinstance(live, dict):
        if isinstance(recorded.get("id"), str) and isinstance(live.get("id"), str) and len(live["id"]) > 7:
            ids.setdefault(recorded["id"], live["id"])
        for key, member in recorded.items():
            learn_ids(member, live.get(key), ids)
    elif isinstance(recorded, list) and isinstance(live, list):
        for pair in zip(recorded, live, strict=False):
            learn_ids(pair[0], pair[1], ids)


class SamplesTest(UserTest):
    def releases(self) -> list[Path]:
        self.assertTrue(RELEASES)
        return RELEASES

    def exports_whole(self, key: str, *command: str) -> Path:
        bundle = self.user.root / "again.zip"
        self.user.cli(*command, "-o", bundle)
        self.user.cli("verify", bundle, "--key", key)
        return bundle

    def same_receipts(self, one: Path, other: Path) -> None:
        with zipfile.ZipFile(one) as first, zipfile.ZipFile(other) as second:
            self.assertEqual(first.read("receipts.jsonl"), second.read("receipts.jsonl"))

    def test_the_first_database(self) -> None:
        user, sample = self.user, SAMPLES / "database-1"
        key = json.loads((sample / "signing.key").read_text())["public"]
        user.cli("verify", sample / "sealed.zip", "--key", key)
        shutil.copytree(sample, user.state)
        (user.state / "signing.key").chmod(0o600)
        self.assertEqual(user.cli("key"), key)
        # Its records are from before the daemon, and do not say which run is sealed.
        user.cli("daemon", "stop")
        user.sql("UPDATE runs SET record = json_set(record, '$.sealed', json('true')) WHERE id = 'sealed'")
        self.same_receipts(self.exports_whole(key, "export", "sealed"), sample / "sealed.zip")
        user.attempt("wait", "open")
        self.exports_whole(key, "export", "open")

    def test_bundles_verify(self) -> None:
        for release in self.releases():
            key = json.loads((release / "facts.json").read_text())["key"]
            for name in ("run.zip", "workflow.zip"):
                self.user.cli("verify", release / name, "--key", key)

    def test_policies_mean_the_same(self) -> None:
        def decisions(lines: str) -> list[tuple[str, str]]:
            return [(each["verdict"], each["rule"]) for each in map(json.loads, lines.splitlines())]

        for release in self.releases():
            actions = (release / "actions.jsonl").read_text()
            for shown in release.glob("*.shown"):
                policy = shown.with_suffix(".yaml")
                # Stored runs hold the canonical form, and its digest names the policy.
                for source in (policy, shutil.copy(shown, self.user.root / "shown.yaml")):
                    self.assertEqual(self.user.cli("policy", "show", source), shown.read_text().strip())
                now = self.user.cli("check", "--policy", policy, text=actions)
                self.assertEqual(decisions(now), decisions(shown.with_suffix(".verdicts").read_text()))

    def test_a_whole_home_goes_on(self) -> None:
        user = self.user
        for release in self.releases():
            facts = json.loads((release / "facts.json").read_text())
            user.restore(release)
            self.assertEqual((user.cli("key"), user.cli("api", "token")), (facts["key"], facts["token"]))
            for then, now in zip(facts["identities"], user.json("identity", "ls"), strict=True):
                self.assertEqual(then, {key: now[key] for key in then})
            self.same_receipts(self.exports_whole(facts["key"], "export", "granted"), release / "run.zip")
            self.exports_whole(facts["key"], "workflow", "export", "publish")
            self.assertEqual(user.cli("workflow", "artifact", "publish", "write/notes.md"), "Notes")

            resumed = user.cli("run", "--resume", "resumable", "--", "sh", "-c", "cat ~/memory two.txt")
            self.assertEqual(resumed.split()[-2:], ["kept", "two"])
            self.assertIn("Half done", user.cli("transcript", "resumable"))
            user.cli("land", "resumable", "--branch", "later")
            self.assertEqual(user.git("show", "later:two.txt"), "two\n")
            self.exports_whole(facts["key"], "export", "resumable")
            self.assertEqual(user.cli("run", "--fork", "landed", "--", "cat", "one.txt"), "one")
            user.cli("rm", "landed")

            policy = user.root / "asking.yaml"
            again = user.run("again", busy.REQUEST, "--policy", policy, "--unattended", "--skill", "notes")
            self.assertEqual(user.json("grants")[0]["uses"], 2)
            self.assertIn("friend", user.cli("skill", "signers"))
            changed = busy.tool_server("Says goodbye.")
            self.assertIn("-32003", user.cli("mcp", "wrap", "--unattended", *changed, text=busy.LISTING))
            self.assertEqual(user.cli("run", "--template", "Nightly"), "from the template")
            self.assertIn("/echo", user.cli("agents"))
            user.cli("workflow", "run", user.root / "flow.yaml")

            user.cli("webhook", "test", user.json("webhook", "ls")[0]["id"])
            self.assertTrue(any(request.body for request in user.site.received))
            user.cli("telemetry", "flush")
            self.assertIn(again, (user.root / "events.jsonl").read_text())

    def test_a_released_client_is_understood(self) -> None:
        for release in self.releases():
            self.replay(self.user.relocated((release / "conversation.jsonl").read_text()).splitlines())
            self.user.cli("daemon", "stop")
            shutil.rmtree(self.user.state)

    def replay(self, lines: list[str]) -> None:
        user = self.user
        busy.asking_policy(user)
        user.write("flow.yaml", busy.FLOW)
        user.cli("daemon", "start")
        watcher = wire = Wire.to(user.state)
        watcher.call("hello", protocol=json.loads(lines[0])["head"]["params"]["protocol"], client="window")
        watcher.call("subscribe")
        ids: dict[str, str] = {}
        requests: dict[int, Any] = {}
        replies: dict[int, tuple[Any, bytes]] = {}
        expected: set[str] = set()
        found: set[str] = set()

        def renamed(line: str) -> Any:
            for then, now in ids.items():
                line = line.replace(then, now)
            return json.loads(line)

        for line in lines:
            frame = renamed(line)
            head = frame["head"]
            if frame["from"] == "client":
                if head["method"] == "hello":
                    wire = Wire.to(user.state)
                    self.addCleanup(wire.close)
                    replies.clear()
                if head["method"] == "approval.list":
                    until(lambda: user.json("approvals"), "the request")
                requests[head.get("id")] = head
                wire.send(head, frame["body"].encode("latin-1"))
            elif "event" in head:
                expected |= shape(head["event"], head, frame["body"])
            else:
                while head["id"] not in replies:
                    message = wire.receive()
                    replies[message[0].get("id")] = message
                live, body = replies[head["id"]]
                request = requests[head["id"]]
                self.assertIn("result", live, request)
                learn_ids(json.loads(line)["head"], live, ids)
                expected |= shape(request["method"], renamed(line)["head"], frame["body"])
                found |= shape(request["method"], live, body)

        watcher.send({"id": 2, "method": "key", "params": {}})
        while "event" in (message := watcher.receive())[0]:
            found |= shape(message[0]["event"], *message)
        watcher.close()
        self.assertGreater(len(expected), 1000)
        self.assertEqual(sorted(expected - found), [])
