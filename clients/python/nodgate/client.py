"""The API's operations. Each raises ApiError for a refusal, and OSError where the API cannot be reached."""

import json
import math
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, cast

from .events import EventStream
from .records import Answered, Approval, Decision, Grant, Identity, Receipt, Run, Skill, Workflow
from .transport import ApiError, Transport

Place = str | os.PathLike[str]


class Client:
    """`run` is a run's id, name or prefix. Relative paths refer to this process's folder."""

    def __init__(self, url: str, token: str, *, timeout: float = 660) -> None:
        self._transport = Transport(url, token, timeout)

    @classmethod
    def local(cls, program: Place = "nodgate") -> Self:
        """Asks the command line where the API is."""
        asked = subprocess.run([program, "api", "status", "--json"], capture_output=True, text=True)
        if asked.returncode != 0:
            raise ApiError(503, asked.stderr.strip() or "the API is off", "Run `nodgate api start`.")
        status = json.loads(asked.stdout)
        return cls(status["url"], Path(status["token_file"]).read_text())

    def request(self, method: str, /, *path: str, **fields: Any) -> Any:
        """Any operation with a JSON reply, such as request("POST", "runs", run, "land", branch="fix")."""
        return json.loads(self._transport.read(method, path, fields))

    def events(self) -> EventStream:
        return EventStream(self._transport.open("GET", ["events"]))

    def start(
        self,
        command: Sequence[str] | None = None,
        *,
        agent: str | None = None,
        task: str | None = None,
        name: str | None = None,
        policy: Place | None = None,
        runtime: str | None = None,
        remote: str | None = None,
        browser_profile: str | None = None,
        repos: Sequence[Place] = (),
        skills: Sequence[str] | None = None,
        identity: str | None = None,
        unattended: bool = False,
        env: Mapping[str, str] | None = None,
        cwd: Place = ".",
        **more: Any,
    ) -> Run:
        """Returns once the agent has started. `more` takes any further field of POST /v1/runs."""
        if any(isinstance(each, str) for each in (command, repos, skills)):
            raise TypeError("command, repos and skills are lists, not strings")
        started = self.request(
            "POST",
            "runs",
            command=command,
            agent=agent,
            task=task,
            name=name,
            policy=policy and os.fspath(policy),
            runtime=runtime,
            remote=remote,
            browser_profile=browser_profile,
            repos=[os.fspath(repo) for repo in repos],
            skills=skills,
            identity=identity,
            unattended=unattended,
            env=dict(env or {}),
            cwd=os.path.abspath(cwd),
            **more,
        )
        return cast(Run, started)

    def runs(self) -> list[Run]:
        return cast(list[Run], self.request("GET", "runs")["runs"])

    def run(self, run: str) -> Run:
        return cast(Run, self.request("GET", "runs", run))

    def wait(self, run: str, timeout: float = math.inf) -> Run:
        """Returns the sealed run, or raises TimeoutError."""
        return cast(Run, self._wait("runs", run, timeout))

    def stop(self, run: str) -> Run:
        return cast(Run, self.request("POST", "runs", run, "stop"))

    def pause(self, run: str) -> Run:
        return cast(Run, self.request("POST", "runs", run, "pause"))

    def resume(self, run: str) -> Run:
        return cast(Run, self.request("POST", "runs", run, "resume"))

    def send(self, run: str, text: str) -> None:
        self.request("POST", "runs", run, "send", text=text)

    def remove(self, run: str, *, force: bool = False) -> None:
        self.request("DELETE", "runs", run, force=force)

    def receipts(self, run: str, *, after: int = 0) -> list[Receipt]:
        found: list[Receipt] = []
        while page := self.request("GET", "runs", run, "events", after=after)["receipts"]:
            found += page
            after = page[-1]["seq"]
        return found

    def transcript(self, run: str) -> str:
        return self._transport.read("GET", ["runs", run, "transcript"]).decode(errors="replace")

    def diff(self, run: str) -> bytes:
        return self._transport.read("GET", ["runs", run, "diff"])

    def export(self, run: str, file: Place) -> None:
        Path(file).write_bytes(self._transport.read("GET", ["runs", run, "export"]))

    def approvals(self) -> list[Approval]:
        return cast(list[Approval], self.request("GET", "approvals")["approvals"])

    def approve(
        self,
        approval: Approval,
        scope: Literal["once", "run", "repo", "time"] = "once",
        *,
        seconds: int | None = None,
    ) -> Answered:
        """The answer binds to the digest of the approval as it was seen."""
        return self._answer(approval, "approve", scope=scope, seconds=seconds)

    def deny(self, approval: Approval, note: str = "") -> Answered:
        return self._answer(approval, "deny", note=note)

    def grants(self) -> list[Grant]:
        return cast(list[Grant], self.request("GET", "grants")["grants"])

    def revoke(self, grant: str) -> None:
        self.request("DELETE", "grants", grant)

    def check(self, action: Mapping[str, Any], policy: Place = "balanced") -> Decision:
        fields = {"action": dict(action), "policy": os.fspath(policy), "cwd": os.getcwd()}
        return cast(Decision, self.request("POST", "check", **fields))

    def start_workflow(
        self, file: Place, *, unattended: bool = False, env: Mapping[str, str] | None = None, cwd: Place = "."
    ) -> Workflow:
        fields = {"file": os.fspath(file), "env": dict(env or {}), "cwd": os.path.abspath(cwd)}
        return cast(Workflow, self.request("POST", "workflows", unattended=unattended, **fields))

    def workflows(self) -> list[Workflow]:
        return cast(list[Workflow], self.request("GET", "workflows")["workflows"])

    def workflow(self, workflow: str) -> Workflow:
        return cast(Workflow, self.request("GET", "workflows", workflow))

    def wait_workflow(self, workflow: str, timeout: float = math.inf) -> Workflow:
        return cast(Workflow, self._wait("workflows", workflow, timeout))

    def stop_workflow(self, workflow: str) -> Workflow:
        return cast(Workflow, self.request("POST", "workflows", workflow, "stop"))

    def artifact(self, workflow: str, sha256: str) -> bytes:
        return self._transport.read("GET", ["workflows", workflow, "artifacts", sha256])

    def export_workflow(self, workflow: str, file: Place) -> None:
        Path(file).write_bytes(self._transport.read("GET", ["workflows", workflow, "export"]))

    def identities(self) -> list[Identity]:
        return cast(list[Identity], self.request("GET", "identities")["identities"])

    def skills(self, query: str | None = None) -> list[Skill]:
        return cast(list[Skill], self.request("GET", "skills", query=query)["skills"])

    def _answer(self, approval: Approval, verb: str, **fields: Any) -> Answered:
        reply = self.request("POST", "approvals", approval["id"], verb, digest=approval["digest"], **fields)
        return cast(Answered, reply)

    def _wait(self, kind: str, name: str, timeout: float) -> Any:
        deadline = time.monotonic() + timeout
        while True:
            seconds = math.ceil(min(30, max(0, deadline - time.monotonic())))
            record = self.request("GET", kind, name, "wait", seconds=seconds)
            if record["state"] not in ("starting", "running", "waiting", "paused"):
                return record
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{name} is still {record['state']}")
