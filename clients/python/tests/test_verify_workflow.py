"""The stand-alone verifier gives the statuses of `nodgate verify` for a workflow's bundle."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from support.stage import PATIENCE

from .bundles import OTHER_KEY, SAMPLES, BundleTest, Copy, Json, digest_of

FLOW = """\
version: 1
identities: [reviewer]
defaults: {repo: none}
nodes:
  write: {command: 'echo Draft > $NODGATE_OUTPUTS/draft', inputs: [./brief], outputs: [draft]}
  review:
    command: echo approve > $NODGATE_OUTPUTS/verdict
    identity: reviewer
    inputs: [write/draft]
    approves: [draft]
  consent: {gate: Publish it, inputs: [write/draft], needs: [review]}
  publish:
    command: echo Page > $NODGATE_OUTPUTS/page
    inputs: [{from: write/draft, as: text, approved_by: [review, consent]}]
    outputs: [page]
"""
FAILING = """\
version: 1
defaults: {repo: none}
nodes:
  once: {command: 'test -n "$NODGATE_OUTPUTS"'}
  never: {command: exit 3, retries: 1}
  consent: {gate: Go on}
"""
BRIEF, PAGE = digest_of(b"Brief\n")["sha256"], digest_of(b"Page\n")["sha256"]


class Flow(Copy):
    def __init__(self, bundle: bytes, key_file: Path) -> None:
        super().__init__(bundle, key_file)
        self.key_file = key_file
        self.nodes = {node["name"]: node for node in self.start["nodes"]}

    def last(self, kind: str, node: str | None = None) -> Json:
        return [r for r in self.receipts if (r["kind"], r["detail"].get("node")) == (kind, node)][-1]

    def detail(self, kind: str, node: str | None = None) -> Json:
        detail: Json = self.last(kind, node)["detail"]
        return detail

    def run_file(self, node: str) -> str:
        return f"runs/{self.detail('node.end', node)['run']}.zip"

    def repeat(self, kind: str, node: str | None = None) -> None:
        self.receipts.insert(-2, dict(self.last(kind, node)))

    def change_approval(self, node: str, /, **members: object) -> None:
        detail = self.detail("approval.signed", node)
        detail["signed"] = json.loads(self.signed("approval", detail["signed"] | members))

    def change_run(self, node: str, change: Callable[[Copy], object]) -> None:
        run = Copy(self.files[self.run_file(node)], self.key_file)
        change(run)
        run.sign_receipts()
        self.files[self.run_file(node)] = run.packed()
        self.detail("node.end", node)["seal"]["sha256"] = run.manifest["chain"]["head"]

    def sign_all(self) -> None:
        for seq, receipt in enumerate(self.receipts, 1):
            receipt["seq"] = seq
        self.receipts[-1]["detail"]["receipts"] = len(self.receipts)
        self.sign_receipts()


Change = Callable[[Flow], object]

# Everything is signed again after each, so that only the rule in question can refuse it.
HARMLESS: dict[str, Change] = {
    "nothing": lambda _: None,
    "a run signed again": lambda f: f.change_run("write", lambda _: None),
    "an approval signed again": lambda f: f.change_approval("consent"),
    "the daemon's own check": lambda f: f.receipts.remove(f.last("approval.verified", "publish")),
    "the seal's transcript": lambda f: f.detail("seal").pop("transcript"),
    "an interruption, which is no gap": lambda f: f.detail("seal").update(interrupted=True),
    "a run's gap": lambda f: f.change_run("write", lambda r: r.receipts[-1]["detail"].update(lost_chunks=1)),
}
BREAKING: dict[str, Change] = {
    "another name": lambda f: f.manifest["workflow"].update(name="other"),
    "another file": lambda f: f.files.update({"workflow.yaml": b"version: 1"}),
    "a run's file": lambda f: f.files.update({"changes.patch": b""}),
    "a misnamed artifact": lambda f: f.files.update({f"artifacts/{PAGE}": b"Other"}),
    "no input": lambda f: f.files.pop(f"artifacts/{BRIEF}"),
    "no output": lambda f: f.files.pop(f"artifacts/{PAGE}"),
    "no run": lambda f: f.files.pop(f.run_file("write")),
    "a run left over": lambda f: f.files.update({"runs/0a.zip": f.files[f.run_file("write")]}),
    "a broken run": lambda f: f.replace(f.run_file("write"), b"report.html", b"report.htmx"),
    "another run's bundle": lambda f: f.files.update({f.run_file("write"): f.files[f.run_file("review")]}),
    "no start": lambda f: f.receipts[0].update(kind="new"),
    "a second start": lambda f: f.repeat("start"),
    "two nodes with one name": lambda f: f.start["nodes"].append(f.nodes["write"]),
    "a node that never ran": lambda f: f.start["nodes"].append(f.nodes["write"] | {"name": "more"}),
    "a need that came later": lambda f: f.nodes["write"].update(needs=["publish"]),
    "a start after a success": lambda f: f.repeat("node.start", "consent"),
    "an end after a success": lambda f: f.receipts.insert(
        -2, f.last("node.end", "consent") | {"detail": f.detail("node.end", "consent") | {"state": "failed"}}
    ),
    "an input that is not declared": lambda f: f.nodes["write"].update(inputs=[]),
    "another file of the user's": lambda f: f.nodes["write"]["inputs"][0].update(sha256=PAGE),
    "another output than was got": lambda f: f.detail("node.end", "write")["outputs"][0].update(sha256=PAGE),
    "another run than was started": lambda f: f.detail("node.start", "write").update(run="0a"),
    "another seal": lambda f: f.detail("node.end", "write")["seal"].update(seq=1),
    "a success with no seal": lambda f: f.detail("node.end", "write").update(seal=None),
    "a failed run": lambda f: f.change_run("write", lambda r: r.receipts[-1]["detail"].update(exit_code=1)),
    "another workflow's run": lambda f: f.change_run("write", lambda r: r.start.update(workflow="0a")),
    "another node's run": lambda f: f.change_run("write", lambda r: r.start.update(node="review")),
    "a run with other inputs": lambda f: f.change_run("write", lambda r: r.start.update(inputs=[])),
    "a denied gate": lambda f: f.last("gate", "consent").update(verdict="deny"),
    "a gate that no person allowed": lambda f: f.last("gate", "consent").update(by="policy"),
    "an approver that gave none": lambda f: f.nodes["publish"]["inputs"][0].update(approved_by=["write"]),
    "an approval that is owed": lambda f: f.nodes["write"].update(approves=["brief"]),
    "an approval outside an attempt": lambda f: f.repeat("approval.signed", "review"),
    "an approval edited": lambda f: f.detail("approval.signed", "review")["signed"].update(by="other"),
    "the user in the reviewer's place": lambda f: f.change_approval("review", signer=f.manifest["key"]),
    "an approval of other bytes": lambda f: f.change_approval("consent", sha256=PAGE),
    "one of another artifact": lambda f: f.change_approval("consent", artifact="page"),
    "one of another workflow": lambda f: f.change_approval("consent", workflow="0a"),
    "one of another node": lambda f: f.change_approval("consent", node="review"),
    "one whose time is no integer": lambda f: f.change_approval("consent", time_ms=1.0),
    "one of another run": lambda f: f.change_approval("consent", run="0a"),
}


class VerifyWorkflowTest(BundleTest):
    def exported(self) -> Path:
        self.cli("workflow", "export", "flow", "-o", self.home / "flow.zip")
        return self.home / "flow.zip"

    def test_the_stored_sample(self) -> None:
        self.agree(0, SAMPLES / "0.1.0/workflow.zip")
        self.agree(1, SAMPLES / "0.1.0/workflow.zip", "--key", OTHER_KEY)

    def test_a_workflow_that_waits_succeeds_and_is_changed(self) -> None:
        self.write("brief", "Brief\n")
        key = self.cli("key").strip()
        self.cli("workflow", "run", self.write("flow.yaml", FLOW), "--detach")
        deadline = time.monotonic() + PATIENCE
        while not (waiting := json.loads(self.cli("approvals", "--json"))) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertIn("'running'", self.agree(3, self.exported(), "--key", key))
        self.cli("approve", waiting[0]["id"])
        self.cli("workflow", "wait", "flow")
        self.assertIn("'succeeded'", self.agree(0, self.exported(), "--key", key))

        whole, changed = self.exported().read_bytes(), self.home / "changed.zip"
        for status, rows in enumerate((HARMLESS, BREAKING)):
            for name, change in rows.items():
                with self.subTest(name):
                    flow = Flow(whole, self.home / "state/signing.key")
                    change(flow)
                    flow.sign_all()
                    changed.write_bytes(flow.packed())
                    self.agree(status, changed)

    def test_a_workflow_that_fails_and_whose_runs_change_later(self) -> None:
        key = self.cli("key").strip()
        self.cli("workflow", "run", self.write("flow.yaml", FAILING), "--unattended", status=1)
        self.assertIn("'failed'", self.agree(0, self.exported()))
        self.cli("key", "rotate")
        self.cli("workflow", "resume", "flow", "--unattended", status=1)
        runs = {run["name"]: run["id"] for run in json.loads(self.cli("ls", "--json"))}
        self.cli("run", "--resume", runs["flow/once"], status=1)
        self.assertNotIn("records a gap", self.agree(0, self.exported(), "--key", key))
        self.cli("rm", "--force", runs["flow/never"])
        self.assertIn("records a gap", self.agree(0, self.exported(), "--key", key))
