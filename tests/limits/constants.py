"""The numeric constants of the product's source, by "folder:name". Times are in seconds."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

DEFINITION = re.compile(
    r"^ *(?:static |inline )*(constexpr )?[\w:]+ (\w+)(?: =\s+([^;]+)|\{([^;]+)\});", re.M
)
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: operator.lshift,
}
SECONDS = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600}
SUFFIXES = {"Ms": 0.001, "Minutes": 60, "Days": 86400}


@cache
def definitions() -> dict[str, list[str]]:
    """The expression of each constant, and of each default that a header gives to a member."""
    found = defaultdict(list)
    for top in ("core", "runtimes", "app"):
        for file in [*(ROOT / top).rglob("*.h"), *(ROOT / top).rglob("*.cpp")]:
            for match in DEFINITION.finditer(file.read_text()):
                constant, name, assigned, braced = match.groups()
                if constant or (file.suffix == ".h" and assigned not in (None, "0")):
                    unit = re.search(r"chrono::(\w+) \w+\{", match[0])
                    expression = f"{unit[1]}({braced})" if unit else assigned or braced
                    found[f"{file.relative_to(ROOT).parts[1]}:{name}"].append(expression)
    return dict(found)


def evaluate(expression: str, folder: str) -> Any:
    text = re.sub(r"[\w:]+\{(\d+)\}", r"\1", expression.replace("'", ""))
    text = re.sub(r"\b(\d+)s\b", r"\1", re.sub(r"\b(\d+)[UL]+\b", r"\1", text))
    text = re.sub(r"std::(chrono::)?", "", text).replace("::", ".")

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(number):
                return number
            case ast.BinOp(left, sign, right):
                return OPERATORS[type(sign)](value(left), value(right))
            case ast.Call(ast.Name(unit), [count]):
                return SECONDS[unit] * value(count)
            case ast.Name(name):
                return evaluate(definitions()[f"{folder}:{name}"][0], folder)
            case ast.Attribute(ast.Name(other), name):
                return evaluate(definitions()[f"{other}:{name}"][0], other)
        raise ValueError(f"cannot evaluate {expression}")

    return value(ast.parse(f"({text})", mode="eval").body)


def values(key: str) -> set[float]:
    """Several where one folder uses a name twice."""
    scale = next((factor for suffix, factor in SUFFIXES.items() if key.endswith(suffix)), 1)
    return {round(evaluate(each, key.split(":")[0]) * scale, 3) for each in definitions()[key]}


def limit(key: str) -> int:
    [only] = values(key)
    return int(only)
