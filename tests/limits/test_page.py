"""docs/limits.md and the code must agree."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

from .constants import ROOT, definitions, values

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "ms": 0.001, "minute": 60, "hour": 3600, "day": 86400}
NAMES_A_LIMIT = re.compile(r":(max|most|longest|largest|deepest)[A-Z]")


def quantities(cell: str) -> set[float]:
    found = re.findall(r"(\d+(?:,\d{3})*)(?: (" + "|".join(UNITS) + "))?", cell)
    return {round(int(digits.replace(",", "")) * UNITS.get(unit, 1), 3) for digits, unit in found}


def cited() -> dict[str, list[str]]:
    """The limits of the rows that name a constant, as in `<!-- folder: name name; folder: name -->`."""
    cells = defaultdict(list)
    for row in (ROOT / "docs/limits.md").read_text().splitlines():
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


class PageTest(unittest.TestCase):
    def test_each_row_gives_the_values_of_its_constants(self) -> None:
        rows = cited()
        self.assertGreater(len(rows), 200)
        for key, cells in rows.items():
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
