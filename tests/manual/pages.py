"""The manual's pages, and the examples in them.

A test takes each example with `@runs`, or the line above it says why none does:

    <!-- not run: REASON -->
    <!-- lines 1 2 not run: REASON -->
"""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(
    r"^(?:<!-- (?:lines? (?P<lines>[\d ]+) )?not run: (?P<reason>.+) -->\n)?"
    r"```(?P<language>\w*)\n(?P<text>(?s:.*?))^```$",
    re.MULTILINE,
)
Case = TypeVar("Case")


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str
    reason: str  # Why it is not run, or the lines in `left_out`.
    left_out: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"

    def typed(self, changes: dict[str, object] | None = None) -> str:
        """The lines that are run, with the reader's own value for each word in `changes`."""
        lines = enumerate(self.text.splitlines(keepends=True), 1)
        text = "".join(line for number, line in lines if number not in self.left_out)
        for word, value in (changes or {}).items():
            text, count = re.subn(rf"(?<!\w){re.escape(word)}(?!\w)", str(value).replace("\\", r"\\"), text)
            assert count, f"{self} no longer has {word}"
        return text


@functools.cache
def blocks(language: str | None = None, page: str = "") -> list[Block]:
    """The fenced blocks of one language or of all, in one page or in all."""
    found = []
    for path in [*PAGES, *sorted(ROOT.glob("examples/*/README.md"))]:
        name, text = str(path.relative_to(ROOT)).removeprefix("docs/"), path.read_text()
        assert "```" not in prose(path), f"{name} has a fence that is indented or open"
        for match in FENCE.finditer(text):
            if language in (None, match["language"]) and page in ("", name):
                line = text.count("\n", 0, match.start("language")) + 1
                left_out = tuple(map(int, (match["lines"] or "").split()))
                found.append(
                    Block(name, line, match["language"], match["text"], match["reason"] or "", left_out)
                )
    return found


TAKEN: set[Block] = set()


def runs(*wanted: Block | tuple[str, str]) -> Callable[[Callable[..., None]], Callable[[Case], None]]:
    """Gives a test its examples as arguments. A pair is a page, and words that only one block there has."""

    def find(page: str, words: str) -> Block:
        found = [block for block in blocks(page=page) if words in block.text]
        assert len(found) == 1, f"{len(found)} examples in {page} have {words}"
        return found[0]

    taken = [each if isinstance(each, Block) else find(*each) for each in wanted]
    TAKEN.update(taken)
    return lambda test: functools.wraps(test)(lambda case: test(case, *taken))


def prose(path: Path) -> str:
    return FENCE.sub("", path.read_text())


def exchanges(block: Block) -> list[tuple[str, str]]:
    """Each command of a console block, with the output that the block shows."""
    found = []
    for part in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, *rest = part.splitlines()
        while rest and rest[0].startswith(">"):
            command += "\n" + rest.pop(0)[2:]
        found.append((command, "\n".join(rest)))
    return found


def shows(expected: str, output: str) -> bool:
    """Whether `output` is as the manual shows it: … is any text, and all white space is alike."""
    pieces = (r"\s+".join(map(re.escape, piece.split())) for piece in expected.split("…"))
    return re.fullmatch(".*".join(pieces), output.strip(), re.DOTALL) is not None
