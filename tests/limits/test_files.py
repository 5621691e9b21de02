"""Files that users write, at and past their limits."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from .capped import FAR, MIB, SMALL, Cap, CappedTest, Outcome, Row, each
from .constants import limit

YAML_BYTES = limit("yaml:maxBytes")
# yaml-cpp keeps some 200 bytes for each sign and value between brackets, until those close.
BRACKETS = Cap(384, 10)


class FilesTest(CappedTest):
    daemon_cap = Cap(512, 30)

    def policy(self, text: str, cap: Cap = SMALL) -> Outcome:
        return self.nodgate("policy", "check", self.write("policy.yaml", text), cap=cap)

    def workflow(self, nodes: str, top: str = "") -> Outcome:
        text = f"{top}\ndefaults: {{repo: none}}\nnodes:\n{nodes}\n"
        return self.nodgate("workflow", "check", self.write("flow.yaml", text))

    def test_policies(self) -> None:
        def extending(count: int) -> Outcome:
            for number in range(min(count, 100)):
                self.write(f"part{number}.yaml", "version: 1\n")
            return self.policy(f"extends: [{each('part#.yaml', count)}]")

        def host(name: str) -> Outcome:
            return self.policy(f"network: {{rules: [{{host: {name}, verdict: deny}}]}}")

        def padded(size: int) -> Outcome:
            text = "version: 1\n#".ljust(min(size, 2 * YAML_BYTES), "x")
            return self.nodgate("policy", "check", self.write("policy.yaml", text, size))

        def ceilings(count: int) -> Outcome:
            return self.policy("ceilings:\n" + each("- {name: c#, policy: 'version: 1'}", count, "\n"))

        def chain(length: int) -> Outcome:
            self.write("link1.yaml", "version: 1\n")
            for number in range(2, length):
                self.write(f"link{number}.yaml", f"extends: link{number - 1}.yaml")
            return self.policy(f"extends: link{length - 1}.yaml")

        self.go_through(
            Row("chain", limit("policy:longestChain"), chain, "more than 16 policies", far=10),
            Row(
                "path pattern",
                limit("policy:longestPathPattern"),
                lambda n: self.policy(
                    f"network: {{rules: [{{host: a.test, paths: [{'/'.ljust(n, 'a')}], verdict: deny}}]}}"
                ),
                "longer than (512|4096)",
            ),
            Row("bytes", YAML_BYTES, padded, "limit of 1048576 bytes"),
            Row("extended", limit("policy:mostPolicies"), extending, "more than 64 policies"),
            Row("ceilings", limit("policy:mostCeilings"), ceilings, "32 ceilings"),
            Row(
                "value",
                limit("policy:longestText"),
                lambda n: self.policy(f"files: {{hide: [{'a' * n}]}}"),
                "longer than 4096",
            ),
            Row("host", 253, lambda n: host(("a." * n)[: n - 1] + "a"), "253", far=10),
            Row("label", 63, lambda n: host("a" * n + ".test"), "63", far=10),
            Row(
                "timeout",
                limit("policy:longestApprovalSeconds"),
                lambda n: self.policy(f"approvals: {{timeout: {n}}}"),
                "to 604800",
                far=10**20,
            ),
            Row(
                "rate",
                limit("policy:largestCount"),
                lambda n: self.policy(f"network: {{limits: [{{requests_per_minute: {n}}}]}}"),
                "to 1000000000",
            ),
        )

    def test_thousands_of_rules_decide_a_run(self) -> None:
        rule = "  - {host: h#.example.test, methods: [GET, POST], paths: [/v1/items/**], verdict: deny}"
        file = self.write("many.yaml", "network:\n  rules:\n" + each(rule, 6000, "\n"))
        script = "curl -s http://h5999.example.test/v1/items/7"
        shown = self.works(self.nodgate("run", "--unattended", "--policy", file, "--", "sh", "-c", script))
        self.assertIn("network.rules[5999]", shown)
        too_many = "network:\n  rules:\n" + each(rule, 11000, "\n")
        self.refuses(self.policy(too_many), "effective policy is larger than the limit of 1048576")

    def test_imports(self) -> None:
        def endpoints(count: int) -> Outcome:
            listed = each("    - {host: h#.example.test, port: 443}", count, "\n")
            text = "version: 1\nnetwork_policies:\n  all:\n    binaries: [{path: /bin/a}]\n"
            text += f"    endpoints:\n{listed}"
            return self.nodgate("policy", "import", "--from", "openshell", self.write("theirs.yaml", text))

        self.go_through(Row("endpoints", limit("drafting:mostClauses"), endpoints, "more than 2000"))

        def padded(size: int) -> Outcome:
            file = self.write("theirs.yaml", "version: 1\nnetwork_policies: {}\n#".ljust(size))
            return self.nodgate("policy", "import", "--from", "openshell", file)

        def spelled_out(count: int) -> Outcome:
            """Each rule becomes a hundred paths of 400 bytes."""
            rules = each(f"{{allow: {{method: GET, path: '/#{'a' * 400}[0-9][0-9]'}}}}", count)
            endpoint = f"{{host: a.test, port: 443, protocol: rest, enforcement: enforce, rules: [{rules}]}}"
            entry = f"{{binaries: [{{path: /bin/a}}], endpoints: [{endpoint}]}}"
            file = self.write("theirs.yaml", f"version: 1\nnetwork_policies: {{all: {entry}}}")
            return self.nodgate("policy", "import", "--from", "openshell", file)

        self.go_through(Row("bytes", YAML_BYTES, padded, "limit of 1048576 bytes", far=1))
        self.assertGreater(len(self.works(spelled_out(25))), 0.95 * YAML_BYTES)
        self.refuses(spelled_out(26), "1048576|1 MiB")

    def test_an_imported_pattern_is_spelled_out(self) -> None:
        def spellings(count: int) -> int:
            rule = {"allow": {"method": "GET", "path": "/{" + each("item#", count, ",") + "}"}}
            endpoint = {"host": "a.test", "port": 443, "protocol": "rest", "enforcement": "enforce"}
            entry = {"binaries": [{"path": "/bin/a"}], "endpoints": [endpoint | {"rules": [rule]}]}
            file = self.write("theirs.yaml", json.dumps({"version": 1, "network_policies": {"all": entry}}))
            return self.works(self.nodgate("policy", "import", "--from", "openshell", file)).count('"/item')

        most = limit("drafting:mostAlternatives")
        self.assertEqual([spellings(most), spellings(most + 1)], [most, 0])

    def test_workflows(self) -> None:
        def node(members: str) -> Outcome:
            return self.workflow(f"  a: {{command: 'true', {members}}}")

        def brought(size: int) -> Outcome:
            self.write("input", "", size)
            return node("inputs: [./input]")

        def inputs(count: int) -> Outcome:
            for number in range(min(count, 100)):
                self.write(f"in{number}", "")
            return node(f"inputs: [{each('./in#', count)}]")

        chain = "  n0: {command: 'true'}\n"
        self.go_through(
            Row(
                "nodes",
                limit("workflow:mostNodes"),
                lambda n: self.workflow(
                    chain + "".join(f"  n{at}: {{command: 'true', needs: n{at - 1}}}\n" for at in range(1, n))
                ),
                "1000",
            ),
            Row(
                "parallel",
                limit("workflow:mostParallel"),
                lambda n: self.workflow(chain, f"parallel: {n}"),
                "to 64",
            ),
            Row("retries", limit("workflow:mostRetries"), lambda n: node(f"retries: {n}"), "to 20"),
            Row("inputs", limit("workflow:mostArtifactsOfANode"), inputs, r"\b64\b"),
            Row(
                "outputs",
                limit("workflow:mostArtifactsOfANode"),
                lambda n: node(f"outputs: [{each('o#', n)}]"),
                r"\b64\b",
            ),
            Row("name", limit("workflow:longestName"), lambda n: node(f"outputs: [{'o' * n}]"), r"\b80\b"),
            Row("time", limit("workflow:longestDays"), lambda n: node(f"timeout: {n}s"), "14d", far=10**20),
            Row("artifact", limit("workflow:largestArtifact"), brought, "limit of 64 MiB"),
            Row(
                "task",
                limit("daemon:longestTask"),
                lambda n: self.workflow(f"  a: {{command: 'true', task: {'t' * n}}}"),
                "120000",
                far=5,
            ),
        )

    def test_skills(self) -> None:
        def signed(name: str = "notes", description: str = "Notes", needs: str = "version: 1") -> Path:
            shutil.rmtree(self.home / "skill", ignore_errors=True)
            self.write("skill/nodgate-permissions.yaml", needs)
            return self.write(
                "skill/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n"
            ).parent

        def sign(folder: Path) -> Outcome:
            return self.nodgate("skill", "sign", folder)

        def files(count: int) -> Outcome:
            folder = signed()
            for number in range(count - 2):
                (folder / str(number)).touch()
            return sign(folder)

        def deep(levels: int) -> Outcome:
            folder = signed()
            self.write("skill/" + "d/" * levels + "file", "")
            return sign(folder)

        def large(size: int) -> Outcome:
            folder = signed()
            self.write("skill/data", "", size - sum(file.stat().st_size for file in folder.iterdir()))
            return sign(folder)

        self.go_through(
            Row("files", limit("skills:mostFiles"), files, "2000 files", far=1),
            Row("levels", limit("skills:deepestFolder"), deep, "16 levels", far=10),
            Row("bytes", limit("skills:mostBytes"), large, "32 MiB"),
            Row("name", limit("skills:longestName"), lambda n: sign(signed(name="n" * n)), "1 to 64"),
            Row(
                "description",
                limit("skills:longestDescription"),
                lambda n: sign(signed(description="d" * n)),
                "8 KiB",
            ),
            Row(
                "needs",
                limit("skills:mostNeedsInList"),
                lambda n: sign(signed(needs=f"commands: [{each('c#', n)}]")),
                r"\b100\b",
            ),
            Row(
                "ports",
                limit("skills:mostPartsOfHost"),
                lambda n: sign(signed(needs=f"hosts: [{{host: a.test, ports: [{each('1#', n)}]}}]")),
                r"\b10\b",
            ),
            Row(
                "query",
                limit("skills:longestQuery"),
                lambda n: self.nodgate("skill", "search", "q" * n),
                "limit of 1000 bytes",
            ),
        )

    def named_by(self, text: str, *words: str) -> Callable[[Path], Outcome]:
        """A reader that meets the file in place of the @ in `text`."""
        return lambda file: self.nodgate(*words, self.write("outer.yaml", text.replace("@", str(file))))

    def setting(self, name: str, *words: str) -> Callable[[Path], Outcome]:
        def attempt(file: Path) -> Outcome:
            link = self.home / "state" / name
            link.symlink_to(file)
            try:
                return self.nodgate(*words)
            finally:
                link.unlink()

        return attempt

    def yaml_readers(self) -> dict[str, Callable[[Path], Outcome]]:
        """Those of the daemon."""
        return {
            "run --policy": lambda file: self.nodgate("run", "--policy", file, "--", "true"),
            "run --agent": lambda file: self.nodgate("run", "--agent", file),
            "workflow": lambda file: self.nodgate("workflow", "check", file),
            "a node's policy": self.named_by("nodes: {a: {command: a, policy: @}}", "workflow", "check"),
            "extends": self.named_by("extends: @", "run", "--agent", "claude", "--policy"),
            "a profile's extends": self.named_by("extends: @", "run", "--agent"),
            "ceiling": lambda file: self.nodgate("identity", "create", "a", "--ceiling", file),
            "repositories.yaml": self.setting("repositories.yaml", "run", "--", "true"),
            "storage.yaml": self.setting("storage.yaml", "run", "--", "true"),
            "telemetry.yaml": self.setting("telemetry.yaml", "telemetry", "status"),
        }

    def test_no_reader_waits_for_or_swallows_what_is_no_file(self) -> None:
        os.mkfifo(self.home / "fifo.yaml")
        (self.home / "zero.yaml").symlink_to("/dev/zero")
        self.write("huge.yaml", "", FAR * 64 * MIB)
        readers = self.yaml_readers() | {
            "a workflow's input": self.named_by(
                "nodes: {a: {command: a, inputs: [@]}}",
                "workflow",
                "check",
            ),
            "verify": lambda file: self.nodgate("verify", file),
            "policy check": lambda file: self.nodgate("policy", "check", file),
        }
        for name, read in readers.items():
            for file, words in [
                ("fifo.yaml", "a pipe|(ordinary|regular) file"),
                ("zero.yaml", "larger than the limit|(ordinary|regular) file"),
                ("huge.yaml", "larger than the limit|not a zip"),
            ]:
                with self.subTest(name, file=file):
                    self.refuses(read(self.home / file), words)

    def test_keys_and_certificates(self) -> None:
        def padded(text: str, size: int) -> Path:
            return self.write("padded", text.ljust(size, "\n"))

        def trusting(size: int) -> Outcome:
            policy = self.write("trust.yaml", f"network: {{trust: [{padded(root, size)}]}}")
            return self.nodgate("run", "--policy", policy, "--", "true")

        def verify(option: str, size: int) -> Outcome:
            return self.nodgate("verify", bundle, option, padded(key, size))

        def accept(size: int) -> Outcome:
            return self.nodgate("identity", "accept", "holder", padded(certificate, size), "--key", certifier)

        key, bundle = self.works(self.nodgate("key")), self.home / "sample.zip"
        root = self.works(self.nodgate("run", "--name", "sample", "--", "sh", "-c", 'cat "$SSL_CERT_FILE"'))
        root = root[root.rindex("-----BEGIN") :]
        self.works(self.nodgate("export", "sample", "-o", bundle))
        holder = self.query("identity", "create", "holder")["key"]
        with patch.dict(self.environment, NODGATE_HOME=f"{self.home}/colleague"):
            certifier = self.works(self.nodgate("key"))
            certificate = self.works(self.nodgate("identity", "certify", holder))
            self.nodgate("daemon", "stop")
        words = "larger than the limit"
        self.go_through(
            Row("trust", limit("daemon:largestTrustFile"), trusting, words, far=1),
            Row("key", limit("cli:maxKeyFileBytes"), lambda n: verify("--key", n), words + "|not a public"),
            Row("signers", limit("receipts:largestSignerList"), lambda n: verify("--signers", n), words, 1),
            Row("certificate", limit("cli:maxCertificateBytes"), accept, words),
        )

    def test_keys_and_certificates_that_never_end(self) -> None:
        key = self.works(self.nodgate("key")).strip()
        commands: list[list[object]] = [
            ["verify", self.write("empty.zip", ""), "--key", "/dev/zero"],
            ["verify", self.home / "empty.zip", "--signers", "/dev/zero"],
            ["skill", "trust", self.write("huge.key", "", 2**32)],
            ["identity", "accept", "a", "/dev/zero", "--key", key],
            ["run", "--policy", self.write("trust.yaml", "network: {trust: [/dev/zero]}"), "--", "true"],
        ]
        for words in commands:
            with self.subTest(words[0]):
                self.refuses(self.nodgate(*words), "larger than the limit|not a public key")

    def test_a_pipe_with_a_writer_is_read_by_the_command_line(self) -> None:
        shown = self.works(self.nodgate("policy", "show", "/dev/stdin", stdin="approvals: {timeout: 77}"))
        self.assertIn("77", shown)

    def test_bombs(self) -> None:
        aliases = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{each(f'*a{n}', 9)}]\n" for n in range(25))
        for text, words in [(aliases, "expand to more than 1048576"), ("[" * 3200, "deeper than 32")]:
            for name, read in self.yaml_readers().items():
                with self.subTest(name, bomb=words):
                    self.refuses(read(self.write("bomb.yaml", text)), words)
        self.refuses(self.policy("[" + "0," * (YAML_BYTES // 2 - 2) + "]", BRACKETS), "expected a map")
        for piece in ("[", "- ", "? "):
            with self.subTest(piece):
                self.refuses(self.policy(piece * (YAML_BYTES // len(piece)), BRACKETS), "deeper than 32")

    def test_a_chain_of_profiles(self) -> None:
        def chain(length: int) -> Outcome:
            self.write("profiles/p1.yaml", "program: 'true'")
            for number in range(2, length + 1):
                self.write(f"profiles/p{number}.yaml", json.dumps({"extends": f"./p{number - 1}.yaml"}))
            return self.nodgate("run", "--agent", self.home / f"profiles/p{length}.yaml")

        self.go_through(Row("chain", limit("agents:longestProfileChain"), chain, "more than 16 profiles"))
