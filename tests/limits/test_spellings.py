"""Files as people save and paste them read the same, or get a message that names the cause."""

import json
import re
from collections.abc import Callable

from .capped import Cap, CappedTest, Outcome

POLICY = """\
# For the café
network:
  default: ask
  rules:
    - {host: api.example.test, methods: [GET], verdict: allow}
commands:
  rules:
    - match: "git push --force"
      verdict: deny
files:
  hide:
    - ".env"
"""
WORKFLOW = """\
name: café
defaults: {runtime: sandbox, repo: none}
nodes:
  write:
    command: "echo café"
    policy:
      network: {rules: [{host: api.example.test, methods: [GET], verdict: allow}]}
    outputs:
      - "notes.md"
"""
PROFILE = """\
program: sh
hosts:
  allow: [{host: api.example.test, methods: [GET]}]
environment:
  GREETING: "café au lait"
arguments:
  isolated:
    - "-c"
    - 'echo $GREETING'
"""
REPOSITORIES = """\
repositories:
  ~/project:
    setup: "echo café"
    hide:
      - "README.md"
"""
TELEMETRY = """\
version: 1
ocsf:
  file: "~/café.jsonl"
"""
STORAGE = """\
version: 1
keep:
  runs: "31d"
"""
NEEDS = """\
hosts:
  - {host: api.example.test, methods: [GET]}
commands:
  - "git log"
"""


def other_case(text: str) -> str:
    text = re.sub(r"(verdict|default|runtime): (\w+)", lambda found: f"{found[1]}: {found[2].upper()}", text)
    return text.replace("GET", "get").replace("api.example", "API.Example")


SAME: dict[str, Callable[[str], bytes]] = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "letter case": lambda text: other_case(text).encode(),
}
REFUSED: list[tuple[str, Callable[[str], str | bytes]]] = [
    ("UTF-16 with no byte-order mark", lambda text: text.encode("utf-16-le")),
    ("UTF-32", lambda text: text.encode("utf-32")),
    ("not UTF-8", lambda text: re.sub('"(.*)"', r'"\1é"', text).encode("cp1252")),
    ("a tab indents", lambda text: text.replace("\n  ", "\n\t")),
    ("code fence", lambda text: f"```yaml\n{text}```\n"),
    ("curly quote", lambda text: re.sub('"(.*)"', r'"\1”', text, count=1)),
    ("no-break space", lambda text: text.replace("\n  ", "\n\u00a0 ")),
    ("no-break space", lambda text: text.replace(": ", ":\u00a0")),
    ("full-width space", lambda text: text.replace("\n  ", "\n\u3000")),
    ("full-width colon", lambda text: text.replace(": ", "：")),
]
# Valid YAML whose values differ. Where such a value cannot be used, the error names the character.
ALTERED: list[tuple[str, Callable[[str], str]]] = [
    ("curly quote", lambda text: re.sub('"(.*)"', r"“\1”", text)),
    ("curly quote", lambda text: re.sub('"(.*)"', r"‘\1’", text)),
    ("curly quote", lambda text: re.sub('"(.*)"', r"„\1“", text)),
    ("no-break space", lambda text: re.sub('"(.*)"', "\\1\u00a0", text)),
    ("typographic dash", lambda text: text.replace("  - ", "  – ")),
    ("bullet", lambda text: text.replace("  - ", "  • ")),
]


class SpellingsTest(CappedTest):
    daemon_cap = Cap(512, 30)

    def compare(self, name: str, text: str, read: Callable[[], Outcome], wanted: str) -> None:
        self.addCleanup(self.write(name, text).unlink)
        expected = self.works(read())
        self.assertIn(wanted, expected)
        for variant, save in SAME.items():
            with self.subTest(variant):
                self.write(name, save(text))
                self.assertEqual(self.works(read()), expected)
        for number, (cause, slip) in enumerate(REFUSED):
            if slip(text) != text:
                with self.subTest(cause, row=number):
                    self.write(name, slip(text))
                    self.refuses(read(), rf"\.yaml:\d+: .*{cause}")

    def policy(self) -> Outcome:
        return self.nodgate("policy", "show", "../policy.yaml")

    def test_policy(self) -> None:
        self.compare("policy.yaml", POLICY, self.policy, "git push --force")

    def test_workflow(self) -> None:
        def read() -> Outcome:
            outcome = self.nodgate("workflow", "check", "../flow.yaml", "--json")
            if outcome.status != 0:
                return outcome
            flow = json.loads(outcome.text)
            return Outcome(0, str((flow["name"], [node | {"span_id": ""} for node in flow["nodes"]])))

        self.compare("flow.yaml", WORKFLOW, read, "notes.md")

    def test_profile(self) -> None:
        self.compare(
            "own.yaml", PROFILE, lambda: self.nodgate("run", "--agent", "../own.yaml"), "café au lait"
        )

    def test_repositories(self) -> None:
        self.compare("state/repositories.yaml", REPOSITORIES, lambda: self.nodgate("run", "--", "ls"), "café")

    def test_telemetry(self) -> None:
        def read() -> Outcome:
            outcome = self.nodgate("telemetry", "status")
            return outcome if outcome.status else Outcome(0, str(re.findall(r"\S+jsonl", outcome.text)))

        self.addCleanup(self.nodgate, "telemetry", "off")
        self.compare("state/telemetry.yaml", TELEMETRY, read, "café.jsonl")

    def test_storage(self) -> None:
        def read() -> Outcome:
            outcome = self.nodgate("storage", "--json")
            report = json.loads(outcome.text.splitlines()[0])
            return Outcome(outcome.status, report["problem"] or str(report["settings"]))

        self.compare("state/storage.yaml", STORAGE, read, str(31 * 86_400_000))

    def test_a_skills_needs(self) -> None:
        folder = self.write("notes/SKILL.md", "---\nname: notes\ndescription: “Notes”\n---\n").parent

        def read() -> Outcome:
            outcome = self.nodgate("skill", "sign", folder)
            manifest = json.loads((folder / "nodgate-manifest.json").read_bytes())
            return outcome if outcome.status else Outcome(0, str(manifest["permissions"]))

        self.compare("notes/nodgate-permissions.yaml", NEEDS, read, "git log")

    def test_a_slip_in_a_policys_value_is_named(self) -> None:
        for number, (cause, slip) in enumerate(ALTERED):
            with self.subTest(cause, row=number):
                self.write("policy.yaml", slip(POLICY))
                self.assertIn(cause, self.policy().text)
        self.write("policy.yaml", POLICY.replace("ask", "“ask”"))
        self.refuses(self.policy(), r"\.yaml:3: .*curly quote")

    def test_a_rule_with_a_slip_loads_with_a_warning(self) -> None:
        for match, cause in [("git\u00a0push", "no-break space"), ("git push —force", "typographic dash")]:
            with self.subTest(cause):
                file = self.write("policy.yaml", POLICY.replace("git push --force", match))
                self.assertIn(cause, self.works(self.nodgate("policy", "check", file)))

    def test_such_characters_stay_where_they_are_meant(self) -> None:
        self.write("policy.yaml", 'files: {hide: ["“draft”.txt", shot 1\u202fPM.png]}')
        self.assertRegex(self.works(self.policy()), "(?s)(?=.*“draft”.txt).*shot 1\u202fPM")
        text = "name: “Next”\nnodes:\n  a: {gate: “Ship it”}\n  b: {command: echo – done, task: ‘Go’}\n"
        self.assertEqual(self.query("workflow", "check", self.write("flow.yaml", text))["name"], "“Next”")

    def test_json_names_a_curly_quote(self) -> None:
        self.assertIn("byte 2: a curly quote", self.works(self.nodgate("check", stdin="{“kind”: “sql”}")))
