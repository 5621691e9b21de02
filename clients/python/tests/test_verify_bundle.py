"""The stand-alone verifier gives the statuses of `nodgate verify`."""

import contextlib
import hashlib
import io
import json
import subprocess
import sys
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import verify_bundle

from .home import PATIENCE, PROGRAM, HomeTest

Json = dict[str, Any]
SCRIPT = Path(verify_bundle.__file__).resolve()
SAMPLE = SCRIPT.parents[2] / "tests/upgrade/samples/database-1"
OTHER_KEY = "ed25519:" + "ab" * 32


def digest_of(content: bytes) -> Json:
    return {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}


class Copy:
    """A bundle taken apart by someone who holds its key, so that each check can be reached."""

    def __init__(self, bundle: Path, key_file: Path) -> None:
        with zipfile.ZipFile(bundle) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.key = Ed25519PrivateKey.from_private_bytes(
            bytes.fromhex(json.loads(key_file.read_text())["seed"])
        )
        self.manifest: Json = json.loads(self.files["manifest.json"])
        self.lines = self.files["receipts.jsonl"].splitlines()
        self.receipts: list[Json] = [json.loads(line) for line in self.lines]
        self.start: Json = self.receipts[0]["detail"]
        self.links: list[Json] = self.start["delegation"]["chain"]
        self.policy = f"policy/{self.receipts[0]['policy']}.yaml"

    def signed(self, purpose: str, value: Json) -> bytes:
        text = json.dumps({k: v for k, v in value.items() if k != "sig"}, separators=(",", ":")).encode()
        signature = self.key.sign(f"nodgate {purpose}\n".encode() + text)
        return text[:-1] + f',"sig":"{signature.hex()}"}}'.encode()

    def sign_receipts(self) -> None:
        self.lines = []
        for receipt in self.receipts:
            previous = digest_of(self.lines[-1])["sha256"] if self.lines else receipt["prev"]
            self.lines.append(self.signed("receipt", receipt | {"prev": previous}))
        self.manifest["chain"] |= {"receipts": len(self.lines), "head": digest_of(self.lines[-1])["sha256"]}
        self.list_files()

    def list_files(self) -> None:
        self.files["receipts.jsonl"] = b"".join(line + b"\n" for line in self.lines)
        del self.files["manifest.json"]
        self.manifest["files"] = {name: digest_of(content) for name, content in self.files.items()}
        self.sign_manifest()

    def sign_manifest(self) -> None:
        self.files["manifest.json"] = self.signed("manifest", self.manifest) + b"\n"

    def replace(self, name: str, old: bytes, new: bytes) -> None:
        assert old in self.files[name]
        self.files[name] = self.files[name].replace(old, new)

    def packed(self, *more: str | zipfile.ZipInfo, method: int = zipfile.ZIP_STORED) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive, warnings.catch_warnings(action="ignore"):
            for name, content in self.files.items():
                archive.writestr(name, content)
            for entry in more:
                archive.writestr(entry, self.files.get(str(entry), b""))
        return out.getvalue()


Change = Callable[[Copy], object]

# By how much is signed again after the change: each row has the status that both must give.
CHANGES: dict[Change, dict[str, tuple[int, Change]]] = {
    lambda _: None: {
        "packed again": (0, lambda _: None),
        "an empty folder": (0, lambda c: c.files.update({"policy/": b""})),
        "a folder with content": (1, lambda c: c.files.update({"policy/": b"x"})),
        "a file added": (1, lambda c: c.files.update({"notes.txt": b""})),
        "no report": (1, lambda c: c.files.pop("report.html")),
        "no manifest": (1, lambda c: c.files.pop("manifest.json")),
        "the transcript edited": (1, lambda c: c.replace("transcript.cast", b"Hello", b"Hullo")),
        "the patch edited": (1, lambda c: c.replace("changes.patch", b"Hello", b"Hullo")),
        "the policy edited": (1, lambda c: c.replace(c.policy, b"version", b"Version")),
        "the manifest edited": (1, lambda c: c.replace("manifest.json", b"Greet", b"Great")),
        "a manifest with CRLF": (1, lambda c: c.replace("manifest.json", b"\n", b"\r\n")),
        "a manifest that is no object": (1, lambda c: c.files.update({"manifest.json": b"[]\n"})),
        "the seal cut": (1, lambda c: c.replace("receipts.jsonl", c.lines[-1] + b"\n", b"")),
    },
    Copy.sign_manifest: {
        "an unknown member": (0, lambda c: c.manifest.update(more=1)),
        "another version": (1, lambda c: c.manifest.update(version=2)),
        "another format": (1, lambda c: c.manifest.update(format="other")),
        "another key": (1, lambda c: c.manifest.update(key=OTHER_KEY)),
        "another task": (1, lambda c: c.manifest["run"].update(task="Other")),
        "another run": (1, lambda c: c.manifest["run"].update(id="0")),
        "another identity": (1, lambda c: c.manifest["run"]["identity"].update(key=OTHER_KEY)),
        "said to be unsealed": (1, lambda c: c.manifest["chain"].update(sealed=False)),
        "another head": (1, lambda c: c.manifest["chain"].update(head="0" * 64)),
        "another size": (1, lambda c: c.manifest["files"]["report.html"].update(bytes=1)),
    },
    Copy.list_files: {
        "another report": (0, lambda c: c.files.update({"report.html": b"Other"})),
        "a path outside": (1, lambda c: c.files.update({"../x": b""})),
        "a misnamed policy": (1, lambda c: c.files.update({c.policy: b"version: 1"})),
        "no policy": (1, lambda c: c.files.pop(c.policy)),
        "no patch": (1, lambda c: c.files.pop("changes.patch")),
        "another patch": (1, lambda c: c.files.update({"changes.patch": b""})),
        "another transcript": (1, lambda c: c.files.update({"transcript.cast": b""})),
        "a receipt edited": (1, lambda c: c.lines.insert(1, c.lines.pop(1).replace(b"running", b"resting"))),
        "a receipt dropped": (1, lambda c: c.lines.pop(1)),
        "receipts swapped": (1, lambda c: c.lines.insert(1, c.lines.pop(2))),
        "the tail cut": (1, lambda c: c.lines.pop()),
        "no receipts": (1, lambda c: c.lines.clear()),
        "a blank line": (1, lambda c: c.lines.append(b"")),
    },
    Copy.sign_receipts: {
        "an unknown kind": (0, lambda c: c.receipts[1].update(kind="new", more=1)),
        "a recorded gap": (0, lambda c: c.receipts[-1]["detail"].update(lost_chunks=1)),
        "another first link": (1, lambda c: c.receipts[0].update(prev="1" * 64)),
        "a receipt's version": (1, lambda c: c.receipts[1].update(v=2)),
        "a version that is no number": (1, lambda c: c.receipts[1].update(v=True)),
        "a receipt's number": (1, lambda c: c.receipts[1].update(seq=7)),
        "a seal's count": (1, lambda c: c.receipts[-1]["detail"].update(receipts=1)),
        "no reopen after a seal": (1, lambda c: c.receipts[1].update(kind="seal", detail={"receipts": 2})),
        "no screenshot": (1, lambda c: c.receipts[1].update(kind="screenshot", detail={"file": "x"})),
        "no delegation": (1, lambda c: c.start.pop("delegation")),
        "a higher tier": (1, lambda c: c.start["identity"].update(tier="certified")),
        "a grant edited": (1, lambda c: c.start["delegation"]["grant"].update(time_ms=1)),
        "a credential edited": (1, lambda c: c.links[0]["credential"].update(name="other")),
        "a link dropped": (1, lambda c: c.links.pop(0)),
        "a voucher moved": (1, lambda c: c.links[1].update(voucher=c.links[0]["voucher"])),
    },
}


class VerifyBundleTest(HomeTest):
    def agree(self, status: int, bundle: Path, *options: str) -> None:
        theirs = subprocess.run([PROGRAM, "verify", bundle, *options], capture_output=True, timeout=PATIENCE)
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            try:
                ours: object = verify_bundle.main([str(bundle), *options])
            except SystemExit as usage:
                ours = usage.code
        self.assertEqual((theirs.returncode, ours), (status, status), (theirs.stderr, printed.getvalue()))
        self.assertEqual(b"records a gap" in theirs.stdout, "records a gap" in printed.getvalue())

    def exported(self, run: str) -> Path:
        self.cli("export", run, "-o", self.home / "run.zip")
        return self.home / "run.zip"

    def ended_run(self, *options: str) -> str:
        run = self.cli("run", "--detach", *options, "--", "sh", "-c", "echo Hello | tee -a new.txt").strip()
        self.cli("wait", run)
        return run

    def test_the_stored_sample_and_each_way_to_give_a_key(self) -> None:
        bundle, key = SAMPLE / "sealed.zip", json.loads((SAMPLE / "signing.key").read_text())["public"]
        done = subprocess.run([sys.executable, "-I", SCRIPT, bundle, "--key", key], capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.agree(0, bundle)
        self.agree(0, bundle, "--key", str(self.write("key.txt", f"\ufeff{key.upper()}\r\n")))
        self.agree(1, bundle, "--key", OTHER_KEY)
        self.agree(2, bundle, "--key", "missing.txt")
        self.agree(2, self.home / "missing.zip")
        self.agree(1, self.write("text.zip", "Text"))

    def test_fresh_bundles_before_and_after_a_rotation(self) -> None:
        old = self.cli("key").strip()
        live = self.cli("run", "--detach", "--", "sleep", "600").strip()
        self.agree(3, self.exported(live), "--key", old)
        run = self.ended_run("--task", "Gr\u00fc\u00df \b\u2028 \U0001f600")
        self.agree(0, self.exported(run), "--key", old)
        new = self.cli("key", "rotate").strip()
        self.cli("run", "--resume", run)
        self.agree(0, self.exported(run), "--key", old)
        self.agree(1, self.exported(run), "--key", new)
        self.agree(0, self.exported(self.ended_run()), "--key", new)

    def test_changed_bundles(self) -> None:
        self.cli("identity", "create", "team")
        self.cli("identity", "delegate", "team", "writer")
        for name in ("team", "writer"):
            self.cli("identity", "verify", name)
        whole = self.exported(self.ended_run("--task", "Greet", "--identity", "writer"))
        key_file, changed = self.home / "state/signing.key", self.home / "changed.zip"
        for sign_again, rows in CHANGES.items():
            for name, (status, change) in rows.items():
                with self.subTest(name):
                    copy = Copy(whole, key_file)
                    change(copy)
                    sign_again(copy)
                    changed.write_bytes(copy.packed())
                    self.agree(status, changed)

        copy = Copy(whole, key_file)
        link = zipfile.ZipInfo("policy/")
        link.external_attr = 0o120777 << 16
        for name, content in {
            "bytes before": b"x" + copy.packed(),
            "bytes after": copy.packed() + b"x",
            "cut short": copy.packed()[:-1],
            "a name twice": copy.packed("report.html"),
            "a symlink": copy.packed(link),
            "another compression": copy.packed(method=zipfile.ZIP_BZIP2),
        }.items():
            with self.subTest(name):
                changed.write_bytes(content)
                self.agree(1, changed)

    def test_it_declines_a_workflow_but_checks_its_runs(self) -> None:
        self.cli("workflow", "run", self.write("flow.yaml", "version: 1\nnodes: {a: {command: 'true'}}"))
        self.cli("workflow", "export", "flow", "-o", bundle := self.home / "flow.zip")
        with contextlib.redirect_stderr(io.StringIO()):
            self.assertEqual(verify_bundle.main([str(bundle)]), 2)
        with zipfile.ZipFile(bundle) as archive:
            [run] = [name for name in archive.namelist() if name.startswith("runs/")]
            self.agree(0, Path(archive.extract(run, self.home)))
