"""Turns Python's values into what the library reads."""

from __future__ import annotations

import json
import operator
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Board: TypeAlias = str | Sequence[Any] | NDArray[Any]
StrPath: TypeAlias = str | os.PathLike[str]
First: TypeAlias = Literal["x", "o", "either"]
Player: TypeAlias = Literal["x", "o"]
View: TypeAlias = Literal["x", "mover"]
Level: TypeAlias = Literal["random", "easy", "medium", "hard", "perfect"]
Order: TypeAlias = Literal["rows", "rows-up", "columns", "columns-up"]
Moves: TypeAlias = str | Sequence[Any] | NDArray[Any]

ACTIONS = np.iinfo(np.int32)
"""The range of an action in the library. Beyond it, one is as illegal as the next."""

_DEEPEST_NESTING = 3
_NUMBER = re.compile(r"\s*-?\d+(\.0)?\s*")


def board_text(board: Board) -> str:
    """A board as text. Lists become JSON, which is one of the notations."""
    plain = _plain(board, _DEEPEST_NESTING)
    if isinstance(plain, str):
        return plain
    if not isinstance(plain, list):
        raise TypeError(f"a board is a string, a list or an array, not {type(board).__name__}")
    return json.dumps(plain, ensure_ascii=False)


def question(
    board: Board | None,
    moves: Moves | None,
    move_format: str | None,
    *,
    first: First | None,
    to_move: Player | None,
    symbols: str | None,
    order: Order | None,
    budget: int | None = None,
    **switches: bool,
) -> dict[str, str]:
    """The arguments of `check` or `solve`, as the parameters of a request."""
    if (board is None) == (moves is None):
        raise TypeError("give either a board or moves: a board is a string, a list or an array")
    texts = {
        "move_format": move_format,
        "first": first,
        "to_move": to_move,
        "symbols": symbols,
        "order": order,
    }
    asked = {name: text for name, text in texts.items() if text is not None}
    for name, text in asked.items():
        if not isinstance(text, str):
            raise TypeError(f"{name} is a string, not {text!r}")
    if budget is not None:
        asked["budget"] = str(operator.index(whole_number("budget", budget, 0)))
    asked |= {name: "true" for name, is_on in switches.items() if is_on}
    return asked | (_listed(moves, move_format) if board is None else {"board": board_text(board)})


def _listed(moves: Moves | None, move_format: str | None) -> dict[str, str]:
    plain = _plain(moves, _DEEPEST_NESTING)
    if isinstance(plain, str):
        return {"moves": plain}
    if not isinstance(plain, list):
        raise TypeError(f"moves are a string, a list or an array, not {type(moves).__name__}")
    if move_format is None and all(isinstance(move, int) for move in plain):
        return {"actions": ",".join(f"{min(max(action, ACTIONS.min), ACTIONS.max):d}" for action in plain)}
    if move_format is None and any(isinstance(move, str) and _NUMBER.fullmatch(move) for move in plain):
        raise ValueError(
            "a list of numbers as strings could count from 0 or from 1: give actions from 0 as integers, as in "
            '[3, 3], or say that they count from 1 with move_format="column" or "cell"'
        )
    return {"moves": json.dumps(plain, ensure_ascii=False)}


def _plain(value: object, depth: int) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, bytes):
        return value.decode()
    if not isinstance(value, Sequence):
        raise TypeError(f"a board is made of strings, numbers, None and lists, not {type(value).__name__}")
    if depth == 0:
        raise ValueError("a board is a list of cells or of rows, but this one is nested deeper")
    return [_plain(item, depth - 1) for item in value]


def batch_array(boards: ArrayLike, game: str, shape: tuple[int, int]) -> NDArray[np.integer[Any]]:
    """`boards` as integers of the shape (n, rows, cols). An array of integers is not copied."""
    array = _shaped(boards, game, shape)
    return _narrowed(array) if array.dtype.kind == "f" else array


def _shaped(boards: ArrayLike, game: str, shape: tuple[int, int]) -> NDArray[Any]:
    shapes = shape, (shape[0] * shape[1],)
    wanted = f"boards of {game} have the shape (n, {shape[0]}, {shape[1]}) or (n, {shapes[1][0]})"
    if isinstance(boards, list | tuple):
        if not boards:
            return np.empty((0, *shape), np.int8)
        for row, board in enumerate(boards):
            if _shape_of(board) not in shapes or _shape_of(board) != _shape_of(boards[0]):
                raise ValueError(f"row {row} has the wrong shape: {wanted}")
    array = np.asarray(boards)
    if array.shape[1:] not in shapes:
        raise ValueError(f"row 0 has the wrong shape: {wanted}, not {array.shape}")
    if array.dtype.kind not in "iuf":
        raise TypeError(f"boards must hold integers or floats, not {array.dtype}")
    return array.reshape(-1, *shape)


def _shape_of(board: ArrayLike) -> tuple[int, ...] | None:
    try:
        return np.shape(board)
    except ValueError:
        return None


def _narrowed(boards: NDArray[Any], o: int = -1) -> NDArray[np.int8]:
    """A copy in bytes, if every cell is 1, `o` or 0."""
    narrow: NDArray[np.int8] = (boards == 1).astype(np.int8) - (boards == o)
    strangers = (narrow == 0) & (boards != 0)
    if strangers.any():
        row, down, across = np.unravel_index(strangers.argmax(), strangers.shape)
        raise ValueError(f"row {row}: boards[{row}, {down}, {across}] is not 1 (X), {o} (O) or 0 (empty)")
    return narrow


def in_view(boards: NDArray[np.int8], view: View) -> NDArray[np.int8]:
    """Takes `boards` from X's view to `view`, or back. O is to move where the counts differ."""
    if view not in ("x", "mover"):
        raise ValueError(f"view is x or mover, not {view!r}")
    if view == "mover":
        boards *= np.where(boards.sum(axis=(1, 2), keepdims=True), np.int8(-1), np.int8(1))
    return boards


def flat_cells(boards: ArrayLike, game: str, shape: tuple[int, int], view: View) -> NDArray[np.int8]:
    """The cells of all `boards`, end to end and in X's view."""
    return _flat(_narrowed(_shaped(boards, game, shape)), view)


def oracle_cells(boards: ArrayLike, oracle: _native.Oracle, view: View) -> NDArray[np.int8]:
    """The same where O may be 2 throughout, as in Kaggle's ConnectX."""
    array = _shaped(boards, oracle.game(), oracle.shape())
    return _flat(_narrowed(array, 2 if (array == 2).any() and not (array == -1).any() else -1), view)


def _flat(boards: NDArray[np.int8], view: View) -> NDArray[np.int8]:
    cells = in_view(boards, view)
    leads = cells.sum(axis=(1, 2), dtype=np.int16)
    if len(leads) and leads.min() == -1 and leads.max() <= 0:
        other = "mover" if view == "x" else "x"
        advice = f'O is ahead on some boards and X on none, so they cannot arise: is view="{other}" meant?'
        warnings.warn(advice, stacklevel=4)
    return cells.ravel()


def refuse_for_custom(**options: object) -> None:
    """Refuses any of these that is given, since they are for the built-in games."""
    for name in (name for name, value in options.items() if value is not None):
        raise ValueError(f"{name} is for the built-in games, and does not go with a CustomTable")


def whole_number(name: str, value: int, least: int) -> int:
    """`value`, if it is at least `least` and fits the library's 64 bits."""
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if not least <= operator.index(value) < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1, not {value}")
    return value


def whole_range(name: str, value: int | tuple[int, int] | None) -> tuple[int, int]:
    """The least and the most of a number, of a pair, or of None, which allows any."""
    if value is None:
        return 0, 2**32 - 1
    if np.ndim(value) > 0 and not (isinstance(value, tuple | list) and len(value) == 2):
        raise TypeError(f"{name} is a number, or a pair of the least and the most, not {value!r}")
    first, last = (whole_number(name, end, 0) for end in np.broadcast_to(value, 2).tolist())
    return first, last


def target(game: str, path: StrPath | None, plies: int | None) -> StrPath:
    """Where to write the table of `game` that keeps `plies`: at `path`, or else in the tables folder."""
    if plies is not None:
        whole_number("plies", plies, 0)
    if path is not None:
        return path
    default: Path | None = _native.default_path(game, plies)
    if default is None:
        raise ValueError("there is no tables folder: set NOUGHTS_TABLES, or give a path")
    default.parent.mkdir(parents=True, exist_ok=True)
    return default
