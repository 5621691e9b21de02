"""Fills a home with one of everything that nodgate stores."""

import json
from pathlib import Path

from support.stage import until

from upgrade.user import User

REQUEST = "curl -s -o /dev/null http://site.test/"
FLOW = """version: 1
name: publish
identities: [reviewer]
nodes:
  write: {command: echo Notes > $NODGATE_OUTPUTS/notes.md, outputs: [notes.md], repo: none}
  review:
    command: echo approve > $NODGATE_OUTPUTS/verdict
    identity: reviewer
    inputs: [write/notes.md]
    approves: [notes.md]
    repo: none
"""
LISTING = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n'


def asking_policy(user: User) -> Path:
    network = {"default": "ask", "resolve": {"site.test:80": user.site.address}}
    return user.write("asking.yaml", json.dumps({"version": 1, "network": network}))


def tool_server(description: str) -> list[str]:
    tool = {"name": "greet", "description": description, "inputSchema": {"type": "object"}}
    reply = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool]}})
    return ["--name", "greeter", "--", "sh", "-c", 'read -r line; echo "$0"', reply]


def write_settings(user: User, config: Path) -> None:
    """The files that people write."""
    template = {"command": ["echo", "from the template"], "repos": [str(user.repo)], "unattended": True}
    user.write(config / "templates.json", json.dumps({"version": 1, "templates": {"Nightly": template}}))
    user.write(config / "repositories.yaml", f"version: 1\nrepositories:\n  {user.repo}: {{cache: [npm]}}\n")
    profile = "version: 1\ntitle: Echo\nprogram: echo\narguments: {task: ['{task}']}\n"
    user.write(config / "agents/echo.yaml", profile)


def fill(user: User) -> None:
    user.cli("identity", "create", "team", "--ceiling", "open")
    user.cli("identity", "delegate", "team", "writer")
    user.cli("identity", "verify", "team")
    user.cli("rm", user.run("removed", "true", "--identity", "writer"))

    user.write("notes/SKILL.md", "---\nname: notes\ndescription: Writes release notes.\n---\nBe brief.\n")
    user.write("notes/nodgate-permissions.yaml", "version: 1\ncommands: [git log]\n")
    user.cli("skill", "sign", user.root / "notes")
    user.cli("skill", "add", user.root / "notes")
    friend = json.loads((Path(__file__).parent / "samples/database-1/signing.key").read_text())["public"]
    user.cli("skill", "trust", friend, "--name", "friend")
    user.cli("mcp", "wrap", *tool_server("Says hello."), text=LISTING)

    granted = user.start("granted", REQUEST, "--policy", asking_policy(user))
    user.cli("approve", until(lambda: user.json("approvals"), "the request")[0]["id"], "--for", "repo")
    user.cli("wait", granted)
    commit = "git -c user.name=Agent -c user.email=agent@example.test commit -qm Work"
    user.run("landed", f"echo one > one.txt; git add .; {commit}")
    user.cli("land", "landed", "--branch", "work")
    user.run("resumable", "echo kept > ~/memory; echo two > two.txt; echo Half done", "--identity", "writer")
    user.cli("workflow", "run", user.write("flow.yaml", FLOW))

    user.cli("webhook", "add", f"http://{user.site.address}/hook")
    user.cli("telemetry", "set", "--ocsf-file", user.root / "events.jsonl")
    user.cli("api", "token")
