"""`nodgate check`, which decides as a live run does, on actions at and past their limits."""

import base64
import gzip
import json
import random
import subprocess
import zlib
from collections.abc import Callable
from typing import Any

from .capped import FAR, LARGE, MIB, PROGRAM, SMALL, Cap, CappedTest, each
from .constants import limit

POLICY = """
network:
  default: allow
  providers: [model.test]
  rules:
    - {host: git.test, git: [push], refs: [main], verdict: deny}
    - {host: graph.test, graphql: [mutation], verdict: deny}
"""
MEDIUM = Cap(384, 15)


def post(body: str | bytes, url: str = "https://a.test/", **headers: str) -> dict[str, Any]:
    content = {"body": body} if isinstance(body, str) else {"body_base64": base64.b64encode(body).decode()}
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return {"kind": "http", "method": "POST", "url": url, "headers": named, **content}


def graphql(document: str) -> dict[str, Any]:
    return post(
        json.dumps({"query": document}), "https://graph.test/graphql", Content_Type="application/json"
    )


def push(refs: int) -> dict[str, Any]:
    lines = (f"{'0' * 40} {'1' * 40} refs/heads/b{number}\n" for number in range(refs))
    body = "".join(f"{len(line) + 4:04x}{line}" for line in lines) + "0000"
    return post(body, "https://git.test/r/git-receive-pack")


def mcp(*messages: Any) -> dict[str, Any]:
    return {"kind": "mcp", "messages": messages}


def batch(count: int) -> dict[str, Any]:
    messages = [{"jsonrpc": "2.0", "id": number, "method": "tools/list"} for number in range(count)]
    return post(json.dumps(messages), Content_Type="application/json")


def tools(count: int) -> dict[str, Any]:
    listed = [{"name": f"t{number}"} for number in range(count)]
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


def gzip_bomb(mebibytes: int) -> bytes:
    packer = zlib.compressobj(wbits=31)
    first, again = (packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * (mebibytes - 1)


def command(line: str) -> dict[str, Any]:
    return {"kind": "command", "command": line}


def heredoc(size: int) -> dict[str, Any]:
    start, end = "cat > notes.md <<'END'\n", "\nEND"
    return command(start + ("It's a line.\n" * (size // 10))[: size - len(start + end)] + end)


class ActionsTest(CappedTest):
    def check(self, action: str | dict[str, Any], cap: Cap = MEDIUM) -> str:
        line = action if isinstance(action, str) else json.dumps(action)
        return self.works(
            self.nodgate("check", "--policy", self.write("p.yaml", POLICY), stdin=line, cap=cap)
        )

    def allows(self, action: str | dict[str, Any], cap: Cap = MEDIUM) -> None:
        answer = json.loads(self.check(action, cap))
        self.assertEqual((answer["verdict"], answer["findings"]), ("allow", []), answer)

    def stops(self, action: str | dict[str, Any], words: str, cap: Cap = MEDIUM) -> None:
        answer = self.check(action, cap)
        self.assertIn(json.loads(answer)["verdict"], ("ask", "deny"), answer)
        self.assertRegex(answer, words)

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
            with self.subTest(key, size="at the limit"):
                self.allows(action(limit(key)))
            for size in (limit(key) + 1, limit(key) * far):
                with self.subTest(key, size=size):
                    self.stops(action(size), words)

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
