"""Daytona's API, under /daytona/api, and its sandboxes' toolbox, under /toolbox."""

import json
import math
import time
from typing import Any

from cloud import KEY, Exchange, Refusal, Route, Sandbox
from terminal import Terminal


def described(x: Exchange, sandbox: Sandbox) -> dict[str, Any]:
    failure = x.cloud.fault("build_error")
    return {
        "id": sandbox.id,
        "name": sandbox.order.get("name", sandbox.id),
        "labels": sandbox.order.get("labels", {}),
        "state": sandbox.changing or ("build_failed" if failure else "started"),
        "errorReason": failure,
        "networkBlockAll": sandbox.order.get("networkBlockAll", False),
        "cpu": sandbox.order.get("cpu", 2),
        "memory": sandbox.order.get("memory", 1),
        "toolboxProxyUrl": f"{x.origin()}/toolbox",
    }


def admit(x: Exchange) -> list[Sandbox]:
    x.admit(x.headers.get("Authorization", "").removeprefix("Bearer "))
    return [sandbox for sandbox in list(x.cloud.sandboxes.values()) if "templateID" not in sandbox.order]


def named(x: Exchange, name: str) -> Sandbox:
    for sandbox in admit(x):
        if name in (sandbox.id, sandbox.order.get("name")):
            return sandbox
    raise Refusal(404, f"Sandbox with ID or name {name} not found")


def create(x: Exchange) -> None:
    order = x.json()
    if any(order.get("name", "") == sandbox.order.get("name") for sandbox in admit(x)):
        raise Refusal(409, f"Sandbox with name {order['name']} already exists")
    if "buildInfo" not in order and ("cpu" in order or "memory" in order):
        raise Refusal(400, "Cannot specify Sandbox resources when using a snapshot")
    source = order.get("snapshot", "base")
    if not x.cloud.has_source(source):
        raise Refusal(400, f"Snapshot {source} not found. Did you add it through the Daytona Dashboard?")
    sandbox = x.cloud.make(
        source, order, order.get("networkBlockAll", False), order.get("ttlMinutes", math.inf) * 60
    )
    sandbox.changing = "creating"
    x.reply_made(200, described(x, sandbox))


def listing(x: Exchange) -> None:
    wanted = json.loads(x.query.get("labels", "{}"))
    ours = [described(x, sandbox) for sandbox in admit(x)]
    x.reply(
        200, {"items": [box for box in ours if wanted.items() <= box["labels"].items()], "nextCursor": None}
    )


def describe(x: Exchange, name: str) -> None:
    """A change of state lasts until it has been seen once."""
    sandbox = named(x, name)
    description = described(x, sandbox)
    sandbox.changing = ""
    x.reply(200, description)


def delete(x: Exchange, name: str) -> None:
    sandbox = named(x, name)
    if sandbox.changing:
        raise Refusal(409, "Sandbox state change in progress")
    x.cloud.remove(sandbox.id)
    x.reply(200, described(x, sandbox) | {"state": "destroyed"})


def set_ttl(x: Exchange, name: str, minutes: str) -> None:
    sandbox = named(x, name)
    sandbox.deadline = time.monotonic() + 60 * int(minutes)
    x.reply(200, described(x, sandbox))


def note_activity(x: Exchange, name: str) -> None:
    x.reply(200, described(x, named(x, name)))


def snapshot(x: Exchange, name: str) -> None:
    sandbox = named(x, name)
    x.cloud.save(sandbox, x.json()["name"])
    sandbox.changing = "snapshotting"
    x.reply(200, described(x, sandbox))


def describe_snapshot(x: Exchange, name: str) -> None:
    admit(x)
    if not x.cloud.has_source(name):
        raise Refusal(404, f"Snapshot {name} not found")
    x.reply(200, {"id": name, "name": name, "state": "active"})


def addressed(x: Exchange, name: str) -> Sandbox:
    if x.headers["Authorization"] != f"Bearer {KEY}":
        raise Refusal(401, "unauthorized")
    sandbox = x.cloud.sandboxes.get(name)
    if not sandbox or sandbox.changing == "creating":
        raise Refusal(400, "sandbox is not running")
    return sandbox


def execute(x: Exchange, name: str) -> None:
    status, output = addressed(x, name).machine.run(["bash"], x.json()["command"].encode())
    x.reply(200, {"exitCode": status, "result": output.decode(errors="replace")})


def upload(x: Exchange, name: str) -> None:
    form = x.form()
    if not addressed(x, name).machine.write(form["files[0].path"].decode(), form["files[0].file"]):
        x.reply(400, {"errors": ["create: permission denied"]})
        return
    x.reply(200, {"files": []})


def create_terminal(x: Exchange, name: str) -> None:
    addressed(x, name).processes[x.json()["id"]] = True
    x.reply(201, {"sessionId": x.json()["id"]})


def connect_terminal(x: Exchange, name: str, session: str) -> None:
    sandbox = addressed(x, name)
    if not sandbox.processes.pop(session, False):
        raise Refusal(404, "PTY session not found")
    Terminal(x, sandbox.machine).serve()


SANDBOX = r"/daytona/api/sandbox/([\w-]+)"
ROUTES: list[Route] = [
    ("POST /daytona/api/sandbox", create),
    ("GET /daytona/api/sandbox", listing),
    (f"GET {SANDBOX}", describe),
    (f"DELETE {SANDBOX}", delete),
    (rf"POST {SANDBOX}/ttl/(\d+)", set_ttl),
    (rf"POST {SANDBOX}/(?:autostop/\d+|last-activity)", note_activity),
    (f"POST {SANDBOX}/snapshot", snapshot),
    (r"GET /daytona/api/snapshots/([\w-]+)", describe_snapshot),
    (r"POST /toolbox/(\w+)/process/execute", execute),
    (r"POST /toolbox/(\w+)/files/bulk-upload", upload),
    (r"POST /toolbox/(\w+)/process/pty", create_terminal),
    (r"GET /toolbox/(\w+)/process/pty/([\w-]+)/connect", connect_terminal),
]
