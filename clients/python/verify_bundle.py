#!/usr/bin/python3
"""Verifies a run's bundle without nodgate, by the steps of docs/evidence.md.

Exits with 0 for sealed and whole, 1 for broken or signed by another key, 2 where it cannot tell,
and 3 for whole but not sealed. Needs the cryptography package (Debian: python3-cryptography).

It does not check a workflow's bundle, the limits of size and nesting, or all of step 1: bytes
between the zip's records, extra fields, and local headers beyond their names.
"""

import argparse
import hashlib
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

Json = dict[str, Any]
FIXED = {"receipts.jsonl", "transcript.cast", "changes.patch", "report.html"}
NAMED_BY_DIGEST = ("policy/{}.yaml", "screenshots/{}.png", "screenshots/{}.jpg")
TIERS = ("unverified", "verified", "certified")


class Broken(Exception):
    pass


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Broken(problem)


def same(one: object, other: object) -> bool:
    """Unlike ==, it minds the order of members, and tells 1 from 1.0 and true."""
    return json.dumps(one) == json.dumps(other)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def parse(line: bytes) -> Any:
    def unique(members: list[tuple[str, Any]]) -> Json:
        require(len(dict(members)) == len(members), "an object has a key twice")
        return dict(members)

    return json.loads(line.decode(), object_pairs_hook=unique)


def check_signed(line: bytes, key: str, purpose: str, what: str) -> None:
    require(re.fullmatch("ed25519:[0-9a-f]{64}", key), f"the signer of {what} is no key")
    require(re.fullmatch(rb',"sig":"[0-9a-f]{128}"}', line[-138:]), f"{what} has no signature")
    public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key[8:]))
    try:
        public.verify(
            bytes.fromhex(line[-130:-2].decode()), f"nodgate {purpose}\n".encode() + line[:-138] + b"}"
        )
    except InvalidSignature:
        raise Broken(f"the signature of {what} does not hold") from None


def check_statement(statement: Json, kind: str, key: str) -> None:
    require((statement["v"], statement["type"], statement["signer"]) == (1, kind, key), f"a wrong {kind}")
    text = json.dumps(statement, separators=(",", ":"), ensure_ascii=False)
    text = re.sub(r"\\.", lambda escape: {r"\b": r"\u0008", r"\f": r"\u000c"}.get(escape[0], escape[0]), text)
    check_signed(text.encode(), key, "delegation" if kind == "delegation" else "identity", f"a {kind}")


def delegate_of(receipt: Json, user: str) -> Json:
    """Follows the receipt's delegation from the user's key, and describes the identity at its end."""
    chain, grant = receipt["detail"]["delegation"]["chain"], receipt["detail"]["delegation"]["grant"]
    require(1 <= len(chain) <= 8, "a delegation has no identity, or too many")
    keys, tier = [user], 2
    for link in chain:
        check_statement(link["credential"], "identity", keys[-1])
        keys.append(key := link["credential"]["key"])
        rank = 0
        if (voucher := link["voucher"]) is not None:
            check_statement(voucher, "voucher", user)
            require(voucher["key"] == key, "a voucher is for another identity")
            rank = 1
            if (certificate := voucher["certificate"]) is not None:
                check_statement(certificate, "certificate", certificate["signer"])
                require(certificate["key"] == key, "a certificate is for another identity")
                require(certificate["signer"] not in (user, key), "a certificate is not a second person's")
                rank += certificate["expires_ms"] > grant["time_ms"]
        tier = min(tier, rank)
    check_statement(grant, "delegation", keys[-1])
    require(
        (grant["run"], grant["policy"]) == (receipt["run"], receipt["policy"]), "another run's delegation"
    )
    name = chain[-1]["credential"]["name"]
    found = {"name": name, "key": keys[-1], "user": user, "tier": TIERS[tier], "score": grant["score"]}
    return found | ({"above": keys[1:-1]} if len(chain) > 1 else {})


def open_zip(file: BinaryIO) -> zipfile.ZipFile:
    """Step 1."""
    archive = zipfile.ZipFile(file)
    entries = archive.infolist()
    file.seek(-22, 2)
    require(file.read(4) == b"PK\5\6", "the zip has a comment, or bytes after its end")
    require(min(entry.header_offset for entry in entries) == 0, "the zip has bytes before its start")
    require(len(set(archive.namelist())) == len(entries), "the zip has a name twice")
    for entry in entries:
        ordinary = entry.external_attr >> 28 in (0, 0o04 if entry.is_dir() else 0o10)
        require(ordinary and entry.compress_type in (0, 8), f"{entry.filename} is not an ordinary file")
    return archive


def check_files(archive: zipfile.ZipFile, files: Json) -> None:
    """Step 3."""
    require(files.keys() >= FIXED, "the manifest lacks one of the four fixed files")
    folders = {
        name for name in ("policy/", "screenshots/") if name in archive.namelist() and not archive.read(name)
    }
    require(
        set(archive.namelist()) - folders == {*files, "manifest.json"}, "the zip has other files than listed"
    )
    for name, listed in files.items():
        known = name in FIXED or name in (form.format(listed["sha256"]) for form in NAMED_BY_DIGEST)
        require(known, f"{name} is not a bundle's file")
        digest, size = hashlib.sha256(), 0
        with archive.open(name) as content:
            while piece := content.read(1 << 20):
                digest.update(piece)
                size += len(piece)
        require(same(listed, {"sha256": digest.hexdigest(), "bytes": size}), f"{name} was changed")


def check_receipts(archive: zipfile.ZipFile, manifest: Json) -> Json:
    """Steps 4 to 6. Returns the last receipt."""
    files, run = manifest["files"], manifest["run"]
    task = sha256(run.get("task", "").encode())
    seq, head, sealed = 0, "0" * 64, False
    for seq, line in enumerate(archive.open("receipts.jsonl"), 1):
        what = f"receipt {seq}"
        require(line.endswith(b"\n"), f"{what} is cut short")
        check_signed(line[:-1], manifest["key"], "receipt", what)
        receipt: Json = parse(line)
        kind, detail = receipt["kind"], receipt["detail"] or {}
        place = [receipt[name] for name in ("v", "run", "seq", "prev", "task")]
        require(same(place, [1, run["id"], seq, head, task]), f"{what} does not belong at this place")
        require(f"policy/{receipt['policy']}.yaml" in files, f"{what} has no policy file")
        if kind == "screenshot":
            require(files[detail["file"]]["sha256"] == detail["sha256"], f"{what} has another picture")
        if "delegation" in detail or (kind == "start" and "identity" in detail):
            delegate = delegate_of(receipt, manifest["key"])
            require(delegate["key"] == run["identity"]["key"], f"{what} has another identity than the run")
            require(kind != "start" or same(delegate, detail["identity"]), f"{what} misstates its identity")
        require(not sealed or kind == "reopen", f"{what} follows a seal")
        head, sealed = sha256(line[:-1]), kind == "seal"
        require(not sealed or same(detail["receipts"], seq), f"{what} seals another number of receipts")
    chain = [manifest["chain"][name] for name in ("receipts", "head", "sealed")]
    require(seq and same(chain, [seq, head, sealed]), "the receipts do not end where the manifest says")
    if sealed:
        require(same(detail["transcript"], files["transcript.cast"]), "the seal is for another transcript")
        require(same(detail["patch"], files["changes.patch"]), "the seal is for another patch")
    return receipt


def verify(file: BinaryIO, keys: list[str]) -> int:
    archive = open_zip(file)
    line = archive.read("manifest.json")
    manifest = parse(line)
    require(
        line.endswith(b"\n") and same(manifest["version"], 1), "the manifest is cut, or of an unknown version"
    )
    check_signed(line[:-1], manifest["key"], "manifest", "the manifest")
    require(not keys or manifest["key"] in keys, f"it is signed by another key: {manifest['key']}")
    if manifest["format"] == "nodgate-workflow-bundle":
        print("This is a workflow's bundle. Use `nodgate verify`, or give each runs/ID.zip.", file=sys.stderr)
        return 2
    require(manifest["format"] == "nodgate-bundle", "it is not a nodgate bundle")
    check_files(archive, manifest["files"])
    last = check_receipts(archive, manifest)
    sealed = last["kind"] == "seal"
    print(f"{'Sealed and whole' if sealed else 'Whole but not sealed'}: {last['seq']} receipts.")
    print(
        f"Signed by {manifest['key']}"
        + ("" if keys else ", which was not checked: anyone can sign a bundle.")
    )
    if sealed and any(last["detail"].get(gap) for gap in ("interrupted", "lost_receipts", "lost_chunks")):
        print("Warning: the seal records a gap.")
    return 0 if sealed else 3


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
