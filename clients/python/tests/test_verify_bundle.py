"""The stand-alone verifier gives the statuses of `nodgate verify` for a run's bundle."""

import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from .bundles import OTHER_KEY, SAMPLES, SCRIPT, BundleTest, Copy

SAMPLE = SAMPLES / "database-1"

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
        "an unknown member of the chain": (0, lambda c: c.manifest["chain"].update(more=1)),
        "one of a file digest": (1, lambda c: c.manifest["files"]["report.html"].update(more=1)),
        "a number that is no JSON": (1, lambda c: c.manifest.update(more=float("nan"))),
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
        "a reopen with no seal": (0, lambda c: c.receipts[1].update(kind="reopen")),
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


class VerifyBundleTest(BundleTest):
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
        self.agree(0, SAMPLES / "0.1.0/run.zip")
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
        self.cli("run", "--fork", run, "--name", "fork")
        self.agree(0, self.exported("fork"), "--key", new)

    def test_a_certified_identity(self) -> None:
        key = json.loads(self.cli("identity", "create", "team", "--json"))["key"]
        self.cli("identity", "verify", "team")
        with mock.patch.dict(os.environ, NODGATE_HOME=str(self.home / "certifier")):
            try:
                certificate = self.write("certificate.json", self.cli("identity", "certify", key))
                certifier = self.cli("key").strip()
            finally:
                self.cli("daemon", "stop")
        self.cli("identity", "accept", "team", certificate, "--key", certifier)
        self.cli("key", "rotate")
        run = self.ended_run("--identity", "team")
        self.assertEqual(json.loads(self.cli("show", run, "--json"))["identity"]["tier"], "certified")
        self.agree(0, self.exported(run))

    def test_changed_bundles(self) -> None:
        self.cli("identity", "create", "team")
        self.cli("identity", "delegate", "team", "writer")
        for name in ("team", "writer"):
            self.cli("identity", "verify", name)
        whole = self.exported(self.ended_run("--task", "Greet", "--identity", "writer")).read_bytes()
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
