"""Actions for `nodgate check`, which decides as a live run does."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any

from .capped import FAR, MIB, Cap, CappedTest
from .constants import limit

POLICY = """
network:
  default: allow
  providers: [model.test]
  rules:
    - {host: git.test, git: [push], refs: [main], verdict: deny}
    - {host: graph.test, graphql: [mutation], verdict: deny}
    - {host: paths.test, paths: [/admin], verdict: deny}
sql: {default: allow}
"""
MEDIUM = Cap(384, 15)


def post(body: str | bytes, url: str = "https://a.test/", **headers: str) -> dict[str, Any]:
    content = {"body": body} if isinstance(body, str) else {"body_base64": base64.b64encode(body).decode()}
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return {"kind": "http", "method": "POST", "url": url, "headers": named, **content}


def push(refs: int, length: int = 0) -> dict[str, Any]:
    names = [f"refs/heads/b{number}".ljust(length, "b") for number in range(refs)]
    lines = (f"{'0' * 40} {'1' * 40} {name}\n" for name in names)
    body = "".join(f"{len(line) + 4:04x}{line}" for line in lines) + "0000"
    return post(body, "https://git.test/r/git-receive-pack")


def mcp(*messages: Any) -> dict[str, Any]:
    return {"kind": "mcp", "messages": messages}


def gzip_bomb(mebibytes: int) -> bytes:
    packer = zlib.compressobj(wbits=31)
    first, again = (packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * (mebibytes - 1)


def command(line: str) -> dict[str, Any]:
    return {"kind": "command", "command": line}


def tool_call(tool: str, number: int = 1, /, **arguments: Any) -> dict[str, Any]:
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


class CheckingTest(CappedTest):
    policy = POLICY

    def check(self, action: str | dict[str, Any], cap: Cap = MEDIUM) -> str:
        line = action if isinstance(action, str) else json.dumps(action)
        return self.works(
            self.nodgate("check", "--policy", self.write("p.yaml", self.policy), stdin=line, cap=cap)
        )

    def allows(self, action: str | dict[str, Any], cap: Cap = MEDIUM) -> None:
        answer = json.loads(self.check(action, cap))
        self.assertEqual((answer["verdict"], answer["findings"]), ("allow", []), answer)

    def stops(self, action: str | dict[str, Any], words: str, cap: Cap = MEDIUM) -> None:
        answer = self.check(action, cap)
        self.assertIn(json.loads(answer)["verdict"], ("ask", "deny"), answer)
        self.assertRegex(answer, words)

    def findings(self, action: dict[str, Any]) -> list[str]:
        return [finding["id"] for finding in json.loads(self.check(action))["findings"]]

    def reaches(
        self, key: str, action: Callable[[int], str | dict[str, Any]], words: str, far: int = FAR
    ) -> None:
        with self.subTest(key, size="at the limit"):
            self.allows(action(limit(key)))
        for size in (limit(key) + 1, limit(key) * far):
            with self.subTest(key, size=size):
                self.stops(action(size), words)
