"""The examples whose run is in a container, beside a browser or on another machine."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

from support.stage import until

from manual.pages import ROOT, Block, runs
from manual.reader import Reader
from manual.servers import IMAGE, free_port, serve

STORAGE = '[storage]\ndriver = "overlay"\ngraphroot = "{0}/images"\nrunroot = "{0}/run/containers"\n'
CONTAINER = "--network=none --log-driver=k8s-file --ulimit=nofile=1024 --ulimit=nproc=4096"
# It can reach nothing.
CHROMIUM = """chromium --headless --disable-gpu --remote-debugging-port=0 --user-data-dir=$HOME/hosted \
    --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --password-store=basic \
    --disable-background-networking --disable-component-update"""
E2B_KEY = "e2b_" + "5ec2e7" * 6 + "0000"


class Places(Reader):
    def setUp(self) -> None:
        super().setUp()
        self.write("project/Makefile", "test:\n\t@echo Tested\n")
        self.type("git add .; git commit -qm Test")

    def make_image(self, name: str) -> None:
        settings = self.write("storage.conf", STORAGE.format(self.home))
        self.environment |= {"CONTAINERS_STORAGE_CONF": str(settings), "XDG_RUNTIME_DIR": f"{self.home}/run"}
        self.addCleanup(
            self.attempt,
            "nodgate daemon stop; podman rm -af --time=0; podman rmi -af; podman system migrate",
        )
        self.type(f"mkdir -m 700 ~/run ~/image; (cd ~/image; '{IMAGE}' {name})")

    @runs(("runs.md", "nodgate rewind"))
    def test_two_runs(self, example: Block) -> None:
        self.make_image("my-dev")
        self.agent_does("for step in 1 2 3; do echo Step $step >NOTES.md; echo Wrote $step; read -r _; done")
        first, second, rest = example.typed().split("\n", 2)
        self.type(f"{first}\n{second}")
        for step in (1, 2, 3):
            for run in "ab":
                self.see(run, f"Wrote {step}")
                self.type(f"nodgate checkpoints {run}; nodgate send {run} on")
        self.type(f"nodgate wait a; nodgate wait b\n{rest}")
        self.assertEqual(self.type("git show faster-parser:NOTES.md"), "Step 2\n")
        self.assertEqual(self.ask("ls"), [])

    def see(self, run: str, text: str) -> None:
        until(lambda: text in self.type(f"nodgate transcript {run}"), text)

    @runs(("container-gateway.md", "blocked_paths:"), ("container-gateway.md", "container_exec"))
    def test_gateway(self, policy: Block, example: Block) -> None:
        self.make_image("app")
        (npm := self.write("npm", '#!/bin/sh\necho "Passed: npm $1"\n')).chmod(0o755)
        programs = f"-v {npm}:/usr/bin/npm:ro -v /usr/bin/readlink:/usr/bin/readlink:ro"
        self.type(f"podman run -d --name api {CONTAINER} {programs} localhost/app sleep infinity")
        self.write("project/policy.yaml", policy.typed())
        outside, inside = example.typed().splitlines()
        self.agent_does(inside)
        self.assertIn("Passed: npm test", self.type(outside))

    @runs(("browser.md", "--task"), ("browser.md", "BROWSERBASE"))
    def test_browser(self, local: Block, remote: Block) -> None:
        self.agent_does('curl -fsS "$NODGATE_CDP_URL/json/list"')
        self.assertIn("about:blank", self.type(local.typed()))
        self.start(f"{CHROMIUM} {'--no-sandbox' if os.geteuid() == 0 else ''} about:blank 2>/dev/null")
        file = self.home / "hosted/DevToolsActivePort"
        until(lambda: file.exists() and "/" in file.read_text(), "Chromium")
        address = "ws://127.0.0.1:" + file.read_text().replace("\n", "")
        self.assertIn("about:blank", self.type(remote.typed({"wss://connect.browserbase.com": address})))

    @runs(("providers.md", "folder://"), ("providers.md", "mine://"))
    def test_provider(self, example: Block, trial: Block) -> None:
        self.type(f"cp -r '{ROOT}/examples' .; cp examples/provider/*-folder ~/bin/nodgate-provider-mine")
        self.assertIn("Linux", self.type(example.typed({"folder:///tmp": f"folder://{self.home}"})))
        self.assertEqual(self.type(trial.typed({"mine://x": f"mine://{self.home}/x"})), "")

    @runs(("remote-ssh.md", "sshd.sh"), ("remote-ssh.md", "nodgate doctor"), ("remote.md", "ssh://"))
    def test_ssh(self, far_side: Block, command: Block, agent: Block) -> None:
        far, port = Path(tempfile.mkdtemp(prefix="manual-far-")), free_port()
        self.addCleanup(shutil.rmtree, far)
        changes: dict[str, object] = {
            "tests/harness": f"'{ROOT}/tests/harness'",
            "/tmp/far": far,
            "2222": port,
        }
        prepare, serve, run = far_side.typed(changes).splitlines()
        self.type(prepare)
        self.start(serve.removesuffix("&"))
        self.addCleanup(self.attempt, "nodgate daemon stop")

        def listens() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        until(listens, "sshd")
        self.assertIn("Linux", self.type(run))
        self.environment["PATH"] = f"{far}/bin:{self.environment['PATH']}"  # Every host is that sshd.
        self.assertIn("Tested", self.type(command.typed()))
        self.type(agent.typed())
        self.assertEqual(sorted(run["changed_files"] for run in self.ask("ls")), [0, 0, 1])

    @runs(("hosted.md", "nodgate doctor"), ("hosted.md", "nodgate snapshot"), ("hosted.md", "E2B_API_URL"))
    def test_hosted(self, agent: Block, snapshot: Block, other_server: Block) -> None:
        port = serve(self, f"'{ROOT}/tests/hosted/mock' $(mktemp -d ~/cloud-XXX)")
        origin, domain = f"http://127.0.0.1:{port}", f"e2b.localhost:{port}"
        self.environment |= {
            "E2B_API_URL": f"{origin}/e2b/v1",
            "E2B_DOMAIN": domain,
            "E2B_SANDBOX_URL": f"{origin}/envd",
        }
        self.agent_does("echo Worked")
        self.assertIn("Worked", self.type(agent.typed({"...": E2B_KEY})))
        changes: dict[str, object] = {
            "https://sandboxes.example.net": origin,
            "sandboxes.example.net": domain,
            "...": E2B_KEY,
            "TEMPLATE": "base",
        }
        self.assertIn("Tested", self.type(other_server.typed(changes)))
        self.environment["E2B_API_KEY"] = E2B_KEY
        self.type("nodgate run -d --name RUN --runtime remote --remote e2b:// -- sh -c 'echo Up; sleep 600'")
        self.see("RUN", "Up")
        self.assertIn("Tested", self.type(snapshot.typed()))
