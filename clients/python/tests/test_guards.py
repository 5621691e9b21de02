import json
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack

from support.stage import PATIENCE, PROGRAM

from nodgate import ApiError, Client

from .home import HomeTest


class GuardsTest(HomeTest):
    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def curl(self, url: str, *options: str) -> str:
        """A request that the API would serve, if it got there."""
        headers = ["-H", f"Authorization: Bearer {self.token}"]
        return shlex.join(["curl", "-s", "-w", " status %{http_code}\n", *headers, *options, url])

    def test_token_host_and_origin(self) -> None:
        self.assertEqual(self.http("GET", "/v1/runs")[0], 200)
        for expected, headers in [
            (200, {"Authorization": f"bearer {self.token}", "Host": f"LocalHost:{self.port}"}),
            (200, {"Origin": f"http://127.0.0.1:{self.port}"}),
            (401, {"Authorization": ""}),
            (401, {"Authorization": f"Bearer {self.token[:-1]}"}),
            (401, {"Authorization": f"Bearer {self.token[:-1]}x"}),
            (401, {"Authorization": f"Basic {self.token}"}),
            (403, {"Host": f"rebound.test:{self.port}"}),
            (403, {"Host": "127.0.0.1"}),
            (403, {"Origin": "https://page.test"}),
            (403, {"Origin": "http://localhost:1"}),
            (403, {"Origin": "null"}),
        ]:
            with self.subTest(headers=headers):
                status, replied, _ = self.http("GET", "/v1/runs", **headers)
                self.assertEqual(status, expected)
                self.assertNotIn("Access-Control-Allow-Origin", replied)
        with self.assertRaises(ValueError):
            Client("http://elsewhere.test:80", self.token)

    def test_rotation_ends_the_old_token_and_its_streams(self) -> None:
        file = self.home / "state/api.token"
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)
        with self.client.events() as events:
            next(events)
            self.cli("api", "token", "--rotate")
            self.assertEqual(self.http("GET", "/v1/runs")[0], 401)
            renewed = Client.local(PROGRAM)
            renewed.start(["true"])
            self.assertEqual(list(events), [])
        file.chmod(0o644)
        with self.assertRaisesRegex(ApiError, "open to other users"):
            renewed.runs()

    def test_bad_requests_name_cause_and_remedy(self) -> None:
        for expected, words, method, target, body in [
            (404, "openapi.json", "GET", "/v2/runs", None),
            (404, "there is no run", "GET", "/v1/runs/none", None),
            (404, "no approval", "POST", "/v1/approvals/none/approve", None),
            (405, "GET or POST", "PUT", "/v1/runs", None),
            (400, "cannot be read", "POST", "/v1/runs", '{"task": "a", "task": "b"}'),
            (400, "Did you mean", "POST", "/v1/runs", '{"command": ["true"], "polcy": "strict"}'),
            (400, "array of strings", "POST", "/v1/runs", '{"command": "true"}'),
            (400, "takes no query", "POST", "/v1/runs?policy=strict", '{"command": ["true"]}'),
            (400, "is empty", "POST", "/v1/runs", '{"command": ["true"], "policy": ""}'),
            (400, "action is missing", "POST", "/v1/check", "{}"),
            (400, "whole number", "GET", "/v1/runs/a/events?after=x", None),
            (413, "4 MiB", "POST", "/v1/check", " " * (5 << 20)),
            (422, "no-such-program", "POST", "/v1/runs", '{"command": ["no-such-program"]}'),
        ]:
            with self.subTest(target=target, words=words):
                status, _, reply = self.http(method, target, body)
                error = json.loads(reply)["error"]
                self.assertEqual(status, expected)
                self.assertIn(words, error["message"] + error["remedy"])
        self.assertEqual(self.client.runs(), [])

    def test_limits_on_streams_and_connections(self) -> None:
        with ExitStack() as held:
            for _ in range(32):
                held.enter_context(self.client.events())
            with self.assertRaisesRegex(ApiError, "32 event streams"):
                self.client.events()
            self.assertEqual(self.client.runs(), [])
            for _ in range(40):
                last = held.enter_context(self.connect())
            self.assertIn(b" 503 ", last.recv(100))

    def test_a_request_that_stalls_is_dropped(self) -> None:
        with self.connect() as slow:
            slow.sendall(b"GET /v1/runs HTTP/1.1\r\n")
            self.assertIn(b" 408 ", slow.recv(100))

    def test_a_client_that_closes_its_side_learns_what_was_done(self) -> None:
        body = json.dumps({"command": ["true"]})
        with self.connect() as piped:
            piped.sendall(
                f"POST /v1/runs HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
                f"Authorization: Bearer {self.token}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            piped.shutdown(socket.SHUT_WR)
            self.assertIn(b" 201 ", piped.recv(100))

    def test_no_policy_leads_a_sandbox_to_the_api(self) -> None:
        here = f"127.0.0.1:{self.port}"
        names = ["127.0.0.1", "localhost"]
        network = {
            "default": "allow",
            "rules": [{"host": name, "ports": [self.port], "verdict": "allow"} for name in names],
            "resolve": {"api.test:80": here, "site.test:80": self.site.address},
        }
        policy = self.policy("listing", network=network, inspect={"secrets": "off"})
        urls = [f"http://{name}:{self.port}/v1/runs" for name in names] + ["http://api.test/v1/runs"]
        script = "; ".join(self.curl(url, "--noproxy", "") for url in [*urls, "http://site.test/"])

        def expect_refusals(output: str) -> None:
            self.assertEqual(output.count("nodgate's own API"), len(urls), output)
            self.assertIn("served", output)

        expect_refusals(self.output_of(script, policy=policy))
        expect_refusals(self.output_of(script, policy=policy, audit=True))
        self.assertIn("status 000", self.output_of(self.curl(urls[0]), policy=policy))

        by_proxy = self.policy("proxy", network={**network, "upstream_proxy": f"http://{here}"})
        self.assertIn("nodgate's own API", self.output_of("curl -s http://site.test/", policy=by_proxy))

        self.cli("api", "stop")
        earlier = self.cli("run", "-d", "--policy", policy, "--", "sh", "-c", f"read go; {script}").strip()
        self.cli("api", "start", "--port", str(self.port))
        self.client.send(earlier, "")
        self.client.wait(earlier, PATIENCE)
        expect_refusals(self.client.transcript(earlier))

    def test_a_host_run_with_the_token_is_no_person(self) -> None:
        approval = self.waiting_request()
        api = f"http://127.0.0.1:{self.port}/v1"
        self.assertIn("status 200", self.output_of(self.curl(f"{api}/approvals"), runtime="host"))
        for request in [
            self.curl(f"{api}/approvals/{approval['id']}/approve", "-X", "POST"),
            self.curl(f"{api}/runs", "-d", '{"command": ["true"]}'),
            self.curl(f"{api}/grants"),
        ]:
            self.assertRegex(self.output_of(request, runtime="host"), r"(?s)a run cannot.*status 403")
        self.assertIn("a run cannot", self.output_of(f"{PROGRAM} api token", runtime="host"))
        self.assertEqual([each["id"] for each in self.client.approvals()], [approval["id"]])
        self.assertEqual(self.site.received, [])

    def test_a_caller_that_cannot_be_seen_is_no_person(self) -> None:
        approval = self.waiting_request()
        script = f"""
import ctypes, os
from http.client import HTTPConnection
connection = HTTPConnection("127.0.0.1", {self.port})
# Root sees every process of its own. Anyone else cannot see one that is not dumpable, as sshd is not.
os.setuid(65534) if os.getuid() == 0 else ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)
headers = {{"Authorization": "Bearer {self.token}"}}
connection.request("POST", "/v1/approvals/{approval["id"]}/approve", headers=headers)
response = connection.getresponse()
print(response.status, response.read())
"""
        printed = subprocess.check_output([sys.executable, "-c", script], text=True)
        self.assertRegex(printed, "^403 .*may be an agent")
        self.assertEqual(len(self.client.approvals()), 1)
