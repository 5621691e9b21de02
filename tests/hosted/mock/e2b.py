"""E2B's API, under /e2b/v1, and its sandboxes' daemon, under /envd.

With the fault `compatible`, it behaves as Agent-Sandbox's source does: no renewal, no filter on the list,
an old daemon's version, the id for a token, status 400 for a sandbox that is gone, and an open network.
"""

import base64
import itertools
import json
import os
import selectors
import struct
import time
from typing import Any
from urllib.parse import parse_qsl

from cloud import Exchange, Refusal, Route, Sandbox

PIDS = itertools.count(100)


def described(x: Exchange, sandbox: Sandbox) -> dict[str, Any]:
    return {
        "sandboxID": sandbox.id,
        "templateID": sandbox.order["templateID"],
        "clientID": "mock",
        "envdVersion": "0.1.1" if x.cloud.fault("compatible") else "0.5.4",
        "envdAccessToken": sandbox.token,
        "metadata": sandbox.order.get("metadata", {}),
        "startedAt": "2026-01-01T00:00:00Z",
        "endAt": "2026-01-01T01:00:00Z",
        "state": "running",
        "cpuCount": 2,
        "memoryMB": 512,
    }


def named(x: Exchange, name: str, status: int = 404) -> Sandbox:
    x.admit(x.headers["X-API-Key"])
    sandbox = x.cloud.sandboxes.get(name)
    if not sandbox or "templateID" not in sandbox.order:
        raise Refusal(status, f"sandbox \"{name}\" doesn't exist or you don't have access to it")
    return sandbox


def create(x: Exchange) -> None:
    x.admit(x.headers["X-API-Key"])
    order = x.json()
    if not x.cloud.has_source(order["templateID"]):
        raise Refusal(404, f"template '{order['templateID']}' not found")
    compatible = x.cloud.fault("compatible")
    blocked = order.get("allow_internet_access") is False and not compatible
    sandbox = x.cloud.make(order["templateID"], order, blocked, order.get("timeout", 15))
    if compatible:
        sandbox.token = sandbox.id
    x.reply_made(201, described(x, sandbox))


def listing(x: Exchange) -> None:
    x.admit(x.headers["X-API-Key"])
    wanted = {} if x.cloud.fault("compatible") else dict(parse_qsl(x.query.get("metadata", "")))
    ours = [described(x, box) for box in list(x.cloud.sandboxes.values()) if "templateID" in box.order]
    x.reply(200, [box for box in ours if wanted.items() <= box["metadata"].items()])


def describe(x: Exchange, name: str) -> None:
    x.reply(200, described(x, named(x, name)))


def kill(x: Exchange, name: str) -> None:
    x.cloud.remove(named(x, name, 400 if x.cloud.fault("compatible") else 404).id)
    x.reply(204)


def set_timeout(x: Exchange, name: str) -> None:
    if x.cloud.fault("compatible"):
        raise Refusal(404, "page not found")
    named(x, name).deadline = time.monotonic() + x.json()["timeout"]
    x.reply(204)


def snapshot(x: Exchange, name: str) -> None:
    saved = f"s{next(PIDS)}:default"
    x.cloud.save(named(x, name), saved)
    x.reply(201, {"snapshotID": saved, "names": []})


def addressed(x: Exchange) -> Sandbox:
    sandbox = x.cloud.sandboxes.get(x.headers["E2b-Sandbox-Id"])
    if not sandbox or x.headers["E2b-Sandbox-Port"] != "49983":
        raise Refusal(502, "The sandbox was not found")
    if x.headers["X-Access-Token"] != sandbox.token:
        raise Refusal(401, "unauthorized access, please provide a valid access token")
    if x.headers["X-API-Key"]:
        raise Refusal(400, "the account's key has reached the sandbox")
    return sandbox


def start(x: Exchange) -> None:
    sandbox = addressed(x)
    if x.headers["Content-Type"] != "application/connect+json" or x.body[:5] != struct.pack(
        ">BI", 0, len(x.body) - 5
    ):
        raise Refusal(415, "not a Connect stream")
    user = base64.b64decode(x.headers.get("Authorization", "").removeprefix("Basic "))
    if not user and x.cloud.fault("compatible"):
        raise Refusal(401, "no user specified")
    request = json.loads(x.body[5:])
    command = [request["process"]["cmd"], *request["process"].get("args", [])]
    (source, feed), (out, out_sink), (err, err_sink) = os.pipe(), os.pipe(), os.pipe()
    wait = sandbox.machine.start(["as-root"] * (user == b"root:") + command, [source, out_sink, err_sink])
    pid = next(PIDS)
    sandbox.processes[pid] = open(feed, "wb")  # noqa: SIM115 - like the process, it outlives a dropped stream
    if not request.get("stdin", True):
        sandbox.processes.pop(pid).close()

    def send(message: Any, flags: int = 0) -> None:
        text = json.dumps(message).encode()
        x.wfile.write(b"%x\r\n%b%b\r\n" % (len(text) + 5, struct.pack(">BI", flags, len(text)), text))

    x.send_response(200)
    x.send_header("Content-Type", "application/connect+json")
    x.send_header("Transfer-Encoding", "chunked")
    x.end_headers()
    send({"event": {"start": {"pid": pid}}})
    with selectors.DefaultSelector() as streams:
        streams.register(out, selectors.EVENT_READ, "stdout")
        streams.register(err, selectors.EVENT_READ, "stderr")
        cuts = x.cloud.fault("cuts")
        while streams.get_map():
            ready = streams.select(0.2)
            if x.cloud.fault("cuts") not in (cuts, None):
                x.cut()
                return
            for key, _ in ready:
                if data := os.read(key.fd, 32 << 10):
                    send({"event": {"data": {key.data: base64.b64encode(data).decode()}}})
                else:
                    streams.unregister(key.fd)
                    os.close(key.fd)
    status = wait()
    # As in protobuf's JSON, a zero is left out.
    send({"event": {"end": {"exited": status >= 0} | ({"exitCode": max(status, -1)} if status else {})}})
    send({}, 2)
    x.wfile.write(b"0\r\n\r\n")
    if pid in sandbox.processes:
        sandbox.processes.pop(pid).close()


def send_input(x: Exchange) -> None:
    request = x.json()
    feed = addressed(x).processes.get(request["process"]["pid"])
    if not feed:
        x.reply(404, {"code": "not_found", "message": "process not found"})
        return
    feed.write(base64.b64decode(request["input"]["stdin"]))
    feed.flush()
    x.reply(200, {})


def upload(x: Exchange) -> None:
    path = x.query["path"]
    if not addressed(x).machine.write(path, x.form()["file"]):
        raise Refusal(500, "error writing file")
    x.reply(200, [{"name": os.path.basename(path), "type": "file", "path": path}])


ROUTES: list[Route] = [
    ("POST /e2b/v1(?:/v2)?/sandboxes", create),
    ("GET /e2b/v1/v2/sandboxes", listing),
    (r"GET /e2b/v1/sandboxes/(\w+)", describe),
    (r"DELETE /e2b/v1/sandboxes/(\w+)", kill),
    (r"POST /e2b/v1/sandboxes/(\w+)/timeout", set_timeout),
    (r"POST /e2b/v1/sandboxes/(\w+)/snapshots", snapshot),
    ("POST (?:/envd)?/process.Process/Start", start),
    ("POST (?:/envd)?/process.Process/SendInput", send_input),
    ("POST (?:/envd)?/files", upload),
]
