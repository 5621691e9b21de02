"""docs/limits.md, the code and the tests must agree."""

import re
import unittest
from collections import defaultdict
from functools import cache
from pathlib import Path

from .constants import ROOT, definitions, values

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "ms": 0.001, "minute": 60, "hour": 3600, "day": 86400}
NAMES_A_LIMIT = re.compile(r":(max|most|longest|largest|deepest)[A-Z]")
DURATION = re.compile(r"[\d,]+ (ms|second|minute|hour|day)s?\b")
TABLES, CHECKS = (ROOT / "docs/limits.md").read_text().split("## How they are checked")


def rows() -> list[str]:
    """Of the tables of limits, less their headings."""
    tables = re.findall(r"^\| What \| Limit \| Past it \|\n.*\n((?:\|.*\n)+)", TABLES, re.M)
    return "".join(tables).splitlines()


def quantities(cell: str) -> set[float]:
    found = re.findall(r"(\d+(?:,\d{3})*)(?: (" + "|".join(UNITS) + "))?", cell)
    return {round(int(digits.replace(",", "")) * UNITS.get(unit, 1), 3) for digits, unit in found}


def cited() -> dict[str, list[str]]:
    """The limits of the rows that name a constant, as in `<!-- folder: name name; folder: name -->`."""
    cells = defaultdict(list)
    for row in rows():
        if comment := re.search(r"<!-- (?!tested:)(.*?) -->", row):
            for group in comment[1].split("; "):
                folder, names = group.split(": ")
                for name in names.split():
                    cells[f"{folder}:{name}"].append(row.split(" | ")[1])
    return cells


def inner_bounds() -> set[str]:
    lines = Path(__file__).with_name("inner_bounds.txt").read_text().splitlines()
    groups = [line.split(": ") for line in lines if line and not line.startswith("#")]
    return {f"{folder}:{name}" for folder, names in groups for name in names.split()}


@cache
def compiled_areas() -> dict[str, Path]:
    """The folders of the C++ suites, by the first word of their names."""
    lists = (ROOT / "tests").rglob("CMakeLists.txt")
    return {
        area: file.parent for file in lists for area in re.findall(r"nodgate_tests\((\w+)", file.read_text())
    }


def is_a_test(name: str) -> bool:
    parts = re.fullmatch(r"(\w+)\.(\w+)/(\w+)", name)
    if not parts:
        return False
    area, suite, function = parts.groups()
    if area in compiled_areas():
        file, definition = compiled_areas()[area] / f"{suite}_test.cpp", f"void {function}()"
    else:
        stem = suite if suite.startswith("slow_") else f"test_{suite}"
        file, definition = ROOT / f"tests/{area}/{stem}.py", f"def {function}(self)"
    return file.exists() and definition in file.read_text().split("Q_SLOTS:", 1)[-1]


def is_capped(name: str) -> bool:
    return name.split(".")[0] in {"limits", *compiled_areas()}


class PageTest(unittest.TestCase):
    def test_each_row_gives_the_values_of_its_constants(self) -> None:
        self.assertGreater(len(cited()), 200)
        for key, cells in cited().items():
            with self.subTest(key):
                self.assertTrue(key in definitions(), "docs/limits.md names it, but the code has none")
                shown = [quantities(cell) & values(key) for cell in cells]
                complaint = f"the code has {values(key)}, and docs/limits.md has {cells}"
                self.assertTrue(all(shown), complaint)
                self.assertEqual(set().union(*shown), values(key), complaint)

    def test_every_limit_of_the_code_is_on_the_page(self) -> None:
        missing = set(filter(NAMES_A_LIMIT.search, definitions())) - cited().keys() - inner_bounds()
        self.assertFalse(
            sorted(missing),
            "Add a row to docs/limits.md or, if no user meets it, its name to tests/limits/inner_bounds.txt.",
        )

    def test_each_row_names_its_tests(self) -> None:
        self.assertGreater(len(rows()), 150)
        for row in rows():
            what, figures = row[2:].split(" | ")[:2]
            with self.subTest(what):
                comment = re.search(r"<!-- tested: (.*?) -->", row)
                assert comment, "Add `<!-- tested: SUITE/TEST -->` to the row."
                only_durations = not re.search(r"\d", DURATION.sub("", figures))
                if comment[1] == "time":
                    self.assertTrue(only_durations, "not every figure is a duration")
                elif comment[1] == "none":
                    self.assertIn(f"| {what} |", CHECKS, "Say under 'How they are checked' why it has none.")
                else:
                    names = comment[1].split(", ")
                    self.assertFalse([name for name in names if not is_a_test(name)], "there is no such test")
                    self.assertTrue(only_durations or any(map(is_capped, names)), "none runs under a cap")
