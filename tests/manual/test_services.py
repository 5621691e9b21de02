"""The examples in which nodgate meets another program: a keyring, a server, a client or a second run."""

import json
import os
import re
import shlex
import shutil

from support.stage import Site, until

from manual.pages import ROOT, Block, exchanges, runs, shows
from manual.reader import BUILD, Reader, line_of
from manual.servers import start_keyring

LOGIN = {"accessToken": "example-access", "refreshToken": "example-refresh", "expiresAt": 4102444800000}
INITIALIZE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "a", "version": "1"},
}


class Services(Reader):
    def asking_about(self, place: str) -> str:
        """Options under which requests to that host and port ask, and then go to loopback."""
        policy = {
            "version": 1,
            "network": {"default": "ask", "resolve": {place: self.enterContext(Site()).address}},
        }
        return f"--policy {self.write('asking.yaml', json.dumps(policy))}"

    def use_node(self) -> None:
        node = shutil.which("node", path=f"{BUILD}/node/bin:{os.environ['PATH']}")
        (self.home / "bin/node").symlink_to(node or self.installed("node/bin/node"))

    @runs(("api.md", "api start"), ("api.md", "import Client"))
    def test_api(self, shell: Block, client: Block) -> None:
        self.type(shell.typed({"7717": 0}).splitlines()[0])
        port = self.ask("api status")["port"]
        _, auth, post, follow = shell.typed({"7717": port, "curl": "curl -sS"}).splitlines()
        events = self.start(f"{auth}\n{follow}")
        self.assertTrue(line_of(events))
        run = json.loads(self.type(f"{auth}\n{post}"))["id"]
        self.assertTrue(any(run in line for line in iter(lambda: line_of(events), "")))

        self.write("project/example.py", client.typed())
        self.type(f"PYTHONPATH='{ROOT}/clients/python' python3 -B example.py")
        self.assertIn("Sealed and whole", self.type("nodgate verify fix.zip"))

    @runs(("commands.md", "nodgate deny"))
    def test_commands(self, example: Block) -> None:
        self.agent_does("curl -s http://site.test >NOTES.md")
        first, rest = example.typed({"--detach": f"--detach {self.asking_about('site.test:80')}"}).split(
            "\n", 1
        )
        self.environment["id"] = self.type(f'{first}\necho "$id"').splitlines()[-1]
        self.assertIn("Sealed and whole", self.type(rest.replace("a1b2c3d4e5f", self.card())))
        self.assertIn("Use the staging host", (self.folder / "NOTES.md").read_text())

    @runs(("grants.md", "--for repo"))
    def test_grants(self, example: Block) -> None:
        self.type(
            f"nodgate run -d {self.asking_about('docs.example.com:443')} -- curl https://docs.example.com"
        )
        (approvals, _), (approve, expected), (grants, _), (revoke, _) = exchanges(example)
        card = self.card()
        self.assertIn("docs.example.com", self.type(approvals))
        output = self.type(approve.replace("a3f09c21b7e", card))
        (grant,) = (each["id"] for each in self.ask("grants"))
        expected = expected.replace("g71d2e0a94c", grant).replace("/home/me/app", str(self.folder))
        self.assertTrue(shows(expected, output), output)
        self.assertIn(grant, self.type(grants))
        self.type(revoke.replace("g71d2e0a94c", grant))
        self.assertEqual(self.ask("grants"), [])

    @runs(("network.md", '"error":"denied"'))
    def test_a_denial(self, body: Block) -> None:
        self.type(f"nodgate run -d --name a {self.asking_about('site.test:80')} -- curl -s http://site.test")
        self.type(f"nodgate deny {self.card()} --note 'Use staging.'; nodgate wait a")
        self.assertEqual(json.loads(self.type("nodgate transcript a")), json.loads(body.typed()))

    @runs(("credentials.md", "secret set"))
    def test_credentials(self, example: Block) -> None:
        start_keyring(self)
        del self.environment["ANTHROPIC_API_KEY"]
        login = self.write(".claude/.credentials.json", json.dumps({"claudeAiOauth": LOGIN}))
        self.type(example.typed({"nodgate secret": "echo example-token-0123456789 | nodgate secret"}))
        self.assertIn(str(login), [each["source"] for each in self.ask("ls")[0]["credentials"]])
        self.assertIn("GITHUB_TOKEN", self.type("nodgate secret ls"))

    @runs(("telemetry.md", "telemetry set"))
    def test_telemetry(self, example: Block) -> None:
        start_keyring(self)
        self.type("echo example-token | nodgate secret set OTLP_TOKEN; nodgate run --name fix -- true")
        collector = self.enterContext(Site())
        url = f"http://{collector.address}"
        output = self.type(example.typed({"http://localhost:4318": url, "https://otel.example.com": url}))
        self.assertIn('"class_uid"', output)
        self.type("nodgate run -- true; nodgate telemetry flush; grep class_uid ~/nodgate-events.jsonl")
        sent = [(path, headers["Authorization"]) for path, headers, _ in collector.received]
        self.assertIn(("/v1/traces", "Bearer example-token"), sent)

    @runs(("webhooks.md", "webhook add"), ("webhooks.md", "approval.waiting"))
    def test_webhooks(self, example: Block, event: Block) -> None:
        site = self.enterContext(Site())
        add, rest = example.typed({"https://hooks.example.com": f"http://{site.address}"}).split("\n", 1)
        self.type(f"{add}\nnodgate run -d {self.asking_about('site.test:80')} -- curl http://site.test")
        sent, shown = (
            json.loads(until(lambda: site.received, "an event")[0][2]),
            json.loads(event.typed()),
        )
        self.assertEqual((sent.keys(), sent["type"]), (shown.keys(), shown["type"]))
        self.assertEqual(sent["data"].keys(), shown["data"].keys())
        self.type(rest.replace("ID", self.ask("webhook ls")[0]["id"]))
        self.assertEqual(json.loads(site.received[-1][2])["type"], "webhook.test")
        self.assertEqual(self.ask("webhook ls"), [])

    @runs(("webhooks.md", "standardwebhooks"))
    def test_verifying_a_webhook(self, example: Block) -> None:
        self.use_node()
        self.type(f"ln -s '{self.installed('sdks/node_modules/standardwebhooks').parent}' node_modules")
        site = self.enterContext(Site())
        hook = self.ask(f"webhook add http://{site.address}")
        self.type(f"nodgate webhook test {hook['id']}")
        ((_, headers, body),) = site.received
        for raw, status in ((body.decode(), 0), (f"{body.decode()} ", 1)):
            given = json.dumps([hook["secret"], raw, {"headers": dict(headers)}])
            script = f"const [secret, rawBody, request] = {given};\n{example.typed()}console.log(event.type);"
            self.write("project/verify.mjs", script)
            ended, output = self.attempt("node verify.mjs")
            self.assertEqual((ended, output == "webhook.test\n"), (status, not status), output)

    @runs(("messages.md", "send_message"), ("mcp-serve.md", "request_approval text"))
    def test_scripts_in_runs(self, messages: Block, calls: Block) -> None:
        send, read = messages.typed().splitlines()
        policy = self.write("talk.yaml", "version: 1\nmessages: {default: allow}\n")

        def run(name: str, script: str) -> None:
            self.type(f"nodgate run -d --name {name} --policy {policy} -- sh -ec {shlex.quote(script)}")

        self.write("project/notes.txt", "The notes")
        self.write("project/deploy", "#!/bin/sh\necho Deployed\n").chmod(0o755)
        self.type("git add .; git commit -qm More")
        run("review", f"{read}\nnodgate mcp call send_message to=write text=Thanks")
        run("write", f"{send}\n{calls.typed()}")
        self.type(f"nodgate approve {self.card()}; nodgate wait review; nodgate wait write")
        self.assertIn("The draft is ready", self.type("nodgate transcript review"))
        self.assertRegex(self.type("nodgate transcript write"), "(?s)request_approval.*Thanks.*Deployed")

    @runs(("mcp-serve.md", "claude mcp add"))
    def test_serving_the_real_claude_code(self, example: Block) -> None:
        # What npm leaves as `claude` is a stub, behind which nodgate finds the program.
        stub = self.installed("agents/node_modules/.bin/claude")
        self.type(f"ln -sf '{stub}' ~/bin/claude; git clone -q . ~/src/app")
        (program,) = (agent["program"] for agent in self.ask("agents") if agent["name"] == "claude")
        self.type(f"ln -sf '{program}' ~/bin/claude; nodgate ls")
        script = shlex.quote(f"{example.typed()}claude mcp list")
        output = self.type(f"bwrap --dev-bind / / --unshare-net sh -ec {script}")
        self.assertRegex(output, "nodgate: .* Connected")

    @runs(("mcp-wrap.md", '"wrap"'))
    def test_wrapping_a_real_server(self, example: Block) -> None:
        self.use_node()
        self.write("tools.yaml", "version: 1\ntools: {default: allow}\n")
        note = self.write("notes/note.txt", "A note")
        # npx would download what the build has.
        fetch = re.findall(r'"npx".*server-filesystem"', example.text)[0]
        server = json.dumps(str(self.installed("agents/node_modules/.bin/mcp-server-filesystem")))
        entry = json.loads(example.typed({"/home/me": self.home, fetch: server}))
        client = self.start(shlex.join([entry["command"], *entry["args"]]))
        call = {"name": "read_text_file", "arguments": {"path": str(note)}}
        for method, params in (("initialize", INITIALIZE), ("tools/call", call)):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(request), file=client.stdin, flush=True)
            reply = json.loads(line_of(client))
        self.assertEqual(reply["result"]["content"][0]["text"], "A note")
        self.assertEqual([run["name"] for run in self.ask("ls")], ["files"])
