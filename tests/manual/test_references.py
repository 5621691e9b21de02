"""Whatever the manual names is there: pages, headings, commands and options."""

import importlib
import re
import subprocess
import unittest
from functools import cache
from pathlib import Path

from manual.pages import PAGES, ROOT, TAKEN, blocks, exchanges, prose
from manual.reader import BIN

# After "nodgate", each begins a text that is signed, and is no command.
PURPOSES = ("receipt", "manifest", "delegation", "approval")


@cache
def help_of(verb: str) -> str:
    return subprocess.run(
        [BIN / "nodgate", *verb.split(), "--help"], capture_output=True, text=True, check=True
    ).stdout


def verbs() -> list[str]:
    return re.findall(r"^  (\S+(?: \S+)?)  ", help_of(""), re.MULTILINE)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def invocations() -> list[tuple[str, str]]:
    """Where the manual calls nodgate, and with which words."""
    code = [(str(block), block.text) for block in blocks("sh")]
    code += [(str(block), command) for block in blocks("console") for command, _ in exchanges(block)]
    code += [(page.name, span) for page in PAGES for span in re.findall(r"`([^`\n]+)`", prose(page))]
    call = re.compile(r"(?:^|[(|&;] ?)nodgate ([a-z][^#|&;)\n]*)", re.MULTILINE)
    return [
        (place, words) for place, text in code for words in call.findall(re.sub(r"'[^'\n]*'", "TEXT", text))
    ]


class References(unittest.TestCase):
    def test_every_example_is_run_or_says_why_not(self) -> None:
        for path in Path(__file__).parent.glob("test_*.py"):
            importlib.import_module(f"manual.{path.stem}")
        examples = [block for block in blocks() if block.language or "─" not in block.text]  # No diagrams.
        for block in examples:
            if block.reason:
                part = "".join(f", line {number}" for number in block.left_out)
                print(f"Not run: {block}{part}: {block.reason}")
            with self.subTest(str(block)):
                remedy = "an example needs either a test or a reason, as tests/manual/pages.py describes"
                self.assertEqual(block in TAKEN, bool(block.left_out) or not block.reason, remedy)
        partly = sum(bool(block.left_out) for block in TAKEN)
        print(f"Of {len(examples)} examples, {len(TAKEN) - partly} are run whole and {partly} in part.")

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
                target = page.parent / name if name else page
                with self.subTest(f"{page.name}: {name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_readme_lists_every_page(self) -> None:
        readme = prose(ROOT / "README.md")
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])

    def test_every_command_is_listed(self) -> None:
        spans = re.findall(r"`([^`\n]+)`", prose(ROOT / "docs/commands.md"))
        listed = [re.findall(r"[\w-]+", span) for span in spans]

        def is_listed(verb: str) -> bool:
            first, *rest = verb.split()
            return any(words[:1] == [first] and set(rest) <= set(words) for words in listed)

        self.assertEqual([verb for verb in verbs() if not is_listed(verb)], [])

    def test_commands_and_options_exist(self) -> None:
        calls = [(place, call) for place, call in invocations() if call not in PURPOSES]
        self.assertGreater(len(calls), 100)
        for place, call in calls:
            words = call.split(" -- ")[0].split()
            verb = next((name for name in (" ".join(words[:2]), words[0]) if name in verbs()), "")
            with self.subTest(f"{place}: nodgate {call}"):
                if not verb:  # Such as `nodgate workflow ...`
                    self.assertTrue(any(name.startswith(words[0] + " ") for name in verbs()))
                    self.assertFalse(words[1:] and words[1].isalpha())
                    continue
                known = re.findall(r"(?<![\w-])--?[\w-]+", help_of(verb) + "--help")
                self.assertEqual(
                    [word for word in words if re.fullmatch(r"--?\w[\w-]*", word) and word not in known], []
                )
