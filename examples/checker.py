"""A right 3x3 checker for the `lines` protocol."""

import sys

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def is_valid(cells: str) -> bool:
    lead = cells.count("X") - cells.count("O")
    owners = {cells[a] for a, b, c in LINES if cells[a] == cells[b] == cells[c]}
    return (lead == 0 and "X" not in owners) or (lead == 1 and "O" not in owners)


if __name__ == "__main__":
    for line in sys.stdin:
        print("true" if is_valid(line.replace("/", "")) else "false")
