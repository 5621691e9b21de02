#!/usr/bin/env python3
"""Prints the sanitizers' reports in a folder, and fails if there are any.

A confined worker cannot start a symbolizer, so its frames get their names here.
"""

import re
import subprocess
import sys
from pathlib import Path

FRAME = re.compile(r"\((/[^()]+)\+(0x[0-9a-f]+)\).*")


def named(report: str) -> str:
    frames = "".join(f'"{module}" {offset}\n' for module, offset in FRAME.findall(report))
    symbolizer = ["llvm-symbolizer-22", "--pretty-print"]
    answers = subprocess.run(symbolizer, input=frames, capture_output=True, text=True, check=True)
    names = iter(answers.stdout.split("\n\n"))

    def name(frame: re.Match[str]) -> str:
        found = next(names, "??")
        return frame[0] if found.startswith("??") else found.replace("\n", "\n      ")

    return FRAME.sub(name, report)


def main() -> int:
    reports = sorted(Path(sys.argv[1]).iterdir())
    for report in reports:
        print(f"== {report}\n{named(report.read_text(errors='replace'))}")
    print(f"{len(reports)} reports from the sanitizers")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
