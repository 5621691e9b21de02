"""Changes bundles, and gives them to both the stand-alone verifier and `nodgate verify`."""

import contextlib
import hashlib
import io
import json
import subprocess
import warnings
import zipfile
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from support.stage import PATIENCE, PROGRAM

import verify_bundle

from .home import HomeTest

Json = dict[str, Any]
SCRIPT = Path(verify_bundle.__file__).resolve()
SAMPLES = SCRIPT.parents[2] / "tests/upgrade/samples"
OTHER_KEY = "ed25519:" + "ab" * 32


def digest_of(content: bytes) -> Json:
    return {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}


class Copy:
    """A bundle taken apart by someone who holds its key, so that each check can be reached."""

    def __init__(self, bundle: bytes, key_file: Path) -> None:
        with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.key = Ed25519PrivateKey.from_private_bytes(
            bytes.fromhex(json.loads(key_file.read_text())["seed"])
        )
        self.manifest: Json = json.loads(self.files["manifest.json"])
        self.lines = self.files["receipts.jsonl"].splitlines()
        self.receipts: list[Json] = [json.loads(line) for line in self.lines]
        self.start: Json = self.receipts[0]["detail"]
        self.links: list[Json] = self.start.get("delegation", {}).get("chain", [])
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


class BundleTest(HomeTest):
    def agree(self, status: int, bundle: Path, *options: str) -> str:
        theirs = subprocess.run([PROGRAM, "verify", bundle, *options], capture_output=True, timeout=PATIENCE)
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            try:
                ours: object = verify_bundle.main([str(bundle), *options])
            except SystemExit as usage:
                ours = usage.code
        self.assertEqual((theirs.returncode, ours), (status, status), (theirs.stderr, printed.getvalue()))
        self.assertEqual(b"records a gap" in theirs.stdout, "records a gap" in printed.getvalue())
        return printed.getvalue()
