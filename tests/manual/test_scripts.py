"""Types the manual's examples into a shell."""

import json
import re
import time

from pages import ROOT, Block, blocks, exchanges, shows
from reader import Reader

SKILL = "---\nname: release-notes\ndescription: Writes a changelog\n---\nList what has changed.\n"
OPENSHELL = """\
version: 1
network_policies:
  docs: {endpoints: [{host: docs.test, port: 443}], binaries: [{path: /usr/bin/curl}]}
"""


class Scripts(Reader):
    def follow(self, block: Block) -> None:
        for command, expected in exchanges(block):
            if re.search(r"\bID\b", command):
                self.type(command.replace("ID", json.loads(self.type("nodgate approvals --json"))[0]["id"]))
                continue
            output = self.type(command)
            deadline = time.monotonic() + 60
            while (
                command == "nodgate approvals" and not shows(expected, output) and time.monotonic() < deadline
            ):
                time.sleep(0.05)
                output = self.type(command)
            self.assertTrue(shows(expected, output), f"{block}: `{command}` printed\n{output}")

    def script(self, page: str, index: int = 0) -> str:
        return self.type(blocks("sh", page)[index].text)

    def test_getting_started(self) -> None:
        self.folder = self.home
        for block in blocks("console", "getting-started.md"):
            self.follow(block)
        self.assertEqual(self.type("nodgate ls --json"), "[]\n")
        self.script("getting-started.md")

    def test_verdicts(self) -> None:
        for page in ("policy.md", "command-rules.md"):
            self.follow(blocks("console", page)[0])
        self.assertEqual(json.loads(self.script("browser.md", 1))["verdict"], "ask")

    def test_readme(self) -> None:
        (example,) = (block.text for block in blocks("sh", "README.md") if "nodgate land" in block.text)
        output = self.type(example.replace("nodgate diff", "nodgate wait fix; nodgate diff"))
        self.assertIn("+Fix the flaky test", output)
        self.assertIn("Sealed and whole", output)

    def test_agents(self) -> None:
        self.script("agents.md")
        self.assertEqual([run["exit_code"] for run in json.loads(self.type("nodgate ls --json"))], [0, 0, 0])

    def test_evidence_and_drafting(self) -> None:
        self.type("nodgate run --name RUN -- true")
        self.assertIn("Sealed and whole", self.script("evidence.md"))
        homeless = self.type('env -i "$(command -v nodgate)" verify --json run.zip')
        self.assertEqual(json.loads(homeless)["status"], "sealed")
        self.write("project/sandbox.yaml", OPENSHELL)
        self.script("drafting.md")
        self.type("grep docs.test policy.yaml; nodgate policy check least.yaml")

    def test_identities(self) -> None:
        self.write("project/policies/writer.yaml", "version: 1\nextends: strict\n")
        self.write("project/actions.jsonl", '{"kind":"http","method":"GET","url":"https://docs.test/"}\n')
        self.assertIn('"verdict":"deny"', self.script("identities.md"))

    def test_skills(self) -> None:
        self.write("project/release-notes/SKILL.md", SKILL)
        self.assertIn("Writes a changelog", self.script("skills.md"))

    def test_provider(self) -> None:
        self.type(f"cp -r '{ROOT}/examples' .")
        example = blocks("sh", "providers.md")[0].text
        self.assertIn("Linux", self.type(example.replace("/tmp/machines", f"{self.home}/machines")))

    def test_python_client(self) -> None:
        self.write("project/example.py", blocks("python", "api.md")[0].text)
        self.type(f"nodgate api start --port 0; PYTHONPATH='{ROOT}/clients/python' python3 -B example.py")
        self.assertIn("Sealed and whole", self.type("nodgate verify fix.zip"))
