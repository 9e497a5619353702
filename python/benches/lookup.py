"""One lookup in the table of a custom game, beside one in that of a built-in game."""

import itertools
import random
import timeit
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import noughts

CALLS = 200_000
THREE_MARKS = Path(__file__).parents[2] / "examples/three-marks/three-marks.table"


def report(
    name: str, table: noughts.Table | noughts.CustomTable[Any, Any], population: Sequence[Any]
) -> None:
    """Times `in` on a sample of the population, and prints the result."""
    inputs = random.Random(0).choices(population, k=CALLS)
    seconds = min(timeit.repeat(lambda: sum(item in table for item in inputs), number=1, repeat=3))
    print(f"{name:<9} {seconds / CALLS * 1e9:5.0f} ns")


def main() -> None:
    boards = ["".join(cells) for cells in itertools.product("XO.", repeat=9)]
    report("built-in", noughts.Table.for_game("3x3k3"), boards)
    custom = noughts.CustomTable.open(THREE_MARKS)
    report("custom", custom, list(custom))


if __name__ == "__main__":
    main()
