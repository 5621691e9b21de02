"""A client and a daemon of different releases."""

import json
import multiprocessing
import shutil
import signal
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from support.stage import PROGRAM, until

from upgrade.user import UserTest
from upgrade.wire import Wire, listen

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_runs", "arguments": {}}}


def pretend(state: Path, reply: Any) -> None:
    """A daemon of a release that does not exist yet. Without a reply, it does not even frame messages."""
    listener = listen(state)
    (state / "ready").touch()
    while True:
        with closing(Wire(listener.accept()[0])) as client, suppress(EOFError, ConnectionError):
            while request := client.receive()[0]:
                client.send({"id": request["id"], **reply}) if reply else client.socket.sendall(b"\xff" * 16)


class MismatchTest(UserTest):
    def foreign_daemon(self, reply: Any) -> multiprocessing.process.BaseProcess:
        shutil.rmtree(self.user.state, ignore_errors=True)
        daemon = multiprocessing.get_context("fork").Process(target=pretend, args=(self.user.state, reply))
        daemon.start()
        self.addCleanup(daemon.kill)
        until((self.user.state / "ready").exists, "the socket")
        return daemon

    def is_found_and_stopped(self, daemon: multiprocessing.process.BaseProcess) -> None:
        status = self.user.json("daemon", "status")
        self.assertEqual((status["pid"], status["compatible"]), (daemon.pid, False))
        doctor = self.user.attempt("doctor")
        self.assertEqual(doctor.returncode, 1)
        self.assertIn("nodgate daemon stop", doctor.stdout)
        self.user.cli("daemon", "stop")
        daemon.join()
        self.assertEqual(daemon.exitcode, -signal.SIGTERM)
        self.assertEqual(self.user.json("ls"), [])
        self.user.cli("daemon", "stop")

    def test_a_daemon_of_another_protocol(self) -> None:
        for protocol, advice in ((0, "daemon is older"), (99, "daemon is newer")):
            daemon = self.foreign_daemon({"result": {"protocol": protocol, "version": "9.9.9", "pid": 1}})
            self.assertIn(advice, self.user.cli("ls", status=1))
            self.assertIn(advice, self.user.cli("run", "--", "true", status=125))
            self.assertIn(advice, self.user.cli("api", "start", status=1))
            self.assertIn(advice, self.user.cli("mcp", "serve", text=json.dumps(CALL) + "\n"))
            self.is_found_and_stopped(daemon)

    def test_a_daemon_that_refuses_the_greeting_or_cannot_be_read(self) -> None:
        for reply in ({"error": {"status": 1, "message": "another protocol", "remedy": ""}}, None):
            self.is_found_and_stopped(self.foreign_daemon(reply))

    def test_a_client_of_another_protocol_can_only_stop_the_daemon(self) -> None:
        for protocol, advice in ((0, "daemon is newer"), (99, "daemon is older")):
            run = self.user.start("live", "sleep 600")
            with closing(Wire.to(self.user.state)) as client:
                greeting = client.call("hello", protocol=protocol, client="cli")["result"]
                self.assertEqual(greeting["pid"], self.user.json("daemon", "status")["pid"])
                refusal = client.call("run.list")["error"]
                self.assertIn(advice, refusal["message"])
                self.assertIn("nodgate daemon stop", refusal["remedy"])
                self.assertIn("result", client.call("daemon.stop"))
            self.assertEqual(self.user.events(run)[-1]["kind"], "seal")

    def test_another_release_of_the_same_protocol_is_only_told(self) -> None:
        greeting = {"protocol": 1, "version": "9.9.9", "pid": 1, "replaced": False, "runs": []}
        daemon = self.foreign_daemon({"result": greeting})
        self.assertEqual(self.user.json("ls"), [])
        self.assertIn("release 9.9.9", self.user.attempt("daemon", "status").stderr)
        daemon.kill()
        daemon.join()

    def test_an_upgrade_under_a_running_daemon(self) -> None:
        user = self.user
        installed = user.root / "bin"
        installed.mkdir()
        (user.root / "lib").symlink_to(PROGRAM.parents[1] / "lib")
        for program in PROGRAM.parent.glob("nodgate*"):
            if program.name in ("nodgate", "nodgate-daemon"):
                shutil.copy(program, installed)
            else:
                (installed / program.name).symlink_to(program)
        user.program = installed / "nodgate"
        user.start("live", "read -r word; echo got $word", "--runtime", "host")
        before = user.json("daemon", "status")
        self.assertEqual((before["current"], f"nodgate {before['version']}"), (True, user.cli("--version")))

        Path(shutil.copy(f"{PROGRAM}-daemon", installed / "new")).replace(installed / "nodgate-daemon")
        after = user.json("daemon", "status")
        self.assertEqual((after["pid"], after["compatible"], after["current"]), (before["pid"], True, False))
        check = json.loads(user.attempt("doctor", "--json").stdout)["checks"][-1]
        self.assertEqual((check["name"], check["ok"], check["required"]), ("daemon", False, False))
        user.cli("send", "live", "it")
        user.cli("wait", "live")
        self.assertIn("got it", user.cli("transcript", "live"))
        user.cli("daemon", "stop")
        user.cli("daemon", "start")
        self.assertTrue(user.json("daemon", "status")["current"])

    def test_the_doctor_misses_each_program_that_the_daemon_starts(self) -> None:
        user = self.user
        installed = user.root / "bin"
        installed.mkdir()
        (user.root / "lib").symlink_to(PROGRAM.parents[1] / "lib")
        for name in ("nodgate", "nodgate-daemon"):
            shutil.copy(PROGRAM.with_name(name), installed)
        user.program = installed / "nodgate"
        checks = json.loads(user.attempt("doctor", "--json").stdout)["checks"]
        (workers,) = [check for check in checks if check["name"] == "workers"]
        for name in ("gate", "courier", "api", "demo"):
            self.assertIn(f"nodgate-{name}", workers["detail"])
