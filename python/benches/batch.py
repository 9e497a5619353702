"""`contains_many` on 4x4 against a plain Python checker in a loop. It should be 100 times as fast."""

import sys
import timeit
from typing import Any

import numpy as np
from numpy.typing import NDArray

import noughts

BATCH = 4_000_000
LOOP = 50_000
TARGET = 100
LINES = [
    *([(row, col) for col in range(4)] for row in range(4)),
    *([(row, col) for row in range(4)] for col in range(4)),
    [(i, i) for i in range(4)],
    [(i, 3 - i) for i in range(4)],
]


def is_valid(board: list[list[int]]) -> bool:
    """The counts fit, only the last mover has lines, and they share a cell."""
    lead = sum(map(sum, board))
    if lead not in (0, 1):
        return False
    last = 1 if lead else -1
    sums = [sum(board[row][col] for row, col in line) for line in LINES]
    lines = [set(line) for line, total in zip(LINES, sums, strict=True) if total == 4 * last]
    return -4 * last not in sums and (not lines or bool(set.intersection(*lines)))


def alternating_boards(random: np.random.Generator) -> NDArray[np.int8]:
    """Boards on which the players took turns, for any number of moves."""
    turns = random.permuted(np.tile(np.arange(16, dtype=np.int8), (BATCH, 1)), axis=1)
    return np.asarray((1 - turns % 2 * 2) * (turns < random.integers(17, size=(BATCH, 1))), np.int8).reshape(
        -1, 4, 4
    )


def speedup(name: str, boards: NDArray[Any]) -> float:
    """Times both ways, and prints the result."""
    table, lists = noughts.Table.for_game("4x4k4"), boards[:LOOP].tolist()
    if table.contains_many(boards[:LOOP]).tolist() != [is_valid(board) for board in lists]:
        sys.exit("the two disagree")
    loop = min(timeit.repeat(lambda: [is_valid(board) for board in lists], number=1, repeat=3)) / LOOP
    batch = min(timeit.repeat(lambda: table.contains_many(boards), number=1, repeat=5)) / len(boards)
    print(f"{name:<24} loop {loop * 1e9:7.0f} ns   batch {batch * 1e9:5.1f} ns   {loop / batch:4.0f} times")
    return loop / batch


def main() -> None:
    random = np.random.default_rng(0)
    boards = alternating_boards(random)
    ratio = speedup("alternating, int8", boards)
    speedup("alternating, int64", boards.astype(np.int64))
    speedup("alternating, transposed", boards.transpose(0, 2, 1))
    speedup("uniform, int8", random.integers(-1, 2, (BATCH, 4, 4), np.int8))
    sys.exit(ratio < TARGET)


if __name__ == "__main__":
    main()
