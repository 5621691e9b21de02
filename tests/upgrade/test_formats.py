"""Every format's version has a sample, and the version after it is refused."""

import json
import re
import shutil
import zipfile
from pathlib import Path

from upgrade import busy
from upgrade.user import RELEASES, SAMPLES, UserTest

SOURCE = Path(__file__).parents[2]
VERSION = re.compile(r'(?m)((?:^version|"version"|"v"|"protocol"): ?)(\d+)')
LACKING = "add its sample to samples/next, or record the release: docs/upgrading.md"

# The constant that holds a format's version, and the samples that are in that format.
SAMPLED = {
    "bookVersion": "state/grants.json",
    "commitNoteVersion": "state/runs/*/snapshots.git/commits/*",
    "formatVersion": "run/manifest.json",
    "keepsakeVersion": "window-1/policy-draft.json",
    "keyFileVersion": "state/signing.key",
    "lastCheckpointVersion": "state/runs/*/snapshots.git/last-checkpoint",
    "manifestVersion": "state/skills/*/nodgate-manifest.json",
    "papersVersion": "state/identities/*/*/papers.json",
    "pinsVersion": "state/pins.json",
    "protocolVersion": "conversation.jsonl",
    "receiptVersion": "run/receipts.jsonl",
    "removedVersion": "state/removed-runs.jsonl",
    "reviewNotesVersion": "window-1/review.json",
    "rotatedKeyFileVersion": "state/signing.key",
    "runFileVersion": "state/runs/*/settings.json",
    "settingsVersion": "window-1/window.json",
    "signersVersion": "state/signers.json",
    "statementVersion": "state/identities/*/*/papers.json",
    "templatesVersion": "state/templates.json",
    "workspaceVersion": "state/runs/*/workspaces.json",
}
# Without a sample: what passes between the programs of one build, a provider's interface, and the envelope of
# a message.
UNSAMPLED = {"frameVersion": 2, "transferVersion": 1, "wireVersion": 1, "interfaceVersion": 1}
UNSAMPLED |= {"envelopeVersion": 1}

# A file, and a command that must refuse it once its version is one higher.
NEWER = {
    "asking.yaml": "policy check ../asking.yaml",
    "flow.yaml": "workflow check ../flow.yaml",
    "notes/nodgate-permissions.yaml": "skill sign ../notes",
    "state/agents/echo.yaml": "run --agent echo --task x",
    "state/grants.json": "grants",
    "state/identities/*/team/papers.json": "identity show team",
    "state/outbox/webhooks/*/progress.json": "webhook ls",
    "state/pins.json": "mcp wrap --name greeter -- true",
    "state/removed-runs.jsonl": "ls",
    "state/repositories.yaml": "run -- true",
    "state/runs/*/settings.json": "run --resume resumable",
    "state/signers.json": "signer ls",
    "state/signing.key": "key",
    "state/skill-trust.json": "skill signers",
    "state/skills/*/nodgate-manifest.json": "skill show notes",
    "state/storage.yaml": "storage",
    "state/telemetry.yaml": "telemetry flush",
    "state/templates.json": "run --template Nightly",
    "state/webhooks.json": "webhook ls",
}


def raised(text: str, to: int) -> str:
    return VERSION.sub(rf"\g<1>{to}", text, count=1)


class FormatsTest(UserTest):
    def setUp(self) -> None:
        super().setUp()
        self.release = RELEASES[-1]
        self.user.restore(self.release)
        with zipfile.ZipFile(self.release / "run.zip") as bundle:
            bundle.extractall(self.user.root / "run")

    def versions(self, pattern: str) -> set[int]:
        tops = (self.user.root, self.release, SAMPLES / "next", SAMPLES)
        files = [file for top in tops for file in top.glob(pattern)]
        return {int(match[2]) for file in files for match in VERSION.finditer(file.read_text())}

    def test_every_version_in_the_source_has_a_sample(self) -> None:
        files = [file for top in ("app", "core", "runtimes") for file in (SOURCE / top).rglob("*.[ch]*")]
        declaration = re.compile(r"(?m)^constexpr \S+ (\w+Version) = (\d+);")
        declared = [found for file in files for found in declaration.findall(file.read_text())]
        self.assertEqual({name for name, _ in declared}, {*SAMPLED, *UNSAMPLED}, LACKING)
        for name, version in declared:
            known = self.versions(SAMPLED[name]) if name in SAMPLED else {UNSAMPLED[name]}
            self.assertIn(int(version), known, f"{name}: {LACKING}")

    def test_the_newest_sample_has_this_builds_database(self) -> None:
        sampled = self.user.sql("PRAGMA user_version")
        self.user.cli("ls")
        self.assertEqual(self.user.sql("PRAGMA user_version"), sampled, LACKING)

    def test_the_samples_that_await_a_release_open(self) -> None:
        user = self.user
        user.restore(RELEASES[0])
        shutil.copytree(SAMPLES / "next", user.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
        first = json.loads((RELEASES[0] / "facts.json").read_text())["key"]
        self.assertNotEqual(user.cli("key"), first)
        user.cli("export", "granted", "-o", user.root / "old.zip")
        user.cli("verify", user.root / "old.zip", "--key", first)
        self.assertIn("friend", user.cli("signer", "ls"))
        self.assertTrue(user.json("identity", "show", "reviewer")["revoked"])
        settings = self.user.json("storage")["settings"]
        self.assertEqual((settings["quota_total"], settings["quota_run"]), (20 << 30, 500_000_000))

    def test_a_newer_file_is_refused_and_left_alone(self) -> None:
        user = self.user
        for name in ("storage.yaml", "signers.json"):
            shutil.copy(SAMPLES / "next/state" / name, user.state)
        for pattern, command in NEWER.items():
            with self.subTest(pattern):
                files = {file: file.read_text() for file in user.root.glob(pattern)}
                self.assertTrue(files)
                newer = {file: raised(text, max(self.versions(pattern)) + 1) for file, text in files.items()}
                for file in files:
                    file.chmod(0o600)
                    file.write_text(newer[file])
                done = user.attempt(*command.split(), text=busy.LISTING)
                user.cli("daemon", "stop")
                left = {file: file.read_text() for file in files}
                for file, text in files.items():
                    file.write_text(text)
                self.assertRegex(done.stdout + done.stderr, "newer nodgate|Upgrade nodgate", LACKING)
                self.assertEqual(left, newer)

    def test_a_newer_bundle_is_refused(self) -> None:
        for name in ("run.zip", "workflow.zip"):
            with (
                zipfile.ZipFile(self.release / name) as old,
                zipfile.ZipFile(self.user.root / name, "w") as new,
            ):
                for entry in old.namelist():
                    content = old.read(entry)
                    if entry == "manifest.json":
                        content = raised(content.decode(), json.loads(content)["version"] + 1).encode()
                    new.writestr(entry, content)
            done = self.user.attempt("verify", self.user.root / name)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stdout + done.stderr, "newer nodgate|Upgrade nodgate")
