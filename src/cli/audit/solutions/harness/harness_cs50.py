"""Runs the function of CS50's tictactoe.py that the third argument names, and says what it returned.

A value of the right shape is put in the one form that `cs50.rs` expects. Any other is shown as it is. CS50's
checker compares with `==`, so the right shapes are a list of lists, a tuple, and a set of tuples.
"""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from contextlib import suppress
from copy import deepcopy
from functools import partial
from operator import index
from typing import Any

from harness import Names, one_line, serve

MARKS = {"X": "X", "O": "O", ".": None}
SYMBOLS = {mark: symbol for symbol, mark in MARKS.items()}
# Each cell, and then the two actions off the board that CS50's checker tries.
ACTIONS = [(row, col) for row in range(3) for col in range(3)] + [(3, 1), (-1, 2)]
MARK_TYPES = {str, type(None)}


def as_is(value: object) -> str:
    return one_line(ascii(value))


def formed(form: Callable[[Any], str], value: object) -> str:
    with suppress(Exception):
        return form(value)
    return as_is(value)


def action(value: Any) -> str:
    row, col = value
    return f"({index(row)}, {index(col)})" if isinstance(value, tuple) else as_is(value)


def actions(value: Any) -> str:
    if not isinstance(value, AbstractSet):
        return one_line(f"a {type(value).__name__}, not a set: {as_is(value)}")
    return one_line("{" + ", ".join(sorted(map(action, value))) + "}")


def board_of(rows: list[str]) -> list[list[str | None]]:
    return [[MARKS[symbol] for symbol in row] for row in rows]


def text(board: Any) -> str:
    rows = ["".join(SYMBOLS[mark] for mark in row) for row in board]
    return one_line("/".join(rows)) if board == board_of(rows) else as_is(board)


def try_action(result: Callable[..., object], rows: list[str], cell: tuple[int, int]) -> str:
    """What became of the board that `result` was given, a tab, and what it gave back."""
    board, (row, col) = board_of(rows), cell
    try:
        outcome = formed(text, result(board, cell))
    except Exception:
        if row in range(3) and rows[row][col] == ".":
            raise
        outcome = "an exception"
    return f"{formed(text, board)}\t{outcome}"


FORMS: dict[str, Callable[[Any], str]] = {
    "player": {"X": "X", "O": "O"}.__getitem__,
    "actions": actions,
    "winner": {"X": "X", "O": "O"}.__getitem__,
    "terminal": {True: "True", False: "False"}.__getitem__,
    "utility": {1: "1", 0: "0", -1: "-1"}.__getitem__,
    "minimax": action,
}


def respond(name: str, names: Names, rows: list[str]) -> str:
    if name not in names:
        raise NameError(f"there is no function {name}")
    function = names[name]
    if name == "initial_state":
        return f"returned {formed(text, function())}"
    if name == "result":
        return "returned " + "\t".join(try_action(function, rows, cell) for cell in ACTIONS)
    return f"returned {formed(FORMS[name], function(board_of(rows)))}"


def quick_deepcopy(value: Any, memo: Any = None) -> Any:
    """Gives what `deepcopy` gives. Most searches spend much of their time in that, on boards."""
    if memo is None and type(value) is list and len(value) == 3:
        top, middle, bottom = value
        if (
            type(top) is type(middle) is type(bottom) is list
            # Rows that are one list stay one list in a deep copy.
            and top is not middle is not bottom is not top
            and MARK_TYPES.issuperset(map(type, top + middle + bottom))
        ):
            return [top[:], middle[:], bottom[:]]
    return deepcopy(value, memo)


if __name__ == "__main__":
    vars(copy).update(deepcopy=quick_deepcopy)
    # The run that only loads the file names no function.
    asked = "".join(sys.argv[3:])
    serve(lambda names: partial(respond, asked, names))
