"""Gives each YAML example to the command that reads such a file."""

import json
import re

from manual.pages import Block, blocks, runs
from manual.reader import Reader

PROFILE = "nodgate agents --json"
# By a key that only that kind of file has: where it goes, what completes it, and what reads it.
KINDS = {
    "nodes": ("project/flow.yaml", "", "touch brief.md; nodgate workflow check flow.yaml"),
    "repositories": ("state/repositories.yaml", "", "nodgate run -- true"),
    "otlp": ("state/telemetry.yaml", "", "nodgate telemetry status"),
    "keep": ("state/storage.yaml", "", "nodgate prune --dry-run"),
    "program|logins": ("state/agents/example.yaml", "program: sh\n", PROFILE),
    "hooks|mcp|activity": ("state/agents/example.yaml", "program: sh\n", PROFILE),
    "hosts": ("project/skill/nodgate-permissions.yaml", "", "nodgate skill sign skill"),
    "": ("project/policy.yaml", "", "nodgate policy check policy.yaml"),
}


def has_key(text: str, keys: str) -> bool:
    return not keys or re.search(rf"^({keys}):", text, re.MULTILINE) is not None


class Files(Reader):
    # The cluster's test applies the one that is for Kubernetes.
    @runs(*(block for block in blocks("yaml") if not has_key(block.text, "apiVersion")))
    def test_every_yaml_example_is_read(self, *examples: Block) -> None:
        self.write("project/skill/SKILL.md", "---\nname: skill\ndescription: An example\n---\n")
        used = set()
        for block in examples:
            kind = next(keys for keys in KINDS if has_key(block.text, keys))
            used.add(kind)
            name, rest, command = KINDS[kind]
            with self.subTest(str(block)):
                file = self.write(name, block.text + ("" if has_key(block.text, "program|extends") else rest))
                self.addCleanup(file.unlink, missing_ok=True)
                output = self.type(command)
                file.unlink()
                if command == PROFILE:
                    (profile,) = (each for each in json.loads(output) if each["name"] == "example")
                    self.assertNotIn("example.yaml", profile.get("problem") or "")
        self.assertEqual(used, set(KINDS))
