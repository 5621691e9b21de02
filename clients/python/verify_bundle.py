#!/usr/bin/python3
"""Verifies a run's or a workflow's bundle without nodgate.

Exits with 0 for sealed and whole, 1 for broken or signed by another key, 2 where it cannot tell,
and 3 for whole but not sealed. Needs the cryptography package (Debian: python3-cryptography).

It follows the steps of docs/evidence.md and docs/workflow-bundles.md. It does not check the limits
of size and nesting, or all of step 1: bytes between the zip's records, extra fields, and local
headers beyond their names.
"""

import argparse
import hashlib
import io
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import IO, Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

Json = dict[str, Any]
RUN, WORKFLOW = "nodgate-bundle", "nodgate-workflow-bundle"
# For each format: the files that it must have, its folders, and the names of its other files.
LAYOUTS = {
    RUN: (
        {"receipts.jsonl", "report.html", "transcript.cast", "changes.patch"},
        {"policy/", "screenshots/"},
        r"policy/{0}\.yaml|screenshots/{0}\.(png|jpg)",
    ),
    WORKFLOW: (
        {"receipts.jsonl", "report.html", "workflow.yaml"},
        {"artifacts/", "runs/"},
        r"artifacts/{0}|runs/[0-9a-f]+\.zip",
    ),
}


class Broken(Exception):
    pass


def need(holds: object, problem: str) -> None:
    if not holds:
        raise Broken(problem)


def written(value: object) -> bytes:
    """As a statement is written. Unlike the values, two of these differ by order, and 1 from 1.0."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return re.sub(r"\\.", lambda m: {r"\b": r"\u0008", r"\f": r"\u000c"}.get(m[0], m[0]), text).encode()


def expect(found: Json, what: str, **members: object) -> None:
    for name, value in members.items():
        need(written(found[name]) == written(value), f"{what} has a wrong {name}")


def parse(line: bytes) -> Any:
    def unique(members: list[tuple[str, Any]]) -> Json:
        need(len(dict(members)) == len(members), "an object has a key twice")
        return dict(members)

    return json.loads(line.decode(), object_pairs_hook=unique, parse_constant=lambda word: need(False, word))


def check_line(line: bytes, words: str, key: str, what: str) -> None:
    need(re.fullmatch("ed25519:[0-9a-f]{64}", key), f"the signer of {what} is no key")
    need(re.fullmatch(rb',"sig":"[0-9a-f]{128}"}\n', line[-139:]), f"{what} does not end in a signature")
    signature, message = bytes.fromhex(line[-131:-3].decode()), f"{words}\n".encode() + line[:-139] + b"}"
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key[8:])).verify(signature, message)
    except InvalidSignature:
        raise Broken(f"the signature of {what} does not hold") from None


def check_statement(statement: Json, kind: str, signer: str, **members: object) -> None:
    expect(statement, f"the {kind}", v=1, type=kind, signer=signer, **members)
    need(float not in map(type, statement.values()), f"the {kind} has a number that is no integer")
    words = f"nodgate {kind if kind in ('delegation', 'approval') else 'identity'}"
    check_line(written(statement) + b"\n", words, signer, f"the {kind}")


def delegate_of(receipt: Json, user: str) -> Json:
    """Follows the receipt's delegation from the user's key, and describes the identity at its end."""
    chain, grant = receipt["detail"]["delegation"]["chain"], receipt["detail"]["delegation"]["grant"]
    need(1 <= len(chain) <= 8, "a delegation has no identity, or too many")
    keys, ranks = [user], []
    for link in chain:
        check_statement(link["credential"], "identity", keys[-1])
        keys.append(key := link["credential"]["key"])
        rank = 0
        if (voucher := link["voucher"]) is not None:
            check_statement(voucher, "voucher", user, key=key)
            rank = 1
            if (certificate := voucher["certificate"]) is not None:
                check_statement(certificate, "certificate", certificate["signer"], key=key)
                need(certificate["signer"] not in (user, key), "a certificate is not a second person's")
                rank += certificate["expires_ms"] > grant["time_ms"]
        ranks.append(rank)
    check_statement(grant, "delegation", key, run=receipt["run"], policy=receipt["policy"])
    name, tier = chain[-1]["credential"]["name"], ("unverified", "verified", "certified")[min(ranks)]
    found = {"name": name, "key": key, "user": user, "tier": tier, "score": grant["score"]}
    return found | ({"above": keys[1:-1]} if len(chain) > 1 else {})


class Bundle:
    """Steps 1 to 6, which both formats share. Making one raises where it does not verify."""

    def __init__(self, file: IO[bytes], keys: list[str]) -> None:
        self.zip = zipfile.ZipFile(file)
        self.check_zip(file)
        manifest = parse(line := self.zip.read("manifest.json"))
        self.key, self.format, self.files = manifest["key"], manifest["format"], manifest["files"]
        expect(manifest, "the manifest", version=1)
        check_line(line, "nodgate manifest", self.key, "the manifest")
        need(not keys or self.key in keys, f"it is signed by another key: {self.key}")
        self.check_files()
        self.record = manifest["run" if self.format == RUN else "workflow"]
        self.receipts: Json = {}  # By digest. Of a run, only the first and the seals.
        self.check_receipts(manifest["chain"])

    def check_zip(self, file: IO[bytes]) -> None:
        entries = self.zip.infolist()
        file.seek(-22, io.SEEK_END)
        need(file.read(4) == b"PK\5\6", "the zip has a comment, or bytes after its end")
        need(min(entry.header_offset for entry in entries) == 0, "the zip has bytes before its start")
        need(len(set(self.zip.namelist())) == len(entries), "the zip has a name twice")
        for entry in entries:
            ordinary = entry.external_attr >> 28 in (0, 0o04 if entry.is_dir() else 0o10)
            ordinary &= entry.is_dir() or not entry.external_attr & 0x18
            need(ordinary and entry.compress_type in (0, 8), f"{entry.filename} is not an ordinary file")

    def check_files(self) -> None:
        fixed, folders, others = LAYOUTS[self.format]
        need(self.files.keys() >= fixed, "the manifest lacks one of the fixed files")
        names = {name for name in self.zip.namelist() if name not in folders or self.zip.read(name)}
        need(names == {*self.files, "manifest.json"}, "the zip has other files than listed")
        for name in self.files:
            digest, size = hashlib.sha256(), 0
            with self.zip.open(name) as content:
                while piece := content.read(1 << 20):
                    digest.update(piece)
                    size += len(piece)
            expect(self.files, "the zip", **{name: {"sha256": digest.hexdigest(), "bytes": size}})
            need(name in fixed or re.fullmatch(others.format(digest.hexdigest()), name), f"a stray {name}")

    def check_receipts(self, chain: Json) -> None:
        files, record, of_run = self.files, self.record, self.format == RUN
        task = hashlib.sha256((record.get("task", "") if of_run else record["name"]).encode()).hexdigest()
        seq, head, sealed = 0, "0" * 64, False
        for seq, line in enumerate(self.zip.open("receipts.jsonl"), 1):
            check_line(line, "nodgate receipt", self.key, what := f"receipt {seq}")
            receipt = parse(line)
            kind, detail = receipt["kind"], receipt["detail"] or {}
            expect(receipt, what, v=1, run=record["id"], seq=seq, prev=head, task=task)
            policy = f"policy/{receipt['policy']}.yaml" if of_run else "workflow.yaml"
            expect(receipt, what, policy=files[policy]["sha256"])
            if kind == "screenshot":
                expect(detail, what, sha256=files[detail["file"]]["sha256"])
            if "delegation" in detail or (kind == "start" and "identity" in detail):
                delegate = delegate_of(receipt, self.key)
                expect(record["identity"], "the run's identity", key=delegate["key"])
                if kind == "start":
                    expect(detail, what, identity=delegate)
            need(not sealed or kind == "reopen", f"{what} follows a seal")
            head, sealed = hashlib.sha256(line[:-1]).hexdigest(), kind == "seal"
            if sealed:
                expect(detail, what, receipts=seq)
            if sealed or seq == 1 or not of_run:
                self.receipts[head] = receipt
        need(seq, "there is no receipt")
        expect(chain, "the manifest's chain", receipts=seq, head=head, sealed=sealed)
        if sealed and of_run:
            expect(detail, "the seal", transcript=files["transcript.cast"], patch=files["changes.patch"])
        self.count, self.sealed, self.first = seq, sealed, next(iter(self.receipts.values()))
        gaps = ("lost_receipts", "lost_chunks", *(["interrupted"] if of_run else []))
        self.gap = sealed and any(detail.get(gap) for gap in gaps)


class Graph:
    """Replays a workflow's receipts. Making one raises where they break a rule of its graph."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.state = bundle, "running"
        first, *rest = bundle.receipts.values()
        self.nodes = {node["name"]: node for node in first["detail"]["nodes"]}
        need(first["kind"] == "start" and len(self.nodes) == len(first["detail"]["nodes"]), "a wrong start")
        self.runs = {name for name in bundle.files if name.startswith("runs/")}  # Not yet claimed.
        self.attempts: Json = {}  # Under way, by node.
        self.outputs: Json = {}  # Of each node that has succeeded: digests by name.
        self.approved: set[tuple[str, str]] = set()  # Node and digest.
        for receipt in rest:
            kind, detail = receipt["kind"], receipt["detail"]
            need(kind != "start", "the workflow starts twice")
            if kind == "node.start":
                self.start(self.nodes[detail["node"]], detail)
            elif kind == "gate":
                attempt = self.attempts.get(self.nodes[detail["node"]]["name"], {})
                attempt["allowed"] = receipt["verdict"] == "allow" and receipt["by"].startswith("user")
            elif kind == "approval.signed":
                self.attempts[detail["node"]]["signed"][detail["artifact"]["name"]] = detail["signed"]
            elif kind == "node.end":
                self.end(self.nodes[detail["node"]], detail)
            elif kind in ("end", "resume"):
                self.state = detail["state"] if kind == "end" else "running"
                need(self.state != "succeeded" or self.outputs.keys() == self.nodes.keys(), "a false success")
        need(not self.runs, "a run's bundle belongs to no node")

    def digests(self, artifacts: list[Json]) -> Json:
        need(all(f"artifacts/{a['sha256']}" in self.bundle.files for a in artifacts), "an artifact is gone")
        return {artifact["name"]: artifact["sha256"] for artifact in reversed(artifacts)}

    def start(self, node: Json, detail: Json) -> None:
        name, got = node["name"], self.digests(detail["inputs"])
        need(name not in self.outputs and self.outputs.keys() >= {*node["needs"]}, f"{name} is not due")
        need(len(detail["inputs"]) == len(node["inputs"]), f"{name} gets other inputs than it declares")
        for wanted in node["inputs"]:
            digest = self.outputs[wanted["from"]][wanted["output"]] if wanted["from"] else wanted["sha256"]
            need(got[wanted["name"]] == digest, f"{name} gets another {wanted['name']} than was made")
            need(self.approved >= {(by, digest) for by in wanted["approved_by"]}, f"{name} lacks an approval")
        self.attempts[name] = {"start": detail, "got": got, "allowed": False, "signed": {}}

    def claim_run(self, end: Json) -> Bundle | None:
        if (file := f"runs/{end['run']}.zip") not in self.runs:
            self.bundle.gap |= bool(end["run"])
            return None
        self.runs.remove(file)
        run = Bundle(io.BytesIO(self.bundle.zip.read(file)), [self.bundle.key])
        need(run.format == RUN and run.record["id"] == end["run"], f"{file} is not that run's bundle")
        expect(run.first["detail"], file, workflow=self.bundle.record["id"], node=end["node"])
        if end["seal"] is not None:
            expect(run.receipts[end["seal"]["sha256"]], file, kind="seal", seq=end["seal"]["seq"])
        self.bundle.gap |= run.gap
        return run

    def end(self, node: Json, detail: Json) -> None:
        name, signer = node["name"], self.bundle.key
        need(name not in self.outputs, f"{name} ends after it has succeeded")
        attempt = self.attempts.pop(name, {})
        run, outputs = self.claim_run(detail), self.digests(detail["outputs"])
        if detail["state"] != "succeeded":
            return
        if node["kind"] == "gate":
            need(attempt["allowed"], f"{name} passes with no person's answer")
        elif run is None or attempt["start"]["run"] != detail["run"]:
            raise Broken(f"{name} succeeds without the run that it started")
        else:
            expect(run.receipts[detail["seal"]["sha256"]]["detail"], f"the run of {name}", exit_code=0)
            expect(run.first["detail"], f"the run of {name}", inputs=attempt["start"]["inputs"])
            signer = run.first["detail"]["identity"]["key"]
        need(attempt["signed"].keys() >= {*node["approves"]}, f"{name} succeeds without its approval")
        place = {"workflow": self.bundle.record["id"], "node": name, "run": detail["run"]}
        for artifact, approval in attempt["signed"].items():
            digest = attempt["got"][artifact]
            check_statement(approval, "approval", signer, artifact=artifact, sha256=digest, **place)
            self.approved.add((name, digest))
        self.outputs[name] = outputs


def verify(file: IO[bytes], keys: list[str]) -> int:
    bundle = Bundle(file, keys)
    graph = Graph(bundle) if bundle.format == WORKFLOW else None
    print(f"{'Sealed and whole' if bundle.sealed else 'Whole but not sealed'}: {bundle.count} receipts.")
    print(f"Signed by {bundle.key}{'' if keys else ', which was not checked: anyone can sign a bundle.'}")
    if graph:
        print(f"The workflow's state is {graph.state!a}.")
    if bundle.gap:
        print("Warning: the seal records a gap.")
    return 0 if bundle.sealed else 3


def public_key(given: str) -> str:
    form = r"\s*(?:ed25519:)?([0-9a-f]{64})\s*"
    try:
        text = given if re.fullmatch(form, given.lower()) else Path(given).read_text("utf-8-sig")
    except (OSError, UnicodeError):
        text = ""
    if not (found := re.fullmatch(form, text.lower())):
        raise argparse.ArgumentTypeError(f"{given!r} is neither a public key nor a UTF-8 file that holds one")
    return "ed25519:" + found[1]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=argparse.FileType("rb"))
    parser.add_argument("--key", type=public_key, action="append", default=[], help="a signer to accept")
    options = parser.parse_args(arguments)
    with options.bundle as file:
        try:
            return verify(file, options.key)
        except Exception as error:  # Whatever a bundle makes go wrong, such as a missing member, breaks it.
            print(f"It does not verify: {error!a}", file=sys.stderr)
            return 1


if __name__ == "__main__":
    sys.exit(main())
