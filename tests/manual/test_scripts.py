"""Types into a shell the examples that need nothing but nodgate."""

import json
import os
import re
import signal

from support.stage import until

from manual.pages import ROOT, Block, blocks, exchanges, runs, shows
from manual.reader import BUILD, Reader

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
                self.type(command.replace("ID", self.card()))
                continue
            if command == "nodgate approvals":
                self.card()
            output = self.type(command)
            self.assertTrue(shows(expected, output), f"{block}: `{command}` printed\n{output}")

    @runs(("getting-started.md", "--agent claude"), *blocks("console", "getting-started.md"))
    def test_getting_started(self, agent: Block, *steps: Block) -> None:
        self.folder = self.home
        for step in steps:
            self.follow(step)
        self.assertEqual(self.ask("ls"), [])
        self.type(agent.typed())

    @runs(
        ("policy.md", "| nodgate check"),
        ("command-rules.md", "| nodgate check"),
        ("browser.md", "| nodgate check"),
        ("messages.md", '"kind":"message"'),
        ("container-gateway.md", '"kind":"container"'),
        ("container-gateway.md", "blocked_paths:"),
    )
    def test_verdicts(
        self, request: Block, command: Block, upload: Block, message: Block, link: Block, containers: Block
    ) -> None:
        self.follow(request)
        self.follow(command)
        self.assertEqual(json.loads(self.type(upload.typed()))["verdict"], "ask")
        self.write("project/policy.yaml", containers.typed())
        self.write("project/actions", message.typed() + link.typed())
        verdicts = map(json.loads, self.type("nodgate check --policy policy.yaml <actions").splitlines())
        self.assertEqual(
            [(each["verdict"], each["rule"]) for each in verdicts],
            [("allow", "messages.workflow"), ("deny", "containers.blocked_paths")],
        )

    @runs(("README.md", "nodgate land"))
    def test_readme(self, example: Block) -> None:
        output = self.type(example.typed({"nodgate diff": "nodgate wait fix; nodgate diff"}))
        self.assertIn("+Fix the flaky test", output)
        self.assertIn("Sealed and whole", output)

    @runs(("agents.md", "nodgate agents"))
    def test_agents(self, example: Block) -> None:
        self.type(example.typed())
        self.assertEqual(self.exit_codes(), [0, 0, 0])

    @runs(
        ("evidence.md", "nodgate export"),
        ("evidence.md", "verify_bundle.py"),
        ("keys.md", "signer add"),
        ("keys.md", "# The release team"),
    )
    def test_evidence(self, export: Block, script: Block, trust: Block, signers: Block) -> None:
        self.type(f"nodgate run --name RUN -- true; ln -s '{ROOT}/clients' .")
        self.assertIn("Sealed and whole", self.type(export.typed()))
        self.assertIn("Sealed and whole", self.type(script.typed()))
        homeless = self.type('env -i "$(command -v nodgate)" verify --json run.zip')
        self.assertEqual(json.loads(homeless)["status"], "sealed")

        key = self.write("project/ada.pub", self.type("nodgate key")).read_text().strip()
        keys: dict[str, object] = {"ed25519:5c1e…07d4": key, "e92b…41aa": "ab" * 32}
        self.write("project/signers.txt", signers.typed(keys))
        self.addCleanup(self.attempt, "NODGATE_HOME=~/other nodgate daemon stop")
        output = self.type(f"export NODGATE_HOME=~/other\n{trust.typed()}")
        self.assertEqual(len(re.findall(r"Signed by .*Ada", output)), 2, output)

    @runs(("drafting.md", "policy suggest"))
    def test_drafting(self, example: Block) -> None:
        self.write("project/sandbox.yaml", OPENSHELL)
        self.type("nodgate run --name RUN -- true")
        self.type(example.typed())
        self.type("grep docs.test policy.yaml; nodgate policy check least.yaml")

    @runs(("identities.md", "identity create"), ("identities.md", "identity certify"))
    def test_identities(self, making: Block, certifying: Block) -> None:
        self.write("project/policies/writer.yaml", "version: 1\nextends: strict\n")
        self.write("project/actions.jsonl", '{"kind":"http","method":"GET","url":"https://docs.test/"}\n')
        self.assertIn('"verdict":"deny"', self.type(making.typed()))

        theirs = "NODGATE_HOME=~/certifier nodgate"
        self.addCleanup(self.attempt, f"{theirs} daemon stop")
        for name in ("team", "writer"):
            changes: dict[str, object] = {
                "writer": name,
                "nodgate identity certify": f"{theirs} identity certify",
                "ed25519:…": self.ask(f"identity show {name}")["key"],
                "THEIR-KEY": f"$({theirs} key)",
            }
            self.type(certifying.typed(changes))
        self.assertEqual(self.ask("identity show writer")["tier"], "certified")

    @runs(("skills.md", "skill sign"))
    def test_skills(self, example: Block) -> None:
        self.write("project/release-notes/SKILL.md", SKILL)
        self.assertIn("Writes a changelog", self.type(example.typed()))

    @runs(("window-starting.md", "--template"), ("window-starting.md", '"templates"'))
    def test_template(self, example: Block, templates: Block) -> None:
        self.write("state/templates.json", templates.typed({"/src/app": self.folder}))
        self.type(example.typed())
        (run,) = self.ask("ls")
        self.assertEqual((run["task"], run["policy"]), ("Update the changelog", "strict"))

    @runs(("storage.md", "storage set"))
    def test_storage(self, example: Block) -> None:
        self.type("nodgate run -- true")
        self.type(example.typed())
        self.assertIn("30d", (self.home / "state/storage.yaml").read_text())

    @runs(("recovery.md", "--resume"))
    def test_recovery(self, example: Block) -> None:
        self.type(
            "nodgate run -d --name RUN -- sh -c 'cat left 2>&- || { echo Kept | tee left; sleep 600; }'"
        )
        until(lambda: "Kept" in self.type("nodgate transcript RUN"), "the agent")
        daemon = self.ask("daemon status")["pid"]
        os.kill(daemon, signal.SIGKILL)
        until(lambda: self.attempt("nodgate daemon status --json")[1].count("null"), "the daemon's end")
        self.assertRegex(self.type(example.typed()), "(?s)interrupted.*Kept")

    @runs(("upgrading.md", "daemon status"), ("upgrading.md", "nodgate.db.v1.backup"))
    def test_upgrading_and_going_back(self, upgrade: Block, back: Block) -> None:
        sample, state = ROOT / "tests/upgrade/samples/database-1", self.home / ".local/share/nodgate"
        self.environment["NODGATE_HOME"] = str(state)
        self.type(f"mkdir -p {state}; cp '{sample}'/{{nodgate.db,signing.key}} {state}; nodgate ls")
        self.assertIn("exited", self.type(upgrade.typed()))
        self.type(f"nodgate daemon stop\n{back.typed()}")
        version = (
            "python3 -c \"import sqlite3; print(*sqlite3.connect('{}').execute('pragma user_version'))\""
        )
        self.assertEqual(self.type(version.format("nodgate.db")), "(1,)\n")
        self.assertNotEqual(self.type(version.format("newer/nodgate.db")), "(1,)\n")

    @runs(("examples/publish/README.md", "workflow run"), ("workflow-bundles.md", "workflow export"))
    def test_workflow(self, example: Block, export: Block) -> None:
        first, rest = example.typed().split("\n", 1)
        self.type(f"cp -r '{ROOT}/examples' .; nodgate key >signer.txt; {first}")
        output = self.type(
            rest.replace("# shows the draft; then: nodgate approve ID", f"; nodgate approve {self.card()}")
        )
        self.assertIn("The workflow succeeded", output)
        self.assertIn("Sealed and whole", self.type(export.typed()))

    @runs(("install.md", "cmake --install"), ("install.md", "apt install"), ("install.md", "apt remove"))
    def test_installing(self, install: Block, doctor: Block, stop: Block) -> None:
        self.installed("bin/nodgate-gui")
        self.type(install.typed({"build": f"'{BUILD}'"}))
        self.environment["PATH"] = f"{self.home}/.local/bin:/usr/bin:/bin"
        self.assertIn("Sandbox", self.type(doctor.typed()))
        self.type(f"nodgate run -- true\n{stop.typed()}")
        self.assertIn("null", self.attempt("nodgate daemon status --json")[1])
