"""The members that each record is sure to have. docs/protocol.md lists the others."""

from typing import Any, Literal, NotRequired, TypedDict


class Run(TypedDict):
    id: str
    name: str
    task: str
    agent: str
    command: list[str]
    runtime: str
    state: Literal["starting", "running", "waiting", "paused", "exited", "failed"]
    exit_code: int | None
    error: str
    policy: str
    warnings: list[str]
    started_ms: int
    ended_ms: int | None
    sealed: bool
    changed_files: int


class Receipt(TypedDict):
    seq: int
    time: str
    kind: str
    verdict: str
    rule: str
    summary: str
    by: str
    detail: dict[str, Any]


class Finding(TypedDict):
    kind: str
    id: str
    where: str
    detail: str
    severity: str


class Approval(TypedDict):
    id: str
    run: str
    run_name: str
    kind: str
    summary: str
    rule: str
    digest: str
    request: dict[str, Any]
    expires_ms: int


class Grant(TypedDict):
    id: str
    scope: Literal["run", "repo", "time"]
    words: str
    run: str
    by: str
    expires_ms: int | None
    uses: int


class Answered(TypedDict):
    released: int
    grant: NotRequired[Grant]


class Decision(TypedDict):
    verdict: Literal["allow", "ask", "deny"]
    rule: str
    reason: str
    findings: list[Finding]


class Artifact(TypedDict):
    name: str
    sha256: str
    bytes: int | None


class Node(TypedDict):
    name: str
    kind: Literal["run", "gate"]
    needs: list[str]
    state: Literal["pending", "running", "waiting", "succeeded", "failed", "skipped"]
    runs: list[str]
    outputs: list[Artifact]
    error: str


class Workflow(TypedDict):
    id: str
    name: str
    state: Literal["running", "waiting", "interrupted", "succeeded", "failed", "stopped"]
    error: str
    nodes: list[Node]


class Identity(TypedDict):
    name: str
    key: str
    user: str
    parent: str
    tier: Literal["unverified", "verified", "certified"]
    score: int
    revoked: bool


class Skill(TypedDict):
    name: str
    description: str
    digest: str
    signer: str
    signer_name: str
    permissions: dict[str, Any]
    problem: str
