"""`mcp serve`, inside and outside a run, `mcp wrap`, and the skills that an agent searches."""

import hashlib
import json
import os
import shutil
import signal
import threading
from typing import Any

from .actions import tool_call
from .capped import MIB, Cap, Row
from .constants import limit
from .live import Lines, LiveTest
from .test_daemon import Client

PING = {"jsonrpc": "2.0", "id": "ping", "method": "ping"}
SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    result = {"tools": [{"name": "add"}]} if asked["method"] == "tools/list" else {"size": len(line) - 1}
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""


def padded(message: dict[str, Any], size: int) -> str:
    return json.dumps(message)[:-1].ljust(size - 1) + "}"


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def content(reply: Any) -> Any:
    return reply["result"]["structuredContent"]


class ToolsTest(LiveTest):
    daemon_cap = Cap(1280, 60)

    def serve(self, inside: bool = True) -> Lines:
        return self.speak_to("mcp", "serve", inside=inside)

    def fails(self, reply: Any, words: str) -> None:
        self.assertRegex("{error} {remedy}".format_map(content(reply)), words)

    def test_a_line_and_calls_under_way(self) -> None:
        run, most = self.start(), limit("toolserver:maxLineBytes")
        rows: list[tuple[bool, str, str, dict[str, Any]]] = [
            (True, "proxy:mostErrands", "read_messages", {"wait": limit("proxy:longestWaitSeconds")}),
            (False, "cli:mostCalls", "wait_run", {"run": run, "timeout": 3600}),
        ]
        for inside, key, tool, arguments in rows:
            with self.subTest(tool):
                server = self.serve(inside)
                self.assertEqual(server.ask(padded(PING, most))["result"], {})
                for size in (most + 1, most * 100):
                    self.assertIn("limit of 1048576", server.ask(padded(PING, size))["error"]["message"])
                server.send(*(tool_call(tool, number, **arguments) for number in range(limit(key) + 1)))
                refused = server.receive()
                self.assertEqual(refused["id"], limit(key))
                self.fails(refused, "32 calls")

    def test_text_and_items_in_a_result(self) -> None:
        size, count = limit("cli:mostResultBytes"), limit("cli:mostListed")
        self.works(
            self.nodgate(
                "run",
                "--name",
                "wide",
                "--",
                "sh",
                "-c",
                f"touch $(seq 1000 {1000 + count}) && seq 20000 >long",
            )
        )
        server = self.serve(inside=False)
        first = content(server.ask(tool_call("run_diff", run="wide")))
        self.assertEqual((len(first["files"]), first["changed_files"]), (count, count + 2))
        self.assertEqual((len(first["text"]), first["next_offset"]), (size, size))
        second = content(server.ask(tool_call("run_diff", run="wide", offset=size)))
        self.assertEqual(first["text"] + second["text"], self.nodgate("diff", "wide").text[: 2 * size])
        self.assertIn("runs", content(server.ask(tool_call("list_runs", limit=count))))
        self.fails(server.ask(tool_call("list_runs", limit=count + 1)), "500")

    def test_claims_and_requests(self) -> None:
        self.start("--unattended")
        server, text = self.serve(), "." * limit("proxy:longestStatement")
        self.assertFalse(content(server.ask(tool_call("request_approval", text=text)))["approved"])
        for tool in ("request_approval", "submit_audit"):
            self.fails(server.ask(tool_call(tool, text=text + ".")), "8192")
        for number in range(limit("daemon:mostClaims")):
            claimed = server.ask(tool_call("submit_audit", text="Done" if number else text))
            self.assertIn("receipt", content(claimed))
        self.fails(server.ask(tool_call("submit_audit", text="Done")), "1000 claims")

    def test_messages(self) -> None:
        self.start("--name", "reader", messages={"default": "allow"})
        reader = self.serve()
        self.start(messages={"default": "allow"})
        writer, most = self.serve(), limit("proxy:mostMessagesInACall")
        text = "é" * (limit("post:maxTextBytes") // 2)
        self.fails(writer.ask(tool_call("send_message", to="reader", text=text + ".")), "65536")
        for _ in range(most + 1):
            self.assertIn("digest", content(writer.ask(tool_call("send_message", to="reader", text=text))))
        self.fails(reader.ask(tool_call("read_messages", limit=most + 1)), r"\b20\b")
        self.fails(reader.ask(tool_call("read_messages", wait=limit("proxy:longestWaitSeconds") + 1)), "3600")
        read = content(reader.ask(tool_call("read_messages", limit=most)))
        self.assertTrue([message["text"] for message in read["messages"]] == [text] * most)
        self.assertTrue(read["more"])

    def wrap(self) -> Lines:
        server = self.speak_to("mcp", "wrap", "--name", "sums", "--", "python3", "-c", SERVER)
        server.ask(PING)
        self.run_id = self.query("ls")[-1]["id"]
        self.addCleanup(self.nodgate, "stop", self.run_id)
        return server

    def test_a_wrapped_servers_message(self) -> None:
        server, most = self.wrap(), limit("mcp:maxMessageBytes")
        self.assertEqual(server.ask(padded(PING, most))["result"], {"size": most})
        self.assertIn("64 MiB", server.ask(padded(PING, most + 1))["error"]["message"])

    def test_what_waits_for_a_wrapped_server(self) -> None:
        def fill(count: int, size: int) -> None:
            server = self.wrap()
            line = padded({"jsonrpc": "2.0", "method": "notifications/initialized"}, size)
            self.works(self.nodgate("pause", self.run_id))
            for _ in range(count):
                server.send(line)
            # More than the pipes on the way can hold.
            more = threading.Thread(target=server.send, args=[line] * (8 * MIB // size) + [PING], daemon=True)
            more.start()
            more.join(0.5)
            self.assertTrue(more.is_alive(), "the sender waits")
            self.works(self.nodgate("resume", self.run_id))
            self.assertEqual(server.receive()["id"], "ping")

        fill(limit("mcp:mostWaitingMessages"), 16 << 10)
        fill(limit("mcp:mostBufferedBytes") // MIB, MIB)

    def test_pinned_tools(self) -> None:
        def others(size: int) -> str:
            tool = {"description": "x" * size, "name": "t"}
            digest = hashlib.sha256(compact(tool).encode()).hexdigest()
            return compact({"other": {"version": 1, "tools": {"t": {"digest": digest, "definition": tool}}}})

        def pin(size: int) -> int:
            """Beside another server's pins. Returns by how much the file grows."""
            before = file.write_text(f'{{"version":1,"content":{others(size)}}}')
            self.wrap().ask({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
            self.nodgate("stop", self.run_id)
            return len(file.read_text().strip()) - before

        file = self.home / "state/pins.json"
        self.addCleanup(file.unlink)
        own = pin(0)
        room = limit("daemon:largestPins") - own - len(others(0))
        self.assertEqual([pin(room), pin(room + 1)], [own, 0])
        self.assertIn("pinned for this run only", self.receipts("worker")[0]["summary"])

    def test_skills_by_the_thousand(self) -> None:
        def signed(number: int) -> str:
            self.write(f"skills/s{number}/nodgate-permissions.yaml", "version: 1")
            text = f"---\nname: s{number}\ndescription: Notes\n---\n"
            folder = str(self.write(f"skills/s{number}/SKILL.md", text).parent)
            self.works(client.call("skill.sign", path=folder))
            return folder

        def register(numbers: range) -> None:
            for number in numbers:
                shutil.move(signed(number), self.home / f"state/skills/s{number}")

        def mounting(count: int) -> Any:
            return self.nodgate("run", *(f"--skill=s{number}" for number in range(count)), "--", "true")

        client, most = Client(f"{self.home}/state/daemon.sock"), limit("skills:mostSkills")
        self.addCleanup(client.close)
        self.addCleanup(shutil.rmtree, self.home / "state/skills")
        self.works(self.nodgate("skill", "add", signed(0)))
        register(range(1, most - 1))
        self.works(self.nodgate("skill", "add", signed(most - 1)))
        self.refuses(self.nodgate("skill", "add", signed(most)), "1000 skills")
        self.go_through(Row("in a run", limit("daemon:mostSkillsInRun"), mounting, "32 skills"))
        self.start()
        found = content(self.serve().ask(tool_call("discover_skills", query="notes")))["skills"]
        self.assertEqual(len(found), limit("daemon:mostSkillsFound"))

    def test_searches_under_way(self) -> None:
        self.start()
        most, servers = limit("daemon:mostSearches"), [self.serve() for _ in range(3)]
        for server in servers:
            server.ask(PING)
        # They all reach the daemon at once.
        os.kill(self.daemon, signal.SIGSTOP)
        try:
            for server in servers:
                server.send(*(tool_call("discover_skills", number) for number in range(most)))
                self.assertEqual(server.ask(PING)["id"], "ping")
        finally:
            os.kill(self.daemon, signal.SIGCONT)
        answers = [content(server.receive()) for server in servers for _ in range(most)]
        self.assertTrue(all("skills" in answer for answer in answers[:most]))
        self.assertIn("32 searches", str(answers[most:]))
