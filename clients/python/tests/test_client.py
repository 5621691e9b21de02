import json
import subprocess

from support.stage import PATIENCE, PROGRAM

from nodgate import ApiError, Client

from .home import HomeTest


class ClientTest(HomeTest):
    def test_a_run_from_start_to_bundle(self) -> None:
        script = 'read word; echo "$word" > word.txt; echo "heard $word"; exit 3'
        self.client.start(["sh", "-c", script], name="a/b ü")
        with self.assertRaises(TimeoutError):
            self.client.wait("a/b ü", 0)
        self.assertEqual(self.client.pause("a/b ü")["state"], "paused")
        run = self.client.resume("a/b ü")["id"]
        self.client.send(run, "héllo")
        self.assertEqual(self.client.wait(run, PATIENCE)["exit_code"], 3)
        self.assertIn("heard héllo", self.client.transcript(run))
        self.assertIn("+héllo".encode(), self.client.diff(run))
        receipts = self.client.receipts(run)
        self.assertRegex(receipts[0]["by"], "^user:.* via api$")
        self.assertEqual(receipts[-1]["kind"], "seal")
        self.client.export(run, self.home / "run.zip")
        self.cli("verify", self.home / "run.zip", "--key", self.client.request("GET", "key")["key"])
        self.assertEqual(list((self.home / "state").glob("*.zip")), [])
        with self.assertRaises(ApiError) as refusal:
            self.client.remove(run)
        self.assertEqual(refusal.exception.status, 409)
        self.client.remove(run, force=True)
        self.assertEqual(self.client.runs(), [])

    def test_answers_reach_the_agent(self) -> None:
        approval = self.waiting_request()
        stale = approval.copy()
        stale["digest"] = "0" * 64
        with self.assertRaisesRegex(ApiError, "another request"):
            self.client.approve(stale)
        self.client.deny(approval, "Not today")
        self.client.wait(approval["run"], PATIENCE)
        self.assertIn("Not today", self.client.transcript(approval["run"]))
        self.assertEqual(self.site.received, [])

        approval = self.waiting_request()
        grant = self.client.approve(approval, "repo")["grant"]
        self.client.wait(approval["run"], PATIENCE)
        self.assertIn("served", self.client.transcript(approval["run"]))
        self.assertTrue(self.client.grants()[0]["by"].endswith(" via api"))
        self.client.revoke(grant["id"])
        self.assertEqual(self.client.grants(), [])

    def test_check_agrees_with_the_command_line(self) -> None:
        action = {"kind": "command", "command": "git push origin main"}
        printed = subprocess.check_output([PROGRAM, "check"], input=json.dumps(action).encode())
        self.assertEqual(self.client.check(action), json.loads(printed))
        self.assertEqual(self.client.check(action)["verdict"], "ask")

    def test_serve_lasts_as_long_as_its_command(self) -> None:
        self.assertIn("already", self.cli("api", "start", status=1))
        self.cli("api", "stop")
        with self.assertRaises(ConnectionRefusedError):
            self.client.runs()
        with self.assertRaisesRegex(ApiError, "api start"):
            Client.local(PROGRAM)
        self.assertIn("is taken", self.cli("api", "start", "--port", str(self.site.server_port), status=1))

        with subprocess.Popen(
            [PROGRAM, "api", "serve", "--port", str(self.port)], stdout=subprocess.PIPE
        ) as serving:
            try:
                assert serving.stdout
                self.assertIn(f":{self.port}/v1".encode(), serving.stdout.readline())
                events = self.enterContext(self.client.events())
                self.assertEqual(next(events).name, "snapshot")
            finally:
                serving.terminate()
        self.assertEqual(list(events), [])
        self.cli("api", "status", status=1)
