"""Records the samples of a release. In tests/: python3 -B -m upgrade.record upgrade/samples/RELEASE

It needs an empty /srv/sample, and the programs in a folder and under a user whose names may be published.
"""

import json
import select
import shutil
import socket
import sys
import tarfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from support.stage import until

from upgrade import busy
from upgrade.user import SAMPLE_ROOT, User
from upgrade.wire import Wire, listen


def relay(listener: socket.socket, state: Path, frames: list[Any]) -> None:
    while True:
        client, daemon = Wire(listener.accept()[0]), Wire.to(state)
        with suppress(EOFError, ConnectionError):
            while True:
                ready = select.select([daemon.socket, client.socket], [], [])[0]
                source, target = (daemon, client) if daemon.socket in ready else (client, daemon)
                head, body = source.receive()
                frames.append({"from": "client" if source is client else "daemon", "head": head})
                frames[-1]["body"] = body.decode("latin-1")
                target.send(head, body)
        client.close()
        daemon.close()


def converse(user: User) -> list[Any]:
    """What the command line and the daemon say to each other in the course of the main job."""
    frames: list[Any] = []
    user.cli("daemon", "start")
    listener = listen(user.root / "relay")
    threading.Thread(target=relay, args=(listener, user.state, frames), daemon=True).start()
    user.environment["NODGATE_HOME"] = str(user.root / "relay")

    policy = busy.asking_policy(user)
    user.cli("identity", "create", "team")
    script = f"echo one > one.txt; {busy.REQUEST}; read -r word; echo $word"
    user.start("talk", script, "--policy", policy, "--identity", "team")
    user.cli("approve", until(lambda: user.json("approvals"), "the request")[0]["id"], "--for", "repo")
    for verb in ("show", "pause", "resume"):
        user.cli(verb, "talk")
    user.cli("send", "talk", "bye")
    for verb in ("wait", "transcript", "screen", "events", "diff", "checkpoints", "land"):
        user.cli(verb, "talk")
    user.cli("export", "talk", "-o", user.root / "talk.zip")
    user.cli("approvals", "--history")
    user.cli("revoke", user.json("grants")[0]["id"])
    user.cli("run", "--name", "attached", "--", "sh", "-c", "cat; echo hello")
    user.cli("workflow", "run", "--detach", user.write("flow.yaml", busy.FLOW))
    for verb in ("wait", "show", "events", "rm"):
        user.cli("workflow", verb, "publish")
    user.cli("webhook", "add", f"http://{user.site.address}/hook")
    for command in ("ls", "key", "identity ls", "skill ls", "webhook ls", "telemetry status"):
        user.cli(*command.split())
    user.cli("rm", "talk")
    user.cli("stop", "--all")

    user.environment["NODGATE_HOME"] = str(user.state)
    user.cli("daemon", "stop")
    return frames


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    # A host run's ca.pem holds the machine's own roots. Each start writes it anew.
    name = Path(entry.name).name
    return None if name.startswith("daemon.") or name == "ca.pem" else entry


def record(out: Path) -> None:
    shutil.copytree(Path(__file__).parent / "inputs", out)
    user = User(SAMPLE_ROOT)
    for name in ("policy", "ceiling"):
        policy, actions = out / f"{name}.yaml", (out / "actions.jsonl").read_text()
        (out / f"{name}.shown").write_text(user.cli("policy", "show", policy) + "\n")
        (out / f"{name}.verdicts").write_text(user.cli("check", "--policy", policy, text=actions) + "\n")
    frames = converse(user)
    (out / "conversation.jsonl").write_text("".join(json.dumps(frame) + "\n" for frame in frames))

    shutil.rmtree(SAMPLE_ROOT)
    user = User(SAMPLE_ROOT)
    user.cli("daemon", "start")
    busy.write_settings(user, user.state)
    busy.fill(user)
    user.cli("export", "granted", "-o", out / "run.zip")
    user.cli("workflow", "export", "publish", "-o", out / "workflow.zip")
    facts = {
        "key": user.cli("key"),
        "token": user.cli("api", "token"),
        "identities": user.json("identity", "ls"),
    }
    (out / "facts.json").write_text(json.dumps(facts) + "\n")
    user.cli("daemon", "stop")
    with tarfile.open(out / "home.tar.gz", "w:gz") as archive:
        for path in sorted(SAMPLE_ROOT.iterdir()):
            archive.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
