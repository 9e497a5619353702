"""Runs a solution of LeetCode 794."""

from __future__ import annotations

from typing import Any

from harness import Names, Responder, one_line, serve

NAME = "validTicTacToe"

MODULES = """string re datetime collections heapq bisect copy math random statistics itertools functools
operator io sys json""".split()  # noqa: SIM905

# The order is LeetCode's. It leaves `pow` and `compile` the built-in ones, and `random` a module.
PREAMBLE = "\n".join(
    [
        *(f"from {module} import *" for module in [*MODULES, "builtins"]),
        *(f"import {module}" for module in [*MODULES, "typing"]),
        "from typing import *",
    ]
)


def prepare(names: Names) -> Responder:
    # The class Solution comes first, then a plain function, and then any other class.
    classes = [value for value in names.values() if isinstance(value, type) and hasattr(value, NAME)]
    owner: Any = names.get("Solution")
    if owner not in classes:
        owner = None if callable(names.get(NAME)) else next(reversed(classes), None)
    if owner is None and not callable(names.get(NAME)):
        raise NameError(f"there is no {NAME}, alone or in a class")

    def respond(rows: list[str]) -> str:
        checker = names[NAME] if owner is None else getattr(owner(), NAME)
        result = checker([row.replace(".", " ") for row in rows])
        if result in (True, False):
            return "true" if result else "false"
        return f"returned {one_line(ascii(result))}"

    return respond


if __name__ == "__main__":
    serve(prepare, PREAMBLE)
