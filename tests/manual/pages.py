"""The manual's pages, and the examples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def blocks(language: str, page: str = "") -> list[Block]:
    """The fenced blocks of one language, in one page or in all."""
    found = []
    for path in PAGES:
        text = path.read_text()
        for match in FENCE.finditer(text):
            if match[1] == language and page in ("", path.name):
                found.append(Block(path.name, text.count("\n", 0, match.start()) + 1, language, match[2]))
    return found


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
