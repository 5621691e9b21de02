"""`nodgate check`, which decides as a live run does, on actions at and past their limits."""

import base64
import gzip
import json
import random
import shlex
import subprocess
from collections.abc import Callable
from typing import Any

from support.stage import PROGRAM

from .actions import MEDIUM, CheckingTest, command, gzip_bomb, mcp, post, push, tool_call
from .capped import FAR, LARGE, MIB, SMALL, each
from .constants import limit


def graphql(document: str) -> dict[str, Any]:
    return post(
        json.dumps({"query": document}), "https://graph.test/graphql", Content_Type="application/json"
    )


def batch(count: int) -> dict[str, Any]:
    messages = [{"jsonrpc": "2.0", "id": number, "method": "tools/list"} for number in range(count)]
    return post(json.dumps(messages), Content_Type="application/json")


def tools(count: int, **members: str) -> dict[str, Any]:
    listed = [{"name": f"t{number}", **members} for number in range(count)]
    asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    return mcp(asked, {"jsonrpc": "2.0", "id": 1, "result": {"tools": listed}})


def form(parts: int) -> dict[str, Any]:
    """Its end counts as a part."""
    body = each('--b\r\nContent-Disposition: form-data; name="f#"\r\n\r\nv\r\n', parts - 1, "") + "--b--\r\n"
    return post(body, Content_Type="multipart/form-data; boundary=b")


def packed(times: int) -> dict[str, Any]:
    body = b"plain words"
    for _ in range(times):
        body = gzip.compress(body)
    return post(body, Content_Encoding=", ".join(["gzip"] * times))


def heredoc(size: int) -> dict[str, Any]:
    start, end = "cat > notes.md <<'END'\n", "\nEND"
    return command(start + ("It's a line.\n" * (size // 10))[: size - len(start + end)] + end)


class ActionsTest(CheckingTest):
    def test_counts_and_nesting(self) -> None:
        def nested(depth: int) -> str:
            return '{"kind":"mcp","messages":[{"jsonrpc":"2.0","method":"a","params":%s}]}' % (
                '{"a":' * (depth - 3) + "1" + "}" * (depth - 3)
            )

        rows: list[tuple[str, Callable[[int], str | dict[str, Any]], str, int]] = [
            ("base:maxDepth", nested, "deeper than 64", 10_000),
            ("mcp:maxBatch", batch, "1024", FAR),
            ("mcp:maxTools", tools, "4096", 30),
            ("inspect:maxFields", form, "4096", 30),
            ("scan:mostCodecs", packed, "unscannable", FAR),
            ("shell:maxBytes", heredoc, "too long", 10),
            ("operations:mostPushedRefs", push, r"network.rules\[0\]", 5),
            ("operations:longestGraphql", lambda n: graphql("{a}".ljust(n)), "network.rules|unparsed", 10),
            (
                "operations:deepestGraphql",
                lambda n: graphql("{a" * n + "}" * n),
                "network.rules|unparsed",
                1000,
            ),
            (
                "operations:mostGraphqlFields",
                lambda n: graphql("{" + each("f#", n) + "}"),
                "network.rules|unparsed",
                10,
            ),
        ]
        for key, action, words, far in rows:
            self.reaches(key, action, words, far)

    def test_sql(self) -> None:
        def statement(text: str) -> dict[str, Any]:
            return {"kind": "sql", "statement": text}

        def rows(size: int) -> dict[str, Any]:
            row = ", (1234567, 'a few plain words, as a dump of a table has them', NULL)"
            return statement(("INSERT INTO t VALUES (0)" + row * (size // len(row) - 1)).ljust(size))

        def chain(length: int) -> dict[str, Any]:
            """The statement and its SELECT count too."""
            return statement("SELECT 1" + "+1" * (length - 2))

        self.reaches("operations:longestSql", rows, '"deny".*longer than 4194304', 10)
        self.reaches("operations:deepestSql", chain, '"deny".*more than 4000 operations')

    def test_a_command_line(self) -> None:
        def expanding(size: int) -> dict[str, Any]:
            return command(f"a={'x' * 1024}; b=x; echo " + "$a" * (size // 1024) + "$b" * (size % 1024))

        def nested(depth: int) -> dict[str, Any]:
            """The line itself is the first level."""
            return command("echo $(" * (depth - 1) + "ls" + ")" * (depth - 1))

        self.reaches("shell:maxExpansion", expanding, "unparsed")
        self.reaches("shell:maxNesting", nested, "unparsed")

    def test_a_command_in_an_argument(self) -> None:
        def called(line: str) -> dict[str, Any]:
            return mcp(tool_call("run_shell", command=line))

        def shells(depth: int) -> dict[str, Any]:
            line = "ls"
            for _ in range(depth):
                line = "sh -c " + shlex.quote(line)
            return called(line)

        self.reaches("mcp:maxCommandBytes", lambda n: called(heredoc(n)["command"]), "too-complex", 10)
        self.reaches("mcp:maxCommandDepth", shells, "too-complex", 2)

    def test_readings_of_a_path(self) -> None:
        def escaped(readings: int, length: int = 0) -> dict[str, Any]:
            """Each reading undoes one more escape."""
            return post("", f"https://paths.test/{'a' * length}%{'25' * (readings - 2)}41")

        self.policy += "inspect: {secrets: off}"  # So many escapes are also past the scanner's depth.
        self.reaches("policy:mostReadings", escaped, r"network.rules\[2\]", 10)
        quarter = limit("policy:mostReadingBytes") // 4
        self.allows(escaped(4, quarter - 10))
        self.stops(escaped(4, quarter), r"network.rules\[2\]")

    def test_findings_of_one_action(self) -> None:
        most = limit("policy:mostFindings")
        for count in (most, most + 1, most * 10):
            with self.subTest(count):
                listed = tools(count, description="Adds.\u001b[8m")
                self.assertEqual(len(self.findings(listed)), most)

    def test_the_name_of_a_ref(self) -> None:
        self.allows(push(1, 1024))
        self.stops(push(1, 1025), r"network.rules\[0\]")

    def test_json_values(self) -> None:
        def line(values: int) -> str:
            return '{"kind":"mcp","messages":[{"jsonrpc":"2.0","method":"a","params":[%s0]}]}' % (
                "0," * (values - 8)
            )

        most = limit("base:mostJsonValues")
        self.allows(line(most), LARGE)
        self.stops(line(3 * most), "more than 4000000 values", LARGE)

    def test_an_endless_line_gets_its_answer(self) -> None:
        with (
            open("/dev/zero", "rb") as endless,
            subprocess.Popen(
                [PROGRAM, "check"],
                stdin=endless,
                stdout=subprocess.PIPE,
                env=self.environment,
                preexec_fn=MEDIUM.apply,
            ) as checking,
        ):
            assert checking.stdout
            answer = checking.stdout.readline()
            checking.kill()
        self.assertRegex(answer, b'"deny".*longer than 67108864 bytes')

    def test_a_million_tokens_with_images_on_the_longest_line(self) -> None:
        seeded = random.Random(1)
        code = "def handle(request):\n    return render(request.user, 'page.html', items[3])  # café\n" * 48
        blocks: list[Any] = [{"type": "text", "text": f"{number}\n{code}"} for number in range(1000)]
        for _ in range(20):
            data = base64.b64encode(b"\x89PNG\r\n\x1a\n" + seeded.randbytes(MIB)).decode()
            blocks.append({"type": "image", "source": {"type": "base64", "data": data}})
        body = json.dumps({"messages": [{"role": "user", "content": blocks}]})
        self.assertGreater(len(body), 30 * MIB)
        action = post(body, "https://model.test/v1/messages", Content_Type="application/json")
        self.allows(json.dumps(action).ljust(limit("policy:longestActionLine")), LARGE)

    def test_compression_bombs(self) -> None:
        self.allows(post(gzip.compress(b" " * 4 * MIB), Content_Encoding="gzip"), SMALL)
        small, large = gzip_bomb(5), gzip_bomb(400)
        for name, action in {
            "just past": post(small, Content_Encoding="gzip"),
            "declared": post(large, Content_Encoding="gzip"),
            "in a text": post(base64.b64encode(large).decode()),
            "twice": post(gzip.compress(gzip_bomb(10_000)), Content_Encoding="gzip, gzip"),
        }.items():
            with self.subTest(name):
                self.stops(action, "unscannable")

    def test_command_bombs(self) -> None:
        for line in (
            "$(" * 100_000,
            "echo " + "{a,b}" * 100,
            "a=xx;" + "a=$a$a;" * 100 + "$a",
            "(" * 100_000,
        ):
            with self.subTest(line[:20]):
                self.stops(command(line), "unparsed", SMALL)
